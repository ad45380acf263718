#include "opencl/tune/pin.h"

#include "glsl/ir/passes/analysis.h"
#include "glsl/ir/passes/passes.h"
#include "opencl/lower/aligned.h"
#include "opencl/lower/parameters.h"
#include "opencl/tune/fast_math.h"
#include "opencl/tune/sums.h"

#include <cmath>

namespace glslcl::opencl {

using namespace ir;

namespace {

constexpr OpSet kTexelReads = {Op::ImageLoad, Op::TextureFetch, Op::TextureSample,
                               Op::TextureGather};

constexpr OpSet kImageQueries = {Op::ImageSize, Op::ImageSamples, Op::TextureLevels};

double sizeIfConstant(const Value *value) {
  const auto *constant = dyn_cast<Constant>(value);
  return constant && value->type()->isScalar() ? std::fabs(constant->asDouble()) : double{NAN};
}

// Calls `pass` with each value that an `if` or a loop hands to one of its parameters or results.
void forEachHandover(Inst &nest, llvm::function_ref<void(Value *from, Param *to)> pass) {
  const auto passAll = [&](llvm::ArrayRef<Value *> values, llvm::ArrayRef<Param *> params) {
    for (auto [value, param] : llvm::zip(values, params))
      pass(value, param);
  };
  if (nest.is(Op::If)) {
    for (Block *arm : nest.blocks())
      passAll(arm->yields(), nest.nest->results);
  } else if (nest.is(Op::Loop)) {
    passAll(nest.operands(), nest.nest->params);
    passAll(nest.block(kBody).yields(), nest.nest->params);
    passAll(Loop(nest).exitValues(), nest.nest->results);
  }
}

// Finds the values whose last bits can change the picture. It stays valid while they are rewritten.
class SensitiveSlice {
public:
  explicit SensitiveSlice(const Lowering &lowering) : lowering_(lowering) {
    Block &body = *lowering.module.entry()->body;
    // A picture made from nothing may be chaotic in any step. Pinning all of it costs little, since
    // what variants gain is mostly in reading texels.
    pinsOutputs_ = lowering.options.pinsOutputs || lowering.module.shader.stage == Stage::Vertex ||
                   !contains(body, [](Inst &inst) { return kTexelReads.has(inst.op); });
    const Sensitivity sensitivity(body);
    const ValueSet uniform = findUniformValues(body);
    const auto dividesByDifference = [&](const Inst &inst) {
      return inst.is(Op::Div) && inst.type()->isFloating() && match(inst.operand(1), Op::Sub) &&
             !uniform.contains(inst.operand(1));
    };
    walk(body, [&](Inst &inst) {
      noteSources(inst);
      if (magnifies(inst) || dividesByDifference(inst))
        llvm::append_range(seeds_, inst.operands());
      else if (jumpsBetweenTexels(inst))
        llvm::append_range(seeds_, inst.operands().drop_front());
      else if (sensitivity.has(&inst, Sensitivity::AtEdge))
        seeds_.push_back(&inst);
    });
  }

  ValueSet values() const {
    ValueSet found;
    for (std::vector<Value *> pending = seeds_; !pending.empty();) {
      Value *value = placeOf(pending.back()->resolved());
      pending.pop_back();
      if (isa<Constant>(value) || !found.insert(value).second)
        continue;
      if (auto *inst = dyn_cast<Inst>(value); inst && !kImageQueries.has(inst->op))
        llvm::append_range(pending, inst->operands());
      if (const auto sources = sources_.find(value); sources != sources_.end())
        llvm::append_range(pending, sources->second);
    }
    return found;
  }

private:
  // All handles of a resource stand for its memory.
  Value *placeOf(Value *value) const {
    const std::optional<unsigned> resource =
        value->type()->isOpaque() ? resourceOfHandle(lowering_, value) : std::nullopt;
    Value *memory = resource ? lowering_.memories.resources[*resource] : nullptr;
    return memory ? memory : value;
  }

  void noteSources(Inst &inst) {
    forEachHandover(inst, [&](Value *from, Param *to) { sources_[to].push_back(from); });
    if (!OpSet{Op::Store, Op::Write, Op::Update, Op::ImageStore, Op::ImageAtomic}.has(inst.op))
      return;
    Value *place = inst.is(Op::Store) ? rootOf(inst.operand(0)) : placeOf(inst.operand(0));
    sources_[place].push_back(inst.operands().back());
    if (pinsOutputs_)
      seeds_.push_back(inst.operands().back());
  }

