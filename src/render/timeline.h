// Decides when each frame of the output is, and which frame of each input it shows.
#pragma once

#include "media/video.h"
#include "render/sources.h"
#include "render/wiring/wiring.h"

namespace glslcl::render {

struct Tick {
  std::vector<Frame> inputs; // they follow the graph's
  effect::Clock clock;
  double time = 0, duration = 0; // in the output
  bool mayBeLast = true;
};

class Timeline {
public:
  virtual ~Timeline() = default;
  virtual std::optional<Tick> next() = 0;
  // Goes on after the frames that an earlier run wrote, if that is quicker than giving each.
  virtual bool skip(const media::Sink::Done &) { return false; }

  // What a video needs to know, after the first frame: the clip, its part and its sound.
  media::VideoOptions video;
  bool hasManyFrames = false;
  double fraction = 0; // that is done; 0 if unknown
  bool isCut = false;  // the inputs go on beyond the last frame
};
using TimelinePtr = std::unique_ptr<Timeline>;

using Opener = std::function<SourcePtr()>; // empty for an input that is not given

// The first input that moves leads: the output has a frame for each of its frames, and the others
// show whatever they have at that time. With none, the job's rate makes the frames. A soundtrack
// sets the length only if the output `isFilm`.
TimelinePtr following(const Host &host, const std::vector<Opener> &inputs,
                      const std::optional<Clip> &soundtrack, bool isFilm);

struct Slide {
  std::string path;
  Opener open;
};
// A transition leads from each slide to the next. Of `inputs`, the first two are left out.
TimelinePtr joining(const Host &host, std::vector<Slide> slides, const std::vector<Opener> &inputs,
                    const std::optional<Clip> &soundtrack);

TimelinePtr streaming(const Host &host, const wiring::Wiring &wiring);

// An input that shows whatever it has at some time, and holds its last frame.
class Follower {
public:
  explicit Follower(SourcePtr source);

  // `time` counts from the input's first frame. Returns false if its last is over by then.
  bool follow(double time);
  const Frame &frame() const { return current_; }
  media::Source &source() const { return *source_; }

private:
  SourcePtr source_;
  Frame current_;
  std::optional<Frame> upcoming_;
};

} // namespace glslcl::render
