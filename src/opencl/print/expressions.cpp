#include "opencl/print/expressions.h"

#include "glsl/ir/limits.h"

#include <llvm/ADT/StringExtras.h>

namespace glslcl::opencl {

using namespace ir;

namespace {

constexpr unsigned kMaxExpressionDepth = 4;
constexpr int kMaxPeeledIndex = 1 << 14;

std::string componentName(const Type *vector, unsigned index) {
  return std::string(1, vector->count() <= 4 ? "xyzw"[index] : llvm::hexdigit(index, true));
}

std::string swizzleStart(const Type *vector) { return vector->count() <= 4 ? "." : ".s"; }

bool isMaskComponent(Value *pointer) {
  Inst *access = match(pointer, Op::Access);
  return access && pointer->type()->element()->isBool() &&
         access->operand(0)->type()->element()->isVector();
}

std::string addressSpaceOf(Value *memory) {
  auto *global = dyn_cast<Global>(memory);
  if (!global)
    return isa<Inst>(memory) ? "private" : "global";
  if (global->space == Space::Shared)
    return "local";
  if (global->space == Space::Constant)
    return "constant";
  return global->space == Space::Private ? "private" : "global";
}

} // namespace

std::string bare(const std::string &expression) {
  int depth = 0;
  for (size_t i = 0; i + 1 < expression.size(); ++i) {
    depth += (expression[i] == '(') - (expression[i] == ')');
    if (depth == 0)
      return expression;
  }
  return expression.size() > 2 ? expression.substr(1, expression.size() - 2) : expression;
}

Expressions::Expressions(FileScope &file, const Surroundings &outside, const Dialect &dialect,
                         Function &function, Emit emit)
    : file_(file), outside_(outside), dialect_(dialect), emit_(emit) {
  walk(*function.body, [&](Inst &inst) {
    for (Value *operand : inst.operands())
      if (!isa<Constant>(operand))
        uses_[operand] = {uses_.lookup(operand).count + 1, inst.parent()};
  });
}

std::string Expressions::declare(Value *value) {
  std::string name = value->name.empty() ? "t" + std::to_string(++temporaries_)
                                         : namer_.unique("u_" + value->name.str());
  const Type *type = value->type();
  bool isVariable = match(value, Op::Var);
  bool dereference = !isVariable && type->is(Type::Pointer) && !type->element()->is(Type::Void);
  names_[value] = dereference ? "(*" + name + ")" : name;
  std::string declared = file_.type(isVariable ? type->element() : type);
  return declared + (declared.back() == '*' ? "" : " ") + name;
}

void Expressions::define(Inst &inst) {
  if (!isUsed(&inst) && !(inst.is(Op::Read) && inst.attr & IsVolatile)) {
    for (Value *operand : inst.operands())
      waiting_.erase(operand);
    return;
  }
  if (inst.is(Op::Access)) {
    std::string text = place(inst);
    names_[&inst] = std::move(text);
    return;
  }
  std::string text = spell(inst);
  Waiting expression{std::move(text), consumed_.depth + 1,
                     consumed_.readsMemory || inst.is(Op::Load)};
  Uses uses = uses_.lookup(&inst);
  // Device reads stay where the optimiser put them.
  bool movable =
      inst.name.empty() && !inst.is(Op::HardwareSample) &&
      (!inst.is(Op::Read) || (isa<Constant>(inst.operand(2)) && !(inst.attr & IsVolatile)));
  expression.readsMemory |= inst.is(Op::Read);
  if (movable && uses.count == 1 && uses.block == inst.parent() &&
      expression.depth <= kMaxExpressionDepth) {
    if (expression.readsMemory)
      waitingReads_.push_back(&inst);
    waiting_[&inst] = std::move(expression);
  } else {
    emit_(declare(&inst) + " = " + bare(expression.text) + ";");
  }
}

std::string Expressions::use(Value *value) {
  if (auto *constant = dyn_cast<Constant>(value))
    return file_.constant(*constant);
  if (isa<Global>(value) || isa<Function>(value))
    return outside_.names.lookup(value);
  auto found = waiting_.find(value);
  if (found == waiting_.end())
    return names_.lookup(value);
  Waiting expression = std::move(found->second);
  waiting_.erase(found);
  consumed_.depth = std::max(consumed_.depth, expression.depth);
  consumed_.readsMemory |= expression.readsMemory;
  return std::move(expression.text);
}

std::string Expressions::useNamed(Value *value) {
  if (auto found = waiting_.find(value); found != waiting_.end()) {
    std::string text = bare(found->second.text);
    waiting_.erase(found);
    emit_(declare(value) + " = " + text + ";");
  }
  return use(value);
}

void Expressions::flushReads() {
  for (Value *value : std::exchange(waitingReads_, {}))
    useNamed(value);
}

std::string Expressions::substitute(llvm::StringRef pattern, Inst &inst) {
  std::string expanded = file_.expand(pattern, inst.type()), text;
  std::array<unsigned, 10> mentions{};
  for (size_t at = 0; (at = expanded.find('$', at) + 1) != 0;)
    ++mentions[expanded[at] - '0'];
  llvm::SmallVector<std::string, 3> operands;
  for (unsigned i = 0; i < inst.operandCount(); ++i) {
    bool repeated = mentions[i] > 1;
    operands.push_back(repeated ? useNamed(inst.operand(i)) : use(inst.operand(i)));
  }
  text.reserve(128);
  for (llvm::StringRef rest = expanded; !rest.empty();) {
    auto [before, after] = rest.split('$');
    text += before;
    if (after.empty())
      break;
    rest = after.drop_front();
    const std::string &operand = operands[after[0] - '0'];
    text += text.ends_with('(') && !rest.empty() && rest[0] == ')' ? bare(operand) : operand;
  }
  return text;
}

std::string Expressions::member(std::string whole, const Type *type, unsigned index) {
  if (type->isVector())
    return std::move(whole) + swizzleStart(type) + componentName(type, index);
  if (type->is(Type::Struct))
    return std::move(whole) + "." + file_.field(type, index);
  return std::move(whole) + ".at[" + std::to_string(index) + "]";
}

std::string Expressions::place(Inst &access) {
  const Type *type = access.operand(0)->type()->element();
  std::string whole = use(access.operand(0));
  if (std::optional<int64_t> index = constantInt(access.operand(1)))
    return member(whole, type, std::clamp<int64_t>(*index, 0, std::max(type->count(), 1U) - 1));
  std::string index = "[" + useNamed(access.operand(1)) + "]";
  if (!type->isVector())
    return whole + ".at" + index;
  return "((" + (type->isBool() ? "int" : file_.type(type->element())) + " *)&" + whole + ")" +
         index;
}

std::string Expressions::construct(Inst &inst) {
  const Type *type = inst.type();
  llvm::ArrayRef<Value *> parts = inst.operands();
  if (type->isVector() && llvm::count(parts, parts[0]) == type->count())
    parts = parts.take_front();
  std::string list;
  for (Value *part : parts)
    list += (list.empty() ? "" : ", ") +
            (type->isVector() && type->isBool() ? "-(int)" + use(part) : bare(use(part)));
  const char *open = type->isVector() ? "(" : type->is(Type::Struct) ? "{" : "{{";
  const char *close = type->isVector() ? ")" : type->is(Type::Struct) ? "}" : "}}";
  return "((" + file_.type(type) + ")" + open + list + close + ")";
}

std::string Expressions::call(Inst &inst) {
  std::string list = outside_.hiddenArguments.lookup(inst.operand(0));
  for (Value *argument : inst.operands().drop_front()) {
    const Type *type = argument->type();
    list += list.empty() ? "" : ", ";
    if (type->is(Type::Pointer))
      list += type->element()->is(Type::Void) ? "(global uchar *)" : "&";
    list += bare(use(argument));
  }
  return use(inst.operand(0)) + "(" + list + ")";
}

// A constant part of the index is added last, where the driver folds it into the instruction.
std::string Expressions::rawAddress(Inst &inst, const std::string &pointee) {
  Value *memory = inst.operand(0), *index = inst.operand(2);
  std::string space = addressSpaceOf(memory), start = use(memory);
  if (!memory->type()->element()->is(Type::Void))
    start = "&" + start;
  if (constantInt(inst.operand(1)) != 0)
    start = "((" + space + " uchar *)" + start + " + " + use(inst.operand(1)) + ")";
  std::string address = "(" + space + " " + pointee + " *)" + start;

  Inst *sum = match(index, Op::Add);
  auto peeled = int32_t(sum ? constantInt(sum->operand(1)).value_or(0) : 0);
  bool isNamed = sum && names_.count(sum->operand(0));
  if (peeled == 0 || peeled < -kMaxPeeledIndex || peeled > kMaxPeeledIndex || !isNamed)
    return address + (constantInt(index) == 0 ? "" : " + " + use(index));
  waiting_.erase(sum);
  return address + " + (int)" + use(sum->operand(0)) + (peeled < 0 ? " - " : " + ") +
         std::to_string(std::abs(peeled));
}

std::string Expressions::rawPlace(Inst &inst, const Type *type) {
  auto *memory = dyn_cast<Global>(inst.operand(0));
  if (memory && memory->space == Space::Parameters && outside_.parametersByValue) {
    std::string word =
        use(memory) + "[" + std::to_string(cast<Constant>(inst.operand(2))->bits()) + "]";
    return type->scalar() == Scalar::Uint ? word : "as_" + file_.type(type) + "(" + word + ")";
  }
  std::string qualifier = inst.attr & IsVolatile ? "volatile " : "";
  if (type->isScalar())
    return "*(" + rawAddress(inst, qualifier + file_.accessType(type, !(inst.attr & IsUnaligned))) +
           ")";
  return "*(" + addressSpaceOf(inst.operand(0)) + " " + qualifier +
         file_.accessType(type, inst.attr & IsAligned) + " *)(" +
         rawAddress(inst, file_.type(type->element())) + ")";
}

std::string Expressions::update(Inst &inst) {
  constexpr const char *kNames[] = {"add", "min", "max", "and", "or", "xor", "xchg", "cmpxchg"};
  std::string name = std::string("atomic_") + kNames[inst.attr];
  if (inst.type()->isFloating() && AtomicOp(inst.attr) == AtomicOp::Add)
    name = file_.expand(addressSpaceOf(inst.operand(0)) == "local" ? "@add_local" : "@add_global",
                        inst.type());
  std::string text = name + "(" + rawAddress(inst, "volatile " + file_.type(inst.type()));
  for (Value *data : inst.operands().drop_front(4))
    text += ", " + bare(use(data));
  return text + ")";
}

std::string Expressions::guarded(Inst &inst, const std::string &access) {
  if (constantInt(inst.operand(3)) == 1)
    return inst.is(Op::Read) && access[0] == '*' ? "(" + access + ")" : access;
  std::string predicate = use(inst.operand(3));
  if (inst.is(Op::Write) || (inst.is(Op::Update) && !isUsed(&inst)))
    return "if (" + bare(predicate) + ") " + access;
  return "(" + predicate + " ? " + access + " : (" + file_.type(inst.type()) + ")0)";
}

std::string Expressions::spell(Inst &inst) {
  consumed_ = {};
  const Type *first = inst.operandCount() ? inst.operand(0)->type() : nullptr;
  switch (inst.op) {
  case Op::Construct:
    return construct(inst);
  case Op::Extract: {
    std::string text = member(use(inst.operand(0)), first, inst.attr);
    return first->isBool() ? "(" + text + " != 0)" : text;
  }
  case Op::Swizzle: {
    std::string text = use(inst.operand(0)) + swizzleStart(first);
    for (unsigned i = 0; i < inst.type()->count(); ++i)
      text += componentName(first, inst.attr >> 4 * i & 15);
    return text;
  }
  case Op::Load:
    return isMaskComponent(inst.operand(0)) ? "(" + use(inst.operand(0)) + " != 0)"
                                            : use(inst.operand(0));
  case Op::Store:
    return use(inst.operand(0)) + " = " +
           (isMaskComponent(inst.operand(0)) ? "-(int)" + use(inst.operand(1))
                                             : bare(use(inst.operand(1))));
  case Op::Call:
    return call(inst);
  case Op::Read:
    return guarded(inst, rawPlace(inst, inst.type()));
  case Op::Write: {
    std::string target = rawPlace(inst, inst.operand(4)->type());
    return guarded(inst, target + " = " + bare(use(inst.operand(4))));
  }
  case Op::Update:
    return guarded(inst, update(inst));
  default:
    std::string pattern = patternOf(inst, dialect_);
    if (pattern.empty())
      throw LimitError("'" + std::string(info(inst.op).mnemonic) +
                       "' cannot be used in this shader");
    return substitute(pattern, inst);
  }
}

} // namespace glslcl::opencl
