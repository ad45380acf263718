// The module's entry, and the filters that users give.
#include "media/video/filters.h"
#include "media/video/frames.h"
#include "media/video/parts.h"

namespace glslcl::media::av {
namespace {

// FFmpeg's program lets a graph name its two ends.
std::string chained(const std::string &graph) {
  return (graph.find("[in]") == std::string::npos ? "" : "null[in];") + graph +
         (graph.find("[out]") == std::string::npos ? "" : ";[out]null");
}

class UserFilter final : public Filter {
public:
  UserFilter(const std::string &filters, const Clip &given)
      : filters_(chained(filters)), tick_(given.tick ? given.tick : 1 / given.rate),
        graph_(rational(tick_), rational(given.rate)) {
    clip = given;
  }

  void push(const Frame *frame) override {
    if (!frame)
      return graph_.end();
    last_ = frame->info;
    AvFrame copy = toAv(*frame, rational(tick_));
    if (!last_.planes && !last_.alpha) // so that the filters know that there is no alpha
      graph_.push(std::move(copy),
                  (last_.image.format.bits(0) > 8 ? "format=gbrp16," : "format=gbrp,") + filters_);
    else
      graph_.push(std::move(copy), filters_);
    clip.rate = av_q2d(graph_.rate());
    clip.tick = av_q2d(graph_.timeBase());
  }

  std::optional<Frame> pull() override {
    AvFrame filtered = graph_.pull();
    if (!filtered)
      return std::nullopt;
    const bool isClear = hasAlpha(filtered->format);
    const std::string filters =
        repacking(*filtered, layoutFor(filtered->format), filtered->width, filtered->height);
    Frame frame = fromAv(repacker_.apply(std::move(filtered), filters), graph_.timeBase());
    FrameInfo &info = frame.info;
    info.alpha = isClear ? std::max(last_.alpha, info.alpha) : FrameInfo::NoAlpha;
    // Few filters mind durations. Those that keep the rate keep them.
    if (clip.tick != tick_ || info.duration <= 0)
      info.duration = 1 / clip.rate;
    if (!originalOf(last_)) {
      info.metadata = last_.metadata;
      info.colour.profile = last_.colour.profile;
      info.isGrey |= last_.isGrey && !info.planes;
    }
    return frame;
  }

private:
  const std::string filters_;
  const double tick_;
  FilterGraph graph_, repacker_;
  FrameInfo last_;
};

Clip openSound(const std::string &path) {
  const auto input = std::make_shared<Demuxer>(path);
  if (!firstSound(input->file()) || !input->isSeekable())
    refuse(input->name() + (input->isSeekable() ? " holds no sound" : " must be a file"));
  double end = 0;
  for (TimedPacket next; (next = input->read()).packet;) // a header's length may be a guess
    end = next.type == AVMEDIA_TYPE_AUDIO ? std::max(end, next.end) : end;
  return {.name = input->name(), .length = end, .hasSound = true, .file = input};
}

std::unique_ptr<Sound> listen(const Clip &clip, double start, int rate) {
  const AVStream &stream = *firstSound(demuxerOf(clip)->file());
  AVChannelLayout layout;
  av_channel_layout_default(&layout, std::clamp(stream.codecpar->ch_layout.nb_channels, 1, 2));
  return std::make_unique<SoundReader>(demuxerOf(clip)->fork(start), stream, rate, layout);
}

std::unique_ptr<Filter> openFilter(const std::string &filters, const Clip &clip) {
  return std::make_unique<UserFilter>(filters, clip);
}

} // namespace
} // namespace glslcl::media::av

extern "C" GLSLCL_API const glslcl::media::VideoLibrary glslcl_video_library = [] {
  using namespace glslcl::media::av;
  captureLog();
  return glslcl::media::VideoLibrary{openReader, openWriter, openFilter, openSound, listen};
}();
