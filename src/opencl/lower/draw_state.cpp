// Blending and masking follow OpenGL 4.6, sections 17.3.6 and 17.4.2.
#include "opencl/lower/draw_state.h"

namespace glslcl::opencl {

// Unoptimised, a stage has one kernel for all its launches.
DrawStateCode::DrawStateCode(Code &code, const Lowering &lowering)
    : code_(code), lowering_(lowering),
      state_(code, lowering,
             code.u32((lowering.interface.draw + offsetof(DrawDescriptor, state)) / 4)),
      isUsed_(lowering.interface.draw != 0 &&
              (lowering.options.known.usesDrawState || !lowering.options.optimize)) {}

Expr DrawStateCode::corner(unsigned index) const {
  return code_.generate(2, [&](unsigned axis) {
    return state_.read(offsetof(DrawState, area) + size_t{4} * (2 * index + axis), Scalar::Int);
  });
}

Expr DrawStateCode::mayChange(Expr pixel) const {
  if (!isUsed_)
    return code_.truth(true);
  Expr isPastFirst = corner(0) <= pixel;
  return code_(code_.all(isPastFirst & (pixel <= corner(1))));
}

Expr DrawStateCode::writesAnyOf(uint32_t channels) const {
  return isUsed_ ? notEqual(state_.read(offsetof(DrawState, keptChannels)) & channels, channels)
                 : code_.truth(true);
}

Expr DrawStateCode::merge(unsigned output, Expr color, Expr second,
                          llvm::function_ref<Expr()> destination) const {
  if (!isUsed_)
    return color;
  Expr blends = color.type()->isFloating() ? notEqual(state_.read(offsetof(DrawState, blends)), 0)
                                           : code_.truth(false);
  Expr masks = notEqual(state_.read(offsetof(DrawState, keptChannels)) & kColorChannels, 0);
  auto merged = [&] {
    Expr old = destination();
    auto blended = [&] {
      Expr constant = code_.generate(4, [&](unsigned i) {
        return state_.read(offsetof(DrawState, constant) + size_t{4} * i, Scalar::Float);
      });
      return blend(output, {color, second, old, constant});
    };
    Expr fresh = code_(code_.ifValue(blends, blended, [&] { return color; }));
    return code_.generate(
        4, [&](unsigned i) { return select(writesAnyOf(1 << i), fresh[i], old[i]); });
  };
  return code_(code_.ifValue(code_.either(blends, masks), merged, [&] { return color; }));
}

Expr DrawStateCode::blend(unsigned output, Colors colors) const {
  Expr format =
      Descriptor::ofResource(code_, lowering_, output).read(offsetof(ImageDescriptor, format));
  auto is = [&](ir::Encoding encoding) {
    Expr any = code_.truth(false);
    for (const ir::Format &row : ir::allFormats())
      if (row.encoding == encoding)
        any = code_.either(any, equal(format, row.code()));
    return any;
  };
  Expr isFloat = is(ir::Encoding::Float);
  Expr least = select(is(ir::Encoding::Snorm), code_.f32(-1), 0);
  for (Expr *color : {&colors.source, &colors.second, &colors.constant})
    *color = code_.choose(
        isFloat, [&] { return *color; }, [&] { return clamp(*color, least, 1); });
  Expr rgb = blendBy(offsetof(DrawState, color), colors);
  Expr alpha = blendBy(offsetof(DrawState, alpha), colors)[3];
  return code_(code_.vector({rgb[0], rgb[1], rgb[2], alpha}));
}

Expr DrawStateCode::blendBy(size_t rule, const Colors &colors) const {
  using Blend = DrawState::Blend;
  using enum BlendEquation;
  Expr equation = state_.read(rule + offsetof(Blend, equation));
  Expr s = weighted(colors.source, state_.read(rule + offsetof(Blend, source)), colors);
  Expr d = weighted(colors.destination, state_.read(rule + offsetof(Blend, destination)), colors);
  Expr result = s + d;
  for (auto [which, value] : {std::pair(Subtract, s - d),
                              {ReverseSubtract, d - s},
                              {Min, min(colors.source, colors.destination)},
                              {Max, max(colors.source, colors.destination)}})
    result = select(equal(equation, unsigned(which)), value, result);
  return result;
}

// A factor of zero gives zero, even for a colour that is infinite.
Expr DrawStateCode::weighted(Expr color, Expr factor, const Colors &colors) const {
  using enum BlendFactor;
  auto alphaOf = [](Expr value) { return value.swizzle({3, 3, 3, 3}); };
  Expr room = min(colors.source[3], 1 - colors.destination[3]);
  Expr zero = code_(code_.module.zero(color.type())), weight = zero;
  for (auto [which, value] :
       {std::pair(SourceColor, colors.source),
        {DestinationColor, colors.destination},
        {SourceAlpha, alphaOf(colors.source)},
        {DestinationAlpha, alphaOf(colors.destination)},
        {ConstantColor, colors.constant},
        {ConstantAlpha, alphaOf(colors.constant)},
        {SecondColor, colors.second},
        {SecondAlpha, alphaOf(colors.second)},
        {SourceAlphaSaturate, code_(code_.vector({room, room, room, code_.f32(1)}))}})
    weight = select(equal(factor & ~1U, unsigned(which)), value, weight);
  weight = select(equal(factor & 1, 0), weight, 1 - weight);
  return select(equal(factor, unsigned(Zero)), zero, color * weight);
}

} // namespace glslcl::opencl
