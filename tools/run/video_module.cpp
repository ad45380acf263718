// The module lies beside the program in a build folder, and among the libraries once installed.
#include "run/video_module.h"

#include "run/text.h"

#include <dlfcn.h>

#include <filesystem>

namespace glslcl::run {

// GLSLCL_VIDEO_MODULE is the installed module's path from the program's folder, or is empty.
bool hasVideo() { return sizeof GLSLCL_VIDEO_MODULE > 1; }

const files::VideoLibrary &videoLibrary(const std::string &path) {
  namespace fs = std::filesystem;
  const std::string subject = inQuotes(path) + " is not a PNG, JPEG, OpenEXR, TIFF or WebP picture";
  if (!hasVideo())
    refuse(subject +
           ", and this glslcl-run was built without video; configure with -Dvideo=enabled");
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  const fs::path installed = folder / GLSLCL_VIDEO_MODULE, built = folder / installed.filename();
  void *module = dlopen((fs::exists(built) ? built : installed).c_str(), RTLD_LAZY | RTLD_LOCAL);
  const void *library = module ? dlsym(module, "glslclVideoLibrary") : nullptr;
  if (!library)
    refuse(subject + ", and the module for video does not load: " + dlerror());
  return *static_cast<const files::VideoLibrary *>(library);
}

} // namespace glslcl::run
