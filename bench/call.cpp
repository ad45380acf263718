// glslcl-bench-call EFFECT CALLS [DEVICE]: the mean milliseconds that a C++ host spends on one
// 1080p frame, from its own memory and back. bench/end_to_end.py puts Python beside it.
#include <glslcl/effect.hpp>

#include <chrono>
#include <cstdio>

int main(int argc, char **argv) try {
  using namespace glslcl;
  if (argc < 3)
    throw std::runtime_error("usage: glslcl-bench-call EFFECT CALLS [DEVICE]");
  const Context context(argc > 3 ? argv[3] : "");
  const effect::Executor executor(context, effect::load({argv[1]}));
  const Image image = context.createImage({.width = 1920, .height = 1080});
  std::vector<std::byte> frame(image.info().bytes(), std::byte{99}), result(frame.size());
  const auto call = [&] {
    image.upload(frame);
    executor.apply({image}).download(result);
  };
  do
    call();
  while (!executor.settle());

  const int calls = std::stoi(argv[2]);
  const auto start = std::chrono::steady_clock::now();
  for (int done = 0; done < calls; ++done)
    call();
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  std::printf("%.4f\n", time.count() / calls);
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
