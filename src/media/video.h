// Video and sound files. Nothing here names FFmpeg, whose libraries do the work in a module.
#pragma once

#include "media/source.h"

#include <cmath>

namespace glslcl::media {

// A clip's sound at some place in the output. Times are in the output's seconds.
struct SoundPart {
  std::string path;
  double shift = 0; // where the file's time 0 lies
  double start = 0, end = INFINITY, fadeIn = 0, fadeOut = 0;
};

struct VideoOptions {
  std::string path; // for its extension and for messages; "-" is stdout
  std::function<void(std::string_view bytes)> write;
  std::function<void(uint64_t offset)> seek; // none for a pipe
  std::string temporary; // the name under which the bytes can be read back, if any

  // It gives the rate. If it is a file, that also gives the format, the tags and, unless the output
  // is `joined` from several inputs, its other streams and chapters.
  Clip clip;
  bool isJoined = false;
  double start = 0, end = INFINITY; // the part of the clip's time that the output shows, at most
  std::optional<Clip> soundtrack;   // it replaces the clip's sound
  std::vector<SoundPart> mix;       // these do too
  bool keepsSound = true, keepsLocation = false;
  bool needsAlpha = false; // it decides the default codec

  std::string container, codec, pixelFormat; // FFmpeg's names; empty for the defaults
  std::vector<std::pair<std::string, std::string>> codecOptions;
  unsigned quality = 0; // from 1 to 100; 0 for the default

  // A file that keeps the encoded frames until the output is whole, and what tells this job apart.
  std::string journal, fingerprint;
  Warn warn;
};

// A graph of FFmpeg's filters.
class Filter {
public:
  virtual ~Filter() = default;
  virtual void push(const Frame *frame) = 0; // null ends the input
  virtual std::optional<Frame> pull() = 0;

  Clip clip; // as the filters leave it; known after the first push
};

// Decoded sound, as interleaved samples. It is silent wherever the file has none.
class Sound {
public:
  virtual ~Sound() = default;
  virtual void read(int64_t first, std::span<float> samples) = 0; // `first` never goes back

  int channels = 0;
};

// The one symbol of the module for video.
struct VideoLibrary {
  std::unique_ptr<Source> (*open)(const std::string &path, const ReadOptions &); // "-" is stdin
  std::unique_ptr<Sink> (*write)(VideoOptions);
  std::unique_ptr<Filter> (*filter)(const std::string &graph, const Clip &);
  Clip (*openSound)(const std::string &path);
  // The first sound of a clip from `start` seconds on, in at most two channels.
  std::unique_ptr<Sound> (*listen)(const Clip &, double start, int rate);
};
const VideoLibrary &videoLibrary(const std::string &subject); // which needs it, if it is missing

} // namespace glslcl::media
