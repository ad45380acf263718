// What the front end is told about a shader, and what it finds out.
#pragma once

#include "glsl/builtins/language.h"
#include "glsl/source/diagnostics.h"

#include <functional>
#include <map>

namespace glslcl::glsl {

struct IncludeRequest {
  llvm::StringRef name;     // as written between the quotes or brackets
  llvm::StringRef includer; // the resolved name of the file that asks
  bool isAngled;
  unsigned depth; // 1 for the main file's includes
};

struct IncludeResult {
  std::string name; // resolved; empty on failure. `#pragma once` compares these
  std::string text; // on failure, the reason, if there is more to say than "not found"
};

struct Options {
  // The stage is `stage`, else what `#pragma shader_stage` says, else the file name's extension
  // (such as .vert or .comp, in any case, perhaps followed by .glsl), else `defaultStage`.
  std::optional<ir::Stage> stage, defaultStage;
  // Both as after `#version`, with or without the space: "450", "310es", "150 compatibility".
  std::string forcedVersion;  // overrides the directive
  std::string defaultVersion; // for a source without one; 110 if empty (450 for Vulkan)
  bool vulkan = false;
  WorkGroupLimits workGroup;
  std::vector<std::pair<std::string, std::string>> defines; // name or name(params), and body
  std::function<IncludeResult(const IncludeRequest &)> include;
  bool hideWarnings = false;
  bool warningsAreErrors = false;
  WarningChoices warnings;
  bool requireMain = true;   // and a body for every function that main can reach
  bool allowLibrary = false; // then `main` may be missing, and every function counts as reached
  // By constant_id. A double holds every int, uint, float and bool exactly.
  std::map<uint32_t, double> specializations;
  // Compiled around the source, which keeps its own line numbers. The prologue comes after the
  // source's leading directives `#version` and `#extension`, and has no `#version` of its own.
  std::string prologue, epilogue;
};

// What the linker needs to know of an input, output, uniform or block beyond its ir::Global.
struct GlobalInfo {
  SourceRange range; // of the name; of the first use for a built-in that is not redeclared
  bool isRead = false, isWritten = false; // statically, anywhere in the shader
  bool isBuiltin = false;
  bool isRedeclared = false; // a built-in
  bool isInvariant = false, isCentroid = false, isSample = false;
  bool isImplicitlySized = false; // an array that took its length from its uses
  bool isPushConstant = false;
  bool isPerVertex = false; // an input or output whose outermost index chooses a vertex
  Precision precision = Precision::None; // in GLSL ES; explicit or by default
  // Locations, bindings and offsets in ir::Decorations are the explicit ones, and -1 otherwise.
  // Only an atomic counter's offset is always filled in.

  bool isUsed() const { return isRead || isWritten; }
};

// A subroutine uniform is a uint uniform, or an array of them, that holds a function's index.
struct SubroutineUniform {
  ir::Global *global;
  std::vector<std::pair<std::string, unsigned>> functions; // those that fit, with their indices
};

struct SpecializationConstant {
  std::string name;
  uint32_t id;
  ir::Constant *value; // after Options::specializations
};

struct Shader {
  Sources sources;
  Diagnostics diagnostics{sources};
  std::vector<std::string> includedFiles; // resolved names, each once, in the order first seen
  std::string preprocessed;               // only from preprocess()

  unsigned version = 110;
  bool isEs = false, isVulkan = false;
  std::unique_ptr<ir::Module> module; // null if there were errors, and from preprocess()
  llvm::DenseMap<const ir::Global *, GlobalInfo> globals;
  std::vector<SubroutineUniform> subroutineUniforms;
  std::vector<SpecializationConstant> specializationConstants;
};

} // namespace glslcl::glsl
