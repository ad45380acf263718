// Finds the flags that contradict each other, and those that would change nothing.
#include "driver.h"

#include <algorithm>
#include <stdexcept>

namespace glslcl::driver {

void refuseIf(bool wrong, const std::string &why) {
  if (wrong)
    throw std::runtime_error(why);
}

void checkFlags(const Request &request) {
  bool writesRule = request.ruleOnly || request.ruleToo;
  refuseIf(request.inputs.empty(), "no input files");
  refuseIf(std::ranges::count(request.inputs, "-", &Input::path) > 1,
           "stdin can be read only once");
  refuseIf(request.mode == Mode::Link && request.inputs.size() > 2,
           "only a vertex and a fragment shader can be linked into OpenCL C; -c compiles each file "
           "on its own, and --link -fsyntax-only checks more stages together");
  refuseIf(request.links && request.mode == Mode::EachToOpenClC,
           "--link and -c cannot be used together");
  refuseIf(request.ruleOnly && request.ruleToo, "-M and -MD cannot be used together");
  refuseIf(!writesRule && !(request.ruleFile.empty() && request.ruleTarget.empty()),
           "-MF and -MT need -M or -MD");
  refuseIf(request.mode > Mode::EachToOpenClC && !request.reflection.empty(),
           "--reflect describes OpenCL C, which -S, -E, -M and -fsyntax-only do not make");
  refuseIf(request.mode > Mode::EachToOpenClC && !request.header.empty(),
           "--header describes OpenCL C, which -S, -E, -M and -fsyntax-only do not make");
  refuseIf(request.options.host.abi != Abi::Default &&
               !(request.reflection.empty() && request.header.empty()),
           "--reflect and --header describe the default ABI; with --abi, the kernel's own "
           "arguments say it all");
  refuseIf(request.mode > Mode::EachToOpenClC && request.embedding != Embedding::None,
           "-mfmt applies only to OpenCL C");
  refuseIf(!request.options.passes.empty() && request.mode < Mode::EachToIr,
           "--passes needs -S; a kernel needs all the passes");
  refuseIf(!request.options.passes.empty() && request.options.optimize,
           "--passes and -O cannot be used together");
  refuseIf(request.diagnosticsAsJson && !request.options.printAfter.empty(),
           "--print-after and -fdiagnostics-format=json would both write to stderr");
  for (auto [flag, value] : {std::pair{"-o", &request.output},
                             {"--reflect", &request.reflection},
                             {"--header", &request.header},
                             {"-MF", &request.ruleFile},
                             {"-MT", &request.ruleTarget}})
    refuseIf(request.isBatch() && !value->empty(),
             std::string(flag) + " cannot be used with several inputs that are not linked");
}

// These only warn, because a build may pass one set of flags to every step.
std::vector<std::string> idleFlags(const Request &request) {
  const CompileOptions &options = request.options;
  const bool makesKernels = options.output == Output::OpenClC;
  const bool runsPasses = makesKernels || options.output == Output::Ir;
  const struct {
    std::vector<std::string_view> prefixes;
    bool hasEffect;
    const char *when;
  } rules[] = {{{"--fix-", "--abi", "--image-objects", "--subgroups"},
                makesKernels,
                "unless OpenCL C is made"},
               {{"--target"},
                makesKernels || !options.passes.empty(),
                "unless OpenCL C is made or --passes is given"},
               {{"--target"},
                !makesKernels || options.optimize || options.target != Target::Gpu ||
                    request.flags.contains("--subgroups"),
                "without -O"},
               {{"--explain"}, makesKernels && options.optimize, "unless OpenCL C is made with -O"},
               {{"--print-after", "--passes"}, runsPasses, "with -E or -fsyntax-only"},
               {{"--fps"}, makesKernels && options.host.abi != Abi::Default, "without --abi"},
               {{"-o"}, request.mode != Mode::SyntaxOnly || request.ruleToo, "with -fsyntax-only"},
               {{"-MP"}, request.ruleOnly || request.ruleToo, "without -M or -MD"}};
  std::vector<std::string> warnings;
  for (const std::string &flag : request.flags)
    for (const auto &rule : rules)
      for (const std::string_view prefix : rule.prefixes)
        if (!rule.hasEffect && (prefix.ends_with('-') ? flag.starts_with(prefix) : flag == prefix))
          warnings.push_back(flag + " has no effect " + rule.when);
  return warnings;
}

} // namespace glslcl::driver
