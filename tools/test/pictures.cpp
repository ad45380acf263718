// The commands that load picture files, and compare results with them.
#include "runner.h"

#include <glslcl/render.hpp>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace glslcl::shader_test {
namespace {

using effect::Frame;

std::span<std::byte> rowOf(const Frame &frame, uint32_t y) {
  const ImageInfo &info = frame.info.image;
  return {frame.planes[0].data + y * frame.planes[0].pitch,
          size_t{info.width} * info.format.bytes()};
}

// Four values a pixel, as a shader would see them in `format`. Integers get a file's codes.
std::vector<double> valuesOf(const Frame &frame, uint32_t y, Format format) {
  const Format own = frame.info.image.format;
  std::vector<double> values(size_t{4} * frame.info.image.width);
  own.decode(rowOf(frame, y), values);
  if (own.isNormalized() && format.scalar() != ScalarType::Float)
    for (double &value : values)
      value = std::round(value * (std::exp2(own.bits(0)) - 1));
  return values;
}

Frame downloaded(const Image &image, bool flips) {
  const ImageInfo &info = image.info();
  Frame frame({.image = {.format = info.format, .width = info.width, .height = info.height},
               .alpha = info.format.channels() == 4 ? effect::FrameInfo::Straight
                                                    : effect::FrameInfo::NoAlpha});
  image.download(frame.bytes());
  for (uint32_t y = 0; flips && y < info.height / 2; ++y)
    std::ranges::swap_ranges(rowOf(frame, y), rowOf(frame, info.height - 1 - y));
  return frame;
}

struct Comparison {
  std::string fault; // empty if the pictures agree
  // The expected picture in dim grey, with the pixels that differ in red, or yellow if by much.
  std::optional<Frame> difference;
};

std::string sizeOf(const Frame &frame) {
  return std::to_string(frame.info.image.width) + "x" + std::to_string(frame.info.image.height);
}

// The largest difference of a channel that is beyond its tolerance, or 0.
double errorOf(const double *expected, const double *observed, unsigned channels,
               const Color &tolerance) {
  double most = 0;
  for (unsigned channel = 0; channel < channels; ++channel) {
    const double a = expected[channel], b = observed[channel], error = std::abs(a - b);
    if (a != b && !(std::isnan(a) && std::isnan(b)) && !(error <= tolerance[channel]))
      most = std::max(most, std::isnan(error) ? INFINITY : error);
  }
  return most;
}

Comparison compareWithFile(const Frame &result, const std::string &path, const Color &tolerance,
                           uint64_t allowed) {
  if (!std::filesystem::exists(path))
    return {"'" + path + "' does not exist"};
  const Frame picture = render::readPicture(path);
  if (sizeOf(picture) != sizeOf(result))
    return {"the result is " + sizeOf(result) + ", but '" + path + "' is " + sizeOf(picture)};
  const ImageInfo &info = result.info.image;
  const Frame difference({.image = {.width = info.width, .height = info.height}});
  uint64_t wrong = 0;
  double worst = 0;
  std::array<size_t, 2> worstAt = {};
  for (uint32_t y = 0; y < info.height; ++y) {
    std::vector<double> row = valuesOf(picture, y, info.format);
    const std::vector<double> observed = valuesOf(result, y, info.format);
    for (size_t x = 0; x < info.width; ++x) {
      double *pixel = &row[4 * x];
      const double error = errorOf(pixel, &observed[4 * x], info.format.channels(), tolerance);
      wrong += error > 0;
      if (error > worst)
        std::tie(worst, worstAt) = std::pair(error, std::array<size_t, 2>{x, y});
      const double grey = std::clamp((pixel[0] + pixel[1] + pixel[2]) / 3, 0.0, 1.0) / 3;
      std::ranges::copy(error > 0 ? Color{1, error, 0, 1} : Color{grey, grey, grey, 1}, pixel);
    }
    difference.info.image.format.encode(row, rowOf(difference, y));
  }
  if (wrong <= allowed)
    return {};
  std::ostringstream fault;
  fault << wrong << " of " << uint64_t{info.width} * info.height << " pixels differ from '" << path
        << "', by up to " << worst << " at (" << worstAt[0] << ", " << worstAt[1] << ")";
  return {fault.str(), difference};
}

} // namespace

// texture file UNIT FILE [flip] [mipmaps] [FORMAT]
void ScriptRunner::textureFile(Words &words) {
  const unsigned unit = words.natural();
  const std::string path = script_.pathOf(words.word());
  files_.keep(path);
  const Frame picture = render::readPicture(path);
  const bool flips = words.accept("flip"), hasMipmaps = words.accept("mipmaps");
  ImageInfo info = picture.info.image;
  if (!words.empty())
    info.format = parseFormat(words.word());
  words.expectEnd();
  info.levels = hasMipmaps ? info.fullLevels() : 1;

  const Frame texels({.image = info.level(0)});
  for (uint32_t y = 0; y < info.height; ++y)
    info.format.encode(valuesOf(picture, flips ? info.height - 1 - y : y, info.format),
                       rowOf(texels, y));
  const Image image = context_.createImage(info);
  image.upload(texels.bytes());
  if (hasMipmaps)
    image.generateMipmaps();
  const Filter filter =
      info.format.scalar() == ScalarType::Float ? Filter::Linear : Filter::Nearest;
  setTexture(unit, {image, {filter, filter, hasMipmaps ? MipFilter::Linear : MipFilter::None}});
}

// probe picture FILE [flip] [except N]
void ScriptRunner::probePicture(Words &words) {
  const std::string path = script_.pathOf(words.word());
  const Frame result = downloaded(readTarget_, words.accept("flip"));
  const uint32_t allowed = words.accept("except") ? words.natural() : 0;
  words.expectEnd();
  const Comparison comparison = compareWithFile(result, path, tolerance_, allowed);
  if (comparison.fault.empty())
    return files_.keep(path);

  const bool isFloat = result.info.image.format.scalar() == ScalarType::Float &&
                       !result.info.image.format.isNormalized();
  const std::string exact = isFloat || result.info.image.format.bits(0) > 16 ? ".exr" : ".png";
  if (files_.takeUpdate(path)) {
    render::writePicture(path, result);
    if (!compareWithFile(result, path, tolerance_, allowed).fault.empty())
      report("a file of this kind cannot hold the result within the tolerance; try " + exact);
    return;
  }
  const std::string stem = files_.stemForResults(path);
  std::string message = comparison.fault;
  if (comparison.difference) {
    render::writePicture(stem + ".diff.png", *comparison.difference);
    message += "\n  '" + stem + ".diff.png' shows where";
  }
  render::writePicture(stem + ".actual" + exact, result);
  report(message + "\n  the result is in '" + stem + ".actual" + exact + "'" + files_.advice());
}

} // namespace glslcl::shader_test
