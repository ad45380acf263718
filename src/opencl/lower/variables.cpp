// Turns uniforms, blocks, shared variables, tables and indexed locals into raw memory.
#include "glsl/ir/limits.h"
#include "opencl/interface/origins.h"
#include "opencl/lower/place.h"
#include "opencl/lower/subgroups.h"

namespace glslcl::opencl {
namespace {

bool goesThroughPointer(const ir::Inst &inst) {
  return inst.op >= Op::Load && inst.op <= Op::Atomic;
}

bool becomesRaw(const ir::Global &global) {
  using enum ir::Space;
  return llvm::is_contained(std::array{Constant, Shared, Uniform, UniformBlock, StorageBlock},
                            global.space);
}

Place descend(Place place, llvm::ArrayRef<Value *> path) {
  for (Value *index : path)
    place = place.part(index);
  return place;
}

void requireRoom(uint64_t words, uint64_t limitBytes, const char *what) {
  if (4 * words > limitBytes)
    throw ir::LimitError(std::string(what) + " take more than " + std::to_string(limitBytes) +
                         " bytes");
}

// A constant as a uint array.
ir::Constant *asWords(ir::Module &module, PackedLayout &packed, const ir::Constant &constant) {
  std::vector<uint32_t> words;
  appendWords(constant, packed, words);
  std::vector<ir::Constant *> elements(packed.sizeOf(constant.type()).totalWords(), module.u32(0));
  llvm::transform(words, elements.begin(), [&](uint32_t word) { return module.u32(word); });
  return module.composite(module.types.array(module.types.u32(), elements.size()), elements);
}

constexpr const char *kPrivateVariables = "the arrays and structs of one invocation";

class VariableLowerer {
public:
  explicit VariableLowerer(Lowering &lowering) : lowering_(lowering), module_(lowering.module) {}

  void run() {
    for (ir::Global *global : module_.globals)
      if (becomesRaw(*global))
        replaced_[global] = {};
    for (ir::Function *function : module_.functions) {
      localWords_ = 0;
      if (function->body)
        ir::walk(*function->body, [&](ir::Inst &inst) { visit(inst); });
    }
    llvm::erase_if(module_.globals, [&](ir::Global *global) { return replaced_.count(global); });
    if (lowering_.options.clearsShared && sharedWords_ != 0)
      clearShared();
  }

private:
  // The invocations of a group take the words in turn.
  void clearShared() {
    Code code(module_, *module_.entry()->body->begin());
    const auto [width, height, depth] = module_.shader.localSize;
    Expr own = localIndexOf(code), zero = code.u32(0);
    for (ir::Global *memory : module_.globals) {
      if (memory->space != ir::Space::Shared)
        continue;
      Expr count = code.u32(memory->valueType()->count());
      code.countedLoop(zero, count, code.u32(width * height * depth), [&](Value *first) {
        Expr word = own + first;
        code.write(memory, zero, word, word < count, zero);
      });
    }
    code.insert(Op::Barrier, module_.types.voidType(), {});
  }

  void visit(ir::Inst &inst) {
    if (inst.is(Op::Var))
      countPrivate(inst.type()->element(), localWords_);
    if (!inst.is(Op::Access) && !goesThroughPointer(inst))
      return;
    Code code(module_, inst);
    auto *global = llvm::dyn_cast<ir::Global>(ir::rootOf(inst.operand(0)));
    if (global && replaced_.count(global)) {
      replaceByResult(inst, inst.is(Op::Access) ? nullptr : lower(code, inst, *global));
      return;
    }
    if (global && counted_.insert(global).second)
      countPrivate(global->valueType(), globalWords_);
    if (!inst.is(Op::Access))
      return;
    unsigned count = inst.operand(0)->type()->element()->count();
    if (uint64_t(ir::constantInt(inst.operand(1)).value_or(count)) >= count)
      inst.setOperand(1, clampedIndex(code, inst.operand(1), count));
  }

