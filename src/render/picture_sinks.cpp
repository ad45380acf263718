// Picture files. What a type cannot hold is converted or named, and frames are never lost in
// silence.
#include "io/files.h"
#include "render/conversions.h"
#include "render/queue.h"
#include "render/sinks.h"

namespace glslcl::render {
namespace {

using media::PictureType;

class PictureSink : public media::Sink {
public:
  PictureSink(const Host &host, Destination destination, const Clip &clip)
      : host_(host), destination_(std::move(destination)),
        type_(*media::pictureTypeOfName(destination_.path)), plays_(clip.plays) {}

  FrameInfo begin(const FrameInfo &result) override {
    if (result.image.type == ImageType::Buffer)
      refuse("cannot write " + inQuotes(destination_.path) +
             ": the result is raw bytes, not a picture; write it to a .raw file");
    media::checkPictureSize(result.image.width, media::stackedRows(result.image));
    FrameInfo wanted = result;
    wanted.planes.reset();
    if (destination_.isWired)
      return wanted;
    const std::string type(type_.name);
    if (result.alpha == FrameInfo::Straight && !(type_.holds & PictureType::kAlpha)) {
      host_.warn(type + " has no alpha, so what was transparent is now white");
      wanted.alpha = FrameInfo::NoAlpha;
    }
    if (result.pixelAspect != 1 && !(type_.holds & PictureType::kAspect))
      host_.warn(type + " cannot say that pixels are not square; --size Wx makes them so");
    if (type_.library.empty()) { // OpenEXR holds light, beyond 0 and 1
      wanted.colour.transfer =
          result.colour.isHdr() ? effect::Transfer::Linear : result.colour.transfer;
      if (result.image.format.isNormalized())
        wanted.image.format = result.image.format.bits(0) > 8 ? "rgba32f" : "rgba16f";
    } else if (!(type_.holds & PictureType::kTags) && looksDifferent(result.colour, {})) {
      host_.warn(type + " cannot name the input's colours, so they are " +
                 (result.colour.isHdr() ? "tone-mapped" : "converted") + " to sRGB");
      wanted.colour = {};
    }
    return wanted;
  }

protected:
  void encode(std::span<const Frame> pages, io::OutputFile &file, const std::string &path) const {
    const Job &job = host_.job;
    file.write(about("cannot write " + inQuotes(path), [&] {
      return media::pictureLibrary().encode(pages, type_,
                                            {"the result", job.quality, plays_,
                                             destination_.isWired, job.keepsLocation,
                                             host_.warner()});
    }));
    file.close();
  }

  const Host &host_;
  const Destination destination_;
  const PictureType &type_;
  const int plays_;
};

// One file, with the last frame or with all of them.
class OnePicture final : public PictureSink {
public:
  OnePicture(const Host &host, const Destination &destination, const Clip &clip, bool hasPages)
      : PictureSink(host, destination, clip), file_(destination.path), clip_(clip) {
    takesEveryFrame = hasPages;
  }

  void write(const Frame &frame) override {
    if (!takesEveryFrame && !pages_.empty() && !destination_.isWired)
      host_.warn(inQuotes(destination_.path) + " holds only the last frame of " + clip_.name +
                 "; a name with a number such as %04d gets every frame");
    if (!takesEveryFrame)
      pages_.clear();
    pages_.push_back(frame);
  }

  void finish(Ending ending) override {
    if ((isKept_ = !pages_.empty() &&
                   (ending < Ending::Interrupted || (destination_.isWired && !file_.replaces()))))
      encode(pages_, file_, destination_.path);
  }

  void commit(Ending) override {
    if (isKept_)
      file_.commit();
  }

private:
  io::OutputFile file_;
  const Clip clip_;
  std::vector<Frame> pages_;
  bool isKept_ = false;
};

// A file for each frame. A new one appears at once, but an old one stays until all are written.
class NumberedPictures final : public PictureSink {
public:
  NumberedPictures(const Host &host, const OverwriteGuard &guard, const Destination &destination,
                   const Clip &clip)
      : PictureSink(host, destination, clip), guard_(guard) {
    open(destination.numbered(0));
  }

  void write(const Frame &frame) override {
    if (encoding_.isFull())
      collect();
    const std::string path = destination_.numbered(frames_++);
    encoding_.start([this, frame, path, file = open(path)] {
      encode({&frame, 1}, *file, path);
      if (!file->replaces())
        file->commit();
      return file;
    });
  }

  void finish(Ending) override {
    while (!encoding_.isEmpty())
      collect();
  }

  void commit(Ending ending) override {
    if (ending >= Ending::Interrupted)
      return;
    for (const File &file : waiting_)
      file->commit();
  }

private:
  using File = std::shared_ptr<io::OutputFile>;

  File open(const std::string &path) const {
    guard_.check(path);
    makeFolderFor(path);
    return std::make_shared<io::OutputFile>(path);
  }

  void collect() {
    if (File file = encoding_.takeOldest(); file->replaces())
      waiting_.push_back(std::move(file));
  }

  const OverwriteGuard &guard_;
  uint64_t frames_ = 0;
  std::vector<File> waiting_;
  WorkQueue<File> encoding_;
};

} // namespace

SinkPtr openPictureSink(const Host &host, const OverwriteGuard &guard,
                        const Destination &destination, const Timeline &timeline) {
  const Clip &clip = timeline.video.clip;
  if (destination.numbered && timeline.hasManyFrames)
    return std::make_unique<NumberedPictures>(host, guard, destination, clip);
  const PictureType &type = *media::pictureTypeOfName(destination.path);
  const bool hasPages =
      (clip.kind == Clip::Pages || clip.kind == Clip::Animation) && host.job.frames != 1U;
  const bool isPaged = clip.kind == Clip::Pages;
  if (hasPages && !(type.holds & (isPaged ? PictureType::kPages : PictureType::kAnimation)))
    refuse(std::string(type.name) + " cannot hold the " + (isPaged ? "pages" : "frames") + " of " +
           clip.name + "; write " + (isPaged ? ".tif" : ".gif, .webp or .png") +
           ", put a number such as %d in the name, or take the first with --frames 1");
  return std::make_unique<OnePicture>(host, destination, clip, hasPages);
}

Frame readPicture(const std::string &path) {
  return media::openPicture(io::readWhole(path), inQuotes(path), {.asStored = true})
      ->next()
      .value();
}

void writePicture(const std::string &path, const Frame &frame) {
  struct Still final : Timeline {
    std::optional<Tick> next() override { return std::nullopt; }
  };
  const Host host;
  const OverwriteGuard guard;
  const SinkPtr sink = openSink(host, guard, {.path = path, .isWired = true}, Still());
  sink->begin(frame.info);
  sink->write(frame);
  sink->finish(Ending::Whole);
  sink->commit(Ending::Whole);
}

} // namespace glslcl::render
