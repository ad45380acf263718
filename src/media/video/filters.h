// A graph of libavfilter's, for pictures or for sound.
#pragma once

#include "media/video/av.h"

#include <deque>

namespace glslcl::media::av {

// It is built for the first frame, and again whenever the frames change their format.
class FilterGraph {
public:
  FilterGraph() = default;
  FilterGraph(AVRational timeBase, AVRational rate) : timeBase_(timeBase), rate_(rate) {}

  void push(AvFrame frame, const std::string &filters); // no filters pass the frame on as it is
  void end();
  AvFrame pull(); // null if it needs more input
  // For filters that give one frame for each.
  AvFrame apply(AvFrame frame, const std::string &filters);

  AVRational timeBase() const; // these two are of its output
  AVRational rate() const;

private:
  void build(const std::string &text);

  AVRational timeBase_ = {1, 1}, rate_ = {1, 1};
  std::string text_;
  Owner<AVFilterGraph, avfilter_graph_free> graph_;
  AVFilterContext *source_ = nullptr, *sink_ = nullptr;
  std::deque<AvFrame> ready_;
};

std::string layoutName(const AVChannelLayout &layout);

} // namespace glslcl::media::av
