// Implicit conversions (section 4.1.10) and the operators that compute (sections 5.9 and 5.10).
#include "glsl/sema/sema.h"

namespace glslcl::glsl {
namespace {

using ir::Op;

enum class Operands : uint8_t { Numbers, Integers, Shift, Ordered, Equal, Booleans };

struct OperatorRow {
  Tok token;
  Op op;
  Operands operands;
  bool swaps = false;
};

constexpr OperatorRow kOperators[] = {
    {Tok::Star, Op::Mul, Operands::Numbers},
    {Tok::Plus, Op::Add, Operands::Numbers},
    {Tok::Minus, Op::Sub, Operands::Numbers},
    {Tok::Slash, Op::Div, Operands::Numbers},
    {Tok::Percent, Op::Rem, Operands::Integers},
    {Tok::Ampersand, Op::And, Operands::Integers},
    {Tok::Caret, Op::Xor, Operands::Integers},
    {Tok::Bar, Op::Or, Operands::Integers},
    {Tok::ShiftLeft, Op::Shl, Operands::Shift},
    {Tok::ShiftRight, Op::Shr, Operands::Shift},
    {Tok::Less, Op::Lt, Operands::Ordered},
    {Tok::LessEqual, Op::Le, Operands::Ordered},
    {Tok::Greater, Op::Lt, Operands::Ordered, true},
    {Tok::GreaterEqual, Op::Le, Operands::Ordered, true},
    {Tok::Equal, Op::Eq, Operands::Equal},
    {Tok::NotEqual, Op::Ne, Operands::Equal},
    {Tok::XorXor, Op::Xor, Operands::Booleans},
};

bool isNumeric(const ir::Type *type) { return type->isBasic() && !type->isBool(); }

bool haveSameShape(const ir::Type *a, const ir::Type *b) {
  return a->kind() == b->kind() && a->count() == b->count() && a->rows() == b->rows();
}

// Whether the shapes suit the operator, whatever their components are.
bool shapesFit(const OperatorRow &row, const ir::Type *a, const ir::Type *b) {
  const bool sameShape = haveSameShape(a, b);
  switch (row.operands) {
  case Operands::Numbers:
    if (!isNumeric(a) || !isNumeric(b))
      return false;
    if (a->isScalar() || b->isScalar())
      return true;
    return row.op == Op::Mul && (a->is(ir::Type::Matrix) || b->is(ir::Type::Matrix))
               ? a->count() == b->rows()
               : sameShape;
  case Operands::Integers:
    return a->isInteger() && b->isInteger() && (sameShape || a->isScalar() || b->isScalar());
  case Operands::Shift:
    return a->isInteger() && b->isInteger() && (sameShape || b->isScalar());
  case Operands::Ordered:
    return isNumeric(a) && isNumeric(b) && a->isScalar() && b->isScalar();
  case Operands::Equal:
    return a->isBasic() ? sameShape : a == b && !a->containsOpaque() && !a->is(ir::Type::Void);
  default:
    return a == b && a->isBool() && a->isScalar();
  }
}

// Whether some version of GLSL converts `from` to `to` implicitly. `to` must be wider, or equally
// wide and later in the order signed, unsigned, floating-point.
bool widens(ir::Scalar from, ir::Scalar to) {
  const ir::NumberKind first = ir::kindOf(from), second = ir::kindOf(to);
  if (first == ir::NumberKind::Bool || second == ir::NumberKind::Bool ||
      (first == ir::NumberKind::Real && second != first))
    return false;
  return std::pair(ir::bytesOf(from), first) < std::pair(ir::bytesOf(to), second);
}

// Returns a hint for the end of a message, if a later desktop version would convert these numbers
// implicitly.
std::string conversionHint(const Language &language, const ir::Type *from, const ir::Type *to) {
  if (!isNumeric(from) || !isNumeric(to) || !widens(from->scalar(), to->scalar()) ||
      ir::isSized(from->scalar()) || ir::isSized(to->scalar()))
    return "";
  if (from->scalar() == ir::Scalar::Int && to->scalar() == ir::Scalar::Uint)
    return "; " + language.name() + " does not convert int to uint implicitly";
  return "; " + language.name() + " has no implicit conversions";
}

} // namespace

bool Sema::converts(ir::Scalar from, ir::Scalar to) const {
  using enum Extension;
  if (!widens(from, to))
    return from == to;
  // GL_ARB_gpu_shader_int64 lacks this one, which Vulkan's compilers allow all the same.
  if (from == ir::Scalar::Uint && to == ir::Scalar::I64)
    return language_.vulkan || language_.has(since(0, 0,
                                                   {EXT_shader_explicit_arithmetic_types,
                                                    EXT_shader_explicit_arithmetic_types_int64}));
  if (ir::isSized(from) || ir::isSized(to))
    return true;
  if (to == ir::Scalar::Uint)
    return language_.has(since(400, 0, {ARB_gpu_shader5, EXT_shader_implicit_conversions}));
  return language_.has(since(120, 0, {EXT_shader_implicit_conversions}));
}

bool Sema::converts(const Type *from, const Type *to) const {
  return from == to ||
         (from->isBasic() && haveSameShape(from, to) && converts(from->scalar(), to->scalar()));
}

Operand Sema::convert(const Operand &operand, const Type *to, const llvm::Twine &context) {
  if (operand.type == to)
    return operand;
  if (operand.isError() || to->is(Type::Error))
    return error();
  checkQuotient(operand, to);
  if (converts(operand.type, to))
    return {to, builder_.convert(operand.value, to->scalar()), operand.range};

  return fail(Diag::CannotConvert, operand.range, operand.type, to, context.str(),
              haveSameShape(operand.type, to) ? conversionHint(language_, operand.type, to) : "");
}

bool Sema::requireArithmetic(const Type *type, const ast::Expr &expr) {
  return !type->isBasic() || ir::bytesOf(type->scalar()) >= 4 ||
         require(explicitArithmeticOf(type->scalar()), expr.opRange,
                 "arithmetic on '" + llvm::Twine(type->name()) + "'");
}

Operand Sema::unary(const ast::Expr &expr) {
  const Operand operand = rvalue(*expr.left);
  const Type *type = operand.type;
  if (operand.isError())
    return error();
  if (!(expr.op == Tok::Bang    ? type == types_.boolean()
        : expr.op == Tok::Tilde ? type->isInteger()
                                : isNumeric(type)))
    return fail(Diag::BadOperand, expr.opRange, spelling(expr.op), type);
  if (expr.op == Tok::Tilde && !require(kIntegers, expr.opRange, "the operator '~'"))
    return error();
  if (!requireArithmetic(type, expr))
    return error();
  if (expr.op == Tok::Plus)
    return {type, operand.value};
  if (type->is(Type::Matrix))
    return {type,
            arithmetic(Op::Mul, operand.value, module_.real(types_.scalar(type->scalar()), -1))};
  return {type, builder_.apply(expr.op == Tok::Minus ? Op::Neg : Op::Not, {operand.value})};
}

Operand Sema::binary(const ast::Expr &expr, Tok op, const Operand &left, const Operand &right) {
  if (left.isError() || right.isError())
    return error();
  const OperatorRow &row =
      *llvm::find_if(kOperators, [&](const OperatorRow &each) { return each.token == op; });
  if (!shapesFit(row, left.type, right.type))
    return fail(Diag::BadOperands, expr.opRange, spelling(expr.op), left.type, right.type,
                op == Tok::Percent && (left.type->isFloating() || right.type->isFloating())
                    ? "; mod() takes floats"
                    : "");
  if ((row.operands == Operands::Integers || row.operands == Operands::Shift) &&
      !require(kIntegers, expr.opRange, "the operator '" + spelling(expr.op) + "'"))
    return error();
  if (!requireArithmetic(left.type, expr) || !requireArithmetic(right.type, expr))
    return error();
  if (left.type->is(Type::Array) && !require(kArrayValues, expr.opRange, "comparing arrays"))
    return error();
  const bool isFolded = isa<ir::Constant>(left.value) && isa<ir::Constant>(right.value);
  const uint64_t cost = left.type->isBasic() ? left.type->leafCount() * right.type->count()
                                             : 2 * left.type->leafCount();
  if ((isFolded || !left.type->isBasic()) && !expand(cost, expr.opRange))
    return error();

  Value *a = left.value, *b = right.value;
  if (row.operands != Operands::Shift && left.type->scalar() != right.type->scalar()) {
    const bool isLeftWider = widens(right.type->scalar(), left.type->scalar());
    const Type *narrow = isLeftWider ? right.type : left.type,
               *wide = isLeftWider ? left.type : right.type;
    if (!converts(narrow->scalar(), wide->scalar()))
      return fail(Diag::BadOperands, expr.opRange, spelling(expr.op), left.type, right.type,
                  conversionHint(language_, narrow, wide));
    a = builder_.convert(a, wide->scalar());
    b = builder_.convert(b, wide->scalar());
  }
  if (row.swaps)
    std::swap(a, b);
  Value *result =
      row.operands == Operands::Equal ? compare(row.op, a, b) : arithmetic(row.op, a, b);
  return {result->type(), result};
}

ir::Value *Sema::arithmetic(Op op, Value *left, Value *right) {
  const Type *a = left->type(), *b = right->type();
  if (!a->is(Type::Matrix) && !b->is(Type::Matrix))
    return builder_.apply(op, {left, right});
  if (op == Op::Mul && !a->isScalar() && !b->isScalar())
    return matrixProduct(left, right);
  const Type *matrix = a->isScalar() ? b : a;
  ir::Values columns;
  for (unsigned i = 0; i < matrix->count(); ++i)
    columns.push_back(builder_.apply(op, {builder_.extract(left, i), builder_.extract(right, i)}));
  return builder_.construct(matrix, columns);
}

ir::Value *Sema::matrixProduct(Value *left, Value *right) {
  auto sumOf = [&](unsigned count, llvm::function_ref<Value *(unsigned)> term) {
    Value *sum = term(0);
    for (unsigned i = 1; i < count; ++i)
      sum = builder_.apply(Op::Add, {sum, term(i)});
    return sum;
  };
  const Type *type = left->type();
  const ir::Values columns = type->isVector() ? ir::Values{} : builder_.elements(left);
  auto timesColumn = [&](Value *column) {
    if (type->isVector()) {
      Value *products = builder_.apply(Op::Mul, {left, column});
      return sumOf(type->count(), [&](unsigned i) { return builder_.extract(products, i); });
    }
    return sumOf(type->count(), [&](unsigned i) {
      return builder_.apply(Op::Mul, {columns[i], builder_.extract(column, i)});
    });
  };

  if (right->type()->isVector())
    return timesColumn(right);
  ir::Values results = builder_.elements(right);
  for (Value *&each : results)
    each = timesColumn(each);
  return type->isVector()
             ? builder_.vector(results)
             : builder_.construct(types_.matrix(type->scalar(), results.size(), type->rows()),
                                  results);
}

// `op` is Eq or Ne, and the result one bool.
ir::Value *Sema::compare(Op op, Value *left, Value *right) {
  if (left->type()->isScalarOrVector()) {
    Value *each = builder_.apply(op, {left, right});
    return op == Op::Eq ? builder_.all(each) : builder_.any(each);
  }
  Value *result = nullptr;
  for (unsigned i = 0; i < left->type()->count(); ++i) {
    Value *a = builder_.extract(left, i);
    Value *part = compare(op, a, builder_.extract(right, i));
    result = result ? builder_.apply(op == Op::Eq ? Op::And : Op::Or, {result, part}) : part;
  }
  return result;
}

} // namespace glslcl::glsl
