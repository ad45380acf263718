// Folds instructions, shares equal computations and removes needless branches, all in one walk.
#include "glsl/ir/passes/analysis.h"
#include "glsl/ir/passes/available.h"
#include "glsl/ir/passes/fold.h"
#include "glsl/ir/passes/passes.h"

namespace glslcl::ir {
namespace {

// If neither arm weighs more than this, computing both is cheaper than a branch.
constexpr unsigned kMaxFlattenedSize = 8;

class Simplifier {
public:
  explicit Simplifier(Module &module) : module_(module) {}

  bool run(Function &function) {
    visitRange(*function.body);
    return changed_;
  }

private:
  void visit(Block &block) {
    size_t mark = available_.size();
    visitRange(block);
    available_.forgetFrom(mark);
  }

  // A rewrite leaves its new instructions in place of the old one, and they are visited next.
  void visitRange(Block &block) {
    for (Block::iterator at = block.begin(); at != block.end();) {
      Inst &inst = *at;
      Inst *previous = at == block.begin() ? nullptr : &*std::prev(at);
      if (!rewrite(inst)) {
        ++at;
        continue;
      }
      changed_ = true;
      at = previous ? Block::iterator(std::next(previous->getIterator())) : block.begin();
    }
  }

  bool rewrite(Inst &inst) {
    if (inst.is(Op::If))
      return rewriteIf(inst);
    if (inst.is(Op::Loop))
      return rewriteLoop(inst);
    Value *better = fold(module_, inst);
    if (!better)
      better = share(inst);
    if (better)
      inst.replaceAndRemove(better);
    return better;
  }

  bool readsFixedMemory(Inst &inst) {
    if (inst.is(Op::Load)) {
      auto *global = dyn_cast<Global>(rootOf(inst.operand(0)));
      return global && (global->space == Space::Uniform || global->space == Space::UniformBlock ||
                        global->space == Space::Input || global->space == Space::Constant);
    }
    if (!inst.is(Op::Read))
      return true;
    auto *global = dyn_cast<Global>(inst.operand(0));
    if (!global)
      return false;
    auto [known, isNew] = fixed_.try_emplace(global);
    if (isNew)
      known->second = global->space == Space::Parameters || global->space == Space::Constant ||
                      !module_.mayWriteTo(*global);
    return known->second;
  }

  // Whether a read might be volatile. Before lowering only the declaration says so, not the
  // instruction, so all image loads and storage block loads count.
  static bool readsVolatile(Inst &inst) {
    auto *global = inst.is(Op::Load) ? dyn_cast<Global>(rootOf(inst.operand(0))) : nullptr;
    return inst.is(Op::ImageLoad) || (global && global->space == Space::StorageBlock);
  }

  Value *share(Inst &inst) {
    Effect effect = info(inst.op).effect;
    if (hasEffect(inst))
      ++writes_;
    if (hasEffect(inst) || (effect != Effect::Pure && effect != Effect::Reads) ||
        readsVolatile(inst))
      return nullptr;
    return available_.findOrAdd(inst,
                                effect == Effect::Pure || readsFixedMemory(inst) ? 0 : writes_);
  }

  static void hoist(Block &from, Inst &before) {
    before.parent()->splice(before.getIterator(), from, from.begin(), from.beforeYield());
  }

  static void replaceResults(Inst &inst, llvm::ArrayRef<Value *> values) {
    for (auto [result, value] : llvm::zip(inst.nest->results, values))
      result->replaceWith(value);
    inst.remove();
  }

  static bool isCheap(Block &block) {
    unsigned size = 0;
    return llvm::all_of(block, [&](Inst &inst) {
      return inst.is(Op::Yield) ||
             (info(inst.op).effect == Effect::Pure && !inst.is(Op::HardwareSample) &&
              (size += weightOf(inst)) <= kMaxFlattenedSize);
    });
  }

