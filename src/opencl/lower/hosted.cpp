// Adds the work that a hosted kernel (see interface/hosted.h) must do because its host does not:
// clearing the output, and flipping images whose rows run from the bottom up.
#include "glsl/ir/views.h"
#include "opencl/lower/code.h"
#include "opencl/lower/parameters.h"

namespace glslcl::opencl {
namespace {

Expr sideOfObject(Code &code, const Lowering &lowering, unsigned resource, unsigned axis) {
  return Descriptor::ofResource(code, lowering, resource)
      .read(offsetof(ImageDescriptor, width) + size_t{4} * axis);
}

void clearPixel(const Lowering &lowering, unsigned resource, const std::array<float, 4> &colour) {
  ir::Block &body = *lowering.module.entry()->body;
  Code code(lowering.module, body);
  code.moveTo(body, body.begin());
  Expr x = code.id(Op::GlobalId, 0), y = code.id(Op::GlobalId, 1);
  Expr inRow = x < sideOfObject(code, lowering, resource, 0);
  Expr inside = code.both(inRow, y < sideOfObject(code, lowering, resource, 1));
  code.write(lowering.memories.resources[resource], y, x, inside,
             code.generate(4, [&](unsigned i) { return code.f32(colour[i]); }));
}

void turnOver(const Lowering &lowering, unsigned resource) {
  ir::walk(lowering.module, ir::OpSet{Op::HardwareSample, Op::Write}, [&](ir::Inst &inst) {
    if (inst.operand(0) != lowering.memories.resources[resource])
      return;
    Code code(lowering.module, inst);
    if (inst.is(Op::Write)) {
      Expr last = sideOfObject(code, lowering, resource, 1) - 1;
      inst.setOperand(ir::RawAccess::kRow, last - code(ir::RawAccess(inst).row()));
    } else {
      Expr position = code(inst.operand(1)), x = position[0];
      inst.setOperand(1, code.vector({x, 1 - position[1]}));
    }
  });
}

} // namespace

void lowerHosted(const Lowering &lowering) {
  const HostedKernel &hosted = *lowering.options.hosted;
  if (hosted.cleared)
    clearPixel(lowering, *hosted.cleared, hosted.background);
  for (unsigned resource : hosted.bottomUp)
    turnOver(lowering, resource);
}

} // namespace glslcl::opencl
