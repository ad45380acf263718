// Turns sources and the public options into linked modules.
#pragma once

#include "compiler/program.h"
#include "glsl/frontend.h"

namespace glslcl::compiler {

struct FrontStage {
  std::string name;
  std::unique_ptr<glsl::Shader> shader; // IR text fills only its module
  opencl::Drawing drawing;
  std::string entryPoint = "main"; // SPIR-V may give it another name
};

// Runs as much of the front end as options.output needs. Adds to the result's diagnostics and
// includes, and to its output when preprocessing. Returns no stages after an error. A vertex stage
// comes first.
std::vector<FrontStage> runFront(const std::vector<Source> &sources, const CompileOptions &options,
                                 CompileResult &result);

// Parses, verifies, and refuses what the GLSL front end could not have made.
std::optional<FrontStage> readIr(const Source &source, const CompileOptions &options,
                                 CompileResult &result);

// What `options` ask for, or the newest desktop GLSL. Throws std::invalid_argument.
glsl::Language languageOf(const CompileOptions &options, Stage stage);

std::map<std::string, int *> namedLimits(glsl::WorkGroupLimits &limits);

void addError(CompileResult &result, const std::string &file, const std::string &message,
              unsigned line = 0, unsigned column = 0);
// About the whole file. `options` may hide it, or make it an error.
void addWarning(CompileResult &result, const CompileOptions &options, const std::string &file,
                const std::string &message);
bool hasErrors(const CompileResult &result);
// Runs `work`, and turns what it throws into an error about the last source.
CompileResult guarded(const std::vector<Source> &sources,
                      llvm::function_ref<void(CompileResult &)> work);

} // namespace glslcl::compiler
