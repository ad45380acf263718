#include "opencl/tune/launch.h"

#include "glsl/ir/expr.h"
#include "glsl/ir/passes/analysis.h"
#include "glsl/ir/passes/clone.h"
#include "glsl/ir/views.h"
#include "opencl/tune/interior.h"
#include "opencl/tune/lanes.h"

#include <llvm/ADT/SmallPtrSet.h>

namespace glslcl::opencl {

using namespace ir;

namespace {

Expr idOf(Builder &builder, Op op, unsigned axis) {
  return {builder, builder.insert(op, builder.types().u32(), {}, axis)};
}

// Whether running an invocation twice is harmless. It is if its only effects are plain writes, and
// it reads no memory that is written.
bool isRepeatable(Block &code) {
  llvm::SmallPtrSet<Value *, 8> read, written;
  bool isPlain = !contains(code, [&](Inst &inst) {
    if ((inst.is(Op::Read) || inst.is(Op::Write)) && isa<Global>(RawAccess(inst).memory()))
      (inst.is(Op::Read) ? read : written).insert(RawAccess(inst).memory());
    return isVolatile(inst) || (hasEffect(inst) && !inst.is(Op::Write));
  });
  return isPlain && llvm::none_of(written, [&](Value *target) {
           return llvm::any_of(read, [&](Value *source) { return mayAlias(source, target); });
         });
}

class BlockLauncher {
public:
  BlockLauncher(const Lowering &lowering, const Plan &plan, std::set<std::string> &remarks)
      : lowering_(lowering), module_(lowering.module), plan_(plan),
        remarks_(remarks), lanes_{plan.lanes.x, plan.lanes.y, 1}, entry_(*module_.entry()),
        general_(*entry_.body), builder_(module_, *module_.newBlock()) {}

  void run(llvm::ArrayRef<AtomicTable> tables) {
    if (plan_.interior)
      interior_ = findInterior(lowering_, entry_, plan_);
    entry_.body = &builder_.block();
    if (plan_.keepsGroups)
      return widen(
          builder_, general_, plan_.lanes, [&](const Inst &id) { return groupedId(id); }, remarks_);
    Expr item = machineId(Op::LocalId, 1) * plan_.group[0];
    item = item + machineId(Op::LocalId, 0);
    clearTables(builder_, tables, item, plan_.groupSize());
    origin_[2] = machineId(Op::GlobalId, 2);
    bool slides = plan_.lanes.vectors && plan_.lanes.y == 1 && !plan_.quads &&
                  plan_.groupSize() == 1 && hasEdges();
    forEachBlock(1, [&] { slides ? slideAlongRow() : forEachBlock(0, [&] { runBlock(); }); });
    flushTables(builder_, tables, item, plan_.groupSize());
  }

private:
  using Position = std::array<Value *, 3>;

  bool hasEdges() const {
    return knownExtent(lowering_.options, 0).value_or(1) % lanes_[0] != 0 ||
           (interior_ && constantInt(interior_->test->body->back().operand(0)) != 1);
  }

  Expr machineId(Op op, unsigned axis) {
    if (op == Op::LocalId && plan_.group[axis] == 1)
      return {builder_, module_.u32(0)};
    return idOf(builder_, op, axis);
  }

  Value *groupedId(const Inst &id) {
    return machineId(id.op, id.attr) * (id.is(Op::GroupId) ? 1 : lanes_[id.attr]);
  }

  // Runs `inner` for each of the work-item's blocks along `axis`. A work-group covers a range of
  // blocks, within which neighbouring work-items take neighbouring blocks.
  void forEachBlock(unsigned axis, llvm::function_ref<void()> inner) {
    Expr blocks = (extentOf(builder_, lowering_, axis) + (lanes_[axis] - 1)) / lanes_[axis];
    auto enter = [&](Value *block) {
      origin_[axis] = blocks.with(block) * lanes_[axis];
      inner();
    };
    if (plan_.repeat[axis] == 1) {
      Expr block = machineId(Op::GlobalId, axis);
      return builder_.ifThen(block < blocks, [&] { enter(block); });
    }
    unsigned span = plan_.repeat[axis] * plan_.group[axis];
    Expr start = machineId(Op::GroupId, axis) * span, first = start + machineId(Op::LocalId, axis);
    builder_.countedLoop(first, min(start + span, blocks), module_.u32(plan_.group[axis]), enter);
  }

