// Builds the operations on a 2D image that is passed as an OpenCL image2d_t instead of a buffer.
#pragma once

#include "opencl/lower/sampler.h"

namespace glslcl::opencl {

class ImageObject {
public:
  // OpenCL lets a kernel address an image either by fractions or by whole texels, but not both
  // ways. Whole texels are faster.
  enum Addressing : uint8_t { ByFraction, ByTexel };
  static Addressing addressingFor(const Lowering &lowering, unsigned resource,
                                  const ir::Inst &lookup);

  ImageObject(const ImageContext &context, unsigned resource, Addressing addressing);

  Expr sample(const Lookup &lookup) const;
  Expr gather(const Lookup &lookup, unsigned component) const;
  Expr fetch(const TexelPosition &position, Value *inside) const;
  void store(const TexelPosition &position, Value *inside, Value *texel) const;

private:
  Expr sideOf(unsigned axis) const;
  Expr centreOf(Expr texel, unsigned axis) const;
  Expr texelAt(const Lookup &lookup, unsigned axis, double shift) const;
  Expr read(Value *x, Value *y, uint64_t sampler) const;

  Code &code_;
  Surface surface_;
  Addressing addressing_;
  bool snaps_;       // it must pick the texels that a buffer would
  uint64_t sampler_; // HardwareSampler bits
};

} // namespace glslcl::opencl
