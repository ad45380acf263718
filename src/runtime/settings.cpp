// The one place that reads environment variables.
#include "runtime/settings.h"

#include "runtime/errors.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

#include <cstdlib>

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

} // namespace

Settings readSettings() {
  return {.device = variable("GLSLCL_DEVICE"),
          .cacheDirectory = cacheDirectory(),
          .target = targetVariable(),
          .lanes = shapeVariable("GLSLCL_LANES"),
          .group = shapeVariable("GLSLCL_GROUP"),
          .imageObjects = switchVariable("GLSLCL_IMAGE_OBJECTS"),
          .tuning = tuningVariable(),
          .verify = switchVariable("GLSLCL_VERIFY").value_or(false),
          .dumpDirectory = variable("GLSLCL_DUMP"),
          .buildOptions = variable("GLSLCL_BUILD_OPTIONS")};
}

} // namespace glslcl::runtime
