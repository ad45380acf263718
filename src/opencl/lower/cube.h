// The faces of a cube map (OpenGL 4.6, table 8.19).
#pragma once

#include "opencl/lower/code.h"

namespace glslcl::opencl {

class CubeFace {
public:
  static CubeFace hitBy(Code &code, Expr direction);
  static CubeFace numbered(Code &code, Expr index);

  Expr index() const; // 0 to 5
  // Converts a direction to the face's coordinates (sc, tc, ma), and back. ma is positive towards
  // the face.
  Expr project(Expr direction) const;
  Expr unproject(Expr sc, Expr tc, Expr ma) const;

private:
  CubeFace(Code &code, Expr isX, Expr isY, Expr isNegative)
      : code_(code), isX_(isX), isY_(isY), isNegative_(isNegative) {}
  Expr flipped(Expr value) const { return select(isNegative_, -value, value); }

  Code &code_;
  Expr isX_, isY_, isNegative_;
};

} // namespace glslcl::opencl
