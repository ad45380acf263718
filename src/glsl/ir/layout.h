// Where the parts of a value lie: bytes in a block (OpenGL 4.6, section 7.6.2.2), and locations
// between stages (GLSL 4.60, section 4.4.1).
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::ir {

// A type as it is laid out in memory. Sizes saturate rather than wrap.
class Layout {
public:
  Layout(const Type *type, Packing packing, bool rowMajor = false)
      : type_(type), packing_(packing), rowMajor_(rowMajor) {}

  const Type *type() const { return type_; }
  bool isRowMajor() const { return rowMajor_; }
  uint64_t size() const { return extent().size; } // an unsized array takes no room
  uint64_t alignment() const { return extent().alignment; }
  // From one component, column or element to the next.
  uint64_t stride() const;
  uint64_t offsetOf(unsigned index) const; // honours a field's `offset` and `align`
  std::vector<uint64_t> fieldOffsets() const;
  Layout element(unsigned index = 0) const;

private:
  struct Extent {
    uint64_t size, alignment;
  };
  Extent extent() const;
  Extent placeFields(std::vector<uint64_t> *offsets) const;
  Extent arrayOf(Extent element, unsigned count) const;

  const Type *type_;
  Packing packing_;
  bool rowMajor_;
  uint64_t componentStride_ = 0; // set in a column of a row-major matrix
};

uint64_t locationCount(const Type *type);

// One scalar or vector of an input or output.
struct InterfaceLeaf {
  llvm::SmallVector<unsigned, 4> path; // indices from the variable down
  const Type *type;
  unsigned location, component; // a double takes two components, and may run into the next location
  Interpolation interpolation;
};
// A global without a location counts from 0.
std::vector<InterfaceLeaf> interfaceLeaves(const Type *type, const Decorations &decorations);
inline std::vector<InterfaceLeaf> interfaceLeaves(const Global &global) {
  return interfaceLeaves(global.valueType(), global.decorations);
}

} // namespace glslcl::ir
