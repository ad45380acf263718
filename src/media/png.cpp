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

} // namespace

Picture decodePng(std::string_view bytes) {
  PngSession session(false);
  png_structp png = session.png;
  png_infop info = session.info;
  session.run([&] {
    png_set_read_fn(png, &bytes, takePngBytes);
    // Of the optional chunks only tRNS matters, and a compressed one could be huge.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png, info);
  });
  Picture picture(png_get_image_width(png, info), png_get_image_height(png, info),
                  png_get_bit_depth(png, info) == 16 ? "rgba16" : "rgba8");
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
    png_read_end(png, nullptr);
  });
  return picture;
}

std::string encodePng(const Picture &picture, unsigned channels) {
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
    png_write_info(png, session.info);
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
