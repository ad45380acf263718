// Reading the parameter block, with constants in place of the words that the host has promised.
#pragma once

#include "opencl/lower/code.h"
#include "opencl/lower/lower.h"

#include <cstddef>

namespace glslcl::opencl {

// Reads the fields of one descriptor struct from interface.h. A field is given by its byte offset.
class Descriptor {
public:
  Descriptor(Code &code, const Lowering &lowering, Value *firstWord)
      : code_(code), lowering_(lowering), firstWord_(firstWord) {}
  static Descriptor ofLaunch(Code &code, const Lowering &lowering) {
    return {code, lowering, code.u32(0)};
  }
  static Descriptor ofResource(Code &code, const Lowering &lowering, unsigned resource) {
    return {code, lowering, code.u32(lowering.interface.resources[resource].descriptor / 4)};
  }

  Value *firstWord() const { return firstWord_; }
  std::optional<uint32_t> known(size_t field) const;
  Expr read(size_t field, Scalar scalar = Scalar::Uint) const;
  Expr read64(size_t field) const;

private:
  Code &code_;
  const Lowering &lowering_;
  Value *firstWord_;
};

std::optional<uint32_t> knownWord(const Lowering &lowering, size_t byteOffset);
// Where the SamplerDescriptor of a Sampler or a SamplerState lies, in bytes.
uint32_t samplerDescriptorOf(const Resource &resource);
// The AccessFlag bits for these MemoryQualifier bits.
constexpr uint64_t accessFlags(uint8_t qualifiers) {
  return qualifiers & (ir::Coherent | ir::Volatile) ? ir::IsVolatile : 0;
}
// The resource that a handle is known to stand for.
std::optional<unsigned> resourceOfHandle(const Lowering &lowering, Value *handle);
// The first resource of this kind.
std::optional<unsigned> findResource(const Interface &interface, ResourceKind kind);

} // namespace glslcl::opencl
