// Between FFmpeg's many pixel formats and the two layouts that a device takes.
#pragma once

#include "media/video/av.h"
#include "media/video/video.h"

struct SwsContext;

namespace glslcl::files::av {

// A stream's size, format and colour tags.
struct PixelFormat {
  int width, height;
  AVPixelFormat format;
  AVColorSpace matrix = AVCOL_SPC_UNSPECIFIED;
  AVColorRange range = AVCOL_RANGE_UNSPECIFIED;
  AVChromaLocation chromaLocation = AVCHROMA_LOC_UNSPECIFIED;

  static PixelFormat of(const AVFrame &frame);
  bool isRgb() const;
  // What players assume where a tag is missing.
  AVColorSpace assumedMatrix() const;
  bool isFullRange() const;
};

// Copies frames to and from planes. Planar YUV and grey pass as they are, other YUV is only
// repacked, and whatever has RGB or alpha becomes RGBA. The planes are upright, while the stream's
// frames have an orientation, as in EXIF.
class PlaneCopier {
public:
  PlaneCopier(const PixelFormat &stream, unsigned orientation);
  ~PlaneCopier();
  PlaneCopier(const PlaneCopier &) = delete;

  const FrameLayout &layout() const { return layout_; }
  void unpack(const AVFrame &frame, FramePlanes planes);
  Frame pack(FramePlanes planes);

private:
  void copyPlanes(const AVFrame &frame, FramePlanes planes, bool toPlanes) const;
  Frame blankFrame(AVPixelFormat format) const;
  Frame converted(const AVFrame &frame, AVPixelFormat format);

  PixelFormat stream_;
  unsigned orientation_;
  AVPixelFormat carrier_; // FFmpeg's name for the layout
  FrameLayout layout_;
  SwsContext *scaler_ = nullptr;
};

} // namespace glslcl::files::av
