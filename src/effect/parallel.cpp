// Workers take the jobs in order, and the caller waits for them in order.
#include "effect/parallel.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace glslcl::effect {

void runInParallel(size_t count, const std::function<void(size_t)> &job,
                   const std::function<void(size_t, size_t)> &progress) {
  std::vector<std::packaged_task<void()>> tasks;
  std::vector<std::future<void>> results;
  for (size_t index = 0; index < count; ++index)
    results.push_back(tasks.emplace_back([&job, index] { job(index); }).get_future());
  std::atomic<size_t> next = 0;
  std::vector<std::future<void>> workers; // their destructors wait for them
  while (workers.size() <
         std::min<size_t>(count, std::max(std::thread::hardware_concurrency(), 1U)))
    workers.push_back(std::async(std::launch::async, [&] {
      for (size_t index = next++; index < count; index = next++)
        tasks[index]();
    }));
  try {
    for (size_t done = 0; done <= count; ++done) {
      if (progress)
        progress(done, count);
      if (done < count)
        results[done].get();
    }
  } catch (...) {
    next = count;
    throw;
  }
}

} // namespace glslcl::effect
