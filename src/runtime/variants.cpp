#include "runtime/variants.h"

#include <algorithm>

namespace glslcl::runtime {

using namespace std::chrono_literals;
using opencl::Specialization;

namespace {

// How long a value must stay the same before a kernel is built for it. A driver that compiles at
// the first launch delays one frame for each kernel, which pays off only in a long run.
constexpr std::chrono::milliseconds kSteadyTime = 500ms, kSteadyTimeIfLaunchCompiles = 20s;
constexpr uint64_t kLaunchesBeforeBuild = 8, kLaunchesBeforeTrial = 100;
constexpr size_t kMostBackgroundBuilds = 12;

} // namespace

Variants::Variants(ContextImpl &context, const compiler::LinkedStage &stage,
                   opencl::KernelOptions options, const opencl::BlockCopies &copies)
    : context_(context), stage_(stage), options_(std::move(options)),
      specializer_(stage.interface, copies) {}

void Variants::pinOutputs() {
  if (std::exchange(options_.pinsOutputs, true))
    return;
  trial_.reset();
  pending_.reset();
  started_.clear();
  variants_.clear();
  current_ = onTrial_ = nullptr;
}

bool Variants::suits(const Variant &variant) const {
  return state_.keeps(variant.promises) &&
         std::ranges::includes(objects_.allowed, variant.promises.imageObjects) &&
         std::ranges::includes(objects_.allowed, variant.promises.possibleObjects);
}

void Variants::pickBest() {
  const auto rank = [&](const Variant &variant) {
    return std::tuple(std::ranges::equal(variant.promises.imageObjects, objects_.wanted),
                      variant.promises.words.size(), variant.promises.aliasClasses.size());
  };
  current_ = nullptr;
  for (Variant &variant : variants_)
    if (suits(variant) && (!current_ || rank(variant) > rank(*current_)))
      current_ = &variant;
}

opencl::KernelOptions Variants::optionsFor(Specialization promises) const {
  opencl::KernelOptions options = options_;
  options.known = std::move(promises);
  return options;
}

// A kernel that uses an image object has its sampler state compiled in, or its format if it writes
// the image. So an object is promised only if those are promised too.
Specialization Variants::withObjects(Specialization promises) const {
  for (const unsigned index : objects_.allowed) {
    const opencl::Resource &resource = stage_.interface.resources[index];
    const auto knows = [&](size_t field) {
      return promises.words.contains(resource.descriptor + field);
    };
    if (!knows(offsetof(opencl::ImageDescriptor, levels)) ||
        !knows(resource.writes ? offsetof(opencl::ImageDescriptor, format)
                               : sizeof(opencl::ImageDescriptor)))
      continue;
    if (llvm::is_contained(objects_.wanted, index))
      promises.imageObjects.push_back(index);
    if (!resource.writes)
      promises.possibleObjects.push_back(index);
  }
  return promises;
}

const BuiltKernel &Variants::choose(const LaunchState &state, const ObjectChoice &objects) {
  if (current_ && (!options_.optimize || (state == state_ && objects == objects_)))
    return current_->built;
  Specialization promises;
  if (options_.optimize) {
    state_ = state;
    objects_ = objects;
    const Moment now = std::chrono::steady_clock::now();
    specializer_.observe(state, now);
    pickBest();
    if (current_ && context_.settings.tuning != Tuning::Eager)
      return current_->built;
    promises = withObjects(context_.settings.tuning == Tuning::Eager
                               ? specializer_.steady(now, false, [](auto) { return true; })
                               : specializer_.essential());
    if (current_ && current_->promises == promises)
      return current_->built;
    current_ = nullptr; // in case the build fails
  }
  BuiltKernel built = buildKernel(context_, stage_, optionsFor(promises));
  specializer_.noteBuilt(promises);
  lookedAhead_ = std::chrono::steady_clock::now();
  current_ = &variants_.emplace_back(Variant{std::move(promises), std::move(built)});
  return current_->built;
}

std::vector<unsigned> Variants::foreseeFiltering(const LaunchState &state) const {
  Specializer ahead = specializer_;
  ahead.observe(state, std::chrono::steady_clock::now());
  return filteredResourcesOf(context_, stage_, optionsFor(ahead.essential()));
}

// If the current kernel never reads a value, that value does not justify building another kernel.
Specialization Variants::steadyPromises(Moment since, bool onlyUnchanged) const {
  return withObjects(specializer_.steady(since, onlyUnchanged, [&](opencl::ByteRange bytes) {
    return current_->promises.words.contains(bytes.begin) ||
           llvm::any_of(current_->built.generated.bytesRead, [&](opencl::ByteRange read) {
             return read.begin < bytes.end && bytes.begin < read.end;
           });
  }));
}

bool Variants::startBuild(const Specialization &promises) {
  if (started_.size() >= kMostBackgroundBuilds || llvm::is_contained(started_, promises) ||
      llvm::any_of(variants_, [&](const Variant &known) { return known.promises == promises; }))
    return false;
  started_.push_back(promises);
  specializer_.noteBuilt(promises);
  pending_.emplace(context_, stage_, optionsFor(promises));
  return true;
}

void Variants::startTrial() {
  if (current_->built.isMeasured || current_->built.generated.alternatives.empty())
    return;
  trial_.emplace(context_, stage_, optionsFor(current_->promises), current_->built);
  onTrial_ = current_;
}

void Variants::finishWork(bool waits) {
  if (pending_ && (waits || pending_->isReady())) {
    if (std::optional<BuiltKernel> built = pending_->take())
      variants_.push_back({started_.back(), std::move(*built)});
    pending_.reset();
    pickBest();
  }
  if (!trial_)
    return;
  if (waits)
    trial_->wait();
  if (std::optional<BuiltKernel> winner = trial_->winner()) {
    onTrial_->built = std::move(*winner);
    trial_.reset();
  }
}

Trial *Variants::advance() {
  if (!options_.optimize)
    return nullptr;
  finishWork(false);
  if (trial_ && onTrial_ == current_)
    return trial_->nextRunner() ? &*trial_ : nullptr;
  if (++current_->launches < kLaunchesBeforeBuild || pending_ ||
      context_.settings.tuning != Tuning::Background)
    return nullptr;
  const bool stalls = context_.device.compilesAtFirstLaunch;
  const Moment now = std::chrono::steady_clock::now();
  const Moment since = now - (stalls ? kSteadyTimeIfLaunchCompiles : kSteadyTime);
  if (lookedAhead_ > since)
    return nullptr;
  lookedAhead_ = now;
  if (startBuild(steadyPromises(since, stalls)) || stalls)
    return nullptr;
  // If the kernel on trial is no longer in use, a trial of the current one replaces it, but only
  // once the old trial's builds have finished.
  if (current_->launches >= kLaunchesBeforeTrial && (!trial_ || trial_->nextRunner()))
    startTrial();
  return nullptr;
}

bool Variants::settle() {
  if (!current_ || !options_.optimize || context_.settings.tuning == Tuning::Off)
    return true;
  const Variant *before = current_;
  finishWork(true);
  if (startBuild(steadyPromises(std::chrono::steady_clock::now(), false)))
    finishWork(true);
  // The next launch tells other stages which form this kernel wants its images in, so they may
  // change too.
  if (current_ != before)
    return false;
  if (trial_ && onTrial_ != current_)
    trial_.reset();
  if (!trial_ && context_.settings.tuning == Tuning::Background)
    startTrial();
  return !trial_;
}

} // namespace glslcl::runtime
