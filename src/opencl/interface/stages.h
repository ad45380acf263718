// Describes the data of a draw: vertex attributes, the vertices that pass between the two kernels,
// and colour outputs.
#pragma once

#include "glsl/ir/layout.h"
#include "glsl/ir/system_values.h"

namespace glslcl::opencl {

// The layout of a vertex in 32-bit words, as the vertex kernel hands it to the fragment kernel. The
// first five words are x, y, w, a positive scale, and z. The position has been multiplied by the
// scale. Then x and y run from 0 to w across the viewport, and so does z from the near plane to the
// far one. The scale makes w exactly 1, unless the vertex is far outside the viewport or behind the
// eye.
constexpr unsigned kMaxDistances = 8;
constexpr unsigned kClipWWord = 2, kScaleWord = 3, kDepthWord = 4;
constexpr unsigned kFacingWord = 0;    // only in planes; positive for a front face
constexpr float kSubpixels = 256;      // vertices snap to these, as on graphics hardware
constexpr unsigned kOutsideWord = 5;   // a bit for each distance from kNearWord on; 1 if negative
constexpr unsigned kNearWord = 6;      // the distances from the near plane and the far one
constexpr unsigned kPointSizeWord = 6; // in their place, for the runtime, which clips by depth
constexpr unsigned kClipWord = 8; // the varyings start here instead, unless Drawing::hasDistances
constexpr unsigned kCullWord = kClipWord + kMaxDistances;
constexpr unsigned kDistancesEnd = kCullWord + kMaxDistances;

inline bool isFlat(const ir::InterfaceLeaf &varying) {
  return varying.interpolation == ir::Interpolation::Flat ||
         varying.type->scalar() != ir::Scalar::Float;
}
bool isVertexAttribute(ir::Stage stage, const ir::Global &global);
// An output of index 1 is not one: it only feeds a blend factor.
bool isColorOutput(ir::Stage stage, const ir::Global &global);

} // namespace glslcl::opencl
