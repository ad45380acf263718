#include "opencl/interface/precomputation.h"

#include "glsl/ir/evaluate.h"

#include <cstring>

namespace glslcl::opencl {
namespace {

uint32_t resultOf(const Precomputation::Step &step, const ir::Type *type,
                  llvm::ArrayRef<ir::Constant> earlier, llvm::ArrayRef<uint8_t> block) {
  uint32_t word = step.operands[0];
  if (step.kind == Precomputation::Step::Input)
    std::memcpy(&word, &block[word], sizeof word);
  if (step.kind != Precomputation::Step::Operation)
    return word;
  llvm::SmallVector<const ir::Constant *, 3> operands;
  for (unsigned i = 0; i < info(step.op).minOperands; ++i)
    operands.push_back(&earlier[step.operands[i]]);
  word = ir::evaluateBits(step.op, type, operands);
  constexpr ir::OpSet kCopies{ir::Op::Select, ir::Op::Bitcast, ir::Op::Neg, ir::Op::Abs};
  return type->isFloating() && !kCopies.has(step.op) ? ir::withoutSubnormal(word) : word;
}

} // namespace

void Precomputation::extend(std::vector<uint8_t> &block) const {
  if (results.empty())
    return;
  ir::Types types;
  std::vector<ir::Constant> values;
  values.reserve(steps.size());
  for (const Step &step : steps) {
    const ir::Type *type = types.scalar(step.type);
    values.emplace_back(type, resultOf(step, type, values, block),
                        llvm::ArrayRef<ir::Constant *>());
  }
  for (const uint32_t step : results) {
    const uint32_t word = values[step].bits();
    block.resize(block.size() + sizeof word);
    std::memcpy(&block[block.size() - sizeof word], &word, sizeof word);
  }
}

} // namespace glslcl::opencl
