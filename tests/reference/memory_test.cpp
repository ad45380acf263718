// The memory model between work-groups, huge images, and accesses far out of bounds.
#include "fixture.h"

#include <algorithm>
#include <climits>

namespace glslcl::reference {
namespace {

// Each invocation posts a rising number, then a flag that says so, and looks at what its partner in
// another work-group has posted. Nobody waits, so it ends however the groups are scheduled.
constexpr const char *kMessagePassing = R"(
layout(local_size_x = 32) in;
layout(r32ui) COHERENT uniform uimage2D imagePost;
layout(std430) COHERENT buffer Post { uint bufferPost[]; };
layout(std430) coherent buffer Flags { uint flags[]; };
layout(std430) buffer Counts { uint seen, seenMidway, stale; };
uniform uint rounds;

void main() {
  uint me = gl_GlobalInvocationID.x;
  uint other = (me + gl_NumWorkGroups.x * 16u + 32u) % (gl_NumWorkGroups.x * 32u);
  uint last = 0u;
  for (uint turn = 1u; turn <= rounds; ++turn) {
    // These loads leave old values in caches and registers.
    uint before = min(bufferPost[other], imageLoad(imagePost, ivec2(other, 0)).x);
    bufferPost[me] = turn;
    imageStore(imagePost, ivec2(me, 0), uvec4(turn));
    FENCE;
    flags[me] = turn;
    uint flag = flags[other];
    FENCE;
    uint after = min(bufferPost[other], imageLoad(imagePost, ivec2(other, 0)).x);
    if (after < max(flag, before))
      atomicAdd(stale, 1u);
    if (flag != last)
      atomicAdd(seen, 1u);
    if (flag != last && last != 0u)
      atomicAdd(seenMidway, 1u);
    last = flag;
  }
})";

struct HandOvers {
  uint32_t seen, seenMidway, stale;
};

HandOvers passMessages(bool isOrdered, bool optimize) {
  const uint32_t invocations = 32 * 4 * testContext().device().computeUnits;
  const std::string macros = isOrdered ? "#define COHERENT coherent\n#define FENCE memoryBarrier()"
                                       : "#define COHERENT\n#define FENCE";
  Task task{.shader = {"post.comp", "#version 430\n" + macros + kMessagePassing},
            .size = {invocations, 1, 1},
            .uniforms = {{"rounds", {2000}}}};
  task.addBuffer("Counts", Bytes(sizeof(HandOvers)));
  task.addBuffer("Post", Bytes(4 * invocations));
  task.addBuffer("Flags", Bytes(4 * invocations));
  task.addTexture("imagePost", {{.format = "r32ui", .width = invocations}});
  const HandOvers counts =
      fromBytes<HandOvers>(run(testContext(), task, {.optimize = optimize}).buffers[0])[0];
  std::printf("%s, %s: %u hand-overs, %u while both groups ran, %u stale\n",
              isOrdered ? "coherent and fenced" : "neither, as a control", optimize ? "-O" : "-O0",
              counts.seen, counts.seenMidway, counts.stale);
  return counts;
}

TEST(MemoryModel, CoherentAndABarrierOrderStoresBetweenWorkGroups) {
  const bool runsGroupsAtOnce = testContext().device().kind == DeviceInfo::Kind::Gpu;
  for (const bool optimize : optimisations(true)) {
    const HandOvers counts = passMessages(true, optimize);
    EXPECT_EQ(counts.stale, 0u);
    EXPECT_GT(runsGroupsAtOnce ? counts.seenMidway : counts.seen, 0u);
  }
  if (isExhaustive())
    passMessages(false, true); // shows how much the test can see on this device
}

TEST(MemoryModel, ContendedAtomicsHandOutEachTicketOnce) {
  constexpr uint32_t kTickets = 64 * 37;
  Task task{.shader = {"tickets.comp", R"(#version 430
layout(local_size_x = 64) in;
layout(r32ui) uniform uimage1D fromImage;
layout(std430) buffer Tickets { uint fromBuffer; uint takers[]; };
shared uint taken, first;
void main() {
  if (gl_LocalInvocationIndex == 0u) {
    taken = 0u;
    first = imageAtomicAdd(fromImage, 1, 64u);
  }
  barrier();
  atomicAdd(takers[first + atomicAdd(taken, 1u)], 1u);
  atomicAdd(takers[atomicAdd(fromBuffer, 1u)], 0x100u);
  atomicAdd(takers[imageAtomicAdd(fromImage, 0, 1u)], 0x10000u);
})"},
            .size = {kTickets, 1, 1}};
  task.addBuffer("Tickets", Bytes(4 + 4 * kTickets));
  task.addTexture("fromImage", {{ImageType::D1, "r32ui", 2}});
  std::vector<uint32_t> expected(1 + kTickets, 0x10101);
  expected[0] = kTickets;
  for (const bool optimize : optimisations(true))
    EXPECT_EQ(fromBytes<uint32_t>(run(testContext(), task, {.optimize = optimize}).buffers[0]),
              expected);
}

// Writes the last row, and has it read back both by the shader and as plain bytes.
void expectLastRowAddressed(const ImageInfo &info, bool optimize) {
  const Context &context = testContext();
  const std::string shader = R"(#version 430
layout(local_size_x = 64) in;
layout(FORMAT) uniform uimage2DArray huge;
layout(std430) buffer Loaded { uint loaded[]; };
void main() {
  ivec3 p = ivec3(gl_GlobalInvocationID.x, imageSize(huge).yz - 1);
  loaded[p.x] = imageLoad(huge, p).x;
  imageStore(huge, p, uvec4(loaded[p.x] + p.x % 100 + 1));
})";
  const Program program = context.createProgram(
      {{"huge.comp", replaceAll(shader, "FORMAT", std::string(info.format.name()))}},
      {.optimize = optimize});
  const Image image = context.createImage(info);
  const Buffer loaded = context.createBuffer(4 * info.width);
  program.bind("huge", image);
  program.bind("Loaded", loaded);
  program.dispatch(info.width / 64);
  program.dispatch(info.width / 64);

