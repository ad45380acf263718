// Turns each image, texture and counter instruction into a call of a helper for its resource.
#include "opencl/interface/origins.h"
#include "opencl/lower/hardware.h"
#include "opencl/lower/place.h"
#include "opencl/lower/quad.h"
#include "opencl/lower/sampler.h"

#include <llvm/ADT/StringExtras.h>

#include <bit>

namespace glslcl::opencl {
namespace {

// Handles are numbers. That of a Vulkan sampler made from a separate texture and sampler state is
// `texture + (state + 1) * kStateUnit`, where both are resource indices.
constexpr uint32_t kStateUnit = 1 << 16;

// What each parameter of a helper function means. An operation uses only some of them.
enum Role : uint8_t {
  Coordinate,
  SampleIndex,
  Level,
  Reference,
  Bias,
  Lod,
  Ddx,
  Ddy,
  TexelOffset,
  Column, // of an aligned tap
  Row,
  Expected,
  Data,
  kRoles
};
constexpr const char *kRoleNames[kRoles] = {"coordinate", "sample",  "level", "reference", "bias",
                                            "lod",        "ddx",     "ddy",   "offset",    "column",
                                            "row",        "compare", "data"};

// The roles of the operands after the handle, as ops.def lists them. A gather's component has none.
llvm::SmallVector<Role, 6> rolesOf(const ir::Inst &inst) {
  const ir::ImageShape &shape = inst.operand(0)->type()->shape();
  llvm::SmallVector<Role, 6> roles;
  auto add = [&](Role role, bool present) {
    if (present)
      roles.push_back(role);
  };
  bool isAtomic = inst.is(Op::ImageAtomic) || inst.is(Op::CounterAtomic);
  bool samples = inst.is(Op::TextureSample) || inst.is(Op::TextureGather);
  bool isQuery = ir::info(inst.op).effect == ir::Effect::Pure;
  add(Coordinate, !isQuery && !inst.is(Op::CounterAtomic));
  add(SampleIndex, !isQuery && shape.multisample);
  add(Level, (inst.is(Op::ImageSize) || inst.is(Op::TextureFetch)) &&
                 inst.operandCount() > roles.size() + 1);
  add(Expected, isAtomic && inst.attr == uint64_t(ir::AtomicOp::CompSwap));
  add(Data, isAtomic || inst.is(Op::ImageStore));
  add(Reference, samples && shape.shadow);
  add(kRoles, inst.is(Op::TextureGather) && !shape.shadow);
  for (auto [role, flag] : {std::pair(Bias, ir::HasBias),
                            {Lod, ir::HasLod},
                            {Ddx, ir::HasGrad},
                            {Ddy, ir::HasGrad},
                            {TexelOffset, ir::HasOffset}})
    add(role, samples && (inst.attr & flag));
  return roles;
}

using Numbers = std::optional<std::vector<uint32_t>>; // nullopt means that any number is possible

// The values that a handle or its number can have, judging by up to `depth` levels of operands.
Numbers possibleNumbers(Value *value, unsigned depth = 8) {
  if (auto *constant = llvm::dyn_cast<ir::Constant>(value))
    return std::vector{uint32_t(constant->bits())};
  auto *inst = llvm::dyn_cast<ir::Inst>(value);
  if (!inst || depth == 0)
    return std::nullopt;
  if (inst->is(Op::Bitcast))
    return possibleNumbers(inst->operand(0), depth - 1);
  std::vector<uint32_t> numbers;
  if (inst->is(Op::Min) && !inst->type()->isSigned()) {
    int64_t largest = ir::constantInt(inst->operand(1)).value_or(kMaxResources);
    for (uint32_t i = 0; i <= largest && largest < kMaxResources; ++i)
      numbers.push_back(i);
  } else if (inst->is(Op::Add) || inst->is(Op::Mul) || inst->is(Op::Combine)) {
    Numbers left = possibleNumbers(inst->operand(0), depth - 1);
    Numbers right = left ? possibleNumbers(inst->operand(1), depth - 1) : left;
    if (!left || !right || left->size() * right->size() > kMaxResources)
      return std::nullopt;
    for (uint32_t a : *left)
      for (uint32_t b : *right)
        numbers.push_back(inst->is(Op::Mul) ? a * b
                                            : a + (inst->is(Op::Add) ? b : (b + 1) * kStateUnit));
  }
  return numbers.empty() ? Numbers() : numbers;
}

std::string verbOf(const ir::Inst &inst) {
  constexpr const char *kAtomics[] = {"add", "min", "max",      "and",
                                      "or",  "xor", "exchange", "comp_swap"};
  if (inst.is(Op::ImageAtomic))
    return std::string("atomic_") + kAtomics[inst.attr];
  return llvm::StringRef(ir::info(inst.op).mnemonic.data()).split('_').second.str();
}

class HandleLowerer {
public:
  explicit HandleLowerer(Lowering &lowering)
      : lowering_(lowering), resources_(lowering.interface.resources),
        code_(lowering.module, *lowering.module.entry()->body) {}

