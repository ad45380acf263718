// Chooses the layout for a pixel format, and has libswscale repack what does not match it.
#include "media/video/pixels.h"

extern "C" {
#include <libavutil/imgutils.h>
#include <libswscale/swscale.h>
}

#include <algorithm>
#include <stdexcept>

namespace glslcl::files::av {
namespace {

// Whether each component has a plane of its own, with its samples in the low bits.
bool isPlainYuv(const AVPixFmtDescriptor &format) {
  int depth = format.comp[0].depth;
  if ((format.flags & ~AV_PIX_FMT_FLAG_PLANAR) || depth < 8 || depth > 16)
    return false;
  for (int index = 0; index < format.nb_components; ++index) {
    const AVComponentDescriptor &component = format.comp[index];
    if (component.plane != index || component.shift != 0 || component.step != (depth + 7) / 8)
      return false;
  }
  return true;
}

AVPixelFormat carrierOf(AVPixelFormat format) {
  const AVPixFmtDescriptor &own = *av_pix_fmt_desc_get(format);
  if (isPlainYuv(own))
    return format;
  constexpr int kNotYuv = AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_ALPHA | AV_PIX_FMT_FLAG_PAL;
  for (const AVPixFmtDescriptor *other = nullptr;
       !(own.flags & kNotYuv) && (other = av_pix_fmt_desc_next(other));)
    if (isPlainYuv(*other) && other->nb_components == own.nb_components &&
        other->comp[0].depth == own.comp[0].depth && other->log2_chroma_w == own.log2_chroma_w &&
        other->log2_chroma_h == own.log2_chroma_h)
      return av_pix_fmt_desc_get_id(other);
  return own.comp[0].depth > 8 ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGBA;
}

// The weights of red and blue in luma, from table 4 of ITU-T H.273.
std::pair<double, double> lumaWeights(AVColorSpace matrix) {
  switch (matrix) {
  case AVCOL_SPC_FCC:
    return {0.30, 0.11};
  case AVCOL_SPC_BT470BG:
  case AVCOL_SPC_SMPTE170M:
    return {0.299, 0.114};
  case AVCOL_SPC_SMPTE240M:
    return {0.212, 0.087};
  case AVCOL_SPC_BT2020_NCL:
  case AVCOL_SPC_BT2020_CL:
    return {0.2627, 0.0593};
  default:
    return {0.2126, 0.0722};
  }
}

Yuv yuvOf(const PixelFormat &stream, const AVPixFmtDescriptor &carrier) {
  Yuv yuv = {.subsampling = {1u << carrier.log2_chroma_w, 1u << carrier.log2_chroma_h},
             .isFullRange = stream.isFullRange()};
  std::tie(yuv.redWeight, yuv.blueWeight) = lumaWeights(stream.assumedMatrix());
  // Without a tag, full range suggests JPEG's centred chroma, and the rest is MPEG's.
  AVChromaLocation location = stream.chromaLocation;
  if (location <= AVCHROMA_LOC_UNSPECIFIED || location >= AVCHROMA_LOC_NB)
    location = yuv.isFullRange ? AVCHROMA_LOC_CENTER : AVCHROMA_LOC_LEFT;
  // From the first to the last luma sample that it covers, in the order of AVChromaLocation.
  constexpr double kPlaces[][2] = {{0, 0.5}, {0.5, 0.5}, {0, 0}, {0.5, 0}, {0, 1}, {0.5, 1}};
  for (size_t axis = 0; axis < 2; ++axis)
    yuv.chromaPosition[axis] = kPlaces[location - 1][axis] * (yuv.subsampling[axis] - 1);
  return yuv;
}

} // namespace

PixelFormat PixelFormat::of(const AVFrame &frame) {
  return {frame.width,      frame.height,      AVPixelFormat(frame.format),
          frame.colorspace, frame.color_range, frame.chroma_location};
}

bool PixelFormat::isRgb() const {
  return av_pix_fmt_desc_get(format)->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL);
}