  // Runs a span of a row as vectors, which may start at any x. A vector costs about as much as a
  // single invocation, so only invocations at the very edge run alone. If running an invocation
  // twice is harmless, the last vector moves back to end at the edge, overlapping the one before.
  void slideAlongRow() {
    unsigned width = lanes_[0], span = plan_.repeat[0] * width;
    Expr start = machineId(Op::GroupId, 0) * span;
    Expr end = min(start + span, extentOf(builder_, lowering_, 0));
    auto fitsAt = [&](Expr x) {
      origin_[0] = x;
      Expr fits = x + width <= end;
      return interior_ ? fits & copyAt(*interior_->test->body, origin_)[0] : fits;
    };
    // The first place where a vector fits, going back from `x` as far as `least`.
    auto search = [&](Expr x, Expr least) {
      return x.with(builder_.loop(
          {x},
          [&](llvm::ArrayRef<Value *> at) {
            Expr misses = !fitsAt(x.with(at[0]));
            return Values{misses & (least < at[0]), at[0]};
          },
          [&](llvm::ArrayRef<Value *> at) { return Values{x.with(at[0]) - 1}; })[0]);
    };
    bool mayRepeat = isRepeatable(general_);
    builder_.loop(
        {start, start}, [&](llvm::ArrayRef<Value *> state) { return Values{state[0] < end}; },
        [&](llvm::ArrayRef<Value *> state) {
          Expr x = start.with(state[0]), at = mayRepeat ? search(x, x.with(state[1])) : x;
          return builder_.ifValues(
              fitsAt(at),
              [&] {
                runLanes(interior_ ? *interior_->code->body : general_);
                Expr next = at + width;
                return Values{next, at + 1};
              },
              [&] {
                copyAt(general_, {x, origin_[1], origin_[2]});
                Expr next = x + 1;
                return Values{next, next};
              });
        });
  }

  void runBlock() {
    if (plan_.quads)
      return runLanes(general_);
    Expr whole(builder_,
               interior_ ? copyAt(*interior_->test->body, origin_)[0] : module_.boolean(true));
    for (unsigned axis : {0, 1})
      if (knownExtent(lowering_.options, axis).value_or(1) % lanes_[axis] != 0) {
        Expr end = whole.with(origin_[axis]) + lanes_[axis];
        whole = whole & (end <= extentOf(builder_, lowering_, axis));
      }
    builder_.ifThen(
        whole, [&] { runLanes(interior_ ? *interior_->code->body : general_); },
        [&] { runOneByOne(); });
  }

  void runLanes(Block &code) {
    if (plan_.lanes.count() == 1)
      return moveHere(code);
    widen(
        builder_, code, plan_.lanes, [&](const Inst &id) { return origin_[id.attr]; }, remarks_);
  }

  // Runs the block's invocations in a loop. Few blocks lie on an edge, so small code matters more
  // for them than speed.
  void runOneByOne() {
    Position at = origin_;
    auto along = [&](unsigned axis, llvm::function_ref<void()> inner) {
      if (lanes_[axis] == 1)
        return inner();
      Expr end = Expr(builder_, origin_[axis]) + lanes_[axis];
      builder_.countedLoop(origin_[axis], min(end, extentOf(builder_, lowering_, axis)),
                           module_.u32(1), [&](Value *id) {
                             at[axis] = id;
                             inner();
                           });
    };
    along(1, [&] { along(0, [&] { copyAt(general_, at); }); });
  }

  // With one lane, each version of the code is needed only once, so it is moved instead of copied.
  void moveHere(Block &code) {
    walk(code, {Op::GlobalId}, [&](Inst &id) { id.replaceAndRemove(origin_[id.attr]); });
    if (!code.empty() && code.back().is(Op::Return))
      code.back().remove();
    Block &target = builder_.block();
    target.splice(target.beforeYield(), code, code.begin(), code.end());
  }

  Values copyAt(Block &code, const Position &position) {
    Cloner cloner(builder_);
    cloner.intercept = [&](Inst &inst, llvm::ArrayRef<Value *>) {
      return inst.is(Op::GlobalId) ? position[inst.attr] : nullptr;
    };
    return cloner.copy(code);
  }

  const Lowering &lowering_;
  Module &module_;
  const Plan &plan_;
  std::set<std::string> &remarks_;
  std::array<unsigned, 3> lanes_;
  Function &entry_;
  Block &general_;
  Builder builder_;
  std::optional<Interior> interior_;
  Position origin_{};
};

} // namespace

bool deriveGroupIds(Module &module, Function &function) {
  if (!function.body->mayHold({Op::LocalId, Op::GroupId}))
    return false;
  Builder builder(module, *function.body);
  builder.moveTo(*function.body, function.body->begin());
  std::array<std::array<Value *, 3>, 3> ids{}; // by axis: global, local, group
  for (unsigned axis = 0; axis < 3; ++axis) {
    Expr global = idOf(builder, Op::GlobalId, axis), group = global / module.shader.localSize[axis];
    ids[axis] = {global, global - group * module.shader.localSize[axis], group};
  }
  walk(*function.body, {Op::GlobalId, Op::LocalId, Op::GroupId}, [&](Inst &inst) {
    Value *derived = ids[inst.attr][inst.is(Op::LocalId) + 2 * inst.is(Op::GroupId)];
    if (derived != &inst)
      inst.replaceAndRemove(derived);
  });
  return true;
}

void launchBlocks(const Lowering &lowering, const Plan &plan, llvm::ArrayRef<AtomicTable> tables,
                  std::set<std::string> &remarks) {
  BlockLauncher(lowering, plan, remarks).run(tables);
}

} // namespace glslcl::opencl
