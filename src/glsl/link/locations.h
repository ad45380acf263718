// The locations of one interface: checks those that the shader chose and hands out the rest
// (GLSL 4.60, sections 4.4.1 and 4.4.2).
#pragma once

#include "glsl/ir/layout.h"
#include "glsl/link/variable.h"

namespace glslcl::glsl::linker {

bool hasExplicitLocation(const Variable &variable); // itself, or a block's members

class Locations {
public:
  // `what` names the interface in messages. `mayAlias` lets variables overlap.
  Locations(const char *what, unsigned limit, bool mayAlias = false)
      : what_(what), limit_(limit), mayAlias_(mayAlias) {}

  // Takes the variable's explicit locations, or reports why it cannot. It must outlive this object.
  bool claim(const Variable &variable);
  // Gives the variable the first free run of locations below `end`. If there is none, a variable in
  // use gets an error, and an unused one becomes private.
  bool allocate(const Variable &variable, unsigned end);
  // Claims or allocates for each, so that explicit locations come first and unused variables last.
  void place(const Variables &variables, unsigned end);

  unsigned count() const { return occupancies_.size(); } // one past the highest in use
  // Whether a variable with this scalar type covers the leaf's components.
  bool covers(const ir::InterfaceLeaf &leaf) const;
  // A variable that holds one of the components that `other` has chosen, or null.
  const Variable *findOverlap(const Variable &other) const;

private:
  struct Occupancy {
    std::array<const Variable *, 4> owners = {};
    const Variable *first = nullptr;
    ir::Scalar scalar = ir::Scalar::Float;
    ir::Interpolation interpolation = ir::Interpolation::Smooth;
  };
  bool occupy(const Variable &variable, const ir::InterfaceLeaf &leaf);

  const char *what_;
  unsigned limit_;
  bool mayAlias_;
  std::vector<Occupancy> occupancies_;
};

inline ir::Interpolation effective(ir::Interpolation declared) {
  return declared == ir::Interpolation::Default ? ir::Interpolation::Smooth : declared;
}

} // namespace glslcl::glsl::linker
