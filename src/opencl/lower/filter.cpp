// Filtering within one level: wrapping, taps, borders and depth comparison.
#include "opencl/lower/cube.h"
#include "opencl/lower/sampler.h"

namespace glslcl::opencl {

// Converts a texel's number to an int within the texture. Numbers stay floats until this point,
// because vector units have no integer division, and because `min` and `max` remove a NaN.
static Expr texelIndex(Code &code, Expr texel, Expr size) {
  constexpr float kLargestRoundable = (1 << 22) - 1;
  Expr last = min(size - 1, kLargestRoundable);
  return code(code.conversion(Op::RoundToInt, clamp(texel, 0, last), Scalar::Int));
}

// Adding 0.5 keeps the rounding error of the reciprocal from changing the quotient.
static Expr flooredModulus(Expr whole, Expr period) {
  Expr inverse = 1 / period;
  return whole - period * ((whole + 0.5) * inverse).apply(Op::Floor);
}

// How far a position lies past the texel below it. At infinity that is NaN, which `max` makes 0.
static Expr weightPast(Expr below, Expr position) { return max(position - below, 0); }

// The index of a texel after wrapping, or -1 for the border (OpenGL 4.6, table 8.20).
static Expr wrapped(Code &code, Expr texel, Expr size, Expr mode) {
  auto when = [&](Wrap wrap, Expr otherwise, llvm::function_ref<Value *()> build) {
    return code.choose(equal(mode, unsigned(wrap)), build, [&] { return otherwise; });
  };
  Expr folded = when(Wrap::Repeat, texel, [&] { return flooredModulus(texel, size); });
  folded = when(Wrap::MirrorOnce, folded, [&] { return max(texel, -1 - texel); });
  folded = when(Wrap::Mirror, folded, [&] {
    Expr period = size + size;
    Expr phase = flooredModulus(texel, period);
    return min(phase, (period - 1) - phase);
  });
  Expr index = texelIndex(code, folded, size);
  return when(Wrap::Border, index, [&] {
    Expr afterStart = texel >= 0;
    return select(afterStart & (texel < size), index, -1);
  });
}

Expr Sampler::wrapMode(unsigned axis) const {
  if (isCube())
    return code_.u32(unsigned(Wrap::Clamp));
  return state_.read(offsetof(SamplerDescriptor, wrap) + 4 * axis);
}

Expr Sampler::wrap(Expr texel, Expr size, unsigned axis) const {
  Expr mode = wrapMode(axis);
  if (ir::constantInt(mode))
    return wrapped(code_, texel, size, mode);
  return code_(context_.helpers.call(code_, "wrap_texel", "", Helpers::Inlining::Never,
                                     {{"texel", texel}, {"size", size}, {"mode", mode}},
                                     [&](llvm::ArrayRef<Value *> p) {
                                       return wrapped(code_, code_(p[0]), code_(p[1]), code_(p[2]));
                                     }));
}

// Wraps the index of an aligned tap. Away from the edges, tune/interior.h removes these
// comparisons, and the float arithmetic goes with them.
Expr Sampler::wrapInteger(Expr texel, unsigned axis) const {
  Expr size = surface_.extent(axis);
  if (!isZero(equal(wrapMode(axis), unsigned(Wrap::Clamp))))
    return min(max(texel, 0), max(size.as(Scalar::Int) - 1, 0));
  Expr inside = texel.as(Scalar::Uint) < size;
  if (!isZero(equal(wrapMode(axis), unsigned(Wrap::Border))))
    return select(inside, texel, -1);
  return select(inside, texel, wrap(texel.to(Scalar::Float), texelsAlong(axis, nullptr), axis));
}

Expr Sampler::inTexels(const Site &site, unsigned axis, Expr size) const {
  Expr position = code_(site.position)[axis];
  if (shape().dim != ir::Dim::Rect)
    position = position * size;
  return site.offset ? position + code_(site.offset)[axis].to(Scalar::Float) : position;
}

// The number of the texel that lies `shift` texels from the position.
Expr Sampler::texelAt(const Site &site, unsigned axis, Expr size, double shift) const {
  if (!context_.lowering.options.hasVariants) {
    Expr position = inTexels(site, axis, size);
    return (shift == 0 ? position : position - -shift).apply(Op::Floor);
  }
  Expr texel = snappedTexel(code_(site.position)[axis],
                            shape().dim == ir::Dim::Rect ? code_.f32(1) : size, shift);
  return site.offset ? texel + code_(site.offset)[axis].to(Scalar::Float) : texel;
}

// In texels from the centre of the first.
Expr Sampler::pastCentre(const Site &site, unsigned axis, Expr size) const {
  Expr position = inTexels(site, axis, size) - 0.5;
  if (!code_.pins)
    return position;
  Expr step = (position * (1 / kPinnedWeightStep)).apply(Op::RoundEven) * kPinnedWeightStep;
  return select((position - step).apply(Op::Abs) < kSubtexel, step, position);
}

Expr Sampler::lerp(Expr from, Expr to, Expr weight) const {
  return code_.pins ? (to - from).apply(Op::Fma, weight, from) : from + (to - from) * weight;
}

Expr Sampler::borderColor() const {
  Scalar scalar = context_.type->scalar();
  Expr color = code_.generate(4, [&](unsigned i) {
    return state_.read(offsetof(SamplerDescriptor, border) + 4 * i, scalar);
  });
  TexelCodec codec = surface_.codec();
  if (isFilterable())
    for (auto [encoding, least] : {std::pair(ir::Encoding::Unorm, 0), {ir::Encoding::Snorm, -1}})
      color = code_.choose(
          codec.is(encoding), [&, least = least] { return clamp(color, least, 1); },
          [&] { return color; });
  return codec.withAbsentChannels(color);
}

// Reads one texel, or the border colour. A shadow sampler gives the result of comparing that with
// the reference value.
Expr Sampler::tap(const Site &site) const {
  Values index = code_.elements(site.position);
  Expr onBorder = code_.truth(false);
  for (unsigned axis = 0; axis < shape().axes(); ++axis)
    if (!isKnown_ ? !isCube() : !isZero(equal(wrapMode(axis), unsigned(Wrap::Border))))
      onBorder = code_.either(onBorder, code_(index[axis]) < 0);
  for (Value *&part : index)
    part = code_.bitcast(part, Scalar::Uint);
  index.resize(3);
  TexelPosition position{index[0], index[1], site.layer ? site.layer : index[2], nullptr,
                         site.level};

  // Nothing promises that a cube's faces are square, or that there are six.
  Expr exists = isCube() ? surface_.contains(position) : surface_.isBound();
  Expr texel = surface_.load(position, code_.both(exists, !onBorder));
  texel = code_.choose(
      onBorder, [&] { return borderColor(); }, [&] { return texel; });
  if (!site.reference)
    return texel;
  Expr given = code_(site.reference);
  Expr reference = code_.choose(
      surface_.codec().is(ir::Encoding::Unorm), [&] { return clamp(given, 0, 1); },
      [&] { return given; });
  Expr function = state_.read(offsetof(SamplerDescriptor, compare));
  return passes(function, reference, texel[0]).to(Scalar::Float);
}

Expr Sampler::tapAt(const Site &site, llvm::ArrayRef<Value *> texel, Value *face) const {
  Value *layer = site.layer;
  if (face)
    layer = layer ? code_(layer) * 6 + face : face;
  return run("tap", &Sampler::tap,
             {.position = code_.vector(texel),
              .layer = layer,
              .reference = site.reference,
              .level = site.level});
}

Expr Sampler::nearest(const Site &site) const {
  Values texel;
  for (unsigned axis = 0; axis < shape().axes(); ++axis) {
    Expr size = texelsAlong(axis, site.level);
    if (auto [whole, weight] = site.aligned[axis]; whole)
      texel.push_back(wrapInteger(code_(whole) + int(weight >= 0.5), axis));
    else
      texel.push_back(wrap(texelAt(site, axis, size, 0), size, axis));
  }
  return tapAt(site, texel, site.face);
}

// Reads the 2, 4 or 8 texels around a position, with x varying fastest. `weights` gets the weight
// of the second texel along each axis, which a gather has no use for.
llvm::SmallVector<Expr, 8>
Sampler::footprint(const Site &site, llvm::SmallVectorImpl<Expr> &weights, bool gathers) const {
  llvm::SmallVector<Expr, 3> first;
  llvm::SmallVector<std::array<Value *, 2>, 3> indices;
  for (unsigned axis = 0; axis < shape().axes(); ++axis) {
    if (auto [whole, weight] = site.aligned[axis]; whole) {
      Expr texel = wrapInteger(code_(whole), axis);
      weights.push_back(code_.f32(weight));
      indices.push_back({texel, weight == 0 ? texel : wrapInteger(code_(whole) + 1, axis)});
      continue;
    }
    Expr size = texelsAlong(axis, site.level);
    Expr position = gathers ? texelAt(site, axis, size, -0.5) : pastCentre(site, axis, size);
    Expr below =
        first.emplace_back(code_.named("below", gathers ? position : position.apply(Op::Floor)));
    weights.push_back(gathers ? code_.f32(0.5)
                              : code_.named("weight", weightPast(below, position)));
    if (!isCube())
      indices.push_back({wrap(below, size, axis), wrap(below + 1, size, axis)});
  }
  if (isCube())
    return cubeFootprint(site, first, texelsAlong(0, site.level));
  llvm::SmallVector<Expr, 8> taps;
  for (unsigned corner = 0; corner < 1U << shape().axes(); ++corner) {
    Values texel;
    for (unsigned axis = 0; axis < shape().axes(); ++axis)
      texel.push_back(indices[axis][corner >> axis & 1]);
    unsigned same = corner; // along an axis with one texel, the second tap is the first
    for (unsigned axis = 0; axis < shape().axes(); ++axis)
      same &= ~(unsigned(isZero(weights[axis]) && indices[axis][0] == indices[axis][1]) << axis);
    taps.push_back(same != corner ? taps[same] : code_.named("tap", tapAt(site, texel, nullptr)));
  }
  return taps;
}

// Taps beyond a face's edge come from the neighbouring face. Measured in half texels from the
// cube's centre, a face lies at `size` and a texel just beyond its edge at `size + 1`. The
// direction of that texel therefore selects the neighbouring face, with no rounding error.
llvm::SmallVector<Expr, 8> Sampler::cubeFootprint(const Site &site, llvm::ArrayRef<Expr> first,
                                                  Expr size) const {
  CubeFace home = CubeFace::numbered(code_, code_(site.face));
  llvm::SmallVector<Expr, 8> taps, atCorner;
  for (unsigned corner = 0; corner < 4; ++corner) {
    Expr sc = 2 * first[0] + (1 + 2 * (corner % 2) - size);
    Expr tc = 2 * first[1] + (1 + 2 * (corner / 2) - size);
    Expr direction = home.unproject(sc, tc, size);
    CubeFace face = CubeFace::hitBy(code_, direction);
    Expr texel = (code_.head(face.project(direction), 2) + (size - 1)) * 0.5;
    Values index = code_.elements(texelIndex(code_, texel, size));
    taps.push_back(tapAt(site, index, face.index()));
    atCorner.push_back(min(sc.apply(Op::Abs), tc.apply(Op::Abs)) > size);
  }
  if (!isFilterable())
    return taps;
  // Only three texels meet at a corner of the cube; the fourth is their mean.
  Expr sum = select(atCorner[0], 0, taps[0]);
  for (unsigned i = 1; i < 4; ++i)
    sum = sum + select(atCorner[i], 0, taps[i]);
  Expr mean = sum * (1.0 / 3);
  for (unsigned i = 0; i < 4; ++i)
    taps[i] = select(atCorner[i], mean, taps[i]);
  return taps;
}

bool Sampler::filtersPairs(const Site &site) const {
  auto is = [](Expr condition) { return ir::constantInt(condition) == 1; };
  return isKnown_ && !site.aligned[0].texel && shape().axes() == 2 && !isCube() && !site.level &&
         !site.reference && surface_.readsPairs() && is(surface_.codec().is(ir::Encoding::Unorm)) &&
         is(equal(wrapMode(0), unsigned(Wrap::Clamp))) &&
         is(notEqual(wrapMode(1), unsigned(Wrap::Border)));
}

// Reads each row's two texels in one access. At the right edge the pair is the last two texels of
// the row, and the weight of the second rises to 1.
Expr Sampler::bilinearFromPairs(const Site &site) const {
  Expr width = texelsAlong(0, nullptr), height = texelsAlong(1, nullptr);
  Expr x = clamp(pastCentre(site, 0, width), 0, width - 1);
  Expr y = pastCentre(site, 1, height);
  Expr left = min(x.apply(Op::Floor), width - 2), below = y.apply(Op::Floor);
  Expr column = code_(code_.conversion(Op::RoundToInt, left, Scalar::Int)).as(Scalar::Uint);
  auto along = [&](Expr row) {
    auto [first, second] =
        surface_.loadPair({column, wrap(row, height, 1).as(Scalar::Uint), site.layer});
    Expr blend = lerp(first, second, x - left);
    return code_.pins ? select(x < width - 1, blend, second) : blend;
  };
  Expr lower = along(below);
  return lerp(lower, along(below + 1), weightPast(below, y));
}

Expr Sampler::filterLevel(const Site &site) const {
  auto linear = [&] {
    if (filtersPairs(site))
      return bilinearFromPairs(site);
    llvm::SmallVector<Expr, 3> weights;
    llvm::SmallVector<Expr, 8> taps = footprint(site, weights);
    size_t count = taps.size();
    for (Expr weight : weights) {
      count /= 2;
      for (size_t i = 0; i < count; ++i)
        taps[i] = static_cast<Value *>(taps[2 * i]) == taps[2 * i + 1]
                      ? taps[2 * i]
                      : lerp(taps[2 * i], taps[2 * i + 1], weight);
    }
    return taps[0];
  };
  if (!isFilterable())
    return nearest(site);
  return code_(code_.ifValue(site.isLinear, linear, [&] { return nearest(site); }));
}

} // namespace glslcl::opencl
