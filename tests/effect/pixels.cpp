#include "pixels.h"

#include <algorithm>
#include <cmath>

namespace glslcl::reference {

using effect::Pixels;

Difference differenceOf(const Pixels &first, const Pixels &second) {
  const size_t count = 4 * size_t{first.info.width} * first.info.height;
  std::vector<float> left(count), right(count);
  first.info.format.decode(first.texels, std::span(left));
  second.info.format.decode(second.texels, std::span(right));
  const auto shown = [](float value) { return value > 0 ? 255 * std::min(value, 1.0F) : 0; };
  Difference difference;
  for (size_t index = 0; index < count; ++index) {
    const double codes = std::abs(shown(left[index]) - shown(right[index]));
    difference.mean += codes / count;
    difference.shareAboveThree += (codes > 3.5 ? 1.0 : 0.0) / count;
  }
  return difference;
}

Pixels pixelsOf(const Image &image) {
  Pixels pixels = {image.info(), std::vector<std::byte>(image.info().bytes())};
  image.download(pixels.texels);
  return pixels;
}

Image imageOf(const Context &context, const Pixels &pixels) {
  Image image = context.createImage(pixels.info);
  image.upload(pixels.texels);
  return image;
}

Pixels resultOf(const effect::Executor &executor, const Run &run) {
  executor.setOutputSize(run.size[0], run.size[1]);
  for (size_t index = 0; index < run.inputs.size(); ++index)
    executor.setInput(index, imageOf(executor.context(), run.inputs[index]));
  for (unsigned frame = 0; frame < run.frames; ++frame)
    executor.run({frame, frame / 30.0});
  return pixelsOf(std::get<Image>(executor.output()));
}

} // namespace glslcl::reference
