#include "runtime/task.h"

#include "runtime/context.h"

namespace glslcl::runtime {

struct TaskImpl {
  TaskImpl(Context owner, Job given) : context(std::move(owner)), job(std::move(given)) {
    pool().add(job);
  }
  TaskImpl(const TaskImpl &) = delete;
  ~TaskImpl() { pool().withdraw(job); }

  Pool &pool() const { return Access::impl(context).pool; }

  // This outlives the work, so a context never ends on one of its own threads.
  const Context context;
  Job job;
};

Task::Task(const Context &context, std::function<void()> work, Urgency urgency)
    : impl_(std::make_shared<TaskImpl>(context, Job{std::move(work), urgency})) {}

bool Task::isDone() const { return !impl_ || impl_->pool().isDone(impl_->job); }

void Task::wait() const {
  if (!impl_)
    return;
  impl_->pool().finish(impl_->job);
  if (impl_->job.error)
    std::rethrow_exception(impl_->job.error);
}

void runInParallel(const Context &context, size_t count, const std::function<void(size_t)> &job,
                   const std::function<void(size_t, size_t)> &progress) {
  std::atomic<bool> isOver = false;
  std::vector<Task> tasks;
  try {
    for (size_t index = 0; index < count; ++index)
      tasks.emplace_back(context, [&, index] {
        if (!isOver)
          job(index);
      });
    for (size_t done = 0; done <= count; ++done) {
      if (progress)
        progress(done, count);
      if (done < count)
        tasks[done].wait();
    }
  } catch (...) {
    isOver = true;
    throw;
  }
}

} // namespace glslcl::runtime
