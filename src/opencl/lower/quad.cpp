// Derivatives, helper invocations and `discard`.
#include "opencl/lower/quad.h"

#include "glsl/ir/system_values.h"
#include "opencl/interface/origins.h"
#include "opencl/lower/sampler.h"

namespace glslcl::opencl {
namespace {

// Reads `scalar` from another pixel of the quad. If this pixel's index in the quad is i, the
// other's is `(i & kept) | set`.
Expr quadRead(Code &code, Value *scalar, unsigned kept, unsigned set) {
  return code(code.insert(Op::QuadRead, scalar->type(), {scalar}, kept + 4 * set));
}

bool writesSharedState(const ir::Inst &inst) {
  if (!inst.is(Op::Store) && !inst.is(Op::Atomic))
    return usesHandle(inst.op) && ir::info(inst.op).effect == ir::Effect::Writes;
  auto *global = llvm::dyn_cast<ir::Global>(ir::rootOf(inst.operand(0)));
  return global && global->space == ir::Space::StorageBlock;
}

bool needsLod(const Lowering &lowering, Origins &origins, ir::Inst &sample) {
  std::vector<uint32_t> resources = origins.resourcesOf(sample.operand(0), lowering.interface);
  auto is = [&](uint32_t index, ResourceKind kind) {
    return lowering.interface.resources[index].kind == kind;
  };
  for (uint32_t texture : resources)
    for (uint32_t state : resources)
      if ((texture == state
               ? is(texture, ResourceKind::Sampler)
               : is(texture, ResourceKind::Texture) && is(state, ResourceKind::SamplerState)) &&
          lodMatters(lowering, texture, state))
        return true;
  return false;
}

void useLevelZero(ir::Module &module, ir::Inst &sample) {
  Values operands(sample.operands().begin(), sample.operands().end());
  auto *lod = operands.end() - ((sample.attr & ir::HasOffset) ? 1 : 0);
  if (!(sample.attr & ir::HasBias)) // a bias on level 0 is the same as that level of detail
    operands.insert(lod, module.f32(0));
  sample.setOperands(module, operands);
  sample.attr = (sample.attr & ir::HasOffset) | ir::HasLod;
}

void skipInHelpers(ir::Module &module, ir::Inst &inst, ir::Global *isHelper) {
  Code code(module, inst);
  bool hasResult = !inst.type()->is(Type::Void);
  auto resultOf = [&](Value *value) { return hasResult ? Values{value} : Values{}; };
  Values results = code.ifValues(
      !code(code.load(isHelper)),
      [&] { return resultOf(code.insert(inst.op, inst.type(), inst.operands(), inst.attr)); },
      [&] { return resultOf(hasResult ? module.zero(inst.type()) : nullptr); });
  replaceByResult(inst, hasResult ? results[0] : nullptr);
}

// `isHelper` is null if the shader needs no quads. Nothing that a demoted invocation computes can
// then be seen, so `demote` becomes `discard`.
void lowerDemotion(ir::Module &module, ir::Inst &inst, ir::Global *isHelper) {
  Code code(module, inst);
  if (inst.is(Op::IsHelper))
    return inst.replaceAndRemove(isHelper ? code.load(isHelper) : module.boolean(false));
  if (isHelper)
    code.store(isHelper, code.truth(true));
  else // a jump must end its block
    ir::Builder(module,
                code.insert(Op::If, module.types.voidType(), {code.truth(true)})->block(ir::kThen))
        .jump(Op::Discard);
  inst.remove();
}

class DiscardLowerer {
public:
  explicit DiscardLowerer(ir::Module &module) : module_(module) {}

  ir::Global *run() {
    for (ir::Function *function : module_.functions)
      lower(*function);
    return discarded_;
  }

private:
  // Returns whether the function may discard.
  bool lower(ir::Function &function) {
    if (auto [entry, isNew] = discards_.try_emplace(&function); !isNew || !function.body)
      return entry->second;
    std::vector<ir::Inst *> exits;
    ir::walk(*function.body, [&](ir::Inst &inst) {
      if (inst.is(Op::Discard) || inst.is(Op::Call))
        exits.push_back(&inst);
    });
    llvm::erase_if(exits, [&](ir::Inst *inst) {
      return inst->is(Op::Call) && !lower(*llvm::cast<ir::Function>(inst->operand(0)));
    });
    for (ir::Inst *inst : exits)
      unwindAfter(*inst, function);
    return discards_[&function] = !exits.empty();
  }

