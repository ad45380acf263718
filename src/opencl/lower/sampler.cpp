// The first steps of a texture lookup: finding the position on the texture and choosing the mipmap
// levels. filter.cpp then filters within each level.
#include "opencl/lower/sampler.h"

#include "opencl/lower/cube.h"

namespace glslcl::opencl {

// The values of Compare are bit masks, with one bit each for less, equal and greater.
Expr passes(Expr function, Expr a, Value *b) {
  Expr ifNotLess =
      select(equal(a, b), function.with(unsigned(Compare::Equal)), unsigned(Compare::Greater));
  Expr outcome = select(a < b, unsigned(Compare::Less), ifNotLess);
  return notEqual(function & outcome, 0);
}

bool lodMatters(const Lowering &lowering, unsigned texture, unsigned state) {
  if (llvm::is_contained(lowering.options.known.imageObjects, texture))
    return false;
  const Resource &image = lowering.interface.resources[texture];
  auto known = [&](size_t field) {
    return knownWord(lowering, samplerDescriptorOf(lowering.interface.resources[state]) + field);
  };
  std::optional<uint32_t> magnify = known(offsetof(SamplerDescriptor, magFilter));
  bool hasOneFilter = image.scalar != Scalar::Float ||
                      (magnify && magnify == known(offsetof(SamplerDescriptor, minFilter)));
  bool hasOneLevel =
      !image.shape.hasLevels() ||
      known(offsetof(SamplerDescriptor, mipFilter)) == uint32_t(MipFilter::None) ||
      knownWord(lowering, image.descriptor + offsetof(ImageDescriptor, levels)).value_or(2) <= 1;
  return !hasOneFilter || !hasOneLevel;
}

Sampler::Sampler(const ImageContext &context, unsigned texture, unsigned state)
    : context_(context), code_(context.code), surface_(context, texture),
      state_(code_, context.lowering,
             code_.u32(samplerDescriptorOf(context.lowering.interface.resources[state]) / 4)),
      lodMatters_(lodMatters(context.lowering, texture, state)) {
  isKnown_ = state_.known(offsetof(SamplerDescriptor, magFilter)) &&
             state_.known(offsetof(SamplerDescriptor, minFilter));
  for (unsigned axis = 0; axis < shape().axes() && !isCube(); ++axis)
    isKnown_ &= state_.known(offsetof(SamplerDescriptor, wrap) + 4 * axis).has_value();
}

Sampler::Sampler(const ImageContext &context, llvm::ArrayRef<Value *> memoryAndDescriptors)
    : context_(context), code_(context.code),
      surface_(context, memoryAndDescriptors[0], memoryAndDescriptors[1]),
      state_(code_, context.lowering, memoryAndDescriptors[2]) {}

Expr Sampler::run(llvm::StringRef name, Step step, const Site &site) const {
  if (isKnown_)
    return (this->*step)(site);
  return code_(context_.helpers.call(
      code_, name + "_" + context_.type->name(), "", Helpers::Inlining::Never,
      {{"memory", surface_.memory()},
       {"image", surface_.descriptor().firstWord()},
       {"state", state_.firstWord()},
       {"position", site.position},
       {"layer", site.layer},
       {"face", site.face},
       {"reference", site.reference},
       {"offset", site.offset},
       {"lod", site.lod},
       {"level", site.level},
       {"linear", site.isLinear}},
      [&](llvm::ArrayRef<Value *> p) {
        return (Sampler(context_, p).*step)({p[3], p[4], p[5], p[6], p[7], p[8], p[9], p[10]});
      }));
}

Expr Sampler::texelsAlong(unsigned axis, Value *level) const {
  return surface_.extent(axis, level).as(Scalar::Int).to(Scalar::Float);
}

Expr Sampler::mipFilterIs(MipFilter filter) const {
  if (!shape().hasLevels() || surface_.descriptor().known(offsetof(ImageDescriptor, levels)) == 1U)
    return code_.truth(filter == MipFilter::None);
  return equal(state_.read(offsetof(SamplerDescriptor, mipFilter)), unsigned(filter));
}

Expr Sampler::orBlack(Expr texel, Value *black) const {
  return select(surface_.isBound(), texel, black);
}

Sampler::Site Sampler::locate(const Lookup &lookup) const {
  Expr coordinate = code_(lookup.coordinate);
  Site site{.reference = lookup.reference, .offset = lookup.offset};
  if (isKnown_)
    llvm::copy(lookup.aligned, site.aligned.begin());
  if (isCube()) {
    Expr direction = code_.head(coordinate, 3);
    CubeFace face = CubeFace::hitBy(code_, direction);
    Expr onFace = face.project(direction);
    Expr scale = 0.5 / onFace[2];
    site.position = code_.head(onFace, 2) * scale + 0.5;
    site.face = face.index();
  } else {
    site.position = code_.head(coordinate, shape().axes());
  }
  if (shape().arrayed) {
    Expr count = isCube() ? surface_.extent(2) / 6 : surface_.extent(2);
    Expr layer = coordinate[shape().sampleCoordinates() - 1].apply(Op::RoundEven).to(Scalar::Int);
    site.layer = min(max(layer, 0).as(Scalar::Uint), count - 1);
  }
  return site;
}

Expr Sampler::biasedLod(const Lookup &lookup) const {
  auto squaredLength = [&](Value *gradient) {
    Expr step = code_(gradient);
    if (isCube()) { // the quotient rule, on sc / ma and tc / ma
      Expr direction = code_.head(lookup.coordinate, 3);
      CubeFace face = CubeFace::hitBy(code_, direction);
      Expr at = face.project(direction), change = face.project(step);
      Expr inverse = 1 / at[2];
      step = code_.head(change - at * (change[2] * inverse), 2) * (0.5 * inverse);
    }
    Value *sum = nullptr;
    for (unsigned axis = 0; axis < shape().axes(); ++axis) {
      Expr texels =
          shape().dim == ir::Dim::Rect ? step[axis] : step[axis] * texelsAlong(axis, nullptr);
      sum = sum ? sum + texels * texels : texels * texels;
    }
    return code_(sum);
  };
  Expr lod = state_.read(offsetof(SamplerDescriptor, lodBias), Scalar::Float);
  if (lookup.ddx) {
    Expr alongX = squaredLength(lookup.ddx);
    lod = lod + 0.5 * max(alongX, squaredLength(lookup.ddy)).apply(Op::Log2);
  }
  for (Value *term : {lookup.lod, lookup.bias})
    if (term)
      lod = lod + term;
  return lod;
}

Expr Sampler::clampedLod(Expr lod) const {
  Expr least = state_.read(offsetof(SamplerDescriptor, minLod), Scalar::Float);
  return clamp(lod, least, state_.read(offsetof(SamplerDescriptor, maxLod), Scalar::Float));
}

// The level, with a fraction if two are to be blended. Integers are never blended.
Expr Sampler::mipPosition(Expr lod) const {
  return code_.choose(
      mipFilterIs(MipFilter::None), [&] { return code_.f32(0); },
      [&] {
        Expr blends = code_.both(code_.truth(isFilterable()), mipFilterIs(MipFilter::Linear));
        Expr wanted = code_.choose(
            blends, [&] { return lod; }, [&] { return (lod - 0.5).apply(Op::Ceil); });
        Expr last = surface_.levels().as(Scalar::Int).to(Scalar::Float) - 1;
        return max(min(max(wanted, 0), last), 0);
      });
}

Expr Sampler::filterLevels(const Site &site) const {
  auto isLinear = [&](size_t filter) {
    return equal(state_.read(filter), unsigned(Filter::Linear));
  };
  Site first = site;
  first.lod = nullptr;
  first.isLinear =
      isFilterable() ? isLinear(offsetof(SamplerDescriptor, magFilter)) : code_.truth(false);
  if (!site.lod)
    return run("filter", &Sampler::filterLevel, first);

  Expr lod = code_.named("clamped", clampedLod(code_(site.lod)));
  if (Value *minifying =
          isFilterable() ? isLinear(offsetof(SamplerDescriptor, minFilter)) : code_(first.isLinear);
      minifying != first.isLinear)
    first.isLinear = code_.select(lod > 0, minifying, first.isLinear);
  Expr position = mipPosition(lod);
  Expr level = position.to(Scalar::Int);
  first.level = isZero(level) ? nullptr : static_cast<Value *>(level.as(Scalar::Uint));
  Expr texel = run("filter", &Sampler::filterLevel, first);
  if (!isFilterable() || isZero(mipFilterIs(MipFilter::Linear)))
    return texel;

  Expr weight = code_.named("weight", position - level.to(Scalar::Float));
  auto blend = [&] {
    Site second = first;
    second.level = min(level.as(Scalar::Uint) + 1, surface_.levels() - 1);
    return lerp(texel, run("filter", &Sampler::filterLevel, second), weight);
  };
  return code_(code_.ifValue(weight > 0, blend, [&] { return texel; }));
}

Expr Sampler::sample(const Lookup &lookup) const {
  Site site = locate(lookup);
  if (lodMatters_)
    site.lod = biasedLod(lookup);
  Expr texel = run("sample", &Sampler::filterLevels, site);
  if (isKnown_ && !shape().shadow) // so that nothing is spent on filtering constants
    texel = surface_.codec().withAbsentChannels(texel);
  return orBlack(texel, code_.padded(texel.with(0)));
}

template <unsigned kComponent>
Expr Sampler::gatherTexels(const Site &site) const {
  llvm::SmallVector<Expr, 3> weights;
  llvm::SmallVector<Expr, 8> taps = footprint(site, weights, true);
  constexpr unsigned kOrder[] = {2, 3, 1, 0}; // counter-clockwise from the upper left
  return code_.generate(4, [&](unsigned i) { return taps[kOrder[i]][kComponent]; });
}

Expr Sampler::gather(const Lookup &lookup, unsigned component) const {
  constexpr Step kSteps[] = {&Sampler::gatherTexels<0>, &Sampler::gatherTexels<1>,
                             &Sampler::gatherTexels<2>, &Sampler::gatherTexels<3>};
  Site site = locate(lookup);
  for (AlignedTap &tap : site.aligned)
    tap.weight = 0.5; // so that both texels are read
  Expr texels = run(std::string("gather_") + "xyzw"[component], kSteps[component], site);
  return orBlack(texels, texels.with(int(component == 3)));
}

Expr Sampler::queryLod(const Lookup &lookup) const {
  Expr lod = biasedLod(lookup);
  return code_(code_.vector({mipPosition(clampedLod(lod)), lod}));
}

} // namespace glslcl::opencl
