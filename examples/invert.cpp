// Inverts an image on an OpenCL device with the runtime, and checks the result.
//   c++ -std=c++20 invert.cpp $(pkg-config --cflags --libs glslcl-runtime)
#include <glslcl/runtime.hpp>

#include <cstdio>

constexpr const char *kShader = R"(#version 430
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba8) uniform image2D picture;
uniform float amount;

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID);
  vec4 c = imageLoad(picture, p);
  imageStore(picture, p, mix(c, 1.0 - c, amount));
})";

int main() try {
  constexpr uint32_t kWidth = 100, kHeight = 60;
  std::vector<std::byte> before(size_t{4} * kWidth * kHeight), after(before.size());
  for (size_t i = 0; i < before.size(); ++i)
    before[i] = static_cast<std::byte>(i);

  glslcl::Context context;
  glslcl::Image image =
      context.createImage({.format = "rgba8", .width = kWidth, .height = kHeight});
  image.upload(before);

  glslcl::Program program = context.createProgram({{"invert.comp", kShader}});
  program.bind("picture", image);
  program.setUniform("amount", {1.0F});
  program.dispatch((kWidth + 7) / 8, (kHeight + 7) / 8);
  image.download(after);

  size_t wrong = 0;
  for (size_t i = 0; i < before.size(); ++i)
    wrong += after[i] != ~before[i];
  std::printf("inverted on %s; %zu bytes are wrong\n", context.device().name.c_str(), wrong);
  return wrong ? 1 : 0;
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
