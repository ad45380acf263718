// Picture files in memory. No gamma or colour profile is applied to the values.
#pragma once

#include "media/source.h"

namespace glslcl::media {

struct PictureType {
  enum Holds : uint8_t {
    kAlpha = 1,
    kProfile = 2, // ICC
    kTags = 4,    // any primaries and transfer curve, HDR too
    kPages = 8,   // of one size
    kAnimation = 16,
    kAspect = 32 // of pixels
  };
  std::string_view name, extensions;
  std::string_view library; // the stem of libvips's loader and saver; empty for OpenEXR
  unsigned bits;            // the most that a channel has; 32 means floats
  unsigned holds;
};

std::string extensionOf(std::string_view path); // in lower case, with its dot; or empty
const PictureType *pictureTypeOfName(std::string_view path);   // null if it is no picture's
const PictureType *pictureTypeOfBytes(std::string_view start); // 16 are enough

struct PictureOptions {
  std::string name = "the file"; // for messages
  unsigned quality = 0;          // from 1 to 100; 0 for the type's default
  int plays = 0;
  bool asStored = false, keepsLocation = false;
  Warn warn = [](const std::string &) {};
};

// The one symbol of the module for pictures.
struct PictureLibrary {
  // Frames have four channels: rgba8, rgba16, rgba16f, rgba32f or rgba32ui.
  std::unique_ptr<Source> (*open)(std::string bytes, const PictureType &, const Clip &,
                                  const ReadOptions &);
  // Takes any packed format, and keeps as much of it as the type can.
  std::string (*encode)(std::span<const Frame> pages, const PictureType &, const PictureOptions &);
  Frame (*toProfile)(const Frame &, const std::string &profile); // an empty one is sRGB
};
const PictureLibrary &pictureLibrary();

std::unique_ptr<Source> openPicture(std::string bytes, std::string name, const ReadOptions &);
Frame decodePicture(std::string_view bytes); // the first page, as stored

// A colour look-up table in the .cube format, as rgba32f texels. Red grows along x, green along y
// and blue along z, each from 0 to 1.
struct ColourTable {
  Frame cube;
  std::optional<Frame> curves; // a 1D image that comes before the cube
};
// Unless it `keepsCurves` apart, they are sampled into the cube.
ColourTable decodeCube(std::string_view text, bool keepsCurves = false);

} // namespace glslcl::media
