// Text in, text out: cases/PASS.ir must become cases/PASS.out.ir, and cases/PASS.same.ir must stay.
// These passes need more than a module; cases/all.shader_test has the others.
#include "glsl/ir/limits.h"
#include "glsl/ir/passes/clone.h"
#include "glsl/ir/passes/passes.h"
#include "opencl/tune/atomics.h"
#include "opencl/tune/barriers.h"
#include "opencl/tune/interior.h"
#include "opencl/tune/known.h"
#include "opencl/tune/lanes.h"
#include "opencl/tune/launch.h"
#include "opencl/tune/pin.h"
#include "opencl/tune/precompute.h"
#include "opencl/tune/tables.h"
#include "opencl/tune/taps.h"
#include "support/support.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstring>

namespace glslcl::test::golden {
namespace {

using namespace ir;
using namespace opencl;

using ModulePass = std::function<void(Module &)>;

ModulePass onEachFunction(const std::function<void(Module &, Function &)> &pass) {
  return [=](Module &module) {
    for (Function *function : module.functions)
      pass(module, *function);
  };
}

// For passes that need a kernel: one 64x64 launch, whose Device globals are storage blocks.
ModulePass onKernel(const std::function<void(Lowering &, Function &)> &pass) {
  return [=](Module &module) {
    Interface interface { .parameters = std::vector<uint8_t>(64) };
    KernelOptions options{.optimize = true, .target = Target::Gpu};
    options.known.words = {{0, 64}, {4, 64}};
    Lowering lowering{module, interface, options};
    for (Global *global : module.globals) {
      if (global->space == Space::Parameters)
        lowering.memories.parameters = global;
      if (global->space != Space::Device)
        continue;
      lowering.memories.resources.push_back(global);
      interface.resources.push_back({.kind = ResourceKind::StorageBlock, .descriptor = 32});
    }
    pass(lowering, *module.entry());
  };
}

// The same, with a first resource that is a 64x32 texture of one level, which blends.
ModulePass withTexture(const std::function<void(Lowering &)> &pass) {
  return onKernel([=](Lowering &kernel, Function &entry) {
    constexpr uint32_t kImage = 32, kState = kImage + sizeof(ImageDescriptor);
    Interface interface {
      .resources = {{.kind = ResourceKind::Sampler, .descriptor = kImage}},
      .parameters = std::vector<uint8_t>(kState + sizeof(SamplerDescriptor))
    };
    KernelOptions options = kernel.options;
    options.known.words.insert({{kImage, 64},
                                {kImage + 4, 32},
                                {kImage + offsetof(ImageDescriptor, levels), 1},
                                {kState, 1},
                                {kState + 4, 1}});
    Lowering lowering{kernel.module, interface, options, kernel.memories};
    pass(lowering);
    removeDeadCode(kernel.module, entry);
  });
}

ModulePass lanesOf(LaneShape shape) {
  return onEachFunction([=](Module &module, Function &function) {
    Block &scalar = *std::exchange(function.body, module.newBlock());
    Builder builder(module, *function.body);
    std::set<std::string> remarks;
    auto ids = [&](const Inst &id) { return builder.insert(id.op, id.type(), {}, id.attr); };
    widen(builder, scalar, shape, ids, remarks);
    simplify(module, function);
    removeDeadCode(module, function);
  });
}

ModulePass thenSweep(const std::function<void(Module &, Function &)> &pass) {
  return onEachFunction([=](Module &module, Function &function) {
    pass(module, function);
    simplify(module, function);
    removeDeadCode(module, function);
  });
}

void privatize(Lowering &lowering, Function &entry) {
  Ranges ranges(lowering, false);
  ranges.refine(*entry.body);
  std::vector<AtomicTable> tables = privatizeAtomics(lowering, ranges);
  Builder builder(lowering.module, *entry.body);
  flushTables(builder, tables, lowering.module.u32(0), 1);
}

void splitInterior(Lowering &lowering, Function &entry) {
  Interior interior = findInterior(lowering, entry, {.lanes = {4, 2}});
  simplify(lowering.module, *interior.test);
  removeDeadCode(lowering.module, *interior.test);
  lowering.module.functions = {interior.code, interior.test};
  interior.code->name = "main";
  if (interior.test->body->back().operand(0) == lowering.module.boolean(true))
    lowering.module.functions.pop_back();
}

struct PassCase {
  std::string name;
  ModulePass pass;
};

std::vector<PassCase> passCases() {
  return {
      {"unroll", onEachFunction([](Module &m, Function &f) { unrollLoops(m, f, {64}); })},
      {"ranges", onKernel([](Lowering &l, Function &f) { Ranges(l, false).refine(*f.body); })},
      {"barriers", thenSweep(convergeBarriers)},
      {"tables", onEachFunction(markScatteredReads)},
      {"interior", onKernel(splitInterior)},
      {"atomics", onKernel(privatize)},
      {"lanes", lanesOf({2, 1})},
      {"vector_lanes", lanesOf({4, 1, true})},
      {"precompute", onKernel([](Lowering &l, Function &f) {
         precompute(l, 8);
         removeDeadCode(l.module, f);
       })},
      {"taps", withTexture([](Lowering &l) { alignTaps(l); })},
      {"pin", withTexture(pinSensitiveMath)},
      {"hide_constants", withTexture(hideConstants)},
      {"hide_positions", withTexture(hidePositions)},
      {"known", withTexture(foldKnownWords)},
      {"mixed_atomics", onKernel(privatize)},
      {"local_atomics", onEachFunction(relaxLocalAtomics)},
      {"group_ids", thenSweep([](Module &m, Function &f) {
         const auto declared = std::exchange(m.shader.localSize, {16, 8, 1});
         deriveGroupIds(m, f);
         m.shader.localSize = declared;
       })},
  };
}

class Pass : public testing::TestWithParam<PassCase> {
protected:
  static std::string input(const std::string &suffix) {
    return readFile(sourcePath("tests/passes/cases/" + GetParam().name + suffix));
  }
};

TEST_P(Pass, GivesItsGolden) {
  std::string text = input(".ir"), result = runPass(GetParam().pass, text);
  EXPECT_NE(result, printIr(*parseIr(text)));
  expectGolden("passes/cases/" + GetParam().name + ".out.ir", result.substr(1) + "\n");
}

TEST_P(Pass, LeavesAloneWhatItMust) {
  std::string text = input(".same.ir");
  EXPECT_EQ(runPass(GetParam().pass, text), printIr(*parseIr(text)));
}

INSTANTIATE_TEST_SUITE_P(, Pass, testing::ValuesIn(passCases()),
                         [](const auto &info) { return info.param.name; });

TEST(LaunchBlocks, GiveTheirGoldens) {
  const std::string text = readFile(sourcePath("tests/passes/cases/launch.ir"));
  const auto launched = [&](const Plan &plan) {
    return runPass(onKernel([&](Lowering &lowering, Function &entry) {
                     std::set<std::string> remarks;
                     launchBlocks(lowering, plan, {}, remarks);
                     lowering.module.functions = {&entry};
                     simplify(lowering.module, entry);
                     removeDeadCode(lowering.module, entry);
                   }),
                   text)
               .substr(1) +
           "\n";
  };
  expectGolden("passes/cases/launch.gpu.ir",
               launched({.lanes = {2, 1}, .group = {32, 4, 1}, .interior = true}));
  expectGolden("passes/cases/launch.cpu.ir",
               launched({.lanes = {4, 1, true}, .repeat = {16, 1}, .interior = true}));
}

TEST(Precompute, GivesTheHostItsStepsAndKeepsToItsRoom) {
  const auto wordsWith = [](size_t room, float time) {
    std::vector<uint8_t> block(64);
    const int32_t frame = 49;
    std::memcpy(&block[12], &time, sizeof time);
    std::memcpy(&block[16], &frame, sizeof frame);
    runPass(
        onKernel([&](Lowering &lowering, Function &) { precompute(lowering, room).extend(block); }),
        readFile(sourcePath("tests/passes/cases/precompute.ir")));
    std::vector<uint32_t> words(block.size() / 4 - 16);
    std::memcpy(words.data(), &block[64], block.size() - 64);
    return words;
  };
  const auto bits = [](float value) { return std::bit_cast<uint32_t>(value); };
  // Whether it is late, the speed, and the angle as an int.
  EXPECT_EQ(wordsWith(8, 3 * 3.1415927F), (std::vector<uint32_t>{1, bits(7), ~0U}));
  EXPECT_EQ(wordsWith(8, 1), (std::vector<uint32_t>{0, bits(std::sin(0.5)), 0}));
  EXPECT_EQ(wordsWith(8, -2e-38F)[1], bits(-0.0F)); // half of it is subnormal
  EXPECT_EQ(wordsWith(1, 3 * 3.1415927F), std::vector{~0U});
}

TEST(Compact, ChangesNothing) {
  std::string text = readFile(sourcePath("tests/passes/cases/unroll.ir"));
  EXPECT_EQ(runPass(onEachFunction(compact), text), printIr(*parseIr(text)));
}

// Passes skip a block by its opcodes, so none may be missing, and dead ones should go.
TEST(Blocks, KnowWhichOpcodesTheyHold) {
  std::unique_ptr<Module> module = parseIr(R"(
func @f(%c: bool, %x: float) {
  if %c {
    %unused: float = sqrt %x
    barrier
  }
})");
  Function &function = *module->functions[0];
  Block &arm = function.body->back().block(kThen);
  EXPECT_TRUE(function.body->mayHold({Op::Sqrt}));
  removeDeadCode(*module, function);
  EXPECT_FALSE(function.body->mayHold({Op::Sqrt, Op::Sin}));
  EXPECT_TRUE(function.body->mayHold({Op::Barrier}));
  Builder(*module, arm).apply(Op::Sin, {function.params[1]});
  EXPECT_TRUE(function.body->mayHold({Op::Sin}));
}

TEST(Inline, RefusesCallsThatDoubleWithoutEnd) {
  std::string text = "func @f0() {\n  barrier\n}\n" +
                     repeated(60, "func @f$() {\n  call @f~\n  call @f~\n}\n") +
                     "func @main() {\n  call @f60\n}\n";
  EXPECT_THROW(optimize(*parseIr(text)), LimitError);
}

} // namespace
} // namespace glslcl::test::golden
