// Encodes and writes what was downloaded.
#include "run/sink.h"

#include "run/extents.h"
#include "run/patterns.h"
#include "run/text.h"

#include <algorithm>

namespace glslcl::run {
namespace {

constexpr std::string_view kRawExtensions[] = {"",      ".raw",  ".bin",  ".dat", ".yuv",
                                               ".nv12", ".nv21", ".rgba", ".gray"};

} // namespace

bool isRawName(const std::string &path) {
  return std::ranges::count(kRawExtensions, files::extensionOf(path)) > 0;
}

Sink::Sink(const std::string &name, std::string path, std::optional<ImageInfo> image,
           bool manyFrames, bool flips)
    : image_(image), path_(std::move(path)), flips_(flips), encoding_(files::encodingOf(path_)) {
  about("cannot save " + inQuotes(name) + " as " + inQuotes(path_), [&] {
    if (encoding_ && !image_)
      refuse("a block is raw bytes, not a picture");
    // Raw texels under a name such as out.bmp would only look like a broken file.
    if (!encoding_ && image_ && !isRawName(path_))
      refuse("the name must end in .png, .jpg, .exr, .tif or .webp, or for raw texels in .raw; a "
             "video needs -i and -o");
  });
  if (!manyFrames || !numberedName(path_, 0))
    file_ = std::make_unique<tools::OutputFile>(path_);
}

std::string Sink::encode(std::span<const std::byte> texels) const {
  return about("cannot write " + inQuotes(path_), [&] {
    const ImageInfo &info = image_.value();
    files::Picture picture(info.width, stackedRows(info), info.format);
    std::ranges::copy(texels, picture.texels().begin());
    return files::encodePicture(picture, encoding_.value());
  });
}

void Sink::write(std::span<std::byte> bytes, uint64_t frame) {
  if (flips_ && image_)
    flipImage(bytes, *image_);
  std::string encoded = encoding_ ? encode(bytes) : "";
  std::string_view data = encoded;
  if (!encoding_)
    data = {reinterpret_cast<const char *>(bytes.data()), bytes.size()};
  if (file_)
    file_->write(data);
  else
    tools::writeOutput(numberedName(path_, frame).value(), data);
}

void Sink::commit() {
  if (file_)
    file_->commit();
}

} // namespace glslcl::run
