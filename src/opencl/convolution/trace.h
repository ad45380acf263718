// Runs a shader on terms, for all the invocations of a launch at once, to learn what it stores.
#pragma once

#include "opencl/convolution/bindings.h"
#include "opencl/convolution/lookups.h"

namespace glslcl::opencl::conv {

struct Store {
  unsigned image;
  Lookups::Point texel; // kOutside where nothing is stored
  Lookups::Texel value;
};

struct Trace {
  std::vector<Store> stores;                                  // a fragment's colours are among them
  std::vector<std::pair<const ir::Global *, Leaves>> outputs; // that the shader used
};

// Parses the stage, and leaves it without calls or jumps. Gives null if `isWanted` refuses it.
std::unique_ptr<ir::Module> moduleToTrace(const KnownStage &stage,
                                          llvm::function_ref<bool(ir::Module &)> isWanted);
// Throws Mismatch.
Trace trace(ir::Module &module, const Bindings &bindings, Terms &terms);

// The varyings of a launch that has a vertex shader. Throws Mismatch unless that draws a quad
// exactly over the viewport.
Ramps traceQuad(const KnownLaunch &launch);

} // namespace glslcl::opencl::conv
