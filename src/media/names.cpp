// What a file's name says. Apart from the codecs, so that a caller need not link their libraries.
#include "media/picture.h"

#include <algorithm>
#include <cctype>

namespace glslcl::files {

std::string extensionOf(std::string_view path) {
  size_t dot = path.find_last_of("./");
  if (dot == std::string_view::npos || path[dot] == '/')
    return {};
  std::string extension(path.substr(dot));
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char c) { return std::tolower(c); });
  return extension;
}

std::optional<Encoding> encodingOf(std::string_view path) {
  constexpr std::pair<std::string_view, Encoding> kExtensions[] = {
      {".png", Encoding::Png},  {".jpg", Encoding::Jpeg}, {".jpeg", Encoding::Jpeg},
      {".exr", Encoding::Exr},  {".tif", Encoding::Tiff}, {".tiff", Encoding::Tiff},
      {".webp", Encoding::WebP}};
  for (auto [extension, encoding] : kExtensions)
    if (extensionOf(path) == extension)
      return encoding;
  return std::nullopt;
}

} // namespace glslcl::files
