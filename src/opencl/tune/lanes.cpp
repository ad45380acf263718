#include "opencl/tune/lanes.h"

#include "glsl/ir/passes/analysis.h"
#include "opencl/tune/lane_memory.h"
#include "opencl/tune/subgroups.h"

namespace glslcl::opencl {

using namespace ir;

namespace {

// Up to this weight, running a branch that no lane takes costs less than testing whether any does.
constexpr uint64_t kMaxUnguardedWeight = 12;

class Widener {
public:
  Widener(Builder &builder, Block &body, LaneShape shape, FirstLaneIds ids,
          std::set<std::string> &remarks)
      : builder_(builder), values_(builder, body, shape), memory_(values_, remarks), ids_(ids),
        uses_(countUses(body)), remarks_(remarks) {}

  void run(Block &body, Value *activeLanes) {
    Packets mask = values_.everyLane();
    for (unsigned i = 0; activeLanes && i < mask.size(); ++i)
      mask[i] = builder_.apply(
          Op::Lt, {values_.spread(builder_.module.u32(i * values_.width()), 1), activeLanes});
    widenBlock(body, mask);
  }

private:
  using Sources = llvm::ArrayRef<Value *>;
  using Carriers = llvm::ArrayRef<Param *>;

  void widenBlock(Block &block, const Packets &mask) {
    for (Inst &inst : block) {
      if (memory_.mustFlushBefore(inst))
        memory_.flush(mask);
      builder_.position = inst.position;
      widenInst(inst, mask);
    }
    memory_.flush(mask);
  }

  void widenInst(Inst &inst, const Packets &mask) {
    switch (inst.op) {
    case Op::Yield:
    case Op::Return:
      return;
    case Op::GlobalId:
    case Op::LocalId:
    case Op::GroupId:
      return widenId(inst);
    case Op::If:
      return values_.variations[Branch(inst).condition()].varies() ? flattenIf(inst, mask)
                                                                   : keepIf(inst, mask);
    case Op::Loop:
      return widenLoop(inst, mask);
    case Op::Var:
      return memory_.allocate(inst);
    case Op::Read:
      return memory_.read(inst);
    case Op::Write:
      return memory_.write(inst);
    case Op::Update:
      return memory_.update(inst, mask, uses_.count(&inst));
    case Op::QuadRead:
      return widenQuadRead(inst);
    case Op::Call:
      return callByLane(inst, mask);
    default:
      if (kSubgroupOps.has(inst.op))
        return widenSubgroupOperation(values_, inst, mask);
      return hasVectorForm(inst) ? widenArithmetic(inst) : repeatByLane(inst);
    }
  }

  static bool hasVectorForm(Inst &inst) {
    return (isElementwise(inst.op) || inst.is(Op::Select) || inst.is(Op::Bitcast)) &&
           inst.type()->isScalar() && inst.operands().back()->type()->isScalar();
  }

  void widenId(Inst &inst) {
    Value *first = ids_(inst);
    values_.definePackets(&inst, [&](unsigned i) {
      unsigned offset = inst.attr == 0 ? i % values_.perRow() : i / values_.perRow();
      return builder_.apply(Op::Add, {first, builder_.module.u32(offset)});
    });
  }

  void widenArithmetic(Inst &inst) {
    values_.definePackets(&inst, [&](unsigned i) {
      Values operands;
      for (Value *operand : inst.operands()) {
        bool isCondition = inst.is(Op::Select) && operands.empty();
        operands.push_back(isCondition ? values_.packet(operand, i)
                                       : values_.heldLike(&inst, operand, i));
      }
      return builder_.emit(inst.op, values_.packetType(&inst), operands, inst.attr);
    });
  }

  Value *forLane(Inst &inst, unsigned x, unsigned y) {
    Values operands;
    for (Value *operand : inst.operands())
      operands.push_back(values_.lane(operand, x, y));
    return builder_.emit(inst.op, inst.type(), operands, inst.attr);
  }

  void repeatByLane(Inst &inst) {
    values_.defineLanes(&inst, [&](unsigned x, unsigned y) { return forLane(inst, x, y); });
  }

  void callByLane(Inst &inst, const Packets &mask) {
    if (values_.shape.count() > 1)
      remarks_.insert(
          "'" + inst.operand(0)->name.str() +
          "' is called lane by lane: it serves formats or state known only at run time");
    values_.defineLanes(&inst, [&](unsigned x, unsigned y) -> Value * {
      Value *active = values_.maskLane(mask, x, y);
      if (!inst.type()->is(Type::Void))
        return builder_.ifValue(
            active, [&] { return forLane(inst, x, y); },
            [&] { return builder_.module.zero(inst.type()); });
      builder_.ifThen(active, [&] { forLane(inst, x, y); });
      return nullptr;
    });
  }

  void widenQuadRead(Inst &inst) {
    auto source = [&](unsigned at, unsigned axis) {
      return (at & ~1U) | (((at & inst.attr >> axis) | inst.attr >> (axis + 2)) & 1);
    };
    Value *value = inst.operand(0);
    if (!values_.isVector(&inst))
      return values_.defineLanes(&inst, [&](unsigned x, unsigned y) {
        return values_.lane(value, source(x, 0), source(y, 1));
      });
    llvm::SmallVector<unsigned, 16> components;
    for (unsigned x = 0; x < values_.width(); ++x)
      components.push_back(source(x, 0));
    values_.definePackets(&inst, [&](unsigned y) {
      return builder_.swizzle(values_.vector(value, source(y, 1)), components);
    });
  }

