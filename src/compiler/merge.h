// Joins compute and fragment shaders into one compute shader, whose invocation runs each of them in
// turn for one pixel. An image that one writes and a later one reads becomes a variable.
#pragma once

#include "compiler/program.h"

namespace glslcl::compiler {

// An image that a part writes. The caller must have shown that it is filled, and that the later
// parts read it pointwise; see opencl::Reach.
struct Carried {
  const ir::Format *format;
  std::string storedAs; // the merged shader's name for it; empty if nothing else needs it
};

// Its other uniforms and resources keep their names, behind `prefix`.
struct Part {
  const LinkedStage *stage;
  std::string prefix;
  std::map<std::string, unsigned> carried;    // by the part's own names
  std::map<std::string, std::string> renamed; // inputs that other parts may share
};

// Whether its invocations stand alone, and use nothing but uniforms and images.
bool canBePart(const LinkedStage &stage);
// Whether a merged shader can round as storing to this format and loading again would.
bool canBeCarried(const ir::Format &format);

// IR text with a work-group of one invocation, so that a launch can have any extent.
std::string mergeParts(llvm::ArrayRef<Part> parts, llvm::ArrayRef<Carried> images);

} // namespace glslcl::compiler
