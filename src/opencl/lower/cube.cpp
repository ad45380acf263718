// Choosing a cube map's face, and the coordinates on it.
#include "opencl/lower/cube.h"

namespace glslcl::opencl {

// A tie goes to z, then to y, as on graphics hardware.
CubeFace CubeFace::hitBy(Code &code, Expr direction) {
  Expr size = direction.apply(Op::Abs);
  Expr x = size[0], y = size[1], z = size[2];
  Expr isX = x > max(y, z);
  Expr isY = (!isX) & (y > z);
  Expr major = select(isX, direction[0], select(isY, direction[1], direction[2]));
  return {code, isX, isY, major < 0};
}

CubeFace CubeFace::numbered(Code &code, Expr index) {
  Expr axis = index >> 1;
  return {code, equal(axis, 0), equal(axis, 1), equal(index & 1, 1)};
}

Expr CubeFace::index() const {
  return select(isX_, 0, select(isY_, 2, code_.u32(4))) + isNegative_.to(Scalar::Uint);
}

Expr CubeFace::project(Expr direction) const {
  Expr x = direction[0], y = direction[1], z = direction[2];
  return code_(
      code_.vector({select(isY_, x, flipped(select(isX_, -z, x))), select(isY_, flipped(z), -y),
                    flipped(select(isX_, x, select(isY_, y, z)))}));
}

Expr CubeFace::unproject(Expr sc, Expr tc, Expr ma) const {
  Expr major = flipped(ma), s = flipped(sc);
  return code_(code_.vector({select(isX_, major, select(isY_, sc, s)), select(isY_, major, -tc),
                             select(isX_, -s, select(isY_, flipped(tc), major))}));
}

} // namespace glslcl::opencl
