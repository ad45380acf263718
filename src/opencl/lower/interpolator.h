// Gives a fragment shader its inputs at one pixel of one primitive. Each way of finding a draw's
// pixels has its own: planes.h, tiles.h and triangle.h.
#pragma once

#include "opencl/lower/stage.h"

namespace glslcl::opencl {

class Interpolator {
public:
  virtual Expr isFrontFacing() const = 0;
  virtual Expr primitiveId() const = 0;
  virtual Expr depth() const = 0;
  virtual Expr inverseW() const = 0;
  virtual Value *pointCoordinate() const { return nullptr; } // null if there are no points
  // The value of a varying that starts at this word of a vertex.
  virtual Value *varying(const ir::InterfaceLeaf &leaf, unsigned word) const = 0;

protected:
  ~Interpolator() = default;
};

} // namespace glslcl::opencl
