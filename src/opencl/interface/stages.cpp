#include "opencl/interface/stages.h"

namespace glslcl::opencl {

constexpr std::pair<llvm::StringLiteral, VertexValue> kVertexValues[] = {
    {"gl_VertexID", VertexValue::Vertex},
    {"gl_VertexIndex", VertexValue::Vertex},
    {"gl_InstanceID", VertexValue::Instance},
    {"gl_InstanceIndex", VertexValue::Instance},
    {"gl_BaseVertex", VertexValue::FirstVertex},
    {"gl_BaseInstance", VertexValue::Zero},
    {"gl_DrawID", VertexValue::Zero},
};

std::optional<VertexValue> vertexValueNamed(llvm::StringRef name) {
  name.consume_back("ARB");
  for (auto [known, value] : kVertexValues)
    if (known == name)
      return value;
  return std::nullopt;
}

bool isVertexAttribute(ir::Stage stage, const ir::Global &global) {
  return stage == ir::Stage::Vertex && global.space == ir::Space::Input &&
         !vertexValueNamed(global.name);
}

bool isColorOutput(ir::Stage stage, const ir::Global &global) {
  bool isColor = !std::string_view(global.name).starts_with("gl_") ||
                 global.name == "gl_FragColor" || global.name == "gl_FragData";
  return stage == ir::Stage::Fragment && global.space == ir::Space::Output && isColor &&
         global.decorations.index < 1;
}

} // namespace glslcl::opencl
