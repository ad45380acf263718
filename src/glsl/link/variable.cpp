// Finds a stage's variables, and compares types that belong to different modules.
#include "glsl/link/variable.h"

#include <llvm/ADT/DenseSet.h>

namespace glslcl::glsl::linker {
namespace {

// Compares two types. The result is empty if they agree. Otherwise it describes the first
// difference, and completes a message that says "differs in ...".
class TypeComparison {
public:
  explicit TypeComparison(bool innerNamesCount) : innerNamesCount_(innerNamesCount) {}

  std::string difference(const ir::Type *a, const ir::Type *b, bool structNameCounts) {
    if (a->kind() != b->kind() || (a->is(ir::Type::Array) && a->count() != b->count()))
      return "its type";
    if (a->is(ir::Type::Array))
      return difference(a->element(), b->element(), structNameCounts);
    if (a->name() != b->name() && (structNameCounts || !a->is(ir::Type::Struct)))
      return "its type";
    // Each struct is compared once, because nested structs can contain one type exponentially
    // often.
    if (!a->is(ir::Type::Struct) || !seen_.insert({a, b}).second)
      return "";
    if (a->count() != b->count())
      return "the number of members";
    for (auto [first, second] : llvm::zip(a->fields(), b->fields()))
      if (first.name != second.name ||
          !difference(first.type, second.type, innerNamesCount_).empty())
        return "member '" + second.type->name() + " " + second.name + "', which there is '" +
               first.type->name() + " " + first.name + "'";
    return "";
  }

private:
  bool innerNamesCount_;
  llvm::DenseSet<std::pair<const ir::Type *, const ir::Type *>> seen_;
};

} // namespace

llvm::StringRef Variable::name() const {
  return global->isBlock ? llvm::StringRef(type()->withoutArrays()->name()) : global->name;
}

void Variable::resize(unsigned count) const {
  ir::Types &types = shader->module->types;
  global->setType(types.pointer(types.array(type()->element(), count)));
}

void Variable::makePrivate() const {
  global->space = ir::Space::Private;
  global->decorations = {};
  global->isBlock = global->isAnonymous = false;
}

Variables variablesIn(Shader &shader, ir::Space space) {
  Variables found;
  for (ir::Global *global : shader.module->globals)
    if (global->space == space)
      found.push_back({&shader, global, shader.globals.lookup(global)});
  return found;
}

const Variable *findVariable(const Variables &variables, llvm::StringRef name) {
  const auto found = llvm::find_if(variables, [&](auto &each) { return each.name() == name; });
  return found == variables.end() ? nullptr : &*found;
}

bool checkSameType(const Variable &earlier, const Variable &later) {
  // OpenGL 4.6, section 7.4.1: the structs of an input and an output match by their members.
  const bool isVarying = later.global->space == ir::Space::Input;
  const std::string difference = TypeComparison(!isVarying || later.global->isBlock)
                                     .difference(earlier.type(), later.type(), !isVarying);
  if (difference.empty())
    return true;
  if (earlier.type()->name() != later.type()->name())
    later.failAgainst(earlier, Diag::LinkTypeMismatch, later.type(), earlier.type(),
                      earlier.stage());
  else
    later.failAgainst(earlier, Diag::LinkMismatch, difference, earlier.stage());
  return false;
}

} // namespace glslcl::glsl::linker
