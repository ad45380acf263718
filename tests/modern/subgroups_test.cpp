// Every subgroup operation under divergence, against a model that follows GL_KHR_shader_subgroup.
#include "tunings.h"

#include <bit>
#include <random>

namespace glslcl::test {
namespace {

using Answer = std::optional<uint32_t>; // empty where the result is undefined

// One subgroup, as the invocation in `lane` sees it.
struct Seen {
  std::span<const uint32_t> xs;
  uint32_t active, lane, size;

  uint32_t x() const { return xs[lane]; }
  uint32_t all() const { return UINT32_MAX >> (32 - size); }
  uint32_t below() const { return (1U << lane) - 1; }
  uint32_t upTo() const { return below() | 1U << lane; }
  uint32_t cluster(uint32_t lanes) const { return ((1U << lanes) - 1) << lane / lanes * lanes; }
  Answer at(uint32_t other) const {
    return other < size && active >> other & 1 ? Answer(xs[other]) : std::nullopt;
  }
  template <class T, class Step>
  T fold(uint32_t lanes, T total, Step step) const {
    for (uint32_t i = 0; i < size; ++i)
      if ((lanes & active) >> i & 1)
        total = step(total, xs[i]);
    return total;
  }
  uint32_t sum(uint32_t lanes, uint32_t mask = ~0U) const {
    return fold(lanes, 0U, [&](uint32_t a, uint32_t b) { return a + (b & mask); });
  }
  uint32_t ballot(uint32_t bit) const {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < size; ++i)
      bits |= uint32_t{(at(i).value_or(0) & bit) != 0} << i;
    return bits;
  }
};

struct Case {
  const char *glsl;
  Answer (*model)(const Seen &);
};

// clang-format off
#define CASE(GLSL, ...) {GLSL, [](const Seen &s) -> Answer { return __VA_ARGS__; }}
#define STEP(...) [](auto a, [[maybe_unused]] uint32_t b) -> decltype(a) { return __VA_ARGS__; }
const Case kCases[] = {
    CASE("gl_SubgroupInvocationID", s.lane),
    CASE("gl_SubgroupEqMask.x", 1U << s.lane),
    CASE("gl_SubgroupGeMask.x", s.all() & ~s.below()),
    CASE("gl_SubgroupGtMask.x", s.all() & ~s.upTo()),
    CASE("gl_SubgroupLeMask.x", s.upTo()),
    CASE("gl_SubgroupLtMask.x + gl_SubgroupGeMask.y", s.below()),
    CASE("subgroupElect()", (s.active & s.below()) == 0),
    CASE("subgroupAll((x & 64u) != 0u)", s.ballot(64) == s.active),
    CASE("subgroupAny((x & 64u) != 0u)", s.ballot(64) != 0),
    CASE("subgroupAllEqual(vec2(1, x & 64u))", s.ballot(64) == 0 || s.ballot(64) == s.active),
    CASE("odd.x + odd.w", s.ballot(1)),
    CASE("subgroupInverseBallot(uvec4(0x5a5a5a5a))", 0x5a5a5a5aU >> s.lane & 1),
    CASE("subgroupBallotBitExtract(odd, 2u)", s.ballot(1) >> 2 & 1),
    CASE("subgroupBallotBitCount(~odd)", std::popcount(~s.ballot(1) & s.all())),
    CASE("subgroupBallotInclusiveBitCount(odd)", std::popcount(s.ballot(1) & s.upTo())),
    CASE("subgroupBallotExclusiveBitCount(odd)", std::popcount(s.ballot(1) & s.below())),
    CASE("subgroupBallotFindLSB(subgroupBallot(true))", std::countr_zero(s.active)),
    CASE("subgroupBallotFindMSB(subgroupBallot(true))", 31 - std::countl_zero(s.active)),
    CASE("subgroupBroadcast(x, 1u)", s.at(1)),
    CASE("subgroupBroadcastFirst(double(x))", s.at(std::countr_zero(s.active))),
    CASE("subgroupShuffle(x, x % gl_SubgroupSize)", s.at(s.x() % s.size)),
    CASE("subgroupShuffleXor(u64vec2(x) << 20, 3u).y >> 20", s.at(s.lane ^ 3)),
    CASE("subgroupShuffleUp(x, 1u)", s.at(s.lane - 1)),
    CASE("subgroupShuffleDown(x, 2u)", s.at(s.lane + 2)),
    CASE("subgroupQuadBroadcast(x, 2u)", s.at(s.lane / 4 * 4 + 2)),
    CASE("subgroupQuadSwapHorizontal(x)", s.at(s.lane ^ 1)),
    CASE("subgroupQuadSwapVertical(float16_t(x & 255u))", s.at(s.lane ^ 2) ? Answer(s.xs[s.lane ^ 2] & 255) : Answer()),
    CASE("subgroupQuadSwapDiagonal(int8_t(x))", s.at(s.lane ^ 3) ? Answer(int8_t(s.xs[s.lane ^ 3])) : Answer()),
    CASE("subgroupAdd(x)", s.sum(s.all())),
    CASE("subgroupAdd(1u)", std::popcount(s.active)),
    CASE("subgroupInclusiveAdd(float(x & 255u))", s.sum(s.upTo(), 255)),
    CASE("subgroupExclusiveAdd(uint16_t(x))", s.sum(s.below()) & 0xffff),
    CASE("subgroupClusteredAdd(float16_t(x & 15u), 4u)", s.sum(s.cluster(4), 15)),
    CASE("subgroupExclusiveMul(x | 1u)", s.fold(s.below(), 1U, STEP(a * (b | 1)))),
    CASE("subgroupExclusiveMin(int(x))", s.fold(s.below(), INT32_MAX, STEP(std::min(a, int32_t(b))))),
    CASE("subgroupMax(int64_t(int(x)))", s.fold(s.all(), INT32_MIN, STEP(std::max(a, int32_t(b))))),
    CASE("isinf(subgroupExclusiveMax(float(x)))", (s.active & s.below()) == 0),
    CASE("subgroupClusteredMin(x, 2u)", s.fold(s.cluster(2), ~0U, STEP(std::min(a, b)))),
    CASE("subgroupExclusiveAnd(x)", s.fold(s.below(), ~0U, STEP(a & b))),
    CASE("subgroupInclusiveOr(x & x >> 8)", s.fold(s.upTo(), 0U, STEP(a | (b & b >> 8)))),
    CASE("subgroupXor((x & 1u) != 0u)", std::popcount(s.ballot(1)) % 2),
};
// clang-format on

constexpr uint32_t kRounds = 4, kGroups = 3, kUntouched = 0xdeadbeef;

// Round 0 has every invocation. The others lose some to `continue`, `break` and `return`.
std::string subgroupShader(std::span<const Case> cases, unsigned width, unsigned height) {
  std::string text;
  for (const char *name :
       {"vote", "ballot", "shuffle", "shuffle_relative", "arithmetic", "clustered", "quad"})
    text += "#extension GL_KHR_shader_subgroup_" + std::string(name) + " : require\n";
  for (const char *name : {"int8", "int16", "int64", "float16"})
    text +=
        "#extension GL_EXT_shader_subgroup_extended_types_" + std::string(name) + " : require\n";
  text += "#extension GL_EXT_shader_explicit_arithmetic_types : require\nlayout(local_size_x = " +
          std::to_string(width) + ", local_size_y = " + std::to_string(height) + R"() in;
    layout(std430) buffer Inputs { uint xs[]; };
    layout(std430) buffer Results { uint results[]; };
    layout(std430) buffer Places { uvec4 places[]; };
    uniform uint rounds;
    void main() {
      uint me = gl_WorkGroupID.y * gl_WorkGroupSize.x * gl_WorkGroupSize.y + gl_LocalInvocationIndex;
      uint x = xs[me];
      places[me] = uvec4(gl_SubgroupSize, gl_SubgroupID, gl_NumSubgroups,
                         gl_GlobalInvocationID.x + 100u * gl_GlobalInvocationID.y);
      for (uint round = 0u; round < rounds; ++round) {
        if (round == 1u && (x & 0x100u) != 0u) continue;
        if (round == 2u && (x & 0x600u) == 0u) break;
        if (round == 3u && (x & 0x1800u) == 0u) return;
        uvec4 odd = subgroupBallot((x & 1u) != 0u);
        uint at = (me * rounds + round) * )" +
          std::to_string(cases.size()) + "u;\n";
  for (const Case &each : cases)
    text += "results[at++] = uint(" + std::string(each.glsl) + ");\n";
  return text + "}}";
}

bool isActive(uint32_t x, uint32_t round) {
  return !(round == 1 && (x & 0x100)) && !(round >= 2 && !(x & 0x600)) &&
         !(round == 3 && !(x & 0x1800));
}

void checkSubgroup(std::span<const Case> cases, Seen seen, std::span<const uint32_t> results) {
  for (uint32_t round = 0; round < kRounds; ++round) {
    seen.active = 0;
    for (uint32_t lane = 0; lane < seen.xs.size(); ++lane)
      seen.active |= uint32_t{isActive(seen.xs[lane], round)} << lane;
    for (seen.lane = 0; seen.lane < seen.xs.size(); ++seen.lane) {
      const uint32_t *result = &results[(seen.lane * kRounds + round) * cases.size()];
      for (const Case &each : cases) {
        const Answer wanted = seen.at(seen.lane) ? each.model(seen) : kUntouched;
        ASSERT_EQ(*result, wanted.value_or(*result))
            << each.glsl << " in lane " << seen.lane << " of round " << round;
        ++result;
      }
    }
  }
}

void checkSubgroups(const Tuning &tuning, unsigned width, unsigned height, unsigned askedSize = 0,
                    std::span<const Case> cases = kCases) {
  ProgramOptions options = tuning.options();
  options.compile.subgroupSize = askedSize;
  const Program program =
      computeProgram(sharedContext(), subgroupShader(cases, width, height), options);
  const uint32_t each = width * height;
  const size_t perInvocation = kRounds * cases.size();
  std::vector<uint32_t> xs(size_t{kGroups} * each);
  std::ranges::generate(xs, std::mt19937(width));
  const Buffer results = bufferOf(std::vector(xs.size() * perInvocation, kUntouched));
  const Buffer places = sharedContext().createBuffer(16 * xs.size());
  program.bind("Inputs", bufferOf(xs));
  program.bind("Results", results);
  program.bind("Places", places);
  program.setUniform("rounds", {kRounds});
  program.dispatch(1, kGroups);

  const auto where = valuesOf<std::array<uint32_t, 4>>(places);
  const std::vector<uint32_t> found = wordsOf(results);
  const uint32_t size = askedSize ? askedSize : where[0][0];
  ASSERT_THAT(size, testing::AnyOf(4, 8, 16, 32));
  for (uint32_t me = 0; me < xs.size(); ++me) {
    const uint32_t index = me % each;
    ASSERT_THAT(where[me], testing::ElementsAre(size, index / size, (each + size - 1) / size,
                                                me % width + 100 * (me / width)));
    if (index % size == 0)
      checkSubgroup(cases, {std::span(xs).subspan(me, std::min(size, each - index)), 0, 0, size},
                    std::span(found).subspan(me * perInvocation));
  }
}

TEST(Subgroups, WorkWithoutOptimisation) { checkSubgroups(kPlain, 7, 7); }
TEST(Subgroups, WorkWhenTunedForAGpu) { checkSubgroups(kForGpu, 10, 7); }
TEST(Subgroups, WorkWhenTunedForACpu) { checkSubgroups(kForCpu, 32, 2); }

// Two vectors of lanes make one subgroup. All the cases would take long to build.
TEST(Subgroups, TakeTheSizeThatIsAskedFor) {
  std::vector<Case> some;
  for (size_t i = 0; i < std::size(kCases); i += 19)
    some.push_back(kCases[i]);
  checkSubgroups(kForCpu, 8, 5, 32, some);
}

// Only NVIDIA's driver runs this form, so elsewhere its masks are pinned as text.
TEST(Subgroups, WarpsCarryTheirActiveLanesThroughBranchesAndLoops) {
  const char *text = R"(#version 450
    #extension GL_KHR_shader_subgroup_ballot : require
    layout(local_size_x = 40) in;
    shared uint cells[40];
    void main() {
      for (uint i = 0u; i < gl_SubgroupInvocationID; ++i)
        if (cells[i] > 3u)
          cells[0] = subgroupBroadcastFirst(i);
    })";
  CompileOptions options{.optimize = true, .target = Target::Gpu, .verify = true};
  options.printAfter = "lanes";
  options.subgroupsAreWarps = true;
  const CompileResult result = compile({{"warps.comp", text}}, options);
  expectGolden("modern/warps.ir", result.passes);
  EXPECT_THAT(result.output, testing::HasSubstr("shfl.sync.idx.b32"));
}

} // namespace
} // namespace glslcl::test
