// The options that the back end takes, and the kernel that it returns.
#pragma once

#include "opencl/interface/hosted.h"
#include "opencl/interface/interface.h"
#include "opencl/interface/precomputation.h"

#include <map>

namespace glslcl::opencl {

enum class Target : uint8_t { Portable, Gpu, Cpu };

// A promise that a word of the parameters always holds `factor * side^power`, where `side` is an
// image's width or height. A uniform that holds 1 / width is an example. Such promises let one
// kernel work out which texels a sample reads, whatever the size of the image.
struct SizeRatio {
  uint32_t word, side; // by byte offset
  double factor;
  int power;
  bool isFloat;
  bool operator==(const SizeRatio &) const = default;
};

// What the host promises about every launch of the kernel. The default promises nothing.
struct Specialization {
  // The values of words in the parameter block and the blocks' copies (see block_copies.h), by byte
  // offset.
  std::map<uint32_t, uint32_t> words;
  // A class for each resource, or empty. Two resources with different non-zero classes may overlap
  // in memory only if neither is written.
  std::vector<unsigned> aliasClasses;
  // The resources that are passed as image2d_t. Each has one level. A sampled one needs
  // hardwareCanSample, and its sampler's words must be promised: one filter, one wrap mode other
  // than MirrorOnce, and zero for any border colour. A written one needs a known format, and must
  // never be read.
  std::vector<unsigned> imageObjects;
  // Sampled ones that could be. The kernel takes one as an object if the last bits of its filtered
  // texels matter, since the texture unit's differ from ours.
  std::vector<unsigned> possibleObjects;
  std::vector<SizeRatio> ratios;
  // The draw covers the whole viewport, so the Vertices resource holds planes (see block_copies.h).
  bool coversViewport = false;
  bool usesDrawState = false; // the draw blends, masks or is cut to an area (see draw.h)
  bool operator==(const Specialization &) const = default;
};

// What the cost model may spend. Code is measured by ir::weightOf. The defaults suit an H100, and a
// CPU with AVX2.
struct Budgets {
  // Widened code beyond these sizes costs the driver's compiler more than it gains. A CPU's is the
  // larger, because it runs several times slower without vectors, and they hardly lengthen the
  // code.
  uint64_t gpuCode = 6000, cpuCode = 32000;
  // A GPU fetches straight-line code more slowly than it runs it, once that outgrows its first
  // cache.
  uint64_t gpuCachedCode = 2500;
  uint64_t gpuPrivateBytes = 512, cpuPrivateBytes = 64 * 1024;
  uint64_t gpuRegisters = 192, cpuRegisters = 14; // of AVX2's 16, leaving some for constants
  uint64_t gpuWorkItems = 128 * 1024;             // that keep it busy
  // Unoptimised, a CPU's kernel builds in a third of the time and runs three times as long. For
  // code without loops, that pays up to about ten times this many invocations.
  uint64_t cpuBriefLaunch = 1 << 21;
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
  // Unroll larger loops. That speeds up some shaders, and only timing shows which.
  bool unrollsFurther = false;
  // The most work-items that a group may have: in all, and along x and y.
  unsigned maxGroupSize = 1024;
  std::array<unsigned, 2> maxGroupShape = {1024, 1024};
  unsigned maxArgumentBytes = 1024;     // in all; OpenCL guarantees this many
  bool mayPrecompute = false;           // the host will run Kernel::precomputation for each launch
  const HostedKernel *hosted = nullptr; // in place of the usual arguments
  unsigned subgroupSize = 0;            // of a compute shader; 0 leaves it to the target
  bool hasWarps = false;         // Target::Gpu is NVIDIA's, so subgroups may use its instructions
  bool prefersOutlining = false; // keep the code in a function that the kernel calls, if possible
  bool mayIdle = false;          // where that is free, make a launch of one dimension do nothing
  bool runsOnce = false;         // so a CPU's driver may do best not to optimise it
  bool clearsShared = false;     // shared variables start as zeros
  bool hasVariants = false;      // others may take its place, and must agree; see tune/pin.h
  bool pinsOutputs = false;      // a later kernel may hash what this one writes
  Budgets budgets;
};

// The values of those KernelOptions that the runtime varies when it times alternative kernels.
struct Shape {
  std::array<unsigned, 2> lanes = {}, group = {};
  bool unrollsFurther = false;

  void applyTo(KernelOptions &options) const {
    options.lanes = lanes;
    options.group = group;
    options.unrollsFurther = unrollsFurther;
  }
};

struct ByteRange {
  uint32_t begin, end;
  bool operator==(const ByteRange &) const = default;
};

struct Argument {
  enum Kind : uint8_t {
    ParametersByValue, // Interface::parameters and the precomputed words, as a struct
    ParametersBuffer,  // the same in a buffer
    Buffer,            // at least 16 bytes long, even if nothing is bound
    ImageObject,
  } kind;
  unsigned resource = 0;
};

// On each axis, global size = ceil(extent / invocationsPerItem), rounded up to the local size.
// Along x it is multiplied by widthFactor before that rounding.
struct Launch {
  std::array<unsigned, 3> invocationsPerItem = {1, 1, 1};
  std::array<unsigned, 3> localSize = {1, 1, 1};
  uint32_t localBytes = 0;
  bool takesAnyLocalSize = false;
  unsigned widthFactor = 1;
  unsigned subgroupSize = 0;
  uint32_t keptBytes = 0; // the size of the arrays that a work-item keeps across a barrier
};

struct Kernel {
  std::string name, source;
  Interface interface;
  std::vector<Argument> arguments;
  Precomputation precomputation;
  Launch launch;
  bool needsDoubles = false;
  bool isBrief = false;             // it takes less time to run than to optimise
  bool canIdle = false;             // see KernelOptions::mayIdle
  std::vector<std::string> remarks; // what was widened, what was not, and why
  std::string passes;
  std::vector<ByteRange> bytesRead; // of the parameter block and the blocks' copies
  std::vector<unsigned> filtered;   // the resources that would gain from the texture unit
  std::vector<Shape> alternatives;  // other legal shapes that are worth timing
};

} // namespace glslcl::opencl
