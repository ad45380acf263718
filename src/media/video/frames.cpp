// Maps pixel formats and colour tags, by ITU-T H.273.
#include "media/video/frames.h"

extern "C" {
#include <libavutil/mastering_display_metadata.h>
}

#include <cstring>

namespace glslcl::media::av {
namespace {

// What an effect or a new encoding makes untrue.
constexpr AVFrameSideDataType kStaleSideData[] = {
    AV_FRAME_DATA_DISPLAYMATRIX,    AV_FRAME_DATA_PANSCAN,          AV_FRAME_DATA_MOTION_VECTORS,
    AV_FRAME_DATA_VIDEO_ENC_PARAMS, AV_FRAME_DATA_SEI_UNREGISTERED, AV_FRAME_DATA_FILM_GRAIN_PARAMS,
    AV_FRAME_DATA_DOVI_RPU_BUFFER,  AV_FRAME_DATA_DOVI_METADATA};
constexpr AVFrameSideDataType kHdrSideData[] = {AV_FRAME_DATA_MASTERING_DISPLAY_METADATA,
                                                AV_FRAME_DATA_CONTENT_LIGHT_LEVEL,
                                                AV_FRAME_DATA_DYNAMIC_HDR_PLUS};

// Whether each component has a plane of its own, with its samples in the low bits.
bool isPlainYuv(const AVPixFmtDescriptor &format) {
  const int depth = format.comp[0].depth;
  if ((format.flags & ~(AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_ALPHA)) || depth < 8 || depth > 16)
    return false;
  for (int index = 0; index < format.nb_components; ++index) {
    const AVComponentDescriptor &component = format.comp[index];
    if (component.plane != index || component.shift != 0 || component.step != (depth + 7) / 8)
      return false;
  }
  return true;
}

AVPixelFormat findPlainYuv(int components, int depth, int across, int down) {
  for (const AVPixFmtDescriptor *format = nullptr; (format = av_pix_fmt_desc_next(format));)
    if (isPlainYuv(*format) && format->nb_components == components &&
        format->comp[0].depth == depth && 1 << format->log2_chroma_w == across &&
        1 << format->log2_chroma_h == down && !std::string_view(format->name).starts_with("yuvj"))
      return av_pix_fmt_desc_get_id(format);
  return AV_PIX_FMT_NONE;
}

bool isFullRange(const AVFrame &frame) {
  const AVPixFmtDescriptor &format = descriptorOf(frame.format);
  if (isRgb(frame.format) || std::string_view(format.name).starts_with("yuvj"))
    return true;
  return frame.color_range ? frame.color_range == AVCOL_RANGE_JPEG : format.nb_components < 3;
}

Planes planesOf(const AVFrame &frame, FrameInfo info) {
  const AVPixFmtDescriptor &format = descriptorOf(frame.format);
  info.setPlanes(unsigned(format.comp[0].depth),
                 {1U << format.log2_chroma_w, 1U << format.log2_chroma_h}, frame.colorspace,
                 isFullRange(frame), int(frame.chroma_location) - AVCHROMA_LOC_LEFT);
  return info.planes.value();
}

// The planes of a frame in one of the layouts. Grey has no chroma of its own.
Frame viewOf(const AVFrame &frame, FrameInfo info) {
  Frame view;
  view.info = std::move(info);
  for (int plane = 0; plane < av_pix_fmt_count_planes(AVPixelFormat(frame.format)); ++plane)
    view.planes[plane] = {reinterpret_cast<std::byte *>(frame.data[plane]), frame.linesize[plane]};
  return view;
}

} // namespace

bool isRgb(int format) {
  return descriptorOf(format).flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL);
}

bool hasAlpha(int format) { return descriptorOf(format).flags & AV_PIX_FMT_FLAG_ALPHA; }

