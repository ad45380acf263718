// Checks a module's structure: types, globals, scopes, jumps, yields and the call graph.
#include "glsl/ir/limits.h"
#include "glsl/ir/text/printer.h"
#include "glsl/ir/text/text.h"
#include "glsl/ir/text/typing.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/Twine.h>

#include <unordered_map>

namespace glslcl::ir {
namespace {

struct StructureFault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void ensure(bool holds, const llvm::Twine &otherwise) {
  if (!holds)
    throw StructureFault(otherwise.str());
}

bool isRawSpace(Space space) {
  return space == Space::Parameters || space == Space::Device || space == Space::ImageObject;
}

template <typename Values, typename Params>
bool haveTypesOf(const Values &values, const Params &params) {
  return std::equal(values.begin(), values.end(), params.begin(), params.end(),
                    [](const Value *a, const Value *b) { return a->type() == b->type(); });
}

class Verifier {
public:
  explicit Verifier(const Module &module) : module_(module) {}

  std::optional<std::string> run() {
    try {
      checkModule();
      return std::nullopt;
    } catch (const StructureFault &fault) {
      if (global_)
        return "in global '" + global_->name.str() + "': " + fault.what() + '\n';
      if (!function_)
        return std::string(fault.what()) + '\n';
      return "in function '" + function_->name.str() + "': " + fault.what() + '\n' +
             printExcerpt(module_, *function_, inst_);
    }
  }

private:
  void checkModule() {
    ensure(!llvm::is_contained(module_.shader.localSize, 0U), "the local size is zero");
    for (const Global *global : module_.globals)
      checkGlobal(*(global_ = global));
    global_ = nullptr;
    for (const Function *function : module_.functions)
      ensure(visible_.insert(function).second, "a function is listed twice");
    for (const Function *function : module_.functions)
      checkFunction(*(function_ = function));
    for (const Function *function : module_.functions)
      callHeight(*function, 0);
  }

  // Checks that memory can hold the type, and returns whether it has a size. An unsized array may
  // come only at its very end.
  bool isSized(const Type *type) {
    if (auto known = sized_.find(type); known != sized_.end())
      return known->second;
    ensure(!type->is(Type::Void) && !type->is(Type::Error) && !type->is(Type::Pointer),
           "'" + llvm::Twine(type->name()) + "' is not a type of value");
    bool sized = !type->isUnsizedArray();
    if (type->isVector())
      ensure(llvm::is_contained(std::array{2U, 3U, 4U, 8U, 16U}, type->count()),
             "a vector has 2, 3, 4, 8 or 16 components");
    ensure(!type->is(Type::Matrix) || type->isFloating(), "a matrix holds floats or doubles");
    if (type->is(Type::Array)) {
      // An array of blocks may end in an unsized array.
      bool elementSized = isSized(type->element());
      ensure(!type->element()->isUnsizedArray(), "only an outermost array may be unsized");
      sized &= elementSized;
    }
    ensure(!type->is(Type::Struct) || !type->fields().empty(), "a struct needs a field");
    for (const Field &field : type->fields()) {
      ensure(sized, "only a struct's last field may be unsized");
      sized = isSized(field.type);
    }
    return sized_[type] = sized;
  }

  void checkValueType(const Type *type) {
    if (!type->isScalar())
      ensure(isSized(type), "'" + llvm::Twine(type->name()) + "' has no size");
  }

  void checkResultType(const Type *type) {
    if (type->is(Type::Pointer) && !type->element()->is(Type::Void))
      isSized(type->element());
    else if (!type->is(Type::Void) && !type->is(Type::Pointer))
      checkValueType(type);
  }

  void checkGlobal(const Global &global) {
    ensure(visible_.insert(&global).second, "it is listed twice");
    const Type *type = global.valueType();
    if (isRawSpace(global.space))
      ensure(type->is(Type::Void), "raw memory has the type 'void'");
    else if (global.space == Space::StorageBlock)
      isSized(type);
    else
      checkValueType(type);
    if (global.isBlock || global.space == Space::UniformBlock ||
        global.space == Space::StorageBlock)
      ensure(type->withoutArrays()->is(Type::Struct), "a block is a struct or an array of them");
    ensure(global.initializer || global.space != Space::Constant, "a table needs a value");
    ensure(!global.initializer || global.initializer->type() == type,
           "its initialiser has another type");
  }

