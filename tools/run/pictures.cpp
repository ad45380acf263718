// Reads and writes picture files, with their orientation and their colour profile.
#include "run/pictures.h"

#include "common/output.h"
#include "run/extents.h"
#include "run/text.h"
#include "run/video_module.h"

#include <filesystem>

namespace glslcl::run {
namespace {

std::string readStill(const std::string &path) {
  std::string bytes = tools::readInput(path, UINT32_MAX);
  if (bytes.size() > UINT32_MAX)
    refuse(inQuotes(path) + " is larger than 4 GiB");
  return bytes;
}

} // namespace

bool isStill(const std::string &path) {
  if (files::encodingOf(path) || files::extensionOf(path) == ".cube")
    return true;
  // A pipe can be read only once, so FFmpeg gets it: that knows pictures too.
  std::error_code ignored;
  if (path == "-" || std::filesystem::is_other(path, ignored))
    return !hasVideo();
  return files::isPicture(tools::readInput(path, 16));
}

std::optional<Format> declaredFormat(const effect::Resource &input) {
  return input.contents || input.clear ? std::nullopt : input.format; // those are a stand-in's
}

files::Picture loadPicture(const std::string &path, const effect::Resource &input) {
  const std::string bytes = readStill(path);
  return about(inQuotes(path), [&] {
    const bool isTable = files::extensionOf(path) == ".cube";
    if (isTable && input.type != ImageType::D3)
      refuse("a colour table needs a sampler3D, which the input " + inQuotes(input.name) +
             " is not");
    const files::Picture picture =
        isTable ? files::decodeCube(bytes) : files::upright(files::decodePicture(bytes));
    return files::convert(picture, declaredFormat(input).value_or(picture.format()));
  });
}

Image uploadPicture(const Context &context, const files::Picture &picture,
                    const effect::Resource &input) {
  ImageInfo info = infoFromPicture(input.type, picture.format(), picture.width(), picture.height());
  // A volume that is N slices of NxN is a cube, as a colour table is.
  if (input.type == ImageType::D3 && uint64_t{info.width} * info.width == info.height)
    info.depth = info.height = info.width;
  Image image = context.createImage(info);
  image.upload(picture.texels());
  return image;
}

Still loadStill(const Context &context, const std::string &path, const effect::Resource &input) {
  if (input.isBuffer) {
    const std::string bytes = readStill(path);
    const Buffer buffer = context.createBuffer(bytes.size());
    buffer.upload(std::as_bytes(std::span(bytes)));
    return {buffer};
  }
  const files::Picture picture = loadPicture(path, input);
  return {about(inQuotes(path), [&] { return uploadPicture(context, picture, input); }),
          picture.metadata};
}

void chooseResultFormat(const effect::Executor &executor, const std::string &output) {
  executor.setOutputFormat(std::nullopt);
  if (const Format format = executor.outputInfo().format;
      files::encodingOf(output) == files::Encoding::Exr && format.isNormalized())
    executor.setOutputFormat(format.bits(0) > 8 ? "rgba32f" : "rgba16f");
}

files::Picture emptyResult(const effect::Executor &executor) {
  const ImageInfo info = executor.outputInfo();
  if (info.type == ImageType::Buffer)
    refuse("the effect's result is not a picture; write it to a .raw file");
  return {info.width, stackedRows(info), info.format};
}

void savePicture(const files::Picture &picture, const std::string &path, unsigned quality) {
  tools::OutputFile file(path);
  file.write(about("cannot write " + inQuotes(path), [&] {
    return files::encodePicture(picture, files::encodingOf(path).value(), quality);
  }));
  file.commit();
}

} // namespace glslcl::run
