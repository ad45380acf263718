// Chooses a codec, and converts between its formats and the shader's.
#include "media/codecs.h"

#include <algorithm>

namespace glslcl::files {
namespace {

using namespace std::string_view_literals;

struct Codec {
  std::string_view name, signature;
  Picture (*decode)(std::string_view);
  std::string (*encode)(const Picture &, EncodeOptions);

  // A '?' in the signature stands for any byte.
  bool fits(std::string_view bytes) const {
    return std::ranges::equal(
        signature, bytes.substr(0, signature.size()),
        [](char wanted, char byte) { return wanted == '?' || wanted == byte; });
  }
};
// In the order of Encoding. Further signatures follow.
constexpr Codec kCodecs[] = {
    {"PNG", "\x89PNG"sv, decodePng, encodePng},
    {"JPEG", "\xff\xd8\xff"sv, decodeJpeg, encodeJpeg},
    {"OpenEXR", "\x76\x2f\x31\x01"sv, decodeExr, encodeExr},
    {"TIFF", "II*\0"sv, decodeTiff, encodeTiff},
    {"WebP", "RIFF????WEBP"sv, decodeWebP, encodeWebP},
    {"TIFF", "MM\0*"sv, decodeTiff},
    {"TIFF", "II+\0"sv, decodeTiff},
    {"TIFF", "MM\0+"sv, decodeTiff},
};

bool isInteger(Format format) { return format.scalar() != ScalarType::Float; }

// The format that reads or writes the codes of `format`. A file's codes are already sRGB, and
// integers take them as they are.
Format facing(Format format, Format other) {
  if (const std::string_view name = format.name(); name.ends_with("_srgb"))
    format = name.substr(0, name.find('_'));
  if (!isInteger(other) || !format.isNormalized())
    return format;
  return Format::find(std::string(format.name()) + "ui").value_or(format);
}

// What follows the channels in the name of the format that a file holds texels of `format` in.
std::string storedDepth(Format format, Encoding encoding) {
  unsigned bits = format.bits(0);
  if (encoding == Encoding::Jpeg || encoding == Encoding::WebP)
    return "8";
  if (encoding == Encoding::Tiff && !isInteger(format) && !format.isNormalized())
    return "32f";
  if (encoding != Encoding::Exr)
    return bits > 8 ? "16" : "8";
  if (format.scalar() == ScalarType::Uint)
    return "32ui";
  return !isInteger(format) && !format.isNormalized() && bits <= 16 ? "16f" : "32f";
}

// Whether `test` holds for the bytes of each texel.
template <class Test>
bool allTexels(const Picture &picture, Test test) {
  std::span<const std::byte> texels = picture.texels();
  for (size_t at = 0, size = picture.format().bytes(); at < texels.size(); at += size)
    if (!test(&texels[at]))
      return false;
  return true;
}

// These two take a picture of four equally wide channels.
bool isOpaque(const Picture &picture) {
  constexpr std::array<double, 4> kWhite = {1, 1, 1, 1};
  std::array<std::byte, 16> white;
  size_t size = picture.format().bytes() / 4;
  picture.format().encode(std::span<const double>(kWhite), std::span(white).first(4 * size));
  return allTexels(picture, [&](const std::byte *texel) {
    return size == 1 ? texel[3] == white[0] : std::equal(&white[0], &white[size], texel + 3 * size);
  });
}

bool isGrey(const Picture &picture) {
  size_t size = picture.format().bytes() / 4;
  return allTexels(picture, [&](const std::byte *texel) {
    return std::equal(texel, texel + 2 * size, texel + size);
  });
}

// The header of an ICC profile names the colours that it describes.
bool profileIsFor(const std::string &profile, std::string_view colors) {
  return profile.size() > 20 && profile.compare(16, colors.size(), colors) == 0;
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

bool isPicture(std::string_view firstBytes) {
  return std::ranges::any_of(kCodecs, [&](const Codec &codec) { return codec.fits(firstBytes); });
}

Picture decodePicture(std::string_view bytes) {
  for (const Codec &codec : kCodecs) {
    if (!codec.fits(bytes))
      continue;
    try {
      return codec.decode(bytes);
    } catch (const std::exception &error) {
      throw std::runtime_error("cannot decode this " + std::string(codec.name) +
                               " file: " + error.what());
    }
  }
  throw std::runtime_error(bytes.empty() ? "the file is empty"
                                         : "not a PNG, JPEG, OpenEXR, TIFF or WebP file");
}

std::string encodePicture(const Picture &picture, Encoding encoding, unsigned quality) {
  std::string depth = storedDepth(picture.format(), encoding);
  bool takesGrey = encoding != Encoding::WebP;
  unsigned channels = picture.format().channels();
  Picture stored = convert(picture, Format((channels == 1 ? "r" : "rgba") + depth));
  if (channels == 2 || (channels == 4 && (encoding == Encoding::Jpeg ||
                                          (!picture.metadata.hasAlpha && isOpaque(stored)))))
    channels = 3;
  // A grey photograph can keep its profile only as a grey file.
  if (channels == 3 && takesGrey && profileIsFor(picture.metadata.profile, "GRAY") &&
      isGrey(stored)) {
    stored = convert(stored, Format("r" + depth));
    channels = 1;
  }
  if (!profileIsFor(picture.metadata.profile, channels == 1 && takesGrey ? "GRAY" : "RGB"))
    stored.metadata.profile.clear();
  return kCodecs[static_cast<size_t>(encoding)].encode(stored, {channels, quality});
}

Picture convert(const Picture &picture, Format format) {
  if (picture.format() == format)
    return picture;
  Picture result(picture.width(), picture.height(), format);
  result.metadata = picture.metadata;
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
