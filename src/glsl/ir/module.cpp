// Makes and owns everything in a module, and counts it against the limit.
#include "glsl/ir/arena.h"
#include "glsl/ir/ir.h"
#include "glsl/ir/limits.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/MathExtras.h>

namespace glslcl::ir {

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

  // Instructions are allocated in the order that they are made, so walks read memory sequentially.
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
  return scalarBits(type, encodeReal(type->scalar(), value));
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
  // An instruction counts in proportion to its memory, including that of its blocks.
  spend(info(op).effect == Effect::Nests ? 64 : std::max<size_t>(16, operands.size()));
  if ((op == Op::Write || op == Op::Update) && !operands.empty())
    storage_->noteWritten(operands[0]);
  auto *place = static_cast<Inst *>(
      storage_->arena.Allocate(sizeof(Inst) + operands.size() * sizeof(void *), alignof(Inst)));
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

} // namespace glslcl::ir
