// What the environment asks of the runtime.
#pragma once

#include <glslcl/runtime.hpp>

namespace glslcl::runtime {

// When a kernel is specialised on the values of uniforms.
enum class Tuning : uint8_t {
  // In the background, once the values have stopped changing. A general kernel runs meanwhile.
  // Different shapes of the kernel are timed too.
  Background,
  Eager, // at once, so that a launch waits for it
  Off,
};

struct Settings {
  std::string device;
  std::string cacheDirectory; // empty for no cache
  std::optional<Target> target;
  std::array<unsigned, 2> lanes = {}, group = {};
  std::optional<bool> imageObjects;
  Tuning tuning = Tuning::Background;
  bool verify = false;
  std::string dumpDirectory, buildOptions;
};

Settings readSettings();

} // namespace glslcl::runtime
