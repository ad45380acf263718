// Texture filtering in code, as OpenGL 4.6 defines it in sections 8.13 to 8.15 and 8.23.
#pragma once

#include "opencl/lower/aligned.h"
#include "opencl/lower/surface.h"

namespace glslcl::opencl {

// The operands of a texture instruction; those that it lacks are null.
struct Lookup {
  Value *coordinate = nullptr, *reference = nullptr;
  Value *bias = nullptr, *lod = nullptr, *ddx = nullptr, *ddy = nullptr;
  Value *offset = nullptr;
  std::array<AlignedTap, 2> aligned; // the coordinate, with `offset` added, as aligned taps
};

// Whether `a` and `b` pass the comparison `function`, which holds a value of the enum Compare.
Expr passes(Expr function, Expr a, Value *b);
// Whether the level of detail can change a sample, given what the host has promised about the
// texture and the sampler state.
bool lodMatters(const Lowering &lowering, unsigned texture, unsigned state);

// Builds the code of a texture lookup. If the filters and wrap modes are known, it builds inline
// code for just those. Otherwise it calls a chain of small functions that all textures of the same
// type share.
class Sampler {
public:
  // For a combined sampler, `texture` and `state` are the same resource.
  Sampler(const ImageContext &context, unsigned texture, unsigned state);

  Expr sample(const Lookup &lookup) const; // a vec4; a shadow's result is in x
  Expr gather(const Lookup &lookup, unsigned component) const;
  Expr queryLod(const Lookup &lookup) const;

private:
  // The values that each step of a lookup passes to the next.
  struct Site {
    Value *position = nullptr; // within one layer or face; for `tap`, the texel's indices
    Value *layer = nullptr, *face = nullptr, *reference = nullptr, *offset = nullptr;
    Value *lod = nullptr, *level = nullptr, *isLinear = nullptr;
    std::array<AlignedTap, 3> aligned; // only for a known state
  };
  using Step = Expr (Sampler::*)(const Site &) const;

  Sampler(const ImageContext &context, llvm::ArrayRef<Value *> memoryAndDescriptors);
  Expr run(llvm::StringRef name, Step step, const Site &site) const;

  const ir::ImageShape &shape() const { return surface_.shape(); }
  bool isCube() const { return shape().dim == ir::Dim::Cube; }
  bool isFilterable() const { return context_.type->scalar() == Scalar::Float; }
  Expr texelsAlong(unsigned axis, Value *level) const;
  Expr wrapMode(unsigned axis) const;
  Expr mipFilterIs(MipFilter filter) const;
  Expr orBlack(Expr texel, Value *black) const;

  Site locate(const Lookup &lookup) const;
  Expr biasedLod(const Lookup &lookup) const;
  Expr clampedLod(Expr lod) const;
  Expr mipPosition(Expr lod) const;
  Expr filterLevels(const Site &site) const;
  Expr filterLevel(const Site &site) const;
  template <unsigned kComponent>
  Expr gatherTexels(const Site &site) const;
  Expr inTexels(const Site &site, unsigned axis, Expr size) const;
  Expr texelAt(const Site &site, unsigned axis, Expr size, double shift) const;
  Expr pastCentre(const Site &site, unsigned axis, Expr size) const;
  Expr lerp(Expr from, Expr to, Expr weight) const;
  Expr wrap(Expr texel, Expr size, unsigned axis) const;
  Expr wrapInteger(Expr texel, unsigned axis) const;
  Expr nearest(const Site &site) const;
  bool filtersPairs(const Site &site) const;
  Expr bilinearFromPairs(const Site &site) const;
  llvm::SmallVector<Expr, 8> footprint(const Site &site, llvm::SmallVectorImpl<Expr> &weights,
                                       bool gathers = false) const;
  llvm::SmallVector<Expr, 8> cubeFootprint(const Site &site, llvm::ArrayRef<Expr> first,
                                           Expr size) const;
  Expr tapAt(const Site &site, llvm::ArrayRef<Value *> texel, Value *face) const;
  Expr tap(const Site &site) const;
  Expr borderColor() const;

  ImageContext context_;
  Code &code_;
  Surface surface_;
  Descriptor state_;
  bool isKnown_ = false, lodMatters_ = true;
};

} // namespace glslcl::opencl
