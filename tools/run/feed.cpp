// Clips and lists of pictures behind one interface.
#include "run/feed.h"

#include "media/raw.h"
#include "run/extents.h"
#include "run/interrupt.h"
#include "run/pictures.h"
#include "run/session.h"
#include "run/text.h"
#include "run/video_module.h"

#include <unistd.h>

namespace glslcl::run {
namespace {

class ClipFeed final : public Feed {
public:
  ClipFeed(std::unique_ptr<files::VideoReader> reader, const effect::Resource &input)
      : reader_(std::move(reader)) {
    const files::VideoInfo &info = reader_->info();
    const files::FrameLayout &layout = info.layout;
    clip = reader_.get();
    planes = planesOf(layout);
    frameRate = info.frameRate;
    length = info.length;
    metadata.hasAlpha = false;
    for (size_t plane = 0; plane < layout.planes(); ++plane) {
      const auto [width, height] = layout.planeSize(plane);
      images.push_back({ImageType::D2, formatOf(layout), width, height});
    }
    if (const std::optional<Format> wanted = declaredFormat(input);
        !planes && wanted && wanted != formatOf(layout)) {
      images[0].format = *wanted;
      decoded_.emplace(layout.width, layout.height, formatOf(layout));
    }
  }

  std::optional<files::Moment> upcoming() override { return reader_->upcoming(); }

  void fill(effect::Stream::Frame frame) override {
    if (!decoded_)
      return reader_->copyFrame(frame);
    reader_->copyFrame(std::array{decoded_->texels()});
    std::ranges::copy(files::convert(*decoded_, images[0].format).texels(), frame[0].begin());
  }

private:
  void step() override { reader_->advance(); }

  std::unique_ptr<files::VideoReader> reader_;
  std::optional<files::Picture> decoded_; // if the shader needs another format
};

class SequenceFeed final : public Feed {
public:
  SequenceFeed(const Job &job, const FileList &list, effect::Resource input)
      : paths_(list.paths), input_(std::move(input)), picture_(loadPicture(paths_[0], input_)) {
    images = {infoFromPicture(input_.type, picture_.format(), picture_.width(), picture_.height())};
    metadata = picture_.metadata;
    frameRate = job.framesPerSecond;
    length = double(paths_.size()) / frameRate;
  }

  std::optional<files::Moment> upcoming() override {
    if (next_ == paths_.size())
      return std::nullopt;
    return files::Moment{double(next_) / frameRate, 1 / frameRate};
  }

  void fill(effect::Stream::Frame frame) override {
    std::ranges::copy(picture_.texels(), frame[0].begin());
  }

private:
  void step() override {
    for (; started_ < paths_.size() && !decoding_.isFull(); ++started_)
      decoding_.start([this, index = started_] {
        return files::convert(loadPicture(paths_[index], input_), images[0].format);
      });
    if (next_++ == 0)
      return;
    const auto sizeOf = [](const files::Picture &picture) {
      return std::to_string(picture.width()) + 'x' + std::to_string(picture.height());
    };
    files::Picture picture = decoding_.takeOldest();
    if (sizeOf(picture) != sizeOf(picture_))
      refuse("the frames of a film need one size, but " + inQuotes(paths_[0]) + " is " +
             sizeOf(picture_) + " and " + inQuotes(paths_[next_ - 1]) + " is " + sizeOf(picture));
    picture_ = std::move(picture);
  }

  const std::vector<std::string> paths_;
  const effect::Resource input_;
  files::Picture picture_;
  size_t next_ = 0, started_ = 1;
  JobQueue<files::Picture> decoding_;
};

} // namespace

void Feed::advance() {
  current_ = upcoming();
  step();
}

bool Feed::follow(double time) {
  const double nearest = time + 0.49 / frameRate;
  for (std::optional<files::Moment> next; (next = upcoming()); advance())
    if (current_ && next->time > nearest)
      return true;
  return current_ && current_->time + current_->duration > nearest;
}

std::unique_ptr<Feed> openClip(const Job &job, const std::string &path,
                               const effect::Resource &input, bool keepsSound) {
  if (path == "-")
    files::enlargePipe(STDIN_FILENO);
  const files::ReadOptions options = {keepsSound, job.media.ignoresDamage, &interruption(),
                                      [&job](const std::string &message) { warn(job, message); }};
  return std::make_unique<ClipFeed>(videoLibrary(path).read(path, options), input);
}

std::unique_ptr<Feed> openSequence(const Job &job, const FileList &list,
                                   const effect::Resource &input) {
  return std::make_unique<SequenceFeed>(job, list, input);
}

std::optional<effect::Planes> planesOf(const files::FrameLayout &layout) {
  if (!layout.yuv)
    return std::nullopt;
  const files::Yuv &yuv = *layout.yuv;
  return effect::Planes{layout.bits,   yuv.subsampling, yuv.chromaPosition,
                        yuv.redWeight, yuv.blueWeight,  yuv.isFullRange};
}

Format formatOf(const files::FrameLayout &layout) {
  return Format(std::string(layout.yuv ? "r" : "rgba") + (layout.bits > 8 ? "16" : "8"));
}

} // namespace glslcl::run
