// Loads libvips and FFmpeg on first use. They take longer to load than a picture takes to filter,
// and a machine that needs only one of them need not have the other.
#include "media/picture.h"
#include "media/video.h"
#include "os/os.h"

namespace glslcl::media {
namespace {

const void *loadModule(const std::string &name, const char *symbol, const std::string &problem) {
  std::string cause;
  const void *library = os::loadSymbol(name + os::kModuleSuffix, symbol, cause);
  if (!library)
    refuse(problem + cause);
  return library;
}

} // namespace

const PictureLibrary &pictureLibrary() {
  static const void *library = loadModule("glslcl-pictures", "glslcl_picture_library",
                                          "the module for pictures does not load: ");
  return *static_cast<const PictureLibrary *>(library);
}

const VideoLibrary &videoLibrary(const std::string &subject) {
  static const void *library =
      loadModule("glslcl-video", "glslcl_video_library",
                 subject + " needs the module for video, which -Dvideo=enabled builds: ");
  return *static_cast<const VideoLibrary *>(library);
}

} // namespace glslcl::media
