// Computes a pixel's inputs for a draw that covers the whole viewport. Each varying is then a
// linear function of the pixel's position (a Plane), so no triangles need to be tested.
#pragma once

#include "opencl/lower/interpolator.h"

namespace glslcl::opencl {

class Planes final : public Interpolator {
public:
  Planes(const Entry &entry, Expr centre); // `centre` is the pixel's centre, as a vec2

  Expr isFrontFacing() const override { return at(kFacingWord) > 0; }
  Expr primitiveId() const override { return code_.u32(0); }
  Expr depth() const override { return clamp(at(kDepthWord), 0, 1); }
  Expr inverseW() const override { return at(kScaleWord); }
  Value *varying(const ir::InterfaceLeaf &leaf, unsigned word) const override;

private:
  Expr read(unsigned word, size_t field, Scalar scalar = Scalar::Float) const;
  Expr at(unsigned word) const;

  const Lowering &lowering_;
  Code &code_;
  unsigned resource_;
  uint32_t copy_, copyBytes_;
  Expr centre_;
};

} // namespace glslcl::opencl
