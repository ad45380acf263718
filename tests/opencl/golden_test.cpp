// Each golden/NAME.ir, lowered, is golden/NAME[.VARIANT].lowered.ir.
#include "opencl/lower/parameters.h"
#include "support/support.h"

#include <gtest/gtest.h>

#include <bit>
#include <set>

namespace glslcl::opencl {
namespace {

bool mayMove(const ir::Inst &inst) {
  auto *memory = inst.is(Op::Read) ? llvm::dyn_cast<ir::Global>(inst.operand(0)) : nullptr;
  return ir::info(inst.op).effect == ir::Effect::Pure ||
         (memory && memory->space == ir::Space::Parameters);
}

// C++ compilers evaluate a formula's operands in different orders, so each pure instruction is put
// just before its first use. That also drops those that have none.
void scheduleByUse(ir::Block &block) {
  std::set<ir::Inst *> waiting;
  for (ir::Inst &inst : llvm::make_early_inc_range(block)) {
    if (mayMove(inst)) {
      waiting.insert(&inst);
      inst.remove();
      continue;
    }
    std::function<void(ir::Inst &)> placeOperands = [&](ir::Inst &user) {
      for (Value *operand : user.operands()) {
        if (auto *needed = llvm::dyn_cast<ir::Inst>(operand); needed && waiting.erase(needed)) {
          placeOperands(*needed);
          block.insert(inst.getIterator(), needed);
        }
      }
    };
    placeOperands(inst);
    for (ir::Block *inner : inst.blocks()) {
      scheduleByUse(*inner);
      ir::walk(*inner, placeOperands);
    }
  }
}

using Setup = std::function<void(KernelOptions &, const Interface &)>;

void expectLowered(const std::string &name, const Setup &setup = {}, const Drawing &drawing = {}) {
  std::string input = name.substr(0, name.find('.'));
  auto module =
      test::parseIr(test::readFile(test::sourcePath("tests/opencl/golden/" + input + ".ir")));
  KernelOptions options{.drawing = drawing};
  Interface interface = describe(*module, drawing);
  if (setup)
    setup(options, interface);
  Lowering lowering{*module, interface, options, addMemories(*module, interface, options)};
  lowerStage(lowering);
  lowerVariables(lowering);
  lowerHandles(lowering);
  for (ir::Function *function : module->functions) {
    if (options.optimize)
      flattenLocals(*module, *function);
    scheduleByUse(*function->body);
  }
  test::expectGolden("opencl/golden/" + name + ".lowered.ir",
                     test::printIr(*module).substr(1) + "\n");
}

template <class Descriptor>
void promise(KernelOptions &options, uint32_t offset, const Descriptor &descriptor,
             size_t bytes = sizeof(Descriptor)) {
  auto words = std::bit_cast<std::array<uint32_t, sizeof descriptor / 4>>(descriptor);
  for (size_t i = 0; i < bytes / 4; ++i)
    options.known.words[offset + 4 * i] = words[i];
}

void promiseImages(KernelOptions &options, const Interface &interface) {
  for (const Resource &resource : interface.resources) {
    promise(options, resource.descriptor,
            ImageDescriptor{640, 480, 1, 1, ir::findFormat("r8")->code(), 1, 0, 640, 640 * 480});
    if (resource.kind == ResourceKind::Sampler)
      promise(options, samplerDescriptorOf(resource),
              SamplerDescriptor{
                  Filter::Linear, Filter::Linear, MipFilter::None, {Wrap::Clamp, Wrap::Clamp}},
              offsetof(SamplerDescriptor, compare));
  }
}

TEST(Lowered, ComputeIds) { expectLowered("compute"); }
TEST(Lowered, UniformsAndBlocks) { expectLowered("blocks"); }
TEST(Lowered, Images) { expectLowered("images"); }
TEST(Lowered, ImagesOfAnyFormat) { expectLowered("formatless"); }
TEST(Lowered, SamplingInAnyState) { expectLowered("sampling"); }
TEST(Lowered, BilinearSampling) { expectLowered("bilinear", promiseImages); }
TEST(Lowered, DerivativesAndDiscard) { expectLowered("quads", promiseImages); }
TEST(Lowered, Vertices) { expectLowered("vertex", {}, {.triangles = true, .varyingLocations = 1}); }
TEST(Lowered, Triangles) {
  expectLowered("triangles", {}, {.triangles = true, .varyingLocations = 1});
}

TEST(Lowered, SharedTablesAndLocalsForACpu) {
  expectLowered("words", [](KernelOptions &options, const Interface &) {
    options.optimize = true;
    options.target = Target::Cpu;
  });
}

TEST(Lowered, AnImageObjectNeedsNoQuads) {
  expectLowered("bilinear.hardware", [](KernelOptions &options, const Interface &interface) {
    promiseImages(options, interface);
    options.known.imageObjects = {0};
  });
}

} // namespace
} // namespace glslcl::opencl