  void run(const LookupSet &pinned) {
    std::vector<ir::Inst *> uses, combines;
    ir::walk(lowering_.module, [&](ir::Inst &inst) {
      if (usesHandle(inst.op) || inst.is(Op::Combine))
        (inst.is(Op::Combine) ? combines : uses).push_back(&inst);
      if (inst.is(Op::TextureSample) || inst.is(Op::TextureGather)) {
        noteAlignedTaps(inst);
        findAddressing(inst);
      }
    });
    for (ir::Inst *inst : uses) {
      code_.moveBefore(*inst);
      code_.pins = pinned.contains(inst);
      replaceByResult(*inst, inst->is(Op::CounterAtomic) ? lowerCounter(*inst) : lowerImage(*inst));
    }
    for (ir::Inst *inst : combines) {
      code_.moveBefore(*inst);
      Expr state = (code_.numberOf(inst->operand(1)) + 1) * kStateUnit;
      inst->replaceAndRemove(code_.handle(inst->type(), code_.numberOf(inst->operand(0)) + state));
    }
    if (!lowering_.options.optimize)
      removeIdleHandles();
  }

private:
  using Operands = std::array<Value *, kRoles>;

  // This must run before anything is lowered. An aligned tap is recognised by the size query in its
  // coordinate, which lowering removes.
  void noteAlignedTaps(const ir::Inst &lookup) {
    std::optional<unsigned> texture = resourceOfHandle(lowering_, lookup.operand(0));
    if (texture && alignsTaps(lowering_, *texture))
      aligned_[&lookup] = {AlignedTap::of(lookup, 0), AlignedTap::of(lookup, 1)};
  }

  Value *lowerCounter(ir::Inst &inst) {
    Expr number = code_.numberOf(inst.operand(0));
    std::vector<uint32_t> firstNumbers;
    for (uint32_t i = 0; i < resources_.size(); ++i)
      if (resources_[i].kind == ResourceKind::Counters && resources_[i].used)
        firstNumbers.push_back(i << kCounterWordBits);
    if (firstNumbers.empty())
      return code_.u32(0);
    return code_.dispatch(number, firstNumbers, [&](uint32_t first) {
      unsigned resource = first >> kCounterWordBits;
      Expr word = number - first;
      Values operands{lowering_.memories.resources[resource],
                      Descriptor::ofResource(code_, lowering_, resource)
                          .read(offsetof(BufferDescriptor, offset)),
                      word, word < resources_[resource].minimumSize / 4};
      llvm::append_range(operands, inst.operands().drop_front());
      return code_.insert(Op::Update, inst.type(), operands, inst.attr);
    });
  }

  // Whether the instruction can apply to the resource with the handle `number`, judging by the uses
  // that describe() recorded.
  bool mayApply(const ir::Inst &inst, uint32_t number) const {
    const Type *type = inst.operand(0)->type();
    uint32_t index = number % kStateUnit, state = number / kStateUnit;
    if (index >= resources_.size() || state > resources_.size())
      return false;
    const Resource &resource = resources_[index];
    if (state &&
        (resources_[state - 1].kind != ResourceKind::SamplerState || !resources_[state - 1].used))
      return false;
    ir::ImageShape shape = type->shape();
    shape.shadow &= !state;
    ResourceKind kind = resource.kind;
    if (kind == ResourceKind::Output || kind == ResourceKind::Depth) // lowerStage names these
      kind = ResourceKind::Image;
    ir::Effect effect = ir::info(inst.op).effect;
    return kind == (state ? ResourceKind::Texture : kindOfHandle(type)) &&
           resource.shape == shape && resource.scalar == type->scalar() && resource.used &&
           (resource.writes || effect != ir::Effect::Writes) &&
           (resource.reads || resource.kind == ResourceKind::Output || // for blending
            effect != ir::Effect::Reads || inst.is(Op::TextureLod)) &&
           (!resource.hardwareCanSample || suitsHardware(inst.op));
  }

