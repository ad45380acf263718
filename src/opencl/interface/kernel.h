// What the back end is told about a kernel, and what it gives back.
#pragma once

#include "opencl/interface/interface.h"

#include <map>

namespace glslcl::opencl {

enum class Target : uint8_t { Portable, Gpu, Cpu };

// What the host promises about every launch of the kernel. The default promises nothing.
struct Specialization {
  std::map<uint32_t, uint32_t> words; // of the parameter block, by byte offset
  // Per resource, or empty: those with different non-zero classes do not overlap.
  std::vector<unsigned> aliasClasses;
  // Resources passed as image2d_t. Each needs Resource::hardwareCanSample, one level, and known
  // sampler words with one filter and one wrap mode that is Clamp, Repeat or Mirror.
  std::vector<unsigned> imageObjects;
  // NOLINTNEXTLINE(modernize-use-nullptr): it sees the 0 that the compiler compares with
  auto operator<=>(const Specialization &) const = default;
};

struct KernelOptions {
  bool optimize = false;
  Target target = Target::Portable;
  unsigned vectorWidth = 8;         // floats in a register, for Target::Cpu
  bool verify = false;              // check the IR after every pass
  std::string name = "glslcl_main"; // also prefixes every other file-scope name
  Drawing drawing;
  Specialization known;
  // For experiments: the block of invocations that a work-item runs, and the work-group's size.
  // Zeros leave them to the cost model.
  std::array<unsigned, 2> lanes = {}, group = {};
  std::string printAfter; // the pass, or "all", after which Kernel::passes gets the IR
};

struct Argument {
  enum Kind : uint8_t {
    ParametersByValue, // Interface::parameters as a struct
    ParametersBuffer,  // the same in a buffer
    Buffer,            // at least 16 bytes long, even if nothing is bound
    ImageObject,
  } kind;
  unsigned resource = 0;
};

// On each axis, global size = ceil(extent / invocationsPerItem), rounded up to the local size.
struct Launch {
  std::array<unsigned, 3> invocationsPerItem = {1, 1, 1};
  std::array<unsigned, 3> localSize = {1, 1, 1};
  uint32_t localBytes = 0;
};

struct Kernel {
  std::string name, source;
  Interface interface;
  std::vector<Argument> arguments;
  Launch launch;
  bool needsDoubles = false;
  std::vector<std::string> remarks; // what was widened, what was not, and why
  std::string passes;
};

} // namespace glslcl::opencl
