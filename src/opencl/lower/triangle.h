// Builds the code that tests whether a triangle covers a pixel, clips it, and interpolates its
// varyings there. Every pixel tests every triangle, so a host needs no kernel but the two stages.
#pragma once

#include "opencl/lower/interpolator.h"

namespace glslcl::opencl {

// Edges are tested in homogeneous window coordinates, so a vertex behind the eye needs no clipping.
class Triangle final : public Interpolator {
public:
  // Builds a loop over the draw's triangles, in order. `centre` is the pixel's, as a vec2.
  static void forEach(const Entry &entry, Expr centre, llvm::function_ref<void(Triangle &)> visit);

  Expr primitiveId() const override { return index_; }
  Expr coversPixel() const;
  Expr isFrontFacing() const override { return orientation_ > 0; }

  // Computes the pixel's barycentric weights. Call it before any of the functions below.
  void weigh();
  Expr isUnclipped() const;
  Expr depth() const override;
  Expr inverseW() const override;
  Value *varying(const ir::InterfaceLeaf &leaf, unsigned word) const override;

private:
  struct Corner {
    VertexBuffer::Vertex vertex;
    Expr x, y, w, scale; // in subpixels, the window position is (x, y) / w
    Expr dx, dy;         // x and y relative to the pixel's centre
  };

  Triangle(const Entry &entry, const VertexBuffer &buffer, Expr index, Expr centre);
  Corner corner(const Entry &entry, Expr vertexIndex, Expr centre) const;
  Expr read(const Corner &corner, unsigned word, Scalar scalar = Scalar::Float) const;
  Expr total(Expr Corner::*factor) const;
  Expr weights(Expr Corner::*factor) const;
  Expr blend(Value *weights, llvm::function_ref<Expr(const Corner &)> valueAt) const;

  Code &code_;
  const VertexBuffer &buffer_;
  Expr index_, orientation_;
  llvm::SmallVector<Corner, 3> corners_;
  Value *edges_ = nullptr; // the edge functions at the pixel, each opposite its corner
  Value *perspective_ = nullptr, *linear_ = nullptr;
};

} // namespace glslcl::opencl
