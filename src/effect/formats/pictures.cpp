// Turns pixels into resources, and generates stand-ins.
#include "effect/formats/pictures.h"

#include "effect/errors.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace glslcl::effect {
namespace {

std::byte codeOf(double value) {
  return static_cast<std::byte>(std::lround(255 * std::clamp(value, 0.0, 1.0)));
}

// Interpolates a channel of `noise` between the points of a coarse grid, at a position from 0 to 1.
double smoothNoise(const Pixels &noise, unsigned cells, unsigned channel, double x, double y) {
  const auto at = [&](unsigned column, unsigned row) {
    const size_t texel = size_t{row % cells} * noise.info.width + column % cells;
    return static_cast<int>(noise.texels[4 * texel + channel]) / 255.0;
  };
  const auto ease = [](double t) { return t * t * (3 - 2 * t); };
  const auto column = static_cast<unsigned>(x * cells), row = static_cast<unsigned>(y * cells);
  const double across = ease(x * cells - column), down = ease(y * cells - row);
  return std::lerp(std::lerp(at(column, row), at(column + 1, row), across),
                   std::lerp(at(column, row + 1), at(column + 1, row + 1), across), down);
}

} // namespace

Resource constantImage(std::string name, Pixels pixels) {
  const ImageInfo &info = pixels.info;
  return {.name = std::move(name),
          .size = {info.width, info.height, info.depth},
          .format = info.format,
          .type = info.type,
          .contents = std::make_shared<std::vector<std::byte>>(std::move(pixels.texels))};
}

Resource plainImage(std::string name, const std::array<double, 4> &colour, uint32_t width,
                    uint32_t height) {
  return {.name = std::move(name), .size = {width, height, 1}, .format = "rgba8", .clear = colour};
}

Pixels upsideDown(Pixels pixels) {
  const size_t row = size_t{pixels.info.width} * pixels.info.format.bytes();
  std::byte *top = pixels.texels.data(), *bottom = top + (pixels.info.height - 1) * row;
  for (; top < bottom; top += row, bottom -= row)
    std::swap_ranges(top, top + row, bottom);
  return pixels;
}

Pixels cubeOf(const std::vector<Pixels> &faces) {
  const ImageInfo &first = faces.at(0).info;
  Pixels cube = {{ImageType::Cube, first.format, first.width, first.width, 6}};
  for (const Pixels &face : faces) {
    if (faces.size() != 6 || face.info.width != first.width || face.info.height != first.width ||
        face.info.format != first.format)
      refuse("a cube map needs six square faces of one size and depth");
    cube.texels.insert(cube.texels.end(), face.texels.begin(), face.texels.end());
  }
  return cube;
}

Pixels whiteNoise(ImageType type, Format format, uint32_t side) {
  Pixels noise = {{type, format, side, side, type == ImageType::D3 ? side : 1}};
  noise.texels.resize(noise.info.bytes());
  std::mt19937 random(side);
  for (std::byte &code : noise.texels)
    code = static_cast<std::byte>(random() >> 24);
  if (type == ImageType::D3 || format.channels() != 4)
    return noise;
  // Shaders get 3D noise from one sample of Shadertoy's texture, whose red is its green 37 texels
  // to the right and 17 down; so is its blue to its alpha.
  for (size_t y = 0; y < side; ++y)
    for (size_t x = 0; x < side; ++x)
      for (const size_t channel : {0, 2})
        noise.texels[4 * (y * side + x) + channel] =
            noise.texels[4 * ((y + 17) % side * side + (x + 37) % side) + channel + 1];
  return noise;
}

Pixels clouds(uint32_t side) {
  const Pixels noise = whiteNoise(ImageType::D2, "rgba8", 64);
  Pixels picture = {{ImageType::D2, "rgba8", side, side}};
  for (uint32_t row = 0; row < side; ++row)
    for (uint32_t column = 0; column < side; ++column) {
      const double x = 1.0 * column / side, y = 1.0 * row / side;
      const double light =
          0.5 * smoothNoise(noise, 8, 3, x, y) + 0.25 * smoothNoise(noise, 32, 1, x, y);
      for (unsigned channel = 0; channel < 3; ++channel)
        picture.texels.push_back(codeOf(light + 0.3 * smoothNoise(noise, 3, channel, x, y)));
      picture.texels.push_back(codeOf(1));
    }
  return picture;
}

Pixels skyCube(uint32_t side) {
  constexpr double kZenith[] = {0.25, 0.45, 0.85}, kHorizon[] = {0.9, 0.88, 0.8},
                   kGround[] = {0.25, 0.2, 0.15};
  Pixels cube = {{ImageType::Cube, "rgba8", side, side, 6}};
  for (unsigned face = 0; face < 6; ++face)
    for (uint32_t row = 0; row < side; ++row)
      for (uint32_t column = 0; column < side; ++column) {
        const double s = (2.0 * column + 1) / side - 1, t = (2.0 * row + 1) / side - 1;
        const double up = (face == 2 ? 1 : face == 3 ? -1 : -t) / std::sqrt(1 + s * s + t * t);
        for (unsigned channel = 0; channel < 3; ++channel)
          cube.texels.push_back(codeOf(std::lerp(
              kHorizon[channel], (up > 0 ? kZenith : kGround)[channel], std::sqrt(std::abs(up)))));
        cube.texels.push_back(codeOf(1));
      }
  return cube;
}

} // namespace glslcl::effect
