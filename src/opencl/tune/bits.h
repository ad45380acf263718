// Follows the bits of integers that are certain to be zero.
#pragma once

#include "glsl/ir/ir.h"

#include <llvm/ADT/DenseMap.h>

namespace glslcl::opencl {

class ZeroBits {
public:
  // Which of the value's lowest 32 bits are known to be zero.
  uint32_t of(ir::Value *value, unsigned depth = 0);
  // A power of two, at most 65,536, that divides the value.
  unsigned alignment(ir::Value *value);

private:
  uint32_t compute(ir::Inst &inst, unsigned depth);

  llvm::DenseMap<ir::Value *, uint32_t> known_;
};

// Moves constant offsets out through shifts and masks, so that `(4 * i + 3) >> 1` becomes
// `(4 * i >> 1) + 1`. Lanes whose ids differ by a constant then show which taps they share, even if
// the shader halves its id or shuffles its bits. Needs scalarized code.
bool splitLowBits(ir::Module &module, ir::Function &function);

} // namespace glslcl::opencl
