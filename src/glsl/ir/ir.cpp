#include "glsl/ir/ir.h"

#include "glsl/ir/limits.h"

#include <llvm/Support/Allocator.h>
#include <llvm/Support/MathExtras.h>

#include <bit>

namespace glslcl::ir {

Value *Value::resolved() {
  if (!replacement_)
    return this;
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

llvm::ArrayRef<Value *> Inst::operands() const {
  for (Value *&operand : operands_)
    operand = operand->resolved();
  return operands_;
}

void Inst::setOperands(llvm::ArrayRef<Value *> values) {
  operands_ = decltype(operands_)(values.begin(), values.end()); // `values` may be our own
}

llvm::ArrayRef<Block *> Inst::blocks() const {
  return nest ? llvm::ArrayRef<Block *>(nest->blocks) : llvm::ArrayRef<Block *>();
}

void Inst::remove() {
  parent_->insts_.remove(*this);
  parent_ = nullptr;
}

void Inst::replaceAndRemove(Value *value) {
  replaceWith(value);
  remove();
}

void Block::insert(iterator before, Inst *inst) {
  insts_.insert(before, *inst);
  inst->parent_ = this;
}

void Block::splice(iterator before, Block &from, iterator first, iterator last) {
  for (Inst &inst : llvm::make_range(first, last))
    inst.parent_ = this;
  insts_.splice(before, from.insts_, first, last);
}

Inst *Block::yield() { return !empty() && back().is(Op::Yield) ? &back() : nullptr; }

llvm::ArrayRef<Value *> Block::yields() {
  return yield() ? back().operands() : llvm::ArrayRef<Value *>();
}

Block::iterator Block::beforeYield() { return yield() ? back().getIterator() : end(); }

struct Module::Storage {
  template <class T, class... Arguments>
  static T *make(llvm::SpecificBumpPtrAllocator<T> &pool, Arguments... arguments) {
    return new (pool.Allocate()) T(arguments...);
  }

  llvm::BumpPtrAllocator plain; // for what needs no destructor
  llvm::SpecificBumpPtrAllocator<Inst> insts;
  llvm::SpecificBumpPtrAllocator<Nest> nests;
  llvm::SpecificBumpPtrAllocator<Block> blocks;
  llvm::SpecificBumpPtrAllocator<Function> functions;
  llvm::DenseMap<std::pair<const Type *, uint64_t>, Constant *> scalars;
  llvm::DenseMap<std::pair<const Type *, llvm::ArrayRef<Constant *>>, Constant *> composites;
  llvm::DenseMap<Constant *, Global *> tables;
  uint64_t instCount = 0;
};

Module::Module() : storage_(std::make_unique<Storage>()) {}
Module::~Module() = default;

llvm::StringRef Module::save(llvm::StringRef text) { return text.copy(storage_->plain); }

Constant *Module::scalarBits(const Type *scalar, uint64_t bits) {
  if (scalar->isBool())
    bits = bits != 0;
  bits &= llvm::maskTrailingOnes<uint64_t>(8 * bytesOf(scalar->scalar()));
  // LLVM hashes only the low half of a key, and a double may differ only in the high one.
  Constant *&slot = storage_->scalars[{scalar, bits ^ bits >> 32}];
  if (!slot)
    slot = new (storage_->plain.Allocate<Constant>()) Constant(scalar, bits, {});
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
  elements = elements.copy(storage_->plain);
  return storage_->composites[{type, elements}] =
             new (storage_->plain.Allocate<Constant>()) Constant(type, 0, elements);
}

Constant *Module::element(const Constant *composite, unsigned index) {
  return composite->isZero() ? zero(composite->type()->element(index))
                             : composite->elements()[index];
}

Global *Module::addGlobal(llvm::StringRef name, const Type *valueType, Space space) {
  auto *global = new (storage_->plain.Allocate<Global>()) Global(types.pointer(valueType), space);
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
  Function *function = Storage::make(storage_->functions, result);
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

Inst *Module::newInst(Op op, const Type *type, llvm::ArrayRef<Value *> operands, uint64_t attr) {
  storage_->instCount += info(op).effect == Effect::Nests ? 4 : 1; // with its blocks, as in memory
  if (storage_->instCount > kMaxInstructions)
    throw LimitError("the shader grows beyond the limit of " + std::to_string(kMaxInstructions) +
                     " instructions");
  Nest *nest = info(op).effect == Effect::Nests ? Storage::make(storage_->nests) : nullptr;
  Inst *inst = Storage::make(storage_->insts, op, type, operands, attr, nest);
  for (unsigned blocks = op == Op::Loop ? 3 : 2 * (op == Op::If); blocks; --blocks)
    newBlock(inst);
  return inst;
}

Block *Module::newBlock(Inst *owner) {
  Block *block = Storage::make(storage_->blocks, owner);
  if (owner)
    owner->nest->blocks.push_back(block);
  return block;
}

Param *Module::newParam(const Type *type, Inst *owner) {
  return new (storage_->plain.Allocate<Param>()) Param(type, owner);
}

void walk(Block &block, llvm::function_ref<void(Inst &)> visit) {
  for (Inst &inst : llvm::make_early_inc_range(block)) {
    visit(inst);
    if (inst.parent())
      for (Block *inner : inst.blocks())
        walk(*inner, visit);
  }
}

void walk(Module &module, llvm::function_ref<void(Inst &)> visit) {
  for (size_t done = 0; done < module.functions.size();)
    if (Block *body = module.functions[done++]->body)
      walk(*body, visit);
}

std::optional<int64_t> constantInt(const Value *value) {
  const auto *constant = dyn_cast<Constant>(value);
  if (!constant || !value->type()->isScalar() || value->type()->isFloating())
    return std::nullopt;
  return constant->asInt();
}

Value *rootOf(Value *pointer) {
  while (Inst *access = match(pointer, Op::Access))
    pointer = access->operand(0);
  return pointer;
}

} // namespace glslcl::ir
