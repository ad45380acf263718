// Lookups that keep their place among the texels, along one axis or both.
#pragma once

#include "opencl/lower/code.h"
#include "opencl/lower/lower.h"

namespace glslcl::opencl {

// The position `weight` of the way from the centre of `texel` to that of the next.
struct AlignedTap {
  // Builds `(float(texel) + (0.5 + weight)) / float(textureSize(handle, 0)[axis])`.
  Value *coordinate(ir::Builder &builder, Value *handle, unsigned axis) const;
  // Recognises the same in a lookup's coordinate. The texel is null if it has another form.
  static AlignedTap of(const ir::Inst &lookup, unsigned axis);

  Value *texel = nullptr; // an int, before wrapping
  float weight = 0;
};

// Whether enough is known of a resource for its lookups to take aligned taps.
bool alignsTaps(const Lowering &lowering, unsigned texture);

// The textures that gain from the texture unit: a lookup reads between their texels, or many read
// several channels. Needs code that still has its handles.
std::vector<unsigned> filteredTextures(const Lowering &lowering);

} // namespace glslcl::opencl
