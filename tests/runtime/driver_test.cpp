// What the runtime does about drivers' limits and habits.
#include "helpers.h"
#include "runtime/device.h"
#include "runtime/pocl_header.h"

#include <filesystem>

namespace glslcl::test {
namespace {

TEST(HostDevice, AnOldOneIsNamedAsSuch) {
  EXPECT_THAT(runtime::whyUnusable("OpenCL 1.1 Mesa 22.3.6"), testing::HasSubstr("1.1"));
  EXPECT_EQ(runtime::whyUnusable("OpenCL 1.2 CUDA"), "");
}

TEST(PoclHeader, IsReplacedOnlyIfEveryCallIsKnown) {
  using runtime::declarationsFor;
  EXPECT_THAT(declarationsFor("x = convert_int4_sat(fabs(as_float4(y)));"),
              testing::Optional(testing::HasSubstr("convert_int4_sat(float4);")));
  for (const char *source : {"x = tanh(y);", "barrier(0);", "double x = sqrt(y);"})
    EXPECT_EQ(declarationsFor(source), std::nullopt) << source;
}

TEST(OneRun, LeavesOnlyAShortKernelUnoptimised) {
  if (sharedContext().device().platform != "Portable Computing Language")
    GTEST_SKIP() << "only PoCL builds slowly enough";
  const auto runs = [](bool runsOnce, const std::string &statement, uint32_t groups) {
    const TempDir folder;
    const ScopedVariable dump("GLSLCL_DUMP", folder.path(""));
    const Context context({.runsOnce = runsOnce});
    const Program program = computeProgram(context, R"(layout(local_size_x = 64) in;
      layout(std430) buffer B { uint o[]; };
      void main() { uint i = gl_GlobalInvocationID.x; )" +
                                                        statement + " }");
    const Buffer words = context.createBuffer(4 * 64);
    program.bind("B", words);
    program.dispatch(groups);
    EXPECT_EQ(wordsOf(words), countFrom(0, 64));
    std::string sources;
    for (const auto &file : std::filesystem::directory_iterator(folder.path("")))
      sources += readFile(file.path().string());
    return sources;
  };
  const auto isUnoptimised = testing::HasSubstr("optnone");
  EXPECT_THAT(runs(true, "o[i] = i;", 1), isUnoptimised);
  EXPECT_THAT(runs(false, "o[i] = i;", 1), Not(isUnoptimised));
  EXPECT_THAT(runs(true, "o[i] = i;", 50000), Not(isUnoptimised));
  EXPECT_THAT(runs(true, "while (o[i] < i && i < 64u) ++o[i];", 1), Not(isUnoptimised));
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
