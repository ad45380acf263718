#include "opencl/lower/aligned.h"

#include "glsl/ir/pinned.h"
#include "opencl/lower/sampler.h"

#include <map>

namespace glslcl::opencl {

Value *AlignedTap::coordinate(ir::Builder &builder, Value *handle, unsigned axis) const {
  Expr centre = Expr(builder, texel).to(Scalar::Float) + (0.5F + weight);
  Expr size(builder, builder.insert(Op::ImageSize, builder.types().vector(Scalar::Int, 2),
                                    {handle, builder.module.i32(0)}));
  return centre / size[axis].to(Scalar::Float);
}

AlignedTap AlignedTap::of(const ir::Inst &lookup, unsigned axis) {
  // Returns an operand of `value` if that is an `op` instruction, and otherwise null.
  auto into = [](Value *value, Op op, unsigned operand) -> Value * {
    ir::Inst *inst = value ? ir::match(value, op) : nullptr;
    return inst && operand < inst->operandCount() ? inst->operand(operand) : nullptr;
  };
  Value *quotient = into(lookup.operand(1), Op::Construct, axis), *sum = into(quotient, Op::Div, 0);
  Value *side = into(into(quotient, Op::Div, 1), Op::Convert, 0),
        *size = into(side, Op::Extract, 0);
  Value *texel = into(into(sum, Op::Add, 0), Op::Convert, 0), *level = into(size, Op::ImageSize, 1);
  auto *fraction = llvm::dyn_cast_or_null<ir::Constant>(into(sum, Op::Add, 1));
  if (!texel || texel->type()->scalar() != Scalar::Int || !fraction || !level || !isZero(level) ||
      into(size, Op::ImageSize, 0) != lookup.operand(0) || llvm::cast<ir::Inst>(side)->attr != axis)
    return {};
  auto weight = float(fraction->asDouble() - 0.5);
  return weight >= 0 && weight < 1 ? AlignedTap{texel, weight} : AlignedTap{};
}

bool isAtOneTexel(const ir::Inst &lookup) {
  return llvm::all_of(std::array{0U, 1U}, [&](unsigned axis) {
    const AlignedTap tap = AlignedTap::of(lookup, axis);
    return tap.texel && tap.weight == 0;
  });
}

bool alignsTaps(const Lowering &lowering, unsigned texture) {
  const Resource &resource = lowering.interface.resources[texture];
  return resource.kind == ResourceKind::Sampler && resource.shape == ir::ImageShape{} &&
         !lodMatters(lowering, texture, texture) &&
         knownWord(lowering, samplerDescriptorOf(resource));
}

bool blendsTexels(const Lowering &lowering, unsigned texture) {
  const Resource &resource = lowering.interface.resources[texture];
  const auto isLinear = [&](size_t filter) {
    return knownWord(lowering, samplerDescriptorOf(resource) + filter) == uint32_t(Filter::Linear);
  };
  return resource.kind == ResourceKind::Sampler && resource.scalar == Scalar::Float &&
         !resource.shape.shadow && !resource.shape.arrayed &&
         isLinear(offsetof(SamplerDescriptor, magFilter)) &&
         isLinear(offsetof(SamplerDescriptor, minFilter));
}

Expr snappedTexel(Expr coordinate, Value *size, double shift) {
  Value *position = coordinate.builder().emit(
      Op::Fma, coordinate.type(), {coordinate, size, coordinate.with(shift + kSubtexel)},
      ir::IsPinned);
  return coordinate.with(position).apply(Op::Floor);
}

std::vector<unsigned> filteredTextures(const Lowering &lowering) {
  // Decoding kManyChannels channels in code costs more than using the texture unit.
  constexpr unsigned kManyChannels = 18, kTripsOfALoop = 8;
  std::map<unsigned, unsigned> channels;
  ir::walk(lowering.module, ir::OpSet{Op::TextureSample, Op::TextureGather, Op::Extract},
           [&](ir::Inst &inst) {
             ir::Inst *lookup = &inst;
             if (inst.is(Op::Extract) && !(lookup = ir::match(inst.operand(0), Op::TextureSample)))
               lookup = ir::match(inst.operand(0), Op::TextureFetch);
             std::optional<unsigned> texture =
                 lookup ? resourceOfHandle(lowering, lookup->operand(0)) : std::nullopt;
             if (!texture)
               return;
             unsigned trips = 1;
             for (ir::Inst *owner = inst.parent()->owner(); owner; owner = owner->parent()->owner())
               trips = owner->is(Op::Loop) ? kTripsOfALoop : trips;
             // One channel of a texel is cheap to decode, and the texture unit would fetch them
             // all.
             if (inst.is(Op::Extract))
               channels[*texture] += inst.attr == 0 ? 0 : trips;
             else if (!isAtOneTexel(inst))
               channels[*texture] += kManyChannels;
           });
  std::vector<unsigned> filtered;
  for (auto [texture, count] : channels)
    if (count >= kManyChannels)
      filtered.push_back(texture);
  return filtered;
}

} // namespace glslcl::opencl
