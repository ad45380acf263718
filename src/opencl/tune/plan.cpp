#include "opencl/tune/plan.h"

#include "glsl/ir/limits.h"
#include "glsl/ir/passes/analysis.h"
#include "opencl/tune/combine.h"
#include "opencl/tune/profile.h"

#include <bit>

namespace glslcl::opencl {

using namespace ir;

namespace {

constexpr uint64_t kGpuShortCode = 200;
constexpr unsigned kGpuLeastGroup = 64, kGpuBranchDepth = 3;

using Group = std::array<unsigned, 3>;

// Which shapes are legal: they give the right result, and the device can run them.
class ShapeRules {
public:
  ShapeRules(const Lowering &lowering, Demands demands)
      : options_(lowering.options), shader_(lowering.module.shader), demands_(demands) {}

  // Why a work-item must run one invocation alone, or null.
  const char *obstacle() const {
    return demands_.order ? "invocations may wait for each other through coherent memory" : nullptr;
  }

  // The nearest legal block. Declared groups that are too large for the device take more lanes.
  LaneShape fit(LaneShape lanes) const {
    for (auto [axis, count] : {std::pair{0U, &lanes.x}, std::pair{1U, &lanes.y}}) {
      while (*count > knownExtent(options_, axis).value_or(*count) && *count > 1)
        *count /= 2;
      while (demands_.groups && shader_.localSize[axis] % *count)
        *count /= 2;
      if (demands_.quads)
        *count = std::max(*count, 2U);
    }
    for (auto [axis, count] : {std::pair{1U, &lanes.y}, std::pair{0U, &lanes.x}})
      while (demands_.groups && !obstacle() && options_.optimize && !fits(declaredGroup(lanes)) &&
             *count < 16 && shader_.localSize[axis] % (2 * *count) == 0)
        *count *= 2;
    return lanes;
  }

  // The nearest legal work-group. It keeps its rows long, so that accesses stay coalesced.
  Group fit(Group group, LaneShape lanes) const {
    if (demands_.groups)
      return declaredGroup(lanes);
    for (unsigned axis : {0, 1})
      group[axis] = std::min(group[axis], std::max(options_.maxGroupShape[axis], 1U));
    while (!fits(group) && group[0] * group[1] > 1)
      group[group[1] > 1] /= 2;
    return group;
  }

private:
  Group declaredGroup(LaneShape lanes) const {
    return {shader_.localSize[0] / lanes.x, shader_.localSize[1] / lanes.y, shader_.localSize[2]};
  }

  bool fits(Group group) const {
    return uint64_t{group[0]} * group[1] * group[2] <= options_.maxGroupSize &&
           group[0] <= options_.maxGroupShape[0] && group[1] <= options_.maxGroupShape[1];
  }

  const KernelOptions &options_;
  const ShaderInfo &shader_;
  Demands demands_;
};

// Which of the legal shapes is likely to be fastest, and which others might be.
class Planner {
public:
  Planner(const Lowering &lowering, Demands demands, bool hasTables,
          std::vector<std::string> &remarks)
      : options_(lowering.options), budgets_(options_.budgets), shader_(lowering.module.shader),
        rules_(lowering, demands), hasTables_(hasTables),
        target_(options_.optimize ? options_.target : Target::Portable), remarks_(remarks),
        profile_(profileOf(*lowering.module.entry()->body,
                           target_ == Target::Cpu ? budgets_.cpuCode : 2 * budgets_.gpuCode)) {
    plan_.keepsGroups = demands.groups;
    plan_.quads = demands.quads;
    flat_ = !profile_.usesY || knownExtent(options_, 1) == 1U;
  }

  Plan choose() {
    LaneShape &lanes = plan_.lanes = rules_.fit(wantedLanes());
    lanes.vectors = target_ == Target::Cpu && lanes.x > 1 && lanes.x <= 16 &&
                    profile_.weight <= budgets_.cpuCode;
    plan_.interior = target_ != Target::Portable && !plan_.keepsGroups && !plan_.quads &&
                     (lanes.count() > 1 || profile_.weight <= budgets_.gpuCode / 4);
    if (!plan_.keepsGroups)
      chooseGroup();
    plan_.group = rules_.fit(plan_.group, lanes);
    if (target_ == Target::Gpu && !neverWidens() && !options_.lanes[0] && !options_.group[0])
      listAlternatives();
    remarks_.push_back("a work-item runs " + std::to_string(lanes.x) + "x" +
                       std::to_string(lanes.y) + " invocations" +
                       (lanes.vectors ? ", a row of them as one vector" : ""));
    return plan_;
  }

private:
  const char *neverWidens() const {
    if (target_ == Target::Portable)
      return "nothing is known of the device";
    if (shader_.stage == Stage::Vertex)
      return "vertices are too few to repay a longer build";
    return rules_.obstacle();
  }

