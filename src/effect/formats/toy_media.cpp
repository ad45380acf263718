// The site's textures, cube maps and volumes: from the user's copies, or generated stand-ins.
#include "effect/formats/pictures.h"
#include "effect/formats/toy.h"

#include <llvm/Support/Endian.h>

namespace glslcl::effect::toy {
namespace {

// Shaders compute with these textures' sizes and statistics, so their stand-ins must match.
struct NoiseTexture {
  std::string_view siteId, apiId, format;
  uint32_t side;
};
constexpr NoiseTexture kNoiseTextures[] = {
    {"Xsf3zn", "30", "rgba8", 256}, {"XdXGzn", "16", "rgba8", 64},      {"4dXGzn", "17", "r8", 256},
    {"4sf3Rn", "15", "r8", 64},     {"XsBSR3", "14854", "rgba8", 1024}, {"Xdf3zn", "28", "r8", 8},
    {"4sfGRr", "39", "r8", 32}};

// "BIN\n", three extents, the channels, a layout, a type (0 for bytes, 10 for floats), the texels.
Pixels decodeVolume(const std::string &path, const std::string &bytes) {
  constexpr size_t kHeaderBytes = 20;
  if (bytes.size() < kHeaderBytes || !bytes.starts_with("BIN"))
    refuseAt({path}, "this is not one of Shadertoy's volumes");
  const auto word = [&](size_t index) {
    return llvm::support::endian::read32le(&bytes[4 * index]);
  };
  const unsigned channels = word(4) & 0xff;
  const std::string stem = channels == 1 ? "r" : channels == 2 ? "rg" : "rgba";
  Pixels volume = {{ImageType::D3, Format(stem + (word(4) >> 16 == 10 ? "32f" : "8")), word(1),
                    word(2), word(3)}};
  if (volume.info.bytes() != bytes.size() - kHeaderBytes)
    refuseAt({path}, "the volume's length does not match its header");
  const auto texels = std::as_bytes(std::span(bytes)).subspan(kHeaderBytes);
  volume.texels.assign(texels.begin(), texels.end());
  return volume;
}

Pixels readCube(const Channel &channel, const Collection &collection) {
  std::vector<Pixels> faces;
  for (const std::string &path : filesOf(channel)) {
    const Pixels pixels = collection.pixels(path, {});
    faces.push_back(channel.flips ? upsideDown(pixels) : pixels);
  }
  return about(channel.path, [&] { return cubeOf(faces); });
}

} // namespace

// The site keeps a cube map's faces after the first as NAME_1.jpg to NAME_5.jpg.
std::vector<std::string> filesOf(const Channel &channel) {
  std::vector<std::string> paths(channel.kind == Channel::CubeMap ? 6 : 1, channel.path);
  const size_t dot = channel.path.size() - lowerExtension(channel.path).size();
  for (size_t face = 1; face < paths.size(); ++face)
    paths[face].insert(dot, '_' + std::to_string(face));
  return paths;
}

Media mediaOf(const Channel &channel, const Collection &collection) {
  if (channel.mustExist || (!channel.path.empty() && collection.has(channel.path)))
    return {channel.kind == Channel::CubeMap ? readCube(channel, collection)
            : channel.kind == Channel::Volume
                ? decodeVolume(channel.path, collection.bytes(channel.path, {}))
                : collection.pixels(channel.path, {})};
  const std::string missing = " for Shadertoy's " + inQuotes(channel.name);
  if (channel.kind == Channel::CubeMap)
    return {skyCube(64), "a generated sky" + missing};
  const ImageType type = channel.kind == Channel::Volume ? ImageType::D3 : ImageType::D2;
  for (const NoiseTexture &noise : kNoiseTextures)
    if (channel.id == noise.siteId || channel.id == noise.apiId)
      return {whiteNoise(type, noise.format, type == ImageType::D3 ? 32 : noise.side),
              "generated noise" + missing};
  if (type == ImageType::D3)
    return {whiteNoise(type, "rgba8", 32), "generated noise" + missing};
  return {clouds(256), "generated clouds" + missing};
}

} // namespace glslcl::effect::toy
