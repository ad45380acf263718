// GLSL has too many ways to spell a position, so the shader is run: a patch is painted on its
// input, and the result shows where that patch went.
#include "render/probe.h"

#include "media/frame.h"

#include <cmath>
#include <cstring>

namespace glslcl::render {
namespace {

// As a share of the smaller picture. The patch is off centre, where no effect puts it by chance.
constexpr double kPatchCentre = 0.3, kPatchRadius = 0.1;

// A grey picture, which is lighter between two corners.
Image patchedPicture(const Context &context, const ImageInfo &info,
                     std::array<uint32_t, 2> low = {}, std::array<uint32_t, 2> high = {}) {
  const Frame frame({.image = {info.type, "r8", info.width, info.height}});
  std::ranges::fill(frame.bytes(), std::byte{80});
  for (uint32_t y = low[1]; y < high[1]; ++y)
    std::fill_n(&frame.bytes()[size_t{y} * info.width + low[0]], high[0] - low[0], std::byte{200});
  Image image = context.createImage(info);
  image.upload(media::convert(frame, info.format).bytes());
  return image;
}

ImageInfo shapeFor(const Graph &graph, Index input, const ImageInfo &first) {
  const effect::Resource &resource = graph.resources[graph.inputs[input].resource];
  const Format format = resource.format.value_or("rgba8");
  if (resource.type == ImageType::D2 || resource.type == ImageType::Rect)
    return {resource.type, format, first.width, first.height};
  const bool isCube = resource.type == ImageType::Cube || resource.type == ImageType::CubeArray;
  return {resource.type, format, 1, 1, isCube ? 6U : 1U};
}

effect::Executor withBlankInputs(const Context &context, const Graph &graph,
                                 const ImageInfo &first) {
  effect::Executor executor(context, graph);
  for (Index input = 0; input < graph.inputs.size(); ++input) {
    if (graph.inputs[input].isOptional && input > 0)
      continue;
    if (graph.resources[graph.inputs[input].resource].isBuffer)
      executor.setInput(input, context.createBuffer(1 << 16));
    else
      executor.setInput(input, context.createImage(shapeFor(graph, input, first)));
  }
  return executor;
}

} // namespace

ImageInfo resultFor(const Context &context, const Graph &graph, const ImageInfo &first) {
  return withBlankInputs(context, graph, first).outputInfo();
}

std::optional<bool> scalesItself(const Context &context, const Graph &graph,
                                 const ImageInfo &first) {
  const effect::Resource &input = graph.resources[graph.inputs[0].resource];
  if (graph.inputs[0].resource == graph.outputs[0].resource) // it changes its input in place
    return false;
  const effect::Executor executor = withBlankInputs(context, graph, first);
  const ImageInfo from = shapeFor(graph, 0, first), to = executor.outputInfo();
  if (input.isBuffer || input.type != ImageType::D2 || from.format.scalar() != ScalarType::Float ||
      to.type != ImageType::D2)
    return true; // there is no resizing it beforehand
  if (from.width == to.width && from.height == to.height)
    return std::nullopt;

  std::array<uint32_t, 2> low = {}, high = {};
  const std::array<double, 2> before = {double(from.width), double(from.height)},
                              after = {double(to.width), double(to.height)};
  for (const size_t axis : {0, 1}) {
    const double extent = std::min(before[axis], after[axis]);
    low[axis] = uint32_t((kPatchCentre - kPatchRadius) * extent);
    high[axis] = uint32_t((kPatchCentre + kPatchRadius) * extent) + 1;
  }
  std::vector<std::byte> plain(to.bytes()), patched(to.bytes());
  executor.apply({patchedPicture(context, from)}).download(plain);
  executor.apply({patchedPicture(context, from, low, high)}).download(patched);

  const size_t axis =
      std::abs(std::log(after[0] / before[0])) < std::abs(std::log(after[1] / before[1]));
  const size_t bytes = to.format.bytes();
  double sum = 0, count = 0;
  for (size_t at = 0; at < plain.size(); at += bytes)
    if (std::memcmp(&plain[at], &patched[at], bytes) != 0) {
      sum += double(axis ? at / bytes / to.width : at / bytes % to.width) + 0.5;
      ++count;
    }
  const double unmoved = (low[axis] + high[axis]) / 2.0,
               moved = unmoved * after[axis] / before[axis];
  return count > 0 && std::abs(sum / count - moved) < std::abs(moved - unmoved) / 2;
}

} // namespace glslcl::render