  // Why lanes would probably be a loss, or null.
  const char *drawback() const {
    bool cpu = target_ == Target::Cpu;
    if (cpu ? profile_.weight + 4 * profile_.laneWise > budgets_.cpuCode
            : 2 * profile_.weight > budgets_.gpuCode)
      return "the shader is too long";
    if (profile_.privateBytes * (cpu ? 4 : 2) >
        (cpu ? budgets_.cpuPrivateBytes : budgets_.gpuPrivateBytes))
      return "its local arrays are too large";
    if (!cpu && profile_.divergentLoop && !plan_.keepsGroups)
      return "a loop's trip count differs between invocations, which the GPU handles best itself";
    if (!cpu && profile_.branchDepth > kGpuBranchDepth && profile_.weight > kGpuShortCode &&
        (!profile_.uniformLoop || !profile_.reads))
      return "its branches differ between invocations and nest deeply";
    if (!cpu && flat_ && profile_.uniformLoop && !plan_.keepsGroups && !knownExtent(options_, 0))
      return "a launch along one axis that loops is likely to have few invocations";
    if (!cpu && profile_.calls)
      return "formats or sampler state are chosen at run time";
    return nullptr;
  }

  LaneShape wantedLanes() {
    const char *why = neverWidens();
    if (!why && options_.lanes[0])
      return {std::bit_floor(std::min(options_.lanes[0], 32U)),
              std::bit_floor(std::clamp(options_.lanes[1], 1U, 16U))};
    why = why ? why : drawback();
    if (!why)
      return target_ == Target::Cpu ? cpuLanes() : gpuLanes();
    remarks_.push_back(std::string("not widened: ") + why);
    return {};
  }

  void listAlternatives() {
    // Each of these won for some of 100 public shaders on an H100. Warps of one group start
    // together, so a large group suits code that outgrows the instruction cache.
    static constexpr Shape kShapes[] = {
        {{1, 1}, {16, 8}}, {{1, 1}, {8, 32}},       {{1, 2}, {32, 4}},
        {{1, 4}, {32, 4}}, {{1, 8}, {32, 2}},       {{2, 2}, {16, 8}},
        {{4, 1}, {16, 8}}, {{1, 1}, {16, 8}, true}, {{1, 2}, {32, 4}, true}};
    std::vector<std::pair<std::array<unsigned, 2>, Group>> seen{
        {{plan_.lanes.x, plan_.lanes.y}, plan_.group}};
    for (const Shape &shape : kShapes) {
      LaneShape lanes = rules_.fit({shape.lanes[0], flat_ ? 1 : shape.lanes[1]});
      Group group = rules_.fit(flat_ ? Group{shape.group[0] * shape.group[1], 1, 1}
                                     : Group{shape.group[0], shape.group[1], 1},
                               lanes);
      bool isTooLong =
          lanes.count() > 1 && (lanes.count() * profile_.weight > budgets_.gpuCode ||
                                lanes.count() * profile_.privateBytes > budgets_.gpuPrivateBytes);
      if (isTooLong ||
          (shape.unrollsFurther
               ? !profile_.uniformLoop
               : llvm::is_contained(seen, std::pair(std::array{lanes.x, lanes.y}, group))))
        continue;
      seen.push_back({{lanes.x, lanes.y}, group});
      plan_.alternatives.push_back(
          {{lanes.x, lanes.y}, {group[0], group[1]}, shape.unrollsFurther});
    }
  }

  LaneShape cpuLanes() const {
    // Two registers a value hide latency, if there are enough; a quad's two rows do that already.
    bool doubled = !plan_.quads && profile_.registers <= budgets_.cpuRegisters / 2;
    unsigned width = std::clamp(std::bit_floor(options_.vectorWidth) << doubled, 4U, 16U);
    while (width * profile_.privateBytes > budgets_.cpuPrivateBytes ||
           profile_.weight + width * profile_.laneWise > budgets_.cpuCode)
      width /= 2;
    return {width, 1};
  }

