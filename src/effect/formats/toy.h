// A Shadertoy as its editor shows it: tabs of code, each with four channels.
#pragma once

#include "effect/formats/collection.h"

namespace glslcl::effect::toy {

inline constexpr unsigned kBuffers = 4, kCubeTab = 4, kImageTab = 5;

struct Channel {
  enum Kind : uint8_t {
    Empty,
    Input,    // a picture from the host, or black
    Texture,  // a picture from the host, a file or a stand-in; also a video or a camera
    CubeMap,  // a file or a stand-in
    Volume,   // likewise
    Tab,      // what the tab `tab` draws
    Keyboard, // no key is ever pressed
    Sound,    // silent
  };
  Kind kind = Empty;
  unsigned tab = 0;
  std::string id;   // the site's, of a texture or a volume
  std::string name; // of the site's file
  std::string path; // where we may find that file; empty if nowhere
  bool mustExist = false;
  bool isOnlyMeasured = false; // an Input of which the shader reads at most the size
  Sampler sampler;
  bool flips = true, isSrgb = false;
};

struct Tab {
  Text code;
  std::array<Channel, 4> channels;
};

struct Toy {
  std::optional<Text> common;
  std::array<std::optional<Tab>, 6> tabs; // in the order that they run: A to D, Cube A and Image
  std::vector<std::string> warnings;
  bool isFromTheSite = false; // otherwise it may be written for a desktop program
};

Toy fromExport(const Text &file, const LoadOptions &options);
Toy fromLooseFiles(const Text &image, const LoadOptions &options, Collection &collection);

std::vector<std::string> filesOf(const Channel &channel);

// The image that a channel of media shows, in the order of the file's rows, and what stands in for
// the file if it is missing.
struct Media {
  Pixels pixels;
  std::string standIn;
};
Media mediaOf(const Channel &channel, const Collection &collection);

} // namespace glslcl::effect::toy
