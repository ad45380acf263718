// GLSL through to OpenCL C. The first line's letters choose the stage (v, f, c, or p for a pair
// that a form feed separates) and Vulkan's dialect (k). Every #include finds the source itself.
#include "check.h"

#include <llvm/ADT/StringExtras.h>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  using namespace glslcl;
  auto [letters, text] = llvm::toStringRef({data, size}).split('\n');
  auto [first, second] = text.split('\f');

  std::vector<Source> sources;
  if (letters.contains('p'))
    sources = {{"a.vert", first.str()}, {"a.frag", second.str()}};
  else
    sources = {{letters.contains('v')   ? "a.vert"
                : letters.contains('f') ? "a.frag"
                                        : "a.comp",
                text.str()}};

  CompileOptions options;
  options.environment = letters.contains('k') ? Environment::Vulkan : Environment::OpenGl;
  options.includer = [&](const IncludeRequest &) { return sources[0]; };
  fuzz::compileAndVerify(sources, options);
  options.output = Output::Preprocessed;
  fuzz::compileOrRefuse(sources, options);
  return 0;
}