  void checkFunction(const Function &function) {
    inst_ = nullptr;
    if (!function.type()->is(Type::Void))
      checkValueType(function.type());
    for (const Param *param : function.params) {
      ensure(!param->type()->is(Type::Void) && !param->owner, "a parameter is void or a loop's");
      checkResultType(param->type());
      define(param);
    }
    if (const auto &intrinsic = function.intrinsic) {
      Effect effect = info(intrinsic->op).effect;
      ensure(!function.body, "an intrinsic has no body");
      ensure(effect != Effect::Nests && effect != Effect::Jumps,
             "control flow cannot be an intrinsic");
      Values operands(function.params.begin(), function.params.end());
      if (auto fault = checkTypes(intrinsic->op, function.type(), operands, intrinsic->attr))
        throw StructureFault(*fault);
    }
    if (function.body)
      checkBlock(*function.body, nullptr);
    leaveScope(0);
  }

  void define(const Value *value) {
    ensure(visible_.insert(value).second, "a value is defined twice");
    scope_.push_back(value);
  }

  void leaveScope(size_t size) {
    while (scope_.size() > size)
      visible_.erase(scope_.pop_back_val());
  }

  // Leaves the block's values in scope.
  void checkBlock(Block &block, Inst *owner) {
    ensure(block.owner() == owner, "a block names another owner");
    ensure(enclosing_.size() <= kMaxBlockDepth,
           "blocks nest more than " + llvm::Twine(kMaxBlockDepth) + " deep");
    enclosing_.push_back(&block);
    for (Inst &inst : block) {
      inst_ = &inst;
      ensure(inst.parent() == &block, "the instruction names another block as its parent");
      ensure(info(inst.op).effect != Effect::Jumps || &inst == &block.back(),
             "a jump or 'yield' must end its block");
      checkInst(inst);
    }
    enclosing_.pop_back();
  }

  void checkInst(Inst &inst) {
    for (unsigned i = 0; i < inst.operandCount(); ++i) {
      Value *operand = inst.operand(i);
      if (isa<Constant>(operand))
        checkValueType(operand->type());
      else
        ensure(visible_.count(operand), "operand " + llvm::Twine(i + 1) + " is not in scope here");
      ensure(isa<Function>(operand) || !operand->type()->is(Type::Void),
             "operand " + llvm::Twine(i + 1) + " has no value");
    }
    checkResultType(inst.type());
    if (auto fault = checkTypes(inst.op, inst.type(), inst.operands(), inst.attr))
      throw StructureFault(*fault);

    Effect effect = info(inst.op).effect;
    ensure((effect == Effect::Nests) == (inst.nest != nullptr), "it has the wrong blocks");
    if (effect == Effect::Nests)
      return checkNest(inst);
    if (effect == Effect::Jumps)
      return checkJump(inst);
    if (inst.is(Op::Var))
      checkValueType(inst.type()->element());
    if (inst.is(Op::Store) || inst.is(Op::Atomic) || inst.is(Op::Write) || inst.is(Op::Update))
      checkWritable(inst.operand(0));
    if (inst.is(Op::Call))
      calls_[function_].push_back(&inst);
    define(&inst);
  }

  static void checkWritable(Value *pointer) {
    constexpr std::array kReadOnly = {Space::Constant, Space::Uniform, Space::UniformBlock,
                                      Space::Parameters};
    auto *global = dyn_cast<Global>(rootOf(pointer));
    ensure(!global || !llvm::is_contained(kReadOnly, global->space),
           "it writes to read-only memory");
  }

  void checkNest(Inst &inst) {
    const Nest &nest = *inst.nest;
    bool isLoop = inst.is(Op::Loop);
    if (inst.is(Op::Switch))
      checkCases(inst);
    else
      ensure(nest.blocks.size() == (isLoop ? 3 : 2), "it has the wrong number of blocks");
    ensure(isLoop ? haveTypesOf(inst.operands(), nest.params) : nest.params.empty(),
           "its parameters differ from their first values");
    ensure(!isLoop || !carriesValues(inst) || inst.block(kStep).empty(),
           "a loop with a step has no parameters or results");

    size_t outside = scope_.size();
    defineParams(inst, nest.params);
    size_t shared = scope_.size();
    for (unsigned i = 0; i < nest.blocks.size(); ++i) {
      checkBlock(inst.block(i), &inst);
      if (isLoop && i == kHeader)
        shared = scope_.size();
      leaveScope(shared);
      checkYield(inst, i);
    }
    leaveScope(outside);
    inst_ = &inst;
    defineParams(inst, nest.results);
  }

