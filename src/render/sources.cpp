// A file's first bytes tell its kind, since its name may be wrong.
#include "render/sources.h"

#include "io/files.h"
#include "media/picture.h"
#include "media/video.h"
#include "os/os.h"
#include "render/queue.h"
#include "render/wiring/bindings.h"
#include "render/wiring/extents.h"
#include "render/wiring/values.h"

#include <cmath>
#include <filesystem>
#include <utility>

namespace glslcl::render {
namespace {

media::ReadOptions readOptionsOf(const Host &host) {
  return {
      .warn = host.warner(), .ignoresDamage = host.job.ignoresDamage, .decoder = host.job.decoder};
}

struct StillSource final : media::Source {
  std::optional<Frame> frame;
  std::optional<Frame> next() override { return std::exchange(frame, std::nullopt); }
};

// Frames that only a count and a rate put in time.
class CountedSource : public media::Source {
protected:
  Frame timed(Frame frame) {
    frame.info.time = double(next_++) / clip.rate;
    frame.info.duration = 1 / clip.rate;
    return frame;
  }

  size_t next_ = 0;
};

class RawSource final : public CountedSource {
public:
  RawSource(const wiring::Source &source, ImageType type, double rate)
      : file_(source.path),
        image_(wiring::infoFromExtents(
            type, Format(source.format.empty() ? "rgba8" : source.format), source.extents)) {
    std::error_code isNoFile;
    const uint64_t size = std::filesystem::file_size(source.path, isNoFile);
    clip = {.kind = size == image_.bytes() ? Clip::Still : Clip::Film,
            .name = inQuotes(source.path),
            .rate = rate,
            .length = isNoFile ? 0 : double(size) / double(image_.bytes()) / rate};
  }

  std::optional<Frame> next() override {
    const Frame frame({.image = image_});
    const size_t got = file_.read(frame.bytes());
    if (got < image_.bytes() && (got > 0 || next_ == 0))
      refuse(clip.name + " ends within a frame of " + wiring::describeImage(image_));
    return got ? std::optional(timed(frame)) : std::nullopt;
  }

private:
  io::InputFile file_;
  const ImageInfo image_;
};

class SequenceSource final : public CountedSource {
public:
  SequenceSource(const Host &host, std::vector<FileList::File> files)
      : host_(host), files_(std::move(files)) {
    clip = {.kind = Clip::Film,
            .name = inQuotes(files_[0].path),
            .rate = host.job.rate,
            .length = double(files_.size()) / host.job.rate};
  }

  void skipTo(double time) override {
    for (; next_ < files_.size() && double(next_ + 1) < time * clip.rate; ++next_)
      if (!decoding_.isEmpty())
        decoding_.takeOldest();
    started_ = std::max(started_, next_);
  }

  std::optional<Frame> next() override {
    for (; started_ < files_.size() && !decoding_.isFull(); ++started_)
      decoding_.start([this, index = started_] { return decode(files_[index].path); });
    if (next_ == files_.size())
      return std::nullopt;
    const Frame frame = decoding_.takeOldest();
    const std::string size =
        std::to_string(frame.info.image.width) + 'x' + std::to_string(frame.info.image.height);
    if (!size_.empty() && size != size_)
      refuse("the frames of a film need one size, but " + inQuotes(files_[next_].path) + " is " +
             size + " and those before it are " + size_);
    size_ = size;
    return timed(frame);
  }

private:
  Frame decode(const std::string &path) const {
    const SourcePtr file =
        media::openPicture(io::readWhole(path), inQuotes(path), readOptionsOf(host_));
    if (file->clip.kind != Clip::Still)
      refuse(inQuotes(path) + " has several frames, so it cannot be one frame of a film");
    return file->next().value();
  }

  const Host &host_;
  const std::vector<FileList::File> files_;
  std::string size_;
  size_t started_ = 0;
  WorkQueue<Frame> decoding_;
};

// Runs a source's frames through FFmpeg's filters, from the first frame that asks for any.
class FilteredSource final : public media::Source {
public:
  using Choice = std::function<std::string(const FrameInfo &, bool isFirst)>;

  FilteredSource(SourcePtr source, Choice choose, bool canSkip)
      : source_(std::move(source)), choose_(std::move(choose)), canSkip_(canSkip) {
    clip = source_->clip;
    if ((first_ = pull()) && filter_) {
      clip.rate = filter_->clip.rate;
      clip.tick = filter_->clip.tick;
    }
  }