  void unwindAfter(ir::Inst &inst, ir::Function &function) {
    if (!discarded_)
      discarded_ = module_.addGlobal("gl_Discarded", module_.types.boolean(), ir::Space::Private);
    Code code(module_, inst);
    code.moveTo(*inst.parent(), std::next(inst.getIterator()));
    auto leave = [&] {
      code.jump(Op::Return,
                function.type()->is(Type::Void) ? Values{} : Values{module_.zero(function.type())});
    };
    if (inst.is(Op::Call)) {
      code.ifThen(code.load(discarded_), leave);
      return;
    }
    code.store(discarded_, code.truth(true));
    leave();
    inst.remove();
  }

  ir::Module &module_;
  llvm::DenseMap<ir::Function *, bool> discards_;
  ir::Global *discarded_ = nullptr;
};

} // namespace

Expr derivative(Code &code, Value *value, uint64_t flags) {
  unsigned along = flags & ir::AlongY ? 2 : 1;
  unsigned kept = flags & ir::Coarse ? 0 : 3 - along;
  return code.generate(value->type()->count(), [&](unsigned i) {
    Value *component = code.extract(value, i);
    Expr before = quadRead(code, component, kept, 0);
    return quadRead(code, component, kept, along) - before;
  });
}

Expr anyInQuad(Code &code, Value *condition) {
  Expr any = code.truth(false);
  for (unsigned pixel = 0; pixel < 4; ++pixel)
    any = code.either(any, quadRead(code, condition, 0, pixel));
  return any;
}

bool takesDerivatives(const ir::Inst &inst) {
  return inst.is(Op::TextureLod) ||
         (inst.is(Op::TextureSample) && !(inst.attr & (ir::HasLod | ir::HasGrad)));
}

InvocationFlags lowerQuadOperations(Lowering &lowering) {
  ir::Module &module = lowering.module;
  bool isFragment = module.shader.stage == ir::Stage::Fragment;
  std::optional<Origins> origins;
  std::vector<ir::Inst *> writes, demotions;
  bool needsQuads = false, discards = false;
  ir::walk(module, [&](ir::Inst &inst) {
    if (inst.is(Op::Derivative)) {
      Code code(module, inst);
      inst.replaceAndRemove(isFragment ? derivative(code, inst.operand(0), inst.attr)
                                       : code(module.zero(inst.type())));
      needsQuads |= isFragment;
    } else if (isFragment && takesDerivatives(inst)) {
      if (inst.is(Op::TextureLod) ||
          needsLod(lowering, origins ? *origins : origins.emplace(module), inst))
        needsQuads = true;
      else
        useLevelZero(module, inst);
    } else if (writesSharedState(inst)) {
      writes.push_back(&inst);
    } else if (inst.is(Op::Demote) || inst.is(Op::IsHelper)) {
      demotions.push_back(&inst);
    }
    needsQuads |= isFragment && ir::kSubgroupOps.has(inst.op); // a quad is a subgroup
    discards |= inst.is(Op::Discard);
  });

  needsQuads |= isFragment && llvm::any_of(module.globals, [](const ir::Global *global) {
                  return ir::subgroupInputOf(*global).has_value();
                });

  InvocationFlags flags{.writesMemory = !writes.empty()};
  if (needsQuads) {
    flags.isHelper = module.addGlobal("gl_IsHelper", module.types.boolean(), ir::Space::Private);
    for (ir::Inst *write : writes)
      skipInHelpers(module, *write, flags.isHelper);
  }
  for (ir::Inst *inst : demotions) {
    (needsQuads ? flags.demotes : discards) |= inst->is(Op::Demote);
    lowerDemotion(module, *inst, flags.isHelper);
  }
  if (discards)
    flags.discarded = DiscardLowerer(module).run();
  return flags;
}

} // namespace glslcl::opencl
