// JPEG through libjpeg-turbo.
#include "media/codecs.h"

#include <cstdio> // jpeglib.h needs FILE
#include <cstdlib>

#include <jpeglib.h>

#include <jerror.h>

namespace glslcl::files {
namespace {

constexpr int kJpegQuality = 95;
constexpr int kExifMarker = JPEG_APP0 + 1, kProfileMarker = JPEG_APP0 + 2;

// A libjpeg compressor or decompressor whose faults become exceptions.
template <class State>
class JpegSession {
public:
  State state = {};

  JpegSession() {
    state.err = jpeg_std_error(&errors_);
    state.client_data = this;
    errors_.error_exit = fail;
    errors_.emit_message = warn;
  }
  JpegSession(const JpegSession &) = delete;
  ~JpegSession() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&state)); }

  template <class Calls>
  void run(Calls calls) {
    throwOnJump(target_, message_, calls);
  }

private:
  static void fail(j_common_ptr common) {
    auto &self = *static_cast<JpegSession *>(common->client_data);
    if (common->err->msg_code == JWRN_JPEG_EOF)
      std::snprintf(self.message_, sizeof self.message_, "%s", kTruncated);
    else
      common->err->format_message(common, self.message_);
    std::longjmp(self.target_, 1);
  }

  // After these warnings, libjpeg would make pixels up.
  static void warn(j_common_ptr common, int) {
    for (int code : {JWRN_JPEG_EOF, JWRN_HIT_MARKER, JWRN_HUFF_BAD_CODE, JWRN_MUST_RESYNC})
      if (common->err->msg_code == code)
        fail(common);
  }

  jpeg_error_mgr errors_;
  std::jmp_buf target_;
  char message_[JMSG_LENGTH_MAX] = "";
};

JSAMPROW jpegRow(const Picture &picture, uint32_t y) {
  return reinterpret_cast<JSAMPROW>(picture.row(y).data());
}

// Print files hold their four inks inverted, as Adobe's programs write them.
void inksToRgba(JSAMPROW texel, uint32_t count) {
  for (; count > 0; --count, texel += 4) {
    for (int channel = 0; channel < 3; ++channel)
      texel[channel] = (texel[channel] * texel[3] + 127) / 255;
    texel[3] = 255;
  }
}

Metadata jpegMetadata(jpeg_decompress_struct &jpeg, JpegSession<jpeg_decompress_struct> &session) {
  Metadata metadata = {.hasAlpha = false};
  for (jpeg_saved_marker_ptr marker = jpeg.marker_list; marker; marker = marker->next) {
    std::string_view data(reinterpret_cast<const char *>(marker->data), marker->data_length);
    if (marker->marker == kExifMarker && data.starts_with(kExifPrefix)) {
      metadata.orientation = exifOrientation(data);
      break;
    }
  }
  JOCTET *profile = nullptr;
  unsigned size = 0;
  session.run([&] { jpeg_read_icc_profile(&jpeg, &profile, &size); });
  std::unique_ptr<JOCTET, decltype(&std::free)> owner(profile, std::free);
  if (profile)
    metadata.profile.assign(reinterpret_cast<const char *>(profile), size);
  return metadata;
}

} // namespace

Picture decodeJpeg(std::string_view bytes) {
  JpegSession<jpeg_decompress_struct> session;
  jpeg_decompress_struct &jpeg = session.state;
  session.run([&] {
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char *>(bytes.data()), bytes.size());
    jpeg_save_markers(&jpeg, kExifMarker, 0xffff);
    jpeg_save_markers(&jpeg, kProfileMarker, 0xffff);
    jpeg_read_header(&jpeg, TRUE);
  });
  Picture picture(jpeg.image_width, jpeg.image_height, "rgba8");
  picture.metadata = jpegMetadata(jpeg, session);
  session.run([&] {
    if (jpeg.out_color_space != JCS_CMYK)
      jpeg.out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(&jpeg);
    for (uint32_t y = 0; y < picture.height(); ++y) {
      JSAMPROW row = jpegRow(picture, y);
      jpeg_read_scanlines(&jpeg, &row, 1);
      if (jpeg.out_color_space == JCS_CMYK)
        inksToRgba(row, picture.width());
    }
  });
  return picture;
}

std::string encodeJpeg(const Picture &picture, EncodeOptions options) {
  // libjpeg's own growing buffer would leak after a fault; a stream's does not.
  char *data = nullptr;
  size_t size = 0;
  auto release = [&data](std::FILE *file) {
    std::fclose(file);
    std::free(data);
  };
  std::unique_ptr<std::FILE, decltype(release)> stream(open_memstream(&data, &size), release);
  if (!stream)
    throw std::bad_alloc();

  JpegSession<jpeg_compress_struct> session;
  jpeg_compress_struct &jpeg = session.state;
  session.run([&] {
    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, stream.get());
    jpeg.image_width = picture.width();
    jpeg.image_height = picture.height();
    jpeg.input_components = picture.format().channels();
    jpeg.in_color_space = options.channels == 1 ? JCS_GRAYSCALE : JCS_EXT_RGBX;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, options.quality ? options.quality : kJpegQuality, TRUE);
    jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1; // full-size chroma
    jpeg_start_compress(&jpeg, TRUE);
    if (const std::string &profile = picture.metadata.profile; !profile.empty())
      jpeg_write_icc_profile(&jpeg, reinterpret_cast<const JOCTET *>(profile.data()),
                             profile.size());
    for (uint32_t y = 0; y < picture.height(); ++y) {
      JSAMPROW row = jpegRow(picture, y);
      jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg); // flushes
  });
  return {data, size};
}

} // namespace glslcl::files
