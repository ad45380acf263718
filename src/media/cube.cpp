// Colour look-up tables in the .cube format, as Adobe defines it and as Resolve writes it.
#include "media/picture.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace glslcl::media {
namespace {

using Color = std::array<float, 3>;

// A curve for each channel, or a cube of colours.
struct CubeTable {
  size_t size = 0;
  Color low = {0, 0, 0}, high = {1, 1, 1}; // the inputs at its first and last entries
  std::span<const Color> entries;

  bool spansOne() const { return low == Color{0, 0, 0} && high == Color{1, 1, 1}; }

  // The entry before an input, and how far the input lies beyond it.
  std::pair<size_t, float> locate(const Color &color, size_t axis) const {
    float place = std::clamp((color[axis] - low[axis]) / (high[axis] - low[axis]), 0.0f, 1.0f) *
                  float(size - 1);
    size_t entry = std::min(size_t(place), size - 2);
    return {entry, place - float(entry)};
  }

  Color throughCurves(Color color) const {
    for (size_t axis = 0; axis < 3; ++axis) {
      auto [entry, weight] = locate(color, axis);
      color[axis] = std::lerp(entries[entry][axis], entries[entry + 1][axis], weight);
    }
    return color;
  }

  Color throughCube(const Color &color) const {
    Color sum = {};
    for (unsigned corner = 0; corner < 8; ++corner) {
      size_t index = 0;
      float share = 1;
      for (size_t axis = 3; axis-- > 0;) {
        auto [entry, weight] = locate(color, axis);
        bool isFar = corner >> axis & 1;
        index = index * size + entry + isFar;
        share *= isFar ? weight : 1 - weight;
      }
      for (size_t axis = 0; axis < 3; ++axis)
        sum[axis] += share * entries[index][axis];
    }
    return sum;
  }
};

std::string_view takeCubeWord(std::string_view &line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  std::string_view word = line.substr(0, line.find_first_of(" \t"));
  line.remove_prefix(word.size());
  return word;
}

template <size_t Count>
std::array<float, Count> cubeNumbers(std::string_view line) {
  std::array<float, Count> numbers;
  bool isValid = true;
  for (float &number : numbers) {
    std::string_view word = takeCubeWord(line);
    word.remove_prefix(word.starts_with('+'));
    double value = 0;
    auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    isValid &= error == std::errc() && end == word.data() + word.size() && std::abs(value) <= 1e37;
    number = isValid ? float(value) : 0;
  }
  if (!isValid || !takeCubeWord(line).empty())
    refuse(Count == 1 ? "expected a number" : "expected " + std::to_string(Count) + " numbers");
  return numbers;
}

struct CubeFile {
  CubeTable curves, cube;
  std::vector<Color> entries;

  void readLine(std::string_view line) {
    std::string_view rest = line, word = takeCubeWord(rest);
    CubeTable &table = word.starts_with("LUT_1D") ? curves : cube;
    if (word == "LUT_1D_SIZE" || word == "LUT_3D_SIZE") {
      float size = cubeNumbers<1>(rest)[0];
      int limit = &table == &cube ? 256 : 65536;
      if (size < 2 || size > float(limit) || size != std::floor(size))
        refuse("the size must be from 2 to " + std::to_string(limit));
      table.size = size_t(size);
    } else if (word == "LUT_1D_INPUT_RANGE" || word == "LUT_3D_INPUT_RANGE") {
      auto [low, high] = cubeNumbers<2>(rest);
      table.low.fill(low);
      table.high.fill(high);
    } else if (word == "DOMAIN_MIN") {
      curves.low = cube.low = cubeNumbers<3>(rest);
    } else if (word == "DOMAIN_MAX") {
      curves.high = cube.high = cubeNumbers<3>(rest);
    } else if (!word.empty() && !(word[0] >= 'A' && word[0] <= 'Z')) { // other keywords are notes
      entries.push_back(cubeNumbers<3>(line));
    }
  }