  // Counts a variable against the limit on private memory. Scalars, vectors and matrices are not
  // counted: long code has many of them, but few are live at once.
  void countPrivate(const Type *type, uint64_t &words) {
    if (!type->isBasic())
      words += packed_.sizeOf(type).totalWords();
    requireRoom(globalWords_ + localWords_, ir::kMaxPrivateBytes, kPrivateVariables);
  }

  Value *lower(Code &code, ir::Inst &inst, ir::Global &global) {
    Values path = accessPath(inst.operand(0));
    if (global.space == ir::Space::Uniform) {
      Value *value =
          descend(Place::ofUniform(code, packed_, global, lowering_), path).perform(inst);
      return value && path.empty() ? code.named(global.name, value) : value;
    }
    if (global.space == ir::Space::UniformBlock || global.space == ir::Space::StorageBlock)
      return lowerInBlock(code, inst, global, path);
    // On a CPU, neighbouring invocations should touch neighbouring words.
    bool componentMajor = global.space == ir::Space::Shared && lowering_.options.optimize &&
                          lowering_.options.target == Target::Cpu;
    auto [memory, firstWord] = wordsOf(global);
    Place whole = Place::inWords(code, layoutOf(global), global.valueType(), memory, componentMajor,
                                 firstWord);
    return descend(whole, path).perform(inst);
  }

  // The leading indices choose among an array's blocks, each of which has its own memory.
  Value *lowerInBlock(Code &code, ir::Inst &inst, ir::Global &block, llvm::ArrayRef<Value *> path) {
    uint32_t first = lowering_.interface.placementOf(block).resource;
    Expr element = code.u32(0);
    const Type *type = block.valueType();
    for (; type->is(Type::Array) && !path.empty();
         type = type->element(), path = path.drop_front()) {
      Expr index = clampedIndex(code, path[0], type->count());
      element = code.plus(code.times(element, code.u32(type->count())), index);
    }
    std::vector<uint32_t> elements;
    for (uint32_t i = 0, count = resourceCount(block, block.valueType(), packed_); i < count; ++i)
      if (const Resource &resource = lowering_.interface.resources[first + i];
          resource.used && (resource.writes || ir::info(inst.op).effect != ir::Effect::Writes))
        elements.push_back(i);
    if (elements.empty() || type->is(Type::Array)) // in a function that `main` cannot reach
      return inst.is(Op::Store) ? nullptr : module_.zero(inst.type());
    return code.dispatch(element, elements, [&](uint32_t i) {
      Place whole = Place::inBlock(code, blockOffsets_[block.packing], block, first + i, lowering_);
      return descend(whole, path).perform(inst);
    });
  }

  PackedLayout &layoutOf(const ir::Global &global) {
    return global.space == ir::Space::Shared ? sharedLayout_ : packed_;
  }

  struct Words {
    ir::Global *memory = nullptr;
    uint32_t first = 0;
  };

  Words wordsOf(ir::Global &global) {
    if (Words known = replaced_[&global]; known.memory)
      return known;
    uint64_t count = layoutOf(global).sizeOf(global.valueType()).totalWords();
    if (global.space == ir::Space::Shared)
      requireRoom(sharedWords_ += count, ir::kMaxSharedBytes, "the shared variables");
    else
      requireRoom(tableWords_ += count, kMaxTableBytes, "the constant arrays");
    if (global.space == ir::Space::Constant) {
      const auto &placements = lowering_.interface.placements;
      auto moved = placements.find({global.space, packedBytes(*global.initializer, packed_)});
      if (moved != placements.end())
        return replaced_[&global] = {lowering_.memories.parameters, moved->second.word};
    }
    const Type *type = module_.types.array(module_.types.u32(), count);
    ir::Global *raw = module_.addGlobal(global.name, type, global.space);
    if (global.space == ir::Space::Constant)
      raw->initializer = asWords(module_, packed_, *global.initializer);
    return replaced_[&global] = {raw};
  }

