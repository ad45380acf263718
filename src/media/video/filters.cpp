// Puts a source and a sink around a chain of filters, and runs frames through it.
#include "media/video/filters.h"

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
}

namespace glslcl::media::av {
namespace {

constexpr const char *kFilterSubject = "cannot run FFmpeg's filters";

std::string fraction(AVRational value) {
  return std::to_string(value.num) + '/' + std::to_string(value.den);
}

std::string sourceFor(const AVFrame &frame, AVRational timeBase, AVRational rate) {
  const std::string format = std::to_string(frame.format) + ":time_base=" + fraction(timeBase);
  if (frame.nb_samples > 0)
    return std::string("abuffer=sample_fmt=") +
           av_get_sample_fmt_name(AVSampleFormat(frame.format)) +
           ":time_base=" + fraction(timeBase) +
           ":sample_rate=" + std::to_string(frame.sample_rate) +
           ":channel_layout=" + layoutName(frame.ch_layout);
  std::string text = "buffer=pix_fmt=" + format + ":video_size=" + std::to_string(frame.width) +
                     'x' + std::to_string(frame.height) + ":frame_rate=" + fraction(rate) +
                     ":pixel_aspect=" + fraction(frame.sample_aspect_ratio);
  if (LIBAVFILTER_VERSION_INT >= AV_VERSION_INT(9, 16, 100))
    text += ":colorspace=" + std::to_string(frame.colorspace) +
            ":range=" + std::to_string(frame.color_range);
  return text;
}

} // namespace

std::string layoutName(const AVChannelLayout &layout) {
  char name[512];
  av_channel_layout_describe(&layout, name, sizeof name);
  return name;
}

void FilterGraph::build(const std::string &text) {
  graph_.reset(allocated(avfilter_graph_alloc()));
  graph_->scale_sws_opts = av_strdup("flags=bicubic+accurate_rnd+full_chroma_int+full_chroma_inp");
  takeLoggedError();
  check(avfilter_graph_parse_ptr(graph_.get(), text.c_str(), nullptr, nullptr, nullptr),
        kFilterSubject);
  for (AVFilterContext *filter : std::span(graph_->filters, graph_->nb_filters)) {
    const std::string_view name = filter->filter->name;
    source_ = name.ends_with("buffer") ? filter : source_;
    sink_ = name.ends_with("buffersink") ? filter : sink_;
  }
  check(avfilter_graph_config(graph_.get(), nullptr), kFilterSubject);
}

void FilterGraph::push(AvFrame frame, const std::string &filters) {
  const std::string text = filters.empty()
                               ? ""
                               : sourceFor(*frame, timeBase_, rate_) + ',' + filters +
                                     (frame->nb_samples > 0 ? ",abuffersink" : ",buffersink");
  if (text != text_) {
    end();
    std::deque<AvFrame> rest;
    while (AvFrame old = pull())
      rest.push_back(std::move(old));
    ready_ = std::move(rest);
    source_ = sink_ = nullptr;
    if (!(text_ = text).empty())
      build(text);
  }
  if (source_)
    check(av_buffersrc_add_frame(source_, frame.get()), kFilterSubject);
  else
    ready_.push_back(std::move(frame));
}

void FilterGraph::end() {
  if (source_)
    check(av_buffersrc_add_frame(source_, nullptr), kFilterSubject);
}

AvFrame FilterGraph::pull() {
  AvFrame frame = ready_.empty() ? newFrame() : std::move(ready_.front());
  if (!ready_.empty()) {
    ready_.pop_front();
    return frame;
  }
  const int status = sink_ ? av_buffersink_get_frame(sink_, frame.get()) : AVERROR_EOF;
  if (status == AVERROR(EAGAIN) || status == AVERROR_EOF)
    return nullptr;
  check(status, kFilterSubject);
  return frame;
}

AvFrame FilterGraph::apply(AvFrame frame, const std::string &filters) {
  push(std::move(frame), filters);
  AvFrame result = pull();
  check(result ? 0 : AVERROR_BUG, kFilterSubject);
  return result;
}

AVRational FilterGraph::timeBase() const {
  return sink_ ? av_buffersink_get_time_base(sink_) : timeBase_;
}

AVRational FilterGraph::rate() const {
  const AVRational rate = sink_ ? av_buffersink_get_frame_rate(sink_) : rate_;
  return rate.num && rate.den ? rate : rate_;
}

} // namespace glslcl::media::av
