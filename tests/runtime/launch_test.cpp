// Launches: what they transfer and build, and the order in which they take effect.
#include "helpers.h"

#include <cstring>
#include <filesystem>
#include <thread>

namespace glslcl::test {
namespace {

using testing::Each;
using testing::HasSubstr;

const ImageInfo kWords = {ImageType::D2, "r32ui", 7, 5};
constexpr size_t kTexels = 35;

// target = source + amount, counted up one by one so that `amount` bounds a loop.
Program adder(const Context &context, bool optimize = true) {
  return computeProgram(context, R"(layout(local_size_x = 8, local_size_y = 8) in;
    layout(r32ui) readonly uniform uimage2D source;
    layout(r32ui) writeonly uniform uimage2D target;
    uniform int amount = 1;
    void main() {
      uvec4 value = imageLoad(source, ivec2(gl_GlobalInvocationID));
      for (int i = 0; i < amount; ++i) ++value;
      imageStore(target, ivec2(gl_GlobalInvocationID), value);
    })",
                        {.optimize = optimize});
}

void add(const Program &program, const Image &source, const Image &target) {
  program.bind("source", source);
  program.bind("target", target);
  program.dispatch(1);
}

uint64_t kernelsMade(const Context &context) {
  return context.statistics().builds + context.statistics().cacheHits;
}

TEST(Launches, AChainTransfersOnlyItsEnds) {
  const Context context;
  const Program program = adder(context);
  Image image = context.createImage(kWords);
  put(image, countFrom(0, kTexels));
  for (int pass = 0; pass < 5; ++pass) {
    const Image next = context.createImage(kWords);
    add(program, std::exchange(image, next), next);
  }
  EXPECT_EQ(wordsOf(image), countFrom(5, kTexels));
  const Statistics done = context.statistics();
  EXPECT_EQ(done.uploads, 1);
  EXPECT_EQ(done.downloads, 1);
  EXPECT_EQ(done.downloadedBytes, 4 * kTexels);
  EXPECT_EQ(done.conversions, 0);
  EXPECT_EQ(done.launches, 5);
  EXPECT_EQ(kernelsMade(context), 1);
}

TEST(Launches, AUniformThatChangesEveryFrameCausesNoBuild) {
  for (const bool optimize : {false, true}) {
    const Context context;
    const Program program = adder(context, optimize);
    const Image zeros = context.createImage(kWords), target = context.createImage(kWords);
    for (int frame = 1; frame < 20; ++frame) {
      program.setUniform("amount", {frame});
      add(program, zeros, target);
      EXPECT_THAT(wordsOf(target), Each(frame));
    }
    EXPECT_EQ(kernelsMade(context), 1);
  }
}

TEST(Launches, TheHostDoesAGpusUniformArithmeticForEachLaunch) {
  const TempDir folder;
  const ScopedVariable directory("GLSLCL_CACHE_DIR", folder.path());
  // The larger block travels in a buffer. Each second program comes from the cache.
  for (const std::string entries : {"1", "1", "1000", "1000"}) {
    const Context context;
    const Program program = computeProgram(context, "uniform float table[" + entries + R"(], time;
      layout(local_size_x = 4) in;
      layout(std430) buffer Result { uint results[4]; };
      void main() {
        float side = time < 3.0 ? exp2(time) : sqrt(time * 25.0);
        results[gl_GlobalInvocationID.x] = uint((side + table[0]) * float(gl_GlobalInvocationID.x));
      })",
                                           {.target = Target::Gpu});
    const Buffer results = context.createBuffer(16);
    program.bind("Result", results);
    program.markVarying("time");
    program.setUniform("table[0]", {0.125F});
    const auto resultsAt = [&](float time) {
      program.setUniform("time", {time});
      program.dispatch(1);
      return wordsOf(results);
    };
    EXPECT_THAT(resultsAt(2), testing::ElementsAre(0, 4, 8, 12));
    EXPECT_THAT(resultsAt(9), testing::ElementsAre(0, 15, 30, 45));
    EXPECT_THAT(program.lastKernels().at(0).source, testing::Not(HasSubstr("sqrt")));
    EXPECT_EQ(kernelsMade(context), 1);
  }
}

TEST(Launches, SteadyValuesGetAKernelThatAChangeDoesNotWaitFor) {
  const Context context;
  const Program program = computeProgram(context, R"(layout(local_size_x = 1) in;
    layout(std430) buffer Result { uint result; };
    uniform Settings { uint steady, clock; };
    void main() { result = steady + clock; })");
  const Buffer result = context.createBuffer(4);
  program.bind("Result", result);
  program.markVarying("clock");
  program.setUniform("steady", {123456U});
  program.setUniform("clock", {700000U});
  program.prepare(1);
  EXPECT_EQ(context.statistics().launches, 0);
  EXPECT_EQ(kernelsMade(context), 1);
  const auto resultWith = [&](const char *name, uint32_t value) {
    program.setUniform(name, {value});
    program.dispatch(1);
    return wordsOf(result)[0];
  };
  while (!program.settle())
    program.dispatch(1);
  EXPECT_EQ(resultWith("clock", 1), 123457);
  EXPECT_THAT(program.lastKernels().at(0).source, HasSubstr("123456"));
  const uint64_t made = kernelsMade(context);
  EXPECT_EQ(resultWith("steady", 5), 6);
  EXPECT_EQ(kernelsMade(context), made);
  EXPECT_THAT([&] { program.markVarying("other"); }, isRefused("no uniform 'other'"));
}

