// An image in a buffer: its sizes, the addresses of its texels, and their loads and stores.
#pragma once

#include "opencl/lower/parameters.h"
#include "opencl/lower/texel.h"

namespace glslcl::opencl {

// What is needed to build one operation on an image or a texture.
struct ImageContext {
  Code &code;
  const Lowering &lowering;
  Helpers &helpers;
  const Type *type; // of the handle
};

// Each coordinate is a uint, or null if the image has no such axis. `z` is a slice, a layer or a
// layer-face.
struct TexelPosition {
  Value *x = nullptr, *y = nullptr, *z = nullptr, *sample = nullptr;
  Value *level = nullptr; // null for level 0
};

class Surface {
public:
  Surface(const ImageContext &context, unsigned resource);
  // For use in a helper function that serves every image of the type.
  Surface(const ImageContext &context, Value *memory, Value *descriptorWord);

  Value *memory() const { return memory_; }
  const Descriptor &descriptor() const { return descriptor_; }
  const ir::ImageShape &shape() const { return context_.type->shape(); }
  TexelCodec codec() const;

  Expr isBound() const;
  Expr levels() const { return descriptor_.read(offsetof(ImageDescriptor, levels)); }
  Expr samples() const { return descriptor_.read(offsetof(ImageDescriptor, samples)); }
  // The number of texels along x, y or z.
  Expr extent(unsigned axis, Value *level = nullptr) const;
  Expr size(Value *level) const; // as imageSize and textureSize give it

  // From the operands of imageLoad or texelFetch.
  TexelPosition positionOf(Value *coordinate, Value *sample, Value *level) const;
  Expr contains(const TexelPosition &position) const;
  // These touch memory only if `inside`, which must imply that the texel exists.
  Expr load(const TexelPosition &position, Value *inside) const;
  // Whether loadPair can be used, and is faster than two loads.
  bool readsPairs() const;
  std::array<Expr, 2> loadPair(const TexelPosition &left) const; // both must exist
  void store(const TexelPosition &position, Value *inside, Value *texel) const;
  Value *update(const TexelPosition &position, Value *inside, llvm::ArrayRef<Value *> data,
                uint64_t atomicOp) const;

private:
  struct Address {
    Value *memory, *row, *x, *inside;
  };
  using TexelAccess =
      llvm::function_ref<Value *(const Address &, const TexelCodec &, Value *texel)>;

  bool hasZ() const { return shape().texelCoordinates() == 3 || shape().arrayed; }
  bool isWide() const;
  bool endsBelow2GiB() const;
  Expr rowOf(const TexelPosition &position) const;
  Expr formatCode() const;
  Value *withCodec(llvm::StringRef verb, const Address &address, Value *texel,
                   TexelAccess access) const;
  void forEachPiece(
      const Address &address, const TexelCodec &codec,
      llvm::function_ref<void(unsigned word, Scalar, Value *index, Value *predicate)> visit) const;

  ImageContext context_;
  Code &code_;
  Value *memory_;
  Descriptor descriptor_;
  const ir::Format *declared_ = nullptr;
  uint64_t flags_ = 0;
  bool isOwned_ = false; // see ir::IsOwned
};

} // namespace glslcl::opencl
