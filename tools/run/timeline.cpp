// Follows one input's timestamps, or joins two inputs with a transition.
#include "run/timeline.h"

#include "run/interrupt.h"
#include "run/text.h"

#include <algorithm>

namespace glslcl::run {
namespace {

constexpr double kDefaultOverlap = 1; // in seconds

} // namespace

Timeline::Timeline(const Job &job, std::vector<Feed *> feeds, bool joins)
    : job_(job), feeds_(std::move(feeds)), joins_(joins), rate_(job.framesPerSecond) {
  if (const auto first = std::ranges::find_if(feeds_, std::identity()); first != feeds_.end()) {
    leader_ = *first;
    rate_ = leader_->frameRate;
    length_ = leader_->length;
  }
  if (!joins_) {
    if (job.media.duration && leader_)
      length_ = length_ > 0 ? std::min(length_, *job.media.duration) : *job.media.duration;
    return;
  }
  // A picture lasts only as long as the transition.
  overlap_ = job.media.duration.value_or(kDefaultOverlap);
  const Feed *from = feeds_[0], *to = feeds_[1];
  const double before = !from ? overlap_ : from->clip ? from->clip->exactLength() : from->length;
  if (before + 0.5 / rate_ < overlap_)
    refuse("the first clip lasts " + printed("%.3g", before) + " s, which is less than the " +
           printed("%.3g", overlap_) + " s of the transition; give a shorter --duration");
  start_ = std::max(before - overlap_, 0.0);
  length_ = start_ + std::max(overlap_, to ? to->length : 0);
}

std::optional<files::Moment> Timeline::nextMoment() {
  if (Feed *first = joins_ ? feeds_[0] : leader_) {
    if (const std::optional<files::Moment> moment = first->upcoming()) {
      first->advance();
      ownStart_ = moment->time + moment->duration;
      return moment;
    }
    if (!joins_)
      return std::nullopt;
  }
  const files::Moment moment = {ownStart_ + double(ownFrames_++) / rate_, 1 / rate_};
  if (joins_ && moment.time + 0.5 / rate_ > start_ + overlap_ &&
      !(feeds_[1] && feeds_[1]->follow(moment.time - start_)))
    return std::nullopt;
  return moment;
}

double Timeline::progressAt(const files::Moment &moment) const {
  if (joins_)
    return std::clamp((moment.time - start_) / overlap_, 0.0, 1.0);
  if (job_.frames > 1U)
    return double(frames_) / double(*job_.frames - 1);
  const double lastTime = length_ - 1 / rate_;
  return job_.frames || lastTime < 0.5 / rate_ ? 0.5 : std::min(moment.time / lastTime, 1.0);
}

std::optional<Timeline::Tick> Timeline::next() {
  const bool isAtLimit = frames_ == job_.frames.value_or(leader_ ? UINT64_MAX : 1);
  const std::optional<files::Moment> moment = isAtLimit ? std::nullopt : nextMoment();
  const bool isTooLate = moment && !joins_ && leader_ && frames_ > 0 && job_.media.duration &&
                         moment->time + 0.5 / rate_ > *job_.media.duration;
  isCutShort_ = isAtLimit || isTooLate || interruption();
  if (!moment || isCutShort_)
    return std::nullopt;
  for (size_t input = 0; input < feeds_.size(); ++input)
    if (Feed *feed = feeds_[input]; feed && feed != (joins_ ? feeds_[0] : leader_))
      feed->follow(moment->time - (input == 1 ? start_ : 0));
  const double step = frames_ == 0 ? moment->duration : moment->time - last_.time;
  const Tick tick = {*moment, {frames_, moment->time, step, progressAt(*moment)}};
  last_ = *moment;
  ++frames_;
  return tick;
}

double Timeline::fraction() const {
  return std::max(job_.frames ? double(frames_) / double(*job_.frames) : 0,
                  length_ > 0 ? (last_.time + last_.duration) / length_ : 0);
}

void Timeline::describeSound(files::WriteOptions &options) const {
  options.fade = overlap_;
  for (size_t input = 0; input < feeds_.size(); ++input)
    if (const Feed *feed = feeds_[input];
        feed && feed->clip && (joins_ ? input < 2 : feed == leader_))
      options.clips.push_back({feed->clip, input == 1 ? start_ : 0});
}

} // namespace glslcl::run
