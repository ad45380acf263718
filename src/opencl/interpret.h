// Runs one invocation on the host. That is how the runtime sees where a few vertices land without
// building their kernel or waiting for the device.
#pragma once

#include "opencl/lower/lower.h"

namespace glslcl::opencl {

// The words of the parameter block, and of the resources by their numbers.
struct HostWords {
  static constexpr unsigned kParameters = ~0U;

  llvm::function_ref<std::optional<uint32_t>(unsigned resource, uint64_t byte)> read;
  llvm::function_ref<bool(unsigned resource, uint64_t byte, uint32_t word)> write;
};

// Needs a module from lowerForHost. Returns false if `words` refuses an access, or if the code
// does what only a device can, or runs for long.
bool interpret(ir::Module &module, const Memories &memories, uint32_t invocation, HostWords words);

} // namespace glslcl::opencl
