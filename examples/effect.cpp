// Runs an effect from one of the host's own device images to another, and checks the result.
//   c++ -std=c++20 effect.cpp $(pkg-config --cflags --libs glslcl-effect) && ./a.out invert.hook
#include <glslcl/effect.hpp>

#include <cstdio>

int main(int argc, char **argv) try {
  const glslcl::Context context;
  const glslcl::ImageInfo info = {.format = "rgba8", .width = 64, .height = 48};
  const glslcl::Image picture = context.createImage(info), result = context.createImage(info);
  picture.fill({0.2, 0.4, 0.6, 1});

  const glslcl::effect::Executor executor(context, glslcl::effect::load({argv + 1, argv + argc}));
  executor.setInput(0, picture);
  executor.setOutput(0, result);
  executor.setParameter("amount", {1});
  executor.run();

  std::vector<std::byte> texels(info.bytes());
  result.download(texels);
  const int red = static_cast<int>(texels[0]);
  std::printf("red went from 51 to %d on %s\n", red, context.device().name.c_str());
  return red == 255 - 51 ? 0 : 1;
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
