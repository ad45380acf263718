// PNG, JPEG, OpenEXR, TIFF and WebP in memory. Values are kept as stored: no gamma, profile or
// orientation is applied. Faults throw std::runtime_error.
#pragma once

#include "glslcl/runtime.hpp"

namespace glslcl::files {

constexpr uint32_t kMaxPictureSide = 1 << 20;
constexpr uint64_t kMaxPicturePixels = 1 << 29;

// What a file says about its texels. Decoding fills it in, and encoding writes what still applies.
struct Metadata {
  std::string profile; // ICC
  // Without a profile, a PNG file can describe its colours in chunks. These are names and contents.
  std::vector<std::pair<std::string, std::string>> colorChunks;
  unsigned orientation = 1; // as in EXIF, from 1 to 8; it is never written
  bool hasAlpha = true;     // if not, an opaque picture is written without alpha
};

// Tightly packed texels, top row first.
class Picture {
public:
  // The texels are left untouched, so a header that lies about its size costs no memory.
  Picture(uint64_t width, uint64_t height, Format format);

  uint32_t width() const { return width_; }
  uint32_t height() const { return height_; }
  Format format() const { return format_; }
  size_t rowBytes() const { return size_t{width_} * format_.bytes(); }
  std::span<std::byte> texels() const { return {texels_.get(), rowBytes() * height_}; }
  std::span<std::byte> row(size_t y) const { return texels().subspan(y * rowBytes(), rowBytes()); }

  Metadata metadata;

private:
  uint32_t width_, height_;
  Format format_;
  std::shared_ptr<std::byte[]> texels_; // copies share them
};

enum class Encoding { Png, Jpeg, Exr, Tiff, WebP };

std::string extensionOf(std::string_view path);            // in lower case, with its dot; or empty
std::optional<Encoding> encodingOf(std::string_view path); // nothing for a raw file

bool isPicture(std::string_view firstBytes); // 16 are enough

// The contents tell the encoding. The result has four channels, with grey in the first three:
// rgba8, rgba16, rgba16f, rgba32f or rgba32ui.
Picture decodePicture(std::string_view bytes);
// Takes any format, and keeps as much of it as the encoding can. `quality` runs from 1 to 100.
// Without it, JPEG has 95 and WebP is lossless.
std::string encodePicture(const Picture &picture, Encoding encoding, unsigned quality = 0);

// Turns and mirrors a picture as its orientation says.
Picture upright(const Picture &picture);

// Reads a colour look-up table in the .cube format, as N slices of NxN rgba32f texels, one below
// the other. Red grows to the right, green downwards and blue by slice, each from 0 to 1.
Picture decodeCube(std::string_view text);

// As imageLoad and imageStore would, except that between a normalised and an integer format the
// codes stay as they are.
Picture convert(const Picture &picture, Format format);

// Turns each run of `height` rows upside down.
void flipRows(std::span<std::byte> texels, size_t rowBytes, size_t height);

} // namespace glslcl::files