TEST(Launches, ATrialChangesNoResultAndItsWinnerIsKept) {
  const TempDir folder;
  const ScopedVariable directory("GLSLCL_CACHE_DIR", folder.path());
  for (const bool isFirstRun : {true, false}) {
    const Context context;
    const Program program = computeProgram(context, R"(layout(local_size_x = 8) in;
      layout(std430) buffer Counts { uint counts[8]; };
      void main() { counts[gl_GlobalInvocationID.x] += 1; })",
                                           {.target = Target::Gpu});
    const Buffer counts = context.createBuffer(32);
    program.bind("Counts", counts);
    uint32_t launches = 0;
    do
      program.dispatch(1);
    while (++launches, !program.settle());
    EXPECT_THAT(wordsOf(counts), Each(launches));
    EXPECT_EQ(launches > 10, isFirstRun);
    EXPECT_EQ(context.statistics().builds > 0, isFirstRun);
  }
}

TEST(Launches, OverlappingBindingsGetAKernelOfTheirOwn) {
  const Context context;
  const Program program = computeProgram(context, R"(layout(local_size_x = 1) in;
    layout(std430) buffer A { uint a[]; };
    layout(std430) buffer B { uint b[]; };
    void main() { a[4] = 1; b[0] = 2; a[0] = a[4]; })");
  const Buffer buffer = context.createBuffer(64);
  program.bind("A", buffer.range(0, 32));
  for (const auto &[offset, expected] : {std::pair{32, 1}, {16, 2}, {32, 1}}) {
    program.bind("B", buffer.range(offset, 32));
    program.dispatch(1);
    EXPECT_EQ(wordsOf(buffer)[0], expected);
  }
  EXPECT_EQ(kernelsMade(context), 2);
}

TEST(Launches, StreamedFramesReuseTheirImagesInOrder) {
  constexpr size_t kFrames = 30, kBytes = 4 * kTexels;
  const Context &context = sharedContext();
  const Program program = adder(context);
  const HostMemory in = context.allocatePinned(kFrames * kBytes),
                   out = context.allocatePinned(kFrames * kBytes);
  std::memcpy(in.bytes().data(), countFrom(0, kFrames * kTexels).data(), kFrames * kBytes);
  const Image source = context.createImage(kWords), target = context.createImage(kWords);
  Event last;
  for (size_t frame = 0; frame < kFrames; ++frame) {
    source.uploadAsync(in.bytes().subspan(frame * kBytes, kBytes));
    add(program, source, target);
    last = target.downloadAsync(out.bytes().subspan(frame * kBytes, kBytes));
  }
  last.wait();
  EXPECT_TRUE(last.isDone());
  EXPECT_EQ(
      std::memcmp(out.bytes().data(), countFrom(1, kFrames * kTexels).data(), kFrames * kBytes), 0);
}

TEST(Launches, ThreadsMayShareAContext) {
  const Context context;
  std::vector<std::jthread> threads;
  for (uint32_t thread = 0; thread < 4; ++thread)
    threads.emplace_back([&context, thread] {
      const Program program = adder(context);
      Image from = context.createImage(kWords), to = context.createImage(kWords);
      put(from, countFrom(100 * thread, kTexels));
      for (int pass = 0; pass < 20; ++pass, std::swap(from, to))
        add(program, from, to);
      EXPECT_EQ(wordsOf(from), countFrom(100 * thread + 20, kTexels));
    });
}

TEST(KernelCache, SavesABuildAndSurvivesDamage) {
  const TempDir folder;
  const ScopedVariable directory("GLSLCL_CACHE_DIR", folder.path());
  const auto buildsOfARun = [] {
    const Context context;
    const Image source = context.createImage(kWords), target = context.createImage(kWords);
    const Program program = adder(context);
    add(program, source, target);
    EXPECT_THAT(wordsOf(target), Each(1));
    EXPECT_THAT(program.lastKernels().at(0).source, HasSubstr("kernel"));
    return context.statistics().builds;
  };
  EXPECT_EQ(buildsOfARun(), 1);
  EXPECT_EQ(buildsOfARun(), 0);
  for (const auto &file : std::filesystem::directory_iterator(folder.path()))
    std::filesystem::resize_file(file, file.file_size() / 2);
  EXPECT_EQ(buildsOfARun(), 1);
  EXPECT_EQ(buildsOfARun(), 0);
  if (kIsUnix) { // Windows has no empty variables
    const ScopedVariable off("GLSLCL_CACHE_DIR", "");
    EXPECT_EQ(buildsOfARun(), 1);
  }
}

