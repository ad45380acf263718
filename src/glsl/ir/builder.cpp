#include "glsl/ir/builder.h"

#include "glsl/ir/evaluate.h"

namespace glslcl::ir {

void Builder::moveTo(Block &block, Block::iterator before) {
  block_ = &block;
  before_ = before;
}

void Builder::within(Block &block, llvm::function_ref<void()> fill) {
  Block &outer = *block_;
  Block::iterator position = before_;
  moveTo(block, block.beforeYield());
  fill();
  moveTo(outer, position);
}

Value *Builder::emit(Op op, const Type *type, llvm::ArrayRef<Value *> operands, uint64_t attr) {
  if (Constant *folded = evaluate(module, op, type, operands, attr))
    return folded;
  return insert(op, type, operands, attr);
}

Inst *Builder::insert(Op op, const Type *type, llvm::ArrayRef<Value *> operands, uint64_t attr) {
  Inst *inst = module.newInst(op, type, operands, attr);
  inst->position = position;
  block_->insert(before_, inst);
  return inst;
}

Value *Builder::apply(Op op, llvm::ArrayRef<Value *> operands) {
  Values matched(operands.begin(), operands.end());
  if (op == Op::Shl || op == Op::Shr)
    matched[1] = convert(matched[1], matched[0]->type()->scalar());
  unsigned count = 1;
  for (Value *operand : matched)
    count = std::max(count, operand->type()->count());
  for (Value *&operand : matched)
    if (count > 1 && operand->type()->isScalar())
      operand = splat(operand, count);
  bool compares = info(op).rule == Rule::Compare;
  return emit(op, compares ? types().vector(Scalar::Bool, count) : matched[0]->type(), matched);
}

Value *Builder::conversion(Op op, Value *value, Scalar to) {
  const Type *type = types().withScalar(value->type(), to);
  if (type == value->type())
    return value;
  if (!type->is(Type::Matrix))
    return emit(op, type, {value});
  Values columns = elements(value);
  for (Value *&column : columns)
    column = conversion(op, column, to);
  return construct(type, columns);
}

Value *Builder::select(Value *condition, Value *onTrue, Value *onFalse) {
  if (onTrue->type()->isScalar())
    onTrue = splat(onTrue, std::max(condition->type()->count(), onFalse->type()->count()));
  if (onFalse->type()->isScalar())
    onFalse = splat(onFalse, onTrue->type()->count());
  if (std::optional<int64_t> known = constantInt(condition))
    return *known ? onTrue : onFalse;
  return emit(Op::Select, onTrue->type(), {condition, onTrue, onFalse});
}

Value *Builder::any(Value *mask) {
  return mask->type()->isScalar() ? mask : emit(Op::Any, types().boolean(), {mask});
}

Value *Builder::all(Value *mask) {
  return mask->type()->isScalar() ? mask : emit(Op::All, types().boolean(), {mask});
}

Value *Builder::construct(const Type *type, llvm::ArrayRef<Value *> elements) {
  return type->isScalar() ? elements[0] : emit(Op::Construct, type, elements);
}

Value *Builder::vector(llvm::ArrayRef<Value *> scalars) {
  return construct(types().vector(scalars[0]->type()->scalar(), scalars.size()), scalars);
}

Value *Builder::splat(Value *scalar, unsigned count) {
  return count == 1 ? scalar : vector(Values(count, scalar));
}

Value *Builder::extract(Value *composite, unsigned index) {
  if (!composite->type()->isComposite())
    return composite;
  if (Inst *whole = match(composite, Op::Construct))
    return whole->operand(index);
  return emit(Op::Extract, composite->type()->element(index), {composite}, index);
}

Values Builder::elements(Value *composite) {
  Values result;
  for (unsigned i = 0; i < composite->type()->count(); ++i)
    result.push_back(extract(composite, i));
  return result;
}

Value *Builder::swizzle(Value *value, llvm::ArrayRef<unsigned> components) {
  if (components.size() == 1 || value->type()->isScalar())
    return splat(extract(value, components[0]), components.size());
  uint64_t packed = 0;
  bool identity = components.size() == value->type()->count();
  for (unsigned i = 0; i < components.size(); ++i) {
    packed |= uint64_t{components[i]} << 4 * i;
    identity &= components[i] == i;
  }
  if (identity)
    return value;
  return emit(Op::Swizzle, types().vector(value->type()->scalar(), components.size()), {value},
              packed);
}

Inst *Builder::var(const Type *type, llvm::StringRef name) {
  Inst *inst = insert(Op::Var, types().pointer(type), {});
  inst->name = module.save(name);
  return inst;
}

Value *Builder::access(Value *pointer, Value *index) {
  const Type *element = pointer->type()->element()->element(constantInt(index).value_or(0));
  return insert(Op::Access, types().pointer(element), {pointer, index});
}

Value *Builder::load(Value *pointer) {
  return insert(Op::Load, pointer->type()->element(), {pointer});
}

void Builder::store(Value *pointer, Value *value) {
  insert(Op::Store, types().voidType(), {pointer, value});
}

Value *Builder::call(Function *callee, llvm::ArrayRef<Value *> arguments) {
  Values operands{callee};
  llvm::append_range(operands, arguments);
  return insert(Op::Call, callee->type(), operands);
}

void Builder::jump(Op op, llvm::ArrayRef<Value *> operands) {
  if (op != Op::Yield || !operands.empty())
    insert(op, types().voidType(), operands);
}

Value *Builder::read(const Type *type, Value *memory, Value *row, Value *index, Value *predicate,
                     uint64_t flags) {
  return insert(Op::Read, type, {memory, row, index, predicate}, flags);
}

void Builder::write(Value *memory, Value *row, Value *index, Value *predicate, Value *value,
                    uint64_t flags) {
  insert(Op::Write, types().voidType(), {memory, row, index, predicate, value}, flags);
}

void Builder::ifThen(Value *condition, llvm::function_ref<void()> onTrue,
                     llvm::function_ref<void()> onFalse) {
  auto run = [](llvm::function_ref<void()> side) {
    if (side)
      side();
    return Values();
  };
  ifValues(
      condition, [&] { return run(onTrue); }, [&] { return run(onFalse); });
}

Value *Builder::ifValue(Value *condition, llvm::function_ref<Value *()> onTrue,
                        llvm::function_ref<Value *()> onFalse) {
  return ifValues(
      condition, [&] { return Values{onTrue()}; }, [&] { return Values{onFalse()}; })[0];
}

static Values addParams(Inst &owner, llvm::SmallVectorImpl<Param *> &list,
                        llvm::ArrayRef<Value *> models, Module &module) {
  Values added;
  for (Value *model : models)
    added.push_back(list.emplace_back(module.newParam(model->type(), &owner)));
  return added;
}

Values Builder::ifValues(Value *condition, llvm::function_ref<Values()> onTrue,
                         llvm::function_ref<Values()> onFalse) {
  if (std::optional<int64_t> known = constantInt(condition))
    return *known ? onTrue() : onFalse();
  Inst *inst = insert(Op::If, types().voidType(), {condition});
  within(inst->block(kThen), [&] { jump(Op::Yield, onTrue()); });
  within(inst->block(kElse), [&] { jump(Op::Yield, onFalse()); });
  return addParams(*inst, inst->nest->results, inst->block(kThen).yields(), module);
}

Values Builder::loop(llvm::ArrayRef<Value *> first, LoopPart header, LoopPart body) {
  Inst *inst = insert(Op::Loop, types().voidType(), first);
  Values params = addParams(*inst, inst->nest->params, first, module);
  within(inst->block(kHeader), [&] { jump(Op::Yield, header(params)); });
  within(inst->block(kBody), [&] { jump(Op::Yield, body(params)); });
  return addParams(*inst, inst->nest->results, inst->block(kHeader).yields().drop_front(), module);
}

void Builder::countedLoop(Value *first, Value *end, Value *step,
                          llvm::function_ref<void(Value *)> body) {
  loop(
      {first},
      [&](llvm::ArrayRef<Value *> i) {
        return Values{apply(Op::Lt, {i[0], end})};
      },
      [&](llvm::ArrayRef<Value *> i) {
        body(i[0]);
        return Values{apply(Op::Add, {i[0], step})};
      });
}

} // namespace glslcl::ir