  void defineParams(const Inst &owner, llvm::ArrayRef<Param *> params) {
    for (const Param *param : params) {
      ensure(param->owner == &owner, "a parameter or result names another owner");
      checkValueType(param->type());
      define(param);
    }
  }

  static void checkCases(const Inst &inst) {
    ensure(inst.nest->results.empty(), "a 'switch' has no results");
    llvm::DenseSet<int64_t> labels;
    for (const Block *block : inst.blocks()) {
      ensure(!block->isDefault || labels.insert(-1).second, "two cases are the default");
      for (uint32_t label : block->labels)
        ensure(labels.insert(label).second, "a label occurs twice");
    }
  }

  void checkYield(Inst &owner, unsigned index) {
    Block &block = owner.block(index);
    llvm::ArrayRef<Value *> yields = block.yields();
    inst_ = block.yield() ? block.yield() : &owner;
    bool yieldsResults = !owner.is(Op::Loop) || index == kHeader;
    if (owner.is(Op::Loop) && index == kHeader) {
      ensure(!yields.empty() && yields[0]->type()->isScalar() && yields[0]->type()->isBool(),
             "a loop's header must yield a condition first");
      yields = yields.drop_front();
    }
    if (yieldsResults)
      ensure(haveTypesOf(yields, owner.nest->results), "a block must yield its owner's results");
    else if (index == kBody)
      ensure(haveTypesOf(yields, owner.nest->params), "a loop's body must yield its parameters");
    else
      ensure(yields.empty(), "a loop's step yields nothing");
  }

  static bool carriesValues(const Inst &loop) {
    return !loop.nest->params.empty() || !loop.nest->results.empty();
  }

  void checkJump(const Inst &jump) {
    if (jump.is(Op::Yield))
      return ensure(enclosing_.size() > 1, "a function ends with 'return', not 'yield'");
    if (jump.is(Op::Return))
      ensure(jump.operandCount() ? jump.operand(0)->type() == function_->type()
                                 : function_->type()->is(Type::Void),
             "'return' needs a value of the function's type");
    if (jump.is(Op::Discard))
      ensure(module_.shader.stage == Stage::Fragment, "only a fragment shader can 'discard'");

    bool leavesFunction = jump.is(Op::Return) || jump.is(Op::Discard);
    for (const Block *block : llvm::reverse(llvm::drop_begin(enclosing_))) {
      const Inst &owner = *block->owner();
      if (owner.is(Op::Switch) && jump.is(Op::Break))
        return;
      if (!owner.is(Op::Loop))
        continue;
      ensure(!carriesValues(owner), "a loop that is left by a jump has no parameters or results");
      if (!leavesFunction)
        return ensure(block == &owner.block(kBody) ||
                          (jump.is(Op::Break) && block == &owner.block(kStep)),
                      "this part of a loop cannot hold this jump");
    }
    ensure(leavesFunction, "no loop or 'switch' encloses this jump");
  }

  // Returns the length of the longest chain of calls from `function`. `depth` is the number of
  // calls that led to it.
  unsigned callHeight(const Function &function, unsigned depth) {
    constexpr unsigned kInProgress = ~0U;
    auto [known, isNew] = heights_.try_emplace(&function, kInProgress);
    unsigned height = isNew ? 0 : known->second;
    ensure(height != kInProgress, "this call is recursive");
    // Built-in stubs and their intrinsics come on top of the shader's own calls.
    constexpr unsigned kBuiltinDepth = 8;
    ensure(depth + height <= kMaxCallDepth + kBuiltinDepth,
           "calls nest more than " + llvm::Twine(kMaxCallDepth) + " deep");
    if (!isNew)
      return height;
    for (const Inst *call : calls_[&function]) {
      function_ = &function;
      inst_ = call;
      height = std::max(height, 1 + callHeight(*cast<Function>(call->operand(0)), depth + 1));
    }
    return heights_[&function] = height;
  }

  const Module &module_;
  // What is being checked, for the message.
  const Global *global_ = nullptr;
  const Function *function_ = nullptr;
  const Inst *inst_ = nullptr;

  llvm::DenseSet<const Value *> visible_;
  llvm::SmallVector<const Value *, 0> scope_; // the function's part of visible_, in order
  llvm::SmallVector<const Block *> enclosing_;
  llvm::DenseMap<const Type *, bool> sized_;
  std::unordered_map<const Function *, std::vector<const Inst *>> calls_;
  llvm::DenseMap<const Function *, unsigned> heights_;
};

} // namespace

std::optional<std::string> verify(const Module &module) { return Verifier(module).run(); }

} // namespace glslcl::ir
