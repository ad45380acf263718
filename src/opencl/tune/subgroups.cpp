#include "opencl/tune/subgroups.h"

#include "glsl/ir/evaluate.h"
#include "glsl/ir/limits.h"
#include "opencl/interface/draw.h"
#include "opencl/lower/subgroups.h"
#include "opencl/tune/lanes.h"
#include "opencl/tune/launch.h"

#include <bit>
#include <numeric>

namespace glslcl::opencl {

using namespace ir;

namespace {

using InvocationIds = std::array<Value *, 3>;

// Makes a new `main` in which each work-item runs the old one for one subgroup of consecutive
// invocations.
class SubgroupLauncher {
public:
  SubgroupLauncher(const Lowering &lowering, std::set<std::string> &remarks)
      : lowering_(lowering), module_(lowering.module), remarks_(remarks),
        size_(subgroupSizeOf(lowering.options, module_.shader.stage)),
        body_(*module_.entry()->body), outer_(module_, *module_.newBlock()),
        inner_(module_, body_) {
    module_.entry()->body = &outer_.block();
    inner_.moveTo(body_, body_.begin());
  }

  Launch launchVertices() {
    Expr first = outer_.id(Op::GlobalId, 0) * size_, count = extentOf(outer_, lowering_, 0);
    Expr last = count - 1;
    replaceIds({min(lane() + first, last), inner_.u32(0), inner_.u32(0)}, {});
    outer_.ifThen(first < count, [&] { run(count - first); });
    return {.invocationsPerItem = {size_, 1, 1}, .localSize = {32, 1, 1}};
  }

  Launch launchGroups() {
    const auto &declared = module_.shader.localSize;
    unsigned invocations = declared[0] * declared[1] * declared[2];
    Launch launch = shapeOf((invocations + size_ - 1) / size_);
    Expr item = outer_.u32(0);
    for (unsigned axis : {2, 1, 0})
      if (unsigned count = launch.localSize[axis]; count > 1) {
        item = outer_.times(item, outer_.u32(count));
        item = outer_.plus(item, outer_.id(Op::LocalId, axis));
      }
    Expr first = item * size_;
    InvocationIds local = localIds(first, invocations), global{};
    for (unsigned axis = 0; axis < 3; ++axis)
      global[axis] = inner_.plus(outer_.id(Op::GroupId, axis) * declared[axis], local[axis]);
    replaceIds(global, local);
    run(invocations % size_ ? static_cast<Value *>(invocations - first) : nullptr);
    return launch;
  }

private:
  Expr lane() { return inner_.id(Op::SubgroupLane, 0); }

  // Spreads a group's work-items over the axes so that each divides the declared size, if it can.
  Launch shapeOf(unsigned items) const {
    Launch launch;
    for (unsigned axis = 0; axis < 3; ++axis) {
      unsigned declared = module_.shader.localSize[axis];
      launch.localSize[axis] = std::gcd(declared, items);
      launch.invocationsPerItem[axis] = declared / launch.localSize[axis];
      items /= launch.localSize[axis];
    }
    launch.localSize[0] *= launch.widthFactor = items;
    return launch;
  }

  // Idle lanes take the last invocation's ids, because bounds checks have been removed on the
  // assumption that ids are in range.
  InvocationIds localIds(Expr first, unsigned invocations) {
    const auto &declared = module_.shader.localSize;
    // If a subgroup lies in one row, x is written as a common start plus the lane's number. That
    // lets widen() see that its accesses are contiguous.
    bool isInOneRow = declared[0] % size_ == 0;
    Expr index = isInOneRow ? first : min(lane() + first, invocations - 1);
    Expr row = index / declared[0], x = index - row * declared[0];
    Expr z = declared[2] > 1 ? row / declared[1] : row.with(0);
    return {isInOneRow ? inner_.plus(x, lane()) : x, row - z * declared[1], z};
  }

  void replaceIds(const InvocationIds &global, const InvocationIds &local) {
    walk(body_, {Op::GlobalId, Op::LocalId},
         [&](Inst &id) { id.replaceAndRemove((id.is(Op::GlobalId) ? global : local)[id.attr]); });
  }

  void run(Value *activeLanes) {
    unsigned row = std::min(size_, 16U); // the longest vector
    LaneShape shape{row, size_ / row, lowering_.options.target == Target::Cpu};
    widen(
        outer_, body_, shape, [&](const Inst &id) { return outer_.id(id.op, id.attr); }, remarks_,
        activeLanes);
  }

  const Lowering &lowering_;
  Module &module_;
  std::set<std::string> &remarks_;
  unsigned size_;
  Block &body_;
  Code outer_, inner_;
};

} // namespace

Combining::Combining(Module &module, const Inst &inst, unsigned subgroupSize)
    : op(std::array{Op::Add, Op::Mul, Op::Min, Op::Max, Op::And, Op::Or, Op::Xor}[inst.attr]),
      identity(identityOf(module, op, inst.type())), cluster(subgroupSize) {
  if (!inst.is(Op::Reduce))
    return;
  auto wanted = uint64_t(constantInt(inst.operand(1)).value_or(0));
  if (!std::has_single_bit(wanted))
    throw LimitError("the size of a cluster must be a constant power of two");
  cluster = std::min<uint64_t>(wanted, subgroupSize);
}

Launch launchSubgroups(const Lowering &lowering, std::set<std::string> &remarks) {
  const ShaderInfo &shader = lowering.module.shader;
  if (subgroupsAreWarps(lowering.options, shader.stage)) {
    remarks.insert("a subgroup is a warp of 32 work-items");
    lowerToWarps(lowering);
    return {.localSize = shader.localSize};
  }
  remarks.insert("a work-item runs a subgroup of " +
                 std::to_string(subgroupSizeOf(lowering.options, shader.stage)) + " invocations");
  if (shader.stage == Stage::Fragment) {
    Plan plan{.lanes = {2, 2}, .group = {8, 8, 1}, .quads = true};
    plan.keepsGroups = isTiled(lowering.options, shader.stage);
    if (plan.keepsGroups)
      plan.group = {shader.localSize[0] / 2, shader.localSize[1] / 2, 1};
    launchBlocks(lowering, plan, {}, remarks);
    return {.invocationsPerItem = {2, 2, 1}, .localSize = plan.group};
  }
  SubgroupLauncher launcher(lowering, remarks);
  return shader.stage == Stage::Vertex ? launcher.launchVertices() : launcher.launchGroups();
}

} // namespace glslcl::opencl
