// One table says which extents each image type has.
#include "render/wiring/extents.h"

#include "render/wiring/values.h"

namespace glslcl::render::wiring {
namespace {

// In the order of ImageType.
constexpr std::string_view kExtentPatterns[] = {
    "W",         "WxLAYERS", "WxH",         "WxHxLAYERS",        "WxHxD", "WxH", "WxHx6",
    "WxHxFACES", "W",        "WxHxSAMPLES", "WxHxLAYERSxSAMPLES"};

using Axis = uint32_t ImageInfo::*;

std::vector<Axis> axesOf(ImageType type) {
  std::vector<Axis> axes;
  for (std::string_view word : splitWords(kExtentPatterns[static_cast<size_t>(type)], "x"))
    axes.push_back(word == "W"         ? &ImageInfo::width
                   : word == "H"       ? &ImageInfo::height
                   : word == "SAMPLES" ? &ImageInfo::samples
                                       : &ImageInfo::depth);
  return axes;
}

bool isCubic(ImageType type) { return type == ImageType::Cube || type == ImageType::CubeArray; }

} // namespace

std::string extentsPattern(ImageType type) {
  return std::string(kExtentPatterns[static_cast<size_t>(type)]);
}

ImageInfo infoFromExtents(ImageType type, Format format, const std::vector<uint64_t> &extents) {
  std::vector<Axis> axes = axesOf(type);
  if (extents.size() != axes.size())
    refuse("needs " + counted(axes.size(), "extent") + " (" + extentsPattern(type) + "), got " +
           std::to_string(extents.size()));
  ImageInfo info = {type, format};
  double bytes = format.bytes();
  for (size_t i = 0; i < axes.size(); ++i)
    bytes *= info.*axes[i] = extents[i];
  if (bytes > 0x1p62)
    refuse(describeImage(info) + " is larger than any memory");
  return info;
}

ImageInfo infoLike(ImageType type, Format format, const ImageInfo &model) {
  ImageInfo info = {type, format};
  for (Axis axis : axesOf(type))
    info.*axis = model.*axis;
  if (type == ImageType::Cube || (isCubic(type) && info.depth % 6 != 0))
    info.depth = 6;
  return info;
}

std::array<uint32_t, 3> coordinateExtents(const ImageInfo &info) {
  if (info.type == ImageType::D1Array)
    return {info.width, info.depth, 1};
  return {info.width, info.height, info.depth};
}

std::string describeImage(const ImageInfo &info) {
  std::string text;
  for (Axis axis : axesOf(info.type))
    text += (text.empty() ? "" : "x") + std::to_string(info.*axis);
  return text + ' ' + std::string(info.format.name());
}

ImageInfo infoFromPicture(ImageType type, Format format, uint32_t width, uint32_t rows) {
  ImageInfo model = {type, format, width, rows};
  if (type == ImageType::D1Array)
    model.depth = rows;
  if (isCubic(type))
    model = {type, format, width, width, std::max(rows / width, 1u)};
  return infoLike(type, format, model);
}

} // namespace glslcl::render::wiring