  explicit CubeFile(std::string_view text) {
    if (text.find('\0') != std::string_view::npos)
      refuse("it is UTF-16 or binary; save it as UTF-8");
    text.remove_prefix(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
    for (size_t number = 1; !text.empty(); ++number) {
      std::string_view line = text.substr(0, text.find_first_of("\r\n"));
      text.remove_prefix(line.size());
      text.remove_prefix(text.starts_with("\r\n") ? 2 : !text.empty());
      try {
        readLine(line.substr(0, line.find('#')));
      } catch (const std::runtime_error &error) {
        refuse("line " + std::to_string(number) + ": " + error.what());
      }
    }
    size_t expected = curves.size + cube.size * cube.size * cube.size;
    if (expected == 0)
      refuse("it has no LUT_3D_SIZE or LUT_1D_SIZE");
    if (entries.size() != expected)
      refuse("its size calls for " + std::to_string(expected) + " entries, but it has " +
             std::to_string(entries.size()));
    for (size_t axis = 0; axis < 3; ++axis)
      if (curves.low[axis] >= curves.high[axis] || cube.low[axis] >= cube.high[axis])
        refuse("its domain is empty");
    curves.entries = std::span(entries).first(curves.size);
    cube.entries = std::span(entries).subspan(curves.size);
  }
};

// The fewest steps at which a cube follows the curves at every 8-bit code. 256 steps always do.
size_t stepsFor(const CubeTable &curves) {
  const auto at = [&](float input) { return curves.throughCurves({input, input, input}); };
  for (const size_t steps : {65, 129}) {
    float error = 0;
    for (int code = 0; curves.size && code < 256; ++code) {
      const float cells = float(steps - 1), place = float(code) / 255 * cells;
      const Color low = at(std::floor(place) / cells), high = at(std::ceil(place) / cells);
      for (size_t axis = 0; axis < 3; ++axis)
        error = std::max(error, std::abs(at(place / cells)[axis] -
                                         std::lerp(low[axis], high[axis], std::fmod(place, 1.F))));
    }
    if (error < 0.25 / 255)
      return steps;
  }
  return 256;
}

// An image of `size` steps along each of its axes, filled by `colorAt(input, index)`.
template <class Function>
Frame sampled(ImageType type, size_t size, Function colorAt) {
  const auto side = uint32_t(type == ImageType::D3 ? size : 1);
  Frame frame({.image = {type, "rgba32f", uint32_t(size), side, side}});
  auto *texel = reinterpret_cast<float *>(frame.planes[0].data);
  for (size_t index = 0; index < size * side * side; ++index, texel += 4) {
    Color input;
    for (size_t axis = 0, rest = index; axis < 3; ++axis, rest /= side)
      input[axis] = float(rest % size) / float(size - 1);
    std::ranges::copy(colorAt(input, index), texel);
    texel[3] = 1;
  }
  return frame;
}

} // namespace

// A shader knows only tables over 0 to 1, so other domains are sampled into those.
ColourTable decodeCube(std::string_view text, bool keepsCurves) {
  const CubeFile file(text);
  const CubeTable &curves = file.curves, &cube = file.cube;
  const auto asWritten = [&] {
    return sampled(ImageType::D3, cube.size, [&](Color, size_t at) { return cube.entries[at]; });
  };
  if (keepsCurves && curves.size) {
    const auto intoCube = [&](Color color, size_t) {
      color = curves.throughCurves(color);
      for (size_t axis = 0; cube.size && axis < 3; ++axis)
        color[axis] = (color[axis] - cube.low[axis]) / (cube.high[axis] - cube.low[axis]);
      return color;
    };
    return {cube.size ? asWritten() : sampled(ImageType::D3, 2, [](Color c, size_t) { return c; }),
            sampled(ImageType::D1, curves.spansOne() ? curves.size : 65536, intoCube)};
  }
  if (curves.size == 0 && cube.spansOne())
    return {asWritten()};
  return {sampled(ImageType::D3, std::max(cube.size, stepsFor(curves)), [&](Color color, size_t) {
    color = curves.size ? curves.throughCurves(color) : color;
    return cube.size ? cube.throughCube(color) : color;
  })};
}

} // namespace glslcl::media
