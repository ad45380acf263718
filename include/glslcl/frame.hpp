// One frame of a clip, or one picture, with everything that is known about it. A result gets its
// source's description, changed only by what the job changed.
#pragma once

#include <glslcl/runtime.hpp>

#include <any>

namespace glslcl::effect {

// These two take every number of ITU-T H.273, as FFmpeg and VapourSynth do.
enum class Primaries : uint8_t { Bt709 = 1, Unknown = 2, Bt2020 = 9, DciP3 = 11, DisplayP3 = 12 };
enum class Transfer : uint8_t {
  Bt709 = 1,
  Unknown = 2,
  Gamma22 = 4,
  Gamma28 = 5,
  Linear = 8,
  Srgb = 13,
  Pq = 16,
  Hlg = 18
};

// The light that a frame's R'G'B' values stand for.
struct Colour {
  Primaries primaries = Primaries::Unknown;
  Transfer transfer = Transfer::Unknown;
  // In nits, or 0 if unknown: the mastering display's range, the brightest pixel of the clip, and
  // the mean of its brightest frame.
  double minLuma = 0, maxLuma = 0, maxCll = 0, maxFall = 0;
  std::string profile; // ICC

  bool isHdr() const { return transfer == Transfer::Pq || transfer == Transfer::Hlg; }
  bool operator==(const Colour &) const = default;
};

// Video as a decoder gives it: a plane of luma and two of chroma, each an r8 or r16 image.
struct Planes {
  enum Model : uint8_t { YCbCr, YCgCo, ConstantLuminance, ICtCpPq, ICtCpHlg };

  unsigned bits = 8;                            // in the low bits of each sample
  std::array<unsigned, 2> subsampling = {2, 2}; // luma samples for each chroma sample, by axis
  // Where the first chroma sample lies, counted in luma samples from the first luma sample.
  std::array<double, 2> chromaPosition = {0, 0.5};
  double redWeight = 0.2126, blueWeight = 0.0722; // of the matrix; these are BT.709's
  bool isFullRange = false;
  Model model = YCbCr;
  bool hasAlpha = false;     // in a fourth plane, of luma's size
  bool isInterlaced = false; // the rows of chroma belong to the two fields in turn

  bool operator==(const Planes &) const = default;
};

// What a file holds besides its pixels. Only a writer for the same family of files can read it.
struct Metadata {
  std::any contents;
  std::vector<std::string> names; // of the parts that a user would miss, such as "EXIF"
};

struct GLSLCL_API FrameInfo {
  // Straight alpha may let something through. Opaque alpha is a channel that hides everything.
  enum Alpha : uint8_t { NoAlpha, Opaque, Straight };
  enum Fields : uint8_t { Progressive, TopFirst, BottomFirst };

  // The size, upright, and the format of packed texels. A block's bytes are an r8 Buffer image.
  ImageInfo image;
  std::optional<Planes> planes; // in place of packed texels
  Colour colour;
  Alpha alpha = NoAlpha;
  Fields fields = Progressive;
  bool isGrey = false;           // the file had one channel, which now fills three
  double pixelAspect = 1;        // a pixel's width over its height
  double time = 0, duration = 0; // in seconds
  std::shared_ptr<const Metadata> metadata;

  size_t planeCount() const { return planes ? 3 + planes->hasAlpha : 1; }
  ImageInfo plane(size_t index) const;
  // Fills in `planes` from a stream's tags, once the other members are set. The matrix and the
  // chroma location are H.273's numbers. One that is unspecified or -1 gets the players' guess.
  void setPlanes(unsigned bits, std::array<unsigned, 2> subsampling, int matrix, bool isFullRange,
                 int chromaLocation);
};

// Copies share their pixels.
struct GLSLCL_API Frame {
  struct Plane {
    std::byte *data = nullptr; // the top row; slices and layers follow one another
    ptrdiff_t pitch = 0;       // in bytes, from one row to the next
  };

  Frame() = default;
  explicit Frame(FrameInfo description); // with new, tightly packed planes that are not cleared
  // Lays tightly packed planes over `memory`, which holds at least bytesFor(description).
  Frame(FrameInfo description, std::byte *memory, std::shared_ptr<void> keeper);
  static uint64_t bytesFor(const FrameInfo &description);

  bool isTight(size_t plane) const;
  std::span<std::byte> bytes(size_t plane = 0) const; // of a tightly packed plane
  void copyTo(const Frame &target) const;             // the pixels, to a frame of the same layout

  FrameInfo info;
  std::array<Plane, 4> planes;
  std::shared_ptr<void> owner; // keeps the planes alive
};

} // namespace glslcl::effect
