// The EXIF orientation: reading it through libexif, and applying it.
#include "media/codecs.h"
#include "media/turn.h"

#include <libexif/exif-data.h>

namespace glslcl::files {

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
  uint32_t width = picture.width(), height = picture.height();
  if (swapsAxes(orientation))
    std::swap(width, height);
  Picture result(width, height, picture.format());
  result.metadata = picture.metadata;
  result.metadata.orientation = 1;
  auto rowsOf = [](const Picture &one) {
    return Rows{one.texels().data(), ptrdiff_t(one.rowBytes()), one.width(), one.height()};
  };
  turnRows(rowsOf(picture), rowsOf(result), picture.format().bytes(), orientation);
  return result;
}

} // namespace glslcl::files
