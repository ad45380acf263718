// Chooses the layout for a pixel format, and has libswscale repack what does not match it.
#include "media/video/pixels.h"

#include "media/turn.h"

extern "C" {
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

FrameLayout turned(FrameLayout layout, unsigned orientation) {
  if (swapsAxes(orientation))
    std::swap(layout.width, layout.height);
  if (!layout.yuv)
    return layout;
  auto &[subsampling, position, red, blue, isFullRange] = *layout.yuv;
  if (startsAtRight(orientation))
    position[0] = subsampling[0] - 1 - position[0];
  if (startsAtBottom(orientation))
    position[1] = subsampling[1] - 1 - position[1];
  if (swapsAxes(orientation)) {
    std::swap(subsampling[0], subsampling[1]);
    std::swap(position[0], position[1]);
  }
  return layout;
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

PlaneCopier::PlaneCopier(const PixelFormat &stream, unsigned orientation)
    : stream_(stream), orientation_(orientation), carrier_(carrierOf(stream.format)) {
  const AVPixFmtDescriptor &carrier = *av_pix_fmt_desc_get(carrier_);
  layout_ = {uint32_t(stream.width), uint32_t(stream.height), unsigned(carrier.comp[0].depth)};
  if (isPlainYuv(carrier))
    layout_.yuv = yuvOf(stream, carrier);
  layout_ = turned(layout_, orientation);
}

PlaneCopier::~PlaneCopier() { sws_freeContext(scaler_); }

void PlaneCopier::copyPlanes(const AVFrame &frame, FramePlanes planes, bool toPlanes) const {
  for (int plane = 0; plane < av_pix_fmt_count_planes(carrier_); ++plane) {
    auto [width, height] = layout_.planeSize(plane);
    size_t rowBytes = layout_.rowBytes(plane);
    Rows upright = {planes[plane].data(), ptrdiff_t(rowBytes), width, height};
    Rows stored = {reinterpret_cast<std::byte *>(frame.data[plane]), frame.linesize[plane], width,
                   height};
    if (swapsAxes(orientation_))
      std::swap(stored.width, stored.height);
    Rows from = toPlanes ? stored : upright, to = toPlanes ? upright : stored;
    if (orientation_ != 1)
      turnRows(from, to, rowBytes / width, toPlanes ? orientation_ : inverseOf(orientation_));
    else
      for (ptrdiff_t y = 0; y < height; ++y)
        std::memcpy(to.first + y * to.pitch, from.first + y * from.pitch, rowBytes);
  }
}

Frame PlaneCopier::blankFrame(AVPixelFormat format) const {
  Frame frame = newFrame();
  frame->width = stream_.width;
  frame->height = stream_.height;
  frame->format = format;
  check(av_frame_get_buffer(frame.get(), 0), "cannot allocate a frame");
  return frame;
}

Frame PlaneCopier::converted(const AVFrame &frame, AVPixelFormat format) {
  std::string subject = std::string("cannot convert ") +
                        av_get_pix_fmt_name(AVPixelFormat(frame.format)) + " to " +
                        av_get_pix_fmt_name(format);
  scaler_ =
      sws_getCachedContext(scaler_, frame.width, frame.height, AVPixelFormat(frame.format),
                           stream_.width, stream_.height, format,
                           SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP,
                           nullptr, nullptr, nullptr);
  check(scaler_ ? 0 : AVERROR(ENOSYS), subject);
  const int *matrix = sws_getCoefficients(stream_.assumedMatrix());
  sws_setColorspaceDetails(scaler_, matrix, stream_.isFullRange(), matrix, stream_.isFullRange(), 0,
                           1 << 16, 1 << 16);
  Frame result = blankFrame(format);
  check(sws_scale(scaler_, frame.data, frame.linesize, 0, frame.height, result->data,
                  result->linesize),
        subject);
  return result;
}

void PlaneCopier::unpack(const AVFrame &frame, FramePlanes planes) {
  Frame repacked;
  if (frame.format != carrier_ || frame.width != stream_.width || frame.height != stream_.height)
    repacked = converted(frame, carrier_);
  copyPlanes(repacked ? *repacked : frame, planes, true);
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
  Frame frame = blankFrame(carrier_);
  copyPlanes(*frame, planes, false);
  return carrier_ == stream_.format ? std::move(frame) : converted(*frame, stream_.format);
}

} // namespace glslcl::files::av
