// A tree-walking interpreter over the IR's own evaluator.
#include "interpreter.h"

#include "glsl/ir/evaluate.h"

#include <cstring>
#include <stdexcept>

namespace glslcl::test {

using namespace ir;

void Interpreter::run(std::array<uint32_t, 3> invocation) {
  invocation_ = invocation;
  for (Global *global : module_.globals)
    if (global->space == Space::Private)
      variables_[global] =
          global->initializer ? global->initializer : module_.zero(global->valueType());
  runBlock(*module_.entry()->body);
}

Interpreter::Datum Interpreter::get(Value *value) const {
  return isa<Inst>(value) || isa<Param>(value) ? values_.lookup(value) : Datum{value};
}

Interpreter::Data Interpreter::getAll(llvm::ArrayRef<Value *> values) const {
  Data data;
  for (Value *value : values)
    data.push_back(get(value));
  return data;
}

void Interpreter::assign(llvm::ArrayRef<Param *> params, llvm::ArrayRef<Datum> data) {
  for (auto [param, datum] : llvm::zip(params, data))
    values_[param] = datum;
}

Op Interpreter::runBlock(Block &block) {
  for (Inst &inst : block) {
    if (info(inst.op).effect == Effect::Jumps) {
      passed_ = getAll(inst.operands());
      return inst.op;
    }
    if (!inst.nest) {
      Datum result = compute(inst);
      values_[&inst] = result;
    } else if (Op jump = runNest(inst); jump != Op::Yield) {
      return jump;
    }
  }
  return Op::Yield;
}

Op Interpreter::runNest(Inst &inst) {
  if (inst.is(Op::If)) {
    Op jump = runBlock(inst.block(constant(inst.operand(0))->isZero() ? kElse : kThen));
    assign(inst.nest->results, passed_);
    return jump;
  }
  for (passed_ = getAll(inst.operands());;) {
    assign(inst.nest->params, passed_);
    Op jump = runBlock(inst.block(kHeader));
    if (jump == Op::Yield && cast<Constant>(passed_[0].value)->isZero()) {
      assign(inst.nest->results, llvm::ArrayRef<Datum>(passed_).drop_front());
      return Op::Yield;
    }
    if (jump == Op::Yield)
      jump = runBlock(inst.block(kBody));
    if (jump == Op::Yield || jump == Op::Continue)
      jump = runBlock(inst.block(kStep));
    if (jump != Op::Yield)
      return jump == Op::Break ? Op::Yield : jump;
  }
}

Constant *Interpreter::replaced(Constant *whole, llvm::ArrayRef<unsigned> path, Constant *part) {
  if (path.empty())
    return part;
  std::vector<Constant *> elements;
  for (unsigned i = 0; i < whole->type()->count(); ++i)
    elements.push_back(module_.element(whole, i));
  elements[path[0]] = replaced(elements[path[0]], path.drop_front(), part);
  return module_.composite(whole->type(), elements);
}

Interpreter::Datum Interpreter::compute(Inst &inst) {
  Data operands = getAll(inst.operands());
  switch (inst.op) {
  case Op::Var:
    variables_[&inst] = module_.zero(inst.type()->element());
    wordArrays_.erase(&inst);
    return {&inst};
  case Op::Access:
    if (operands[0].path.emplace_back(constant(inst.operand(1))->bits()) >=
        inst.operand(0)->type()->element()->count())
      throw std::out_of_range("an index is out of range");
    return operands[0];
  case Op::Load: {
    Constant *part = variables_[operands[0].value];
    for (unsigned index : operands[0].path)
      part = module_.element(part, index);
    return {part};
  }
  case Op::Store: {
    Constant *&variable = variables_[operands[0].value];
    variable = replaced(variable, operands[0].path, constant(inst.operand(1)));
    return {};
  }
  case Op::Call: {
    auto *callee = cast<Function>(inst.operand(0));
    assign(callee->params, llvm::ArrayRef<Datum>(operands).drop_front());
    runBlock(*callee->body);
    return inst.type()->is(Type::Void) ? Datum() : passed_[0];
  }
  case Op::Read:
  case Op::Write:
  case Op::Update:
    return {accessMemory(inst)};
  case Op::GlobalId:
  case Op::GroupId:
    return {module_.u32(invocation_[inst.attr])};
  default:
    break;
  }
  Values constants;
  for (const Datum &operand : operands)
    constants.push_back(operand.value);
  if (inst.is(Op::Bitcast) && (inst.type()->isOpaque() || constants[0]->type()->isOpaque()))
    return {module_.scalarBits(inst.type(), cast<Constant>(constants[0])->bits())};
  if (Constant *result = evaluate(module_, inst.op, inst.type(), constants, inst.attr))
    return {result};
  throw std::logic_error("cannot interpret " + std::string(info(inst.op).mnemonic));
}

Bytes &Interpreter::bytesOf(Value *memory) {
  if (auto bound = memories_.find(memory); bound != memories_.end())
    return *bound->second;
  auto [entry, isNew] = wordArrays_.try_emplace(memory, 4 * memory->type()->element()->count());
  auto *global = dyn_cast<Global>(memory);
  for (size_t i = 0; isNew && global && global->initializer && i < entry->second.size(); ++i)
    entry->second[i] = module_.element(global->initializer, i / 4)->bits() >> 8 * (i % 4);
  return entry->second;
}

Constant *Interpreter::accessMemory(Inst &inst) {
  Constant *data = inst.is(Op::Read) ? nullptr : constant(inst.operands().back());
  const Type *type = data ? data->type() : inst.type();
  if (constant(inst.operand(3))->isZero())
    return module_.zero(type);
  Bytes &bytes = bytesOf(get(inst.operand(0)).value);
  uint64_t size = ir::bytesOf(type->scalar()), index = constant(inst.operand(2))->bits();
  uint64_t at = constant(inst.operand(1))->bits() + index * size, bits = 0;
  bool mustAlign = !inst.is(Op::Read) || !(inst.attr & IsUnaligned);
  if (index >> 31 || (mustAlign && at % size != 0) || at >= bytes.size() ||
      at + size > bytes.size())
    throw std::out_of_range("an access at byte " + std::to_string(at) + " of " +
                            std::to_string(bytes.size()));
  std::memcpy(&bits, &bytes[at], size);
  Constant *old = module_.scalarBits(type, bits);
  if (data && inst.is(Op::Update)) {
    if (inst.attr != uint64_t(AtomicOp::Add))
      throw std::logic_error("cannot interpret this atomic");
    data = evaluate(module_, Op::Add, type, {old, data});
  }
  if (data) {
    bits = data->bits();
    std::memcpy(&bytes[at], &bits, size);
  }
  return old;
}

} // namespace glslcl::test