  std::vector<uint32_t> candidatesOf(const ir::Inst &inst) const {
    Numbers traced = possibleNumbers(inst.operand(0));
    std::vector<uint32_t> numbers = traced.value_or(std::vector<uint32_t>());
    for (uint32_t i = 0; i < resources_.size() && !traced; ++i) {
      if (resources_[i].kind != ResourceKind::Output && resources_[i].kind != ResourceKind::Depth)
        numbers.push_back(i);
      if (resources_[i].kind == ResourceKind::SamplerState &&
          inst.operand(0)->type()->is(Type::Sampler))
        for (uint32_t texture = 0; texture < resources_.size(); ++texture)
          numbers.push_back(texture + (i + 1) * kStateUnit);
    }
    llvm::erase_if(numbers, [&](uint32_t number) { return !mayApply(inst, number); });
    llvm::sort(numbers);
    numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
    return numbers;
  }

  Operands operandsOf(ir::Inst &inst) {
    Operands operands{};
    for (auto [role, value] : llvm::zip(rolesOf(inst), inst.operands().drop_front()))
      if (role != kRoles)
        operands[role] = value;
    if (operands[Level] && isZero(operands[Level]))
      operands[Level] = nullptr;
    for (unsigned axis = 0; axis < 2; ++axis)
      if (Value *texel = aligned_.lookup(&inst)[axis].texel)
        operands[Column + axis] = texel->resolved();
    // Take derivatives before branching on the handle, while all four pixels of the quad still run.
    if (takesDerivatives(inst) && lowering_.interface.stage == ir::Stage::Fragment) {
      const ir::ImageShape &shape = inst.operand(0)->type()->shape();
      Expr position = code_.head(operands[Coordinate], shape.sampleCoordinates() - shape.arrayed);
      operands[Ddx] = derivative(code_, position, 0);
      operands[Ddy] = derivative(code_, position, ir::AlongY);
    }
    return operands;
  }

  Value *lowerImage(ir::Inst &inst) {
    std::vector<uint32_t> numbers = candidatesOf(inst);
    if (numbers.empty()) // in a function that `main` cannot reach
      return inst.is(Op::ImageStore) ? nullptr : lowering_.module.zero(inst.type());
    Operands operands = operandsOf(inst);
    if (numbers.size() == 1)
      return callFor(inst, numbers[0], operands);

    std::string variant = variantOf(inst);
    for (uint32_t number : numbers)
      variant += " " + llvm::utostr(number);
    llvm::SmallVector<Helpers::Argument, kRoles + 1> arguments{
        {"handle", code_.numberOf(inst.operand(0))}};
    llvm::append_range(arguments, argumentsOf(operands));
    return helpers_.call(code_, verbOf(inst) + "_any_" + inst.operand(0)->type()->name(), variant,
                         Helpers::Inlining::Allowed, arguments,
                         [&](llvm::ArrayRef<Value *> params) {
                           return code_.dispatch(params[0], numbers, [&](uint32_t number) {
                             return callFor(inst, number, params.drop_front());
                           });
                         });
  }

  static unsigned gatheredComponent(const ir::Inst &inst) {
    bool names = inst.is(Op::TextureGather) && !inst.operand(0)->type()->shape().shadow;
    return names ? ir::constantInt(inst.operand(2)).value_or(0) & 3 : 0;
  }

  std::string variantOf(const ir::Inst &inst) const {
    std::string variant = inst.operand(0)->type()->name() + " " + inst.type()->name() + " " +
                          llvm::utostr(gatheredComponent(inst));
    for (unsigned axis = 0; axis < 2 && inst.is(Op::TextureSample); ++axis)
      variant += " " + llvm::utostr(std::bit_cast<uint32_t>(aligned_.lookup(&inst)[axis].weight));
    return variant;
  }

  static llvm::SmallVector<Helpers::Argument, kRoles>
  argumentsOf(llvm::ArrayRef<Value *> operands) {
    llvm::SmallVector<Helpers::Argument, kRoles> arguments;
    for (auto [name, value] : llvm::zip(kRoleNames, operands))
      arguments.push_back({name, value});
    return arguments;
  }

  Value *callFor(const ir::Inst &inst, uint32_t number, llvm::ArrayRef<Value *> operands) {
    unsigned resource = number % kStateUnit;
    unsigned state = number < kStateUnit ? resource : number / kStateUnit - 1;
    return helpers_.call(
        code_, verbOf(inst) + "_" + resources_[resource].name,
        variantOf(inst) + " " + llvm::Twine(number), Helpers::Inlining::Allowed,
        argumentsOf(operands), [&](llvm::ArrayRef<Value *> params) {
          ImageContext context{code_, lowering_, helpers_, inst.operand(0)->type()};
          if (inst.op >= Op::TextureSample)
            return buildLookup(inst, context, resource, state, params);
          return buildAccess(inst, context, resource, params);
        });
  }

