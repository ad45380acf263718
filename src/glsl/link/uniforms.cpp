// The stages of a program share their uniforms and blocks (GLSL 4.60, sections 4.3.5, 4.3.9, 4.4.3
// and 4.4.7).
#include "glsl/ir/layout.h"
#include "glsl/link/steps.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/MathExtras.h>

namespace glslcl::glsl::linker {
namespace {

// Copies a constant into another module. `type` is the equivalent of its type in that module.
ir::Constant *copyConstant(ir::Module &into, const ir::Type *type, const ir::Constant &value) {
  if (value.elements().empty())
    return into.scalarBits(type, value.bits());
  llvm::SmallVector<ir::Constant *> elements;
  for (ir::Constant *element : value.elements())
    elements.push_back(copyConstant(into, type->element(elements.size()), *element));
  return into.composite(type, elements);
}

// An initializer that only one stage gives applies to both. Returns false if they give different
// ones.
bool mergeInitializers(const Variable &a, const Variable &b) {
  if (!a.global->initializer)
    return !b.global->initializer || mergeInitializers(b, a);
  ir::Constant *value = copyConstant(*b.shader->module, b.type(), *a.global->initializer);
  const ir::Constant *own = std::exchange(b.global->initializer, value);
  return !own || own == value;
}

bool mergeNumbers(int &a, int &b) {
  const bool agree = a < 0 || b < 0 || a == b;
  a = b = std::max(a, b);
  return agree;
}

// An array that is sized by its uses takes the other stage's size, if that is larger.
void growToFit(const Variable &variable, const ir::Type *other) {
  if (variable.info.isImplicitlySized && variable.type()->is(ir::Type::Array) &&
      other->is(ir::Type::Array) && other->count() > variable.type()->count())
    variable.resize(other->count());
}

// Both layouts must be of the same type.
bool sameLayout(const ir::Layout &a, const ir::Layout &b) {
  const ir::Type *type = a.type();
  if (type->is(ir::Type::Matrix))
    return a.isRowMajor() == b.isRowMajor();
  if (type->is(ir::Type::Array))
    return sameLayout(a.element(), b.element());
  if (!type->is(ir::Type::Struct))
    return true;
  for (unsigned index = 0; index < type->count(); ++index)
    if (!sameLayout(a.element(index), b.element(index)))
      return false;
  return a.fieldOffsets() == b.fieldOffsets();
}

ir::Layout layoutOf(const Variable &block) {
  return {block.type(), block.global->packing,
          block.decorations().order == ir::MatrixOrder::RowMajor};
}

// GLSL ES 1.00 lets precisions differ unless both stages use the uniform.
bool precisionsClash(const Variable &a, const Variable &b) {
  return a.info.precision != b.info.precision &&
         (a.shader->version >= 300 || (a.info.isUsed() && b.info.isUsed()));
}

// Returns what the two disagree on, or null. Their types are the same.
const char *mergeQualifiers(const Variable &a, const Variable &b) {
  ir::Decorations &first = a.decorations(), &second = b.decorations();
  if (!mergeNumbers(first.location, second.location))
    return "its location";
  if (!mergeNumbers(first.binding, second.binding) || !mergeNumbers(first.set, second.set))
    return "its binding";
  if (!mergeNumbers(first.offset, second.offset))
    return "its offset";
  if (first.format != second.format)
    return "its image format";
  if (!a.global->isBlock) {
    if (precisionsClash(a, b))
      return "its precision";
    return mergeInitializers(a, b) ? nullptr : "its initializer";
  }
  if (a.global->isAnonymous != b.global->isAnonymous)
    return "having an instance name";
  if (a.global->packing != b.global->packing || !sameLayout(layoutOf(a), layoutOf(b)))
    return "its memory layout";
  for (auto [x, y] :
       llvm::zip(a.type()->withoutArrays()->fields(), b.type()->withoutArrays()->fields()))
    if ((first.memory | x.decorations.memory) != (second.memory | y.decorations.memory) &&
        !a.shader->isVulkan)
      return "its memory qualifiers";
  return nullptr;
}

llvm::StringMap<const Variable *> byName(const Variables &variables) {
  llvm::StringMap<const Variable *> map;
  for (const Variable &variable : variables)
    map[variable.name()] = &variable;
  return map;
}

// Subroutine uniforms belong to their stage, and so do their locations.
Variables takeSubroutines(Variables &uniforms) {
  const auto first = std::stable_partition(uniforms.begin(), uniforms.end(), [](auto &uniform) {
    return llvm::none_of(uniform.shader->subroutineUniforms,
                         [&](auto &subroutine) { return subroutine.global == uniform.global; });
  });
  Variables taken(first, uniforms.end());
  uniforms.erase(first, uniforms.end());
  return taken;
}

Variables sharedVariables(Shader &shader, ir::Space space) {
  Variables variables = variablesIn(shader, space);
  takeSubroutines(variables);
  // Each stage may see its own part of the push constants.
  llvm::erase_if(variables, [](const Variable &each) { return each.info.isPushConstant; });
  return variables;
}

// Loose uniforms and the members of blocks without an instance name share one scope.
llvm::StringMap<Variable> ownersOfNames(Shader &shader) {
  llvm::StringMap<Variable> owners;
  for (const Variable &uniform : sharedVariables(shader, ir::Space::Uniform))
    owners.try_emplace(uniform.name(), uniform);
  for (const Variable &block : sharedVariables(shader, ir::Space::UniformBlock))
    if (block.global->isAnonymous)
      for (const ir::Field &field : block.type()->fields())
        owners.try_emplace(field.name, block);
  return owners;
}

void checkOwners(Shader &earlier, Shader &later) {
  const llvm::StringMap<Variable> first = ownersOfNames(earlier);
  for (const auto &entry : ownersOfNames(later)) {
    const auto other = first.find(entry.first());
    if (other != first.end() && other->second.name() != entry.second.name())
      entry.second.failAgainst(other->second, Diag::LinkNameTaken, entry.first(),
                               other->second.stage());
  }
}

uint64_t uniformLocationCount(const ir::Type *type) {
  if (type->is(ir::Type::Array))
    return llvm::SaturatingMultiply<uint64_t>(type->count(), uniformLocationCount(type->element()));
  uint64_t total = type->is(ir::Type::Struct) ? 0 : 1;
  for (const ir::Field &field : type->fields())
    total = llvm::SaturatingAdd(total, uniformLocationCount(field.type));
  return total;
}

struct Span {
  uint64_t begin, end;
  const Variable *owner;
};

// Calls `clash` for a span that starts inside another variable's.
void findOverlaps(std::vector<Span> spans,
                  llvm::function_ref<void(const Span &, const Variable &)> clash) {
  llvm::stable_sort(spans, [](const Span &a, const Span &b) { return a.begin < b.begin; });
  const Span *reach = nullptr; // of those so far, the one that ends last
  for (const Span &span : spans) {
    if (reach && span.begin < reach->end && span.owner->name() != reach->owner->name())
      clash(span, *reach->owner);
    if (!reach || span.end > reach->end)
      reach = &span;
  }
}

void checkLocations(const Variables &uniforms, uint64_t limit, const char *what) {
  std::vector<Span> spans;
  for (const Variable &uniform : uniforms) {
    if (uniform.decorations().location < 0)
      continue;
    const uint64_t begin = uniform.decorations().location;
    // A location holds 16 scalars at most; this keeps the count itself cheap.
    const uint64_t count =
        uniform.type()->leafCount() > 16 * limit ? limit + 1 : uniformLocationCount(uniform.type());
    if (begin + count > limit)
      uniform.fail(Diag::LinkLocationRange, limit, what);
    else
      spans.push_back({begin, begin + count, &uniform});
  }
  findOverlaps(std::move(spans), [](const Span &span, const Variable &other) {
    span.owner->failAgainst(other, Diag::LinkOverlap, other.name(), span.begin);
  });
}

void checkCounters(const Variables &uniforms) {
  std::vector<Span> spans;
  for (const Variable &uniform : uniforms) {
    if (!uniform.type()->withoutArrays()->is(ir::Type::AtomicCounter))
      continue;
    const ir::Decorations &place = uniform.decorations();
    const uint64_t begin = (uint64_t(std::max(place.binding, 0)) << 40) + std::max(place.offset, 0);
    spans.push_back({begin, begin + 4 * uniform.type()->leafCount(), &uniform});
  }
  findOverlaps(std::move(spans), [](const Span &span, const Variable &other) {
    span.owner->failAgainst(other, Diag::LinkCounterOverlap, other.name(), span.begin >> 40);
  });
}

} // namespace

void mergeUniforms(Shader &earlier, Shader &later) {
  for (ir::Space space : {ir::Space::Uniform, ir::Space::UniformBlock, ir::Space::StorageBlock}) {
    const Variables first = sharedVariables(earlier, space);
    const llvm::StringMap<const Variable *> named = byName(first);
    for (const Variable &second : sharedVariables(later, space)) {
      const Variable *twin = named.lookup(second.name());
      if (!twin)
        continue;
      growToFit(*twin, second.type());
      growToFit(second, twin->type());
      if (!checkSameType(*twin, second))
        continue;
      if (const char *difference = mergeQualifiers(*twin, second))
        second.failAgainst(*twin, Diag::LinkMismatch, difference, twin->stage());
    }
  }
  checkOwners(earlier, later);
}

void checkUniformPlaces(llvm::ArrayRef<Shader *> shaders) {
  Variables all;
  for (Shader *shader : shaders) {
    Variables uniforms = variablesIn(*shader, ir::Space::Uniform);
    checkLocations(takeSubroutines(uniforms), limits::kSubroutineUniformLocations,
                   "subroutine uniforms");
    llvm::append_range(all, uniforms);
  }
  checkLocations(all, limits::kUniformLocations, "uniforms");
  checkCounters(all);
}

} // namespace glslcl::glsl::linker
