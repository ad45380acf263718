// Aligned taps. A tap is one texel that a filter reads. A texture lookup is aligned along an axis
// if its coordinate is a whole texel index plus a constant fraction, so it can be addressed with
// integers. tune/taps.h finds such lookups, and this file defines the form that marks them.
#pragma once

#include "opencl/lower/code.h"
#include "opencl/lower/lower.h"

namespace glslcl::opencl {

// The position `weight` of the way from the centre of `texel` to that of the next.
struct AlignedTap {
  // Builds `(float(texel) + (0.5 + weight)) / float(textureSize(handle, 0)[axis])`.
  Value *coordinate(ir::Builder &builder, Value *handle, unsigned axis) const;
  // Recognises the expression that `coordinate` builds in a lookup's coordinate. Returns a null
  // `texel` if the coordinate has another form.
  static AlignedTap of(const ir::Inst &lookup, unsigned axis);

  Value *texel = nullptr; // an int, before wrapping
  float weight = 0;
};

// Whether both of the lookup's coordinates are aligned taps on a texel's centre.
bool isAtOneTexel(const ir::Inst &lookup);

// Whether the texture's lookups can use aligned taps. It must be a plain 2D sampler whose filter is
// known and whose level of detail does not matter.
bool alignsTaps(const Lowering &lowering, unsigned texture);

// The textures that the GPU's texture unit would read faster than our code does. Those are the ones
// that are sampled between texels, or from which many lookups read several channels. Must run
// before lowerHandles.
std::vector<unsigned> filteredTextures(const Lowering &lowering);

// A texture unit resolves 1/256 of a texel, so a position that is this close to a texel's edge or
// centre counts as on it.
constexpr double kSubtexel = 1.0 / 512;
// A pinned sample is moved only to a multiple of this, since every variant can do that cheaply.
constexpr double kPinnedWeightStep = 0.125;

// Whether the texture is known to be filtered linearly, so that a sample never jumps.
bool blendsTexels(const Lowering &lowering, unsigned texture);

// `floor(coordinate * size + shift)`, as an aligned tap or a texture unit would find it.
ir::Expr snappedTexel(ir::Expr coordinate, ir::Value *size, double shift);

} // namespace glslcl::opencl
