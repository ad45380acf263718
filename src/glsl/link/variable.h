// A global as the linker sees it, and how two stages' declarations are compared.
#pragma once

#include "glsl/ir/layout.h"
#include "glsl/source/shader.h"

namespace glslcl::glsl::linker {

struct Variable {
  Shader *shader;
  ir::Global *global;
  GlobalInfo info;

  // Of an array with an element for each vertex, only the element counts.
  const ir::Type *type() const {
    return info.isPerVertex ? global->valueType()->element() : global->valueType();
  }
  std::vector<ir::InterfaceLeaf> leaves() const {
    return ir::interfaceLeaves(type(), decorations());
  }
  std::string_view stage() const { return stageName(shader->module->shader.stage); }
  ir::Decorations &decorations() const { return global->decorations; }
  // The name by which the other stage knows it. For a block, that is the block name, not the
  // instance name.
  llvm::StringRef name() const;

  // Reports an error at this declaration. Its name fills the message's first slot.
  template <class... Args>
  void fail(Diag id, const Args &...args) const {
    shader->diagnostics.report(id, info.range, name(), args...);
  }
  // The same, with a note at the declaration that it disagrees with.
  template <class... Args>
  void failAgainst(const Variable &other, Diag id, const Args &...args) const {
    fail(id, args...);
    shader->diagnostics.note(Diag::LinkDeclaredHere, {other.info.range, &other.shader->sources},
                             other.name());
  }

  void resize(unsigned count) const; // an array that is only ever indexed
  void makePrivate() const;          // an input or output that nothing is connected to
};

using Variables = std::vector<Variable>;
Variables variablesIn(Shader &shader, ir::Space space); // in the order of declaration
const Variable *findVariable(const Variables &variables, llvm::StringRef name);

// Whether the types agree, member by member. If not, reports it at `later`.
bool checkSameType(const Variable &earlier, const Variable &later);

} // namespace glslcl::glsl::linker
