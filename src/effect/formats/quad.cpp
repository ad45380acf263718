// The quad's attributes, and what the names of vertex inputs usually mean.
#include "effect/formats/quad.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace glslcl::effect {
namespace {

// The first match counts. A "vertex" holds a "tex", and may be any of these: aVertexColor.
constexpr std::pair<std::string_view, Role> kRoleWords[] = {
    {"colo", Role::Color},     {"normal", Role::Normal}, {"pos", Role::Position},
    {"tex", Role::Coordinate}, {"uv", Role::Coordinate}, {"vert", Role::Position}};

std::optional<Role> roleOf(llvm::StringRef given) {
  std::string name = given.lower();
  if (const size_t vertex = name.find("vertex"); vertex != std::string::npos)
    name.replace(vertex, 6, "vert_");
  for (const auto &[word, role] : kRoleWords)
    if (name.find(word) != std::string::npos)
      return role;
  return std::nullopt;
}

} // namespace

std::vector<std::pair<std::string, Role>> guessRoles(const ProgramInfo &program) {
  std::vector<const ResourceInfo *> inputs;
  for (const ResourceInfo &resource : program.resources)
    if (resource.kind == ResourceInfo::Kind::Attribute && resource.used)
      inputs.push_back(&resource);
  std::ranges::sort(inputs, {},
                    [](const ResourceInfo *input) { return std::pair(input->binding, input); });
  bool hasPosition = std::ranges::any_of(
      inputs, [](const ResourceInfo *input) { return roleOf(input->name) == Role::Position; });
  std::vector<std::pair<std::string, Role>> roles;
  for (const ResourceInfo *input : inputs) {
    const Role role = roleOf(input->name).value_or(hasPosition ? Role::Coordinate : Role::Position);
    hasPosition |= role == Role::Position;
    roles.emplace_back(input->name, role);
  }
  return roles;
}

Binding attributeBinding(Graph &graph, std::string name, const std::vector<float> &values,
                         unsigned components) {
  const std::span<const std::byte> bytes = std::as_bytes(std::span(values));
  const Index buffer =
      graph.add({.name = name,
                 .size = {static_cast<double>(bytes.size()), 1, 1},
                 .isBuffer = true,
                 .contents = std::make_shared<std::vector<std::byte>>(bytes.begin(), bytes.end())});
  return {.name = std::move(name),
          .resource = buffer,
          .attribute = {components, 0, values.size() == components ? 0 : 4 * components}};
}

Binding quadBinding(Graph &graph, std::string name, Role role) {
  // In the order of Role.
  static const std::pair<std::vector<float>, unsigned> kAttributes[] = {
      {{-1, -1, 1, -1, -1, 1, 1, 1}, 2},
      {{0, 0, 1, 0, 0, 1, 1, 1}, 2},
      {{1, 1, 1, 1}, 4},
      {{0, 0, 1}, 3}};
  const auto &[values, components] = kAttributes[static_cast<size_t>(role)];
  return attributeBinding(graph, std::move(name), values, components);
}

} // namespace glslcl::effect
