// A kernel whose arguments another program dictates. It takes no parameter block: it fills one of
// its own from its arguments as it starts, and the driver's compiler then keeps that in registers.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace glslcl::opencl {

struct HostArgument {
  std::string type, name;          // in OpenCL C
  std::vector<unsigned> resources; // whose memory it is; none for a value
};

struct HostedKernel {
  std::vector<HostArgument> arguments;
  // Expressions in OpenCL C by byte offset, for words that Specialization::words does not hold.
  std::map<uint32_t, std::string> words;
  std::vector<unsigned> bottomUp; // image objects whose last row the shader takes for row 0
  // The image object whose pixels get `background` if the fragment shader discards them.
  std::optional<unsigned> cleared;
  std::array<float, 4> background = {};
  // Why the host cannot launch the shader's own work-groups, or nothing if it can.
  std::string whyNoGroups;
};

} // namespace glslcl::opencl
