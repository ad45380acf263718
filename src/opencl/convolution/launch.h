// What is known of one launch of a program before it runs.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace glslcl::opencl {
struct Interface;
}

namespace glslcl::opencl::conv {

using Words = std::map<uint32_t, uint32_t>; // by byte offset; those that may change are absent

struct KnownStage {
  bool operator==(const KnownStage &) const = default;

  std::string_view ir; // as text, because tracing rewrites the module
  const Interface *interface = nullptr;
  Words parameters;
  std::map<unsigned, Words> blocks; // the uniform blocks, by their resources' numbers
};

using Attributes = std::map<std::string, std::array<float, 4>>; // of one vertex, by name

struct KnownLaunch {
  bool operator==(const KnownLaunch &) const = default;

  KnownStage shader;
  std::optional<KnownStage> vertexShader;
  std::array<Attributes, 4> vertices; // which that draws as a triangle strip
};

} // namespace glslcl::opencl::conv
