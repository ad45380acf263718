// Joins compute and fragment shaders, called parts, into one compute shader. Each invocation runs
// the parts in turn for one pixel. An image that one part writes and a later one reads is carried
// between them in a variable.
#pragma once

#include "compiler/program.h"

namespace glslcl::compiler {

// An image that a part writes. The caller must have shown that each invocation stores exactly its
// own texel, and that the later parts read only that texel. See opencl::Reach.
struct Carried {
  const ir::Format *format;
  std::string storedAs; // the merged shader's name for it; empty if nothing else needs it
};

// One shader to merge. Uniforms and resources that neither map lists get `prefix` before their
// names.
struct Part {
  const LinkedStage *stage;
  std::string prefix;
  std::map<std::string, unsigned> carried;    // by the part's own names
  std::map<std::string, std::string> renamed; // inputs that other parts may share
};

// Whether the stage's invocations are independent of each other, and use only uniforms and images.
bool canBePart(const LinkedStage &stage);
// Whether a merged shader can reproduce the rounding of a store to this format followed by a load.
bool canBeCarried(const ir::Format &format);

// Returns IR text. Its work-group has one invocation, so that a launch can have any extent.
std::string mergeParts(llvm::ArrayRef<Part> parts, llvm::ArrayRef<Carried> images);

} // namespace glslcl::compiler
