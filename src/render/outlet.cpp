// Each frame's work waits for that of the frame before, so sinks see them in order.
#include "render/outlet.h"

#include <algorithm>
#include <utility>

namespace glslcl::render {

Outlet::Outlet(std::vector<SinkPtr> sinks, Pace &pace)
    : sinks_(std::move(sinks)),
      takesEveryFrame_(std::ranges::any_of(sinks_, &media::Sink::takesEveryFrame)), pace_(pace) {}

std::pair<std::optional<FrameInfo>, media::Sink::Done>
Outlet::begin(const std::vector<FrameInfo> &results) {
  const std::lock_guard lock(mutex_);
  std::optional<FrameInfo> wanted;
  for (size_t index = sinks_.size(); index-- > 0;)
    wanted = sinks_[index]->begin(results[index]);
  return {wanted, sinks_.empty() ? media::Sink::Done() : sinks_[0]->done};
}

void Outlet::then(std::function<void()> work) {
  auto step = [work = std::move(work),
               previous = queue_.empty() ? std::shared_future<void>() : queue_.back()]() mutable {
    // Both are dropped, or every frame would stay chained in memory.
    const std::function<void()> own = std::exchange(work, nullptr);
    if (previous.valid())
      std::exchange(previous, {}).get();
    own();
  };
  queue_.push_back(std::async(std::launch::async, std::move(step)));
}

void Outlet::push(std::shared_ptr<Transfers> transfers, double time, double duration) {
  constexpr size_t kMostFrames = 3;
  then([this, transfers = std::move(transfers), time, duration] {
    {
      const Timing timing(pace_.effect);
      transfers->wait();
    }
    const std::lock_guard lock(mutex_);
    const Timing timing(pace_.encoding);
    for (size_t index = 0; index < std::min(sinks_.size(), transfers->results.size()); ++index) {
      Frame &frame = transfers->results[index];
      frame.info.time = time;
      frame.info.duration = duration;
      sinks_[index]->write(frame);
    }
  });
  for (; queue_.size() >= kMostFrames; queue_.pop_front())
    queue_.front().get();
}

void Outlet::end(Ending ending) {
  then([this, ending] { close(ending); });
}

void Outlet::wait() { queue_.back().get(); }

void Outlet::fail() {
  if (!queue_.empty())
    queue_.back().wait();
  try {
    close(Ending::Failed);
  } catch (const std::exception &) { // NOLINT(bugprone-empty-catch): the first fault is reported
  }
}

void Outlet::close(Ending ending) {
  // A sink that writes to a full pipe may never return.
  const std::unique_lock lock(mutex_, std::chrono::system_clock::now() + std::chrono::seconds(30));
  if (!lock)
    return;
  const Timing timing(pace_.encoding);
  const std::vector<SinkPtr> sinks = std::exchange(sinks_, {});
  for (const SinkPtr &sink : sinks)
    sink->finish(ending);
  for (const SinkPtr &sink : sinks)
    sink->commit(ending);
}

} // namespace glslcl::render