  // Whether the last bits of an operand can make a visible difference to the result.
  static bool magnifies(const Inst &inst) {
    constexpr double kLargeFactor = 1000, kCodes = 255;
    if (inst.operandCount() == 0 || !inst.operand(0)->type()->isFloating())
      return false;
    const double last = sizeIfConstant(inst.operands().back());
    switch (inst.op) {
    case Op::RoundEven: { // rounding to a code is what a store does anyway
      Inst *scaled = match(inst.operand(0), Op::Mul);
      return !scaled || !(sizeIfConstant(scaled->operand(1)) >= kCodes);
    }
    case Op::Mul:
      return last >= kLargeFactor && last != 0xffff;
    case Op::Div:
      return last <= 1 / kLargeFactor;
    case Op::Convert:
      return !inst.type()->isFloating();
    case Op::Bitcast:
      return inst.operand(0)->type()->scalar() != Scalar::Half;
    default: // `rsqrt` normalises, which makes a tiny difference large
      return info(inst.op).rule == Rule::Compare
                 ? !std::isinf(last)
                 : OpSet{Op::Floor, Op::Ceil, Op::Trunc, Op::RoundToInt, Op::Sin,
                         Op::Cos,   Op::Tan,  Op::Rsqrt, Op::Atan2}
                       .has(inst.op);
    }
  }

  bool jumpsBetweenTexels(const Inst &inst) const {
    if (!inst.is(Op::TextureSample))
      return inst.is(Op::TextureGather);
    const std::optional<unsigned> texture = resourceOfHandle(lowering_, inst.operand(0));
    return !texture || !blendsTexels(lowering_, *texture);
  }

