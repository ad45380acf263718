// Limits on the IR, so that no input can exhaust the stack or the memory, or take too long to
// compile.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace glslcl::ir {

// Thrown for a valid shader that cannot be compiled. The message is written for the user.
struct LimitError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

constexpr unsigned kMaxBlockDepth = 1024;         // nested if, loop and switch
constexpr unsigned kMaxCallDepth = 256;           // nested calls
constexpr uint64_t kMaxInstructions = 5'000'000;  // ever created in one module
constexpr uint64_t kMaxInlinedSize = 2'000'000;   // instructions in a function after inlining
constexpr uint64_t kMaxPrivateBytes = 256 * 1024; // variables of one invocation
constexpr uint64_t kMaxSharedBytes = 1024 * 1024; // variables of one work-group

// Limits the size of IR text and OpenCL C, in which a long name or constant may be repeated any
// number of times.
inline void checkOutputSize(uint64_t bytes) {
  constexpr uint64_t kMaxMebibytes = 128;
  if (bytes > kMaxMebibytes << 20)
    throw LimitError("the output grows beyond the limit of " + std::to_string(kMaxMebibytes) +
                     " MiB");
}

} // namespace glslcl::ir
