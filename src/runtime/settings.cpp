// The one place that reads glslcl's environment variables.
#include "runtime/settings.h"

#include "runtime/errors.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

#include <cstdio>
#include <cstdlib>
#include <thread>

namespace glslcl::runtime {
namespace {

std::string variable(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

std::optional<bool> switchVariable(const char *name) {
  const std::string value = variable(name);
  if (value.empty())
    return std::nullopt;
  if (value != "0" && value != "1")
    misuse(name, " is '", value, "'; it must be 0 or 1");
  return value == "1";
}

std::array<unsigned, 2> shapeVariable(const char *name) {
  const std::string value = variable(name);
  std::array<unsigned, 2> shape = {};
  const auto [x, y] = llvm::StringRef(value).split('x');
  if (!value.empty() && (x.getAsInteger(10, shape[0]) || y.getAsInteger(10, shape[1])))
    misuse(name, " is '", value, "'; it must look like 4x2");
  return shape;
}

std::optional<Target> targetVariable() {
  const std::string value = variable("GLSLCL_TARGET");
  if (value.empty())
    return std::nullopt;
  if (value == "gpu")
    return Target::Gpu;
  if (value == "cpu")
    return Target::Cpu;
  if (value != "portable")
    misuse("GLSLCL_TARGET is '", value, "'; it must be gpu, cpu or portable");
  return Target::Portable;
}

Tuning tuningVariable() {
  const std::string value = variable("GLSLCL_TUNING");
  if (value.empty() || value == "background")
    return Tuning::Background;
  if (value != "eager" && value != "off")
    misuse("GLSLCL_TUNING is '", value, "'; it must be background, eager or off");
  return value == "eager" ? Tuning::Eager : Tuning::Off;
}

std::string cacheDirectory() {
  if (const char *chosen = std::getenv("GLSLCL_CACHE_DIR"))
    return chosen;
  llvm::SmallString<128> path;
  if (!llvm::sys::path::cache_directory(path))
    return {};
  llvm::sys::path::append(path, "glslcl");
  return std::string(path);
}

ImageObjects imageObjectsVariable() {
  const std::optional<bool> isOn = switchVariable("GLSLCL_IMAGE_OBJECTS");
  return !isOn ? ImageObjects::Auto : *isOn ? ImageObjects::Always : ImageObjects::Never;
}

// With two, a build in the background never holds up the frames.
unsigned defaultThreads() { return std::max(std::thread::hardware_concurrency(), 2U); }

void printWarning(LogLevel level, std::string_view message) {
  if (level == LogLevel::Warning)
    std::fputs(concat("glslcl: warning: ", message, "\n").c_str(), stderr);
}

} // namespace

Settings settingsFor(const ContextOptions &options) {
  return {.device = options.device.empty() ? variable("GLSLCL_DEVICE") : options.device,
          .cacheDirectory = options.cacheDirectory ? *options.cacheDirectory : cacheDirectory(),
          .tuning = options.tuning ? *options.tuning : tuningVariable(),
          .imageObjects = options.imageObjects ? *options.imageObjects : imageObjectsVariable(),
          .threads = options.threads ? options.threads : defaultThreads(),
          .helperCommand = options.helperCommand,
          .runsOnce = options.runsOnce.value_or(false),
          .log = options.log ? options.log : printWarning,
          .target = targetVariable(),
          .lanes = shapeVariable("GLSLCL_LANES"),
          .group = shapeVariable("GLSLCL_GROUP"),
          .verify = switchVariable("GLSLCL_VERIFY").value_or(false),
          .dumpDirectory = variable("GLSLCL_DUMP"),
          .buildOptions = variable("GLSLCL_BUILD_OPTIONS")};
}

} // namespace glslcl::runtime