  bool isObject(unsigned resource) const {
    return lowering_.memories.resources[resource]->space == ir::Space::ImageObject;
  }

  void findAddressing(ir::Inst &lookup) {
    for (const uint32_t number : candidatesOf(lookup))
      if (const unsigned texture = number % kStateUnit;
          isObject(texture) &&
          ImageObject::addressingFor(lowering_, texture, lookup) == ImageObject::ByFraction)
        byFraction_.insert(texture);
  }

  // A hosted kernel turns its images over by fractions.
  ImageObject objectOf(const ImageContext &context, unsigned resource) const {
    return {context, resource,
            lowering_.options.hosted || byFraction_.contains(resource) ? ImageObject::ByFraction
                                                                       : ImageObject::ByTexel};
  }

  Value *buildAccess(const ir::Inst &inst, const ImageContext &context, unsigned resource,
                     llvm::ArrayRef<Value *> params) {
    Surface surface(context, resource);
    if (inst.is(Op::ImageSize))
      return surface.size(params[Level]);
    if (inst.is(Op::ImageSamples) || inst.is(Op::TextureLevels))
      return (inst.is(Op::ImageSamples) ? surface.samples() : surface.levels()).as(Scalar::Int);
    TexelPosition position =
        surface.positionOf(params[Coordinate], params[SampleIndex], params[Level]);
    Expr inside = surface.contains(position);
    if (inst.is(Op::ImageStore)) {
      isObject(resource) ? objectOf(context, resource).store(position, inside, params[Data])
                         : surface.store(position, inside, params[Data]);
      return nullptr;
    }
    if (isObject(resource))
      return objectOf(context, resource).fetch(position, inside);
    if (inst.is(Op::ImageAtomic))
      return surface.update(position, inside, params.drop_front(params[Expected] ? Expected : Data),
                            inst.attr);
    Expr texel = surface.load(position, inside);
    if (inst.is(Op::ImageLoad))
      return texel;
    return select(surface.isBound(), texel, code_.padded(texel.with(0)));
  }

  Value *buildLookup(const ir::Inst &inst, const ImageContext &context, unsigned texture,
                     unsigned state, llvm::ArrayRef<Value *> params) {
    Lookup lookup{params[Coordinate], params[Reference], params[Bias],       params[Lod],
                  params[Ddx],        params[Ddy],       params[TexelOffset]};
    for (unsigned axis = 0; axis < 2; ++axis) {
      Value *texel = params[Column + axis];
      if (texel && lookup.offset)
        texel = code_(lookup.offset)[axis] + texel;
      lookup.aligned[axis] = {texel, aligned_.lookup(&inst)[axis].weight};
    }
    if (isObject(texture)) {
      const ImageObject object = objectOf(context, texture);
      return inst.is(Op::TextureGather) ? object.gather(lookup, gatheredComponent(inst))
                                        : object.sample(lookup);
    }
    Sampler sampler(context, texture, state);
    if (inst.is(Op::TextureLod))
      return sampler.queryLod(lookup);
    if (inst.is(Op::TextureGather))
      return sampler.gather(lookup, gatheredComponent(inst));
    return code_.head(sampler.sample(lookup), inst.type()->count());
  }

  // Removes the handles that nothing uses. At -O0 no later pass would, and they clutter the output.
  void removeIdleHandles() {
    llvm::DenseSet<Value *> used;
    std::vector<ir::Inst *> handles;
    ir::walk(lowering_.module, [&](ir::Inst &inst) {
      if (inst.is(Op::Bitcast) && inst.type()->isOpaque())
        handles.push_back(&inst);
      for (Value *operand : inst.operands())
        if (operand->type()->isOpaque())
          used.insert(operand);
    });
    for (ir::Inst *handle : handles)
      if (!used.contains(handle))
        handle->remove();
  }

  Lowering &lowering_;
  const std::vector<Resource> &resources_;
  Code code_;
  Helpers helpers_;
  llvm::DenseMap<const ir::Inst *, std::array<AlignedTap, 2>> aligned_;
  llvm::DenseSet<unsigned> byFraction_; // image objects
};

} // namespace

void lowerHandles(Lowering &lowering, const LookupSet &pinned) {
  HandleLowerer(lowering).run(pinned);
}

} // namespace glslcl::opencl
