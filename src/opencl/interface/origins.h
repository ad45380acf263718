// Finds which resources a handle or a pointer may refer to, by following it back through calls and
// variables. A handle is a value of an opaque type: an image, a sampler or an atomic counter.
#pragma once

#include "glsl/ir/layout.h"
#include "opencl/interface/interface.h"
#include "opencl/interface/packed.h"

#include <llvm/ADT/DenseSet.h>

#include <unordered_map>

namespace glslcl::opencl {

// An instruction, or a call to an intrinsic seen as the instruction that it means.
struct Operation {
  explicit Operation(ir::Inst &inst);

  ir::Op op;
  uint64_t attr;
  llvm::ArrayRef<ir::Value *> operands;
};

// Whether the operation uses the image, texture or counter whose handle is its first operand.
constexpr bool usesHandle(ir::Op op) {
  return op >= ir::Op::ImageLoad && op <= ir::Op::CounterAtomic && op != ir::Op::Combine;
}
ResourceKind kindOfHandle(const ir::Type *type);
// Whether an OpenCL image object can serve the operation. It can serve size queries, and reads that
// need no derivatives.
bool suitsHardware(ir::Op op);
// The resources that a global of this type stands for: one for each block or handle in it.
uint32_t resourceCount(const ir::Global &global, const ir::Type *type, PackedLayout &layout);
// The layout of a block, or of each in an array of them.
inline ir::Layout blockLayout(const ir::Global &block) {
  return {block.valueType()->withoutArrays(), block.packing,
          block.decorations.order == ir::MatrixOrder::RowMajor};
}
// The indices of a chain of `access`, from the root down.
ir::Values accessPath(ir::Value *pointer);

// Looks only at the code that `main` can reach.
class Origins {
public:
  explicit Origins(const ir::Module &module);

  bool references(const ir::Global &global) const { return referenced_.contains(&global); }
  // Whether this element of a global array is named, or could be by a run-time index.
  bool references(const ir::Global &array, unsigned element) const {
    return elements_.contains({&array, element}) || elements_.contains({&array, kAnyElement});
  }
  // The instructions that use a handle, or a pointer that may point into a block.
  llvm::ArrayRef<ir::Inst *> uses() const { return uses_; }
  // The sorted indices of the resources that `value` may refer to. Once a struct has been copied, a
  // handle taken from it counts as any of the struct's handles of that type.
  std::vector<uint32_t> resourcesOf(ir::Value *value, const Interface &interface);

private:
  static constexpr int64_t kAnyElement = -1;

  void record(ir::Inst &inst, ir::Function &function, std::vector<ir::Function *> &pending);
  void flow(ir::Value *from, ir::Value *to);
  void addSelected(ir::Value *pointer, const Interface &interface, std::vector<uint32_t> &found);

  llvm::DenseSet<const ir::Value *> referenced_;
  llvm::DenseSet<std::pair<const ir::Value *, int64_t>> elements_;
  std::unordered_map<ir::Value *, llvm::SmallVector<ir::Value *, 1>> sources_;
  std::vector<ir::Inst *> uses_;
  PackedLayout layout_;
};

} // namespace glslcl::opencl