  Lowering &lowering_;
  ir::Module &module_;
  PackedLayout packed_;
  PackedLayout sharedLayout_{8};                 // atomics need their 64-bit scalars aligned
  llvm::DenseMap<ir::Global *, Words> replaced_; // each global's raw memory, made on first use
  std::map<ir::Packing, BlockOffsets> blockOffsets_;
  llvm::DenseSet<ir::Global *> counted_;
  uint64_t globalWords_ = 0, localWords_ = 0, sharedWords_ = 0, tableWords_ = 0;
};

class LocalFlattener {
public:
  explicit LocalFlattener(ir::Module &module) : module_(module) {}

  void run(ir::Block &body) {
    // Variables that raw accesses already use need no flattening.
    ir::walk(body, [&](ir::Inst &inst) {
      for (const auto &operand : llvm::enumerate(inst.operands())) {
        if (inst.op >= Op::Read && inst.op <= Op::Update && operand.index() == 0)
          flat_.insert(operand.value());
        else if (isAggregate(operand.value()) &&
                 !(inst.is(Op::Store) && ir::match(ir::rootOf(inst.operand(0)), Op::Var)))
          neededWhole_.insert(operand.value());
      }
    });
    ir::walk(body, [&](ir::Inst &inst) { visit(inst); });
  }

private:
  static bool isAggregate(const Value *value) {
    return value->type()->isComposite() && !value->type()->isBasic();
  }

  void visit(ir::Inst &inst) {
    Code code(module_, inst);
    if (inst.is(Op::Var) && !flat_.contains(&inst)) {
      addWords(code, inst, inst.type()->element());
      inst.remove();
    }
    if (!inst.is(Op::Access) && !goesThroughPointer(inst))
      return;
    Value *root = ir::rootOf(inst.operand(0));
    if (!words_.count(root))
      return;
    if (inst.is(Op::Access)) {
      inst.remove();
      return;
    }
    Place place =
        descend(placeOf(code, *root, root->type()->element()), accessPath(inst.operand(0)));
    Value *result = nullptr;
    // A large value that is only ever stored stays in memory, where a loop copies it.
    if (inst.is(Op::Load) && isLarge(inst.type()) && !neededWhole_.contains(&inst)) {
      addWords(code, inst, inst.type());
      placeOf(code, inst, inst.type()).copyFrom(place);
    } else if (inst.is(Op::Store) && isInMemory(inst.operand(1))) {
      place.copyFrom(placeOf(code, *inst.operand(1), inst.operand(1)->type()));
    } else {
      result = place.perform(inst);
    }
    replaceByResult(inst, result);
  }

  static bool isLarge(const Type *type) {
    constexpr uint64_t kMostScalarsInRegisters = 256;
    return type->leafCount() > kMostScalarsInRegisters;
  }

  // Whether the value has been given raw memory. A large constant gets a table here.
  bool isInMemory(Value *value) {
    auto *constant = llvm::dyn_cast<ir::Constant>(value);
    if (constant && !constant->isZero() && isLarge(value->type()) && !words_.count(value))
      words_[value] = module_.table(asWords(module_, packed_, *constant), "initial");
    return words_.count(value);
  }

  void addWords(Code &code, Value &owner, const Type *type) {
    uint64_t count = packed_.sizeOf(type).totalWords();
    // The limit is higher than in lowerVariables, since inlining and copies have added variables.
    requireRoom(totalWords_ += count, 4 * ir::kMaxPrivateBytes, kPrivateVariables);
    words_[&owner] = code.var(module_.types.array(module_.types.u32(), count), owner.name);
  }

  Place placeOf(Code &code, Value &owner, const Type *type) {
    Place place = Place::inWords(code, packed_, type, words_.lookup(&owner));
    place.mayAddVariables = false;
    return place;
  }

  ir::Module &module_;
  PackedLayout packed_;
  llvm::DenseMap<Value *, Value *> words_; // of a variable, a loaded value or a constant
  llvm::DenseSet<Value *> flat_, neededWhole_;
  uint64_t totalWords_ = 0;
};

} // namespace

void lowerVariables(Lowering &lowering) { VariableLowerer(lowering).run(); }

bool flattenLocals(ir::Module &module, ir::Function &function) {
  if (!function.body->mayHold({Op::Var}))
    return false;
  LocalFlattener(module).run(*function.body);
  return true;
}

} // namespace glslcl::opencl