  std::optional<Frame> next() override { return first_ ? std::exchange(first_, {}) : pull(); }
  double exactLength() override { return source_->exactLength(); }
  void skipTo(double time) override {
    if (canSkip_)
      source_->skipTo(time);
  }

private:
  std::optional<Frame> pull() {
    for (;;) {
      if (std::optional<Frame> frame = filter_ ? filter_->pull() : std::nullopt; frame || hasEnded_)
        return frame;
      std::optional<Frame> frame = source_->next();
      hasEnded_ = !frame;
      if (frame && !filter_)
        if (const std::string graph = choose_(frame->info, !std::exchange(hasStarted_, true));
            !graph.empty())
          filter_ = media::videoLibrary(inQuotes(graph)).filter(graph, source_->clip);
      if (!filter_)
        return frame;
      filter_->push(frame ? &*frame : nullptr);
    }
  }

  const SourcePtr source_;
  const Choice choose_;
  const bool canSkip_;
  std::unique_ptr<media::Filter> filter_;
  std::optional<Frame> first_;
  bool hasStarted_ = false, hasEnded_ = false;
};

bool changesSize(const Job &job, const ImageInfo &image) {
  return std::ranges::any_of(job.effects, [&](const Effect &it) {
    return (it.scale != 0 && it.scale != 1) ||
           ((it.size[0] || it.size[1]) &&
            (it.size[0] != image.width || it.size[1] != image.height));
  });
}

Frame colourTable(const std::string &path, const Graph &graph, const effect::Input &input) {
  const bool isCurves = input.name == kCurvesInput;
  if (!isCurves && graph.resources[input.resource].type != ImageType::D3)
    refuse("a colour table needs a sampler3D, which the input " + inQuotes(input.name) + " is not");
  const media::ColourTable table =
      media::decodeCube(io::readWhole(path),
                        std::ranges::count(graph.inputs, kCurvesInput, &effect::Input::name) > 0);
  return isCurves ? table.curves.value() : table.cube;
}

} // namespace

SourcePtr sourceOf(Frame still, std::string name) {
  auto source = std::make_unique<StillSource>();
  source->frame = std::move(still);
  source->clip = {.name = std::move(name), .rate = 1};
  return source;
}

SourcePtr openSource(const Host &host, const FileList &list, const Graph &graph, Index index) {
  const effect::Input &input = graph.inputs[index];
  const effect::Resource &resource = graph.resources[input.resource];
  const std::string &path = list.files[0].path, name = path == "-" ? "stdin" : inQuotes(path);
  std::error_code ignored;
  if (list.isMany())
    return std::make_unique<SequenceSource>(host, list.files);
  if (resource.isBuffer)
    return sourceOf(wiring::blockOf(io::readWhole(path)), name);
  if (media::extensionOf(path) == ".cube")
    return sourceOf(about(name, [&] { return colourTable(path, graph, input); }), name);
  if ((path.starts_with("-:") || path.find(".raw:") != std::string::npos) &&
      !std::filesystem::exists(path, ignored))
    return std::make_unique<RawSource>(wiring::parseImageSource(path), resource.type,
                                       host.job.rate);

  // A pipe can be read only once, so unless its name is a picture's, FFmpeg gets it.
  const bool isPipe = path == "-" || std::filesystem::is_other(path, ignored);
  const std::string start = isPipe ? "" : io::readInput(path, 16);
  int plays = 0;
  if (media::pictureTypeOfBytes(start) || (start.size() < 16 && media::pictureTypeOfName(path))) {
    SourcePtr picture = media::openPicture(io::readWhole(path), name, readOptionsOf(host));
    if (!picture->clip.needsVideo)
      return picture;
    plays = picture->clip.plays;
  }
  if (path == "-")
    os::enlargePipe(io::kStdin);
  SourcePtr video = media::videoLibrary(name).open(path, readOptionsOf(host));
  video->clip.plays = plays;
  return video;
}

SourcePtr filtered(const Host &host, SourcePtr source, double start, bool isJoined) {
  const Job &job = host.job;
  if (start > 0)
    source->skipTo(source->clip.origin + start);
  if (!job.before.empty())
    source = about("--before", [&] {
      return std::make_unique<FilteredSource>(
          std::move(source), [&job](auto &, bool) { return job.before; }, false);
    });
  if (job.deinterlace == Deinterlace::No || source->clip.kind != Clip::Film)
    return source;
  // Each field becomes a frame, unless the output's rate has been set by progressive frames.
  const auto choose = [&job, isJoined](const FrameInfo &info, bool isFirst) -> std::string {
    const bool isAsked = job.deinterlace == Deinterlace::Yes;
    if (!isAsked && !(info.fields && (isJoined || changesSize(job, info.image))))
      return "";
    return std::string(isFirst ? "bwdif=send_field" : "bwdif=send_frame") +
           (isAsked ? ":deint=all" : ":deint=interlaced");
  };
  return std::make_unique<FilteredSource>(std::move(source), choose, true);
}

} // namespace glslcl::render
