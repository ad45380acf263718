// Reads and writes variables, and selects their parts (sections 5.5 to 5.8).
#include "glsl/sema/sema.h"
#include "glsl/source/typos.h"

namespace glslcl::glsl {
namespace {

constexpr Sites kWritable = AtLocal | AtGlobal | AtParameter | AtShared | AtVaryingOutput |
                            AtFragmentOutput | AtBufferBlock | AtBufferMember | AtOutputBlock |
                            AtOutputMember;
constexpr llvm::StringLiteral kComponentSets[] = {"xyzw", "rgba", "stpq"};

bool hasRepeats(llvm::ArrayRef<unsigned> components) {
  return llvm::any_of(components, [&](unsigned each) { return llvm::count(components, each) > 1; });
}

} // namespace

void Sema::markUse(const Operand &operand, bool GlobalInfo::*use) {
  const ir::Global *global = operand.variable ? operand.variable->global() : nullptr;
  if (auto info = shader_.globals.find(global); info != shader_.globals.end())
    info->second.*use = true;
}

Operand Sema::read(const Operand &operand) {
  if (!operand.isPlace())
    return operand;
  if (const Symbol *variable = operand.variable) {
    const char *problem = nullptr;
    if (variable->site == AtSubroutineUniform)
      problem = "a subroutine uniform and can only be called";
    else if (operand.type->isUnsizedArray())
      problem = "an array without a size";
    else if ((operand.memory & ir::WriteOnly) && !operand.type->containsOpaque())
      problem = "writeonly";
    else if ((variable->site & (kMemoryBlocks | kVaryingBlocks)) &&
             operand.type->withoutArrays() == variable->type->withoutArrays())
      problem = "a block; name one of its members";
    if (problem) {
      diags_.report(Diag::CannotAccess, operand.range, "read", variable->name->text, problem);
      noteDeclaration(variable);
      return error();
    }
  }
  if (operand.variable && operand.variable->isUnset)
    checkIsSet(*operand.variable, operand.range);
  markUse(operand, &GlobalInfo::isRead);
  Operand result = operand;
  result.value = builder_.load(operand.value);
  if (!operand.swizzle.empty())
    result.value = builder_.swizzle(result.value, operand.swizzle);
  result.swizzle.clear();
  return result;
}

bool Sema::checkWritable(const Operand &target, const char *action) {
  if (target.isError())
    return false;
  const Symbol *variable = target.variable;
  if (!variable) {
    diags_.report(Diag::NotAnLvalue, target.range, action);
    return false;
  }
  std::string problem;
  if (variable->isConst)
    problem = "const";
  else if (!(variable->site & kWritable))
    problem = describe(static_cast<Site>(variable->site));
  else if (target.type->containsOpaque() || !target.isPlace())
    problem = "of an opaque type";
  else if (target.memory & ir::ReadOnly)
    problem = "readonly";
  else if (target.type->isUnsizedArray())
    problem = "an array without a size";
  else if (variable->isPerVertex && !target.isOwnVertex)
    problem = "a per-vertex output, unless its index is gl_InvocationID";
  else if (target.hasRepeats)
    problem = "swizzled with a repeated component";
  else
    return true;
  diags_.report(Diag::CannotAccess, target.range, action, variable->name->text, problem);
  noteDeclaration(variable);
  return false;
}

// Other invocations may write the components that a swizzle leaves out, so those are not touched.
void Sema::write(const Operand &target, Value *value) {
  markUse(target, &GlobalInfo::isWritten);
  if (target.swizzle.empty())
    return builder_.store(target.value, value);
  for (unsigned i = 0; i < target.swizzle.size(); ++i) {
    Value *component = builder_.access(target.value, target.swizzle[i]);
    builder_.store(component, builder_.extract(value, i));
  }
}

Operand Sema::element(Operand whole, unsigned index) {
  const Type *type = whole.type;
  Operand part = std::move(whole);
  part.type = type->element(index);
  part.impliedSize = nullptr;
  if (type->is(Type::Struct)) {
    const ir::Decorations &decorations = type->fields()[index].decorations;
    part.memory |= decorations.memory;
    part.format = decorations.format;
    if (part.type->isUnsizedArray() && part.variable && part.variable->impliedSizes.size() > 1)
      part.impliedSize = &part.variable->impliedSizes[index + 1];
  }
  if (!part.swizzle.empty())
    index = std::exchange(part.swizzle, {})[index];
  if (!part.isPlace())
    part.value = builder_.extract(part.value, index);
  else if (!part.value->type()->element()->isScalar())
    part.value = builder_.access(part.value, index);
  return part;
}

// Sections 4.1.7, 4.1.9 and 4.3.9.
bool Sema::checkConstantIndex(const Operand &base, const Operand &index, int64_t known) {
  uint64_t size = base.type->count();
  if (size == 0) {
    const Symbol *variable = base.variable;
    const bool hasMost = base.impliedSize && variable->maxSize != 0 &&
                         !(variable->isPerVertex && base.type == variable->type);
    size = hasMost ? variable->maxSize : base.impliedSize ? kMaxTypeScalars : uint64_t{UINT32_MAX};
  }
  if (known < 0 || static_cast<uint64_t>(known) >= size) {
    diags_.report(Diag::IndexOutOfRange, index.range, known, base.type);
    return false;
  }
  if (base.impliedSize)
    *base.impliedSize = std::max<unsigned>(*base.impliedSize, known + 1);
  return true;
}

bool Sema::checkVariableIndex(const Operand &base, const Operand &index) {
  if (isDescriptorArray(base) && language_.has(Extension::EXT_nonuniform_qualifier)) {
    if (base.impliedSize)
      *base.impliedSize =
          std::max<unsigned>(*base.impliedSize, language_.workGroup.unsizedArrayLength);
    return true;
  }
  // The size of a control shader's outputs may follow in a layout.
  if (base.impliedSize && base.variable->isPerVertex && base.type == base.variable->type &&
      language_.stage == Stage::TessControl)
    return true;
  if (base.impliedSize) {
    diags_.report(Diag::IndexNeedsSize, index.range);
    noteDeclaration(base.variable);
    return false;
  }
  if (!base.type->is(Type::Array) || !base.variable)
    return true;

  const Type *element = base.type->withoutArrays();
  auto allowedIn = [&](const Availability &feature, const char *what) {
    return require(feature, index.range, llvm::Twine("a variable index into an array of ") + what);
  };
  if (element->is(Type::Sampler) && language_.has(kIntegers))
    return allowedIn(kGpuShader5, "samplers");
  if (element->is(Type::Image))
    return allowedIn(since(110, 320, {Extension::EXT_gpu_shader5, Extension::OES_gpu_shader5}),
                     "images");
  if ((base.variable->site & kMemoryBlocks) && element == base.variable->type->withoutArrays())
    return allowedIn(kGpuShader5, "blocks");
  if (base.variable->site == AtFragmentOutput && language_.atLeast(0, 300) && base.variable->range)
    return allowedIn(since(110), "fragment shader outputs");
  return true;
}

Operand Sema::index(const ast::Expr &expr) {
  const uint64_t specializedBefore = specializedUses_;
  Operand base = expression(*expr.left);
  if (!expr.right)
    return base.isError() ? base : fail(Diag::Expected, expr.opRange, "an index");
  const Operand index = rvalue(*expr.right);
  if (base.isError() || index.isError())
    return error();
  const Type *type = base.type;
  if (!type->isComposite() || type->is(Type::Struct))
    return fail(Diag::NotIndexable, expr.opRange, type);
  if (!index.type->isScalar() || !index.type->isInteger())
    return fail(Diag::NotAnInteger, index.range, "an index", index.type);
  if (base.variable && base.variable->isPerVertex && type == base.variable->type)
    base.isOwnVertex =
        expr.right->kind == ast::Expr::Identifier && expr.right->name->text == "gl_InvocationID";
  // An index that is out of range because of a specialisation constant is not an error, since
  // shaders guard it with the same constant. It is clamped like a variable index.
  const std::optional<int64_t> known = ir::constantInt(index.value);
  const bool isDisabled = known && specializedUses_ != specializedBefore &&
                          (*known < 0 || (type->count() != 0 && *known >= type->count()));
  if (known && !isDisabled)
    return checkConstantIndex(base, index, *known) ? element(std::move(base), *known) : error();
  if (!known && !checkVariableIndex(base, index))
    return error();

  Value *position = index.value;
  if (ir::isSized(index.type->scalar()))
    position = builder_.convert(position, ir::scalarOf(ir::kindOf(index.type->scalar()), 4));
  if (auto *constant = dyn_cast<ir::Constant>(base.value)) {
    base.value = module_.table(constant, base.variable ? base.variable->name->text : "table");
  } else if (!base.isPlace()) {
    Value *copy = builder_.var(type);
    builder_.store(copy, std::exchange(base.value, copy));
  } else if (!base.swizzle.empty()) {
    uint32_t packed = 0; // two bits a component
    for (unsigned component : llvm::reverse(base.swizzle))
      packed = packed << 2 | component;
    base.swizzle.clear();
    Value *shift = builder_.apply(ir::Op::Add, {position, position});
    position = builder_.apply(
        ir::Op::And, {builder_.apply(ir::Op::Shr, {module_.u32(packed), shift}), module_.u32(3)});
  }
  base.type = type->element();
  if (!base.value->type()->element()->isScalar())
    base.value = builder_.access(base.value, position);
  return base;
}

Operand Sema::member(const ast::Expr &expr) {
  Operand base = expression(*expr.left);
  const Type *type = base.type;
  if (base.isError())
    return base;
  if (type->isVector() || (type->isScalar() && language_.has(kPack420)))
    return swizzle(std::move(base), expr);

  const llvm::StringRef name = expr.name->text;
  const llvm::ArrayRef<ir::Field> fields = type->fields();
  const auto *field =
      llvm::find_if(fields, [&](const ir::Field &each) { return each.name == name; });
  if (field != fields.end())
    return expand((field - fields.begin()) / 64, expr.range)
               ? element(std::move(base), field - fields.begin())
               : error();
  if (unreported_.contains(name))
    return error();
  if (type->isScalar() && llvm::any_of(kComponentSets, [&](llvm::StringRef set) {
        return name.find_first_not_of(set.front()) == llvm::StringRef::npos;
      }))
    require(kPack420, expr.opRange, "a swizzle of a scalar");
  Speller speller(name);
  for (const ir::Field &each : fields)
    speller.consider(each.name);
  return fail(Diag::NoMember, expr.opRange, type, name, speller.suggestion());
}

Operand Sema::swizzle(Operand base, const ast::Expr &expr) {
  const llvm::StringRef letters = expr.name->text;
  const auto *set = llvm::find_if(kComponentSets, [&](llvm::StringRef each) {
    return letters.find_first_not_of(each) == llvm::StringRef::npos;
  });
  if (set == std::end(kComponentSets) || letters.size() > 4)
    return fail(Diag::BadSwizzle, expr.opRange, letters);
  llvm::SmallVector<unsigned, 4> components;
  for (char letter : letters) {
    const unsigned component = set->find(letter);
    if (component >= base.type->count())
      return fail(Diag::NoComponent, expr.opRange, base.type, std::string(1, letter));
    components.push_back(base.swizzle.empty() ? component : base.swizzle[component]);
  }

  base.isSwizzled = true;
  base.hasRepeats |= hasRepeats(components);
  base.type = types_.vector(base.type->scalar(), components.size());
  base.swizzle.clear();
  if (!base.isPlace())
    base.value = builder_.swizzle(base.value, components);
  else if (components.size() > 1)
    base.swizzle = components;
  else if (base.value->type()->element()->isVector())
    base.value = builder_.access(base.value, components[0]);
  return base;
}

// Sections 4.1.9 and 5.5. The length is a constant even if the array is not.
Operand Sema::length(const ast::Expr &call) {
  const ast::Expr &method = *call.left;
  const uint64_t before = nonConstants_;
  const Operand base = expression(*method.left);
  const Type *type = base.type;
  if (base.isError())
    return error();
  if (method.name->text != "length" || !type->isComposite() || type->is(Type::Struct))
    return fail(Diag::NoMethod, method.opRange, type, method.name->text);
  if (call.right)
    return fail(Diag::LengthTakesNothing, call.right->range);
  if (!require(type->is(Type::Array) ? kArrayValues
                                     : since(420, 310, {Extension::ARB_shading_language_420pack}),
               method.opRange, "length() on '" + type->name() + "'"))
    return error();
  // Since GLSL 4.30 an implied length may be asked for; it is known at the end of the shader.
  if (base.impliedSize &&
      !language_.has(since(430, 0, {Extension::ARB_shader_storage_buffer_object})))
    return fail(Diag::CannotAccess, base.range, "take the length of", base.variable->name->text,
                "an array without a size");
  if (type->isUnsizedArray()) {
    markUse(base, &GlobalInfo::isRead);
    ir::Inst *length = builder_.insert(ir::Op::ArrayLength, types_.i32(), {base.value});
    if (base.impliedSize)
      impliedLengths_.push_back(length);
    return {types_.i32(), length};
  }
  nonConstants_ = before;
  return {types_.i32(), module_.i32(type->count())};
}

} // namespace glslcl::glsl
