// Follows OpenGL 4.6, section 8.14, for one level of a 2D image.
#include "opencl/convolution/lookups.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace glslcl::opencl::conv {

using ir::Op;
using ir::Scalar;

namespace {

// Graphics hardware resolves 1/256 of a texel, so a sample may move by half of that.
constexpr double kSampleSlack = 1.0 / 512;
constexpr int kElsewhere = -2; // where a tap wraps around, which no Edge does

} // namespace

Id Lookups::wrapped(Id texel, int size, Wrap wrap) {
  if (!terms_[texel].isKnown())
    return kUnknown;
  Id &result = wrapped_[{texel, size, wrap}];
  if (result == kUnknown)
    result = terms_.tabulate(Scalar::Int, terms_.axesOf(texel), [&](const Position &at) {
      const int index = int(terms_.bitsAt(texel, at)), nearest = std::clamp(index, 0, size - 1);
      return index == nearest || wrap == Wrap::Clamp ? nearest
             : wrap == Wrap::Border                  ? kOutside
                                                     : kElsewhere;
    });
  return result;
}

Lookups::Point Lookups::inside(unsigned image, Point texel) {
  for (unsigned axis = 0; axis < 2; ++axis)
    texel[axis] = wrapped(texel[axis], images_[image].size[axis], Wrap::Border);
  return texel;
}

Lookups::Texel Lookups::fetch(unsigned image, Point texel) {
  const auto [x, y] = inside(image, texel);
  Texel result;
  for (unsigned component = 0; component < 4; ++component)
    result[component] = terms_.tap(Term::Tap, image, component, x, y);
  return result;
}

Lookups::Footprint Lookups::footprint(Id coordinate, int size, Way way) {
  const auto [found, isNew] = footprints_.try_emplace({coordinate, size, way});
  Footprint &result = found->second;
  if (!isNew || !terms_[coordinate].isKnown())
    return result;
  const auto positionAt = [&](const Position &at) {
    const double position = terms_.valueAt(coordinate, at) * size - (way == Way::Nearest ? 0 : 0.5);
    if (!(std::abs(position) < 1 << 24))
      throw Mismatch{"it samples far outside an image"};
    return position;
  };
  double least = 1, most = -1; // of the weights
  const unsigned axes = terms_.axesOf(coordinate);
  result.texel = terms_.tabulate(Scalar::Int, axes, [&](const Position &at) {
    const double position = positionAt(at), texel = std::floor(position + kSampleSlack);
    least = std::min(least, position - texel);
    most = std::max(most, position - texel);
    return int(texel);
  });
  const double middle = (least + most) / 2, rounded = std::round(middle * 64) / 64;
  if (way != Way::Linear) {
    result.weight = 0;
    if (least < kSampleSlack) // rounding decides which texel it takes
      result.texel = kUnknown;
  } else if (most - least < 2 * kSampleSlack) {
    const bool isRound = most - rounded < kSampleSlack && rounded - least < kSampleSlack;
    result.weight = isRound ? rounded : middle;
  }
  if (way == Way::Linear)
    result.position = terms_.tabulate(Scalar::Float, axes, [&](const Position &at) {
      return std::bit_cast<uint32_t>(float(positionAt(at)));
    });
  return result;
}

Id Lookups::tap(unsigned image, unsigned component, Point texel, Point offset, Pair step) {
  const SamplerDescriptor &sampler = samplers_[image];
  for (unsigned axis = 0; axis < 2; ++axis) {
    if (sampler.wrap[axis] == Wrap::Border &&
        (sampler.border[component] != 0 || component >= images_[image].format->channels()))
      return kUnknown;
    const Id shift = terms_.apply(Op::Add, Scalar::Int, {offset[axis], terms_.integer(step[axis])});
    texel[axis] = wrapped(terms_.apply(Op::Add, Scalar::Int, {texel[axis], shift}),
                          images_[image].size[axis], sampler.wrap[axis]);
  }
  return terms_.tap(Term::Tap, image, component, texel[0], texel[1]);
}

Lookups::Texel Lookups::sample(unsigned image, Point position, Point offset) {
  const SamplerDescriptor &sampler = samplers_[image];
  const Way way = sampler.magFilter == Filter::Linear ? Way::Linear : Way::Nearest;
  const Footprint x = footprint(position[0], images_[image].size[0], way),
                  y = footprint(position[1], images_[image].size[1], way);
  Texel result = {};
  if (sampler.minFilter != sampler.magFilter || sampler.mipFilter != MipFilter::None)
    return result;
  const bool isPlain = sampler.wrap[0] == Wrap::Clamp && sampler.wrap[1] == Wrap::Clamp &&
                       terms_.numberOf(offset[0]) == 0 && terms_.numberOf(offset[1]) == 0;
  for (unsigned component = 0; component < 4; ++component) {
    if (!x.weight || !y.weight) {
      if (isPlain)
        result[component] = terms_.tap(Term::FilteredTap, image, component, x.position, y.position);
      continue;
    }
    // A filter whose weights never change is itself a small convolution.
    for (const Pair step : {Pair{0, 0}, {1, 0}, {0, 1}, {1, 1}}) {
      const double weight =
          (step[0] ? *x.weight : 1 - *x.weight) * (step[1] ? *y.weight : 1 - *y.weight);
      if (weight == 0)
        continue;
      Id part = tap(image, component, {x.texel, y.texel}, offset, step);
      if (weight != 1)
        part = terms_.apply(Op::Mul, Scalar::Float, {part, terms_.real(weight)});
      result[component] =
          step == Pair{} ? part : terms_.apply(Op::Add, Scalar::Float, {result[component], part});
    }
  }
  return result;
}

Lookups::Texel Lookups::gather(unsigned image, Point position, Point offset, unsigned component) {
  const Point first = {footprint(position[0], images_[image].size[0], Way::Gather).texel,
                       footprint(position[1], images_[image].size[1], Way::Gather).texel};
  const auto at = [&](Pair step) { return tap(image, component, first, offset, step); };
  return {at({0, 1}), at({1, 1}), at({1, 0}), at({0, 0})};
}

} // namespace glslcl::opencl::conv
