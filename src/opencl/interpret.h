// Runs one invocation on the host. The runtime uses this to find where a few vertices land, without
// building their kernel or waiting for the device.
#pragma once

#include "opencl/lower/lower.h"

namespace glslcl::opencl {

// Gives the interpreter access to the words of each resource, by its number, and to those of the
// parameter block.
struct HostWords {
  static constexpr unsigned kParameters = ~0U;

  llvm::function_ref<std::optional<uint32_t>(unsigned resource, uint64_t byte)> read;
  llvm::function_ref<bool(unsigned resource, uint64_t byte, uint32_t word)> write;
};

// Needs a module from lowerForHost. Returns false if `words` refuses an access, if the code does
// something that only a device can do, or if it runs for too long.
bool interpret(ir::Module &module, const Memories &memories, uint32_t invocation, HostWords words);

} // namespace glslcl::opencl
