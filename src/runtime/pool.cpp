#include "runtime/pool.h"

#include <algorithm>

namespace glslcl::runtime {

Pool::~Pool() {
  Lock lock(mutex_);
  isClosing_ = true;
  changed_.notify_all();
  lock.unlock();
  threads_.clear();
}

void Pool::add(Job &job) {
  const Lock lock(mutex_);
  if (threads_.size() < mostThreads_ && threads_.size() <= busy_ + queue_.size())
    threads_.emplace_back([this] { serve(); });
  queue_.push_back(&job);
  changed_.notify_all();
}

bool Pool::isDone(const Job &job) {
  const Lock lock(mutex_);
  return job.state == Job::Done;
}

void Pool::finish(Job &job) {
  Lock lock(mutex_);
  if (job.state == Job::Queued)
    run(job, lock);
  changed_.wait(lock, [&] { return job.state == Job::Done; });
}

void Pool::withdraw(Job &job) {
  Lock lock(mutex_);
  queue_.remove(&job);
  changed_.wait(lock, [&] { return job.state != Job::Running; });
}

Job *Pool::nextJob() const {
  if (const auto urgent = std::ranges::find(queue_, Urgency::Awaited, &Job::urgency);
      urgent != queue_.end())
    return *urgent;
  const bool hasRoom = busyInBackground_ < std::max(mostThreads_ / 2, 1U);
  return hasRoom && !queue_.empty() ? queue_.front() : nullptr;
}

void Pool::run(Job &job, Lock &lock) {
  queue_.remove(&job);
  job.state = Job::Running;
  lock.unlock();
  try {
    job.work();
  } catch (...) {
    job.error = std::current_exception();
  }
  job.work = nullptr; // frees what it holds
  lock.lock();
  job.state = Job::Done;
  changed_.notify_all();
}

void Pool::serve() {
  for (Lock lock(mutex_); !isClosing_;) {
    Job *job = nextJob();
    if (!job) {
      changed_.wait(lock);
      continue;
    }
    const bool isBackground = job->urgency == Urgency::Background;
    ++busy_;
    busyInBackground_ += isBackground;
    run(*job, lock);
    --busy_;
    busyInBackground_ -= isBackground;
  }
}

} // namespace glslcl::runtime
