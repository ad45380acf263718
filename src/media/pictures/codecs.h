// What the parts of the module for pictures do for one another.
#pragma once

#include "media/picture.h"

namespace glslcl::media::pictures {

// OpenEXR, which libvips cannot write.
Frame decodeExr(std::string_view bytes, const ReadOptions &options);
// `frame` has one or four channels of halves, floats or unsigned integers.
std::string encodeExr(Frame frame, unsigned channels, const PictureOptions &options);

// These report damage that libvips does not.
void checkGif(std::string_view bytes, const std::string &name, const ReadOptions &options);
void checkJpeg(std::string_view bytes, const std::string &name, const ReadOptions &options);

std::unique_ptr<Source> openWithVips(std::string bytes, const PictureType &type, const Clip &clip,
                                     const ReadOptions &options);
// The pages have one size, and one format of one or four channels.
std::string encodeWithVips(std::span<const Frame> pages, unsigned channels, const PictureType &type,
                           const PictureOptions &options);
Frame toProfile(const Frame &frame, const std::string &profile);

} // namespace glslcl::media::pictures
