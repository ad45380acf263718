#include "opencl/tune/reach.h"

#include "glsl/ir/passes/passes.h"
#include "opencl/lower/aligned.h"
#include "opencl/lower/parameters.h"
#include "opencl/tune/ranges.h"

namespace glslcl::opencl {

using namespace ir;

namespace {

bool isOwnIndex(Value *value, unsigned axis) {
  auto *inst = llvm::dyn_cast_or_null<Inst>(value);
  if (!inst || inst->type()->isFloating() || bytesOf(inst->type()->scalar()) != 4)
    return false;
  return inst->is(Op::GlobalId) ? inst->attr == axis
                                : (inst->is(Op::Convert) || inst->is(Op::Bitcast)) &&
                                      isOwnIndex(inst->operand(0), axis);
}

bool isAtOwnTexel(const Inst &access) {
  if (access.is(Op::TextureSample)) {
    const auto isOwn = [&](unsigned axis) {
      const AlignedTap tap = AlignedTap::of(access, axis);
      return isOwnIndex(tap.texel, axis) && tap.weight == 0;
    };
    return !(access.attr & HasOffset) && isOwn(0) && isOwn(1);
  }
  const Inst *coordinate = match(access.operand(1), Op::Construct);
  const bool isFirstLevel = !access.is(Op::TextureFetch) ||
                            (access.operandCount() == 3 && constantInt(access.operand(2)) == 0);
  return coordinate && coordinate->operandCount() == 2 && isOwnIndex(coordinate->operand(0), 0) &&
         isOwnIndex(coordinate->operand(1), 1) && isFirstLevel;
}

} // namespace

Reach findReach(const Lowering &lowering) {
  Module &module = lowering.module;
  Function &entry = *module.entry();
  const size_t count = lowering.interface.resources.size();
  Reach reach = {std::vector<bool>(count, true), std::vector<bool>(count)};
  std::vector<bool> strays(count);
  bool hasUnknownHandle = false;
  const auto visit = [&](OpSet ops, llvm::function_ref<void(Inst &, unsigned)> note) {
    walk(module, ops, [&](Inst &access) {
      if (const std::optional<unsigned> resource = resourceOfHandle(lowering, access.operand(0)))
        note(access, *resource);
      else
        hasUnknownHandle = true;
    });
  };
  // Look at the reads first, because simplifying destroys the form that marks an aligned tap.
  visit({Op::TextureSample, Op::TextureFetch, Op::TextureGather, Op::ImageLoad, Op::ImageAtomic},
        [&](Inst &read, unsigned resource) {
          if (read.is(Op::TextureGather) || read.is(Op::ImageAtomic) || !isAtOwnTexel(read))
            reach.isPointwise[resource] = false;
          strays[resource] = true;
        });
  Ranges(lowering, false).refine(*entry.body); // removes the shader's own bounds checks
  simplify(module, entry);
  removeDeadCode(module, entry);
  visit({Op::ImageStore}, [&](Inst &store, unsigned resource) {
    if (!isAtOwnTexel(store))
      strays[resource] = true;
    if (store.parent() == entry.body)
      reach.isFilled[resource] = true;
  });
  for (size_t resource = 0; resource < count; ++resource) {
    reach.isPointwise[resource] = reach.isPointwise[resource] && !hasUnknownHandle;
    reach.isFilled[resource] = reach.isFilled[resource] && !strays[resource] && !hasUnknownHandle;
  }
  walk(module, [&](Inst &) { ++reach.weight; });
  return reach;
}

} // namespace glslcl::opencl
