// Unrolls loops whose conditions can be worked out while compiling.
#include "glsl/ir/evaluate.h"
#include "glsl/ir/passes/analysis.h"
#include "glsl/ir/passes/clone.h"
#include "glsl/ir/passes/passes.h"

namespace glslcl::ir {
namespace {

// Where unrolling saves no more than the counting.
constexpr uint64_t kPlainBudget = 256;
constexpr unsigned kMaxTrips = 256, kMaxSliceDepth = 12;
// All loops of a function together may add this many budgets.
constexpr uint64_t kBudgetsPerFunction = 8;

using KnownValues = llvm::SmallDenseMap<Value *, Constant *, 16>;

Constant *valueIn(Module &module, Value *value, KnownValues &known, unsigned depth = 0) {
  if (auto *constant = dyn_cast<Constant>(value))
    return constant;
  auto *inst = dyn_cast<Inst>(value);
  if (!inst || known.count(value) || depth > kMaxSliceDepth)
    return known.lookup(value);
  Values operands;
  for (Value *operand : inst->operands())
    if (!operands.emplace_back(valueIn(module, operand, known, depth + 1)))
      return known[value] = nullptr;
  return known[value] = evaluate(module, inst->op, inst->type(), operands, inst->attr);
}

// Runs the loop on those of its parameters that are constants.
std::optional<unsigned> tripCount(Module &module, Inst &loop, uint64_t most) {
  KnownValues known;
  llvm::ArrayRef<Value *> sources = loop.operands();
  for (unsigned trips = 0; trips <= most; ++trips) {
    KnownValues next;
    for (auto [param, source] : llvm::zip(loop.nest->params, sources))
      next[param] = valueIn(module, source, known);
    known = std::move(next);
    Constant *condition = valueIn(module, loop.block(kHeader).yields()[0], known);
    if (!condition)
      break;
    if (condition->isZero())
      return trips;
    sources = loop.block(kBody).yields();
  }
  return std::nullopt;
}

// Constant indices let taps be shared, and arrays and tables vanish.
bool gainsFromConstants(Inst &inst) {
  if (inst.is(Op::Read)) {
    auto *memory = dyn_cast<Global>(inst.operand(0));
    return memory && memory->space != Space::Device && !isa<Constant>(inst.operand(2));
  }
  return inst.is(Op::Access) || inst.is(Op::ImageLoad) || inst.is(Op::TextureFetch);
}

void unroll(Module &module, Inst &loop, unsigned trips) {
  Builder builder(module, loop);
  Cloner cloner(builder);
  Values state(loop.operands().begin(), loop.operands().end()), exit;
  for (unsigned trip = 0; trip <= trips; ++trip) {
    for (auto [param, value] : llvm::zip(loop.nest->params, state))
      cloner.map(param, value);
    exit = cloner.copy(loop.block(kHeader));
    if (trip < trips)
      state = cloner.copy(loop.block(kBody));
  }
  for (auto [result, value] : llvm::zip(loop.nest->results, llvm::drop_begin(exit)))
    result->replaceWith(value);
  loop.remove();
}

} // namespace

bool unrollLoops(Module &module, Function &function, unsigned budget) {
  std::vector<Inst *> loops;
  walk(*function.body, {Op::Loop}, [&](Inst &inst) { loops.push_back(&inst); });
  if (loops.empty())
    return false;
  uint64_t allowance = kBudgetsPerFunction * budget + kPlainBudget;
  allowance -= std::min(allowance - kPlainBudget, weightOf(*function.body));
  bool changed = false;
  for (Inst *loop : llvm::reverse(loops)) { // inner loops first
    uint64_t weight = weightOf(*loop);
    uint64_t room =
        std::min(allowance, contains(*loop, gainsFromConstants) ? budget : kPlainBudget);
    uint64_t most = std::clamp<uint64_t>(room / weight, 1, kMaxTrips);
    if (std::optional<unsigned> trips = tripCount(module, *loop, most)) {
      unroll(module, *loop, *trips);
      allowance -= *trips > 1 ? *trips * weight : 0;
      changed = true;
    }
  }
  return changed;
}

} // namespace glslcl::ir
