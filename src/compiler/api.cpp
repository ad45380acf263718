// The public C++ API.
#include "compiler/abi.h"
#include "compiler/c_header.h"
#include "compiler/fixed.h"
#include "compiler/front.h"
#include "compiler/reflection.h"
#include "glsl/builtins/builtins.h"
#include "glsl/ir/passes/passes.h"
#include "glsl/ir/text/text.h"
#include "glsl/ir/text/vocabulary.h"

#include <cstring>

namespace glslcl {
namespace {

using compiler::FrontStage;

void checkKernelName(const std::string &name) {
  if (name.empty() || llvm::isDigit(name[0]) ||
      !llvm::all_of(name, ir::vocabulary::isWordCharacter))
    throw std::invalid_argument("the kernel's name '" + name + "' is not an identifier");
  if (name == "main")
    throw std::invalid_argument("OpenCL C does not allow a kernel named 'main'");
}

void emitIr(const std::vector<FrontStage> &stages, const CompileOptions &options,
            CompileResult &result) {
  for (const FrontStage &stage : stages) {
    if (options.optimize)
      ir::optimize(*stage.shader->module);
    result.output += ir::print(*stage.shader->module);
  }
}

void emitKernels(const std::vector<FrontStage> &stages, const CompileOptions &options,
                 CompileResult &result) {
  checkKernelName(options.kernelName);
  std::vector<opencl::Kernel> kernels;
  compiler::Fixer fixer(options.fixed);
  const bool isHosted = options.host.abi != Abi::Default;
  if (isHosted && options.header)
    throw std::invalid_argument(
        "only the default ABI has a parameter block for a header to describe");
  for (const FrontStage &stage : stages) {
    ir::Module &module = *stage.shader->module;
    if (options.lineDirectives)
      module.locate = [&](uint32_t position) {
        const glsl::Position at = stage.shader->sources.locateLine(position);
        return ir::SourceLine{at.name, at.line};
      };
    opencl::KernelOptions back;
    back.optimize = options.optimize;
    back.target = static_cast<opencl::Target>(options.target);
    back.verify = options.verify;
    back.subgroupSize = options.subgroupSize;
    back.hasWarps = options.subgroupsAreWarps;
    back.printAfter = options.printAfter;
    back.name = options.kernelName;
    if (stages.size() > 1)
      back.name += '_' + std::string(glsl::stageName(module.shader.stage));
    back.drawing = stage.drawing;
    if (isHosted)
      compiler::loosenUniforms(module);
    back.known = fixer.apply(module, stage.drawing);
    opencl::HostedKernel hosted;
    if (isHosted) {
      hosted = compiler::fitToHost(module, options.host, back.known);
      back.hosted = &hosted;
    }
    opencl::Kernel &kernel = kernels.emplace_back(opencl::generateKernel(module, back));
    // The block must hold the fixed values too, because the kernel still reads them from there when
    // it indexes them with a variable.
    for (const auto &[offset, word] : back.known.words)
      std::memcpy(&kernel.interface.parameters[offset], &word, sizeof word);
    if (isHosted)
      kernel.source.insert(kernel.source.find('\n') + 1,
                           compiler::usageOf(kernel, hosted, options.host.abi));
    result.output += kernel.source;
    result.passes += kernel.passes;
    llvm::append_range(result.remarks, kernel.remarks);
  }
  fixer.checkAllNamesFound();
  if (options.header)
    result.header = compiler::cHeader(kernels);
  if (options.reflect && !isHosted)
    result.reflection = compiler::reflect(stages, kernels);
}

} // namespace

CompileResult compile(const std::vector<Source> &sources, const CompileOptions &options) {
  return compiler::guarded(sources, [&](CompileResult &result) {
    std::vector<FrontStage> stages = compiler::runFront(sources, options, result);
    if (options.output == Output::Ir)
      emitIr(stages, options, result);
    if (options.output == Output::OpenClC && !stages.empty())
      emitKernels(stages, options, result);
  });
}

CompileResult listBuiltins(Stage stage, const CompileOptions &options) {
  return compiler::guarded({}, [&](CompileResult &result) {
    ir::Module module;
    glsl::Language language = compiler::languageOf(options, stage);
    for (const std::string &prototype : glsl::Builtins(module, language).prototypes())
      result.output += prototype + '\n';
  });
}

std::map<std::string, int> limits() {
  glsl::WorkGroupLimits defaults;
  std::map<std::string, int> values;
  for (const auto &[name, value] : compiler::namedLimits(defaults))
    values[name] = *value;
  return values;
}

const char *version() { return GLSLCL_VERSION; }

} // namespace glslcl
