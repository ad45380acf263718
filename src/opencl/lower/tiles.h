// Builds the code that walks a tile's list of primitives (see interface/draw.h), finds the pixels
// that each covers, and interpolates its varyings there.
//
// A work-group shades a tile. Its invocations form a block, and each owns the pixels at its own
// place in every block of the tile. So one invocation sees all the fragments of a pixel, in order.
// On a GPU the block is the whole tile. On a CPU it is one vector, which steps through the part of
// the tile that a primitive's box covers.
#pragma once

#include "opencl/lower/draw_state.h"
#include "opencl/lower/interpolator.h"

namespace glslcl::opencl {

class TileWalk final : public Interpolator {
public:
  // Declares the block as the shader's work-group.
  TileWalk(const Entry &entry, const DrawStateCode &state);

  // `shade` runs where the pixel, an ivec2, is covered, or where any in its quad is if need be.
  using Shade = llvm::function_ref<void(Expr pixel, Expr covered)>;
  void forEachFragment(Shade shade);

  Expr isFrontFacing() const override;
  Expr primitiveId() const override;
  Expr depth() const override { return clamp(at(offsetof(Primitive, depth)), 0, 1); }
  Expr inverseW() const override { return at(offsetof(Primitive, inverseW)); }
  Value *pointCoordinate() const override { return code_.vector({weight(0), weight(1)}); }
  Value *varying(const ir::InterfaceLeaf &leaf, unsigned word) const override;

private:
  Expr list(size_t field) const;
  Expr read(Code &code, Value *word, Scalar scalar) const;
  Expr field(Code &code, size_t byte, Scalar scalar, unsigned count = 1) const;
  Expr vertexWord(unsigned corner, Value *word, Scalar scalar = Scalar::Float) const;
  Code &outside() const { return outsideLoops_ ? *outsideLoops_ : code_; }

  void forEachBit(Expr word, llvm::function_ref<void(Expr)> visit);
  Expr edgesAt(Expr pixel) const;
  void visitPixel(Shade shade);
  void visitBlocks(Shade shade);
  void shadeIfCovered(Expr pixel, Expr margin, Expr edges, Shade shade);
  Expr isUnclipped() const;

  Expr at(size_t plane) const;
  Expr weight(unsigned index) const;
  Expr linearWeight(unsigned index) const;

  const Entry &entry_;
  Code &code_;
  Value *memory_;
  unsigned side_;
  std::array<unsigned, 2> block_;
  Expr tile_, place_, low_, high_; // `place_` is in the block; the last two bound what may change

  // Of the primitive and the pixel in hand.
  Expr index_, distance_;
  // Builds what is the same for all of a primitive's pixels, ahead of the loops over them.
  mutable std::optional<Code> outsideLoops_;
};

} // namespace glslcl::opencl
