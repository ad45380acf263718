#include "opencl/lower/signature.h"

#include "glsl/ir/passes/passes.h"
#include "glsl/ir/views.h"

#include <llvm/ADT/SmallPtrSet.h>

namespace glslcl::opencl {
namespace {

// Each launch copies a block that is passed by value, so a larger one is worth it only if it is
// read.
constexpr size_t kSmallBlockBytes = 512;

// Half of the room for arguments is left to the resources.
size_t mostBytesByValue(const Lowering &lowering) {
  return std::min(lowering.options.maxArgumentBytes / 2, 2048U);
}

struct MemoryUses {
  explicit MemoryUses(const ir::Module &module) {
    constexpr ir::OpSet kUsers{ir::Op::Read, ir::Op::Write, ir::Op::Update, ir::Op::Call};
    for (ir::Function *function : ir::calleesFirst(module))
      ir::walk(*function->body, kUsers, [&](ir::Inst &inst) {
        for (ir::Value *operand : inst.operands())
          if (auto *global = ir::dyn_cast<ir::Global>(operand))
            note(inst, global);
      });
  }

  void note(const ir::Inst &user, ir::Global *memory) {
    used.insert(memory);
    if (!user.is(ir::Op::Read))
      written.insert(memory);
    indexesParameters |= memory->space == ir::Space::Parameters && !readsFixedWord(user);
  }

  bool isRestricted(ir::Global *memory) const {
    return memory->aliasClass != 0 && llvm::none_of(used, [&](ir::Global *other) {
             return other != memory && ir::mayAlias(other, memory) &&
                    (written.contains(other) || written.contains(memory));
           });
  }

  llvm::SmallPtrSet<ir::Global *, 16> used, written;
  bool indexesParameters = false;
};

} // namespace

bool readsFixedWord(const ir::Inst &inst) {
  return inst.is(ir::Op::Read) && ir::constantInt(ir::RawAccess(inst).row()) == 0 &&
         ir::isa<ir::Constant>(ir::RawAccess(inst).index()) && inst.type()->isScalar() &&
         ir::bytesOf(inst.type()->scalar()) == 4;
}

size_t spareParameterWords(const Lowering &lowering) {
  const size_t most = mostBytesByValue(lowering), used = lowering.interface.parameters.size();
  return (used <= most ? most - used : most) / 4;
}

Signature chooseSignature(const Lowering &lowering, const Precomputation &precomputation) {
  MemoryUses uses(lowering.module);
  const size_t bytes = lowering.interface.parameters.size() + precomputation.bytes();
  const size_t most = uses.used.contains(lowering.memories.parameters) ? mostBytesByValue(lowering)
                                                                       : kSmallBlockBytes;
  // Indexing an argument at run time would make each work-item copy it.
  bool byValue = bytes <= most && !uses.indexesParameters;
  Signature signature{{{byValue ? Argument::ParametersByValue : Argument::ParametersBuffer},
                       lowering.memories.parameters}};
  // Unused resources keep their place, so that the signature does not depend on the optimiser.
  for (unsigned i = 0; i < lowering.memories.resources.size(); ++i) {
    ir::Global *memory = lowering.memories.resources[i];
    if (memory && memory->space == ir::Space::ImageObject)
      signature.push_back(
          {{Argument::ImageObject, i}, memory, lowering.interface.resources[i].writes});
    else if (memory)
      signature.push_back({{Argument::Buffer, i},
                           memory,
                           uses.written.contains(memory),
                           uses.isRestricted(memory)});
  }
  return signature;
}

} // namespace glslcl::opencl
