// Each destination opens its file at once, so that a bad path costs no run.
#include "run/destination.h"

#include "common/output.h"
#include "media/raw.h"
#include "run/interrupt.h"
#include "run/pictures.h"
#include "run/session.h"
#include "run/sink.h"
#include "run/text.h"
#include "run/video_module.h"

#include <unistd.h>

#include <filesystem>

namespace glslcl::run {
namespace {

class PictureDestination final : public Destination {
public:
  PictureDestination(const Origin &origin, const effect::Executor &executor)
      : origin_(origin), name_(origin.job.output), model_(emptyResult(executor)) {
    takesEveryFrame = name_.usesNumber() && (origin.job.frames || origin.timeline.leader());
    const std::string first = pathOf(0);
    if (takesEveryFrame)
      makeFolderFor(first);
    const tools::OutputFile trial(first);
  }

  void write(effect::Stream::Frame outputs, uint64_t number, files::Moment) override {
    files::Picture picture(model_.width(), model_.height(), model_.format());
    picture.metadata = origin_.metadata;
    std::ranges::copy(outputs[0], picture.texels().begin());
    if (encoding_.isFull())
      encoding_.takeOldest();
    encoding_.start([picture, path = pathOf(number), quality = origin_.job.media.quality] {
      savePicture(picture, path, quality);
    });
  }

  void finish() override {
    while (!encoding_.isEmpty())
      encoding_.takeOldest();
  }

private:
  std::string pathOf(uint64_t number) const {
    std::string path =
        name_.fill(origin_.input, takesEveryFrame ? std::optional(number) : std::nullopt);
    origin_.guard.check(path);
    return path;
  }

  const Origin origin_;
  const NameTemplate name_;
  const files::Picture model_; // has the result's size and format
  JobQueue<void> encoding_;
};

class RawDestination final : public Destination {
public:
  RawDestination(const Origin &origin, const std::string &path, const ImageInfo &result)
      : sink_("the result", path, result, origin.job.frames || origin.timeline.leader(), false) {}

  void write(effect::Stream::Frame outputs, uint64_t number, files::Moment) override {
    sink_.write(outputs[0], number);
  }
  void finish() override { sink_.commit(); }

private:
  Sink sink_;
};

class VideoDestination final : public Destination {
public:
  VideoDestination(const Origin &origin, const std::string &path, const ImageInfo &result)
      : timeline_(origin.timeline), result_(result), file_(path) {
    if (result.type != ImageType::D2 && result.type != ImageType::Rect)
      refuse("the effect's result is not a 2D image, so it makes no video");
    if (path == "-" && isatty(STDOUT_FILENO))
      refuse("-o - writes video to stdout, which is a terminal; pipe it to a player or an encoder");
    files::enlargePipe(file_.descriptor());
    const Job &job = origin.job;
    files::WriteOptions options = {
        .path = path,
        .descriptor = file_.descriptor(),
        .width = result.width,
        .height = result.height,
        .frameRate = job.framesPerSecond,
        .bits = result.format.bits(0),
        .container = job.media.container,
        .codec = job.media.codec,
        .pixelFormat = job.media.pixelFormat,
        .codecOptions = job.media.codecOptions,
        .warn = [&job](const std::string &message) { warn(job, message); }};
    timeline_.describeSound(options);
    writer_ = videoLibrary(path).write(options);
    planes = planesOf(writer_->layout());
  }

  void write(effect::Stream::Frame outputs, uint64_t, files::Moment moment) override {
    const Format format = formatOf(writer_->layout());
    if (planes || result_.format == format)
      return writer_->write(outputs, moment);
    const files::Picture picture(result_.width, result_.height, result_.format);
    std::ranges::copy(outputs[0], picture.texels().begin());
    writer_->write(std::array{files::convert(picture, format).texels()}, moment);
  }

  void finish() override {
    writer_->finish(timeline_.isCutShort());
    if (!interruption() || file_.target().empty())
      return file_.commit();
    const std::string partial = freePartialName();
    file_.commitAs(partial);
    std::fprintf(stderr, "glslcl-run: stopped; the frames so far are in %s\n",
                 inQuotes(partial).c_str());
  }

private:
  // out.partial.mp4, or else out.partial-2.mp4 and so on.
  std::string freePartialName() const {
    for (unsigned number = 1;; ++number) {
      std::filesystem::path path = file_.target();
      path.replace_extension(".partial" + (number == 1 ? "" : '-' + std::to_string(number)) +
                             path.extension().string());
      if (!std::filesystem::exists(std::filesystem::symlink_status(path)))
        return path;
    }
  }

  const Timeline &timeline_;
  const ImageInfo result_;
  tools::OutputFile file_;
  std::unique_ptr<files::VideoWriter> writer_;
};

} // namespace

OutputKind outputKind(const Job &job, const std::string &path) {
  if (path.empty())
    return OutputKind::None;
  if (path == "-" || !job.media.container.empty())
    return OutputKind::Video;
  return files::encodingOf(path) ? OutputKind::Pictures
         : isRawName(path)       ? OutputKind::Raw
                                 : OutputKind::Video;
}

std::unique_ptr<Destination> openDestination(const Origin &origin,
                                             const effect::Executor &executor) {
  const NameTemplate name(origin.job.output);
  const std::string path = name.fill(origin.input);
  origin.guard.check(path);
  if (name.usesName())
    makeFolderFor(path);
  chooseResultFormat(executor, path);
  switch (outputKind(origin.job, path)) {
  case OutputKind::Pictures:
    return std::make_unique<PictureDestination>(origin, executor);
  case OutputKind::Raw:
    return std::make_unique<RawDestination>(origin, path, executor.outputInfo());
  case OutputKind::Video:
    return std::make_unique<VideoDestination>(origin, path, executor.outputInfo());
  case OutputKind::None:
    break;
  }
  return nullptr;
}

} // namespace glslcl::run
