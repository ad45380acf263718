#include "opencl/tune/taps.h"

#include "opencl/lower/sampler.h"
#include "opencl/tune/affine.h"

#include <cmath>

namespace glslcl::opencl {

using namespace ir;

namespace {

class TapAligner {
public:
  TapAligner(const Lowering &lowering, const LookupSet &pinned)
      : lowering_(lowering), pinned_(pinned),
        ranges_(lowering, lowering.module.shader.stage == Stage::Fragment),
        forms_(lowering, ranges_) {}

  bool run(Block &body) {
    changed_ = ranges_.refine(body);
    walk(body, [&](Inst &inst) {
      if (inst.is(Op::TextureSample) || inst.is(Op::TextureGather))
        align(inst);
      else if (inst.is(Op::Convert) && isWord(&inst))
        truncate(inst);
      else
        forms_.add(inst);
    });
    return changed_;
  }

private:
  void truncate(Inst &conversion) {
    std::optional<Affine> form = forms_[conversion.operand(0)];
    if (!form || !forms_.isSmallAndPositive(*form))
      return;
    Builder builder(lowering_.module, conversion);
    if (Value *whole = forms_.certainFloor(builder, *form)) {
      conversion.replaceAndRemove(builder.convert(whole, conversion.type()->scalar()));
      changed_ = true;
    }
  }

  // Finds the texel that a nearest sample reads, or the first of the two that a linear sample or a
  // gather reads.
  std::optional<AlignedTap> tapAt(Builder &builder, const Affine &texels, bool takesTwo,
                                  bool blends, bool isPinned) {
    std::optional<Lattice> lattice =
        forms_.onLattice(takesTwo ? texels.plus(Affine::of(-0.5)) : texels);
    if (!lattice)
      return std::nullopt;
    // A position just short of the next texel counts as on it, as it does for the texture unit.
    double rest = lattice->rest + kSubtexel * lattice->divisor, whole = std::floor(rest);
    double weight = lattice->rest - whole;
    if (blends ? lattice->divisor > 1 || lattice->drift > kSubtexel
               : rest - lattice->drift < whole || rest + lattice->drift >= whole + 1)
      return std::nullopt;
    if (blends && isPinned) {
      const double step = std::round(weight / kPinnedWeightStep) * kPinnedWeightStep;
      if (std::abs(weight - step) + lattice->drift > kSubtexel / 2)
        return std::nullopt;
      weight = step;
    }
    Value *texel = forms_.build(builder, *lattice, whole);
    if (!texel)
      return std::nullopt;
    return AlignedTap{texel, blends ? float(weight < kSubtexel ? 0 : weight) : takesTwo ? 0.5F : 0};
  }

  void align(Inst &lookup) {
    std::optional<unsigned> texture = resourceOfHandle(lowering_, lookup.operand(0));
    if (!texture || !alignsTaps(lowering_, *texture))
      return;
    const Resource &resource = lowering_.interface.resources[*texture];
    bool gathers = lookup.is(Op::TextureGather);
    bool blends = !gathers && resource.scalar == Scalar::Float &&
                  knownWord(lowering_, samplerDescriptorOf(resource)) == uint32_t(Filter::Linear);
    const bool isPinned = pinned_.contains(&lookup);
    Builder builder(lowering_.module, lookup);
    Values coordinate = builder.elements(lookup.operand(1));
    for (unsigned axis = 0; axis < 2; ++axis) {
      std::optional<Affine> position = forms_[coordinate[axis]],
                            side = forms_.sideOf(*texture, axis);
      std::optional<Affine> texels = position && side ? position->times(*side) : std::nullopt;
      if (auto tap =
              texels ? tapAt(builder, *texels, blends || gathers, blends, isPinned) : std::nullopt;
          tap && !isa<Constant>(tap->texel)) {
        coordinate[axis] = tap->coordinate(builder, lookup.operand(0), axis);
        lookup.setOperand(1, builder.vector(coordinate));
        changed_ = true;
      }
    }
  }

  const Lowering &lowering_;
  const LookupSet &pinned_;
  Ranges ranges_;
  AffineForms forms_;
  bool changed_ = false;
};

} // namespace

bool alignTaps(const Lowering &lowering, const LookupSet &pinned) {
  Block &body = *lowering.module.entry()->body;
  if (lowering.module.shader.precise ||
      !body.mayHold({Op::TextureSample, Op::TextureGather, Op::TextureFetch, Op::ImageLoad}))
    return false;
  return TapAligner(lowering, pinned).run(body);
}

} // namespace glslcl::opencl
