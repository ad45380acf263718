#include "opencl/lower/subgroups.h"

#include "glsl/ir/limits.h"

namespace glslcl::opencl {

bool subgroupsAreWarps(const KernelOptions &options, ir::Stage stage) {
  return options.hasWarps && options.target == Target::Gpu && stage == ir::Stage::Compute &&
         (options.subgroupSize == 0 || options.subgroupSize == 32);
}

unsigned subgroupSizeOf(const KernelOptions &options, ir::Stage stage) {
  if (subgroupsAreWarps(options, stage))
    return 32;
  if (stage != ir::Stage::Compute)
    return 4;
  if (options.subgroupSize == 0)
    return options.target == Target::Cpu ? 8 : 4;
  if (!llvm::is_contained(std::array{4U, 8U, 16U, 32U}, options.subgroupSize))
    throw ir::LimitError("the size of a subgroup must be 4, 8, 16 or 32");
  return options.subgroupSize;
}

Expr localIndexOf(Code &code) {
  const auto &size = code.module.shader.localSize;
  Expr index = code.u32(0);
  for (unsigned axis : {2, 1, 0}) {
    Expr outer = code.times(index, code.u32(size[axis]));
    index = code.plus(outer, size[axis] == 1 ? code.u32(0) : code.id(Op::LocalId, axis));
  }
  return index;
}

Value *subgroupInput(Code &code, unsigned size, ir::SubgroupInput input) {
  const auto &group = code.module.shader.localSize;
  auto lane = [&] { return code.id(Op::SubgroupLane, 0); };
  auto mask = [&](Expr bits) {
    Value *zero = code.u32(0);
    return code.vector({bits & (UINT32_MAX >> (32 - size)), zero, zero, zero});
  };
  switch (input) {
  case ir::SubgroupInput::Id:
    return localIndexOf(code) / size;
  case ir::SubgroupInput::Count:
    return code.u32((group[0] * group[1] * group[2] + size - 1) / size);
  case ir::SubgroupInput::Size:
    return code.u32(size);
  case ir::SubgroupInput::Lane:
    break;
  case ir::SubgroupInput::EqMask:
    return mask(1 << lane());
  case ir::SubgroupInput::GeMask:
    return mask(~0U << lane());
  case ir::SubgroupInput::GtMask:
    return mask(~1U << lane());
  case ir::SubgroupInput::LeMask:
    return mask(~(~1U << lane()));
  case ir::SubgroupInput::LtMask:
    return mask(~(~0U << lane()));
  }
  return lane();
}

void foldSubgroupSize(const Lowering &lowering) {
  ir::Module &module = lowering.module;
  ir::walk(module, ir::OpSet{Op::SubgroupSize}, [&](ir::Inst &inst) {
    inst.replaceAndRemove(module.u32(subgroupSizeOf(lowering.options, module.shader.stage)));
  });
}

} // namespace glslcl::opencl