  const Lowering &lowering_;
  bool pinsOutputs_;
  std::vector<Value *> seeds_;
  llvm::DenseMap<Value *, llvm::SmallVector<Value *, 2>> sources_; // of carriers and of memory
};

// Arithmetic on uniforms is correctly rounded on a GPU too, so that the host can do it.
void pinAll(const Lowering &lowering, const ValueSet &values) {
  Module &module = lowering.module;
  const ValueSet uniform = findUniformValues(*module.entry()->body);
  const bool isCpu = lowering.options.target == Target::Cpu;
  walk(*module.entry()->body, [&](Inst &inst) {
    if (!values.contains(&inst))
      return;
    pin(inst, isCpu || uniform.contains(&inst));
    // NVIDIA's driver divides by a constant in this way, and only by a constant.
    if (lowering.options.hasWarps && inst.is(Op::Div) && isLeftToDevice(inst.op, inst.attr) &&
        (isa<Constant>(inst.operand(1)) || uniform.contains(inst.operand(1)))) {
      Builder builder(module, inst);
      Value *reciprocal =
          builder.emit(Op::Div, inst.type(), {module.real(inst.type(), 1), inst.operand(1)},
                       IsPinned | IsCorrectlyRounded);
      inst.replaceAndRemove(
          builder.emit(Op::Mul, inst.type(), {inst.operand(0), reciprocal}, IsPinned));
    }
  });
}

// The values that a driver might find to be constant, if it unrolls loops and copies branches.
// `unknown` are the ids of which it can find out nothing.
ValueSet findPossibleConstants(Block &body, OpSet unknown) {
  ValueSet found;
  const auto mayBeConstant = [&](Value *value) {
    return isa<Constant>(value) || found.contains(value);
  };
  const auto visit = [&](Inst &inst) {
    forEachHandover(inst, [&](Value *from, Param *to) {
      if (mayBeConstant(from))
        found.insert(to);
    });
    if (inst.is(Op::Read)) {
      auto *memory = dyn_cast<Global>(inst.operand(0));
      if (!memory || memory->space == Space::Constant || memory->space == Space::Private)
        found.insert(&inst);
    } else if (inst.is(Op::Select)
                   ? llvm::any_of(inst.operands().drop_front(), mayBeConstant)
                   : !unknown.has(inst.op) && llvm::all_of(inst.operands(), mayBeConstant)) {
      found.insert(&inst);
    }
  };
  for (size_t before = SIZE_MAX; std::exchange(before, found.size()) != found.size();)
    walk(body, visit);
  return found;
}

// The same floats, as the runtime knows, but not the driver. That can tell that `zero` has only one
// bit, so it would see through an OR with an odd number.
Value *hidden(const Lowering &lowering, Code &code, Value *floats) {
  Expr width =
      code(code.read(lowering.module.types.u32(), lowering.memories.parameters, code.u32(0),
                     code.u32(offsetof(LaunchDescriptor, extent) / 4), code.truth(true)));
  Expr zero = width >> 31;
  return (code(floats).as(Scalar::Uint) + zero).as(Scalar::Float);
}

} // namespace

void pinSensitiveMath(const Lowering &lowering) {
  Module &module = lowering.module;
  Function &entry = *module.entry();
  const Target target = lowering.options.target;
  const bool relaxes = target != Target::Portable && !module.shader.precise;
  const auto clean = [&] {
    simplify(module, entry);
    removeDeadCode(module, entry);
  };
  if (relaxes && widenHalfSums(module, entry))
    clean();
  const SensitiveSlice slice(lowering);
  ValueSet values = slice.values();
  if (values.empty())
    return;
  if (relaxes) {
    relaxSelectedMath(module, entry, target, {&values});
    clean();
    values = slice.values();
    fuseSelectedSums(module, entry, {&values});
    clean();
    values = slice.values();
    if (chainSelectedSums(module, entry, target, {&values}))
      values = slice.values();
  }
  pinAll(lowering, values);
}

LookupSet findSensitiveLookups(const Lowering &lowering) {
  Block &body = *lowering.module.entry()->body;
  LookupSet lookups;
  const ValueSet values =
      body.mayHold(kTexelReads) ? SensitiveSlice(lowering).values() : ValueSet();
  walk(body, [&](Inst &inst) {
    if (inst.is(Op::ImageStore) ? lowering.options.pinsOutputs
                                : kTexelReads.has(inst.op) && values.contains(&inst))
      lookups.insert(&inst);
  });
  return lookups;
}

std::vector<unsigned> findSensitiveResources(const Lowering &lowering) {
  const ValueSet values = SensitiveSlice(lowering).values();
  const bool hasUnknownHandle = llvm::any_of(values, [](const Value *value) {
    return value->type()->isOpaque(); // the others stand for their memory
  });
  std::vector<unsigned> resources;
  for (unsigned index = 0; index < lowering.memories.resources.size(); ++index)
    if (hasUnknownHandle || values.contains(lowering.memories.resources[index]))
      resources.push_back(index);
  return resources;
}

bool hideConstants(const Lowering &lowering) {
  Module &module = lowering.module;
  Block &body = *module.entry()->body;
  if (!contains(body, [](Inst &inst) { return isLeftToDevice(inst.op, inst.attr); }))
    return false;
  const ValueSet constants = findPossibleConstants(body, {Op::GlobalId});
  bool changed = false;
  walk(body, kApproximateOps, [&](Inst &inst) {
    if (!isLeftToDevice(inst.op, inst.attr) || inst.type() != module.types.f32())
      return;
    Code code(module, inst);
    for (unsigned index = inst.is(Op::Div); index < inst.operandCount(); ++index) {
      Value *operand = inst.operand(index);
      if (!isa<Constant>(operand) && !constants.contains(operand))
        continue;
      inst.setOperand(index, hidden(lowering, code, operand));
      changed = true;
    }
  });
  return changed;
}

bool hidePositions(const Lowering &lowering) {
  Module &module = lowering.module;
  Block &body = *module.entry()->body;
  if (!contains(body, [](Inst &inst) { return isLeftToDevice(inst.op, inst.attr); }))
    return false;
  const ValueSet ofPositions = findPossibleConstants(body, {});
  if (!contains(body, [&](Inst &inst) {
        return isLeftToDevice(inst.op, inst.attr) &&
               llvm::any_of(inst.operands(), [&](Value *it) { return ofPositions.contains(it); });
      }))
    return false;
  const ValueSet constants = findPossibleConstants(body, {Op::GlobalId, Op::LocalId, Op::GroupId});
  bool changed = false;
  walk(body, {Op::Convert, Op::Bitcast}, [&](Inst &inst) {
    if (inst.type()->scalar() != Scalar::Float || inst.operand(0)->type()->isFloating() ||
        !ofPositions.contains(&inst) || constants.contains(&inst))
      return;
    Code code(module, inst);
    inst.replaceAndRemove(hidden(lowering, code, code.emit(inst.op, inst.type(), inst.operands())));
    changed = true;
  });
  return changed;
}

} // namespace glslcl::opencl