// Rows of 7 texels are padded, so a conversion takes its longer way.
struct ImageObjects : testing::Test {
  void copy() const {
    program.bind("source", source, {Filter::Nearest, Filter::Nearest});
    program.bind("color", target);
    program.draw();
  }
  bool usedObject() const {
    return program.lastKernels().at(0).source.find("image2d_t") != std::string::npos;
  }

  ScopedVariable enabled{"GLSLCL_IMAGE_OBJECTS", "1"};
  Context context;
  Program program = context.createProgram({{"copy.frag", R"(#version 330
    uniform sampler2D source;
    out vec4 color;
    void main() { color = texture(source, gl_FragCoord.xy / vec2(7, 5)); })"}});
  Image source = context.createImage({.width = 7, .height = 5});
  Image target = context.createImage(source.info());
};

TEST_F(ImageObjects, UploadedFramesAreConvertedOnlyOnce) {
  for (uint32_t frame = 0; frame < 4; ++frame) {
    put(source, countFrom(frame, kTexels));
    copy();
    EXPECT_TRUE(usedObject());
    EXPECT_EQ(wordsOf(target), countFrom(frame, kTexels));
    EXPECT_EQ(wordsOf(source), countFrom(frame, kTexels));
  }
  EXPECT_EQ(context.statistics().conversions, 1);
  target.fill({});
  target.copyFrom(source); // needs the buffer back
  EXPECT_EQ(wordsOf(target), countFrom(3, kTexels));
}

TEST_F(ImageObjects, ServeSamplesWithAnOffset) {
  program = context.createProgram({{"shift.frag", R"(#version 330
    uniform sampler2D source;
    out vec4 color;
    void main() { color = textureOffset(source, gl_FragCoord.xy / vec2(7, 5), ivec2(2, -1)); })"}});
  put(source, countFrom(0, kTexels));
  copy();
  EXPECT_TRUE(usedObject());
  std::vector<uint32_t> shifted;
  for (int y = 0; y < 5; ++y)
    for (int x = 0; x < 7; ++x)
      shifted.push_back(std::max(y - 1, 0) * 7 + std::min(x + 2, 6));
  EXPECT_EQ(wordsOf(target), shifted);
}

// OpenCL forbids samplers with and without normalised coordinates on one image.
TEST_F(ImageObjects, AreAddressedByWholeTexelsOnlyIfEveryReadAllowsIt) {
  put(source, countFrom(1, kTexels));
  std::vector<uint32_t> shifted;
  for (int y = 0; y < 5; ++y)
    for (int x = 0; x < 7; ++x)
      shifted.push_back(x < 5 ? y * 7 + x + 3 : 0);
  for (const std::string other : {"vec4(0)", "step(2, texture(source, sin(gl_FragCoord.xy)))"}) {
    program = context.createProgram({{"shift.frag", R"(#version 330
      uniform sampler2D source;
      out vec4 color;
      void main() { color = texelFetch(source, ivec2(gl_FragCoord) + ivec2(2, 0), 0) + )" +
                                                        other + "; }"}});
    copy();
    const std::string kernel = program.lastKernels().at(0).source;
    EXPECT_EQ(kernel.find("COORDS_FALSE") != std::string::npos, other == "vec4(0)");
    EXPECT_EQ(kernel.find("COORDS_TRUE") == std::string::npos, other == "vec4(0)");
    EXPECT_EQ(wordsOf(target), shifted);
  }
}

TEST_F(ImageObjects, AnnouncedReadersShapeTheFirstKernelOfTheirWriter) {
  const Program writer = context.createProgram({{"fill.frag", R"(#version 330
    out vec4 color;
    void main() { color = vec4(1); })"}});
  writer.bind("color", source);
  program.bind("source", source, {Filter::Nearest, Filter::Nearest});
  program.bind("color", target);
  writer.announce();
  program.announce();
  EXPECT_EQ(context.statistics().builds + context.statistics().cacheHits, 0);
  writer.draw();
  program.draw();
  EXPECT_THAT(writer.lastKernels().at(0).source, testing::HasSubstr("write_imagef"));
  EXPECT_TRUE(usedObject());
  EXPECT_EQ(wordsOf(target), std::vector(kTexels, 0xffffffffU));
}

TEST_F(ImageObjects, AKernelWritesTheFormThatItsReadersWant) {
  put(source, countFrom(0, kTexels));
  const auto pingPong = [&](int passes) {
    for (int pass = 0; pass < passes; ++pass, std::swap(source, target))
      copy();
  };
  do
    pingPong(4);
  while (!program.settle());
  pingPong(2);
  const uint64_t conversions = context.statistics().conversions;
  pingPong(6);
  EXPECT_THAT(program.lastKernels().at(0).source, HasSubstr("write_imagef"));
  EXPECT_EQ(context.statistics().conversions, conversions);
  EXPECT_EQ(wordsOf(source), countFrom(0, kTexels));
}

} // namespace
} // namespace glslcl::test
