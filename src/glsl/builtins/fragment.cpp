// Derivatives and interpolation functions (GLSL 4.60, section 8.14).
#include "glsl/builtins/generic.h"

namespace glslcl::glsl {
namespace fragment {
namespace {

using ir::AlongY;
using ir::Coarse;
using ir::Expr;
using namespace generic_types;

// The plain derivatives are the fine ones, because all four pixels of a quad are available.
template <unsigned flags>
Expr derivative(Body &b) {
  const Expr x = b[0].to(ir::Scalar::Float);
  return b.expr(b.emit(ir::Op::Derivative, x.type(), {x}, flags)).to(b[0].type()->scalar());
}

template <unsigned flags>
Expr width(Body &b) {
  const Expr alongX = derivative<flags>(b).apply(ir::Op::Abs);
  return alongX + derivative<flags | AlongY>(b).apply(ir::Op::Abs);
}

// A pixel has one sample, at its centre.
Expr atCentre(Body &b) { return b[0]; }

Expr atOffset(Body &b) {
  const Expr offset = b[1].to(b[0].type()->scalar());
  const Expr x = offset[0], y = offset[1];
  const Expr moved = b[0] + derivative<0>(b) * x;
  return moved + derivative<AlongY>(b) * y;
}

constexpr Availability kPlain =
    since(110, 300, {Extension::OES_standard_derivatives}).in(Stage::Fragment);
constexpr Availability kControlled =
    since(450, 0, {Extension::ARB_derivative_control}).in(Stage::Fragment);
constexpr Availability kInterpolate =
    since(400, 320, {Extension::ARB_gpu_shader5, Extension::OES_shader_multisample_interpolation})
        .in(Stage::Fragment);

constexpr GenericType Input{.name = "interpolant", .rule = BuiltinParam::Interpolant};

// clang-format off
constexpr GenericRow kRows[] = {
    {"dFdx",         kFloats, Gen, {Gen("p")}, derivative<0>,               kPlain},
    {"dFdy",         kFloats, Gen, {Gen("p")}, derivative<AlongY>,          kPlain},
    {"fwidth",       kFloats, Gen, {Gen("p")}, width<0>,                    kPlain},
    {"dFdxFine",     kFloats, Gen, {Gen("p")}, derivative<0>,               kControlled},
    {"dFdyFine",     kFloats, Gen, {Gen("p")}, derivative<AlongY>,          kControlled},
    {"fwidthFine",   kFloats, Gen, {Gen("p")}, width<0>,                    kControlled},
    {"dFdxCoarse",   kFloats, Gen, {Gen("p")}, derivative<Coarse>,          kControlled},
    {"dFdyCoarse",   kFloats, Gen, {Gen("p")}, derivative<Coarse | AlongY>, kControlled},
    {"fwidthCoarse", kFloats, Gen, {Gen("p")}, width<Coarse>,               kControlled},

    {"interpolateAtCentroid", kFloats, Gen, {Input},                   atCentre, kInterpolate, kNotConstant},
    {"interpolateAtSample",   kFloats, Gen, {Input, OneInt("sample")}, atCentre, kInterpolate, kNotConstant},
    {"interpolateAtOffset",   kFloats, Gen, {Input, Vec2("offset")},   atOffset, kInterpolate, kNotConstant},
};
// clang-format on

} // namespace
} // namespace fragment

constinit const Family kFragmentFamily = familyOf<fragment::kRows, declareGenericRow>();

} // namespace glslcl::glsl
