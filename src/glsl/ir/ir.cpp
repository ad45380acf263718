#include "glsl/ir/ir.h"

#include "glsl/ir/arena.h"
#include "glsl/ir/limits.h"

#include <llvm/ADT/DenseSet.h>

#include <llvm/Support/MathExtras.h>

#include <bit>
#include <cstring>

namespace glslcl::ir {

Value *Value::followLinks() {
  Value *last = replacement_;
  while (last->replacement_)
    last = last->replacement_;
  for (Value *link = this; link != last;)
    link = std::exchange(link->replacement_, last);
  return last;
}

int64_t Constant::asInt() const {
  return type()->isSigned() ? llvm::SignExtend64(bits_, 8 * bytesOf(type()->scalar()))
                            : static_cast<int64_t>(bits_);
}

double Constant::asDouble() const {
  if (type()->scalar() == Scalar::Float)
    return std::bit_cast<float>(static_cast<uint32_t>(bits_));
  if (type()->scalar() == Scalar::Double)
    return std::bit_cast<double>(bits_);
  return type()->isSigned() ? static_cast<double>(asInt()) : static_cast<double>(bits_);
}

void Inst::setOperands(Module &module, llvm::ArrayRef<Value *> values) {
  if (values.size() > count_) {
    operands_ = module.newOperands(values, values.size());
    hasGrown_ = false;
  } else {
    std::memmove(operands_, values.data(), values.size() * sizeof(Value *)); // they may be our own
  }
  count_ = values.size();
}

void Inst::addOperand(Module &module, Value *value) {
  if (!hasGrown_ || std::has_single_bit(count_))
    operands_ = module.newOperands(operands(), std::bit_ceil(count_ + 1));
  hasGrown_ = true;
  operands_[count_++] = value;
}

void Inst::remove() {
  parent_->insts_.remove(*this);
  parent_ = nullptr;
}

void Inst::replaceAndRemove(Value *value) {
  replaceWith(value);
  remove();
}

void Block::adopt(Inst &inst) {
  inst.parent_ = this;
  OpSet ops{inst.op};
  for (Block *inner : inst.blocks())
    ops.add(inner->ops_);
  for (Block *block = this; block && !block->ops_.covers(ops);) {
    block->ops_.add(ops);
    block = block->owner_ ? block->owner_->parent_ : nullptr;
  }
}

void Block::insert(iterator before, Inst *inst) {
  insts_.insert(before, *inst);
  adopt(*inst);
}

void Block::splice(iterator before, Block &from, iterator first, iterator last) {
  for (Inst &inst : llvm::make_range(first, last))
    adopt(inst);
  insts_.splice(before, from.insts_, first, last);
}

Inst *Block::yield() { return !empty() && back().is(Op::Yield) ? &back() : nullptr; }

llvm::ArrayRef<Value *> Block::yields() {
  return yield() ? back().operands() : llvm::ArrayRef<Value *>();
}

Block::iterator Block::beforeYield() { return yield() ? iterator(back().getIterator()) : end(); }

struct Module::Storage {
  template <class T, class... Arguments>
  T *make(Arguments... arguments) {
    return new (arena.Allocate<T>()) T(arguments...);
  }

  void noteWritten(const Value *memory) {
    const auto *global = dyn_cast<Global>(memory);
    if (writtenMemories.insert(memory).second &&
        (global ? global->space == Space::Device : isa<Param>(memory)))
      writtenAliases.push_back(memory);
  }

  ~Storage() {
    for (Nest *nest : nests) {
      for (Block *block : nest->blocks)
        std::destroy_at(block);
      std::destroy_at(nest);
    }
  }

