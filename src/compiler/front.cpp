// Runs the GLSL front end and the linker, and carries their messages over to the public types.
#include "compiler/front.h"

#include "compiler/spirv.h"
#include "glsl/builtins/builtins.h"
#include "glsl/ir/text/text.h"
#include "glsl/link/link.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/ErrorHandling.h>

#include <mutex>

namespace glslcl::compiler {
namespace {

std::optional<ir::Stage> irStage(Stage stage) {
  if (stage == Stage::Infer)
    return std::nullopt;
  static_assert(static_cast<int>(Stage::Geometry) - 1 == static_cast<int>(ir::Stage::Geometry));
  return static_cast<ir::Stage>(static_cast<int>(stage) - 1);
}

glsl::IncludeResult include(const Includer &includer, const glsl::IncludeRequest &request) {
  try {
    std::optional<Source> header =
        includer({request.name.str(), request.includer.str(), request.isAngled});
    if (!header)
      return {};
    return {header->name.empty() ? request.name.str() : header->name, std::move(header->text)};
  } catch (const std::exception &error) {
    return {"", error.what()};
  }
}

bool isVertexSource(const Source &source) {
  const std::string name = llvm::StringRef(source.name).lower();
  return source.stage == Stage::Infer ? name.ends_with(".vert") || name.ends_with(".vert.glsl")
                                      : source.stage == Stage::Vertex;
}

// Whether this is a limit that glslc's files may set: a gl_Max* constant, or a limit of a stage
// that glslcl lacks.
bool isLimitOfGlslc(std::string_view name) {
  if (name.starts_with("MaxComputeWorkGroupCount") && name.size() == 25)
    name.remove_suffix(1);
  return name.starts_with("MaxMesh") || name.starts_with("MaxTask") ||
         name == "MaxDualSourceDrawBuffersEXT" ||
         glsl::isBuiltinConstant("gl_" + std::string(name));
}

glsl::WorkGroupLimits workGroupLimitsOf(const CompileOptions &options) {
  constexpr int kMost = 65536; // so that the product of three sizes cannot overflow
  glsl::WorkGroupLimits limits;
  for (const auto &[name, value] : options.limits) {
    std::map<std::string, int *> named = namedLimits(limits);
    if (!named.contains(name) && isLimitOfGlslc(name))
      continue;
    if (!named.contains(name))
      throw std::invalid_argument("'" + name + "' is not a limit that can be changed; those are " +
                                  llvm::join(llvm::make_first_range(named), ", "));
    if (value < 1 || value > kMost)
      throw std::invalid_argument("'" + name + "' must be from 1 to " + std::to_string(kMost));
    *named[name] = value;
  }
  return limits;
}

glsl::Options frontOptions(const Source &source, const CompileOptions &options) {
  glsl::Options front;
  front.stage = irStage(source.stage);
  front.forcedVersion = options.version;
  front.defaultVersion = options.defaultVersion;
  front.vulkan = options.environment == Environment::Vulkan;
  front.workGroup = workGroupLimitsOf(options);
  front.defines = options.macros;
  if (options.includer)
    front.include = [&](const auto &request) { return include(options.includer, request); };
  front.hideWarnings = options.suppressWarnings;
  front.warningsAreErrors = options.warningsAsErrors;
  for (const std::string &flag : options.warnings)
    front.warnings.apply(flag);
  front.requireMain = options.output != Output::Diagnostics;
  front.allowLibrary = options.output == Output::Ir;
  front.specializations = options.specialization;
  if (!isVertexSource(source)) {
    front.prologue = options.prologue;
    front.epilogue = options.epilogue;
  }
  return front;
}

// The options that change a source's text do not apply to GLSL that SPIRV-Cross wrote.
FrontStage compileSpirv(const std::string &name, const Decompiled &decompiled,
                        const CompileOptions &options, bool isForOpenGl) {
  FrontStage stage{name, std::make_unique<glsl::Shader>(), {}, decompiled.entryPoint};
  if (options.output == Output::Preprocessed) {
    stage.shader->preprocessed = decompiled.glsl;
    return stage;
  }
  stage.shader = glsl::compile(name, decompiled.glsl,
                               {.stage = irStage(decompiled.stage),
                                .vulkan = !isForOpenGl,
                                .workGroup = workGroupLimitsOf(options),
                                .hideWarnings = true,
                                .specializations = options.specialization});
  if (stage.shader->module)
    restoreNames(*stage.shader->module, decompiled);
  return stage;
}

std::vector<FrontStage> compileEach(const std::vector<Source> &sources,
                                    const CompileOptions &options, CompileResult &result) {
  std::map<const Source *, Decompiled> modules;
  bool isForOpenGl = false; // one stage may be all that shows it
  for (const Source &source : sources) {
    try {
      if (isSpirv(source.text))
        isForOpenGl |=
            (modules[&source] = decompile(source, options.kernelName, sources.size() > 1))
                .isForOpenGl;
    } catch (const std::runtime_error &error) {
      addError(result, source.name, error.what());
      return {};
    }
  }
  std::vector<FrontStage> stages;
  auto *run = options.output == Output::Preprocessed ? glsl::preprocess : glsl::compile;
  for (const Source &source : sources) {
    if (modules.contains(&source)) {
      stages.push_back(compileSpirv(source.name, modules[&source], options, isForOpenGl));
      continue;
    }
    stages.push_back({source.name, run(source.name, source.text, frontOptions(source, options))});
    if (!stages.back().shader->diagnostics.hasErrors())
      continue;
    if (const std::optional<std::string> advice = adviceOnLanguage(source)) {
      addError(result, source.name, *advice);
      return {};
    }
  }
  return stages;
}

void collect(const std::vector<FrontStage> &stages, CompileResult &result) {
  llvm::StringSet<> included;
  for (const FrontStage &stage : stages) {
    for (const glsl::Diagnostic &said : stage.shader->diagnostics.all())
      result.diagnostics.push_back({static_cast<Severity>(said.severity), said.file, said.line,
                                    said.column, said.message, said.rendered});
    for (const std::string &name : stage.shader->includedFiles)
      if (included.insert(name).second)
        result.includes.push_back(name);
    result.output += stage.shader->preprocessed;
  }
}

ir::Stage stageOf(const FrontStage &stage) { return stage.shader->module->shader.stage; }

void linkStages(std::vector<FrontStage> &stages, CompileResult &result) {
  llvm::stable_sort(stages, [](const FrontStage &a, const FrontStage &b) {
    return glsl::pipelineOrder(stageOf(a)) < glsl::pipelineOrder(stageOf(b));
  });
  for (size_t i = 1; i < stages.size(); ++i) {
    const ir::Stage earlier = stageOf(stages[i - 1]), later = stageOf(stages[i]);
    if (earlier == later || later == ir::Stage::Compute || stageOf(stages[0]) != ir::Stage::Vertex)
      return addError(
          result, stages[i].name,
          "this " + std::string(glsl::stageName(later)) + " shader cannot be linked with the " +
              std::string(glsl::stageName(earlier)) + " shader '" + stages[i - 1].name +
              (ir::hasKernel(earlier) && ir::hasKernel(later)
                   ? "'; a pair is a vertex and a fragment shader"
                   : "'; a program is a vertex shader and at most one of each later stage"));
  }
  std::vector<glsl::Shader *> shaders(stages.size());
  llvm::transform(stages, shaders.begin(), [](FrontStage &stage) { return stage.shader.get(); });
  std::optional<unsigned> locations = glsl::link(shaders);
  for (FrontStage &stage : stages)
    stage.drawing = {stageOf(stages[0]) == ir::Stage::Vertex, locations.value_or(0)};
}

// Reports the first stage that cannot give what `options` ask for.
bool canGiveOutput(llvm::ArrayRef<FrontStage> stages, const CompileOptions &options,
                   CompileResult &result) {
  const auto *stage =
      llvm::find_if(stages, [](const FrontStage &each) { return !ir::hasKernel(stageOf(each)); });
  if (options.output != Output::OpenClC || stage == stages.end())
    return true;
  addError(result, stage->name,
           "a " + std::string(glsl::stageName(stageOf(*stage))) +
               " shader cannot become OpenCL C; it can only be checked (-fsyntax-only) or written "
               "as IR (-S)");
  return false;
}

void addMessage(CompileResult &result, Severity severity, const std::string &file,
                const std::string &message, unsigned line = 0, unsigned column = 0) {
  constexpr const char *kWords[] = {": note: ", ": warning: ", ": error: "};
  std::string place = file.empty() ? "glslcl" : file;
  if (line)
    place += ':' + std::to_string(line) + ':' + std::to_string(column);
  llvm::StringRef text = llvm::StringRef(message).rtrim('\n');
  result.diagnostics.push_back({severity, file, line, column, text.split('\n').first.str(),
                                place + kWords[static_cast<int>(severity)] + text.str() + '\n'});
}

void checkRequest(const std::vector<Source> &sources, const CompileOptions &options) {
  constexpr size_t kStagesOfADraw = 5;
  if (sources.empty() || sources.size() > kStagesOfADraw)
    throw std::invalid_argument("a program is one shader, or the stages of one draw; " +
                                std::to_string(sources.size()) + " sources were given");
  if (sources.size() > 1 &&
      llvm::any_of(sources, [](const Source &each) { return each.language == Language::Ir; }))
    throw std::invalid_argument("IR text cannot be linked with another source");
  languageOf(options, Stage::Infer);
}

} // namespace

std::map<std::string, int *> namedLimits(glsl::WorkGroupLimits &limits) {
  return {{"MaxComputeWorkGroupSizeX", &limits.size[0]},
          {"MaxComputeWorkGroupSizeY", &limits.size[1]},
          {"MaxComputeWorkGroupSizeZ", &limits.size[2]},
          {"MaxComputeWorkGroupInvocations", &limits.invocations},
          {"MaxUnsizedArrayLength", &limits.unsizedArrayLength}};
}

glsl::Language languageOf(const CompileOptions &options, Stage stage) {
  glsl::Language language;
  language.version = 460;
  language.stage = irStage(stage).value_or(ir::Stage::Compute);
  language.vulkan = options.environment == Environment::Vulkan;
  language.workGroup = workGroupLimitsOf(options);
  llvm::StringRef profile = options.version;
  if (profile.empty())
    return language;

  bool hasNumber = !profile.consumeInteger(10, language.version);
  profile = profile.ltrim();
  if (profile == "es" || language.version == 100)
    language.profile = glsl::Profile::Es;
  else if (profile == "compatibility")
    language.profile = glsl::Profile::Compatibility;
  bool hasKnownProfile =
      profile.empty() || profile == "core" || profile == "compatibility" || profile == "es";
  if (!hasNumber || !hasKnownProfile || !language.isKnownVersion())
    throw std::invalid_argument("'" + options.version +
                                "' is not a version of GLSL, such as 420, 330core or 310es");
  return language;
}

std::vector<FrontStage> runFront(const std::vector<Source> &sources, const CompileOptions &options,
                                 CompileResult &result) {
  checkRequest(sources, options);
  std::vector<FrontStage> stages;
  if (sources[0].language == Language::Ir) {
    if (std::optional<FrontStage> stage = readIr(sources[0], options, result))
      stages.push_back(std::move(*stage));
    if (!canGiveOutput(stages, options, result))
      stages.clear();
    return stages;
  }

  stages = compileEach(sources, options, result);
  bool haveModules = !stages.empty() && llvm::all_of(stages, [](const FrontStage &stage) {
    return stage.shader->module != nullptr;
  });
  if (haveModules && (options.output != Output::Diagnostics || stages.size() > 1) &&
      canGiveOutput(stages, options, result))
    linkStages(stages, result);
  collect(stages, result);
  for (const auto &[source, stage] : llvm::zip(sources, stages))
    if (isSpirv(source.text) && !haveModules && stage.shader->diagnostics.hasErrors())
      addMessage(result, Severity::Note, source.name,
                 "those lines are in the GLSL that spirv-cross makes of this SPIR-V, which "
                 "'glslcl -E' prints");
  if (!haveModules || hasErrors(result))
    return {};

  if (options.verify)
    for (const FrontStage &stage : stages)
      if (std::optional<std::string> fault = ir::verify(*stage.shader->module))
        throw std::logic_error("the front end made invalid IR: " + *fault);
  return stages;
}

void addError(CompileResult &result, const std::string &file, const std::string &message,
              unsigned line, unsigned column) {
  addMessage(result, Severity::Error, file, message, line, column);
}

void addWarning(CompileResult &result, const CompileOptions &options, const std::string &file,
                const std::string &message) {
  if (!options.suppressWarnings)
    addMessage(result, options.warningsAsErrors ? Severity::Error : Severity::Warning, file,
               message);
}

bool hasErrors(const CompileResult &result) {
  return llvm::any_of(result.diagnostics,
                      [](const Diagnostic &said) { return said.severity == Severity::Error; });
}

CompileResult guarded(const std::vector<Source> &sources,
                      llvm::function_ref<void(CompileResult &)> work) {
  // LLVM's containers would abort when memory runs out, so make them throw. The handler belongs to
  // our private copy of LLVM, and does not affect the host.
  static std::once_flag installed;
  std::call_once(installed, [] {
    llvm::install_bad_alloc_error_handler(
        [](void *, const char *, bool) { throw std::bad_alloc(); });
  });
  CompileResult result;
  std::string file = sources.empty() ? "" : sources.back().name;
  try {
    work(result);
  } catch (const std::bad_alloc &) {
    addError(result, file, "out of memory");
  } catch (const std::invalid_argument &error) {
    addError(result, "", error.what());
  } catch (const std::logic_error &error) {
    addError(result, file, std::string("internal error: ") + error.what());
  } catch (const std::exception &error) {
    addError(result, file, error.what());
  }
  result.succeeded = !hasErrors(result);
  if (!result.succeeded) {
    result.output.clear();
    result.reflection.clear();
    result.header.clear();
  }
  return result;
}

} // namespace glslcl::compiler
