// Planes of YUV and grey are read where they lie. RGB is packed into texels.
#include "frames.h"

#include <VSConstants4.h>

#include <cmath>
#include <cstring>

namespace glslcl::vapoursynth {
namespace {

using render::Frame, render::FrameInfo;
using Planes = std::array<Frame::Plane, 4>; // the last is alpha, which may be missing

// In the order of _FieldBased.
constexpr FrameInfo::Fields kFields[] = {FrameInfo::Progressive, FrameInfo::BottomFirst,
                                         FrameInfo::TopFirst};

uint32_t idOf(const VSVideoFormat &format, VSCore *core) {
  return api().queryVideoFormatID(format.colorFamily, format.sampleType, format.bitsPerSample,
                                  format.subSamplingW, format.subSamplingH, core);
}

VSVideoFormat workingFormat(VSVideoFormat format) {
  const bool isFloat = format.sampleType == stFloat, isRgb = format.colorFamily == cfRGB;
  if (isFloat && !isRgb && format.subSamplingW == 0 && format.subSamplingH == 0)
    return {cfRGB, stFloat, 32};
  if (isRgb ? !isFloat && format.bitsPerSample > 8 : isFloat || format.bitsPerSample > 16)
    return {format.colorFamily, stInteger, 16, 2, format.subSamplingW, format.subSamplingH};
  return format;
}

// Calls one of VapourSynth's own filters. `complete` adds the arguments besides the clip.
Node filtered(const Node &clip, const char *plugin, const char *name, VSCore *core,
              const std::function<void(VSMap *)> &complete) {
  const std::shared_ptr<VSMap> arguments(api().createMap(), api().freeMap);
  api().mapSetNode(arguments.get(), "clip", clip.get(), maReplace);
  complete(arguments.get());
  const std::shared_ptr<VSMap> result(
      api().invoke(api().getPluginByNamespace(plugin, core), name, arguments.get()), api().freeMap);
  if (const char *error = api().mapGetError(result.get()))
    refuse(error);
  return owned(api().mapGetNode(result.get(), "clip", 0, nullptr));
}

// Floats go to RGB and back with the matrix of the first frame of `original`.
Node converted(const Node &clip, const VSVideoFormat &to, const Node &original, VSCore *core) {
  const VSVideoInfo &info = *api().getVideoInfo(clip.get());
  if (idOf(info.format, core) == idOf(to, core))
    return clip;
  return filtered(clip, "resize", "Point", core, [&](VSMap *arguments) {
    api().mapSetInt(arguments, "format", idOf(to, core), maReplace);
    if (to.colorFamily != cfRGB && to.sampleType == stInteger) // leave room beyond black and white
      api().mapSetData(arguments, "range_s", "limited", -1, dtUtf8, maReplace);
    if (to.colorFamily == info.format.colorFamily)
      return;
    const VSVideoInfo &source = *api().getVideoInfo(original.get());
    int matrix = integerIn(api().getFramePropertiesRO(firstFrameOf(original).get()), "_Matrix")
                     .value_or(VSC_MATRIX_UNSPECIFIED);
    if (matrix == VSC_MATRIX_UNSPECIFIED || matrix == VSC_MATRIX_RGB)
      matrix = source.width >= 1280 || source.height > 576 ? VSC_MATRIX_BT709 : VSC_MATRIX_ST170_M;
    api().mapSetInt(arguments, to.colorFamily == cfRGB ? "matrix_in" : "matrix", matrix, maReplace);
  });
}

// It counts only if its samples are like the frame's.
HostFrame alphaOf(const VSFrame *frame) {
  int error = 0;
  const HostFrame alpha =
      owned(api().mapGetFrame(api().getFramePropertiesRO(frame), "_Alpha", 0, &error));
  const auto layoutOf = [](const VSFrame *it) {
    const VSVideoFormat &format = *api().getVideoFrameFormat(it);
    return std::array{format.sampleType, format.bitsPerSample, api().getFrameWidth(it, 0),
                      api().getFrameHeight(it, 0)};
  };
  return alpha && layoutOf(alpha.get()) == layoutOf(frame) ? alpha : nullptr;
}

// Nothing shares a new frame's memory, so its planes may be written too.
Planes planesOf(const VSFrame *frame, const VSFrame *alpha) {
  const auto planeOf = [](const VSFrame *it, int index) {
    auto *data = const_cast<uint8_t *>(api().getReadPtr(it, index));
    return Frame::Plane{reinterpret_cast<std::byte *>(data), api().getStride(it, index)};
  };
  Planes planes;
  for (int index = 0; index < api().getVideoFrameFormat(frame)->numPlanes; ++index)
    planes[index] = planeOf(frame, index);
  if (alpha)
    planes[3] = planeOf(alpha, 0);
  return planes;
}

// Calls `visit` with each sample of the planes, and the channel of the texel that matches it.
template <class Visit>
void pairSamples(const Planes &planes, const Frame &packed, Visit visit) {
  const ImageInfo &image = packed.info.image;
  const auto asType = [&]<class Sample>(Sample) {
    for (ptrdiff_t y = 0; y < image.height; ++y)
      for (size_t channel = 0; channel < 4 && planes[channel].data; ++channel) {
        auto *row = reinterpret_cast<Sample *>(planes[channel].data + y * planes[channel].pitch);
        auto *texels =
            reinterpret_cast<Sample *>(packed.planes[0].data + y * packed.planes[0].pitch);
        for (size_t x = 0, width = image.width; x < width; ++x)
          visit(row[x], texels[4 * x + channel]);
      }
  };
  const unsigned bits = image.format.bits(0);
  bits == 8 ? asType(uint8_t{}) : bits == 16 ? asType(uint16_t{}) : asType(uint32_t{});
}

FrameInfo describe(const VSFrame *frame, bool hasAlpha) {
  const VSVideoFormat &format = *api().getVideoFrameFormat(frame);
  const VSMap *properties = api().getFramePropertiesRO(frame);
  const auto integer = [&](const char *key) { return integerIn(properties, key); };
  const auto real = [&](const char *key) { return realIn(properties, key).value_or(0); };
  const std::string texels = "rgba" + std::to_string(8 * format.bytesPerSample) +
                             (format.sampleType == stFloat ? "f" : "");
  FrameInfo info = {
      .image = {ImageType::D2, Format(texels), uint32_t(api().getFrameWidth(frame, 0)),
                uint32_t(api().getFrameHeight(frame, 0))},
      .colour = {effect::Primaries(integer("_Primaries").value_or(2)),
                 effect::Transfer(integer("_Transfer").value_or(2)),
                 real("MasteringDisplayMinLuminance"), real("MasteringDisplayMaxLuminance"),
                 real("ContentLightLevelMax"), real("ContentLightLevelAverage")},
      .alpha = hasAlpha ? FrameInfo::Straight : FrameInfo::NoAlpha,
      .fields = kFields[unsigned(integer("_FieldBased").value_or(0)) % 3],
      .isGrey = format.colorFamily == cfGray};
  if (real("_SARNum") > 0 && real("_SARDen") > 0)
    info.pixelAspect = real("_SARNum") / real("_SARDen");
  if (format.colorFamily != cfRGB) {
    // VapourSynth takes grey without a range for limited, as it does YUV.
    info.setPlanes(format.bitsPerSample, {1U << format.subSamplingW, 1U << format.subSamplingH},
                   integer("_Matrix").value_or(VSC_MATRIX_UNSPECIFIED),
                   integer("_ColorRange") == VSC_RANGE_FULL,
                   integer("_ChromaLocation").value_or(-1));
  }
  return info;
}

void setPixelAspect(VSMap *properties, double aspect) {
  const double given =
      realIn(properties, "_SARNum").value_or(1) / realIn(properties, "_SARDen").value_or(1);
  if (aspect == given || (aspect == 1 && !(given > 0)))
    return;
  int64_t denominator = 1;
  const auto scaled = [&] { return aspect * double(denominator); };
  while (denominator < UINT16_MAX && std::abs(scaled() - std::round(scaled())) > 1e-6)
    ++denominator;
  api().mapSetInt(properties, "_SARNum", std::llround(scaled()), maReplace);
  api().mapSetInt(properties, "_SARDen", denominator, maReplace);
}

} // namespace

HostFrame firstFrameOf(const Node &clip) {
  std::array<char, 1024> error = {};
  HostFrame frame = owned(api().getFrame(0, clip.get(), error.data(), error.size()));
  if (!frame)
    refuse(error.data());
  return frame;
}

Node inWorkingFormat(const Node &clip, VSCore *core) {
  const VSVideoInfo &info = *api().getVideoInfo(clip.get());
  if (info.format.colorFamily == cfUndefined || info.width == 0)
    refuse("a clip must have one format and one size; convert it with core.resize first");
  return converted(clip, workingFormat(info.format), clip, core);
}

Node inFormatOf(const Node &original, const Node &clip, VSCore *core) {
  const Node result = converted(clip, api().getVideoInfo(original.get())->format, original, core);
  if (result == clip)
    return clip;
  return filtered(result, "std", "CopyFrameProps", core, [&](VSMap *arguments) {
    api().mapSetNode(arguments, "prop_src", original.get(), maReplace);
    for (const char *name :
         {"_Matrix", "_ColorRange", "_ChromaLocation", "_Primaries", "_Transfer"})
      api().mapSetData(arguments, "props", name, -1, dtUtf8, maAppend);
  });
}

Frame fromHost(const HostFrame &frame) {
  const HostFrame alpha = alphaOf(frame.get());
  const FrameInfo info = describe(frame.get(), alpha != nullptr);
  const Planes planes = planesOf(frame.get(), alpha.get());
  if (!info.planes) {
    Frame packed(info);
    const std::vector<float> white(size_t{info.image.width} * 4, 1);
    const size_t pitch = packed.planes[0].pitch;
    info.image.format.encode(std::span(white), packed.bytes().first(pitch));
    for (size_t y = 1; y < info.image.height; ++y) // for a missing alpha
      std::memcpy(packed.planes[0].data + y * pitch, packed.planes[0].data, pitch);
    pairSamples(planes, packed, [](auto sample, auto &channel) { channel = sample; });
    return packed;
  }
  // Grey gets one row of neutral chroma, which a pitch of 0 repeats.
  const unsigned bits = info.planes->bits;
  const auto kept = std::make_shared<std::pair<HostFrame, std::vector<uint16_t>>>(
      frame, std::vector<uint16_t>(info.image.width, bits == 8 ? 0x8080 : 1 << (bits - 1)));
  Frame view;
  view.info = info;
  view.planes = planes;
  view.owner = kept;
  if (info.isGrey)
    view.planes[1] = view.planes[2] = {reinterpret_cast<std::byte *>(kept->second.data())};
  return view;
}

HostFrame toHost(const Frame &result, const HostFrame &source, VSCore *core) {
  const VSVideoFormat &format = *api().getVideoFrameFormat(source.get());
  const int width = int(result.info.image.width), height = int(result.info.image.height);
  VSFrame *made = api().newVideoFrame(&format, width, height, source.get(), core);
  HostFrame frame = owned(made), alpha;
  VSMap *properties = api().getFramePropertiesRW(made);
  if (const HostFrame given = alphaOf(source.get())) {
    alpha = owned(api().newVideoFrame(api().getVideoFrameFormat(given.get()), width, height,
                                      given.get(), core));
    api().mapSetFrame(properties, "_Alpha", alpha.get(), maReplace);
  } else if (width != api().getFrameWidth(source.get(), 0) ||
             height != api().getFrameHeight(source.get(), 0)) {
    api().mapDeleteKey(properties, "_Alpha");
  }
  if (!result.info.fields && integerIn(properties, "_FieldBased"))
    api().mapSetInt(properties, "_FieldBased", VSC_FIELD_PROGRESSIVE, maReplace);
  setPixelAspect(properties, result.info.pixelAspect);

  Frame target;
  target.planes = planesOf(made, alpha.get());
  if (result.info.planes)
    result.copyTo(target);
  else
    pairSamples(target.planes, result, [](auto &sample, auto channel) { sample = channel; });
  return frame;
}

} // namespace glslcl::vapoursynth