  // A carrier is a parameter or result of an `if` or a loop, which carries a value into or out of
  // it. Widened carriers form one flat list. It holds all the packets of each carrier that varies,
  // and one value for each that does not.
  unsigned sizeOf(Param *carrier) const {
    return values_.variations[carrier].varies() ? values_.count() : 1;
  }

  Values pack(Carriers carriers, Sources sources) {
    Values list;
    for (auto [carrier, source] : llvm::zip(carriers, sources))
      for (unsigned i = 0; i < sizeOf(carrier); ++i)
        list.push_back(values_.heldLike(carrier, source, i));
    return list;
  }

  Values zerosFor(Carriers carriers) {
    Values list;
    for (Param *carrier : carriers)
      list.append(sizeOf(carrier), builder_.module.zero(values_.packetType(carrier)));
    return list;
  }

  void unpack(Carriers carriers, Sources list) {
    for (Param *carrier : carriers) {
      Packets packets(list.begin(), list.begin() + sizeOf(carrier));
      packets.resize(values_.count(), list[0]);
      values_.set(carrier, std::move(packets));
      list = list.drop_front(sizeOf(carrier));
    }
  }

  // Selects between two such lists, with a condition for each packet. All the carriers must vary.
  Values pick(Sources condition, Sources onTrue, Sources onFalse) {
    Values list;
    for (unsigned i = 0; i < onTrue.size(); ++i)
      list.push_back(builder_.select(condition[i % values_.count()], onTrue[i], onFalse[i]));
    return list;
  }

  Values widenArm(Inst &inst, unsigned arm, const Packets &mask) {
    widenBlock(inst.block(arm), mask);
    return pack(inst.nest->results, inst.block(arm).yields());
  }

  void keepIf(Inst &inst, const Packets &mask) {
    unpack(inst.nest->results, builder_.ifValues(
                                   values_.packet(Branch(inst).condition(), 0),
                                   [&] { return widenArm(inst, kThen, mask); },
                                   [&] { return widenArm(inst, kElse, mask); }));
  }

  Values maskedArm(Inst &inst, unsigned arm, const Packets &outer) {
    Packets mask = values_.restrict(outer, Branch(inst).condition(), arm == kThen);
    // A loop or a barrier is only valid where some invocation really reaches it.
    if (weightOf(inst.block(arm)) <= kMaxUnguardedWeight &&
        !contains(inst.block(arm),
                  [](Inst &inner) { return inner.is(Op::Loop) || hasEffect(inner); }))
      return widenArm(inst, arm, mask);
    return builder_.ifValues(
        values_.anyOf(mask), [&] { return widenArm(inst, arm, mask); },
        [&] { return zerosFor(inst.nest->results); });
  }

  void flattenIf(Inst &inst, const Packets &mask) {
    Values onTrue = maskedArm(inst, kThen, mask), onFalse = maskedArm(inst, kElse, mask);
    unpack(inst.nest->results,
           pick(values_.restrict(values_.everyLane(), Branch(inst).condition()), onTrue, onFalse));
  }

  void widenLoop(Inst &loop, const Packets &mask) {
    Block &header = loop.block(kHeader), &body = loop.block(kBody);
    if (values_.variations[Loop(loop).condition()].varies())
      return widenDivergentLoop(loop, mask);
    auto test = [&](Sources state) {
      unpack(loop.nest->params, state);
      widenBlock(header, mask);
      Values list = pack(loop.nest->results, Loop(loop).exitValues());
      list.insert(list.begin(), values_.packet(Loop(loop).condition(), 0));
      return list;
    };
    auto advance = [&](Sources) {
      widenBlock(body, mask);
      return pack(loop.nest->params, body.yields());
    };
    unpack(loop.nest->results,
           builder_.loop(pack(loop.nest->params, loop.operands()), test, advance));
  }

  // The loop runs until every lane has left it. Its state is the mask of the lanes that still run,
  // the results so far, and the original parameters. Each lane keeps the results from the last time
  // that it ran the header.
  void widenDivergentLoop(Inst &loop, const Packets &outer) {
    Block &header = loop.block(kHeader), &body = loop.block(kBody);
    Value *condition = Loop(loop).condition();
    Values first(values_.count(), builder_.module.integer(values_.packetType(condition), 1));
    Values results = zerosFor(loop.nest->results);
    first.append(results);
    first.append(pack(loop.nest->params, loop.operands()));

    Packets running, active;
    auto test = [&](Sources state) {
      running.assign(state.begin(), state.begin() + values_.count());
      unpack(loop.nest->params, state.drop_front(values_.count() + results.size()));
      widenBlock(header, values_.both(outer, running));
      results = pick(running, pack(loop.nest->results, Loop(loop).exitValues()),
                     state.slice(values_.count(), results.size()));
      running = values_.restrict(running, condition);
      active = values_.both(outer, running);
      Values list{values_.anyOf(active)};
      list.append(results);
      return list;
    };
    auto advance = [&](Sources) {
      widenBlock(body, active);
      Values next(running.begin(), running.end());
      next.append(results);
      next.append(pack(loop.nest->params, body.yields()));
      return next;
    };
    unpack(loop.nest->results, builder_.loop(first, test, advance));
  }

  Builder &builder_;
  LaneValues values_;
  LaneMemory memory_;
  FirstLaneIds ids_;
  UseCounts uses_;
  std::set<std::string> &remarks_;
};

} // namespace

void widen(Builder &builder, Block &body, LaneShape shape, FirstLaneIds ids,
           std::set<std::string> &remarks, Value *activeLanes) {
  Widener(builder, body, shape, ids, remarks).run(body, activeLanes);
}

} // namespace glslcl::opencl
