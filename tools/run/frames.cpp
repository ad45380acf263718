// Feeds the graph from files and stdin, and hands its outputs to the sinks. A still picture is a
// stream of one frame.
#include "run/frames.h"

#include "media/raw.h"
#include "run/extents.h"
#include "run/progress.h"
#include "run/session.h"
#include "run/text.h"
#include "run/wiring.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

namespace glslcl::run {
namespace {

class FrameLoop {
public:
  explicit FrameLoop(const Job &job)
      : job_(job), wiring_(job), session_(job), executor_(session_.start(wiring_.graph)) {}

  void run() {
    const effect::Stream stream(
        executor_, bindInputs(),
        [&](uint64_t frame, effect::Stream::Frame outputs) { write(frame, outputs, true); },
        hasManyFrames(job_) ? 3 : 1);
    const uint64_t limit = job_.frames.value_or(input_ ? UINT64_MAX : 1);
    uint64_t frames = 0;
    size_t got = 0;
    for (ProgressLine progress(job_, "frame");
         frames < limit && (got = readFrame(stream.nextInputs())) == frameBytes_; ++frames) {
      const effect::Clock clock = session_.clockAt(frames);
      wiring_.uniforms.setFrame(executor_, clock);
      stream.submit(clock, input_ || frames + 1 == limit ||
                               std::ranges::any_of(wiring_.sinks, &Sink::takesEveryFrame));
      progress.count(job_.frames ? double(frames + 1) / double(limit) : 0);
    }
    const bool isShort = frames < limit && (got > 0 || frames == 0 || job_.frames);
    if (frames > 0) { // no file is replaced until all are written
      write(frames - 1, stream.finish(), false);
      for (Sink &sink : wiring_.sinks)
        if (std::error_code ignored; !isShort || !std::filesystem::exists(sink.path(), ignored))
          sink.commit();
    }
    if (isShort)
      refuseShortStream(frames, got);
    session_.finish(executor_, frames);
  }

private:
  static uint64_t bytesOf(const Store &store) {
    return store.image ? store.image->bytes() : store.bytes;
  }

  // Returns the inputs that come from stdin.
  std::vector<std::pair<effect::Index, effect::Memory>> bindInputs() {
    const Context &context = executor_.context();
    std::vector<std::pair<effect::Index, effect::Memory>> streamed;
    for (effect::Index index = 0; index < wiring_.inputs.size(); ++index) {
      Store &store = *wiring_.inputs[index];
      const effect::Memory memory = about(store.subject, [&] {
        return store.image ? effect::Memory(context.createImage(*store.image))
                           : context.createBuffer(store.bytes);
      });
      if (store.isStreamed) {
        streamed.emplace_back(index, memory);
        planes_.push_back(&store);
        frameBytes_ += bytesOf(store);
      } else {
        std::visit(
            [&](const auto &device) { device.upload(std::exchange(store.contents, {}).bytes); },
            memory);
        executor_.setInput(index, memory);
      }
    }
    if (!planes_.empty()) {
      files::enlargePipe(STDIN_FILENO);
      input_.emplace("-");
    }
    if (std::ranges::count(wiring_.sinks, "-", &Sink::path))
      files::enlargePipe(STDOUT_FILENO);
    return streamed;
  }

  // Returns how many bytes came.
  size_t readFrame(effect::Stream::Frame planes) {
    size_t total = 0;
    for (size_t index = 0; input_ && index < planes.size(); ++index) {
      const size_t got = input_->read(planes[index]);
      total += got;
      if (got < planes[index].size())
        break;
      if (const std::optional<ImageInfo> &image = planes_[index]->image;
          image && wiring_.bindings.flipsFiles())
        flipImage(planes[index], *image);
    }
    return total;
  }

  // Serves the sinks that take every frame, or those that take only the last.
  void write(uint64_t frame, effect::Stream::Frame outputs, bool takesEveryFrame) {
    for (size_t index = 0; index < outputs.size(); ++index)
      if (wiring_.sinks[index].takesEveryFrame() == takesEveryFrame)
        wiring_.sinks[index].write(outputs[index], frame);
  }

  [[noreturn]] void refuseShortStream(uint64_t frames, size_t got) const {
    std::string layout;
    for (const Store *plane : planes_)
      layout +=
          (layout.empty() ? "" : ", ") + std::to_string(bytesOf(*plane)) + " for " + plane->subject;
    refuse("stdin ended after " + counted(frames, "whole frame") +
           (job_.frames ? " of " + std::to_string(*job_.frames) : "") + ": the next needs " +
           counted(frameBytes_, "byte") + " (" + layout + "), got " + std::to_string(got));
  }

  const Job &job_;
  Wiring wiring_;
  Session session_;
  effect::Executor executor_;
  std::vector<const Store *> planes_;
  std::optional<files::RawInput> input_;
  size_t frameBytes_ = 0;
};

} // namespace

void runWired(const Job &job) { FrameLoop(job).run(); }

} // namespace glslcl::run
