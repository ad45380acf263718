// Devices, images, buffers, their views and transfers, and the caller's own OpenCL objects.
#include "helpers.h"
#include "runtime/cl.h"

#include <cstring>

namespace glslcl::test {
namespace {

using testing::Each;
using testing::ElementsAre;
namespace cl = runtime::cl;

TEST(Devices, AreChosenByIndexOrKind) {
  const std::vector<DeviceInfo> devices = listDevices();
  EXPECT_EQ(Context(std::to_string(devices.size() - 1)).device().name, devices.back().name);
  EXPECT_THAT([] { Context("99"); }, failsWith(Error::Kind::NoDevice, "'99'", devices[0].name));
  EXPECT_THAT([] { Context("fast"); }, isRefused("gpu, cpu or an index"));
  const ScopedVariable lanes("GLSLCL_LANES", "4");
  EXPECT_THAT([] { Context(); }, isRefused("GLSLCL_LANES"));
}

TEST(Images, EveryLevelOfEveryTypeKeepsItsOwnTexels) {
  using enum ImageType;
  for (const ImageInfo &info :
       std::initializer_list<ImageInfo>{{D1, "r32ui", 9, 1, 1, 1, 4},
                                        {D1Array, "r32ui", 5, 1, 3, 1, 3},
                                        {D2, "rg32ui", 301, 3, 1, 1, 9},
                                        {D2Array, "r32ui", 3, 7, 2, 1, 3},
                                        {D3, "rgba8", 3, 2, 9, 1, 4},
                                        {Rect, "r32ui", 4, 3},
                                        {Cube, "r32ui", 5, 5, 6, 1, 3},
                                        {CubeArray, "r32ui", 2, 2, 12},
                                        {Buffer, "r32ui", 7},
                                        {D2Multisample, "r32ui", 3, 2, 1, 4},
                                        {D2MultisampleArray, "r32ui", 3, 2, 3, 2}}) {
    const Image image = sharedContext().createImage(info);
    const auto contents = [&](unsigned level) {
      return countFrom(10000 * level, info.level(level).bytes() / 4);
    };
    EXPECT_THAT(wordsOf(image), Each(0));
    for (unsigned level = 0; level < info.levels; ++level)
      put(image.level(level), contents(level));
    for (unsigned level = 0; level < info.levels; ++level)
      EXPECT_EQ(wordsOf(image.level(level)), contents(level)) << static_cast<int>(info.type);
  }
}

TEST(Images, ViewsShareTheTexels) {
  using enum ImageType;
  const Image image = sharedContext().createImage({D2MultisampleArray, "r32ui", 1, 2, 2, 2});
  put(image, countFrom(0, 8));
  EXPECT_THAT(wordsOf(image.layer(1)), ElementsAre(2, 3, 6, 7));
  image.layer(0).as("rgba8").fill({1, 0, 0, 0});
  EXPECT_THAT(wordsOf(image), ElementsAre(255, 255, 2, 3, 255, 255, 6, 7));
  const Image other = sharedContext().createImage({D2Multisample, "r32f", 1, 2, 1, 2});
  other.copyFrom(image.layer(1));
  EXPECT_THAT(wordsOf(other), ElementsAre(2, 3, 6, 7));
}

TEST(Images, MappingALevelForWritingSparesTheOthers) {
  using enum ImageType;
  const Image image = sharedContext().createImage({D2Array, "r32ui", 2, 2, 2, 1, 2});
  image.fill({7});
  {
    const HostMemory memory = image.level(1).map(MapMode::Write);
    for (const uint32_t layer : {0, 1})
      std::memcpy(&memory.bytes()[layer * memory.slicePitch()], &layer, 4);
  }
  EXPECT_THAT(wordsOf(image.level(1)), ElementsAre(0, 1));
  EXPECT_THAT(wordsOf(image), Each(7));
}

TEST(Images, ARegionTouchesOnlyItsRectangle) {
  const Image image = sharedContext().createImage({ImageType::D2, "r32ui", 4, 3});
  put(image, countFrom(0, 12));
  const Image middle = image.region({1, 1, 2, 2});
  EXPECT_THAT(wordsOf(middle), ElementsAre(5, 6, 9, 10));
  image.region({0, 0, 2, 2}).copyFrom(middle); // they overlap
  EXPECT_THAT(wordsOf(image), ElementsAre(5, 6, 2, 3, 9, 10, 6, 7, 8, 9, 10, 11));
  const std::vector<uint32_t> rows = {20, 21, 99, 22, 23};
  middle.upload(std::as_bytes(std::span(rows)), 12);
  image.region({3, 0, 1, 2}).fill({30});
  std::memset(image.region({0, 1, 1, 2}).map(MapMode::Write).bytes().data(), 0, 4);
  const Program program = computeProgram(sharedContext(), R"(
    layout(local_size_x = 4, local_size_y = 4) in;
    layout(r32ui) uniform uimage2D image;
    void main() { imageAtomicAdd(image, ivec2(gl_LocalInvocationID.xy), 100); })");
  program.bind("image", middle.region({1, 0, 1, 2}));
  program.dispatch(1);
  EXPECT_THAT(wordsOf(image), ElementsAre(5, 6, 2, 30, 0, 20, 121, 30, 8, 22, 123, 11));

  EXPECT_THAT([&] { image.region({3, 0, 2, 1}); }, isRefused("2x1 texels at (3, 0)"));
  EXPECT_THAT([&] { middle.upload(std::as_bytes(std::span(rows)), 16); },
              isRefused("takes 24 bytes"));
  EXPECT_THAT([&] { middle.upload(std::as_bytes(std::span(rows)), 4); }, isRefused("8 in a row"));
}

TEST(Images, AWrappedImageLiesInTheHostsMemory) {
  std::vector<uint32_t> host = countFrom(0, 7);
  const auto bytes = std::as_writable_bytes(std::span(host).subspan(1, 5));
  const ImageInfo info = {ImageType::D2, "r32ui", 2, 2};
  const Image image = sharedContext().wrapImage(info, bytes, 12);
  EXPECT_THAT(wordsOf(image), ElementsAre(1, 2, 4, 5));
  image.fill({9});
  const HostMemory mapped = image.map(MapMode::Read);
  EXPECT_EQ(mapped.bytes().data(), bytes.data());
  EXPECT_THAT(host, ElementsAre(0, 9, 9, 3, 9, 9, 6));
  EXPECT_THAT([&] { sharedContext().wrapImage(info, bytes, 16); }, isRefused("does not fit"));
  EXPECT_THAT([&] { sharedContext().wrapImage(info, bytes.subspan(1)); }, isRefused("address"));
}

TEST(Images, BadShapesViewsAndTransfersAreRefused) {
  using enum ImageType;
  const auto making = [](const ImageInfo &info) {
    return [=] { sharedContext().createImage(info); };
  };
  EXPECT_THAT(making({D2, "r8", 0, 4}), isRefused("width is 0"));
  EXPECT_THAT(making({D2, "r8", 4, 4, 2}), isRefused("depth is 2 and must be 1"));
  EXPECT_THAT(making({D2, "r8", 4, 4, 1, 1, 4}), isRefused("level count", "from 1 to 3"));
  EXPECT_THAT(making({Cube, "r8", 4, 2, 6}), isRefused("square"));
  EXPECT_THAT(making({CubeArray, "r8", 4, 4, 8}), isRefused("6 faces"));
  EXPECT_THAT(making({D2, "r8", 4'000'000'000, 4}), isRefused("131072"));
  EXPECT_THAT(making({D3, "rgba32f", 100000, 100000, 100000}),
              failsWith(Error::Kind::OutOfMemory, "100000x100000x100000", "allows at most"));
  const Image image = sharedContext().createImage({D2, "rgba8", 4, 4});
  EXPECT_THAT([&] { image.level(1); }, isRefused("from level 1"));
  EXPECT_THAT([&] { image.layer(1); }, isRefused("layer 1"));
  EXPECT_THAT([&] { image.as("rg8"); }, isRefused("4 and 2 bytes"));
  EXPECT_THAT([&] { put(image, {1}); }, isRefused("4 bytes", "has 64"));
  EXPECT_THAT([&] { image.copyFrom(image); }, isRefused("overlap"));
  EXPECT_THAT([] { Image().fill({}); }, isRefused("empty"));
}

TEST(Buffers, RangesShareTheBytes) {
  const auto buffer = sharedContext().createBuffer(24);
  put(buffer, countFrom(1, 6));
  buffer.range(4, 4).clear();
  buffer.range(16, 8).copyFrom(buffer.range(0, 8));
  EXPECT_THAT(wordsOf(buffer), ElementsAre(1, 0, 3, 4, 1, 0));
  EXPECT_EQ(buffer.range(8, 4).map(MapMode::Read).bytes()[0], std::byte{3});
  EXPECT_THAT(wordsOf(sharedContext().createBuffer(0)), ElementsAre());
  EXPECT_THAT([&] { buffer.range(8, UINT64_MAX); }, isRefused("buffer of 24"));
  EXPECT_THAT([&] { put(buffer, countFrom(0, 7)); }, isRefused("28 bytes"));
}

TEST(Adoption, WorksInTheCallersQueueAndMemory) {
  using enum ImageType;
  cl_command_queue theirs = sharedContext().queue();
  cl_context owner = sharedContext().context();
  std::vector<uint32_t> words = countFrom(0, 12);
  const auto memory =
      cl::Memory::create("", clCreateBuffer, owner, CL_MEM_COPY_HOST_PTR, 48, words.data());
  const Context context = Context::adopt(theirs);
  EXPECT_EQ(context.context(), owner);

  // Two texels in the middle of each of three rows of four.
  const Image window = context.adoptImage({D2, "r32ui", 2, 3}, {memory.get(), 4, 16});
  const Program program = computeProgram(context, R"(layout(local_size_x = 4, local_size_y = 4) in;
    layout(r32ui) uniform uimage2D image;
    void main() { imageAtomicAdd(image, ivec2(gl_GlobalInvocationID), gl_GlobalInvocationID.y); })");
  window.fill({50});
  program.bind("image", window);
  program.dispatch(1);
  ASSERT_EQ(
      clEnqueueReadBuffer(theirs, memory.get(), CL_TRUE, 0, 48, words.data(), 0, nullptr, nullptr),
      CL_SUCCESS);
  EXPECT_THAT(words, ElementsAre(0, 50, 50, 3, 4, 51, 51, 7, 8, 52, 52, 11));
  EXPECT_EQ(window.memory().buffer, memory.get());
  EXPECT_EQ(context.adoptBuffer(memory.get()).size(), 48);

  const auto adopting = [&](uint64_t offset, uint64_t pitch) {
    return [=] { context.adoptImage({D2, "r32ui", 2, 3}, {memory.get(), offset, pitch}); };
  };
  EXPECT_THAT(adopting(12, 16), isRefused("does not fit"));
  EXPECT_THAT(adopting(0, uint64_t{1} << 63), isRefused("cannot adopt"));
  EXPECT_THAT(adopting(2, 16), isRefused("multiples of 4"));
  EXPECT_THAT(adopting(0, 4), isRefused("at least 8"));
  EXPECT_THAT([&] { Context().adoptBuffer(memory.get()); }, isRefused("another OpenCL context"));
}

} // namespace
} // namespace glslcl::test