  std::vector<uint32_t> seen(info.width);
  loaded.download(std::as_writable_bytes(std::span(seen)));
  const Image::Memory memory = image.memory();
  const uint64_t offset =
      memory.offset + (info.depth - 1) * memory.slicePitch + (info.height - 1) * memory.rowPitch;
  ASSERT_GE(offset, uint64_t(1) << 32);
  Bytes row(size_t(info.width) * info.format.bytes());
  context.adoptBuffer(memory.buffer).range(offset, row.size()).download(row);
  for (uint32_t x = 0; x < info.width; ++x) {
    ASSERT_EQ(seen[x], x % 100 + 1) << x;
    ASSERT_EQ(uint32_t(row[size_t(x) * info.format.bytes()]), 2 * (x % 100 + 1)) << x;
  }
}

TEST(HugeImage, IsAddressedBeyondFourGibibytes) {
  if (!isExhaustive() || testContext().device().maxAllocationBytes < uint64_t(5) << 30)
    GTEST_SKIP() << "needs GLSLCL_EXHAUSTIVE=1 and a device that can allocate 5 GiB at once";
  for (const bool optimize : {false, true}) {
    expectLastRowAddressed({ImageType::D2Array, "rgba32ui", 16384, 16400, 1}, optimize);
    expectLastRowAddressed({ImageType::D2Array, "r8ui", 4096, 4096, 257}, optimize);
  }
}

// Everything that it may rightly read holds a number under 16.
constexpr const char *kWildShader = R"(#version 430
layout(local_size_x = 8) in;
layout(std430) readonly buffer Wild { int wild[]; };
layout(std430) buffer Inner { uint fixedSize[4]; uint open[]; };
layout(std140) uniform Constants { uvec4 constants[4]; };
layout(std430) buffer Seen { uint seen[]; };
layout(r32ui) uniform uimage2D images[2];
uniform usampler2D textures[2];
uniform uint numbers[3];
const uint table[3] = uint[](1u, 2u, 3u);
shared uint pool[8];

