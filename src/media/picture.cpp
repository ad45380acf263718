// Chooses a codec, and converts between its formats and the shader's.
#include "media/codecs.h"

#include <algorithm>

namespace glslcl::files {
namespace {

using namespace std::string_view_literals;

struct Codec {
  std::string_view name, signature;
  Picture (*decode)(std::string_view);
  std::string (*encode)(const Picture &, unsigned);
};
// In the order of Encoding.
constexpr Codec kCodecs[] = {
    {"PNG", "\x89PNG"sv, decodePng, encodePng},
    {"JPEG", "\xff\xd8\xff"sv, decodeJpeg, encodeJpeg},
    {"OpenEXR", "\x76\x2f\x31\x01"sv, decodeExr, encodeExr},
};

bool isInteger(Format format) { return format.scalar() != ScalarType::Float; }

// The format that reads or writes the codes of `format` when `other` holds integers.
Format facing(Format format, Format other) {
  if (!isInteger(other) || !format.isNormalized())
    return format;
  return Format::find(std::string(format.name()) + "ui").value_or(format);
}

// What follows the channels in the name of the format that a file holds texels of `format` in.
std::string storedDepth(Format format, Encoding encoding) {
  unsigned bits = format.bits(0);
  if (encoding != Encoding::Exr)
    return encoding == Encoding::Png && bits > 8 ? "16" : "8";
  if (format.scalar() == ScalarType::Uint)
    return "32ui";
  return !isInteger(format) && !format.isNormalized() && bits <= 16 ? "16f" : "32f";
}

} // namespace

void checkPictureSize(uint64_t width, uint64_t height) {
  if (width == 0 || height == 0 || std::max(width, height) > kMaxPictureSide ||
      width * height > kMaxPicturePixels)
    throw std::runtime_error(
        "a size of " + std::to_string(width) + "x" + std::to_string(height) +
        " is beyond the limit for pictures: " + std::to_string(kMaxPictureSide) +
        " pixels a side and " + std::to_string(kMaxPicturePixels) + " in all");
}

Picture::Picture(uint64_t width, uint64_t height, Format format)
    : width_(width), height_(height), format_(format) {
  checkPictureSize(width, height);
  try {
    texels_.reset(new std::byte[rowBytes() * height]);
  } catch (const std::bad_alloc &) {
    throw std::runtime_error("not enough memory for " + std::to_string(width) + "x" +
                             std::to_string(height) + " pixels");
  }
}

Picture decodePicture(std::string_view bytes) {
  for (const Codec &codec : kCodecs) {
    if (!bytes.starts_with(codec.signature))
      continue;
    try {
      return codec.decode(bytes);
    } catch (const std::exception &error) {
      throw std::runtime_error("cannot decode this " + std::string(codec.name) +
                               " file: " + error.what());
    }
  }
  throw std::runtime_error(bytes.empty() ? "the file is empty" : "not a PNG, JPEG or OpenEXR file");
}

std::string encodePicture(const Picture &picture, Encoding encoding) {
  unsigned channels = picture.format().channels();
  if (channels == 2 || (channels == 4 && encoding == Encoding::Jpeg))
    channels = 3;
  Format stored((channels == 1 ? "r" : "rgba") + storedDepth(picture.format(), encoding));
  return kCodecs[static_cast<size_t>(encoding)].encode(convert(picture, stored), channels);
}

Picture convert(const Picture &picture, Format format) {
  if (picture.format() == format)
    return picture;
  Picture result(picture.width(), picture.height(), format);
  Format from = facing(picture.format(), format), to = facing(format, picture.format());
  std::vector<double> values(size_t{picture.width()} * 4);
  for (uint32_t y = 0; y < picture.height(); ++y) {
    from.decode(picture.row(y), std::span(values));
    to.encode(std::span<const double>(values), result.row(y));
  }
  return result;
}

void flipRows(std::span<std::byte> texels, size_t rowBytes, size_t height) {
  for (size_t slice = 0; slice < texels.size(); slice += rowBytes * height) {
    std::byte *top = &texels[slice], *bottom = top + (height - 1) * rowBytes;
    for (; top < bottom; top += rowBytes, bottom -= rowBytes)
      std::swap_ranges(top, top + rowBytes, bottom);
  }
}

} // namespace glslcl::files
