// Follows one input's timestamps, or counts frames.
#include "render/timeline.h"

#include "io/files.h"
#include "os/os.h"

#include <algorithm>
#include <utility>

namespace glslcl::render {
namespace {

constexpr double kSlack = 1e-4; // in seconds, for the rounding of timestamps

double progressOf(uint64_t frame, uint64_t count) {
  return count == 1 ? 0.5 : double(frame) / double(count - 1);
}

class Following final : public Timeline {
public:
  Following(const Host &host, const std::vector<Opener> &inputs,
            const std::optional<Clip> &soundtrack, bool isFilm)
      : job_(host.job), followers_(inputs.size()), limit_(job_.frames) {
    for (Index input = 0; input < inputs.size(); ++input) {
      SourcePtr source = inputs[input] ? inputs[input]() : nullptr;
      if (!source)
        continue;
      const bool leads = !leader_ && source->clip.kind != Clip::Still;
      if (leads || input == 0)
        source = filtered(host, std::move(source), job_.start, false);
      else
        source->skipTo(source->clip.origin + job_.start);
      if (leads) {
        leader_ = std::move(source);
        leaderInput_ = input;
      } else {
        followers_[input].emplace(std::move(source));
      }
    }
    video.clip = leader_ ? leader_->clip : Clip{.name = "the result", .rate = job_.rate};
    video.soundtrack = soundtrack;
    length_ = std::max(video.clip.length - job_.start, 0.0);
    if (job_.duration)
      length_ = length_ > 0 ? std::min(length_, *job_.duration) : *job_.duration;
    if (!leader_)
      countFrames(soundtrack && isFilm ? soundtrack->length - job_.start : 0);
    hasManyFrames = leader_ || limit_ > 1U || job_.frames;
  }

  std::optional<Tick> next() override {
    if ((isCut = frames_ == limit_))
      return std::nullopt;
    Tick tick = {.inputs = std::vector<Frame>(followers_.size()),
                 .time = double(frames_) / job_.rate,
                 .duration = 1 / job_.rate,
                 .mayBeLast = leader_ || frames_ + 1 == limit_};
    if (leader_ && !lead(tick))
      return std::nullopt;
    const double time = tick.time + video.start - video.clip.origin; // since the input began
    for (Index input = 0; input < followers_.size(); ++input)
      if (std::optional<Follower> &follower = followers_[input]) {
        follower->follow(time);
        tick.inputs[input] = follower->frame();
      }
    const double elapsed = tick.time - firstTime_, last = length_ - 1 / video.clip.rate;
    tick.clock = {frames_ + uint64_t(std::llround(job_.start * video.clip.rate)), time,
                  frames_ == 0 ? tick.duration : tick.time - lastTime_,
                  limit_                         ? progressOf(frames_, *limit_)
                  : last < 0.5 / video.clip.rate ? 0.5
                                                 : std::min(elapsed / last, 1.0)};
    lastTime_ = tick.time;
    ++frames_;
    fraction = std::max(limit_ ? double(frames_) / double(*limit_) : 0,
                        length_ > 0 ? (elapsed + tick.duration) / length_ : 0);
    return tick;
  }

  bool skip(const media::Sink::Done &done) override {
    constexpr double kRunUp = 1; // for the deinterlacer
    if (leader_)
      leader_->skipTo(done.time + video.start - kRunUp);
    earliest_ = done.time + video.start + kSlack;
    frames_ = done.frames;
    lastTime_ = done.time;
    return true;
  }

private:
  void countFrames(double soundLength) {
    if (job_.duration && job_.frames)
      refuse("give --frames or --duration, not both");
    if (!limit_)
      limit_ = std::max<int64_t>(1, job_.duration ? std::llround(*job_.duration * job_.rate)
                                                  : int64_t(std::ceil(soundLength * job_.rate)));
    video.start = job_.start;
    video.end = job_.start + double(*limit_) / job_.rate;
  }