void main() {
  int id = int(gl_GlobalInvocationID.x), i = wild[id], j = wild[id * 7 % wild.length()];
  uint list[3][2] = uint[3][2](uint[](1u, 2u), uint[](3u, 4u), uint[](5u, 6u));
  uvec4 vector = uvec4(1u);
  mat3 matrix = mat3(1.0);
  pool[gl_LocalInvocationIndex] = 1u;
  barrier();
  list[i][j] = vector[i] = 7u;
  matrix[i][j] = 7.0;
  uint bits = list[j][i] | vector[j] | uint(matrix[j][i]) | table[i] | numbers[i];
  bits |= atomicOr(pool[i], 7u) | atomicOr(fixedSize[i], 7u) | atomicOr(open[i], 7u);
  bits |= constants[i][j] | imageAtomicOr(images[i], ivec2(j, i), 7u);
  bits |= open[i] | imageLoad(images[j], ivec2(i, j)).x;
  open[j] = 7u;
  imageStore(images[0], ivec2(i, j), uvec4(7u));
  bits |= texelFetch(textures[j], ivec2(i, j), 0).x | texelFetch(textures[0], ivec2(1), i).x;
  vec2 position = vec2(intBitsToFloat(i), j);
  bits |= textureLod(textures[0], position, position.x).x | textureGather(textures[1], position).x;
  seen[id] = bits;
})";

// Each binding is the middle third of an object whose other bytes must be neither read nor written.
TEST(WildAccesses, StayWithinTheirBindings) {
  constexpr size_t kThird = 64;
  const std::vector<int32_t> wild = {0,       1,       -1,      2,          3,          4,
                                     12,      16,      -16,     1000,       1 << 28,    1 << 30,
                                     INT_MAX, INT_MIN, 1 << 16, 0x7f800000, 0x7fc00000, -0x800000,
                                     -4,      8,       -1000,   0x7f7fffff, 0x40000001, 0x4f000000};
  Bytes guarded(3 * kThird, std::byte(0xee));
  std::fill_n(guarded.begin() + kThird, kThird, std::byte(0));
  const Context &context = testContext();
  for (const bool optimize : {false, true}) {
    const Program program =
        context.createProgram({{"wild.comp", kWildShader}}, {.optimize = optimize});
    const Buffer indices = context.createBuffer(4 * wild.size());
    const Buffer seen = context.createBuffer(4 * wild.size());
    const Buffer buffer = context.createBuffer(guarded.size());
    const Image image = context.createImage({ImageType::D2Array, "r32ui", 4, 4, 3});
    indices.upload(toBytes(wild));
    buffer.upload(guarded);
    image.upload(guarded);
    program.bind("Wild", indices);
    program.bind("Seen", seen);
    for (const char *name : {"Inner", "Constants"})
      program.bind(name, buffer.range(kThird, kThird));
    for (const char *name : {"images[0]", "images[1]", "textures[0]", "textures[1]"})
      program.bind(
          name, image.layer(1),
          {Filter::Nearest, Filter::Nearest, MipFilter::Nearest, {Wrap::Repeat, Wrap::Mirror}});
    program.dispatch(wild.size() / 8);

    Bytes bits(seen.size()), bytes(guarded.size()), texels(guarded.size());
    seen.download(bits);
    buffer.download(bytes);
    image.download(texels);
    for (const uint32_t value : fromBytes<uint32_t>(bits))
      EXPECT_TRUE(value > 0 && value < 16) << value;
    for (Bytes *after : {&bytes, &texels}) {
      EXPECT_EQ(after->at(kThird), std::byte(7));
      std::fill_n(after->begin() + kThird, kThird, std::byte(0));
      EXPECT_EQ(*after, guarded);
    }
  }
}

} // namespace
} // namespace glslcl::reference
