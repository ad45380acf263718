// SPIR-V as a source. SPIRV-Cross writes it as GLSL, which the front end then compiles.
#pragma once

#include "glsl/ir/ir.h"

#include <glslcl/glslcl.hpp>

namespace glslcl::compiler {

struct Decompiled {
  std::string glsl;
  Stage stage = Stage::Infer;
  std::string entryPoint;
  bool isForOpenGl = false; // it uses something that Vulkan lacks
  // The module's own names, by what `glsl` calls them. GLSL reserves words such as "input".
  std::map<std::string, std::string> names, blockNames;
};

// Takes the entry point of the source's stage, or of several the one named `entryPoint`. Throws
// std::runtime_error.
Decompiled decompile(const Source &source, const std::string &entryPoint, bool isLinked);

// Gives the resources and members of a module that was compiled from `decompiled` their own names.
void restoreNames(ir::Module &module, const Decompiled &decompiled);

// If a source that failed to compile looks like another language, says how to make SPIR-V of it.
std::optional<std::string> adviceOnLanguage(const Source &source);

} // namespace glslcl::compiler
