// The two ends of a run: what gives frames, and what takes them. Faults throw std::runtime_error.
#pragma once

#include "media/frame.h"

namespace glslcl::media {

using Warn = std::function<void(const std::string &message)>;

struct ReadOptions {
  Warn warn = [](const std::string &) {};
  bool ignoresDamage = false; // warns of it, and goes on with what can be read
  bool asStored = false;      // leaves a picture's orientation and premultiplied alpha alone
  std::string decoder;        // FFmpeg's name for the hardware that decodes, or empty

  void reportDamage(const std::string &message) const {
    if (!ignoresDamage)
      refuse(message + "; --ignore-damage keeps what can be read");
    warn(message);
  }
};

// What is known of a whole input.
struct Clip {
  enum Kind : uint8_t { Still, Pages, Animation, Film } kind = Still;
  std::string name;  // in quotes, for messages
  double rate = 0;   // frames in a second, on average
  double tick = 0;   // the unit of its timestamps in seconds, or 0 for one frame
  double origin = 0; // the first frame's time
  double length = 0; // an estimate in seconds, or 0
  int plays = 0;     // of an animation; 0 is for ever
  bool hasSound = false;
  bool needsVideo = false;    // it is an animated PNG, whose frames only FFmpeg reads
  std::shared_ptr<void> file; // from which the video module takes the other streams
};

class Source {
public:
  virtual ~Source() = default;
  virtual std::optional<Frame> next() = 0;             // upright; nothing at the end
  virtual void skipTo(double) {}                       // the frames before that time need not come
  virtual double exactLength() { return clip.length; } // it may read the whole file

  Clip clip;
};

enum class Ending {
  Whole,       // the inputs ended
  Cut,         // the job asked for less
  Interrupted, // existing files must stay, but the frames so far are worth keeping
  Failed       // likewise, but only where no one can take them for the whole
};

class Sink {
public:
  // How much an earlier run has written: a number of frames, and the last one's time if known.
  struct Done {
    uint64_t frames = 0;
    double time = 0;
  };

  virtual ~Sink() = default;
  // Given the result's description, returns the layout, colours and alpha that it needs instead.
  virtual FrameInfo begin(const FrameInfo &result) { return result; }
  virtual void write(const Frame &frame) = 0;
  virtual void finish(Ending) {} // writes what is left
  virtual void commit(Ending) {} // an existing file is replaced only now

  bool takesEveryFrame = true; // or only the last
  Done done;                   // known after begin()
};

// Names what a source's file held and `output` cannot.
inline void warnOfLostMetadata(const effect::Metadata *lost, const std::string &output,
                               const Warn &warn) {
  if (lost && !lost->names.empty())
    warn(output + " cannot hold the input's " + io::listed(lost->names));
}

} // namespace glslcl::media
