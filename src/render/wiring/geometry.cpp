// Feeds vertex inputs from --attribute, and those that it leaves out from the default quad.
#include "render/wiring/geometry.h"

#include "effect/formats/quad.h"
#include "io/files.h"
#include "render/wiring/uniforms.h"

#include <algorithm>
#include <cctype>
#include <cstring>

namespace glslcl::render::wiring {
namespace {

bool isAttribute(const ResourceInfo &resource) { return resource.kind == ResourceKind::Attribute; }

effect::Index addBuffer(effect::Graph &graph, const std::string &name,
                        std::span<const std::byte> bytes) {
  return graph.add(
      {.name = name,
       .size = {double(bytes.size()), 1, 1},
       .isBuffer = true,
       .contents = std::make_shared<std::vector<std::byte>>(bytes.begin(), bytes.end())});
}

uint32_t scalarBytesOf(ScalarType type) {
  using enum ScalarType;
  return type == Double || type == Int64 || type == Uint64 ? 8 : 4;
}

// Returns the number of vertices. A single one serves them all.
uint64_t feedAttribute(effect::Graph &graph, const ResourceInfo &input,
                       const Attribute &attribute) {
  if (attribute.normalized && attribute.path.empty())
    refuse("only a file's values have a type; give numbers as the shader should see them");
  std::vector<std::byte> packed = packScalars(attribute.values, input.scalar);
  std::string file = attribute.path.empty() ? "" : io::readInput(attribute.path, UINT32_MAX);
  std::span<const std::byte> bytes = packed;
  if (packed.empty())
    bytes = std::as_bytes(std::span(file));

  unsigned declared = std::isdigit(input.type.back()) ? input.type.back() - '0' : 1;
  unsigned components = attribute.components ? attribute.components : declared;
  uint32_t scalarBytes = scalarBytesOf(input.scalar);
  if (attribute.normalized)
    scalarBytes =
        attribute.normalized == ScalarType::Uint8 || attribute.normalized == ScalarType::Int8 ? 1
                                                                                              : 2;
  uint32_t stride = components * scalarBytes;
  if (bytes.empty() || bytes.size() % stride != 0)
    refuse("needs " + counted(components, "value") + " (" + counted(stride, "byte") +
           ") for each vertex, got " +
           (packed.empty() ? counted(bytes.size(), "byte")
                           : counted(attribute.values.size(), "value")));
  graph.passes.back().bindings.push_back(
      {.name = input.name,
       .resource = addBuffer(graph, input.name, bytes),
       .attribute = {components, 0, bytes.size() == stride ? 0 : stride, attribute.normalized,
                     attribute.normalized.has_value(), attribute.isPerInstance}});
  return bytes.size() / stride;
}

// Returns the number of vertices that they need.
uint32_t feedIndices(effect::Graph &graph, const std::string &path) {
  const std::string file = io::readInput(path, 1 << 30);
  if (file.empty() || file.size() % 4 != 0)
    refuse(inQuotes(path) + " must hold 32-bit indices, but has " + counted(file.size(), "byte"));
  effect::Pass &drawn = graph.passes.back();
  drawn.indices = addBuffer(graph, "the indices", std::as_bytes(std::span(file)));
  uint32_t needed = 1;
  for (size_t at = 0; at < file.size(); at += 4) {
    uint32_t index = 0;
    std::memcpy(&index, &file[at], 4);
    drawn.state.primitiveRestart |= index == UINT32_MAX;
    needed = std::max(needed, index + 1);
  }
  return needed;
}

} // namespace

void addGeometry(const WiredPass &pass, const Shader &shader, effect::Graph &graph) {
  using effect::kQuadVertices, effect::Role;
  graph.passes.back().state = pass.state;
  if (shader.program().isCompute && pass.state != DrawState())
    refuse("--blend, --cull, --write-mask, --viewport and --scissor need a fragment shader");
  if (!shader.program().hasVertexShader) {
    if (!pass.attributes.empty() || pass.topology || pass.vertices || pass.instances != 1 ||
        !pass.indices.empty())
      refuse("--attribute, --indices, --topology, --vertices and --instances need a vertex shader");
    return;
  }

  std::optional<uint32_t> count = pass.vertices;
  for (const Attribute &attribute : pass.attributes) {
    const ResourceInfo &input = shader.resource(attribute.name, "--attribute", isAttribute);
    about(shader.subject(input), [&] {
      uint64_t held = feedAttribute(graph, input, attribute);
      if (attribute.isPerInstance) {
        if (held > 1 && held < pass.instances)
          refuse("needs " + counted(pass.instances, "instance") + ", got " + std::to_string(held));
        return;
      }
      if (held > 1 && count && (pass.vertices ? held < *count : held != *count))
        refuse("needs " + std::to_string(*count) + " vertices, got " + std::to_string(held));
      if (held > 1 && !count)
        count = held;
    });
  }

  if (!pass.indices.empty()) {
    const uint32_t needed = feedIndices(graph, pass.indices);
    if (count.value_or(needed) < needed)
      refuse(inQuotes(pass.indices) + " has the index " + std::to_string(needed - 1) +
             ", but the last vertex is " + std::to_string(int64_t{*count} - 1));
    count = count.value_or(needed);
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
  drawn.topology = pass.topology.value_or(isQuad && pass.indices.empty() ? Topology::TriangleStrip
                                                                         : Topology::Triangles);
  drawn.vertices = count.value_or(kQuadVertices);
  drawn.instances = pass.instances;
}

} // namespace glslcl::render::wiring