AVColorSpace PixelFormat::assumedMatrix() const {
  if (matrix != AVCOL_SPC_UNSPECIFIED && matrix != AVCOL_SPC_RESERVED && matrix != AVCOL_SPC_RGB)
    return matrix;
  return width >= 1280 || height > 576 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
}

bool PixelFormat::isFullRange() const {
  if (range != AVCOL_RANGE_UNSPECIFIED)
    return range == AVCOL_RANGE_JPEG;
  const AVPixFmtDescriptor &descriptor = *av_pix_fmt_desc_get(format);
  return descriptor.nb_components < 3 || std::string_view(descriptor.name).starts_with("yuvj");
}

PlaneCopier::PlaneCopier(const PixelFormat &stream)
    : stream_(stream), carrier_(carrierOf(stream.format)) {
  const AVPixFmtDescriptor &carrier = *av_pix_fmt_desc_get(carrier_);
  layout_ = {uint32_t(stream.width), uint32_t(stream.height), unsigned(carrier.comp[0].depth)};
  if (isPlainYuv(carrier))
    layout_.yuv = yuvOf(stream, carrier);
}

PlaneCopier::~PlaneCopier() { sws_freeContext(scaler_); }

Frame PlaneCopier::frameOver(FramePlanes planes) const {
  Frame frame = newFrame();
  frame->width = stream_.width;
  frame->height = stream_.height;
  frame->format = carrier_;
  for (int plane = 0; plane < av_pix_fmt_count_planes(carrier_); ++plane) {
    frame->data[plane] = reinterpret_cast<uint8_t *>(planes[plane].data());
    frame->linesize[plane] = int(layout_.rowBytes(plane));
  }
  return frame;
}

// libswscale reads and writes past the ends of rows, so it only ever sees FFmpeg's own buffers.
Frame PlaneCopier::converted(const AVFrame &frame, int width, int height, AVPixelFormat format) {
  std::string subject = std::string("cannot convert ") +
                        av_get_pix_fmt_name(AVPixelFormat(frame.format)) + " to " +
                        av_get_pix_fmt_name(format);
  scaler_ = sws_getCachedContext(
      scaler_, frame.width, frame.height, AVPixelFormat(frame.format), width, height, format,
      SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP, nullptr, nullptr,
      nullptr);
  check(scaler_ ? 0 : AVERROR(ENOSYS), subject);
  const int *matrix = sws_getCoefficients(stream_.assumedMatrix());
  sws_setColorspaceDetails(scaler_, matrix, stream_.isFullRange(), matrix, stream_.isFullRange(), 0,
                           1 << 16, 1 << 16);
  Frame result = newFrame();
  result->width = width;
  result->height = height;
  result->format = format;
  check(av_frame_get_buffer(result.get(), 0), subject);
  check(sws_scale(scaler_, frame.data, frame.linesize, 0, frame.height, result->data,
                  result->linesize),
        subject);
  return result;
}

void PlaneCopier::unpack(const AVFrame &frame, FramePlanes planes) {
  Frame repacked;
  if (frame.format != carrier_ || frame.width != stream_.width || frame.height != stream_.height)
    repacked = converted(frame, stream_.width, stream_.height, carrier_);
  check(av_frame_copy(frameOver(planes).get(), repacked ? repacked.get() : &frame),
        "cannot copy a frame");
  // Grey has no chroma of its own.
  for (std::span<std::byte> plane : planes.subspan(av_pix_fmt_count_planes(carrier_))) {
    if (layout_.bits == 8)
      std::ranges::fill(plane, std::byte{128});
    else
      std::fill_n(reinterpret_cast<uint16_t *>(plane.data()), plane.size() / 2,
                  1 << (layout_.bits - 1));
  }
}

Frame PlaneCopier::pack(FramePlanes planes) {
  Frame frame = frameOver(planes);
  if (carrier_ == stream_.format)
    return frame;
  Frame padded(allocated(av_frame_clone(frame.get())));
  return converted(*padded, stream_.width, stream_.height, stream_.format);
}

} // namespace glslcl::files::av