AVPixelFormat layoutFor(int format) {
  const AVPixFmtDescriptor &own = descriptorOf(format);
  if (isPlainYuv(own))
    return AVPixelFormat(format);
  const AVPixelFormat planar = isRgb(format)
                                   ? AV_PIX_FMT_NONE
                                   : findPlainYuv(own.nb_components, own.comp[0].depth,
                                                  1 << own.log2_chroma_w, 1 << own.log2_chroma_h);
  return planar != AV_PIX_FMT_NONE ? planar
         : own.comp[0].depth > 8   ? AV_PIX_FMT_RGBA64
                                   : AV_PIX_FMT_RGBA;
}

AVPixelFormat formatOf(const FrameInfo &info) {
  if (const std::optional<Planes> &planes = info.planes)
    return findPlainYuv(info.isGrey ? 1 : int(info.planeCount()), int(planes->bits),
                        int(planes->subsampling[0]), int(planes->subsampling[1]));
  return info.image.format.bits(0) > 8 ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGBA;
}

std::string repacking(const AVFrame &frame, AVPixelFormat format, int width, int height) {
  if (frame.format == format && frame.width == width && frame.height == height)
    return "";
  const std::string range = isFullRange(frame) ? "pc" : "tv";
  return "scale=" + std::to_string(width) + ':' + std::to_string(height) + ":in_range=" + range +
         ":out_range=" + (isRgb(format) ? "pc" : range) + ",format=" + av_get_pix_fmt_name(format);
}

FrameInfo describe(const AVFrame &frame) {
  const AVPixFmtDescriptor &format = descriptorOf(frame.format);
  FrameInfo info = {.image = {ImageType::D2, format.comp[0].depth > 8 ? "rgba16" : "rgba8",
                              uint32_t(frame.width), uint32_t(frame.height)},
                    .colour = {Primaries(frame.color_primaries), Transfer(frame.color_trc)},
                    .alpha = hasAlpha(frame.format) ? FrameInfo::Straight : FrameInfo::NoAlpha,
                    .fields = fieldsOf(frame),
                    .isGrey = format.nb_components == 1};
  if (isPlainYuv(format))
    info.planes = planesOf(frame, info);
  if (frame.sample_aspect_ratio.num > 0)
    info.pixelAspect = av_q2d(frame.sample_aspect_ratio);
  if (const auto *display = reinterpret_cast<const AVMasteringDisplayMetadata *>(
          sideDataOf(frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA).data());
      display && display->has_luminance) {
    info.colour.minLuma = av_q2d(display->min_luminance);
    info.colour.maxLuma = av_q2d(display->max_luminance);
  }
  if (const auto *light = reinterpret_cast<const AVContentLightMetadata *>(
          sideDataOf(frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL).data())) {
    info.colour.maxCll = light->MaxCLL;
    info.colour.maxFall = light->MaxFALL;
  }
  return info;
}

void setTags(AVFrame &frame, const FrameInfo &info) {
  frame.color_primaries = AVColorPrimaries(info.colour.primaries);
  frame.color_trc = AVColorTransferCharacteristic(info.colour.transfer);
  if (frame.sample_aspect_ratio.num > 0 || info.pixelAspect != 1 || !originalOf(info))
    frame.sample_aspect_ratio = av_d2q(info.pixelAspect, UINT16_MAX);
  setFields(frame, info.fields);
  if (isRgb(frame.format)) {
    frame.colorspace = AVCOL_SPC_RGB;
    frame.color_range = AVCOL_RANGE_JPEG;
    frame.chroma_location = AVCHROMA_LOC_UNSPECIFIED;
    return;
  }
  const Planes &wanted = info.planes.value();
  const Planes assumed = planesOf(frame, describe(frame));
  if (matrixNumberOf(assumed) != matrixNumberOf(wanted) || frame.colorspace == AVCOL_SPC_RGB)
    frame.colorspace = AVColorSpace(matrixNumberOf(wanted));
  if (assumed.isFullRange != wanted.isFullRange)
    frame.color_range = wanted.isFullRange ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
}

