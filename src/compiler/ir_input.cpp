// IR text as a source. The back end trusts what sema and the linker promise, so that is checked.
#include "compiler/front.h"

#include "glsl/builtins/builtins.h"
#include "glsl/ir/layout.h"
#include "glsl/ir/text/text.h"

namespace glslcl::compiler {
namespace {

bool isVarying(const ir::Module &module, const ir::Global &global) {
  ir::Space between =
      module.shader.stage == ir::Stage::Vertex ? ir::Space::Output : ir::Space::Input;
  return global.space == between && !global.name.startswith("gl_");
}

} // namespace

std::optional<FrontStage> readIr(const Source &source, Output output, CompileResult &result) {
  if (output == Output::Preprocessed) {
    result.output = source.text;
    return std::nullopt;
  }
  ir::ParseResult parsed = ir::parse(source.text);
  if (!parsed.module) {
    addError(result, source.name, parsed.error, parsed.line, parsed.column);
    return std::nullopt;
  }
  if (std::optional<std::string> fault = ir::verify(*parsed.module)) {
    addError(result, source.name, *fault);
    return std::nullopt;
  }
  if (output != Output::Diagnostics && !parsed.module->entry())
    throw std::runtime_error("there is no function 'main'");

  FrontStage stage{source.name, std::make_unique<glsl::Shader>()};
  stage.drawing.triangles = parsed.module->shader.stage == ir::Stage::Vertex;
  for (const ir::Global *global : parsed.module->globals)
    if (isVarying(*parsed.module, *global))
      stage.drawing.varyingLocations =
          std::max<unsigned>(stage.drawing.varyingLocations,
                             global->decorations.location + ir::locationCount(global->valueType()));
  stage.shader->module = std::move(parsed.module);
  return stage;
}

} // namespace glslcl::compiler