  // Code lies in the order of its making, so that walks over it stream through memory.
  Arena arena;
  std::vector<Nest *> nests;
  llvm::SpecificBumpPtrAllocator<Function> functions;
  PairMap<Constant *> scalars{90};
  llvm::DenseMap<std::pair<const Type *, llvm::ArrayRef<Constant *>>, Constant *> composites;
  llvm::DenseMap<Constant *, Global *> tables;
  llvm::DenseSet<const Value *> writtenMemories;
  std::vector<const Value *> writtenAliases; // those of them that may overlap another
  uint64_t spent = 0;
};

Module::Module() : storage_(std::make_unique<Storage>()) {}
Module::~Module() = default;

llvm::StringRef Module::save(llvm::StringRef text) { return text.copy(storage_->arena); }

Constant *Module::scalarBits(const Type *scalar, uint64_t bits) {
  if (scalar->isBool())
    bits = bits != 0;
  bits &= llvm::maskTrailingOnes<uint64_t>(8 * bytesOf(scalar->scalar()));
  Constant *&slot = storage_->scalars[{scalar, bits}];
  if (!slot)
    slot = storage_->make<Constant>(scalar, bits, llvm::ArrayRef<Constant *>());
  return slot;
}

Constant *Module::integer(const Type *type, int64_t value) {
  if (type->isFloating())
    return real(type, static_cast<double>(value));
  if (type->isScalar())
    return scalarBits(type, value);
  return composite(type,
                   llvm::SmallVector<Constant *>(type->count(), integer(type->element(), value)));
}

Constant *Module::real(const Type *type, double value) {
  if (!type->isFloating())
    return integer(type, static_cast<int64_t>(value));
  if (!type->isScalar())
    return composite(type,
                     llvm::SmallVector<Constant *>(type->count(), real(type->element(), value)));
  return scalarBits(type, type->scalar() == Scalar::Double
                              ? std::bit_cast<uint64_t>(value)
                              : std::bit_cast<uint32_t>(static_cast<float>(value)));
}

Constant *Module::composite(const Type *type, llvm::ArrayRef<Constant *> elements) {
  if (llvm::all_of(elements, [](const Constant *element) { return element->isZero(); }))
    return zero(type);
  if (Constant *known = storage_->composites.lookup({type, elements}))
    return known;
  elements = elements.copy(storage_->arena);
  return storage_->composites[{type, elements}] = storage_->make<Constant>(type, 0, elements);
}

Constant *Module::element(const Constant *composite, unsigned index) {
  return composite->isZero() ? zero(composite->type()->element(index))
                             : composite->elements()[index];
}

Global *Module::addGlobal(llvm::StringRef name, const Type *valueType, Space space) {
  auto *global = storage_->make<Global>(types.pointer(valueType), space);
  global->name = save(name);
  return globals.emplace_back(global);
}

Global *Module::table(Constant *value, llvm::StringRef name) {
  Global *&slot = storage_->tables[value];
  if (!slot) {
    slot = addGlobal(name, value->type(), Space::Constant);
    slot->initializer = value;
  }
  return slot;
}

Function *Module::addFunction(llvm::StringRef name, const Type *result,
                              llvm::ArrayRef<const Type *> params) {
  auto *function = new (storage_->functions.Allocate()) Function(result);
  function->name = save(name);
  for (const Type *type : params)
    function->params.push_back(newParam(type));
  return functions.emplace_back(function);
}

Function *Module::entry() const {
  for (Function *function : functions)
    if (function->name == "main" && function->body)
      return function;
  return nullptr;
}

void Module::spend(uint64_t sixteenths) {
  if ((storage_->spent += sixteenths) > 16 * kMaxInstructions)
    throw LimitError("the shader grows beyond the limit of " + std::to_string(kMaxInstructions) +
                     " instructions");
}

Inst *Module::newInst(Op op, const Type *type, llvm::ArrayRef<Value *> operands, uint64_t attr) {
  // In proportion to its memory, with that of any blocks.
  spend(info(op).effect == Effect::Nests ? 64 : std::max<size_t>(16, operands.size()));
  if ((op == Op::Write || op == Op::Update) && !operands.empty())
    storage_->noteWritten(operands[0]);
  auto *place = static_cast<Inst *>(
      storage_->arena.Allocate(sizeof(Inst) + operands.size() * sizeof(Value *), alignof(Inst)));
  llvm::MutableArrayRef own(reinterpret_cast<Value **>(place + 1), operands.size());
  llvm::copy(operands, own.begin());
  Nest *nest = nullptr;
  if (info(op).effect == Effect::Nests)
    nest = storage_->nests.emplace_back(storage_->make<Nest>());
  Inst *inst = new (place) Inst(op, type, own, attr, nest);
  for (unsigned blocks = op == Op::Loop ? 3 : 2 * (op == Op::If); blocks; --blocks)
    newBlock(inst);
  return inst;
}

bool Module::mayWriteTo(const Global &memory) const {
  if (storage_->writtenMemories.contains(&memory))
    return true;
  return llvm::any_of(storage_->writtenAliases,
                      [&](const Value *other) { return mayAlias(&memory, other); });
}

Value **Module::newOperands(llvm::ArrayRef<Value *> values, size_t room) {
  spend(room);
  Value **first = storage_->arena.Allocate<Value *>(room);
  llvm::copy(values, first);
  return first;
}

Block *Module::newBlock(Inst *owner) {
  Block *block = storage_->make<Block>(owner);
  if (owner)
    owner->nest->blocks.push_back(block);
  return block;
}

Param *Module::newParam(const Type *type, Inst *owner) {
  spend(8);
  return storage_->make<Param>(type, owner);
}

bool mayAlias(const Value *a, const Value *b) {
  if (a == b || isa<Param>(a) || isa<Param>(b))
    return true;
  const auto *first = dyn_cast<Global>(a), *second = dyn_cast<Global>(b);
  return first && second && first->space == Space::Device && second->space == Space::Device &&
         (first->aliasClass == second->aliasClass || !first->aliasClass || !second->aliasClass);
}

Value *rootOf(Value *pointer) {
  while (Inst *access = match(pointer, Op::Access))
    pointer = access->operand(0);
  return pointer;
}

} // namespace glslcl::ir
