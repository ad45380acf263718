// Decodes or encodes several pictures at once.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <future>
#include <thread>

namespace glslcl::render {

// Each holds a whole picture, so a large machine does not get one for each core.
inline size_t picturesAtOnce() { return std::clamp(std::thread::hardware_concurrency(), 2U, 12U); }

// Runs work on threads of its own, and gives the results in order.
template <class Result>
class WorkQueue {
public:
  bool isFull() const { return work_.size() >= picturesAtOnce(); }
  bool isEmpty() const { return work_.empty(); }
  void start(std::function<Result()> work, std::launch when = std::launch::async) {
    work_.push_back(std::async(when, std::move(work)));
  }
  Result takeOldest() { // waits for it, and throws what it threw
    std::future<Result> oldest = std::move(work_.front());
    work_.pop_front();
    return oldest.get();
  }

private:
  std::deque<std::future<Result>> work_;
};

} // namespace glslcl::render
