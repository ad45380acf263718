// A context's options, completed from the environment.
#pragma once

#include <glslcl/runtime.hpp>

namespace glslcl::runtime {

struct Settings {
  std::string device;
  std::string cacheDirectory; // empty for no cache
  Tuning tuning;
  ImageObjects imageObjects;
  unsigned threads;
  std::vector<std::string> helperCommand;
  bool runsOnce;
  std::function<void(LogLevel, std::string_view)> log;

  // Defaults for ProgramOptions, and aids for work on glslcl itself.
  std::optional<Target> target;
  std::array<unsigned, 2> lanes, group;
  bool verify;
  std::string dumpDirectory, buildOptions;
};

Settings settingsFor(const ContextOptions &options);

} // namespace glslcl::runtime
