// Everything in an output that is not its picture.
#pragma once

#include "media/video/demuxer.h"
#include "media/video/muxer.h"

namespace glslcl::media::av {

class Track {
public:
  virtual ~Track() = default;
  virtual void writeUntil(double time) = 0; // in the output's seconds
  virtual void finish(double end) = 0;      // which may be infinite
};
using Tracks = std::vector<std::unique_ptr<Track>>;

// Adds every stream that the output gets from the clip, the soundtrack or the mix. Throws if sound
// would be lost, and warns of anything else.
Tracks addTracks(Muxer &muxer, const VideoOptions &options);

struct Voice {
  SoundPart part;
  std::shared_ptr<Demuxer> file; // null until it is needed, since a slideshow may have hundreds
  const AVStream *stream = nullptr;
};
// Encodes the sum of the voices in the container's own codec, as a stream like `like`.
std::unique_ptr<Track> mixSound(Muxer &muxer, const AVStream &like, std::vector<Voice> voices);

} // namespace glslcl::media::av
