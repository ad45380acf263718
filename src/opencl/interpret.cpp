#include "opencl/interpret.h"

#include "glsl/ir/evaluate.h"
#include "glsl/ir/views.h"

#include <llvm/ADT/DenseMap.h>

#include <algorithm>

namespace glslcl::opencl {

using namespace ir;

namespace {

constexpr unsigned kMostSteps = 20'000;

class Interpreter {
public:
  Interpreter(Module &module, const Memories &memories, uint32_t invocation, HostWords words)
      : module_(module), memories_(memories), invocation_(invocation), words_(words) {}

  bool run(Block &block) {
    return llvm::all_of(block, [&](Inst &inst) { return ++steps_ < kMostSteps && step(inst); });
  }

private:
  Value *valueOf(Value *value) const {
    return isa<Constant>(value) ? value : values_.lookup(value);
  }
  bool isTrue(Value *condition) const { return constantInt(valueOf(condition)) == 1; }

  Values valuesOf(llvm::ArrayRef<Value *> sources) const {
    Values values;
    for (Value *source : sources)
      values.push_back(valueOf(source));
    return values;
  }

  bool assign(llvm::ArrayRef<Param *> targets, llvm::ArrayRef<Value *> sources) {
    Values values = valuesOf(sources); // read them all first: some may also be targets
    for (auto [target, value] : llvm::zip(targets, values))
      values_[target] = value;
    return true;
  }

  bool step(Inst &inst) {
    switch (inst.op) {
    case Op::Yield:
    case Op::Return:
      return true;
    case Op::If: {
      Block &arm = inst.block(isTrue(Branch(inst).condition()) ? kThen : kElse);
      return run(arm) && assign(inst.nest->results, arm.yields());
    }
    case Op::Loop:
      return loop(inst);
    case Op::Var:
      locals_[&inst].clear();
      return true;
    case Op::Read:
    case Op::Write:
      return access(inst);
    case Op::GlobalId:
      values_[&inst] = module_.u32(inst.attr == 0 ? invocation_ : 0);
      return true;
    default:
      Values operands = valuesOf(inst.operands());
      return !inst.nest && !llvm::is_contained(operands, nullptr) &&
             (values_[&inst] = evaluate(module_, inst.op, inst.type(), operands, inst.attr));
    }
  }

  bool loop(Inst &inst) {
    assign(inst.nest->params, inst.operands());
    while (run(inst.block(kHeader))) {
      if (!isTrue(Loop(inst).condition()))
        return assign(inst.nest->results, Loop(inst).exitValues());
      if (!run(inst.block(kBody)))
        break;
      assign(inst.nest->params, inst.block(kBody).yields());
    }
    return false;
  }

  unsigned resourceOf(Value *memory) const {
    auto found = std::ranges::find(memories_.resources, memory);
    return found == memories_.resources.end() ? HostWords::kParameters
                                              : found - memories_.resources.begin();
  }

  std::optional<uint32_t> read(Value *memory, uint64_t byte) {
    auto *global = dyn_cast<Global>(memory);
    if (!global)
      return locals_[memory][byte];
    if (global->space == Space::Constant)
      return module_.element(global->initializer, byte / 4)->bits();
    return words_.read(resourceOf(memory), byte);
  }

  bool access(Inst &inst) {
    RawAccess raw(inst);
    const Type *type = raw.accessedType();
    values_[&inst] = module_.zero(type);
    if (!isTrue(raw.predicate()))
      return true;
    auto bitsOf = [&](Value *value) { return cast<Constant>(valueOf(value))->bits(); };
    auto *global = dyn_cast<Global>(raw.memory());
    if (!type->isScalar() || bytesOf(type->scalar()) != 4 ||
        (global && global->space != Space::Device && global->space != Space::Parameters &&
         global->space != Space::Constant))
      return false;
    uint64_t byte = bitsOf(raw.row()) + 4 * bitsOf(raw.index());
    if (inst.is(Op::Write) && global)
      return words_.write(resourceOf(global), byte, bitsOf(raw.value()));
    if (inst.is(Op::Write)) {
      locals_[raw.memory()][byte] = bitsOf(raw.value());
      return true;
    }
    std::optional<uint32_t> word = read(raw.memory(), byte);
    values_[&inst] = module_.scalarBits(type, word.value_or(0));
    return word.has_value();
  }

  Module &module_;
  const Memories &memories_;
  uint32_t invocation_;
  HostWords words_;
  llvm::DenseMap<Value *, Value *> values_;
  std::map<Value *, std::map<uint64_t, uint32_t>> locals_;
  unsigned steps_ = 0;
};

} // namespace

bool interpret(Module &module, const Memories &memories, uint32_t invocation, HostWords words) {
  return Interpreter(module, memories, invocation, words).run(*module.entry()->body);
}

} // namespace glslcl::opencl
