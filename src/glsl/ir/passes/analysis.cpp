#include "glsl/ir/passes/analysis.h"

#include <llvm/Support/MathExtras.h>

namespace glslcl::ir {
namespace {

constexpr unsigned kImageWeight = 16, kSampleWeight = 48, kMathWeight = 4;
constexpr unsigned kRegisters = 256; // more values than this move through memory

std::optional<Induction> inductionIn(Inst &loop, Value *condition, unsigned depth) {
  if (Inst *both = match(condition, Op::And); both && depth < 4) {
    std::optional<Induction> left = inductionIn(loop, both->operand(0), depth + 1);
    return left ? left : inductionIn(loop, both->operand(1), depth + 1);
  }
  auto *test = dyn_cast<Inst>(condition);
  if (!test || (!test->is(Op::Lt) && !test->is(Op::Le)) || !test->operand(0)->type()->isInteger())
    return std::nullopt;
  for (unsigned i = 0; i < loop.nest->params.size(); ++i) {
    Param *counter = loop.nest->params[i];
    auto [base, step] = splitOffset(loop.block(kBody).yield()->operand(i));
    if (counter == test->operand(0) && base == counter && step > 0)
      return Induction{counter, loop.operand(i), test->operand(1), step, test->is(Op::Le)};
  }
  return std::nullopt;
}

} // namespace

bool contains(Block &block, llvm::function_ref<bool(Inst &)> test) {
  return llvm::any_of(block, [&](Inst &inst) { return contains(inst, test); });
}

bool contains(Inst &inst, llvm::function_ref<bool(Inst &)> test) {
  return test(inst) ||
         llvm::any_of(inst.blocks(), [&](Block *block) { return contains(*block, test); });
}

bool isRawAccess(const Inst &inst) {
  return inst.is(Op::Read) || inst.is(Op::Write) || inst.is(Op::Update);
}

bool isVolatile(const Inst &inst) {
  return info(inst.op).attr == AttrKind::Access && inst.attr & IsVolatile;
}

bool hasEffect(const Inst &inst) {
  return info(inst.op).effect == Effect::Writes || isVolatile(inst);
}

uint64_t weightOf(Inst &inst) {
  uint64_t weight = 1;
  if (inst.operandCount() > kRegisters)
    weight = inst.operandCount();
  else if (inst.is(Op::Construct) || inst.is(Op::Extract) || inst.is(Op::Yield) || isSignCast(inst))
    weight = 0;
  else if (inst.is(Op::Call) || info(inst.op).attr == AttrKind::Texture)
    weight = kSampleWeight;
  else if (inst.operandCount() > 1 && inst.operand(0)->type()->isOpaque())
    weight = kImageWeight;
  else if ((info(inst.op).rule == Rule::Floating && !inst.is(Op::Fma)) ||
           (isElementwise(inst.op) && inst.type()->scalar() == Scalar::Half))
    weight = kMathWeight;
  for (Block *block : inst.blocks())
    weight += weightOf(*block);
  return weight;
}

uint64_t weightOf(Block &block) {
  uint64_t weight = 0;
  for (Inst &inst : block)
    weight += weightOf(inst);
  return weight;
}

UseCounts countUses(Block &block) {
  UseCounts counts;
  walk(block, [&](Inst &inst) {
    for (Value *operand : inst.operands())
      if (!isa<Constant>(operand))
        ++counts[operand];
  });
  return counts;
}

BasePlusOffset splitOffset(Value *value) {
  auto signedValue = [](Value *constant) {
    return llvm::SignExtend64(cast<Constant>(constant)->bits(),
                              8 * bytesOf(constant->type()->scalar()));
  };
  if (constantInt(value))
    return {nullptr, signedValue(value)};
  if (Inst *sum = match(value, Op::Add); sum && constantInt(sum->operand(1)))
    return {sum->operand(0), signedValue(sum->operand(1))};
  return {value, 0};
}

bool isSignCast(const Inst &inst) {
  auto isWord = [](const Type *type) { return type->isInteger() && bytesOf(type->scalar()) == 4; };
  return (inst.is(Op::Convert) || inst.is(Op::Bitcast)) && isWord(inst.type()) &&
         isWord(inst.operand(0)->type());
}

Value *convertedInteger(Value *value) {
  Inst *conversion = match(value, Op::Convert);
  return conversion && conversion->operand(0)->type()->isInteger() ? conversion->operand(0)
                                                                   : nullptr;
}

void addYield(Module &module, Block &block, Value *value) {
  if (Inst *yield = block.yield())
    return yield->addOperand(module, value);
  Builder(module, block).jump(Op::Yield, {value});
}

void appendLeaves(Builder &builder, Value *value, Values &leaves) {
  if (!value->type()->isComposite())
    return leaves.push_back(value);
  for (unsigned i = 0; i < value->type()->count(); ++i)
    appendLeaves(builder, builder.extract(value, i), leaves);
}

Value *takeLeaves(Builder &builder, const Type *type, llvm::ArrayRef<Value *> &leaves) {
  if (!type->isComposite())
    return std::exchange(leaves, leaves.drop_front()).front();
  Values elements;
  for (unsigned i = 0; i < type->count(); ++i)
    elements.push_back(takeLeaves(builder, type->element(i), leaves));
  return builder.construct(type, elements);
}

std::optional<unsigned> exitFlagOf(Inst &loop) {
  Inst *both = match(Loop(loop).condition(), Op::And);
  Inst *clear = both ? match(both->operand(1), Op::Not) : nullptr;
  llvm::ArrayRef<Param *> params = loop.nest->params;
  const auto *flag = clear ? llvm::find(params, clear->operand(0)) : params.end();
  if (flag == params.end() || contains(loop.block(kHeader), hasEffect))
    return std::nullopt;
  return flag - params.begin();
}

bool givesOnlyParams(Inst &loop) {
  return llvm::all_of(loop.block(kHeader).yields().drop_front(), [&](Value *result) {
    return isa<Param>(result) && cast<Param>(result)->owner == &loop;
  });
}

std::optional<Induction> inductionOf(Inst &loop) {
  return inductionIn(loop, Loop(loop).condition(), 0);
}

} // namespace glslcl::ir
