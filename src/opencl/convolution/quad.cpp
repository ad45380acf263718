// Traces a vertex shader at each of its four vertices. The uniforms that may change are unknown to
// a trace, so its answer holds for every frame.
#include "opencl/convolution/trace.h"
#include "opencl/interface/stages.h"

#include <cmath>

namespace glslcl::opencl::conv {
namespace {

struct Corner {
  std::array<double, 4> position = {};
  std::map<unsigned, double> varyings; // the known ones, as in Ramps
};

Corner traceCorner(ir::Module &module, const Bindings &bindings) {
  Terms terms(module, {1, 1, 1, 1}, bindings.images);
  const Trace traced = trace(module, bindings, terms);
  if (!traced.stores.empty())
    throw Mismatch{"its vertex shader stores texels"};
  Corner corner;
  for (const auto &[global, leaves] : traced.outputs) {
    const ir::StageOutput kind = ir::outputOf(*global);
    if (kind == ir::StageOutput::ClipDistance || kind == ir::StageOutput::CullDistance)
      throw Mismatch{"its vertex shader clips"};
    for (unsigned index = 0; kind == ir::StageOutput::Position && index < 4; ++index)
      corner.position[index] = terms.numberOf(leaves[index]).value_or(2);
    if (global->decorations.location < 0)
      continue;
    const Id *next = leaves.begin();
    for (const ir::InterfaceLeaf &leaf : ir::interfaceLeaves(*global))
      for (unsigned index = 0; index < leaf.type->count(); ++index)
        if (const std::optional<double> value = terms.numberOf(*next++); value && !isFlat(leaf))
          corner.varyings[4 * leaf.location + leaf.component + index] = *value;
  }
  return corner;
}

} // namespace

Ramps traceQuad(const KnownLaunch &launch) {
  const KnownStage &stage = launch.vertexShader.value();
  const std::unique_ptr<ir::Module> module = moduleToTrace(stage, [](auto &) { return true; });
  Bindings bindings(stage);
  std::map<unsigned, Corner> corners; // bit 0 is set on the right, and bit 1 at the top
  std::array<unsigned, 4> order = {};
  for (unsigned vertex = 0; vertex < 4; ++vertex) {
    bindings.attributes = launch.vertices[vertex];
    Corner corner = traceCorner(*module, bindings);
    const auto [x, y, z, w] = corner.position;
    order[vertex] = unsigned{x > 0} + 2 * unsigned{y > 0};
    if (std::abs(x) == 1 && std::abs(y) == 1 && z >= 0 && z <= 1 && w == 1)
      corners[order[vertex]] = std::move(corner);
  }
  if (corners.size() < 4 || (order[1] ^ order[2]) != 3)
    throw Mismatch{"it draws no fixed quad over its viewport"};
  Ramps ramps;
  for (const auto &[slot, first] : corners[0].varyings) {
    const auto at = [&, slot = slot](unsigned corner) {
      return corners[corner].varyings.try_emplace(slot, NAN).first->second;
    };
    if (at(2) == first && at(1) == at(3))
      ramps[slot] = {0, first, at(3)};
    else if (at(1) == first && at(2) == at(3))
      ramps[slot] = {1, first, at(3)};
  }
  return ramps;
}

} // namespace glslcl::opencl::conv
