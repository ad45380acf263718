// Builds the code that applies a draw's scissor, blending and masks (see interface/draw.h).
#pragma once

#include "opencl/interface/draw.h"
#include "opencl/lower/parameters.h"

namespace glslcl::opencl {

class DrawStateCode {
public:
  DrawStateCode(Code &code, const Lowering &lowering);

  // If not, the kernel has no such state, and the conditions below are constants.
  bool isUsed() const { return isUsed_; }
  Expr corner(unsigned index) const; // the first or the last pixel that may change
  Expr mayChange(Expr pixel) const;
  Expr writesAnyOf(uint32_t channels) const;

  // What an output stores for the shader's `color`. `second` is the output of index 1, and
  // `destination` builds a load of the pixel.
  Expr merge(unsigned output, Expr color, Expr second,
             llvm::function_ref<Expr()> destination) const;

private:
  struct Colors {
    Expr source, second, destination, constant;
  };

  Expr blend(unsigned output, Colors colors) const;
  Expr weighted(Expr color, Expr factor, const Colors &colors) const;
  Expr blendBy(size_t rule, const Colors &colors) const;

  Code &code_;
  const Lowering &lowering_;
  Descriptor state_;
  bool isUsed_;
};

} // namespace glslcl::opencl
