// A draw that covers the viewport, as one pixel sees it. Every varying is a plane.
#pragma once

#include "opencl/lower/stage.h"

namespace glslcl::opencl {

class Planes {
public:
  Planes(const Entry &entry, Expr centre); // the pixel's, as a vec2

  Expr isFrontFacing() const { return at(kFacingWord) > 0; }
  Expr depth() const { return clamp(at(kDepthWord) * 0.5 + 0.5, 0, 1); }
  Expr inverseW() const { return at(kScaleWord); }
  // The value of a varying that starts at this word of a vertex.
  Value *varying(const ir::InterfaceLeaf &leaf, unsigned word) const;

private:
  Expr read(unsigned word, size_t field, Scalar scalar = Scalar::Float) const;
  Expr at(unsigned word) const;

  const Lowering &lowering_;
  Code &code_;
  unsigned resource_;
  uint32_t mirror_, mirrorBytes_;
  Expr centre_;
};

} // namespace glslcl::opencl
