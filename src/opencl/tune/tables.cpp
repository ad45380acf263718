#include "opencl/tune/tables.h"

#include "glsl/ir/views.h"
#include "opencl/tune/variation.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>

namespace glslcl::opencl {

using namespace ir;

namespace {

// Limits the tables that findTables makes. A device may have only 64 KiB of constant memory, and
// the tables that the shader declares may take half of that.
constexpr uint64_t kMostFoundScalars = 3072;

} // namespace

bool findTables(Module &module) {
  // Maps each candidate array to the one store that fills it, or to null for a global with an
  // initialiser. Any other use except a read puts the array in `spoiled`.
  llvm::MapVector<Value *, Inst *> arrays;
  llvm::DenseSet<Value *> spoiled, used;
  walk(module, [&](Inst &inst) {
    for (unsigned i = 0; i < inst.operandCount(); ++i) {
      Value *root = inst.operand(i)->type()->is(Type::Pointer) ? rootOf(inst.operand(i)) : nullptr;
      if (!root || !root->type()->element()->is(Type::Array))
        continue;
      bool isFirstUse = used.insert(root).second;
      auto *global = dyn_cast<Global>(root);
      Inst *var = match(root, Op::Var);
      bool fills = isFirstUse && var && inst.is(Op::Store) && inst.operand(0) == var &&
                   isa<Constant>(inst.operand(1)) && inst.parent() == var->parent();
      if (fills || (global && global->space == Space::Private && global->initializer))
        arrays.insert({root, fills ? &inst : nullptr});
      if (!fills && !inst.is(Op::Access) && !inst.is(Op::Load))
        spoiled.insert(root);
    }
  });
  uint64_t scalars = 0;
  for (auto [array, fill] : arrays) {
    Constant *contents = fill ? cast<Constant>(fill->operand(1)) : cast<Global>(array)->initializer;
    if (spoiled.contains(array) || scalars + contents->type()->leafCount() > kMostFoundScalars)
      continue;
    scalars += contents->type()->leafCount();
    if (!fill) {
      cast<Global>(array)->space = Space::Constant;
      continue;
    }
    fill->remove();
    cast<Inst>(array)->replaceAndRemove(module.table(contents, array->name));
  }
  return scalars != 0;
}

void markScatteredReads(Module & /*module*/, Function &function) {
  std::optional<Variations> variations;
  walk(*function.body, {Op::Read}, [&](Inst &read) {
    auto *table = dyn_cast<Global>(RawAccess(read).memory());
    if (!table || table->space != Space::Constant || bytesOf(read.type()->scalar()) != 4)
      return;
    if (!variations)
      variations.emplace(*function.body, LaneShape{2, 2});
    if ((*variations)[RawAccess(read).index()].varies())
      read.attr |= IsScattered;
  });
}

} // namespace glslcl::opencl