const AVFrame *originalOf(const FrameInfo &info) {
  const auto *frame =
      info.metadata ? std::any_cast<std::shared_ptr<AVFrame>>(&info.metadata->contents) : nullptr;
  return frame ? frame->get() : nullptr;
}

Frame fromAv(AvFrame given, AVRational timeBase) {
  const std::shared_ptr<AVFrame> frame = std::move(given);
  Frame result = viewOf(*frame, describe(*frame));
  FrameInfo &info = result.info;
  info.time = double(frame->pts) * av_q2d(timeBase);
  info.duration = double(durationOf(*frame)) * av_q2d(timeBase);
  info.metadata = std::make_shared<effect::Metadata>(effect::Metadata{frame});
  result.owner = frame;
  if (info.isGrey && info.planes) {
    const unsigned bits = info.planes->bits;
    auto neutral = std::make_shared<std::pair<std::shared_ptr<AVFrame>, std::vector<uint16_t>>>(
        frame, std::vector<uint16_t>(frame->width, bits == 8 ? 0x8080 : 1 << (bits - 1)));
    result.planes[1] = result.planes[2] = {reinterpret_cast<std::byte *>(neutral->second.data())};
    result.owner = neutral;
  }
  return result;
}

AvFrame toAv(const Frame &given, AVRational timeBase) {
  const FrameInfo &info = given.info;
  AvFrame frame = newFrame();
  frame->width = int(info.image.width);
  frame->height = int(info.image.height);
  frame->format = formatOf(info);
  check(av_frame_get_buffer(frame.get(), 0), "cannot allocate a frame");
  const Frame source =
      info.planes ? given : convert(given, frame->format == AV_PIX_FMT_RGBA ? "rgba8" : "rgba16");
  source.copyTo(viewOf(*frame, source.info));

  if (const AVFrame *original = originalOf(info))
    check(av_frame_copy_props(frame.get(), original), "cannot copy a frame");
  for (const AVFrameSideDataType type : kStaleSideData)
    av_frame_remove_side_data(frame.get(), type);
  for (const AVFrameSideDataType type : std::span(kHdrSideData).first(info.colour.isHdr() ? 0 : 3))
    av_frame_remove_side_data(frame.get(), type);
  frame->pict_type = AV_PICTURE_TYPE_NONE;
  frame->repeat_pict = 0; // the timestamps already allow for repeated fields
  frame->pts = std::llround(info.time / av_q2d(timeBase));
  durationOf(*frame) = std::max<int64_t>(1, std::llround(info.duration / av_q2d(timeBase)));
  setTags(*frame, info);
  return frame;
}

// A display matrix takes (x, y) to (ax + cy, bx + dy).
Turn::Turn(std::span<const uint8_t> matrix) {
  int32_t values[9];
  if (matrix.size() < sizeof values)
    return;
  std::memcpy(values, matrix.data(), sizeof values);
  const int64_t a = values[0], b = values[1], c = values[3], d = values[4];
  transposes = std::abs(a) < std::abs(b);
  mirrorsX = (transposes ? c : a) < 0;
  mirrorsY = (transposes ? b : d) < 0;
}

std::string Turn::toUpright() const {
  return std::string(transposes ? "transpose=cclock_flip," : "") + (mirrorsX ? "hflip," : "") +
         (mirrorsY ? "vflip," : "");
}

std::string Turn::toStored() const {
  return std::string(mirrorsX ? "hflip," : "") + (mirrorsY ? "vflip," : "") +
         (transposes ? "transpose=cclock_flip," : "");
}

void Turn::moveChroma(FrameInfo &info) const {
  if (!info.planes)
    return;
  std::array<double, 2> &position = info.planes->chromaPosition;
  if (transposes)
    std::swap(position[0], position[1]);
  for (const size_t axis : {0, 1})
    if (axis == 0 ? mirrorsX : mirrorsY)
      position[axis] = info.planes->subsampling[axis] - 1 - position[axis];
}

} // namespace glslcl::media::av
