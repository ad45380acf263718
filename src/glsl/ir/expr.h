// Operator syntax over Builder, for formulas: `x * (1 - a) + y * a`. A C++ number takes the type of
// the operand beside it. C++ leaves the order of operands open, and instructions are emitted as
// they are evaluated, so name the intermediate values wherever golden text depends on the order.
#pragma once

#include "glsl/ir/builder.h"

#include <concepts>

namespace glslcl::ir {

class Expr {
public:
  Expr(Builder &builder, Value *value) : builder_(&builder), value_(value) {}

  operator Value *() const { return value_; }
  const Type *type() const { return value_->type(); }
  Builder &builder() const { return *builder_; }

  Expr with(Value *value) const { return {*builder_, value}; }
  Expr with(std::integral auto number) const {
    return with(builder_->module.integer(scalarType(), number));
  }
  Expr with(std::floating_point auto number) const {
    return with(builder_->module.real(scalarType(), number));
  }

  template <class... Rest>
  Expr apply(Op op, Rest... rest) const {
    return with(builder_->apply(op, {value_, with(rest)...}));
  }
  Expr operator[](unsigned index) const { return with(builder_->extract(value_, index)); }
  Expr swizzle(llvm::ArrayRef<unsigned> components) const {
    return with(builder_->swizzle(value_, components));
  }
  Expr to(Scalar scalar) const { return with(builder_->convert(value_, scalar)); }
  Expr as(Scalar scalar) const { return with(builder_->bitcast(value_, scalar)); }

  Expr operator-() const { return apply(Op::Neg); }
  Expr operator~() const { return apply(Op::Not); }
  Expr operator!() const { return apply(Op::Not); }

private:
  const Type *scalarType() const { return builder_->types().scalar(type()->scalar()); }

  Builder *builder_;
  Value *value_;
};

// At least one operand is an Expr; the other may be an Expr, a Value or a number.
template <class A, class B>
concept ExprOperands = std::same_as<A, Expr> || std::same_as<B, Expr>;

template <class A, class B>
Expr anchorOf(A a, B b) {
  if constexpr (std::same_as<A, Expr>)
    return a;
  else
    return b;
}

#define GLSLCL_BINARY(NAME, OPCODE, LEFT, RIGHT)                                                   \
  template <class A, class B>                                                                      \
  requires ExprOperands<A, B> Expr NAME(A a, B b) {                                                \
    return anchorOf(a, b).with(LEFT).apply(Op::OPCODE, RIGHT);                                     \
  }
GLSLCL_BINARY(operator+, Add, a, b)
GLSLCL_BINARY(operator-, Sub, a, b)
GLSLCL_BINARY(operator*, Mul, a, b)
GLSLCL_BINARY(operator/, Div, a, b)
GLSLCL_BINARY(operator%, Rem, a, b)
GLSLCL_BINARY(operator&, And, a, b)
GLSLCL_BINARY(operator|, Or, a, b)
GLSLCL_BINARY(operator^, Xor, a, b)
GLSLCL_BINARY(operator<<, Shl, a, b)
GLSLCL_BINARY(operator>>, Shr, a, b)
GLSLCL_BINARY(operator<, Lt, a, b)
GLSLCL_BINARY(operator<=, Le, a, b)
GLSLCL_BINARY(operator>, Lt, b, a)
GLSLCL_BINARY(operator>=, Le, b, a)
GLSLCL_BINARY(equal, Eq, a, b)
GLSLCL_BINARY(notEqual, Ne, a, b)
GLSLCL_BINARY(min, Min, a, b)
GLSLCL_BINARY(max, Max, a, b)
#undef GLSLCL_BINARY

template <class Low, class High>
Expr clamp(Expr x, Low low, High high) {
  return min(max(x, low), high);
}

template <class A, class B>
requires ExprOperands<A, B> Expr select(Value *condition, A onTrue, B onFalse) {
  Expr anchor = anchorOf(onTrue, onFalse);
  return anchor.with(anchor.builder().select(condition, anchor.with(onTrue), anchor.with(onFalse)));
}

} // namespace glslcl::ir
