// Finds the one pass that an effect comes down to, and says in the compiler's options what the
// executor would have set for it.
#pragma once

#include <glslcl/graph.hpp>

namespace glslcl::driver {

struct SinglePass {
  std::vector<Source> sources;
  CompileOptions options;
  std::vector<std::string> warnings;
};

// The fixed uniforms of `options` set the effect's parameters. Throws std::runtime_error with the
// reason if one kernel cannot be the effect.
SinglePass singlePassOf(effect::Graph graph, const CompileOptions &options, double framesPerSecond);

} // namespace glslcl::driver
