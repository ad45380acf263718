#include "opencl/print/expressions.h"

#include "glsl/ir/limits.h"
#include "glsl/ir/pinned.h"
#include "glsl/ir/views.h"
#include "opencl/lower/signature.h"

#include <bit>

namespace glslcl::opencl {

using namespace ir;

namespace {

constexpr unsigned kMaxExpressionDepth = 4;
constexpr int kMaxPeeledIndex = 1 << 14;

StringRef componentName(const Type *vector, unsigned index) {
  return {(vector->count() <= 4 ? "xyzw" : "0123456789abcdef") + index, 1};
}

StringRef swizzleStart(const Type *vector) { return vector->count() <= 4 ? "." : ".s"; }

// Returns the first of `parts`, together with the following ones that a single swizzle of the same
// vector can give. The driver compiles one swizzle far faster than separate components.
llvm::ArrayRef<Value *> componentsAtFront(llvm::ArrayRef<Value *> parts) {
  Inst *first = match(parts[0], Op::Extract);
  if (!first || !first->operand(0)->type()->isVector() || !isa<Inst>(first->operand(0)))
    return parts.take_front();
  return parts.take_front(std::bit_floor(parts
                                             .take_while([&](Value *part) {
                                               return match(part, Op::Extract) &&
                                                      cast<Inst>(part)->operand(0) ==
                                                          first->operand(0);
                                             })
                                             .size()));
}

bool isMaskComponent(Value *pointer) {
  Inst *access = match(pointer, Op::Access);
  return access && pointer->type()->element()->isBool() &&
         access->operand(0)->type()->element()->isVector();
}

StringRef addressSpaceOf(Value *memory) {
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

Expressions::Expressions(FileScope &file, const Surroundings &outside, const Dialect &dialect,
                         Function &function, Lines &lines)
    : file_(file), texts_(file.texts), outside_(outside), dialect_(dialect), lines_(lines) {
  for (Param *param : function.params)
    track(*param);
  trackAll(*function.body);
}

void Expressions::trackAll(Block &block) {
  for (Inst &inst : block) {
    track(inst);
    if (inst.nest)
      for (Param *param : llvm::concat<Param *>(inst.nest->params, inst.nest->results))
        track(*param);
    for (Value *operand : inst.operands()) {
      if (auto *source = dyn_cast<Inst>(operand)) {
        Local &local = locals_[source->scratch];
        local.uses += local.uses < 2;
        local.leavesBlock |= source->parent() != inst.parent();
        local.lastUse = inst.scratch;
      }
    }
    for (Block *inner : inst.blocks())
      trackAll(*inner);
    locals_[inst.scratch].lastInside = locals_.size() - 1;
  }
}

void Expressions::track(Value &value) {
  value.scratch = locals_.size();
  locals_.emplace_back();
}

Expressions::Local *Expressions::localOf(const Value *value) {
  return isa<Inst>(value) || isa<Param>(value) ? &locals_[value->scratch] : nullptr;
}

StringRef Expressions::declare(Value *value) {
  StringRef name = value->name.empty() ? texts_("t", texts_.decimal(++temporaries_))
                                       : namer_.unique(texts_, "u_", value->name);
  const Type *type = value->type();
  bool isVariable = match(value, Op::Var);
  bool dereference = !isVariable && type->is(Type::Pointer) && !type->element()->is(Type::Void);
  Local &local = locals_[value->scratch];
  local.text = dereference ? texts_("(*", name, ")") : name;
  local.isNamed = true;
  StringRef declared = file_.type(isVariable ? type->element() : type);
  return texts_(declared, declared.back() == '*' ? "" : " ", name);
}

void Expressions::define(Inst &inst) {
  Local &own = locals_[inst.scratch];
  bool isVolatile = inst.is(Op::Read) && inst.attr & IsVolatile;
  if (own.uses == 0 && !isVolatile) {
    for (Value *operand : inst.operands())
      if (Local *dropped = localOf(operand))
        dropped->isWaiting = false;
    return;
  }
  if (inst.is(Op::Access)) {
    own.text = place(inst);
    return;
  }
  StringRef text = spell(inst);
  // Reads of device memory get a variable, so that they stay where the optimiser put them. So do
  // reads of 8 or 16 bits, which the variable keeps narrow, and pinned products, which it keeps
  // from fusing.
  bool movable = inst.name.empty() && !inst.is(Op::HardwareSample) && !isVolatile &&
                 !(inst.is(Op::Mul) && isPinned(inst)) &&
                 (!inst.is(Op::Read) ||
                  (isa<Constant>(RawAccess(inst).index()) && bytesOf(inst.type()->scalar()) >= 4));
  if (!movable || own.uses > 1 || own.leavesBlock || consumed_.depth >= kMaxExpressionDepth)
    return lines_.add(declare(&inst), " = ", bare(text), ";");
  own.text = text;
  own.isWaiting = true;
  own.depth = consumed_.depth + 1;
  own.readsMemory = consumed_.readsMemory || inst.is(Op::Load) || inst.is(Op::Read);
  own.readsOutside = consumed_.readsOutside || inst.is(Op::Read) ||
                     (inst.is(Op::Load) && !match(rootOf(inst.operand(0)), Op::Var));
  if (own.readsMemory)
    waitingReads_.push_back(&inst);
}

StringRef Expressions::use(Value *value) {
  if (auto *constant = dyn_cast<Constant>(value))
    return file_.constant(*constant);
  Local *local = localOf(value);
  if (!local)
    return outside_.names.lookup(value);
  if (std::exchange(local->isWaiting, false)) {
    consumed_.depth = std::max(consumed_.depth, local->depth);
    consumed_.readsMemory |= local->readsMemory;
    consumed_.readsOutside |= local->readsOutside;
  }
  return local->text;
}

StringRef Expressions::useNamed(Value *value) {
  if (Local *local = localOf(value); local && std::exchange(local->isWaiting, false)) {
    StringRef text = bare(local->text);
    lines_.add(declare(value), " = ", text, ";");
  }
  return use(value);
}

void Expressions::flushReads() {
  for (Value *value : waitingReads_)
    useNamed(value);
  waitingReads_.clear();
}

// A call without pointers cannot reach the caller's variables.
void Expressions::flushReadsBefore(const Inst &effect) {
  auto isPointer = [](const Value *operand) { return operand->type()->is(Type::Pointer); };
  if (!effect.is(Op::Call) || llvm::any_of(effect.operands(), isPointer))
    return flushReads();
  llvm::erase_if(waitingReads_, [&](Value *value) {
    if (localOf(value)->readsOutside)
      useNamed(value);
    return !localOf(value)->isWaiting;
  });
}

StringRef Expressions::substitute(StringRef pattern, Inst &inst) {
  StringRef expanded = file_.expand(pattern, inst.type());
  std::array<unsigned, 10> mentions{};
  for (size_t at = 0; at < expanded.size(); ++at)
    if (expanded[at] == '$')
      ++mentions[expanded[at + 1] - '0'];
  std::array<StringRef, 3> operands;
  for (unsigned i = 0; i < inst.operandCount(); ++i)
    operands.at(i) = mentions[i] > 1 ? useNamed(inst.operand(i)) : use(inst.operand(i));

  llvm::SmallVector<StringRef, 16> parts;
  size_t done = 0;
  for (size_t at = 0; at < expanded.size(); ++at) {
    if (expanded[at] != '$')
      continue;
    StringRef before = expanded.slice(done, at), operand = operands[expanded[at + 1] - '0'];
    done = at + 2;
    std::string_view left = expanded.take_front(at), right = expanded.substr(done);
    bool isEnclosed = (left.ends_with("(") || left.ends_with(", ")) &&
                      (right.starts_with(")") || right.starts_with(","));
    parts.append({before, isEnclosed ? bare(operand) : operand});
  }
  parts.push_back(expanded.substr(done));
  return texts_.concatenate(parts);
}

StringRef Expressions::member(StringRef whole, const Type *type, unsigned index) {
  if (type->isVector())
    return texts_(whole, swizzleStart(type), componentName(type, index));
  if (type->is(Type::Struct))
    return texts_(whole, ".", file_.field(type, index));
  return texts_(whole, ".at[", texts_.decimal(index), "]");
}

StringRef Expressions::place(Inst &access) {
  const Type *type = access.operand(0)->type()->element();
  StringRef whole = use(access.operand(0));
  if (std::optional<int64_t> index = constantInt(access.operand(1)))
    return member(whole, type, std::clamp<int64_t>(*index, 0, std::max(type->count(), 1U) - 1));
  StringRef index = useNamed(access.operand(1));
  if (!type->isVector())
    return texts_(whole, ".at[", index, "]");
  return texts_("((", type->isBool() ? "int" : file_.type(type->element()), " *)&", whole, ")[",
                index, "]");
}

StringRef Expressions::construct(Inst &inst) {
  const Type *type = inst.type();
  llvm::ArrayRef<Value *> parts = inst.operands();
  if (type->isVector() && llvm::count(parts, parts[0]) == type->count())
    parts = parts.take_front();
  llvm::SmallVector<StringRef, 4> list;
  while (!parts.empty()) {
    llvm::ArrayRef<Value *> run =
        type->isVector() && type->count() > 4 ? componentsAtFront(parts) : parts.take_front();
    parts = parts.drop_front(run.size());
    if (run.size() == 1) {
      list.push_back(type->isVector() && type->isBool() ? texts_("-(int)", use(run[0]))
                                                        : bare(use(run[0])));
      continue;
    }
    Value *source = cast<Inst>(run[0])->operand(0);
    llvm::SmallString<16> components;
    for (Value *part : run) {
      use(part); // so that it no longer waits
      components += componentName(source->type(), cast<Inst>(part)->attr);
    }
    list.push_back(texts_(use(source), swizzleStart(source->type()), components));
  }
  const char *open = type->isVector() ? "(" : type->is(Type::Struct) ? "{" : "{{";
  const char *close = type->isVector() ? ")" : type->is(Type::Struct) ? "}" : "}}";
  return texts_("((", file_.type(type), ")", open, texts_.join(list), close, ")");
}

StringRef Expressions::swizzle(Inst &inst) {
  const Type *from = inst.operand(0)->type();
  llvm::SmallString<16> components;
  for (unsigned i = 0; i < inst.type()->count(); ++i)
    components += componentName(from, inst.attr >> 4 * i & 15);
  return texts_(use(inst.operand(0)), swizzleStart(from), components);
}

StringRef Expressions::call(Inst &inst) {
  llvm::SmallVector<StringRef, 8> list;
  if (StringRef hidden = outside_.hiddenArguments.lookup(inst.operand(0)); !hidden.empty())
    list.push_back(hidden);
  for (Value *argument : inst.operands().drop_front()) {
    const Type *type = argument->type();
    StringRef text = bare(use(argument));
    if (type->is(Type::Pointer))
      text = texts_(type->element()->is(Type::Void) ? "(global uchar *)" : "&", text);
    list.push_back(text);
  }
  return texts_(use(inst.operand(0)), "(", texts_.join(list), ")");
}

// A constant part of the index is added last, where the driver folds it into the instruction.
StringRef Expressions::rawAddress(Inst &inst, StringRef pointee) {
  Value *memory = RawAccess(inst).memory(), *index = RawAccess(inst).index();
  StringRef space = addressSpaceOf(memory), start = use(memory);
  if (auto *block = dyn_cast<Global>(memory);
      block && block->space == Space::Parameters && outside_.ownsParameters) {
    space = "private";
    start = texts_("&", start);
  }
  if (!memory->type()->element()->is(Type::Void))
    start = texts_("&", start);
  if (constantInt(RawAccess(inst).row()) != 0)
    start = texts_("((", space, " uchar *)", start, " + ", use(RawAccess(inst).row()), ")");
  StringRef address = texts_("(", space, " ", pointee, " *)", start);

  Inst *sum = match(index, Op::Add);
  auto peeled = int32_t(sum ? constantInt(sum->operand(1)).value_or(0) : 0);
  Local *base = sum ? localOf(sum->operand(0)) : nullptr;
  if (peeled == 0 || peeled < -kMaxPeeledIndex || peeled > kMaxPeeledIndex || !base ||
      !base->isNamed)
    return constantInt(index) == 0 ? address : texts_(address, " + ", use(index));
  localOf(sum)->isWaiting = false;
  return texts_(address, " + (int)", base->text, peeled < 0 ? " - " : " + ",
                texts_.decimal(std::abs(peeled)));
}

StringRef Expressions::rawPlace(Inst &inst, const Type *type) {
  auto *memory = dyn_cast<Global>(RawAccess(inst).memory());
  const bool isByValue = memory && memory->space == Space::Parameters &&
                         outside_.parametersByValue && readsFixedWord(inst);
  if (isByValue && outside_.parameterNames)
    return outside_.parameterNames->read(
        use(memory), 4 * cast<Constant>(RawAccess(inst).index())->asInt(), type);
  if (isByValue) {
    StringRef word = texts_(use(memory), "[",
                            texts_.decimal(cast<Constant>(RawAccess(inst).index())->asInt()), "]");
    return type->scalar() == Scalar::Uint ? word : texts_("as_", file_.type(type), "(", word, ")");
  }
  if (Value *index = RawAccess(inst).index(); index->type()->isVector()) {
    StringRef row = use(RawAccess(inst).row());
    return texts_("as_", file_.type(type), "(", file_.expand("@gather", index->type()),
                  "((global const uint *)(", use(RawAccess(inst).memory()), " + ", row, "), ",
                  useNamed(index), inst.attr & IsScattered ? ", true))" : ", false))");
  }
  if (inst.attr & IsScattered) {
    StringRef word = texts_(file_.expand("@scattered", type), "(", rawAddress(inst, "uint"), ")");
    return texts_("as_", file_.type(type), "(", word, ")");
  }
  StringRef qualifier = inst.attr & IsVolatile ? "volatile " : "";
  if (type->isScalar()) {
    StringRef pointee = texts_(qualifier, file_.accessType(type, !(inst.attr & IsUnaligned)));
    return texts_("*(", rawAddress(inst, pointee), ")");
  }
  StringRef address = rawAddress(inst, file_.type(type->element()));
  return texts_("*(", addressSpaceOf(RawAccess(inst).memory()), " ", qualifier,
                file_.accessType(type, inst.attr & IsAligned), " *)(", address, ")");
}

StringRef Expressions::update(Inst &inst) {
  constexpr const char *kNames[] = {"add", "min", "max", "and", "or", "xor", "xchg", "cmpxchg"};
  const Type *type = inst.type();
  StringRef name = texts_(file_.expand("$A", type), kNames[inst.attr]);
  bool addsReals = type->isFloating() && AtomicOp(inst.attr) == AtomicOp::Add;
  if (addsReals)
    name = file_.expand(
        addressSpaceOf(RawAccess(inst).memory()) == "local" ? "@add_local" : "@add_global", type);
  // Exchanging a float is exchanging its bits.
  bool asBits = type->isFloating() && !addsReals;
  StringRef cell = file_.expand(asBits ? "$U" : "$T", type);
  llvm::SmallVector<StringRef, 3> list{rawAddress(inst, texts_("volatile ", cell))};
  for (Value *data : RawAccess(inst).data())
    list.push_back(asBits ? texts_("as_", cell, "(", bare(use(data)), ")") : bare(use(data)));
  StringRef call = texts_(name, "(", texts_.join(list), ")");
  return asBits && isUsed(inst) ? texts_("as_", file_.type(type), "(", call, ")") : call;
}

StringRef Expressions::guarded(Inst &inst, StringRef access) {
  if (constantInt(RawAccess(inst).predicate()) == 1)
    return inst.is(Op::Read) && access[0] == '*' ? texts_("(", access, ")") : access;
  StringRef predicate = use(RawAccess(inst).predicate());
  if (inst.is(Op::Write) || (inst.is(Op::Update) && !isUsed(inst)))
    return texts_("if (", bare(predicate), ") ", access);
  return texts_("(", predicate, " ? ", access, " : (", file_.type(inst.type()), ")0)");
}

StringRef Expressions::spell(Inst &inst) {
  consumed_ = {};
  Value *first = inst.operandCount() ? inst.operand(0) : nullptr;
  switch (inst.op) {
  case Op::Construct:
    return construct(inst);
  case Op::Extract: {
    StringRef text = member(use(first), first->type(), inst.attr);
    return first->type()->isBool() ? texts_("(", text, " != 0)") : text;
  }
  case Op::Swizzle:
    return swizzle(inst);
  case Op::Load:
    return isMaskComponent(first) ? texts_("(", use(first), " != 0)") : use(first);
  case Op::Store: {
    StringRef value = use(inst.operand(1));
    return isMaskComponent(first) ? texts_(use(first), " = -(int)", value)
                                  : texts_(use(first), " = ", bare(value));
  }
  case Op::Call:
    return call(inst);
  case Op::Read:
    return guarded(inst, rawPlace(inst, inst.type()));
  case Op::Write: {
    if (auto *object = dyn_cast<Global>(first); object && object->space == Space::ImageObject) {
      StringRef x = use(RawAccess(inst).index()), y = use(RawAccess(inst).row());
      return guarded(inst, texts_("write_imagef(", use(object), ", (int2)((int)", x, ", (int)", y,
                                  "), ", bare(use(RawAccess(inst).value())), ")"));
    }
    StringRef target = rawPlace(inst, RawAccess(inst).value()->type());
    return guarded(inst, texts_(target, " = ", bare(use(RawAccess(inst).value()))));
  }
  case Op::Update:
    return guarded(inst, update(inst));
  default:
    StringRef pattern = patternOf(texts_, inst, dialect_);
    if (pattern.empty())
      throw LimitError("'" + std::string(info(inst.op).mnemonic) +
                       "' cannot be used in this shader");
    return substitute(pattern, inst);
  }
}

} // namespace glslcl::opencl
