// Describes a hosted kernel, which is one whose arguments another program dictates. Such a kernel
// is not passed a parameter block. It fills a private one from its arguments when it starts, and
// the driver's compiler keeps that in registers.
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
  std::vector<unsigned> resources; // the resources whose memory it holds; empty for a plain value
};

struct HostedKernel {
  std::vector<HostArgument> arguments;
  // OpenCL C expressions for the words of the parameter block, by byte offset. They are used for
  // the words that Specialization::words does not hold.
  std::map<uint32_t, std::string> words;
  std::vector<unsigned> bottomUp; // image objects whose last row the shader takes for row 0
  // The image object whose pixels get `background` if the fragment shader discards them.
  std::optional<unsigned> cleared;
  std::array<float, 4> background = {};
  // The reason why the host cannot launch the shader's own work-groups; empty if it can.
  std::string whyNoGroups;
};

} // namespace glslcl::opencl
