// Constructors (section 5.4) and initializer lists (section 4.1.11).
#include "glsl/sema/sema.h"

namespace glslcl::glsl {
namespace {

// Whether `actual` is `declared` with its open sizes filled in.
bool fillsSizes(const ir::Type *declared, const ir::Type *actual) {
  for (; declared->is(ir::Type::Array) && actual->is(ir::Type::Array);
       declared = declared->element(), actual = actual->element())
    if (!declared->isUnsizedArray() && declared->count() != actual->count())
      return false;
  return declared == actual;
}

} // namespace

Operand Sema::construct(const Type *type, const ast::Expr &call) {
  llvm::SmallVector<Operand, 4> arguments;
  for (const ast::Expr &argument : call.arguments())
    arguments.push_back(rvalue(argument));
  if (type->is(Type::Error) ||
      llvm::any_of(arguments, [](const Operand &each) { return each.isError(); }))
    return error();

  const SourceRange range = call.left->range;
  if (type->is(Type::Sampler) && language_.vulkan)
    return combine(type, arguments, range);
  if (type->containsOpaque() || type->is(Type::Void))
    return fail(Diag::NoConstructor, range, type);
  if (arguments.empty())
    return fail(Diag::NoConstructorArguments, range, type);
  if (type->is(Type::Array) && !require(kArrayValues, range, "an array constructor"))
    return error();
  return type->isBasic() ? constructBasic(type, arguments, range)
                         : constructAggregate(type, arguments, range);
}

// A scalar fills the diagonal. A matrix is copied where it overlaps, and the rest is the identity.
ir::Value *Sema::constructMatrix(const Type *type, Value *source) {
  const Type *from = source->type(), *scalar = types_.scalar(type->scalar());
  ir::Values columns;
  for (unsigned column = 0; column < type->count(); ++column) {
    Value *given =
        !from->isScalar() && column < from->count() ? builder_.extract(source, column) : nullptr;
    ir::Values rows;
    for (unsigned row = 0; row < type->rows(); ++row) {
      if (given && row < from->rows())
        rows.push_back(builder_.extract(given, row));
      else
        rows.push_back(row == column && from->isScalar() ? source
                                                         : module_.integer(scalar, row == column));
    }
    columns.push_back(builder_.vector(rows));
  }
  return builder_.construct(type, columns);
}

Operand Sema::constructBasic(const Type *type, llvm::ArrayRef<Operand> arguments,
                             SourceRange range) {
  const bool isMatrix = type->is(Type::Matrix);
  const uint64_t needed = type->leafCount();
  uint64_t given = 0;
  for (const Operand &argument : arguments) {
    if (!argument.type->isBasic())
      return fail(Diag::BadConstructorArgument, argument.range, type, argument.type);
    if (given >= needed)
      return fail(Diag::UnusedConstructorArgument, argument.range, type);
    if (isMatrix && argument.type->is(Type::Matrix) && arguments.size() > 1)
      return fail(Diag::MatrixAmongArguments, argument.range);
    given += argument.type->leafCount();
    if (isa<ir::Constant>(argument.value)) // converting another quotient by hand is deliberate
      checkQuotient(argument, type);
  }

  const Operand &first = arguments.front();
  const bool isFromMatrix = isMatrix && first.type->is(Type::Matrix);
  if (isFromMatrix && !require(since(120, 100), range, "constructing a matrix from a matrix"))
    return error();
  if (isFromMatrix || given == 1) {
    Value *source = builder_.convert(first.value, type->scalar());
    if (source->type() == type)
      return {type, source};
    return {type, isMatrix ? constructMatrix(type, source) : builder_.splat(source, needed)};
  }
  if (given < needed)
    return fail(Diag::TooFewComponents, range, type, needed, given);
  return {type, gatherComponents(type, arguments)};
}

// The components of `arguments` in order, column by column. There are enough of them.
ir::Value *Sema::gatherComponents(const Type *type, llvm::ArrayRef<Operand> arguments) {
  ir::Values parts;
  for (const Operand &argument : arguments)
    for (Value *part : argument.type->is(Type::Matrix) ? builder_.elements(argument.value)
                                                       : ir::Values{argument.value})
      parts.push_back(builder_.convert(part, type->scalar()));
  if (parts.size() == 1 && parts.front()->type() == type)
    return parts.front();
  if (!type->isScalar() &&
      llvm::all_of(parts, [&](const Value *part) { return part->type() == type->element(); }))
    return builder_.construct(type, parts);

  llvm::SmallVector<Value *, 16> scalars;
  for (Value *part : parts)
    for (unsigned i = 0; i < part->type()->count() && scalars.size() < type->leafCount(); ++i)
      scalars.push_back(builder_.extract(part, i));
  ir::Values columns;
  for (unsigned i = 0; i < scalars.size(); i += type->rows())
    columns.push_back(builder_.vector(llvm::ArrayRef<Value *>(scalars).slice(i, type->rows())));
  return type->is(Type::Matrix) ? builder_.construct(type, columns) : columns.front();
}

// One operand for each element. Open sizes are taken from them.
Operand Sema::constructAggregate(const Type *type, llvm::ArrayRef<Operand> elements,
                                 SourceRange range) {
  if (!type->isUnsizedArray() && elements.size() != type->count())
    return fail(Diag::ElementCount, range, type, type->count(), elements.size());
  if (type->is(Type::Array)) {
    const Type *element =
        fillsSizes(type->element(), elements[0].type) ? elements[0].type : type->element();
    type = withinLimits(types_.array(element, elements.size()), range);
    if (type->is(Type::Error))
      return error();
  }
  ir::Values values;
  for (const Operand &element : elements) {
    const Operand converted = convert(element, type->element(values.size()),
                                      "for an element of '" + llvm::Twine(type->name()) + "'");
    if (converted.isError())
      return error();
    values.push_back(converted.value);
  }
  return {type, builder_.construct(type, values)};
}

// Section 5.4.5: sampler2D(texture, sampler).
Operand Sema::combine(const Type *type, llvm::ArrayRef<Operand> arguments, SourceRange range) {
  ir::ImageShape shape = type->shape();
  shape.shadow = false;
  const Type *texture = types_.opaque(Type::Texture, type->scalar(), shape);
  if (arguments.size() != 2 || arguments[0].type != texture ||
      !arguments[1].type->is(Type::SamplerState))
    return fail(Diag::BadCombination, range, type, texture);
  return {type, builder_.emit(ir::Op::Combine, type, {arguments[0].value, arguments[1].value})};
}

// The result has `type`, with any open sizes filled in.
Operand Sema::initializer(const ast::Expr &expr, const Type *type) {
  if (expr.kind != ast::Expr::Braces) {
    const Operand value = rvalue(expr);
    return fillsSizes(type, value.type) ? value : convert(value, type, "in an initializer");
  }
  const Nesting nesting(*this, expr.range);
  if (!nesting || type->is(Type::Error) || !require(kPack420, expr.range, "an initializer list"))
    return error();
  if (!type->isComposite())
    return fail(Diag::BracesForScalar, expr.range, type);

  llvm::SmallVector<Operand, 4> elements;
  for (const ast::Expr &each : expr.arguments()) {
    const bool isSurplus = !type->isUnsizedArray() && elements.size() >= type->count();
    elements.push_back(isSurplus ? error() : initializer(each, type->element(elements.size())));
    if (elements.back().isError() && !isSurplus)
      return error();
  }
  Operand result = constructAggregate(type, elements, expr.range);
  result.range = expr.range;
  return result;
}

} // namespace glslcl::glsl
