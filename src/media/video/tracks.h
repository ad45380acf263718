// The output's streams of sound and subtitles.
#pragma once

#include "media/video/muxer.h"
#include "media/video/reader.h"

namespace glslcl::files::av {

// A stream of a clip, and what to add to its timestamps.
struct TrackSource {
  const AVStream *stream;
  double shift; // in seconds
};

// One stream of the output, which the packets of one or two input streams feed.
class TrackWriter {
public:
  virtual ~TrackWriter() = default;
  virtual void take(const AVStream &stream, AVPacket &packet) = 0; // ignores other streams' packets
  virtual void finish() {}
};

// Copies a stream. If the container cannot hold it, converts it or returns null, with a warning.
std::unique_ptr<TrackWriter> carryTrack(Muxer &muxer, TrackSource source, const Warn &warn);

// When a sound rises from silence and falls back to it, in the output's seconds.
struct Fade {
  double in, out, length;
};
// Decodes sounds, adds them up and encodes the sum with the container's usual codec.
std::unique_ptr<TrackWriter> mixSound(Muxer &muxer,
                                      const std::vector<std::pair<TrackSource, Fade>> &sounds);

} // namespace glslcl::files::av
