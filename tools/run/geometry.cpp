// Uploads attributes, and guesses from their names what the default quad should feed them.
#include "run/geometry.h"

#include "common/output.h"
#include "run/text.h"
#include "run/uniforms.h"

#include <algorithm>
#include <cctype>

namespace glslcl::run {
namespace {

enum class Role { Position, Coordinate, Color, Normal, Unknown };

constexpr uint32_t kQuadVertices = 4; // as a strip

Attribute quadAttribute(Role role) {
  switch (role) {
  case Role::Position:
    return {.values = {-1, -1, 1, -1, -1, 1, 1, 1}, .components = 2};
  case Role::Color:
    return {.values = {1, 1, 1, 1}, .components = 4};
  case Role::Normal:
    return {.values = {0, 0, 1}, .components = 3};
  default:
    return {.values = {0, 0, 1, 0, 0, 1, 1, 1}, .components = 2};
  }
}

// The first match counts. A "vertex" holds a "tex", and may be any of these: aVertexColor.
constexpr std::pair<std::string_view, Role> kRoleWords[] = {
    {"colo", Role::Color},     {"normal", Role::Normal}, {"pos", Role::Position},
    {"tex", Role::Coordinate}, {"uv", Role::Coordinate}, {"vert", Role::Position}};

Role roleOf(std::string name) {
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  if (size_t vertex = name.find("vertex"); vertex != std::string::npos)
    name.replace(vertex, 6, "vert_");
  for (auto [word, role] : kRoleWords)
    if (name.find(word) != std::string::npos)
      return role;
  return Role::Unknown;
}

bool isAttribute(const ResourceInfo &resource) { return resource.kind == ResourceKind::Attribute; }

// Returns the number of vertices. A single one serves them all.
uint64_t feedAttribute(const Context &context, const Program &program, const ResourceInfo &input,
                       const Attribute &attribute) {
  std::vector<std::byte> packed = packScalars(attribute.values, input.scalar);
  std::string file = attribute.path.empty() ? "" : tools::readInput(attribute.path, UINT32_MAX);
  std::span<const std::byte> bytes = packed;
  if (packed.empty())
    bytes = std::as_bytes(std::span(file));

  unsigned declared = std::isdigit(input.type.back()) ? input.type.back() - '0' : 1;
  unsigned components = attribute.components ? attribute.components : declared;
  uint32_t scalarBytes = input.scalar == ScalarType::Double ? 8 : 4;
  uint32_t stride = components * scalarBytes;
  if (bytes.empty() || bytes.size() % stride != 0)
    refuse("needs " + counted(components, "value") + " (" + counted(stride, "byte") +
           ") for each vertex, got " +
           (packed.empty() ? counted(bytes.size(), "byte")
                           : counted(attribute.values.size(), "value")));
  Buffer buffer = context.createBuffer(bytes.size());
  buffer.upload(bytes);
  program.bind(input.name, buffer, {components, 0, bytes.size() == stride ? 0 : stride});
  return bytes.size() / stride;
}

// The inputs in use, with their roles. If no name says which is the position, the first is.
std::vector<std::pair<const ResourceInfo *, Role>> inputRoles(const Program &program) {
  std::vector<std::pair<const ResourceInfo *, Role>> inputs;
  for (const ResourceInfo &resource : program.resources())
    if (isAttribute(resource) && resource.used)
      inputs.emplace_back(&resource, roleOf(resource.name));
  std::ranges::stable_sort(inputs, {}, [](const auto &input) { return input.first->binding; });
  auto firstWith = [&](Role role) {
    return std::ranges::find_if(inputs, [&](const auto &input) { return input.second == role; });
  };
  if (firstWith(Role::Position) == inputs.end() && firstWith(Role::Unknown) != inputs.end())
    firstWith(Role::Unknown)->second = Role::Position;
  return inputs;
}

} // namespace

Draw prepareGeometry(const Context &context, const Pass &pass, const Shader &shader) {
  const Program &program = shader.program();
  if (!program.hasVertexShader()) {
    if (!pass.attributes.empty() || pass.topology || pass.vertices || pass.instances != 1)
      refuse("--attribute, --topology, --vertices and --instances need a vertex shader");
    return {};
  }

  std::optional<uint32_t> count = pass.vertices;
  for (const Attribute &attribute : pass.attributes) {
    const ResourceInfo &input = shader.resource(attribute.name, "--attribute", isAttribute);
    about(shader.subject(input), [&] {
      uint64_t held = feedAttribute(context, program, input, attribute);
      if (held > 1 && count && (pass.vertices ? held < *count : held != *count))
        refuse("needs " + std::to_string(*count) + " vertices, got " + std::to_string(held));
      if (held > 1 && !count)
        count = held;
    });
  }

  bool isQuad = !count;
  for (auto [input, role] : inputRoles(program)) {
    if (std::ranges::count(pass.attributes, input->name, &Attribute::name))
      continue;
    if (role != Role::Color && role != Role::Normal &&
        count.value_or(kQuadVertices) != kQuadVertices)
      shader.refuseWithNeeds("nothing feeds " + shader.subject(*input));
    feedAttribute(context, program, *input, quadAttribute(role));
    isQuad |= role == Role::Position;
  }
  Topology topology =
      pass.topology.value_or(isQuad ? Topology::TriangleStrip : Topology::Triangles);
  return {.topology = topology,
          .vertexCount = count.value_or(kQuadVertices),
          .instances = pass.instances};
}

} // namespace glslcl::run
