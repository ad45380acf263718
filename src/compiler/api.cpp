// The public C++ API.
#include "compiler/abi.h"
#include "compiler/c_header.h"
#include "compiler/fixed.h"
#include "compiler/front.h"
#include "compiler/image_objects.h"
#include "compiler/passes.h"
#include "compiler/reflection.h"
#include "glsl/builtins/builtins.h"
#include "glsl/ir/passes/passes.h"
#include "glsl/ir/text/text.h"
#include "glsl/ir/text/vocabulary.h"
#include "opencl/convolution/recognize.h"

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
  std::vector<llvm::StringRef> passesRun;
  for (const FrontStage &stage : stages) {
    ir::Module &module = *stage.shader->module;
    const auto show = [&](llvm::StringRef pass) {
      if (!llvm::is_contained(passesRun, pass))
        passesRun.push_back(pass);
      if (options.printAfter == pass || options.printAfter == "all")
        result.passes += "// After " + pass.str() + ":\n" + ir::print(module) + '\n';
    };
    const ir::OptimizeOptions watching{.verify = options.verify, .afterPass = show};
    if (!options.passes.empty())
      compiler::runPasses(module, options.passes, static_cast<opencl::Target>(options.target),
                          watching);
    else if (options.optimize)
      ir::optimize(module, watching);
    result.output += ir::print(module);
  }
  if (!options.printAfter.empty() && result.passes.empty())
    throw std::invalid_argument(
        passesRun.empty() ? "no pass runs before IR is written, unless -O or --passes is given"
                          : "no pass named '" + options.printAfter +
                                "' ran; these did: " + llvm::join(passesRun, ", "));
}

std::string kernelNameOf(const std::vector<FrontStage> &stages, const CompileOptions &options) {
  const bool keepsEntryPoint = stages.size() == 1 && stages[0].entryPoint != "main" &&
                               options.kernelName == CompileOptions().kernelName;
  std::string name = keepsEntryPoint ? stages[0].entryPoint : options.kernelName;
  checkKernelName(name);
  return name;
}

// The kernel that compile() writes is always the shader's own code, since a convolution holds only
// for the sizes and samplers of one launch.
void remarkOnConvolution(const FrontStage &stage, CompileResult &result) {
  namespace conv = opencl::conv;
  ir::Module &module = *stage.shader->module;
  if (!conv::mayBeLayer(module))
    return;
  const std::string text = ir::print(module);
  const opencl::Interface interface = opencl::describe(module, stage.drawing);
  if (const auto found = conv::recognize(conv::plainLaunch(text, interface, {48, 24})).convolution)
    result.remarks.push_back("it is a " + conv::summaryOf(*found) +
                             ", which gets a tuned kernel when it runs as an effect");
}

void emitKernels(const std::vector<FrontStage> &stages, const CompileOptions &options,
                 CompileResult &result) {
  const std::string kernelName = kernelNameOf(stages, options);
  std::vector<opencl::Kernel> kernels;
  compiler::Fixer fixer(options.fixed);
  const bool isHosted = options.host.abi != Abi::Default;
  bool hasObjects = isHosted;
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
    back.name = kernelName;
    if (stages.size() > 1)
      back.name += '_' + std::string(glsl::stageName(module.shader.stage));
    back.drawing = stage.drawing;
    if (options.optimize && stages.size() == 1)
      remarkOnConvolution(stage, result);
    if (isHosted)
      compiler::loosenUniforms(module);
    back.known = fixer.apply(module, stage.drawing);
    opencl::HostedKernel hosted;
    if (isHosted) {
      hosted = compiler::fitToHost(module, options.host, back.known);
      back.hosted = &hosted;
    } else if (options.host.imageObjects) {
      compiler::promiseImageObjects(module, stage.drawing, back.known);
      hasObjects |= !back.known.imageObjects.empty();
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
  if (options.host.imageObjects && !hasObjects)
    compiler::addWarning(result, options, stages.back().name,
                         "no picture can be an image2d_t: that needs a sampler2D without mipmaps, "
                         "or an image2D or an output that is only read or only written");
  if (options.header)
    result.header = compiler::cHeader(kernels);
  if (options.reflect && !isHosted)
    result.reflection = compiler::reflect(stages, kernels);
}

} // namespace

CompileResult compile(const std::vector<Source> &sources, const CompileOptions &options) {
  return compiler::guarded(sources, [&](CompileResult &result) {
    std::vector<FrontStage> stages = compiler::runFront(sources, options, result);
    if (options.output == Output::Ir && !stages.empty())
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
