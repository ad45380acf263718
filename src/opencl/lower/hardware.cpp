#include "opencl/lower/hardware.h"

namespace glslcl::opencl {

namespace {

uint64_t samplerBitsOf(const Lowering &lowering, unsigned resource) {
  const uint32_t state = samplerDescriptorOf(lowering.interface.resources[resource]);
  auto is = [&](size_t field, auto value) {
    return knownWord(lowering, state + field) == uint32_t(value);
  };
  bool hasBorder = is(offsetof(SamplerDescriptor, wrap), Wrap::Border);
  return (is(offsetof(SamplerDescriptor, magFilter), Filter::Linear) ? ir::FilterLinear : 0) |
         (is(offsetof(SamplerDescriptor, wrap), Wrap::Repeat) || hasBorder ? ir::WrapRepeat : 0) |
         (is(offsetof(SamplerDescriptor, wrap), Wrap::Mirror) || hasBorder ? ir::WrapMirror : 0);
}

} // namespace

ImageObject::Addressing ImageObject::addressingFor(const Lowering &lowering, unsigned resource,
                                                   const ir::Inst &lookup) {
  const uint64_t wrap = samplerBitsOf(lowering, resource) & ~ir::FilterLinear;
  const bool repeats = wrap == ir::WrapRepeat || wrap == ir::WrapMirror;
  return repeats || (lookup.is(Op::TextureSample) && !isAtOneTexel(lookup)) ? ByFraction : ByTexel;
}

ImageObject::ImageObject(const ImageContext &context, unsigned resource, Addressing addressing)
    : code_(context.code), surface_(context, resource), addressing_(addressing),
      snaps_(context.lowering.options.hasVariants),
      sampler_(samplerBitsOf(context.lowering, resource)) {}

Expr ImageObject::sideOf(unsigned axis) const {
  return surface_.extent(axis).as(Scalar::Int).to(Scalar::Float);
}

// As a function of the integer alone, so that lanes share the taps that they have in common.
Expr ImageObject::centreOf(Expr texel, unsigned axis) const {
  if (addressing_ == ByTexel)
    return texel.to(Scalar::Int);
  Expr step = 1 / sideOf(axis), whole = texel.to(Scalar::Float);
  return whole.apply(Op::Fma, step, step * 0.5);
}

Expr ImageObject::texelAt(const Lookup &lookup, unsigned axis, double shift) const {
  Expr given = code_(lookup.coordinate)[axis], side = sideOf(axis);
  Expr texel = snaps_ ? snappedTexel(given, side, shift) : (given * side - -shift).apply(Op::Floor);
  return lookup.offset ? texel + code_(lookup.offset)[axis].to(Scalar::Float) : texel;
}

Expr ImageObject::read(Value *x, Value *y, uint64_t sampler) const {
  return code_(code_.insert(Op::HardwareSample, code_.types().vector(Scalar::Float, 4),
                            {surface_.memory(), code_.vector({x, y})},
                            sampler | (addressing_ == ByTexel ? ir::WholeTexels : 0)));
}

Expr ImageObject::sample(const Lookup &lookup) const {
  bool isOneTexel = true;
  Expr position = code_.generate(2, [&](unsigned axis) {
    const AlignedTap &tap = lookup.aligned[axis];
    if (tap.texel && tap.weight == 0)
      return centreOf(code_(tap.texel), axis);
    if (snaps_ && !(sampler_ & ir::FilterLinear))
      return centreOf(texelAt(lookup, axis, 0), axis);
    isOneTexel = false;
    Expr given = code_(lookup.coordinate)[axis];
    return lookup.offset ? given + code_(lookup.offset)[axis].to(Scalar::Float) / sideOf(axis)
                         : given;
  });
  return read(position[0], position[1], sampler_ & (isOneTexel ? ~ir::FilterLinear : ~0));
}

// OpenCL has no gather. Those of several components at one place share their four samples.
Expr ImageObject::gather(const Lookup &lookup, unsigned component) const {
  std::array<std::array<Value *, 2>, 2> centres{};
  for (unsigned axis = 0; axis < 2; ++axis) {
    Value *first = lookup.aligned[axis].texel;
    if (!first)
      first = texelAt(lookup, axis, -0.5);
    centres[axis][0] = centreOf(code_(first), axis);
    centres[axis][1] = centreOf(code_(first) + 1, axis);
  }
  constexpr unsigned kOrder[] = {2, 3, 1, 0}; // counter-clockwise from the upper left
  return code_.generate(4, [&](unsigned i) {
    return read(centres[0][kOrder[i] % 2], centres[1][kOrder[i] / 2],
                sampler_ & ~ir::FilterLinear)[component];
  });
}

// Outside the image, the border reads as a buffer does.
Expr ImageObject::fetch(const TexelPosition &position, Value *inside) const {
  Expr x = centreOf(code_(position.x).as(Scalar::Int), 0);
  Expr y = centreOf(code_(position.y).as(Scalar::Int), 1);
  return read(position.level ? select(inside, x, -1) : x, y, ir::WrapRepeat | ir::WrapMirror);
}

// OpenCL lets a device truncate to a half, and round a tie either way, so the texel is rounded
// first, as in a buffer.
void ImageObject::store(const TexelPosition &position, Value *inside, Value *texel) const {
  TexelCodec codec = surface_.codec();
  if (code_.pins || !isZero(codec.is(ir::Encoding::Float)))
    texel = codec.decode(codec.encode(texel));
  code_.write(surface_.memory(), position.y, position.x, inside, texel);
}

} // namespace glslcl::opencl
