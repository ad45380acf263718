// What the compiler's fuzz targets share: how to compile a source, and what counts as a fault.
#pragma once

#include "glsl/ir/text/text.h"

#include <glslcl/glslcl.hpp>

#include <cstdio>
#include <cstdlib>

namespace glslcl::fuzz {

[[noreturn]] inline void fail(const std::string &why) {
  std::fprintf(stderr, "fault: %s\n", why.c_str());
  std::abort();
}

inline CompileResult compileOrRefuse(const std::vector<Source> &sources,
                                     const CompileOptions &options) {
  CompileResult result = compile(sources, options);
  for (const Diagnostic &said : result.diagnostics)
    if (said.message.starts_with("internal error"))
      fail(said.rendered);
  return result;
}

inline void checkRoundTrip(const std::string &text) {
  ir::ParseResult parsed = ir::parse(text);
  if (!parsed.module)
    fail("line " + std::to_string(parsed.line) + " of printed IR: " + parsed.error + '\n' + text);
  if (ir::print(*parsed.module) != text)
    fail("printed IR reads back differently:\n" + text);
}

// The length picks one of the back end's four ways, since mutation soon tries the other three.
inline void compileAndVerify(const std::vector<Source> &sources, CompileOptions options) {
  options.verify = true;
  options.output = Output::Ir;
  CompileResult front = compileOrRefuse(sources, options);
  if (!front.succeeded)
    return;
  if (sources.size() == 1)
    checkRoundTrip(front.output);

  constexpr Target kTargets[] = {Target::Portable, Target::Portable, Target::Gpu, Target::Cpu};
  size_t way = sources.back().text.size() % std::size(kTargets);
  options.output = Output::OpenClC;
  options.optimize = way != 0;
  options.target = kTargets[way];
  compileOrRefuse(sources, options);
}

} // namespace glslcl::fuzz
