// Feeds vertex inputs from --attribute, and those that it leaves out from the default quad.
#include "render/wiring/geometry.h"

#include "effect/formats/quad.h"
#include "io/files.h"
#include "render/wiring/uniforms.h"

#include <algorithm>
#include <cctype>

namespace glslcl::render::wiring {
namespace {

bool isAttribute(const ResourceInfo &resource) { return resource.kind == ResourceKind::Attribute; }

// Returns the number of vertices. A single one serves them all.
uint64_t feedAttribute(effect::Graph &graph, const ResourceInfo &input,
                       const Attribute &attribute) {
  std::vector<std::byte> packed = packScalars(attribute.values, input.scalar);
  std::string file = attribute.path.empty() ? "" : io::readInput(attribute.path, UINT32_MAX);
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
  const effect::Index buffer =
      graph.add({.name = input.name,
                 .size = {double(bytes.size()), 1, 1},
                 .isBuffer = true,
                 .contents = std::make_shared<std::vector<std::byte>>(bytes.begin(), bytes.end())});
  graph.passes.back().bindings.push_back(
      {.name = input.name,
       .resource = buffer,
       .attribute = {components, 0, bytes.size() == stride ? 0 : stride}});
  return bytes.size() / stride;
}

} // namespace

void addGeometry(const Pass &pass, const Shader &shader, effect::Graph &graph) {
  using effect::kQuadVertices, effect::Role;
  if (!shader.program().hasVertexShader) {
    if (!pass.attributes.empty() || pass.topology || pass.vertices || pass.instances != 1)
      refuse("--attribute, --topology, --vertices and --instances need a vertex shader");
    return;
  }

  std::optional<uint32_t> count = pass.vertices;
  for (const Attribute &attribute : pass.attributes) {
    const ResourceInfo &input = shader.resource(attribute.name, "--attribute", isAttribute);
    about(shader.subject(input), [&] {
      uint64_t held = feedAttribute(graph, input, attribute);
      if (held > 1 && count && (pass.vertices ? held < *count : held != *count))
        refuse("needs " + std::to_string(*count) + " vertices, got " + std::to_string(held));
      if (held > 1 && !count)
        count = held;
    });
  }

  bool isQuad = !count;
  effect::Pass &drawn = graph.passes.back();
  for (const auto &[name, role] : effect::guessRoles(shader.program())) {
    if (std::ranges::count(pass.attributes, name, &Attribute::name))
      continue;
    if (role != Role::Color && role != Role::Normal &&
        count.value_or(kQuadVertices) != kQuadVertices)
      shader.refuseWithNeeds("nothing feeds " +
                             shader.subject(shader.resource(name, "", isAttribute)));
    drawn.bindings.push_back(effect::quadBinding(graph, name, role));
    isQuad |= role == Role::Position;
  }
  drawn.topology = pass.topology.value_or(isQuad ? Topology::TriangleStrip : Topology::Triangles);
  drawn.vertices = count.value_or(kQuadVertices);
  drawn.instances = pass.instances;
}

} // namespace glslcl::render::wiring
