// WebP through libwebp.
#include "media/codecs.h"

#include <webp/decode.h>
#include <webp/encode.h>
#include <webp/mux.h>

namespace glslcl::files {
namespace {

using WebPContainer = std::unique_ptr<WebPMux, decltype(&WebPMuxDelete)>;

WebPData webPData(std::string_view bytes) {
  return {reinterpret_cast<const uint8_t *>(bytes.data()), bytes.size()};
}

std::string webPChunk(const WebPContainer &container, const char *name) {
  WebPData data = {};
  if (!container || WebPMuxGetChunk(container.get(), name, &data) != WEBP_MUX_OK)
    return {};
  return {data.bytes, data.bytes + data.size};
}

void checkWebP(VP8StatusCode status) {
  if (status != VP8_STATUS_OK)
    throw std::runtime_error(status == VP8_STATUS_NOT_ENOUGH_DATA ? kTruncated : "it is damaged");
}

std::string withWebPProfile(const std::string &file, const std::string &profile) {
  WebPData image = webPData(file), chunk = webPData(profile), whole = {};
  WebPContainer container(WebPMuxCreate(&image, 0), WebPMuxDelete);
  if (!container || WebPMuxSetChunk(container.get(), "ICCP", &chunk, 0) != WEBP_MUX_OK ||
      WebPMuxAssemble(container.get(), &whole) != WEBP_MUX_OK)
    throw std::bad_alloc();
  std::unique_ptr<WebPData, decltype(&WebPDataClear)> owner(&whole, WebPDataClear);
  return {whole.bytes, whole.bytes + whole.size};
}

} // namespace

Picture decodeWebP(std::string_view bytes) {
  WebPData file = webPData(bytes);
  WebPDecoderConfig config;
  WebPInitDecoderConfig(&config);
  checkWebP(WebPGetFeatures(file.bytes, file.size, &config.input));
  if (config.input.has_animation)
    throw std::runtime_error("it is an animation");
  Picture picture(config.input.width, config.input.height, "rgba8");
  config.output.colorspace = MODE_RGBA;
  config.output.is_external_memory = 1;
  config.output.u.RGBA = {reinterpret_cast<uint8_t *>(picture.texels().data()),
                          int(picture.rowBytes()), picture.texels().size()};
  checkWebP(WebPDecode(file.bytes, file.size, &config));

  WebPContainer container(WebPMuxCreate(&file, 0), WebPMuxDelete);
  picture.metadata = {.profile = webPChunk(container, "ICCP"),
                      .orientation = exifOrientation(webPChunk(container, "EXIF")),
                      .hasAlpha = config.input.has_alpha != 0};
  return picture;
}

std::string encodeWebP(const Picture &picture, EncodeOptions options) {
  if (picture.width() > WEBP_MAX_DIMENSION || picture.height() > WEBP_MAX_DIMENSION)
    throw std::runtime_error("WebP holds at most " + std::to_string(WEBP_MAX_DIMENSION) +
                             " pixels a side");
  WebPConfig config;
  WebPConfigInit(&config);
  if (options.quality)
    config.quality = options.quality;
  else
    WebPConfigLosslessPreset(&config, 2); // higher efforts take far longer than any kernel
  config.exact = !options.quality;        // keeps the colours of transparent pixels

  WebPPicture image;
  WebPPictureInit(&image);
  image.use_argb = 1;
  image.width = picture.width();
  image.height = picture.height();
  if (!WebPPictureAlloc(&image))
    throw std::bad_alloc();
  std::unique_ptr<WebPPicture, decltype(&WebPPictureFree)> owner(&image, WebPPictureFree);
  size_t step = picture.format().channels(), next = step == 1 ? 0 : 1;
  for (int y = 0; y < image.height; ++y) {
    const auto *texel = reinterpret_cast<const uint8_t *>(picture.row(y).data());
    for (uint32_t &argb : std::span(image.argb + y * image.argb_stride, image.width)) {
      uint32_t alpha = options.channels == 4 ? texel[3] : 255;
      argb = alpha << 24 | texel[0] << 16 | texel[next] << 8 | texel[2 * next];
      texel += step;
    }
  }

  std::string file;
  image.custom_ptr = &file;
  image.writer = [](const uint8_t *data, size_t size, const WebPPicture *from) {
    static_cast<std::string *>(from->custom_ptr)->append(data, data + size);
    return 1;
  };
  if (!WebPEncode(&config, &image))
    throw std::runtime_error("libwebp failed with error " + std::to_string(image.error_code));
  return picture.metadata.profile.empty() ? file : withWebPProfile(file, picture.metadata.profile);
}

} // namespace glslcl::files
