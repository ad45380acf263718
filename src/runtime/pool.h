// The threads that a context owns. task.h is the way to use them.
#pragma once

#include "os/thread.h"
#include "runtime/task.h"

#include <condition_variable>
#include <list>
#include <mutex>

namespace glslcl::runtime {

struct Job {
  enum State : uint8_t { Queued, Running, Done };

  std::function<void()> work;
  Urgency urgency;
  State state = Queued;
  std::exception_ptr error;
};

// Threads start when there is work for them. A job must stay in place until it is done or
// withdrawn.
class Pool {
public:
  explicit Pool(unsigned mostThreads) : mostThreads_(std::max(mostThreads, 1U)) {}
  ~Pool();

  void add(Job &job);
  bool isDone(const Job &job);
  void finish(Job &job);   // runs it on this thread, unless it has begun; then waits for it
  void withdraw(Job &job); // drops it, unless it has begun; then waits for it

private:
  using Lock = std::unique_lock<std::mutex>;

  Job *nextJob() const;
  void run(Job &job, Lock &lock);
  void serve();

  const unsigned mostThreads_;
  std::mutex mutex_; // guards the members below, and each job's state
  std::condition_variable changed_;
  std::list<Job *> queue_;
  std::list<os::Thread> threads_;
  unsigned busy_ = 0, busyInBackground_ = 0; // threads
  bool isClosing_ = false;
};

} // namespace glslcl::runtime
