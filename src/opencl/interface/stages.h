// What passes into, between and out of the stages of a draw.
#pragma once

#include "glsl/ir/layout.h"
#include "glsl/ir/system_values.h"

namespace glslcl::opencl {

// The words of a vertex, as the vertex kernel hands it to the fragment kernel. It starts with its
// position times a positive scale: x and y from 0 to w across the viewport, w, the scale, and z.
// The scale makes w exactly 1, unless the vertex is far outside or behind the eye.
constexpr unsigned kMaxDistances = 8;
constexpr unsigned kClipWWord = 2, kScaleWord = 3, kDepthWord = 4;
constexpr unsigned kFacingWord = 0;  // only among planes: positive if the front is seen
constexpr float kSubpixels = 256;    // vertices snap to these, as on graphics hardware
constexpr unsigned kOutsideWord = 5; // a bit for each negative distance, from the near plane's on
constexpr unsigned kNearWord = 6;    // the distances from the near plane and the far one
constexpr unsigned kClipWord = 8;
constexpr unsigned kCullWord = kClipWord + kMaxDistances;
constexpr unsigned kVaryingsWord = kCullWord + kMaxDistances; // four words a location

inline bool isFlat(const ir::InterfaceLeaf &varying) {
  return varying.interpolation == ir::Interpolation::Flat ||
         varying.type->scalar() != ir::Scalar::Float;
}
bool isVertexAttribute(ir::Stage stage, const ir::Global &global);
// There is no blending, so an output of index 1 goes nowhere.
bool isColorOutput(ir::Stage stage, const ir::Global &global);

} // namespace glslcl::opencl
