// Between FFmpeg's frames, with their many pixel formats, and the layouts that a device takes.
#pragma once

#include "media/video/av.h"

namespace glslcl::media::av {

inline const AVPixFmtDescriptor &descriptorOf(int format) {
  return *av_pix_fmt_desc_get(AVPixelFormat(format));
}
bool isRgb(int format);
bool hasAlpha(int format);

// The layout nearest to a pixel format: planar YUV or grey, or else RGBA.
AVPixelFormat layoutFor(int format);
AVPixelFormat formatOf(const FrameInfo &info);

// The filters that only repack a frame, and perhaps resize it; empty if there is nothing to do.
std::string repacking(const AVFrame &frame, AVPixelFormat format, int width, int height);

// Where a tag is missing, this assumes what players do.
FrameInfo describe(const AVFrame &frame);
// The reverse. A tag stays missing if it was, unless players would then assume something else.
void setTags(AVFrame &frame, const FrameInfo &info);
const AVFrame *originalOf(const FrameInfo &info); // null unless it came from FFmpeg

Frame fromAv(AvFrame frame, AVRational timeBase); // it must have one of the layouts
// The copy has the side data of its original, as far as that is still true.
AvFrame toAv(const Frame &frame, AVRational timeBase);

// How a display matrix turns and mirrors the stored frames.
struct Turn {
  Turn() = default;
  explicit Turn(std::span<const uint8_t> matrix);

  std::string toUpright() const; // these two are filters, each followed by a comma
  std::string toStored() const;
  void moveChroma(FrameInfo &info) const; // from its stored position to the upright one

  bool transposes = false, mirrorsX = false, mirrorsY = false; // in this order
};

} // namespace glslcl::media::av
