// What the environment asks of the runtime.
#pragma once

#include <glslcl/runtime.hpp>

namespace glslcl::runtime {

struct Settings {
  std::string device;
  std::string cacheDirectory; // empty for no cache
  std::optional<Target> target;
  std::array<unsigned, 2> lanes = {}, group = {};
  std::optional<bool> imageObjects;
  bool verify = false;
  std::string dumpDirectory, buildOptions;
};

Settings readSettings();

} // namespace glslcl::runtime
