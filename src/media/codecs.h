// What each image library does for picture.cpp.
#pragma once

#include "media/picture.h"

#include <csetjmp>

namespace glslcl::files {

inline constexpr const char *kTruncated = "the file ends before its last pixel";

Picture decodePng(std::string_view bytes);
Picture decodeJpeg(std::string_view bytes);
Picture decodeExr(std::string_view bytes);

// Each takes texels of one or four channels, and writes the first `channels`: 1, 3 or 4.
std::string encodePng(const Picture &picture, unsigned channels);  // 8- or 16-bit unorm
std::string encodeJpeg(const Picture &picture, unsigned channels); // 8-bit unorm; not 4 channels
std::string encodeExr(const Picture &picture, unsigned channels);  // half, float or 32-bit unsigned

void checkPictureSize(uint64_t width, uint64_t height);

// libpng and libjpeg report a fault by writing `message` and jumping to `target`, so `calls` may
// hold no object with a destructor.
template <class Calls>
void throwOnJump(std::jmp_buf &target, const char *message, Calls calls) {
  if (setjmp(target))
    throw std::runtime_error(message);
  calls();
}

} // namespace glslcl::files
