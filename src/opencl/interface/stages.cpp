#include "opencl/interface/stages.h"

namespace glslcl::opencl {

bool isVertexAttribute(ir::Stage stage, const ir::Global &global) {
  return stage == ir::Stage::Vertex && global.space == ir::Space::Input &&
         !ir::subgroupInputOf(global) && ir::vertexInputOf(global) == ir::VertexInput::Attribute;
}

bool isColorOutput(ir::Stage stage, const ir::Global &global) {
  using enum ir::StageOutput;
  bool isColor = llvm::is_contained(std::array{Plain, FragColor, FragData}, ir::outputOf(global));
  return stage == ir::Stage::Fragment && global.space == ir::Space::Output && isColor &&
         global.decorations.index < 1;
}

} // namespace glslcl::opencl
