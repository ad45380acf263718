// Whichever allocation of a compile fails, the answer is an error.
#include "shaders.h"

#include <glslcl/glslcl.hpp>

#include <gtest/gtest.h>

#include <cstdlib>

namespace {

long allocationsLeft = -1; // before the one that fails

void *allocate(size_t size) {
  if (allocationsLeft >= 0 && allocationsLeft-- == 0)
    throw std::bad_alloc();
  return std::malloc(size);
}

} // namespace

void *operator new(size_t size) { return allocate(size); }
void *operator new(size_t size, std::align_val_t) { return allocate(size); } // LLVM's maps
[[gnu::noinline]] void operator delete(void *block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void *block, size_t) noexcept { std::free(block); }

namespace glslcl::test {
namespace {

constexpr const char *kBusy = R"(#version 430
#define SIDE 2
layout(local_size_x = 8) in;
struct Tap { ivec2 at; float weight; };
uniform Tap taps[SIDE];
layout(r32f) readonly uniform image2D src;
buffer Sums { uint sums[]; };
const float table[] = float[](1.0, 2.0, 4.0);
float at(ivec2 p) { return imageLoad(src, clamp(p, ivec2(0), imageSize(src) - 1)).r; }
void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID);
  float sum = table[p.x % 3];
  for (int i = 0; i < SIDE; ++i) {
    if (sum > 9.0) break;
    sum += at(p + taps[i].at) * taps[i].weight;
  }
  atomicAdd(sums[int(sum) & 7], 1u);
})";

void failEachAllocation(const std::vector<Source> &sources, const CompileOptions &options) {
  const CompileResult expected = compile(sources, options);
  for (long survivors = 0;; ++survivors) {
    allocationsLeft = survivors;
    const CompileResult result = compile(sources, options);
    if (std::exchange(allocationsLeft, -1) >= 0) {
      EXPECT_GT(survivors, 20);
      EXPECT_EQ(result.output + result.messages(), expected.output + expected.messages());
      return;
    }
    // A sort may do without its buffer.
    if (result.output + result.messages() != expected.output + expected.messages()) {
      ASSERT_TRUE(result.messages().ends_with("error: out of memory\n"))
          << "allocation " << survivors << ": " << result.messages();
    }
  }
}

TEST(Allocation, MayFailInTheFrontEnd) {
  failEachAllocation({{"bad.frag", "void main() { gl_FragColor = mix(1.0) + gl_Fragcoord; }"}}, {});
  failEachAllocation({{"a.vert", kVertex}, {"a.frag", kFragment}}, {.output = Output::Ir});
  failEachAllocation({{"a.comp", kBusy}}, {.output = Output::Preprocessed});
}

TEST(Allocation, MayFailInTheBackEnd) {
  const std::string ir = compile({{"a.comp", kBusy}}, {.output = Output::Ir}).output;
  failEachAllocation({{"a.ir", ir, Stage::Infer, Language::Ir}}, {});
  for (Target target : {Target::Gpu, Target::Cpu})
    failEachAllocation({{"a.comp", kBusy}}, {.optimize = true, .target = target});
}

} // namespace
} // namespace glslcl::test
