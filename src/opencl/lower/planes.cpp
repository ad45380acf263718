#include "opencl/lower/planes.h"

#include "opencl/interface/block_copies.h"

namespace glslcl::opencl {

Planes::Planes(const Entry &entry, Expr centre)
    : lowering_(entry.lowering), code_(entry.code),
      resource_(findResource(lowering_.interface, ResourceKind::Vertices).value_or(0)),
      centre_(centre) {
  BlockCopy copy = BlockCopies(lowering_.interface).ofResource[resource_];
  copy_ = copy.offset;
  copyBytes_ = copy.bytes;
}

Expr Planes::read(unsigned word, size_t field, Scalar scalar) const {
  const Type *type = code_.types().scalar(scalar);
  size_t byte = word * sizeof(Plane) + field;
  if (std::optional<uint32_t> bits = knownWord(lowering_, copy_ + byte); bits && byte < copyBytes_)
    return code_(code_.module.scalarBits(type, *bits));
  return code_(code_.read(type, lowering_.memories.resources[resource_], code_.u32(0),
                          code_.u32(byte / 4), code_.truth(true)));
}

// Slopes that are known to be zero are left out, so that a row or column of pixels can share the
// value.
Expr Planes::at(unsigned word) const {
  Expr value = read(word, offsetof(Plane, base));
  for (unsigned axis : {1, 0})
    if (Expr slope = read(word, axis ? offsetof(Plane, alongY) : offsetof(Plane, alongX));
        !isZero(slope))
      value = value + centre_[axis] * slope;
  return value;
}

Value *Planes::varying(const ir::InterfaceLeaf &leaf, unsigned word) const {
  const Type *scalar = code_.types().scalar(leaf.type->scalar());
  return code_.generate(leaf.type->count(), [&](unsigned i) -> Value * {
    unsigned first = word + i * std::max(ir::bytesOf(scalar->scalar()) / 4, 1U);
    if (!isFlat(leaf))
      return at(first);
    return code_.fromWords(scalar, [&](unsigned part, Scalar as) {
      return read(first + part, offsetof(Plane, base), as);
    });
  });
}

} // namespace glslcl::opencl
