// What the runtime does about drivers' limits and habits.
#include "helpers.h"
#include "runtime/device.h"

namespace glslcl::test {
namespace {

TEST(HostDevice, AnOldOneIsNamedAsSuch) {
  EXPECT_THAT(runtime::whyUnusable("OpenCL 1.1 Mesa 22.3.6"), testing::HasSubstr("1.1"));
  EXPECT_EQ(runtime::whyUnusable("OpenCL 1.2 CUDA"), "");
}

TEST(Backlog, AHostThatNeverWaitsStaysCloseBehindTheDevice) {
  const Context context;
  std::byte texel[4];
  const Image small = context.createImage({});
  const Program slow = computeProgram(context, R"(layout(local_size_x = 1) in;
    layout(r32ui) uniform uimage2D result;
    uniform uint rounds;
    void main() {
      uint x = 1u;
      for (uint i = 0u; i < rounds; ++i) x = x * x + i;
      imageStore(result, ivec2(0), uvec4(x));
    })",
                                      {.optimize = false});
  slow.bind("result", small.as("r32ui"));
  slow.setUniform("rounds", {1U << 27});
  slow.dispatch(1);
  const Event afterSlow = small.downloadAsync(texel);
  for (int i = 0; i < 64; ++i) // 512 MiB in all
    context.createImage({.width = 2048, .height = 1024});
  EXPECT_TRUE(afterSlow.isDone());
  context.finish();
}

TEST(Stack, LocalArraysBeyondItAreRefusedByName) {
  const Context &context = sharedContext();
  if (context.device().platform != "Portable Computing Language" || !kIsUnix)
    GTEST_SKIP() << "only PoCL keeps them on a stack, and only glibc tells its size";
  const Program program = computeProgram(context, R"(layout(local_size_x = 1024) in;
    buffer B { uint o[]; };
    void main() {
      uint i = gl_LocalInvocationIndex, a[60000];
      a[o[i]] = i;
      barrier();
      o[i] = a[o[0]];
    })");
  program.bind("B", context.createBuffer(4096));
  EXPECT_THAT([&] { program.dispatch(1); },
              failsWith(Error::Kind::Unsupported, "local arrays", "ulimit -s"));
}

} // namespace
} // namespace glslcl::test