  bool lead(Tick &tick) {
    const Clip &clip = video.clip;
    const double earliest =
        earliest_.value_or(job_.start > 0 ? clip.origin + job_.start - kSlack : -INFINITY);
    std::optional<Frame> frame;
    while ((frame = leader_->next()) && frame->info.time < earliest) {
    }
    if (!frame && frames_ == 0)
      refuse(clip.name + " has no frame" + (job_.start > 0 ? " after --start" : ""));
    if (!frame)
      return false;
    // A clip keeps its timestamps, unless its start is cut off.
    if (frames_ == 0) {
      video.start = job_.start > 0 ? frame->info.time : std::min(frame->info.time, 0.0);
      firstTime_ = frame->info.time - video.start;
      video.end = frame->info.time + std::min(job_.duration.value_or(INFINITY),
                                              limit_ ? double(*limit_) / clip.rate : INFINITY);
    }
    tick.time = frame->info.time - video.start;
    tick.duration = frame->info.duration;
    tick.inputs[leaderInput_] = std::move(*frame);
    isCut =
        frames_ > 0 && job_.duration && tick.time - firstTime_ + 0.5 / clip.rate > *job_.duration;
    return !isCut;
  }

  const Job &job_;
  std::vector<std::optional<Follower>> followers_;
  SourcePtr leader_;
  Index leaderInput_ = 0;
  std::optional<uint64_t> limit_;
  std::optional<double> earliest_; // of the leader's frames that are still wanted
  uint64_t frames_ = 0;
  double length_ = 0, firstTime_ = 0, lastTime_ = 0;
};

class Streaming final : public Timeline {
public:
  Streaming(const Job &job, const wiring::Wiring &wiring) : job_(job), wiring_(wiring) {
    hasManyFrames = wiring.hasManyFrames;
    if (std::ranges::any_of(wiring.inputs, isStreamed)) {
      os::enlargePipe(io::kStdin);
      stdin_.emplace("-");
    }
  }

  std::optional<Tick> next() override {
    const uint64_t count = job_.frames.value_or(stdin_ ? UINT64_MAX : 1);
    if (frames_ == count)
      return std::nullopt;
    Tick tick = {.clock = {frames_, double(frames_) / job_.rate, 1 / job_.rate,
                           progressOf(frames_, job_.frames.value_or(1))},
                 .mayBeLast = stdin_ || frames_ + 1 == count};
    size_t needed = 0, got = 0;
    for (const wiring::Wiring::Input &input : wiring_.inputs) {
      Frame &frame =
          tick.inputs.emplace_back(isStreamed(input) ? Frame(input.frame.info) : input.frame);
      if (!isStreamed(input))
        continue;
      got += got == needed ? stdin_.value().read(frame.bytes()) : 0;
      needed += frame.bytes().size();
      if (wiring_.flipsFiles)
        frame = media::flipped(frame);
    }
    if (got < needed && (got > 0 || frames_ == 0 || job_.frames))
      refuseShortStream(needed, got);
    fraction = job_.frames ? double(frames_ + 1) / double(count) : 0;
    ++frames_;
    return got < needed ? std::nullopt : std::optional(std::move(tick));
  }

private:
  static bool isStreamed(const wiring::Wiring::Input &input) { return !input.frame.owner; }

  [[noreturn]] void refuseShortStream(size_t needed, size_t got) const {
    std::vector<std::string> planes;
    for (const wiring::Wiring::Input &input : wiring_.inputs)
      if (isStreamed(input))
        planes.push_back(std::to_string(input.frame.info.image.bytes()) + " for " + input.subject);
    refuse("stdin ended after " + counted(frames_, "whole frame") +
           (job_.frames ? " of " + std::to_string(*job_.frames) : "") + ": the next needs " +
           counted(needed, "byte") + " (" + io::listed(planes) + "), got " + std::to_string(got));
  }

  const Job &job_;
  const wiring::Wiring &wiring_;
  std::optional<io::InputFile> stdin_;
  uint64_t frames_ = 0;
};

} // namespace

Follower::Follower(SourcePtr source) : source_(std::move(source)) {
  std::optional<Frame> first = source_->next();
  if (!first)
    refuse(source_->clip.name + " has no frame to show");
  current_ = std::move(*first);
  upcoming_ = source_->next();
}

bool Follower::follow(double time) {
  const Clip &clip = source_->clip;
  const double nearest = clip.origin + time + std::min(0.49 / clip.rate, 0.05);
  while (upcoming_ && upcoming_->info.time <= nearest)
    current_ = std::exchange(upcoming_, source_->next()).value();
  return upcoming_ || current_.info.time + current_.info.duration > nearest;
}

TimelinePtr following(const Host &host, const std::vector<Opener> &inputs,
                      const std::optional<Clip> &soundtrack, bool isFilm) {
  return std::make_unique<Following>(host, inputs, soundtrack, isFilm);
}

TimelinePtr streaming(const Host &host, const wiring::Wiring &wiring) {
  return std::make_unique<Streaming>(host.job, wiring);
}

} // namespace glslcl::render
