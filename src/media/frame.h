// Work on frames in the host's memory. Unless it says otherwise, each takes a packed frame.
#pragma once

#include "io/errors.h"

#include <glslcl/frame.hpp>

namespace glslcl::media {

using effect::Colour, effect::Frame, effect::FrameInfo, effect::Planes;
using effect::Primaries, effect::Transfer;
using io::inQuotes, io::refuse;

constexpr uint32_t kMaxPictureSide = 1 << 20;
constexpr uint64_t kMaxPicturePixels = 1 << 29;
void checkPictureSize(uint64_t width, uint64_t height);

int matrixNumberOf(const Planes &planes); // in ITU-T H.273

Frame newPicture(uint64_t width, uint64_t height, Format format);
uint64_t stackedRows(const ImageInfo &info); // slices, layers and samples lie one below the other

// As imageLoad and imageStore would, except that between a normalised and an integer format the
// codes stay as they are. The result is tightly packed.
Frame convert(const Frame &frame, Format format);
Frame flipped(const Frame &frame); // each slice by itself

bool isOpaque(const Frame &frame); // takes planes too
bool isGrey(const Frame &frame);   // likewise

// Calls `change` with the four values of each texel of a frame that nothing else shares.
void changeTexels(const Frame &frame, const std::function<void(std::span<double, 4>)> &change);

} // namespace glslcl::media
