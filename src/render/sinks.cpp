// Chooses a sink, and writes the kinds that are one stream of frames.
#include "render/sinks.h"

#include "io/files.h"
#include "os/os.h"
#include "render/conversions.h"

#include <llvm/Support/Process.h>

#include <algorithm>
#include <filesystem>

namespace glslcl::render {
namespace {

constexpr std::string_view kRawExtensions[] = {"",      ".raw",  ".bin",  ".dat", ".yuv",
                                               ".nv12", ".nv21", ".rgba", ".gray"};

// out.partial.mp4, or else out.partial-2.mp4 and so on.
std::string freePartialName(const std::string &target) {
  for (unsigned number = 1;; ++number) {
    std::filesystem::path path = target;
    path.replace_extension(".partial" + (number == 1 ? "" : '-' + std::to_string(number)) +
                           path.extension().string());
    if (!std::filesystem::exists(std::filesystem::symlink_status(path)))
      return path.string();
  }
}

void commitStream(const Host &host, io::OutputFile &file, Ending ending) {
  if (ending < Ending::Interrupted)
    return file.commit();
  if (ending == Ending::Failed || file.target().empty())
    return;
  const std::string partial = freePartialName(file.target());
  file.commitAs(partial);
  host.tell(Severity::Note, "stopped; the frames so far are in " + inQuotes(partial));
}

class RawSink final : public media::Sink {
public:
  RawSink(const Host &host, const Destination &destination)
      : host_(host), file_(destination.path), isWired_(destination.isWired) {
    os::enlargePipe(file_.descriptor());
  }

  FrameInfo begin(const FrameInfo &result) override {
    FrameInfo wanted = result;
    wanted.planes.reset();
    return wanted;
  }

  void write(const Frame &frame) override {
    const Frame tight = media::convert(frame, frame.info.image.format);
    file_.write({reinterpret_cast<const char *>(tight.bytes().data()), tight.bytes().size()});
    hasFrames_ = true;
  }

  void finish(Ending) override { file_.close(); }

  void commit(Ending ending) override {
    // The frames before a short stream's end are kept, where they take nothing's place.
    const bool isKept = ending == Ending::Failed && isWired_ && !file_.replaces();
    if (hasFrames_)
      commitStream(host_, file_, isKept ? Ending::Cut : ending);
  }

private:
  const Host &host_;
  io::OutputFile file_;
  const bool isWired_;
  bool hasFrames_ = false;
};

class VideoSink final : public media::Sink {
public:
  VideoSink(const Host &host, const Destination &destination, media::VideoOptions options)
      : host_(host), resumes_(host.job.resumes),
        file_(destination.path, resumes_ ? draftNameOf(destination.path) : ""),
        options_(std::move(options)) {
    const Job &job = host.job;
    const std::string &path = options_.path = destination.path;
    if (path == "-" && llvm::sys::Process::StandardOutIsDisplayed())
      refuse("-o - writes video to stdout, which is a terminal; pipe it to a player or an encoder");
    if (resumes_ && file_.target().empty())
      refuse("--resume needs a file as the output");
    os::enlargePipe(file_.descriptor());
    options_.write = [this](std::string_view bytes) { file_.write(bytes); };
    if (file_.canSeek())
      options_.seek = [this](uint64_t offset) { file_.seek(offset); };
    options_.temporary = file_.temporary();
    options_.keepsSound = job.keepsSound;
    options_.keepsLocation = job.keepsLocation;
    options_.container =
        job.container.empty() && media::extensionOf(path) == ".png" ? "apng" : job.container;
    options_.codec = job.codec;
    options_.pixelFormat = job.pixelFormat;
    options_.codecOptions = job.codecOptions;
    options_.quality = job.quality;
    options_.journal = resumes_ ? path + ".resume" : "";
    options_.fingerprint = destination.fingerprint;
    options_.warn = host.warner();
  }

  void setRate(const Clip &clip) {
    options_.clip.rate = clip.rate;
    options_.clip.tick = clip.tick;
  }

