// Each level is the one before it, sampled linearly at half the size.
#include "run/mipmaps.h"

#include <algorithm>
#include <bit>

namespace glslcl::run {
namespace {

constexpr const char *kHalveShader = R"(#version 430
layout(local_size_x = 16, local_size_y = 8) in;
uniform SAMPLER larger;
writeonly uniform IMAGE smaller;
void main() {
  VECTOR centre = (VECTOR(gl_GlobalInvocationID) + 0.5) / VECTOR(imageSize(smaller));
  imageStore(smaller, IVECTOR(gl_GlobalInvocationID), textureLod(larger, centre, 0.0));
})";

// Layers and faces are halved one by one.
Program halvingProgram(const Context &context, const ImageInfo &info) {
  bool isLine = info.type == ImageType::D1 || info.type == ImageType::D1Array;
  std::string axes = isLine ? "1" : info.type == ImageType::D3 ? "3" : "2";
  ScalarType scalar = info.format.scalar();
  std::string prefix = scalar == ScalarType::Int ? "i" : scalar == ScalarType::Uint ? "u" : "";
  ProgramOptions options;
  options.compile.macros = {{"SAMPLER", prefix + "sampler" + axes + 'D'},
                            {"IMAGE", prefix + "image" + axes + 'D'},
                            {"VECTOR", isLine ? "float" : "vec" + axes},
                            {"IVECTOR", isLine ? "int" : "ivec" + axes}};
  return context.createProgram({glslcl::Source{"mipmap.comp", kHalveShader}}, options);
}

} // namespace

unsigned fullMipmapLevels(const ImageInfo &info) {
  for (ImageType type : {ImageType::Rect, ImageType::Buffer, ImageType::D2Multisample,
                         ImageType::D2MultisampleArray})
    if (info.type == type)
      return 1;
  return std::bit_width(
      std::max({info.width, info.height, info.type == ImageType::D3 ? info.depth : 1}));
}

Mipmapper::Mipmapper(const Context &context, const ImageInfo &info)
    : halve_(halvingProgram(context, info)) {}

void Mipmapper::generate(const Image &image) const {
  const ImageInfo &info = image.info();
  bool isLayered =
      info.type != ImageType::D1 && info.type != ImageType::D2 && info.type != ImageType::D3;
  Filter filter = info.format.scalar() == ScalarType::Float ? Filter::Linear : Filter::Nearest;
  for (unsigned layer = 0; layer < (isLayered ? info.depth : 1); ++layer) {
    auto part = [&](unsigned level) {
      return isLayered ? image.level(level).layer(layer) : image.level(level);
    };
    for (unsigned level = 1; level < info.levels; ++level) {
      Image smaller = part(level);
      halve_.bind("larger", part(level - 1), {filter, filter});
      halve_.bind("smaller", smaller);
      dispatchOver(halve_, {smaller.info().width, smaller.info().height, smaller.info().depth});
    }
  }
}

void dispatchOver(const Program &program, std::array<uint32_t, 3> invocations) {
  auto groups = [&](int axis) { return (invocations[axis] - 1) / program.localSize()[axis] + 1; };
  program.dispatch(groups(0), groups(1), groups(2));
}

} // namespace glslcl::run
