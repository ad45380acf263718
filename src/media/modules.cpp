// Loads libvips and FFmpeg on first use. They take longer to load than a picture takes to filter,
// and a machine that needs only one of them need not have the other.
#include "media/picture.h"
#include "media/video.h"

#include <dlfcn.h>

namespace glslcl::media {
namespace {

// The system's loader finds a module through the run path of whatever links this file.
const void *loadModule(const char *file, const char *symbol, const std::string &problem) {
  void *module = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
  const void *library = module ? dlsym(module, symbol) : nullptr;
  if (!library)
    refuse(problem + dlerror());
  return library;
}

} // namespace

const PictureLibrary &pictureLibrary() {
  static const void *library = loadModule("glslcl-pictures.so", "glslcl_picture_library",
                                          "the module for pictures does not load: ");
  return *static_cast<const PictureLibrary *>(library);
}

const VideoLibrary &videoLibrary(const std::string &subject) {
  static const void *library =
      loadModule("glslcl-video.so", "glslcl_video_library",
                 subject + " needs the module for video, which -Dvideo=enabled builds: ");
  return *static_cast<const VideoLibrary *>(library);
}

} // namespace glslcl::media
