// Joins the preprocessor, the parser and sema, and settles the shader's stage.
#include "glsl/frontend.h"

#include "glsl/ir/limits.h"
#include "glsl/parse/parse.h"
#include "glsl/sema/sema.h"

namespace glslcl::glsl {
namespace {

struct StageRow {
  llvm::StringLiteral pragma, extension, description;
  std::optional<Stage> stage;
};

constexpr StageRow kStageRows[] = {
    {"vertex", "vert", "", Stage::Vertex},
    {"fragment", "frag", "", Stage::Fragment},
    {"compute", "comp", "", Stage::Compute},
    {"geometry", "geom", "", Stage::Geometry},
    {"tesscontrol", "tesc", "", Stage::TessControl},
    {"tesseval", "tese", "", Stage::TessEvaluation},
    {"task", "task", "task"},
    {"mesh", "mesh", "mesh"},
    {"raygen", "rgen", "ray generation"},
    {"anyhit", "rahit", "any-hit"},
    {"closest", "rchit", "closest-hit"},
    {"miss", "rmiss", "miss"},
    {"intersect", "rint", "intersection"},
    {"callable", "rcall", "callable"},
};

std::optional<Stage> chooseStage(const Options &options, const Token &pragma, Shader &shader) {
  if (options.stage)
    return options.stage;
  llvm::StringRef file = shader.sources.mainName;
  file.consume_back_insensitive(".glsl");
  const llvm::StringRef extension = file.rsplit('.').second;
  const StageRow *row = llvm::find_if(kStageRows, [&](const StageRow &each) {
    return pragma.name ? pragma.isWord(each.pragma) : extension.equals_insensitive(each.extension);
  });

  Diagnostics &diags = shader.diagnostics;
  if (row != std::end(kStageRows) && !row->stage)
    diags.report(Diag::UnsupportedStage, pragma.range, row->description);
  else if (row != std::end(kStageRows))
    return row->stage;
  else if (pragma.name)
    diags.report(Diag::UnknownStage, pragma.range, pragma.text());
  else if (options.defaultStage)
    return options.defaultStage;
  else
    diags.report(Diag::NoStage, {});
  return std::nullopt;
}

std::unique_ptr<Shader> newShader(llvm::StringRef name, const Options &options) {
  auto shader = std::make_unique<Shader>();
  shader->sources.mainName = name.str();
  shader->isVulkan = options.vulkan;
  shader->diagnostics.hideWarnings = options.hideWarnings;
  shader->diagnostics.warningsAreErrors = options.warningsAreErrors;
  shader->diagnostics.choices = options.warnings;
  return shader;
}

void translate(Shader &shader, ir::Module &module, llvm::StringRef text, const Options &options) {
  Preprocessor preprocessor(shader, options, text);
  preprocessor.readHeader();
  Language &language = preprocessor.language;
  language.workGroup = options.workGroup;
  shader.version = language.version;
  shader.isEs = language.isEs();
  const std::optional<Stage> stage = chooseStage(options, preprocessor.stagePragma, shader);
  if (!stage)
    return;
  language.stage = *stage;
  Sema sema(shader, module, language, options,
            std::bind_front(&Preprocessor::noteUse, &preprocessor));
  if (parse(preprocessor, module, shader.diagnostics,
            [&](const ast::Decl &decl) { sema.declare(decl); }))
    sema.finish(preprocessor.invariantAll);
}

} // namespace

std::unique_ptr<Shader> compile(llvm::StringRef name, llvm::StringRef text,
                                const Options &options) {
  std::unique_ptr<Shader> shader = newShader(name, options);
  auto module = std::make_unique<ir::Module>();
  try {
    translate(*shader, *module, text, options);
  } catch (const ir::LimitError &error) {
    shader->diagnostics.report(Diag::IrLimit, {}, error.what());
  }
  if (shader->diagnostics.hasErrors()) {
    shader->globals.clear();
    shader->subroutineUniforms.clear();
    shader->specializationConstants.clear();
  } else {
    shader->module = std::move(module);
  }
  return shader;
}

std::unique_ptr<Shader> preprocess(llvm::StringRef name, llvm::StringRef text,
                                   const Options &options) {
  std::unique_ptr<Shader> shader = newShader(name, options);
  Preprocessor preprocessor(*shader, options, text);
  shader->preprocessed = printPreprocessed(preprocessor, shader->sources, shader->diagnostics);
  shader->version = preprocessor.language.version;
  shader->isEs = preprocessor.language.isEs();
  return shader;
}

} // namespace glslcl::glsl
