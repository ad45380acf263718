// Video files, frame by frame. Nothing here names FFmpeg, whose libraries do the work. Faults throw
// std::runtime_error.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace glslcl::files {

// How three planes of luma and chroma stand for colours.
struct Yuv {
  std::array<unsigned, 2> subsampling; // luma samples for each chroma sample, by axis
  // Where the first chroma sample lies, counted in luma samples from the first luma sample.
  std::array<double, 2> chromaPosition;
  double redWeight, blueWeight;
  bool isFullRange;
};

// A frame in memory is three planes of YUV, or one of RGBA. Each is tightly packed, and upright
// even if the file holds its frames turned.
struct FrameLayout {
  uint32_t width = 0, height = 0;
  unsigned bits = 8; // more than 8 lie in the low bits of two bytes
  std::optional<Yuv> yuv;

  size_t planes() const { return yuv ? 3 : 1; }
  std::array<uint32_t, 2> planeSize(size_t plane) const {
    if (!yuv || plane == 0)
      return {width, height};
    auto [x, y] = yuv->subsampling;
    return {(width + x - 1) / x, (height + y - 1) / y};
  }
  size_t rowBytes(size_t plane) const {
    return size_t{planeSize(plane)[0]} * (yuv ? 1 : 4) * (bits > 8 ? 2 : 1);
  }
};
using FramePlanes = std::span<const std::span<std::byte>>;

// When a frame is shown, in seconds from the first frame.
struct Moment {
  double time = 0, duration = 0;
};

using Warn = std::function<void(const std::string &message)>;

// What a reader throws for the faults that it could go on after.
struct __attribute__((visibility("default"))) Damage : std::runtime_error {
  using runtime_error::runtime_error;
};

struct ReadOptions {
  bool keepsTracks = false;                // holds sound and subtitles until a writer takes them
  bool ignoresDamage = false;              // warns once and goes on
  const std::atomic<bool> *stop = nullptr; // ends the clip early, even while waiting on a pipe
  Warn warn;
};

struct VideoInfo {
  FrameLayout layout;               // of the first frame; later ones are converted to it
  double frameRate = 0, length = 0; // estimates; the length is in seconds, and 0 if unknown
};

// Decodes a file's main video stream. The path "-" is stdin.
class VideoReader {
public:
  virtual ~VideoReader() = default;
  virtual const VideoInfo &info() const = 0;
  virtual double exactLength() const = 0;         // goes through the whole file once more
  virtual std::optional<Moment> upcoming() = 0;   // of the next frame; nothing at the end
  virtual void advance() = 0;                     // makes that frame the current one
  virtual void copyFrame(FramePlanes planes) = 0; // the current one
};

// A clip that lends its sound to the output.
struct Track {
  VideoReader *reader;
  double start = 0; // of its first frame, in the output's seconds
};

struct WriteOptions {
  std::string path;    // for its extension and for messages; "-" is stdout
  int descriptor = -1; // takes the bytes
  uint32_t width = 0, height = 0;
  // The first gives the output its format, tags and time base. A lone clip's sound and subtitles
  // are copied. With two, the sound fades from one to the other.
  std::vector<Track> clips;
  double fade = 0;                           // in seconds, from the start of the second clip
  double frameRate = 30;                     // if there is no clip
  unsigned bits = 8;                         // likewise
  std::string container, codec, pixelFormat; // FFmpeg's names; empty for the defaults
  std::vector<std::pair<std::string, std::string>> codecOptions;
  Warn warn;
};

// Encodes frames. It may run on another thread than its clips' readers, which must outlive it.
class VideoWriter {
public:
  virtual ~VideoWriter() = default;
  virtual const FrameLayout &layout() const = 0;
  virtual void write(FramePlanes planes, Moment moment) = 0;
  // Completes the file. If it was cut short, the sound ends with the last frame.
  virtual void finish(bool isCutShort) = 0;
};

// The library's one symbol, so that a program can load it when it first meets a video.
struct VideoLibrary {
  std::unique_ptr<VideoReader> (*read)(const std::string &path, const ReadOptions &options);
  std::unique_ptr<VideoWriter> (*write)(const WriteOptions &options);
};
extern "C" __attribute__((visibility("default"))) const VideoLibrary glslclVideoLibrary;

} // namespace glslcl::files
