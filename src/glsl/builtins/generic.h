// Rows for the functions that GLSL declares over genType: one row gives every width and kind.
#pragma once

#include "glsl/builtins/family.h"

namespace glslcl::glsl {

// A parameter or result type, in terms of the width and scalar kind that a row is expanded for.
struct GenericType {
  uint16_t kind = 0; // one of Kinds, or 0 for the row's
  uint8_t width = 0; // 0 for the row's
  bool isVoid = false;
  const char *name = nullptr; // null where a row has no more parameters
  Direction direction = Direction::In;
  BuiltinParam::Rule rule = BuiltinParam::Any;

  constexpr GenericType operator()(const char *paramName,
                                   Direction paramDirection = Direction::In) const {
    return {kind, width, isVoid, paramName, paramDirection, rule};
  }
};

namespace generic_types {
constexpr GenericType Gen{}, One{0, 1}, Nothing{.isVoid = true};
constexpr GenericType GenBool{kBool}, GenInt{kInt}, GenUint{kUint}, GenFloat{kFloat};
constexpr GenericType OneBool{kBool, 1}, OneInt{kInt, 1}, OneUint{kUint, 1};
constexpr GenericType Vec2{kFloat, 2}, Vec3{kFloat, 3}, Vec4{kFloat, 4}, Uvec2{kUint, 2};
constexpr GenericType Gen3{0, 3};
} // namespace generic_types

enum GenericFlag : uint8_t {
  kVectorsOnly = 1,
  kNotConstant = 2,
};

struct GenericRow {
  std::string_view name;
  unsigned kinds;
  GenericType result;
  std::array<GenericType, 4> params;
  ir::Expr (*build)(Body &);
  // Where the row is available. The overloads for doubles and sized types come with those types.
  Availability gate = {};
  uint8_t flags = 0;
};

// If two widths give the same signature, as in mod(genType, float) for float, the first is kept.
void declareGenericRow(OverloadSet &set, const GenericRow &row);

// The body that is one instruction on the parameters.
template <ir::Op op>
ir::Expr primitive(Body &b) {
  return b.expr(b.apply(op, b.arguments()));
}

// Applies a scalar function to each component.
ir::Expr perComponent(ir::Expr value, llvm::function_ref<ir::Expr(ir::Expr)> function);

} // namespace glslcl::glsl
