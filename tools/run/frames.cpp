// Three frames are under way at once: this thread reads one, the device works on the one before,
// and another thread writes the one before that. A still picture is a stream of one frame.
#include "run/frames.h"

#include "media/raw.h"
#include "run/text.h"

#include <unistd.h>

#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <future>

namespace glslcl::run {
namespace {

constexpr size_t kFramesUnderWay = 3;

// A line on a terminal that counts the frames.
class ProgressLine {
public:
  explicit ProgressLine(const Job &job)
      : isShown_(hasManyFrames(job) && !job.quiet && isatty(STDERR_FILENO)),
        total_(job.frames ? " of " + std::to_string(*job.frames) : "") {}
  ProgressLine(const ProgressLine &) = delete;
  ~ProgressLine() {
    if (isShown_ && frames_ > 0)
      print("\n");
  }

  void count() {
    ++frames_;
    if (isShown_ && Clock::now() - printed_ > std::chrono::milliseconds(200))
      print("");
  }

private:
  using Clock = std::chrono::steady_clock;

  void print(const char *end) {
    printed_ = Clock::now();
    std::fprintf(stderr, "\rframe %" PRIu64 "%s, %.1f a second  %s", frames_, total_.c_str(),
                 frames_ / std::chrono::duration<double>(printed_ - start_).count(), end);
  }

  bool isShown_;
  std::string total_;
  uint64_t frames_ = 0;
  Clock::time_point start_ = Clock::now(), printed_;
};

class FrameLoop {
public:
  FrameLoop(const Context &context, const Job &job, Bindings &bindings, std::vector<Step> &steps);
  FrameLoop(const FrameLoop &) = delete;
  ~FrameLoop();
  uint64_t run();

private:
  // The host's side of one frame.
  struct Slot {
    std::vector<HostBytes> planes, results; // one for each of planes_ and of sinks_
    std::shared_future<void> written;       // after which the slot is free
  };

  size_t readFrame(Slot &slot);
  void queueFrame(Slot &slot, uint64_t frame);
  void finishSinks(uint64_t frames, bool sparesOldFiles);

  const Context &context_;
  const Job &job_;
  Bindings &bindings_;
  std::vector<Step> &steps_;
  std::vector<const Store *> planes_;
  std::vector<Sink *> sinks_;
  std::optional<files::RawInput> input_;
  size_t frameBytes_ = 0;
  std::vector<Slot> slots_;
  std::shared_future<void> lastWritten_;
};

FrameLoop::FrameLoop(const Context &context, const Job &job, Bindings &bindings,
                     std::vector<Step> &steps)
    : context_(context), job_(job), bindings_(bindings), steps_(steps),
      slots_(hasManyFrames(job) ? kFramesUnderWay : 1) {
  auto hostBytes = [&](const Store &store) {
    return slots_.size() > 1 ? HostBytes::pinned(context, store.bytes)
                             : HostBytes::plain(store.bytes);
  };
  for (Store &store : bindings.stores()) {
    about(store.subject, [&] { store.allocate(context, hasManyFrames(job)); });
    if (!store.isStreamed)
      continue;
    planes_.push_back(&store);
    frameBytes_ += store.bytes;
    for (Slot &slot : slots_)
      slot.planes.push_back(hostBytes(store));
  }
  for (Step &step : steps)
    for (Sink &sink : step.sinks()) {
      if (sink.path() == "-")
        files::enlargePipe(STDOUT_FILENO);
      sinks_.push_back(&sink);
      for (Slot &slot : slots_)
        slot.results.push_back(hostBytes(sink.store()));
    }
  if (!planes_.empty()) {
    files::enlargePipe(STDIN_FILENO);
    input_.emplace("-");
  }
}

// After a fault, the writer and the device may still be using the slots.
FrameLoop::~FrameLoop() {
  if (lastWritten_.valid())
    lastWritten_.wait();
  try {
    context_.finish();
  } catch (const std::exception &) { // the first fault is the one to report
  }
}

size_t FrameLoop::readFrame(Slot &slot) {
  size_t total = 0;
  for (size_t i = 0; input_ && i < planes_.size(); ++i) {
    std::span<std::byte> plane = slot.planes[i].bytes;
    size_t got = input_->read(plane);
    total += got;
    if (got < plane.size())
      break;
    if (bindings_.flipsFiles())
      planes_[i]->flip(plane);
  }
  return total;
}

void FrameLoop::queueFrame(Slot &slot, uint64_t frame) {
  std::vector<Event> uploads, downloads;
  for (Store &store : bindings_.stores())
    store.beginFrame(frame);
  for (size_t i = 0; i < planes_.size(); ++i)
    uploads.push_back(planes_[i]->upload(slot.planes[i].bytes));
  bool mayBeLast = input_ || frame + 1 == job_.frames.value_or(1);
  for (Step &step : steps_) {
    step.beginFrame(frame);
    step.launch();
    for (const Sink &sink : step.sinks())
      downloads.push_back(mayBeLast || sink.takesEveryFrame()
                              ? sink.store().download(slot.results[downloads.size()].bytes)
                              : Event());
  }
  context_.flush();

  auto write = [this, &slot, frame, uploads, downloads, previous = lastWritten_]() mutable {
    if (previous.valid())
      std::exchange(previous, {}).get(); // dropped, or all frames would stay chained in memory
    for (size_t i = 0; i < sinks_.size(); ++i) {
      downloads[i].wait();
      if (sinks_[i]->takesEveryFrame())
        sinks_[i]->write(slot.results[i].bytes, frame);
    }
    for (const Event &upload : uploads)
      upload.wait();
  };
  lastWritten_ = slot.written = std::async(std::launch::async, std::move(write));
}

// No file is replaced until all are written.
void FrameLoop::finishSinks(uint64_t frames, bool sparesOldFiles) {
  lastWritten_.get();
  context_.finish();
  const Slot &last = slots_[(frames - 1) % slots_.size()];
  for (size_t i = 0; i < sinks_.size(); ++i)
    if (!sinks_[i]->takesEveryFrame())
      sinks_[i]->write(last.results[i].bytes, frames - 1);
  for (Sink *sink : sinks_)
    if (!sparesOldFiles || access(sink->path().c_str(), F_OK) != 0)
      sink->commit();
}

uint64_t FrameLoop::run() {
  ProgressLine progress(job_);
  uint64_t limit = job_.frames.value_or(input_ ? UINT64_MAX : 1), frames = 0;
  size_t got = 0;
  for (; frames < limit; ++frames) {
    Slot &slot = slots_[frames % slots_.size()];
    if (slot.written.valid())
      slot.written.get();
    if ((got = readFrame(slot)) < frameBytes_)
      break;
    queueFrame(slot, frames);
    progress.count();
  }
  bool isShort = frames < limit && (got > 0 || frames == 0 || job_.frames);
  if (frames > 0)
    finishSinks(frames, isShort);
  if (!isShort)
    return frames;
  std::string layout;
  for (const Store *plane : planes_)
    layout +=
        (layout.empty() ? "" : ", ") + std::to_string(plane->bytes) + " for " + plane->subject;
  refuse("stdin ended after " + counted(frames, "whole frame") +
         (job_.frames ? " of " + std::to_string(limit) : "") + ": the next needs " +
         counted(frameBytes_, "byte") + " (" + layout + "), got " + std::to_string(got));
}

} // namespace

uint64_t runFrames(const Context &context, const Job &job, Bindings &bindings,
                   std::vector<Step> &steps) {
  return FrameLoop(context, job, bindings, steps).run();
}

} // namespace glslcl::run
