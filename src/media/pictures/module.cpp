// The module's entry: it chooses the library, and the depth and channels that a file gets.
#include "media/pictures/codecs.h"

#include <algorithm>
#include <utility>

namespace glslcl::media::pictures {
namespace {

struct ExrSource final : Source {
  std::optional<Frame> frame;
  std::optional<Frame> next() override { return std::exchange(frame, std::nullopt); }
};

std::unique_ptr<Source> openFile(std::string bytes, const PictureType &type, const Clip &clip,
                                 const ReadOptions &options) {
  if (!type.library.empty())
    return openWithVips(std::move(bytes), type, clip, options);
  auto source = std::make_unique<ExrSource>();
  source->clip = clip;
  source->frame =
      io::about("cannot decode " + clip.name, [&] { return decodeExr(bytes, options); });
  return source;
}

// What follows the channels in the name of the format that a file holds texels of `format` in.
std::string storedDepth(Format format, const PictureType &type) {
  const bool isFloat = format.scalar() == ScalarType::Float && !format.isNormalized();
  if (type.library.empty())
    return format.scalar() == ScalarType::Uint ? "32ui"
           : isFloat && format.bits(0) <= 16   ? "16f"
                                               : "32f";
  return isFloat && type.bits == 32 ? "32f" : std::min(format.bits(0), type.bits) > 8 ? "16" : "8";
}

std::string encodeFile(std::span<const Frame> given, const PictureType &type,
                       const PictureOptions &options) {
  const FrameInfo &info = given[0].info;
  const unsigned own = info.image.format.channels();
  const Format format((own == 1 ? "r" : "rgba") + storedDepth(info.image.format, type));
  std::vector<Frame> pages;
  for (const Frame &page : given) {
    if (page.info.image.width != info.image.width || page.info.image.height != info.image.height)
      refuse("its pages differ in size; a name with a number such as %d gives each a file");
    pages.push_back(convert(page, format));
  }
  const bool staysGrey = own == 1 || (info.isGrey && std::ranges::all_of(pages, isGrey));
  const bool hasAlpha = own == 4 && (type.holds & PictureType::kAlpha) &&
                        (info.alpha || !std::ranges::all_of(pages, isOpaque));
  const unsigned channels = (staysGrey ? 1 : 3) + hasAlpha;
  try {
    return type.library.empty() ? encodeExr(pages[0], channels, options)
                                : encodeWithVips(pages, channels, type, options);
  } catch (const std::exception &error) { // each library has a type of its own
    refuse(error.what());
  }
}

} // namespace
} // namespace glslcl::media::pictures

extern "C" GLSLCL_API const glslcl::media::PictureLibrary glslcl_picture_library = {
    glslcl::media::pictures::openFile, glslcl::media::pictures::encodeFile,
    glslcl::media::pictures::toProfile};
