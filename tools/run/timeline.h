// Decides when each frame of the output is, and which frame of each input it shows.
#pragma once

#include "run/feed.h"

namespace glslcl::run {

// The first feed leads: the output has a frame for each of its frames, and the others show whatever
// they have at that time. With no feed, --frames and --fps make the frames.
class Timeline {
public:
  // `feeds` has one for each input, or null. If `joins`, the first two inputs play one after the
  // other and overlap for --duration.
  Timeline(const Job &job, std::vector<Feed *> feeds, bool joins);

  struct Tick {
    files::Moment moment;
    effect::Clock clock;
  };
  std::optional<Tick> next(); // advances the feeds

  const Feed *leader() const { return leader_; }
  double fraction() const;                        // of the run that is done; 0 if unknown
  bool isCutShort() const { return isCutShort_; } // the inputs go on beyond the last frame
  void describeSound(files::WriteOptions &options) const;

private:
  std::optional<files::Moment> nextMoment();
  double progressAt(const files::Moment &moment) const;

  const Job &job_;
  const std::vector<Feed *> feeds_;
  const bool joins_;
  Feed *leader_ = nullptr;
  double rate_, length_ = 0;
  double start_ = 0, overlap_ = 0; // of the second input, if two are joined
  uint64_t frames_ = 0;
  files::Moment last_;
  // After the leader's last frame, frames follow at its rate. These say since when, and how many.
  double ownStart_ = 0;
  uint64_t ownFrames_ = 0;
  bool isCutShort_ = false;
};

} // namespace glslcl::run
