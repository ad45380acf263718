// Turns and mirrors rows of texels by one of EXIF's eight orientations.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace glslcl::files {

inline bool swapsAxes(unsigned orientation) { return orientation > 4; }

// The stored corner that belongs at the top left goes round clockwise from 1 to 4. From 5 to 8 it
// goes round the other way.
inline bool startsAtRight(unsigned orientation) {
  return orientation == 2 || orientation == 3 || orientation >= 7;
}
inline bool startsAtBottom(unsigned orientation) {
  return orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
}

inline unsigned inverseOf(unsigned orientation) {
  return orientation == 6 ? 8 : orientation == 8 ? 6 : orientation;
}

struct Rows {
  std::byte *first;
  ptrdiff_t pitch, width, height; // the pitch counts bytes
};

// Working in tiles keeps a quarter turn within the cache.
template <ptrdiff_t Bytes>
void turnTexels(Rows from, Rows to, unsigned orientation) {
  const bool right = startsAtRight(orientation), bottom = startsAtBottom(orientation);
  const std::byte *corner = from.first + (right ? (from.width - 1) * Bytes : 0) +
                            (bottom ? (from.height - 1) * from.pitch : 0);
  ptrdiff_t stepX = right ? -Bytes : Bytes, stepY = bottom ? -from.pitch : from.pitch;
  if (swapsAxes(orientation))
    std::swap(stepX, stepY);
  constexpr ptrdiff_t kTile = 64;
  for (ptrdiff_t left = 0; left < to.width; left += kTile)
    for (ptrdiff_t y = 0; y < to.height; ++y)
      for (ptrdiff_t x = left; x < std::min(left + kTile, to.width); ++x)
        std::memcpy(to.first + y * to.pitch + x * Bytes, corner + x * stepX + y * stepY, Bytes);
}

// A texel has 1, 2, 4, 8 or 16 bytes.
inline void turnRows(Rows from, Rows to, size_t bytes, unsigned orientation) {
  auto turn = bytes == 1   ? turnTexels<1>
              : bytes == 2 ? turnTexels<2>
              : bytes == 4 ? turnTexels<4>
              : bytes == 8 ? turnTexels<8>
                           : turnTexels<16>;
  turn(from, to, orientation);
}

} // namespace glslcl::files
