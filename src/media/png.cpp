// PNG through libpng.
#include "media/codecs.h"

#include <bit>
#include <cstdio>
#include <png.h>

namespace glslcl::files {
namespace {

// A libpng reader or writer whose faults become exceptions.
class PngSession {
public:
  png_structp png;
  png_infop info;

  explicit PngSession(bool writes) : writes_(writes) {
    auto fail = [](png_structp png, png_const_charp text) {
      auto &self = *static_cast<PngSession *>(png_get_error_ptr(png));
      std::snprintf(self.message_, sizeof self.message_, "%s", text);
      std::longjmp(self.target_, 1);
    };
    auto create = writes ? png_create_write_struct : png_create_read_struct;
    png = create(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, png_const_charp) {});
    info = png_create_info_struct(png);
    if (!info)
      throw std::bad_alloc();
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // Picture has its own
    // A faulty profile is then left out, and does not stop the picture.
    png_set_benign_errors(png, 1);
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
  }
  PngSession(const PngSession &) = delete;
  ~PngSession() {
    if (writes_)
      png_destroy_write_struct(&png, &info);
    else
      png_destroy_read_struct(&png, &info, nullptr);
  }

  template <class Calls>
  void run(Calls calls) {
    throwOnJump(target_, message_, calls);
  }
  // Files hold 16-bit samples with the high byte first.
  void useHostByteOrder() const {
    if (std::endian::native == std::endian::little)
      png_set_swap(png);
  }

private:
  bool writes_;
  std::jmp_buf target_;
  char message_[256] = "";
};

void takePngBytes(png_structp png, png_bytep data, size_t size) {
  auto &rest = *static_cast<std::string_view *>(png_get_io_ptr(png));
  if (size > rest.size())
    png_error(png, kTruncated);
  rest.remove_prefix(rest.copy(reinterpret_cast<char *>(data), size));
}

void appendPngBytes(png_structp png, png_bytep data, size_t size) {
  static_cast<std::string *>(png_get_io_ptr(png))->append(reinterpret_cast<char *>(data), size);
}

png_bytep pngRow(const Picture &picture, uint32_t y) {
  return reinterpret_cast<png_bytep>(picture.row(y).data());
}

// `names` has a zero byte after each.
template <size_t Size>
void handlePngChunks(png_structp png, int how, const char (&names)[Size]) {
  png_set_keep_unknown_chunks(png, how, reinterpret_cast<png_const_bytep>(names), Size / 5);
}

// These pass through as bytes, which libpng does not interpret.
constexpr char kRawPngChunks[] = "sRGB\0gAMA\0cHRM\0cICP\0eXIf";

Metadata pngMetadata(png_structp png, png_infop info) {
  Metadata metadata;
  png_charp name = nullptr;
  png_bytep profile = nullptr;
  png_uint_32 size = 0;
  int compression = 0;
  if (png_get_iCCP(png, info, &name, &compression, &profile, &size))
    metadata.profile.assign(reinterpret_cast<const char *>(profile), size);
  png_unknown_chunkp chunks = nullptr;
  size_t count = png_get_unknown_chunks(png, info, &chunks);
  for (const png_unknown_chunk &chunk : std::span(chunks, count)) {
    std::string type(chunk.name, chunk.name + 4), data(chunk.data, chunk.data + chunk.size);
    if (type == "eXIf")
      metadata.orientation = exifOrientation(data);
    else if (metadata.profile.empty() || type == "cICP")
      metadata.colorChunks.emplace_back(type, data);
  }
  return metadata;
}

png_const_bytep pngBytes(const std::string &text) {
  return reinterpret_cast<png_const_bytep>(text.data());
}

void writePngHeader(png_structp png, png_infop info, const Metadata &metadata) {
  if (!metadata.profile.empty())
    png_set_iCCP(png, info, "ICC profile", PNG_COMPRESSION_TYPE_BASE, pngBytes(metadata.profile),
                 metadata.profile.size());
  png_write_info(png, info);
  for (const auto &[type, data] : metadata.colorChunks)
    png_write_chunk(png, pngBytes(type), pngBytes(data), data.size());
}

} // namespace

Picture decodePng(std::string_view bytes) {
  PngSession session(false);
  png_structp png = session.png;
  png_infop info = session.info;
  session.run([&] {
    png_set_read_fn(png, &bytes, takePngBytes);
    // Most optional chunks do not matter, and compressed text could be huge.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    handlePngChunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, "iCCP");
    handlePngChunks(png, PNG_HANDLE_CHUNK_ALWAYS, kRawPngChunks);
    png_read_info(png, info);
  });
  Picture picture(png_get_image_width(png, info), png_get_image_height(png, info),
                  png_get_bit_depth(png, info) == 16 ? "rgba16" : "rgba8");
  bool hasAlpha = (png_get_color_type(png, info) & PNG_COLOR_MASK_ALPHA) ||
                  png_get_valid(png, info, PNG_INFO_tRNS);
  session.run([&] {
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    session.useHostByteOrder();
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; ++pass)
      for (uint32_t y = 0; y < picture.height(); ++y)
        png_read_row(png, pngRow(picture, y), nullptr);
    png_read_end(png, info); // EXIF may follow the pixels
  });
  picture.metadata = pngMetadata(png, info);
  picture.metadata.hasAlpha = hasAlpha;
  return picture;
}

std::string encodePng(const Picture &picture, EncodeOptions options) {
  unsigned channels = options.channels;
  std::string bytes;
  PngSession session(true);
  png_structp png = session.png;
  session.run([&] {
    png_set_write_fn(png, &bytes, appendPngBytes, [](png_structp) {});
    int color = channels == 1   ? PNG_COLOR_TYPE_GRAY
                : channels == 3 ? PNG_COLOR_TYPE_RGB
                                : PNG_COLOR_TYPE_RGB_ALPHA;
    png_set_IHDR(png, session.info, picture.width(), picture.height(), picture.format().bits(0),
                 color, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_compression_level(png, 3); // the default takes far longer than any kernel
    writePngHeader(png, session.info, picture.metadata);
    if (channels == 3)
      png_set_filler(png, 0, PNG_FILLER_AFTER);
    session.useHostByteOrder();
    for (uint32_t y = 0; y < picture.height(); ++y)
      png_write_row(png, pngRow(picture, y));
    png_write_end(png, nullptr);
  });
  return bytes;
}

} // namespace glslcl::files
