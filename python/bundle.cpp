#include "bundle.h"

#include "effect/formats/locate.h"

namespace glslcl::python {

std::shared_ptr<Bundle> Bundle::serve(effect::LoadOptions &options, StringMap files,
                                      StringMap places, bool readsDisk) {
  auto bundle = std::make_shared<Bundle>();
  bundle->files = std::move(files);
  bundle->places = std::move(places);
  bundle->readsDisk_ = readsDisk;
  options.files.read = [bundle](const std::string &path) {
    return bundle->recall(bundle->files, path, effect::diskFiles().read);
  };
  options.files.locate = [bundle](const std::string &path) {
    return path == "/" ? path : bundle->recall(bundle->places, path, effect::locateOnDisk);
  };
  if (!readsDisk) // it holds only what was allowed where it was made
    options.allowedFolders = {"/"};
  return bundle;
}

std::optional<std::string> Bundle::recall(StringMap &known, const std::string &path,
                                          const Ask &disk) {
  const std::lock_guard lock(mutex_);
  if (known.contains(path))
    return known[path];
  const std::optional<std::string> answer = readsDisk_ ? disk(path) : std::nullopt;
  return answer ? std::optional(known[path] = *answer) : std::nullopt;
}

} // namespace glslcl::python
