// Encodes and writes what was downloaded.
#include "run/sink.h"

#include "run/extents.h"
#include "run/text.h"
#include "run/values.h"

#include <algorithm>

namespace glslcl::run {
namespace {

// `path` with the frame's number in place of %d or %04d; nothing if it has neither.
std::optional<std::string> numberedPath(std::string path, uint64_t frame) {
  for (size_t at = 0; (at = path.find('%', at)) != std::string::npos; ++at) {
    size_t end = path.find_first_not_of("0123456789", at + 1);
    if (end > at + 3 || end == std::string::npos || path[end] != 'd')
      continue;
    size_t width = std::stoul('0' + path.substr(at + 1, end - at - 1));
    std::string number = std::to_string(frame);
    number.insert(0, width - std::min(width, number.size()), '0');
    return path.replace(at, end + 1 - at, number);
  }
  return std::nullopt;
}

// Raw texels under a name such as out.tiff would only look like a broken file.
void checkRawExtension(const std::string &path) {
  if (std::string extension = files::extensionOf(path); !extension.empty())
    parseChoice(extension, {".png", ".jpg", ".jpeg", ".exr", ".raw", ".bin", ".dat", ".yuv",
                            ".nv12", ".nv21", ".rgba", ".gray"});
}

} // namespace

Sink::Sink(const std::string &name, std::string path, std::optional<ImageInfo> image,
           bool manyFrames, bool flips)
    : image_(image), path_(std::move(path)), flips_(flips), encoding_(files::encodingOf(path_)) {
  about("cannot save " + inQuotes(name) + " as " + inQuotes(path_), [&] {
    if (encoding_ && !image_)
      refuse("a block is raw bytes, not a picture");
    if (!encoding_ && image_)
      checkRawExtension(path_);
  });
  if (!manyFrames || !numberedPath(path_, 0))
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
    tools::writeOutput(numberedPath(path_, frame).value(), data);
}

void Sink::commit() {
  if (file_)
    file_->commit();
}

} // namespace glslcl::run
