// Implements subgroups as NVIDIA's warps. A warp holds 32 work-items with consecutive local
// indices.
#include "glsl/ir/passes/analysis.h"
#include "opencl/lower/subgroups.h"
#include "opencl/tune/subgroups.h"

namespace glslcl::opencl {

using namespace ir;

namespace {

constexpr unsigned kWarpSize = 32;

class WarpLowerer {
public:
  WarpLowerer(Module &module, Block &body) : module_(module), code_(module, body) {
    code_.moveTo(body, body.begin());
  }

  void run(Block &body) {
    const auto &size = module_.shader.localSize;
    unsigned invocations = size[0] * size[1] * size[2], rest = invocations % kWarpSize;
    Expr index = localIndexOf(code_);
    lane_ = index & (kWarpSize - 1);
    Expr whole = code_.u32(UINT32_MAX);
    lower(body, rest ? select(index < invocations - rest, whole, (1U << rest) - 1) : whole);
  }

private:
  static bool needsLanes(Inst &inst) {
    return contains(inst, [](Inst &inner) { return info(inner.op).convergence == ActiveSubgroup; });
  }

  Expr ballot(Value *condition, Value *active) {
    if (constantInt(condition) == 1)
      return code_(active);
    return code_(code_.insert(Op::Ballot, module_.types.u32(), {condition, active}));
  }

  // `active` has a bit for each lane that runs the block. It is null if nothing in the block needs
  // it.
  void lower(Block &block, Value *active) {
    for (Inst &inst : llvm::make_early_inc_range(block)) {
      code_.moveBefore(inst);
      if (inst.nest && !needsLanes(inst)) {
        for (Block *inner : inst.blocks())
          lower(*inner, nullptr);
      } else if (inst.is(Op::If)) {
        Expr taken = ballot(Branch(inst).condition(), active), others = active ^ taken;
        lower(inst.block(kThen), taken);
        lower(inst.block(kElse), others);
      } else if (inst.is(Op::Loop)) {
        lowerLoop(inst, active);
      } else if (inst.is(Op::SubgroupBarrier)) {
        inst.setOperands(module_, {active});
      } else if (kSubgroupOps.has(inst.op)) {
        inst.replaceAndRemove(resultOf(inst, active));
      }
    }
  }

  // A new parameter holds the lanes that are still in the loop.
  void lowerLoop(Inst &loop, Value *active) {
    loop.addOperand(module_, active);
    Param *entering = loop.nest->params.emplace_back(module_.newParam(active->type(), &loop));
    lower(loop.block(kHeader), entering);
    code_.moveBefore(*loop.block(kHeader).yield());
    Value *staying = ballot(Loop(loop).condition(), entering);
    lower(loop.block(kBody), staying);
    addYield(module_, loop.block(kBody), staying);
  }

  Value *resultOf(Inst &inst, Value *active) {
    if (inst.is(Op::SubgroupLane))
      return lane_;
    if (inst.is(Op::Ballot))
      return ballot(inst.operand(0), active);
    if (inst.is(Op::Shuffle))
      return shuffle(code_(inst.operand(0)), inst.operand(1), active);
    const Combining how(module_, inst, kWarpSize);
    return code_.ifValue(
        equal(code_(active), UINT32_MAX), [&] { return combineAll(inst, how); },
        [&] { return combineSome(inst, how, active); });
  }

  // The hardware shuffles one 32-bit word at a time, so other types are widened or split.
  Expr shuffle(Expr value, Value *source, Value *active) {
    const Scalar scalar = value.type()->scalar();
    if (bytesOf(scalar) < 4)
      return shuffle(value.as(unsignedOf(scalar)).to(Scalar::Uint), source, active)
          .to(unsignedOf(scalar))
          .as(scalar);
    const Values words = code_.toWords(value);
    return code_(code_.fromWords(value.type(), [&](unsigned i, Scalar as) {
      Value *word = code_.bitcast(words[i], Scalar::Uint);
      return code_.bitcast(code_.insert(Op::Shuffle, word->type(), {word, source, active}), as);
    }));
  }

  // Reduces or scans a warp whose lanes are all active. That takes up to five steps, each of which
  // doubles the number of lanes that have been combined.
  Value *combineAll(Inst &inst, const Combining &how) {
    Expr value = code_(inst.operand(0)), lane = code_(lane_), all = code_.u32(UINT32_MAX);
    for (unsigned distance = 1; distance < how.cluster; distance *= 2) {
      if (inst.is(Op::Reduce)) {
        value = value.apply(how.op, shuffle(value, lane ^ distance, all));
      } else {
        Expr more = shuffle(value, lane - distance, all).apply(how.op, value);
        value = select(lane < distance, value, more);
      }
    }
    if (!inst.is(Op::ExclusiveScan))
      return value;
    Expr before = shuffle(value, lane - 1, all);
    return select(equal(lane, 0), how.identity, before);
  }

  // Reduces or scans a warp with inactive lanes. Those cannot pass a value on, so a loop visits the
  // active ones in turn.
  Value *combineSome(Inst &inst, const Combining &how, Value *active) {
    Expr lane = code_(lane_);
    auto test = [&](llvm::ArrayRef<Value *> state) {
      return Values{notEqual(code_(state[0]), 0), state[1]};
    };
    auto visit = [&](llvm::ArrayRef<Value *> state) {
      Expr left = code_(state[0]), total = code_(state[1]), bit = left & -left;
      Expr source = 31 - bit.apply(Op::Clz);
      Expr more = total.apply(how.op, shuffle(code_(inst.operand(0)), source, active));
      Expr counts = inst.is(Op::Reduce)          ? (source ^ lane) < how.cluster
                    : inst.is(Op::InclusiveScan) ? source <= lane
                                                 : source < lane;
      return Values{left ^ bit, select(counts, more, total)};
    };
    return code_.loop({active, how.identity}, test, visit)[0];
  }

  Module &module_;
  Code code_;
  Value *lane_ = nullptr;
};

} // namespace

void lowerToWarps(const Lowering &lowering) {
  Block &body = *lowering.module.entry()->body;
  WarpLowerer(lowering.module, body).run(body);
}

} // namespace glslcl::opencl
