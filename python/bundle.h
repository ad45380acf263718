// Every file that an effect has read, so that it can load again on a machine that lacks them.
#pragma once

#include <glslcl/effect.hpp>

#include <mutex>

namespace glslcl::python {

using StringMap = std::map<std::string, std::string>;

class Bundle {
public:
  // Makes `options` read through a new bundle. Unless that `readsDisk`, it has only what it is
  // given.
  static std::shared_ptr<Bundle> serve(effect::LoadOptions &options, StringMap files,
                                       StringMap places, bool readsDisk);

  StringMap files, places; // by path: the bytes, and where it led

private:
  using Ask = std::function<std::optional<std::string>(const std::string &path)>;
  std::optional<std::string> recall(StringMap &known, const std::string &path, const Ask &disk);

  std::mutex mutex_;
  bool readsDisk_ = true;
};

} // namespace glslcl::python
