// Unrolls loops whose conditions can be worked out while compiling.
#include "glsl/ir/evaluate.h"
#include "glsl/ir/passes/analysis.h"
#include "glsl/ir/passes/clone.h"
#include "glsl/ir/passes/passes.h"

namespace glslcl::ir {
namespace {

// Even the longest function may grow by this much.
constexpr uint64_t kLeastAllowance = 256;
constexpr unsigned kMaxTrips = 256, kMaxUncertainTrips = 16, kMaxSliceDepth = 12;
constexpr size_t kMaxSearchedResults = 64;
// Unrolling may grow a function to this many times UnrollBudget::indexing.
constexpr uint64_t kBudgetsPerFunction = 8;
// A loop marked [[unroll]] may take this many times the larger budget, whatever it contains.
constexpr uint64_t kBudgetsIfHinted = 4;

using KnownValues = llvm::DenseMap<Value *, Constant *>;

// For the result of an `if` whose condition is known, the value that it takes.
Value *chosenBy(Param &result, const Constant &condition) {
  llvm::ArrayRef<Param *> results = result.owner->nest->results;
  Block &arm = result.owner->block(condition.isZero() ? kElse : kThen);
  return arm.yields()[llvm::find(results, &result) - results.begin()];
}

Constant *valueIn(Module &module, Value *value, KnownValues &known, unsigned depth = 0) {
  if (auto *constant = dyn_cast<Constant>(value))
    return constant;
  if (known.count(value) || depth > kMaxSliceDepth)
    return known.lookup(value);
  auto of = [&](Value *other) { return valueIn(module, other, known, depth + 1); };
  Constant *result = nullptr;
  if (auto *inst = dyn_cast<Inst>(value)) {
    Values operands;
    llvm::transform(inst->operands(), std::back_inserter(operands), of);
    if (!llvm::is_contained(operands, nullptr))
      result = evaluate(module, inst->op, inst->type(), operands, inst->attr);
    else if (inst->is(Op::And) && llvm::is_contained(operands, module.boolean(false)))
      result = module.boolean(false);
  } else if (auto *param = dyn_cast<Param>(value);
             param && param->owner && param->owner->is(Op::If) &&
             param->owner->nest->results.size() <= kMaxSearchedResults) {
    if (Constant *condition = of(param->owner->operand(0)))
      result = of(chosenBy(*param, *condition));
  }
  return known[value] = result;
}

struct Trips {
  unsigned most = 0;
  bool isExact = true;
};

// Counts the loop's iterations by evaluating it with those of its parameters that are constants.
std::optional<Trips> countTrips(Module &module, Inst &loop, uint64_t limit, bool mayBeUncertain) {
  KnownValues known;
  llvm::ArrayRef<Value *> sources = loop.operands();
  for (Trips trips; trips.most <= limit; ++trips.most) {
    KnownValues next;
    for (auto [param, source] : llvm::zip(loop.nest->params, sources))
      next[param] = valueIn(module, source, known);
    known = std::move(next);
    Constant *condition = valueIn(module, Loop(loop).condition(), known);
    if (condition && condition->isZero())
      return trips;
    if (!condition) {
      trips.isExact = false;
      limit = mayBeUncertain ? std::min<uint64_t>(limit, kMaxUncertainTrips) : 0;
    }
    sources = loop.block(kBody).yields();
  }
  return std::nullopt;
}

// Whether it indexes a local variable at run time, as a sort's inner loop does. Constant indices
// would let the array live in registers.
bool indexesVariable(Inst &inst) {
  return inst.is(Op::Access) && !isa<Constant>(inst.operand(1)) && match(rootOf(&inst), Op::Var);
}

// Whether it gains from a constant index. Equal texel reads can then be shared, and accesses to
// arrays and tables can be folded away.
bool gainsFromConstants(Inst &inst) {
  if (inst.is(Op::Read)) {
    auto *memory = dyn_cast<Global>(inst.operand(0));
    return memory && memory->space != Space::Device && !isa<Constant>(inst.operand(2));
  }
  return inst.is(Op::Access) || inst.is(Op::ImageLoad) || inst.is(Op::TextureFetch);
}

class Unroller {
public:
  Unroller(Module &module, Inst &loop) : loop_(loop), builder_(module, loop), cloner_(builder_) {}

  void run(Trips trips) {
    Values results = from(Values(loop_.operands().begin(), loop_.operands().end()), trips);
    for (auto [result, value] : llvm::zip(loop_.nest->results, results))
      result->replaceWith(value);
    loop_.remove();
  }

private:
  // If the loop may end early, each iteration is nested in an `if` that tests the loop's condition.
  Values from(Values state, Trips trips) {
    for (;; state = cloner_.copy(loop_.block(kBody))) {
      for (auto [param, value] : llvm::zip(loop_.nest->params, state))
        cloner_.map(param, value);
      Values exit = cloner_.copy(loop_.block(kHeader)), results(exit.begin() + 1, exit.end());
      if (trips.most-- == 0)
        return results;
      if (!trips.isExact)
        return builder_.ifValues(
            exit[0], [&] { return from(cloner_.copy(loop_.block(kBody)), trips); },
            [&] { return results; });
    }
  }

  Inst &loop_;
  Builder builder_;
  Cloner cloner_;
};

} // namespace

bool unrollLoops(Module &module, Function &function, UnrollBudget budget) {
  std::vector<Inst *> loops;
  walk(*function.body, {Op::Loop}, [&](Inst &inst) { loops.push_back(&inst); });
  if (loops.empty())
    return false;
  uint64_t allowance = kBudgetsPerFunction * budget.indexing + kLeastAllowance;
  allowance -= std::min(allowance - kLeastAllowance, weightOf(*function.body));
  bool changed = false;
  llvm::DenseSet<Inst *> heavy;             // loops that hold a loop that is too large to unroll
  for (Inst *loop : llvm::reverse(loops)) { // inner loops first
    uint64_t weight = heavy.contains(loop) ? UINT32_MAX : weightOf(*loop), most = 1;
    uint64_t largest = std::max(budget.indexing, budget.plain);
    bool isLight = weight <= kBudgetsIfHinted * largest / 2;
    if (isLight && !(loop->attr & DontUnroll)) {
      uint64_t room = (loop->attr & Unroll)                 ? kBudgetsIfHinted * largest
                      : contains(*loop, gainsFromConstants) ? budget.indexing
                                                            : budget.plain;
      room = std::min(allowance, room);
      most = std::clamp<uint64_t>(room / weight, 1, kMaxTrips);
    }
    for (Inst *outer = loop; !isLight && (outer = outer->parent()->owner());)
      if (!heavy.insert(outer).second)
        break;
    if (auto trips = countTrips(module, *loop, most,
                                weight <= largest && contains(*loop, indexesVariable))) {
      Unroller(module, *loop).run(*trips);
      allowance -= trips->most > 1 ? trips->most * weight : 0;
      changed = true;
    }
  }
  return changed;
}

} // namespace glslcl::ir