  FrameInfo begin(const FrameInfo &result) override {
    if (result.image.type != ImageType::D2 && result.image.type != ImageType::Rect)
      refuse("the effect's result is not a 2D image, so it makes no video");
    media::checkPictureSize(result.image.width, result.image.height);
    options_.needsAlpha = result.alpha == FrameInfo::Straight;
    writer_ = media::videoLibrary(inQuotes(options_.path)).write(options_);
    FrameInfo wanted = writer_->begin(result);
    if (options_.needsAlpha && !wanted.alpha)
      host_.warn(inQuotes(options_.path) + " has no alpha, so what was transparent is now black; "
                                           ".webm, .mov and .mkv can keep it");
    if (looksDifferent(result.colour, wanted.colour))
      host_.warn(inQuotes(options_.path) + " cannot name the input's colours, so they are " +
                 (result.colour.isHdr() ? "tone-mapped" : "converted") + " to BT.709");
    done = writer_->done;
    return wanted;
  }

  void write(const Frame &frame) override {
    writer_->write(frame);
    hasFrames_ = true;
  }

  void finish(Ending ending) override {
    isWhole_ = writer_ && (ending < Ending::Interrupted ||
                           (hasFrames_ && (resumes_ || ending == Ending::Interrupted)));
    if (isWhole_)
      writer_->finish(ending);
  }

  void commit(Ending ending) override {
    if (!isWhole_)
      return;
    if (resumes_ && ending >= Ending::Interrupted)
      return host_.tell(Severity::Note, "stopped; the same command goes on from here");
    commitStream(host_, file_, ending);
    writer_->commit(ending);
  }

private:
  static std::string draftNameOf(const std::string &path) {
    return ".glslcl-" + std::filesystem::path(path).filename().string();
  }

  const Host &host_;
  const bool resumes_;
  io::OutputFile file_;
  media::VideoOptions options_;
  SinkPtr writer_;
  bool hasFrames_ = false, isWhole_ = false;
};

// Changes the frames on their way to another sink.
class Relay : public media::Sink {
public:
  explicit Relay(SinkPtr sink) : sink_(std::move(sink)) {
    takesEveryFrame = sink_->takesEveryFrame;
  }

  void finish(Ending ending) override { sink_->finish(ending); }
  void commit(Ending ending) override { sink_->commit(ending); }

protected:
  const SinkPtr sink_;
};

class WiredSink final : public Relay {
public:
  WiredSink(SinkPtr sink, const Destination &to)
      : Relay(std::move(sink)), view_(to.view), flips_(to.flips) {}

  FrameInfo begin(const FrameInfo &result) override { return sink_->begin(result); }

  void write(const Frame &given) override {
    Frame frame = flips_ ? media::flipped(given) : given;
    frame.info.image.format = view_.value_or(frame.info.image.format);
    sink_->write(frame);
  }

private:
  const std::optional<Format> view_;
  const bool flips_;
};

// --after. A blank frame shows what the filters will make, and a renderer with no effect then
// converts their frames to what the file needs.
class FilteringSink final : public Relay {
public:
  FilteringSink(const Host &host, SinkPtr sink, const Clip &clip)
      : Relay(std::move(sink)), host_(host), clip_(clip) {
    takesEveryFrame = true;
  }

  FrameInfo begin(const FrameInfo &result) override {
    FrameInfo given = result;
    if (!sink_->takesEveryFrame)
      given.planes.reset();
    const Frame trial = about("--after", [&] { return tryFilters(given); });
    wanted_ = sink_->begin(trial.info);
    filter_ = newFilter();
    return given;
  }

  void write(const Frame &frame) override {
    filter_->push(&frame);
    drain();
  }

  void finish(Ending ending) override {
    if (filter_ && ending < Ending::Interrupted) {
      filter_->push(nullptr);
      drain();
    }
    Relay::finish(ending);
  }

private:
  std::unique_ptr<media::Filter> newFilter() const {
    return media::videoLibrary("--after").filter(host_.job.after, clip_);
  }

