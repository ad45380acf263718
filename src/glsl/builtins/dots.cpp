#include "glsl/builtins/dots.h"

#include "glsl/builtins/family.h"

namespace glslcl::glsl {
namespace dots {
namespace {

using ir::Expr;
using ir::Op;
using ir::Scalar;

Scalar integerOf(bool isSigned, unsigned bytes) {
  return ir::scalarOf(isSigned ? ir::NumberKind::Signed : ir::NumberKind::Unsigned, bytes);
}

// Needs the signed operand first, if only one is.
Expr ofBytes(DotOperand a, DotOperand b) {
  ir::Builder &builder = a.value.builder();
  const ir::Type *word = builder.types().scalar(integerOf(a.isSigned, 4));
  const auto packed = [&](Expr value) {
    return value.type() == word ? value : value.with(builder.emit(Op::Bitcast, word, {value}));
  };
  const Expr first = packed(a.value), second = packed(b.value);
  return first.apply(b.isSigned ? Op::DotSS : a.isSigned ? Op::DotSU : Op::DotUU, second, 0);
}

Expr ofVectors(DotOperand a, DotOperand b, Scalar result) {
  const auto extended = [&](DotOperand it) {
    return it.value.to(integerOf(it.isSigned, ir::bytesOf(it.value.type()->scalar()))).to(result);
  };
  const Expr first = extended(a), second = extended(b), products = first * second;
  Expr sum = products[0];
  for (unsigned index = 1; index < products.type()->count(); ++index)
    sum = sum + products[index];
  return sum;
}

Expr saturatingSum(Expr a, Expr b) {
  const Expr sum = a + b;
  if (!sum.type()->isSigned())
    return select(sum < b, -1, sum);
  const unsigned top = ir::bitsOf(sum.type()->scalar()) - 1;
  const Expr leavesA = a ^ sum, leavesB = b ^ sum, overflows = (leavesA & leavesB) < 0;
  return select(overflows, (b >> top) ^ ((uint64_t{1} << top) - 1), sum);
}

struct Row {
  std::string_view name;
  bool isPacked, accumulates;
};

constexpr Row kRows[] = {{"dotEXT", false, false},
                         {"dotAccSatEXT", false, true},
                         {"dotPacked4x8EXT", true, false},
                         {"dotPacked4x8AccSatEXT", true, true}};

void declare(OverloadSet &set, const Row &row, Scalar first, Scalar second, unsigned count) {
  const ir::Type *a = set.types.vector(first, count), *b = set.types.vector(second, count);
  const Scalar result = integerOf(a->isSigned() || b->isSigned(), std::max(ir::bytesOf(first), 4U));
  llvm::SmallVector<BuiltinParam, 3> params = {{"a", a}, {"b", b}};
  if (row.accumulates)
    params.push_back({"c", set.types.scalar(result)});
  const auto build = [=](Body &body) -> ir::Value * {
    return dotProduct({body[0], a->isSigned()}, {body[1], b->isSigned()}, result,
                      row.accumulates ? body.arguments()[2] : nullptr);
  };
  set.add(set.types.scalar(result), params, since(0, 0, {Extension::EXT_integer_dot_product}),
          build)
      .isConstant = true;
}

void declareRow(OverloadSet &set, const Row &row) {
  for (const Scalar first : set.scalars(row.isPacked ? kWords : kIntegers))
    for (const bool isSigned : {true, false})
      for (unsigned count = row.isPacked ? 1 : 2; count <= (row.isPacked ? 1 : 4); ++count)
        declare(set, row, first, integerOf(isSigned, ir::bytesOf(first)), count);
}

} // namespace
} // namespace dots

ir::Expr dotProduct(DotOperand a, DotOperand b, ir::Scalar result, ir::Value *addend) {
  if (b.isSigned && !a.isSigned)
    std::swap(a, b);
  const ir::Type *type = a.value.type();
  const ir::Scalar own = dots::integerOf(a.isSigned, ir::bytesOf(result));
  const bool hasBytes =
      type->isScalar() || (type->count() == 4 && ir::bytesOf(type->scalar()) == 1);
  const ir::Expr sum = hasBytes ? dots::ofBytes(a, b).to(own) : dots::ofVectors(a, b, own);
  return (addend ? dots::saturatingSum(sum, sum.with(addend).to(own)) : sum).to(result);
}

constinit const Family kDotFamily = familyOf<dots::kRows, dots::declareRow>();

} // namespace glslcl::glsl
