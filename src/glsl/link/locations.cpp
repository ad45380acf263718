#include "glsl/link/locations.h"

#include <llvm/ADT/Sequence.h>

namespace glslcl::glsl::linker {
namespace {

// The leaf's 32-bit components, numbered through all locations.
auto componentsOf(const ir::InterfaceLeaf &leaf) {
  const uint64_t first = uint64_t{4} * leaf.location + leaf.component;
  return llvm::seq(first,
                   first + leaf.type->count() * ir::bytesOf(ir::promoted(leaf.type->scalar())) / 4);
}

// Signed and unsigned integers may share a location.
ir::Scalar numericClass(ir::Scalar scalar) {
  return ir::kindOf(scalar) == ir::NumberKind::Signed ? ir::unsignedOf(scalar) : scalar;
}

// A struct fills its locations, whatever components its members leave.
bool isStruct(const Variable &variable) {
  return !variable.global->isBlock && variable.type()->withoutArrays()->is(ir::Type::Struct);
}

} // namespace

bool hasExplicitLocation(const Variable &variable) {
  return variable.decorations().location >= 0 ||
         llvm::any_of(variable.type()->withoutArrays()->fields(),
                      [](const ir::Field &field) { return field.decorations.location >= 0; });
}

bool Locations::occupy(const Variable &variable, const ir::InterfaceLeaf &leaf) {
  const ir::Scalar scalar = numericClass(leaf.type->scalar());
  for (uint64_t component : componentsOf(leaf)) {
    const uint64_t location = component / 4;
    occupancies_.resize(std::max<size_t>(occupancies_.size(), location + 1));
    Occupancy &occupancy = occupancies_[location];
    if (!occupancy.first)
      occupancy = {{}, &variable, scalar, effective(leaf.interpolation)};
    const Variable *previous = std::exchange(occupancy.owners[component % 4], &variable);
    if (mayAlias_)
      continue;
    if (previous) {
      variable.failAgainst(*previous, Diag::LinkOverlap, previous->name(), location);
      return false;
    }
    if (occupancy.first != &variable && (isStruct(variable) || isStruct(*occupancy.first))) {
      variable.failAgainst(*occupancy.first, Diag::LinkOverlap, occupancy.first->name(), location);
      return false;
    }
    const GlobalInfo &mine = variable.info, &theirs = occupancy.first->info;
    if (occupancy.scalar != scalar || occupancy.interpolation != effective(leaf.interpolation) ||
        mine.isCentroid != theirs.isCentroid || mine.isSample != theirs.isSample ||
        mine.isPerVertex != theirs.isPerVertex) {
      variable.failAgainst(*occupancy.first, Diag::LinkSharedLocation, location,
                           occupancy.first->name(),
                           occupancy.scalar != scalar ? "its numeric type" : "its interpolation");
      return false;
    }
  }
  return true;
}

bool Locations::claim(const Variable &variable) {
  const auto fits = [&](const ir::InterfaceLeaf &leaf) {
    return leaf.location + ir::locationCount(leaf.type) <= limit_;
  };
  // Members of a block can share a location, four at most.
  std::vector<ir::InterfaceLeaf> leaves;
  if (ir::locationCount(variable.type()) <= 4 * limit_)
    leaves = variable.leaves();
  if (leaves.empty() || !llvm::all_of(leaves, fits)) {
    variable.fail(Diag::LinkLocationRange, limit_, what_);
    return false;
  }
  variable.decorations().location = leaves.front().location;
  return llvm::all_of(leaves, [&](const auto &leaf) { return occupy(variable, leaf); });
}

bool Locations::allocate(const Variable &variable, unsigned end) {
  const uint64_t needed = ir::locationCount(variable.type());
  uint64_t first = 0;
  for (unsigned location = 0; location < count() && location < first + needed; ++location)
    if (occupancies_[location].first)
      first = location + 1;
  if (first + needed > end) {
    if (variable.info.isUsed())
      variable.fail(Diag::LinkLocationRange, end, what_);
    else
      variable.makePrivate();
    return false;
  }
  variable.decorations().location = first;
  for (const ir::InterfaceLeaf &leaf : variable.leaves())
    occupy(variable, leaf);
  return true;
}

void Locations::place(const Variables &variables, unsigned end) {
  std::vector<const Variable *> rest;
  for (const Variable &variable : variables) {
    if (hasExplicitLocation(variable))
      claim(variable);
    else
      rest.push_back(&variable);
  }
  std::stable_partition(rest.begin(), rest.end(), [](auto *each) { return each->info.isUsed(); });
  for (const Variable *variable : rest)
    allocate(*variable, end);
}

const Variable *Locations::findOverlap(const Variable &other) const {
  if (!hasExplicitLocation(other))
    return nullptr;
  for (const ir::InterfaceLeaf &leaf : other.leaves())
    for (uint64_t component : componentsOf(leaf))
      if (component / 4 < count() && occupancies_[component / 4].owners[component % 4])
        return occupancies_[component / 4].owners[component % 4];
  return nullptr;
}

bool Locations::covers(const ir::InterfaceLeaf &leaf) const {
  return llvm::all_of(componentsOf(leaf), [&](uint64_t component) {
    return component / 4 < count() && occupancies_[component / 4].owners[component % 4] &&
           occupancies_[component / 4].scalar == numericClass(leaf.type->scalar());
  });
}

} // namespace glslcl::glsl::linker
