// What each image library does for picture.cpp.
#pragma once

#include "media/picture.h"

#include <csetjmp>

namespace glslcl::files {

inline constexpr const char *kTruncated = "the file ends before its last pixel";

Picture decodePng(std::string_view bytes);
Picture decodeJpeg(std::string_view bytes);
Picture decodeExr(std::string_view bytes);
Picture decodeTiff(std::string_view bytes);
Picture decodeWebP(std::string_view bytes);

struct EncodeOptions {
  unsigned channels; // how many of the picture's one or four to write: 1, 3 or 4
  unsigned quality;  // 0 for the default
};
std::string encodePng(const Picture &picture, EncodeOptions options);  // 8- or 16-bit unorm
std::string encodeJpeg(const Picture &picture, EncodeOptions options); // 8-bit; not 4 channels
std::string encodeExr(const Picture &picture, EncodeOptions options);  // half, float or unsigned
std::string encodeTiff(const Picture &picture, EncodeOptions options); // 8- or 16-bit, or float
std::string encodeWebP(const Picture &picture, EncodeOptions options); // 8-bit

inline constexpr std::string_view kExifPrefix("Exif\0\0", 6);
unsigned exifOrientation(std::string_view exif); // the prefix is optional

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
