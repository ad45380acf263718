// libvips stops at a JPEG's last row, before libjpeg can tell that it lost its place in the data.
// So the data is also decoded to its end, at an eighth of the size.
#include "media/pictures/codecs.h"

#include <csetjmp>
#include <cstdio>

#include <jpeglib.h>

#include <jerror.h>

namespace glslcl::media::pictures {
namespace {

struct JpegFaults : jpeg_error_mgr {
  std::jmp_buf exit;
  char message[JMSG_LENGTH_MAX];
  int code;
};

void noteJpegWarning(j_common_ptr jpeg, int level) {
  auto &faults = *static_cast<JpegFaults *>(jpeg->err);
  const int code = faults.msg_code;
  const bool isInScan = reinterpret_cast<j_decompress_ptr>(jpeg)->input_scan_number > 0;
  if (level < 0 && isInScan && !faults.code &&
      (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC ||
       code == JWRN_EXTRANEOUS_DATA)) {
    faults.code = code;
    faults.format_message(jpeg, faults.message);
  }
}

void decodeToTheEnd(std::string_view bytes, jpeg_decompress_struct &jpeg, JpegFaults &faults) {
  if (setjmp(faults.exit)) // libvips reports the errors
    return;
  jpeg_create_decompress(&jpeg);
  jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char *>(bytes.data()), bytes.size());
  jpeg_read_header(&jpeg, TRUE);
  jpeg.scale_denom = 8;
  jpeg_start_decompress(&jpeg);
  JSAMPARRAY row = jpeg.mem->alloc_sarray(reinterpret_cast<j_common_ptr>(&jpeg), JPOOL_IMAGE,
                                          jpeg.output_width * jpeg.output_components, 1);
  while (jpeg_read_scanlines(&jpeg, row, 1) > 0 && jpeg.output_scanline < jpeg.output_height) {
  }
  jpeg_finish_decompress(&jpeg);
}

} // namespace

void checkJpeg(std::string_view bytes, const std::string &name, const ReadOptions &options) {
  JpegFaults faults = {};
  jpeg_decompress_struct jpeg = {};
  jpeg.err = jpeg_std_error(&faults);
  faults.emit_message = noteJpegWarning;
  faults.error_exit = [](j_common_ptr it) {
    std::longjmp(static_cast<JpegFaults *>(it->err)->exit, 1);
  };
  decodeToTheEnd(bytes, jpeg, faults);
  jpeg_destroy_decompress(&jpeg);
  if (faults.code == JWRN_EXTRANEOUS_DATA) // some cameras pad their files
    options.warn(name + " may be damaged: " + faults.message);
  else if (faults.code)
    options.reportDamage(name + " is damaged: " + faults.message);
}

} // namespace glslcl::media::pictures
