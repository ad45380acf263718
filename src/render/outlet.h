// Hands finished frames to their sinks on other threads, so that the device need not wait.
#pragma once

#include "render/sinks.h"
#include "render/transfers.h"

#include <chrono>
#include <deque>
#include <future>

namespace glslcl::render {

// Adds the seconds of its own life to a total.
class Timing {
public:
  explicit Timing(std::atomic<double> &total) : total_(total) {}
  Timing(const Timing &) = delete;
  ~Timing() { total_ += std::chrono::duration<double>(Clock::now() - start_).count(); }

private:
  using Clock = std::chrono::steady_clock;
  std::atomic<double> &total_;
  const Clock::time_point start_ = Clock::now();
};

struct Pace {
  std::atomic<double> decoding, effect, encoding;
};

class Outlet {
public:
  Outlet(std::vector<SinkPtr> sinks, Pace &pace);
  Outlet(const Outlet &) = delete;

  bool takesEveryFrame() const { return takesEveryFrame_; }
  // Returns the layout that the first sink wants, and what it already has.
  std::pair<std::optional<FrameInfo>, media::Sink::Done>
  begin(const std::vector<FrameInfo> &results);
  // Waits while too many frames are under way. Throws what an earlier frame's writing threw.
  void push(std::shared_ptr<Transfers> transfers, double time, double duration);
  void end(Ending ending); // it closes after the last frame
  void wait();             // for that, and throws what failed
  void fail();             // closes after the frames so far, and throws nothing

  // At once, and from any thread. No file is replaced until all are written.
  void close(Ending ending);

private:
  void then(std::function<void()> work);

  std::vector<SinkPtr> sinks_; // empty once closed
  const bool takesEveryFrame_;
  Pace &pace_;
  std::timed_mutex mutex_;
  std::deque<std::shared_future<void>> queue_;
};

} // namespace glslcl::render