  Frame tryFilters(FrameInfo info) const {
    constexpr int kMostFrames = 300;
    const std::unique_ptr<media::Filter> filter = newFilter();
    Frame blank(std::move(info));
    std::fill_n(blank.planes[0].data, Frame::bytesFor(blank.info), std::byte{0});
    std::optional<Frame> frame;
    for (int count = 0; !frame && count <= kMostFrames; ++count) {
      blank.info.time = count / clip_.rate;
      filter->push(count < kMostFrames ? &blank : nullptr);
      frame = filter->pull();
    }
    if (!frame)
      refuse("the filters give no frame; --start and --duration choose a part");
    if (auto *video = dynamic_cast<VideoSink *>(sink_.get()))
      video->setRate(filter->clip);
    return *frame;
  }

  void drain() {
    while (const std::optional<Frame> frame = filter_->pull()) {
      if (frames_++ < sink_->done.frames)
        continue;
      const FrameInfo &info = frame->info;
      if (info.planes == wanted_.planes && !looksDifferent(info.colour, wanted_.colour) &&
          (info.alpha != FrameInfo::Straight || wanted_.alpha)) {
        sink_->write(*frame);
        continue;
      }
      if (!converter_)
        converter_.emplace(Job{.context = host_.job.context});
      sink_->write(converter_->render({*frame}, {}, wanted_));
    }
  }

  const Host &host_;
  const Clip clip_;
  std::unique_ptr<media::Filter> filter_;
  FrameInfo wanted_;
  std::optional<Renderer> converter_;
  uint64_t frames_ = 0;
};

} // namespace

OutputKind outputKind(const Job &job, const std::string &path) {
  if (path.empty())
    return OutputKind::None;
  if (path == "-" || !job.container.empty())
    return OutputKind::Video;
  return media::pictureTypeOfName(path)                                 ? OutputKind::Pictures
         : std::ranges::count(kRawExtensions, media::extensionOf(path)) ? OutputKind::Raw
                                                                        : OutputKind::Video;
}

// FFmpeg writes moving GIFs and PNGs frame by frame.
OutputKind outputKind(const Job &job, const Destination &destination, const Timeline &timeline) {
  if (destination.isWired)
    return destination.path == "-" ? OutputKind::Raw : outputKind({}, destination.path);
  const std::string extension = media::extensionOf(destination.path);
  const bool moves = timeline.hasManyFrames && job.frames != 1U && !destination.numbered;
  if (moves &&
      (extension == ".gif" || (extension == ".png" && timeline.video.clip.kind == Clip::Animation)))
    return OutputKind::Video;
  return outputKind(job, destination.path);
}

SinkPtr openSink(const Host &host, const OverwriteGuard &guard, const Destination &destination,
                 const Timeline &timeline) {
  const Job &job = host.job;
  const OutputKind kind = outputKind(job, destination, timeline);
  const media::VideoOptions &video = timeline.video;
  guard.check(destination.path);
  if (kind == OutputKind::Video && destination.isWired)
    refuse("cannot save " + inQuotes(destination.path) +
           ": the name must be a picture's, such as .png, or for raw bytes end in .raw; a video "
           "needs -i and -o");
  if (kind != OutputKind::Video && job.keepsSound && timeline.hasManyFrames && job.frames != 1U &&
      (video.clip.hasSound || !video.mix.empty()))
    host.warn(std::string(kind == OutputKind::Raw ? "raw frames" : "pictures") +
              " have no sound, so that is left out");
  SinkPtr sink = kind == OutputKind::Pictures ? openPictureSink(host, guard, destination, timeline)
                 : kind == OutputKind::Raw    ? SinkPtr(new RawSink(host, destination))
                                           : std::make_unique<VideoSink>(host, destination, video);
  if (destination.isWired)
    return std::make_unique<WiredSink>(std::move(sink), destination);
  return job.after.empty() ? std::move(sink)
                           : std::make_unique<FilteringSink>(host, std::move(sink), video.clip);
}

} // namespace glslcl::render
