// libvips shows a GIF that is cut short as far as it goes, as a browser does, and says nothing. So
// the file's blocks are followed to its end (GIF89a, sections 15 to 27).
#include "media/pictures/codecs.h"

namespace glslcl::media::pictures {

void checkGif(std::string_view bytes, const std::string &name, const ReadOptions &options) {
  const auto byteAt = [&](size_t at) { return at < bytes.size() ? uint8_t(bytes[at]) : 0U; };
  const auto paletteBytes = [](unsigned flags) { return flags & 0x80 ? 6U << (flags & 7) : 0U; };
  constexpr unsigned kExtension = '!', kImage = ',', kTrailer = ';';
  size_t at = 13 + paletteBytes(byteAt(10));
  while (byteAt(at) == kExtension || byteAt(at) == kImage) {
    at += byteAt(at) == kImage ? 11 + paletteBytes(byteAt(at + 9)) : 2;
    while (byteAt(at))
      at += 1 + byteAt(at);
    ++at;
  }
  if (at == bytes.size()) // some programs leave the trailer out
    options.warn(name + " may be cut short: it has no end mark");
  else if (byteAt(at) != kTrailer)
    options.reportDamage(name + " is damaged: its frames break off before its end mark");
}

} // namespace glslcl::media::pictures
