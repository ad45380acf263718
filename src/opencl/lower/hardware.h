// Builds the operations on a 2D image that is passed as an OpenCL image2d_t instead of a buffer.
#pragma once

#include "opencl/lower/sampler.h"

namespace glslcl::opencl {

class ImageObject {
public:
  ImageObject(const ImageContext &context, unsigned resource);

  Expr sample(const Lookup &lookup) const;
  Expr gather(const Lookup &lookup, unsigned component) const;
  Expr fetch(const TexelPosition &position, Value *inside) const;
  void store(const TexelPosition &position, Value *inside, Value *texel) const;

private:
  uint64_t samplerBits() const;
  Expr sideOf(unsigned axis) const;
  Expr centreOf(Expr texel, unsigned axis) const;
  Expr read(Value *x, Value *y, uint64_t sampler) const;

  const Lowering &lowering_;
  Code &code_;
  const Resource &resource_;
  Surface surface_;
};

} // namespace glslcl::opencl
