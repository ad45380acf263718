// Bounds on the IR, so that no input can exhaust the stack, the memory or the user's patience.
#pragma once

#include <cstdint>
#include <stdexcept>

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

} // namespace glslcl::ir