  bool rewriteIf(Inst &inst) {
    Block &onTrue = inst.block(kThen), &onFalse = inst.block(kElse);
    if (std::optional<int64_t> known = constantInt(inst.operand(0))) {
      Block &taken = *known ? onTrue : onFalse;
      hoist(taken, inst);
      replaceResults(inst, taken.yields());
      return true;
    }
    visit(onTrue);
    visit(onFalse);
    if (!isCheap(onTrue) || !isCheap(onFalse)) {
      foldResults(inst);
      return false;
    }
    hoist(onTrue, inst);
    hoist(onFalse, inst);
    Builder builder(module_, inst);
    Values merged;
    for (auto [a, b] : llvm::zip(onTrue.yields(), onFalse.yields()))
      merged.push_back(builder.select(inst.operand(0), a, b));
    replaceResults(inst, merged);
    return true;
  }

  // Puts a fresh, unused parameter in the place of one that equals `value`.
  void retire(Param *&param, Value *value) {
    Param *old = std::exchange(param, module_.newParam(param->type(), param->owner));
    old->replaceWith(value);
    changed_ = true;
  }

  // Moves a result out of the `if` when both arms yield the same value, or both yield constants.
  void foldResults(Inst &inst) {
    Builder builder(module_, inst);
    builder.moveTo(*inst.parent(), std::next(inst.getIterator()));
    for (auto [result, a, b] :
         llvm::zip(inst.nest->results, inst.block(kThen).yields(), inst.block(kElse).yields()))
      if (a == b)
        retire(result, a);
      else if (isa<Constant>(a) && isa<Constant>(b))
        retire(result, builder.select(inst.operand(0), a, b));
  }

  static bool isDefinedIn(Inst &loop, Value *value) {
    auto *param = dyn_cast<Param>(value);
    Inst *inst = param ? param->owner : dyn_cast<Inst>(value);
    return inst && (inst == &loop || inst->parent() == &loop.block(kHeader));
  }

  // Uses two facts about the flag that lowerJumps sets in place of a `break`. First, it is false
  // whenever the body starts. Second, once it is set only the loop's results matter, so the other
  // parameters need no `select` to keep their old values.
  void exploitExitFlag(Inst &loop) {
    std::optional<unsigned> flag = exitFlagOf(loop);
    if (!flag)
      return;
    llvm::ArrayRef<Param *> params = loop.nest->params;
    Inst *next = loop.block(kBody).yield();
    for (Inst &inst : loop.block(kBody))
      for (unsigned i = 0; i < inst.operandCount(); ++i)
        if (inst.operand(i) == params[*flag] && !inst.is(Op::Yield))
          inst.setOperand(i, module_.boolean(false));
    if (!givesOnlyParams(loop))
      return;
    llvm::ArrayRef<Value *> yields = loop.block(kHeader).yields();
    llvm::DenseSet<Value *> results(yields.begin() + 1, yields.end());
    for (unsigned i = 0; i < params.size(); ++i)
      if (Inst *held = match(next->operand(i), Op::Select);
          held && held->operand(0) == next->operand(*flag) && i != *flag &&
          !results.contains(params[i]))
        next->setOperand(i, held->operand(2));
  }

  bool rewriteLoop(Inst &loop) {
    Block &header = loop.block(kHeader);
    for (auto [param, first, next] :
         llvm::zip(loop.nest->params, loop.operands(), loop.block(kBody).yields()))
      if (next == param || next == first)
        retire(param, first);
    exploitExitFlag(loop);
    ++writes_; // an earlier pass through the body may have written
    size_t mark = available_.size();
    visitRange(header);
    visit(loop.block(kBody));
    available_.forgetFrom(mark);
    if (constantInt(header.yields()[0]) != 0) {
      for (auto [result, value] : llvm::zip(loop.nest->results, header.yields().drop_front()))
        if (!isDefinedIn(loop, value))
          retire(result, value);
      return false;
    }
    for (auto [param, first] : llvm::zip(loop.nest->params, loop.operands()))
      param->replaceWith(first);
    hoist(header, loop);
    replaceResults(loop, header.yields().drop_front());
    return true;
  }

  Module &module_;
  Available available_;

  llvm::DenseMap<Global *, bool> fixed_;
  unsigned writes_ = 1;
  bool changed_ = false;
};

} // namespace

bool simplify(Module &module, Function &function) { return Simplifier(module).run(function); }

} // namespace glslcl::ir
