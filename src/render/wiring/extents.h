// Between an image's size and the EXTENTS that a user types.
#pragma once

#include "render/wiring/pass.h"

namespace glslcl::render::wiring {

std::string extentsPattern(ImageType type); // "WxHxLAYERS"
// Throws unless there is one extent for each word of the pattern.
ImageInfo infoFromExtents(ImageType type, Format format, const std::vector<uint64_t> &extents);
// Takes from `model` the axes that `type` has.
ImageInfo infoLike(ImageType type, Format format, const ImageInfo &model);
std::array<uint32_t, 3> coordinateExtents(const ImageInfo &info); // absent axes are 1
std::string describeImage(const ImageInfo &info);                 // "640x480 rgba8"

// In a picture, slices, layers, faces and samples lie one below the other.
ImageInfo infoFromPicture(ImageType type, Format format, uint32_t width, uint32_t rows);

} // namespace glslcl::render::wiring
