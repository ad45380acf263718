// Plays pictures and clips one after the other. Each overlaps the next for the transition's length.
#include "render/timeline.h"

#include <algorithm>
#include <utility>

namespace glslcl::render {
namespace {

constexpr double kUsualOverlap = 1, kUsualHold = 3; // in seconds

class Slideshow final : public Timeline {
public:
  Slideshow(const Host &host, std::vector<Slide> slides, const std::vector<Opener> &inputs,
            const std::optional<Clip> &soundtrack)
      : host_(host), overlap_(host.job.duration.value_or(kUsualOverlap)), others_(inputs.size()) {
    for (Index input = 2; input < inputs.size(); ++input)
      if (inputs[input])
        others_[input].emplace(inputs[input]());
    video = {.clip = {.kind = Clip::Film, .name = "the result", .rate = host.job.rate},
             .isJoined = true,
             .start = host.job.start,
             .soundtrack = soundtrack};
    for (Slide &slide : slides)
      parts_.push_back({std::move(slide)});
    for (size_t index = 0; index < parts_.size(); ++index)
      measure(index);
    place(holdFor(soundtrack));
    hasManyFrames = true;
  }

  std::optional<Tick> next() override {
    const double rate = video.clip.rate, time = video.start + double(frames_) / rate;
    if ((isCut = frames_ == host_.job.frames))
      return std::nullopt;
    // The pair moves on once its transition is over, unless it is the last.
    for (; first_ + 2 < parts_.size() && time >= parts_[first_ + 1].start + overlap_; ++first_)
      parts_[first_].follower.reset();
    Part &from = parts_[first_], &to = parts_[first_ + 1];
    followerOf(from).follow(time - from.start);
    const bool isShowing = followerOf(to).follow(time - to.start);
    if (&to == &parts_.back() &&
        time + 0.5 / rate > to.start + (to.isStill ? to.length : overlap_) &&
        (to.isStill || !isShowing)) {
      if (frames_ == 0)
        refuse("the result has no frame after --start");
      return std::nullopt;
    }
    Tick tick = {
        .inputs = {followerOf(from).frame(), followerOf(to).frame()},
        .clock = {frames_, time, 1 / rate, std::clamp((time - to.start) / overlap_, 0.0, 1.0)},
        .time = time - video.start,
        .duration = 1 / rate};
    for (std::optional<Follower> &other : std::span(others_).subspan(2)) {
      if (other)
        other->follow(time);
      tick.inputs.push_back(other ? other->frame() : Frame());
    }
    ++frames_;
    fraction =
        (tick.time + tick.duration) / (parts_.back().start + parts_.back().length - video.start);
    return tick;
  }

private:
  struct Part {
    Slide slide;
    std::optional<Follower> follower; // only while it may be seen, since there may be hundreds
    bool isStill = true, hasSound = false;
    double origin = 0, start = 0, length = 0;
  };

  Follower &followerOf(Part &part) {
    return part.follower ? *part.follower
                         : part.follower.emplace(filtered(host_, part.slide.open(), 0, true));
  }

  // The first two stay open, so that they may be pipes. The first clip gives the rate.
  void measure(size_t index) {
    Part &part = parts_[index];
    SourcePtr opened = index < 2 ? nullptr : part.slide.open();
    media::Source &source = opened ? *opened : followerOf(part).source();
    const Clip &clip = source.clip;
    if ((part.isStill = clip.kind == Clip::Still))
      return;
    part.hasSound = clip.hasSound;
    part.origin = clip.origin;
    part.length =
        index + 1 < parts_.size() ? source.exactLength() : std::max(clip.length, overlap_);
    if (clip.kind == Clip::Film && !std::exchange(hasFilm_, true))
      video.clip.rate = clip.rate;
    if (clip.kind == Clip::Film && index == 0)
      video.clip = clip;
    if (part.length + 0.5 / clip.rate < overlap_ * transitionsOf(index))
      refuse(clip.name + " lasts " + io::decimal(part.length, 2) + " s, which is less than the " +
             io::decimal(overlap_ * transitionsOf(index), 2) +
             " s of its transitions; give a shorter --duration");
  }

  int transitionsOf(size_t index) const { return (index > 0) + (index + 1 < parts_.size()); }

  // By default the pictures fill the music. Beside one clip, a picture only lasts the transition.
  double holdFor(const std::optional<Clip> &soundtrack) const {
    const auto stills = double(std::ranges::count(parts_, true, &Part::isStill));
    if (host_.job.hold || !soundtrack || stills == 0)
      return host_.job.hold.value_or(parts_.size() > 2 ? kUsualHold : 0);
    double taken = -overlap_ * double(parts_.size() - 1);
    for (size_t index = 0; index < parts_.size(); ++index)
      taken += parts_[index].isStill ? overlap_ * transitionsOf(index) : parts_[index].length;
    return std::max((soundtrack->length - taken) / stills, 0.0);
  }

  void place(double hold) {
    double start = 0;
    for (size_t index = 0; index < parts_.size(); ++index) {
      Part &part = parts_[index];
      const bool isLast = index + 1 == parts_.size();
      part.start = start;
      if (part.isStill)
        part.length = hold + overlap_ * transitionsOf(index);
      if (const double begins = start - video.start; part.hasSound && !video.soundtrack)
        video.mix.push_back({part.slide.path, begins - part.origin, begins,
                             isLast ? INFINITY : begins + part.length, index > 0 ? overlap_ : 0,
                             isLast ? 0 : overlap_});
      start += std::max(part.length - overlap_, 0.0);
    }
  }

  const Host &host_;
  const double overlap_;
  std::vector<Part> parts_;
  std::vector<std::optional<Follower>> others_;
  size_t first_ = 0; // of the two parts that the effect sees
  uint64_t frames_ = 0;
  bool hasFilm_ = false;
};

} // namespace

TimelinePtr joining(const Host &host, std::vector<Slide> slides, const std::vector<Opener> &inputs,
                    const std::optional<Clip> &soundtrack) {
  return std::make_unique<Slideshow>(host, std::move(slides), inputs, soundtrack);
}

} // namespace glslcl::render
