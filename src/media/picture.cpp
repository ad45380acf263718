// The types of picture file, and how to tell them. The module for pictures does the rest.
#include "media/picture.h"

#include <algorithm>

namespace glslcl::media {
namespace {

using namespace std::string_view_literals;
using enum PictureType::Holds;

constexpr PictureType kPictureTypes[] = {
    {"PNG", ".png.", "png", 16, kAlpha | kProfile | kTags | kAspect},
    {"JPEG", ".jpg.jpeg.jpe.jfif.", "jpeg", 8, kProfile | kAspect},
    {"TIFF", ".tif.tiff.", "tiff", 32, kAlpha | kProfile | kPages | kAspect},
    {"WebP", ".webp.", "webp", 8, kAlpha | kProfile | kAnimation},
    {"GIF", ".gif.", "gif", 8, kAlpha | kAnimation},
    {"HEIC", ".heic.heif.hif.", "heif", 16, kAlpha | kProfile | kPages},
    {"AVIF", ".avif.", "heif", 16, kAlpha | kProfile | kPages | kTags},
    {"JPEG XL", ".jxl.", "jxl", 16, kAlpha | kProfile},
    {"BMP", ".bmp.", "magick", 8, kAlpha},
    {"OpenEXR", ".exr.", "", 32, kAlpha | kAspect},
};

// A '?' stands for any byte.
constexpr std::pair<std::string_view, std::string_view> kSignatures[] = {
    {"\x89PNG", ".png"},       {"\xff\xd8\xff", ".jpg"},  {"II*\0"sv, ".tif"},
    {"MM\0*"sv, ".tif"},       {"II+\0"sv, ".tif"},       {"MM\0+"sv, ".tif"},
    {"RIFF????WEBP", ".webp"}, {"GIF8", ".gif"},          {"????ftyphei", ".heic"},
    {"????ftypmif", ".heic"},  {"????ftypavif", ".avif"}, {"\xff\x0a", ".jxl"},
    {"????JXL ", ".jxl"},      {"BM????\0\0"sv, ".bmp"},  {"\x76\x2f\x31\x01", ".exr"}};

} // namespace

std::string extensionOf(std::string_view path) {
  const size_t dot = path.find_last_of("./");
  if (dot == std::string_view::npos || path[dot] == '/')
    return {};
  std::string extension(path.substr(dot));
  for (char &letter : extension)
    letter = letter >= 'A' && letter <= 'Z' ? char(letter - 'A' + 'a') : letter;
  return extension;
}

const PictureType *pictureTypeOfName(std::string_view path) {
  const std::string extension = extensionOf(path);
  for (const PictureType &type : kPictureTypes)
    if (!extension.empty() && type.extensions.find(extension + '.') != std::string_view::npos)
      return &type;
  return nullptr;
}

const PictureType *pictureTypeOfBytes(std::string_view start) {
  for (const auto &[signature, extension] : kSignatures)
    if (std::ranges::equal(signature, start.substr(0, signature.size()),
                           [](char wanted, char byte) { return wanted == '?' || wanted == byte; }))
      return pictureTypeOfName(extension);
  return nullptr;
}

std::unique_ptr<Source> openPicture(std::string bytes, std::string name,
                                    const ReadOptions &options) {
  const PictureType *type = pictureTypeOfBytes(bytes);
  if (!type)
    refuse(name + (bytes.empty() ? " is empty" : " is no picture of a known type"));
  return pictureLibrary().open(std::move(bytes), *type, {.name = std::move(name)}, options);
}

Frame decodePicture(std::string_view bytes) {
  return openPicture(std::string(bytes), "the file", {.asStored = true})->next().value();
}

} // namespace glslcl::media