  LaneShape gpuLanes() const {
    if (plan_.keepsGroups) { // lanes along a row would collide in shared memory's banks
      unsigned spare = shader_.localSize[0] * shader_.localSize[1] / kGpuLeastGroup;
      unsigned fit = std::min<uint64_t>({spare, budgets_.gpuRegisters / profile_.registers,
                                         budgets_.gpuCode / (profile_.weight + 1)});
      return {1, flat_ ? 1U : std::clamp(std::bit_floor(fit), 1U, 4U)};
    }
    unsigned narrowest = profile_.narrowestWrite ? profile_.narrowestWrite : profile_.widestAccess;
    LaneShape lanes;
    if (narrowest)
      lanes.x = std::bit_floor(std::min(
          {kWideAccessBytes / narrowest, 2 * kWideAccessBytes / profile_.widestAccess, 8U}));
    // Rows of lanes share a stencil's taps. In a loop they share its uniform work, and a longer row
    // shares more of the taps.
    if (profile_.uniformLoop && narrowest)
      lanes.x = 8;
    if (!flat_ && profile_.rowsRead > 2)
      lanes.y = narrowest >= 8 ? 2 : 4;
    else if (!flat_ && profile_.uniformLoop && profile_.rowsRead == 0)
      lanes.y = 2;
    // The texture cache likes neighbours in neighbouring work-items.
    if (profile_.samples && (narrowest >= 4 || narrowest == 0))
      lanes = {1, flat_ ? 1U : 4U};
    else if (profile_.samples)
      lanes.x = std::min(lanes.x, 4U);
    // So do reads that slide along the row, since they cannot be aligned.
    if (profile_.slides)
      lanes = {1, flat_ ? 1U : 4U};
    uint64_t invocations = uint64_t{knownExtent(options_, 0).value_or(1 << 16)} *
                           knownExtent(options_, 1).value_or(1 << 16);
    // Lanes that decode bytes share most of that work, so their code is shorter than it weighs.
    bool sharesMuch = profile_.reads && !profile_.samples && narrowest < 8;
    uint64_t mostWeight = sharesMuch ? 2 * budgets_.gpuCode : budgets_.gpuCachedCode;
    auto tooMany = [&] {
      return lanes.count() * profile_.weight > mostWeight ||
             lanes.count() * profile_.registers > budgets_.gpuRegisters ||
             lanes.count() * profile_.privateBytes > budgets_.gpuPrivateBytes ||
             invocations / lanes.count() < budgets_.gpuWorkItems;
    };
    while (lanes.count() > 1 && tooMany())
      (lanes.y > 1 ? lanes.y : lanes.x) /= 2;
    return lanes;
  }

  void chooseGroup() {
    if (target_ == Target::Cpu) {
      // One work-item walks whole rows, in the order that caches and prefetchers like.
      plan_.repeat = {4096 / plan_.lanes.x, flat_ ? 1 : hasTables_ ? 32U : 4U};
      return;
    }
    plan_.group = flat_ ? std::array{128U, 1U, 1U} : std::array{32U, 4U, 1U};
    // Fewer of a squarer group's warps touch an edge, where they must run both paths.
    if (!flat_ && plan_.lanes.x > 1 && (profile_.rowsRead > 2 || profile_.uniformLoop))
      plan_.group = profile_.uniformLoop ? std::array{8U, 16U, 1U} : std::array{16U, 8U, 1U};
    // Squarer warps diverge less, and tall ones touch whole sectors of a column's rows.
    if (!flat_ && (profile_.divergentLoop || profile_.turns))
      plan_.group = profile_.turns ? std::array{4U, 32U, 1U} : std::array{16U, 8U, 1U};
    if (hasTables_) {
      plan_.group = flat_ ? std::array{256U, 1U, 1U} : std::array{64U, 4U, 1U};
      plan_.repeat[!flat_] = std::max(64 / plan_.lanes.count(), 1U);
    }
    if (options_.group[0])
      plan_.group = {options_.group[0], std::max(options_.group[1], 1U), 1};
  }

  const KernelOptions &options_;
  const Budgets &budgets_;
  const ShaderInfo &shader_;
  ShapeRules rules_;
  bool hasTables_, flat_;
  Target target_;
  std::vector<std::string> &remarks_;
  Profile profile_;
  Plan plan_;
};

} // namespace

Demands demandsOf(Module &module) {
  Demands demands;
  walk(module, [&](Inst &inst) {
    auto *memory = isRawAccess(inst) ? dyn_cast<Global>(RawAccess(inst).memory()) : nullptr;
    demands.groups |= inst.is(Op::Barrier) || (memory && memory->space == Space::Shared);
    demands.order |=
        isVolatile(inst) || (inst.is(Op::MemoryBarrier) && Scope(inst.attr) == Scope::Device);
    demands.quads |= inst.is(Op::QuadRead);
    demands.subgroups |= kSubgroupOps.has(inst.op);
  });
  demands.groups = module.shader.stage == Stage::Compute &&
                   (demands.groups || demands.order || demands.subgroups);
  demands.quads |= demands.subgroups && module.shader.stage == Stage::Fragment;
  return demands;
}

Plan literalPlan(const ShaderInfo &shader) {
  if (shader.stage == Stage::Compute)
    return {.group = shader.localSize, .keepsGroups = true};
  return {.group = {shader.stage == Stage::Vertex ? 64U : 16U,
                    shader.stage == Stage::Vertex ? 1U : 4U, 1}};
}

Plan hostedPlan(const Lowering &lowering, Demands demands) {
  const std::string &whyNoGroups = lowering.options.hosted->whyNoGroups;
  if (demands.subgroups)
    throw LimitError(
        "subgroups need a launch of their own shape, which only the default ABI describes");
  if (demands.groups && !whyNoGroups.empty())
    throw LimitError("the invocations of a work-group work together, but " + whyNoGroups);
  if (demands.groups)
    return literalPlan(lowering.module.shader);
  const unsigned side = demands.quads ? 2 : 1;
  return {.lanes = {side, side}, .quads = demands.quads};
}

Plan choosePlan(const Lowering &lowering, Demands demands, bool hasTables,
                std::vector<std::string> &remarks) {
  return Planner(lowering, demands, hasTables, remarks).choose();
}

} // namespace glslcl::opencl
