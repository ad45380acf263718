// Named types, arrays and structs (sections 4.1.8 and 4.1.9).
#include "glsl/sema/sema.h"

#include <llvm/Support/SaveAndRestore.h>

namespace glslcl::glsl {

const ir::Type *Sema::resolve(const ast::TypeSpec &spec) {
  const Type *type = types_.error();
  if (spec.isBuiltin) {
    type = spec.name->type;
  } else if (spec.structure) {
    type = declareStruct(*spec.structure);
  } else if (const Symbol *symbol = lookUp(spec.name); !symbol) {
    reportUndeclared(spec.name, spec.range, Symbol::Struct);
  } else if (symbol->kind == Symbol::Struct) {
    type = symbol->type;
    specializedUses_ += symbol->isSpecialized;
  } else {
    diags_.report(Diag::NotAType, spec.range, spec.name->text);
    noteDeclaration(symbol);
  }
  return withSizes(type, spec.sizes);
}

// The parser reads the type of a constructor as an expression. Null if this one is no type.
const ir::Type *Sema::typeNamedBy(const ast::Expr &expr) {
  const ast::Expr *base = &expr;
  while (base->kind == ast::Expr::Index && !base->isParenthesized)
    base = base->left;
  if (base->isParenthesized)
    return nullptr;
  const Type *type = base->kind == ast::Expr::TypeName ? base->name->type : nullptr;
  if (base->kind == ast::Expr::Identifier)
    if (const Symbol *symbol = lookUp(base->name); symbol && symbol->kind == Symbol::Struct)
      type = symbol->type;
  for (const ast::Expr *index = &expr; type && index != base; index = index->left)
    type = arrayOf(type, index->right, index->opRange);
  return type;
}

const ir::Type *Sema::arrayOf(const Type *element, const ast::Expr *size, SourceRange range) {
  const uint64_t specializedBefore = specializedUses_;
  std::optional<int64_t> count = size ? constantInteger(*size, "an array's size") : 0;
  if (!count || element->is(Type::Error))
    return types_.error();
  // A specialisation constant may make an array empty. Shaders then use the same constant to skip
  // its uses, so one element will do.
  if (*count == 0 && specializedUses_ != specializedBefore)
    count = 1;
  if (size && *count <= 0)
    return fail(Diag::ArraySizeNotPositive, size->range, *count).type;
  if (element->is(Type::Void))
    return fail(Diag::VoidType, range, "an array's elements").type;
  if (element->is(Type::Array) &&
      !require(since(430, 310, {Extension::ARB_arrays_of_arrays}), range, "an array of arrays"))
    return types_.error();
  return withinLimits(types_.array(element, *count), range);
}

// The first size is the outermost.
const ir::Type *Sema::withSizes(const Type *element, ast::ArraySizes sizes) {
  llvm::SmallVector<const ast::ArraySize *> order;
  for (const ast::ArraySize &size : sizes)
    order.push_back(&size);
  for (const ast::ArraySize *size : llvm::reverse(order))
    element = arrayOf(element, size->size, size->range);
  return element;
}

TypeTraits Sema::traitsOf(const Type *type) {
  if (type->is(Type::Array)) {
    TypeTraits traits = traitsOf(type->element());
    ++traits.depth;
    return traits;
  }
  if (!type->is(Type::Struct))
    return {.scalars = static_cast<uint16_t>(
                type->isBasic() ? 1U << static_cast<unsigned>(type->scalar()) : 0),
            .hasCounter = type->is(Type::AtomicCounter)};
  if (auto known = structTraits_.find(type); known != structTraits_.end())
    return known->second;

  TypeTraits traits;
  for (const ir::Field &field : type->fields()) {
    const TypeTraits inner = traitsOf(field.type);
    traits.depth = std::max(traits.depth, inner.depth + 1);
    traits.fields += std::max<uint64_t>(inner.fields, 1);
    traits.scalars |= inner.scalars;
    traits.hasCounter |= inner.hasCounter;
  }
  return structTraits_[type] = traits;
}

const ir::Type *Sema::withinLimits(const Type *type, SourceRange range) {
  const TypeTraits traits = traitsOf(type);
  if (traits.depth > kMaxTypeDepth)
    return fail(Diag::NestedTooDeeply, range, "arrays and structs", kMaxTypeDepth).type;
  if (traits.fields > kMaxFields)
    return fail(Diag::TooMany, range, kMaxFields, "members in one struct or block").type;
  if (type->leafCount() > kMaxTypeScalars)
    return fail(Diag::TooMany, range, kMaxTypeScalars, "scalars in one array, struct or block")
        .type;
  return type;
}

bool Sema::requireSized(const Type *type, SourceRange range, const char *what) {
  for (; type->is(Type::Array); type = type->element())
    if (type->isUnsizedArray()) {
      diags_.report(Diag::NeedsSize, range, what);
      return false;
    }
  return true;
}

std::vector<ir::Field> Sema::readFields(const ast::Decl &decl, Site site, FieldCheck check) {
  const llvm::SaveAndRestore<bool> inFields(inFields_, true);
  std::vector<ir::Field> fields;
  llvm::DenseMap<const Name *, SourceRange> seen;
  for (const ast::Decl &member : decl.members) {
    if (member.kind == ast::Decl::Invalid) {
      rememberSkipped(member.range);
      continue;
    }
    const Qualifiers qualifiers = readQualifiers(member.qualifiers);
    checkPlacement(qualifiers, site);
    const Type *base = resolve(*member.type);
    const Precision precision = precisionOf(qualifiers, base, member.type->range);
    for (const ast::Declarator &each : member.declarators) {
      const Variable variable{each, qualifiers, site, withSizes(base, each.sizes), precision};
      if (auto [earlier, isNew] = seen.try_emplace(each.name, each.range); !isNew)
        diags_.report(Diag::DuplicateMember, each.range, variable.name())
            .note(Diag::PreviousDefinition, earlier->second);
      if (each.initializer)
        diags_.report(Diag::CannotInitialize, each.initializer->range, describe(site));
      if (variable.name().take_front(3) == "gl_" &&
          !(decl.name && decl.name->text.take_front(3) == "gl_"))
        diags_.report(Diag::ReservedPrefix, each.range, variable.name());
      checkVariable(variable);
      check(variable, fields.emplace_back(ir::Field{variable.name().str(), variable.type,
                                                    qualifiers.decorations()}));
    }
  }
  return fields;
}

const ir::Type *Sema::declareStruct(const ast::Decl &decl) {
  const Nesting nesting(*this, decl.range);
  if (!nesting)
    return types_.error();
  if (inFields_ && language_.version != 110)
    diags_.report(Diag::EmbeddedStruct, decl.range);

  bool isValid = true;
  std::vector<ir::Field> fields =
      readFields(decl, AtField, [&](const Variable &field, ir::Field &) {
        isValid &= requireSized(field.type, field.range(), describe(AtField)) &&
                   !field.type->is(Type::Error) && !field.type->is(Type::Void);
      });
  const Type *type = types_.error();
  if (isValid && !fields.empty())
    type = withinLimits(
        types_.structure(decl.name ? decl.name->text.str() : "anonymous", std::move(fields)),
        decl.range);
  if (decl.name)
    introduce({Symbol::Struct, decl.name, decl.range, type});
  return type;
}

} // namespace glslcl::glsl
