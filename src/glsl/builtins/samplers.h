// What the texture functions share: the sampler types, and the parameters that a shape implies.
#pragma once

#include "glsl/builtins/family.h"

namespace glslcl::glsl {

inline constexpr Availability kSamplerFunctions = since(130, 300);

// The 33 types of a kind and, for ir::Type::Sampler, the 7 shadow types.
inline llvm::SmallVector<const ir::Type *, 40> samplerTypes(ir::Types &types, ir::Type::Kind kind) {
  llvm::SmallVector<const ir::Type *, 40> all;
  for (ir::ImageShape shape : ir::imageShapes()) {
    for (ir::Scalar scalar : scalarsIn(kTexels))
      all.push_back(types.opaque(kind, scalar, shape));
    shape.shadow = kind == ir::Type::Sampler && !shape.multisample && shape.dim != ir::Dim::D3 &&
                   shape.dim != ir::Dim::Buffer;
    if (shape.shadow)
      all.push_back(types.opaque(kind, ir::Scalar::Float, shape));
  }
  return all;
}

// The coordinates without the layer, which is what gradients and offsets apply to.
inline unsigned directionComponents(ir::ImageShape shape) {
  return shape.sampleCoordinates() - shape.arrayed;
}

inline BuiltinParam texelOffsetParam(ir::Types &types, ir::ImageShape shape) {
  return {.name = "offset",
          .type = types.vector(ir::Scalar::Int, directionComponents(shape)),
          .rule = BuiltinParam::Constant,
          .low = limits::kMinTexelOffset,
          .high = limits::kMaxTexelOffset};
}

inline ir::Expr firstComponents(ir::Expr vector, unsigned count) {
  static constexpr unsigned kInOrder[] = {0, 1, 2, 3};
  return count == vector.type()->count() ? vector : vector.swizzle({kInOrder, count});
}

} // namespace glslcl::glsl
