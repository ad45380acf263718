// Variables, blocks and images give the right values, and wild indices stay inside them.
#include "glsl/ir/limits.h"
#include "host.h"

#include <gmock/gmock.h>

#include <climits>

namespace glslcl::opencl {
namespace {

using test::Host;
using test::toBytes;
using testing::ElementsAre;

const std::vector<int> kWildIndices = {-1, 3, 1 << 28, 1 << 30, INT_MAX, INT_MIN, INT_MIN + 1};

TEST(Blocks, AWildIndexReadsZeroAndWritesNothing) {
  Host host(R"(
    layout(std430) buffer Data { int sum; int fixedSize[3]; ivec3 rest[]; };
    uniform int wild[7];
    void main() {
      int i = wild[gl_GlobalInvocationID.x];
      sum += fixedSize[i] + rest[i].x + rest[0][i] + atomicAdd(rest[i].y, 1);
      fixedSize[i] = rest[i].z = rest[1][i] = 9;
      sum += 100 * rest.length();
    })");
  host.setUniform("wild", kWildIndices);
  std::vector<int> data(4 + 3 * 4 + 2, 1); // room for three elements, and half of another
  data[0] = 0;
  host.bindBuffer("Data", toBytes(data));
  host.run({7, 1, 1});
  data[0] = 7 * 300;
  EXPECT_EQ(host.contents<int>("Data"), data);
}

TEST(Blocks, CopiesFollowTheLayoutOnBothSides) {
  Host host(R"(
    struct S { bool on; mat2 turn; double exact; float many[70]; };
    layout(std140, row_major) uniform From { S from; } sources[2];
    layout(std430) buffer To { S to; };
    uniform int which = 1;
    void main() { to = sources[which].from; })");
  std::vector<uint32_t> words(16 + 4 * 70);
  for (uint32_t i = 0; i < words.size(); ++i)
    words[i] = 1000 + i;
  host.bindBuffer("From[0]", test::Bytes(4 * words.size()));
  host.bindBuffer("From[1]", toBytes(words));
  for (bool flatten : {false, true}) {
    host.options.optimize = flatten;
    host.bindBuffer("To", test::Bytes(4 * 78));
    host.run({1, 1, 1});
    std::vector<uint32_t> expected{1, 0, 1004, 1008, 1005, 1009, 1012, 1013};
    for (uint32_t i = 0; i < 70; ++i)
      expected.push_back(1016 + 4 * i);
    EXPECT_EQ(host.contents<uint32_t>("To"), expected);
  }
}

TEST(Variables, AWildIndexIsClamped) {
  Host host(R"(
    buffer Result { int result[7]; };
    const int table[3] = int[](1, 2, 3);
    shared ivec2 tile[3];
    uniform int wild[7], three[3] = int[](10, 20, 30);
    void main() {
      int i = wild[gl_GlobalInvocationID.x], own[300], copy[300];
      tile[i] = ivec2(100, 200);
      own[i | 512] = 1000;
      copy = own;
      result[gl_GlobalInvocationID.x] = table[i] + three[i] + tile[2][i] + copy[299];
    })");
  host.setUniform("wild", kWildIndices);
  for (Target target : {Target::Portable, Target::Cpu}) {
    host.options.optimize = target == Target::Cpu;
    host.options.target = target;
    host.bindBuffer("Result", test::Bytes(28));
    host.run({7, 1, 1});
    EXPECT_THAT(host.contents<int>("Result"), testing::Each(1233));
  }
}

TEST(Variables, ALargeTableTravelsWithTheParameters) {
  std::string numbers = "0";
  for (int i = 1; i < 9000; ++i)
    numbers += "," + std::to_string(3 * i);
  Host host("const int table[] = int[](" + numbers + R"();
    buffer Data { int data[2]; };
    void main() { data = int[](table[data[0]], table[data[1]]); })");
  EXPECT_GT(host.interface().parameters.size(), 4U * 9000);
  host.bindBuffer("Data", toBytes(std::vector{7, -1}));
  host.run({1, 1, 1});
  EXPECT_THAT(host.contents<int>("Data"), ElementsAre(21, 3 * 8999));
}

TEST(Variables, TooMuchPrivateMemoryIsAnError) {
  Host host("buffer B { int i; }; int a[40000]; void main() { int b[40000]; i = a[i] + b[i]; }");
  EXPECT_THROW(host.run({1, 1, 1}), ir::LimitError);
}

TEST(Counters, AnArrayIsIndexedWithinItsBinding) {
  Host host(R"(
    layout(binding = 0) uniform atomic_uint first;
    layout(binding = 1, offset = 4) uniform atomic_uint others[2];
    void bump(atomic_uint counter) { atomicCounterIncrement(counter); }
    void main() { bump(first); bump(others[gl_GlobalInvocationID.x]); })");
  host.bindBuffer("first", test::Bytes(4));
  host.bindBuffer("others", test::Bytes(12));
  host.run({4, 1, 1});
  EXPECT_THAT(host.contents<int>("first"), ElementsAre(4));
  EXPECT_THAT(host.contents<int>("others"), ElementsAre(0, 1, 3));
}

// The size of the image, and what addresses its last texel.
struct ImageCase {
  const char *type;
  std::array<uint32_t, 3> size;
  uint32_t samples;
  const char *last, *lastSample, *expectedSize;
};
constexpr ImageCase kImageCases[] = {
    {"1D", {5, 1, 1}, 1, "4", "", "5"},
    {"Buffer", {5, 1, 1}, 1, "4", "", "5"},
    {"1DArray", {5, 1, 3}, 1, "ivec2(4, 2)", "", "ivec2(5, 3)"},
    {"2D", {5, 3, 1}, 1, "ivec2(4, 2)", "", "ivec2(5, 3)"},
    {"2DRect", {5, 3, 1}, 1, "ivec2(4, 2)", "", "ivec2(5, 3)"},
    {"2DArray", {5, 3, 2}, 1, "ivec3(4, 2, 1)", "", "ivec3(5, 3, 2)"},
    {"3D", {5, 3, 2}, 1, "ivec3(4, 2, 1)", "", "ivec3(5, 3, 2)"},
    {"Cube", {3, 3, 6}, 1, "ivec3(2, 2, 5)", "", "ivec2(3)"},
    {"CubeArray", {3, 3, 12}, 1, "ivec3(2, 2, 11)", "", "ivec3(3, 3, 2)"},
    {"2DMS", {5, 3, 1}, 4, "ivec2(4, 2)", ", 3 + off", "ivec2(5, 3)"},
    {"2DMSArray", {5, 3, 2}, 4, "ivec3(4, 2, 1)", ", 3 + off", "ivec3(5, 3, 2)"},
};

TEST(Images, EveryShapeReachesItsLastTexelAndNoFurther) {
  for (const ImageCase &image : kImageCases) {
    SCOPED_TRACE(image.type);
    Host host(std::string("layout(r32i) uniform iimage") + image.type + " image;\n#define LAST " +
              image.last + "\n#define SAMPLE " + image.lastSample + "\n#define SIZE " +
              image.expectedSize + R"(
      uniform int offsets[5] = int[](0, 1, -100, 1 << 30, 1 << 31);
      void main() {
        int off = offsets[gl_GlobalInvocationID.x];
        imageStore(image, LAST + off SAMPLE, ivec4(imageSize(image) == SIZE));
        imageAtomicAdd(image, LAST + off SAMPLE, 10 * imageLoad(image, LAST + off SAMPLE).x);
      })");
    for (bool specialize : {false, true}) {
      host.bindImage("image", "r32i", image.size, {}, 1, image.samples);
      host.run({5, 1, 1}, specialize);
      std::vector<int> texels = host.contents<int>("image"), expected(texels.size());
      expected.back() = 11;
      EXPECT_EQ(texels, expected);
    }
  }
}

TEST(Images, AFormatlessImageTakesTheFormatOfItsBinding) {
  Host host(R"(
    uniform uimage2D from;
    writeonly uniform uimage2D to[2];
    void copy(writeonly uimage2D image) { imageStore(image, ivec2(1, 0), imageLoad(from, ivec2(1, 0))); }
    void main() { copy(to[gl_GlobalInvocationID.x]); })");
  for (bool specialize : {false, true}) {
    host.bindImage("from", "rg8ui", {2, 1, 1}, {1, 2, 3, 4});
    host.bindImage("to[0]", "r8ui", {3, 1, 1}, {7, 7, 7});
    host.bindImage("to[1]", "rgba16ui", {2, 1, 1});
    host.run({3, 1, 1}, specialize);
    EXPECT_THAT(host.contents<uint8_t>("to[0]"), ElementsAre(7, 3, 7));
    EXPECT_THAT(host.contents<uint16_t>("to[1]"), ElementsAre(0, 0, 0, 0, 3, 4, 0, 1));
  }
}

TEST(Images, AnUnboundImageReadsZeroWithItsFormatsAlpha) {
  Host host(R"(
    layout(rg16f) uniform image2D two;
    layout(rgba8) uniform image3D four;
    buffer Result { vec4 result[2]; };
    void main() {
      imageStore(two, ivec2(0), vec4(1));
      result = vec4[](imageLoad(two, ivec2(0)), imageLoad(four, ivec3(0)));
    })");
  host.bindBuffer("Result", test::Bytes(32, 1));
  host.run({1, 1, 1});
  EXPECT_THAT(host.contents<float>("Result"), ElementsAre(0, 0, 0, 1, 0, 0, 0, 0));
}

} // namespace
} // namespace glslcl::opencl
