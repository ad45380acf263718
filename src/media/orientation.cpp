// The EXIF orientation: reading it through libexif, and applying it.
#include "media/codecs.h"

#include <libexif/exif-data.h>

#include <algorithm>
#include <cstring>

namespace glslcl::files {
namespace {

// Fills `result` from texels that lie `stepX` and `stepY` bytes apart. Working in tiles keeps a
// quarter turn within the cache.
template <size_t Bytes>
void gatherTexels(const Picture &result, const std::byte *first, ptrdiff_t stepX, ptrdiff_t stepY) {
  constexpr ptrdiff_t kTile = 64;
  ptrdiff_t width = result.width(), height = result.height();
  for (ptrdiff_t left = 0; left < width; left += kTile)
    for (ptrdiff_t y = 0; y < height; ++y) {
      std::byte *row = result.row(y).data();
      for (ptrdiff_t x = left; x < std::min(left + kTile, width); ++x)
        std::memcpy(row + x * Bytes, first + x * stepX + y * stepY, Bytes);
    }
}

} // namespace

unsigned exifOrientation(std::string_view exif) {
  std::string block(exif.starts_with(kExifPrefix) ? "" : kExifPrefix);
  block += exif;
  std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char *>(block.data()), block.size()),
      exif_data_unref);
  if (!data)
    throw std::bad_alloc();
  const ExifEntry *entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (!entry || entry->format != EXIF_FORMAT_SHORT || entry->size < 2)
    return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

Picture upright(const Picture &picture) {
  unsigned orientation = picture.metadata.orientation;
  if (orientation < 2 || orientation > 8)
    return picture;
  // The stored corner that belongs at the top left goes round clockwise from 1 to 4. From 5 to 8
  // it goes round the other way, and stored columns become rows.
  unsigned corner = (orientation - 1) % 4;
  bool swapsAxes = orientation > 4;
  bool fromRight = swapsAxes ? corner >= 2 : corner == 1 || corner == 2;
  bool fromBottom = swapsAxes ? corner == 1 || corner == 2 : corner >= 2;

  ptrdiff_t bytes = picture.format().bytes(), rowBytes = picture.rowBytes();
  const std::byte *first =
      &picture.row(fromBottom ? picture.height() - 1 : 0)[fromRight ? rowBytes - bytes : 0];
  ptrdiff_t stepX = fromRight ? -bytes : bytes, stepY = fromBottom ? -rowBytes : rowBytes;
  uint32_t width = picture.width(), height = picture.height();
  if (swapsAxes) {
    std::swap(stepX, stepY);
    std::swap(width, height);
  }
  Picture result(width, height, picture.format());
  result.metadata = picture.metadata;
  result.metadata.orientation = 1;
  auto gather = bytes == 1   ? gatherTexels<1>
                : bytes == 2 ? gatherTexels<2>
                : bytes == 4 ? gatherTexels<4>
                : bytes == 8 ? gatherTexels<8>
                             : gatherTexels<16>;
  gather(result, first, stepX, stepY);
  return result;
}

} // namespace glslcl::files
