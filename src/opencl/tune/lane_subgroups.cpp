// Builds subgroup operations for a subgroup that is the lanes of one work-item. That work-item
// holds every lane's values, so no communication is needed.
#include "opencl/tune/subgroups.h"

namespace glslcl::opencl {

using namespace ir;

namespace {

class LaneSubgroup {
public:
  LaneSubgroup(LaneValues &values, Inst &inst, const Packets &mask)
      : values_(values), builder_(values.builder), module_(builder_.module), inst_(inst),
        mask_(mask), columns_(values.shape.x), size_(values.shape.count()) {}

  void number() {
    values_.definePackets(&inst_, [&](unsigned i) { return module_.u32(i * values_.width()); });
  }

  void ballot() {
    Packets voting = values_.restrict(mask_, inst_.operand(0));
    Values bits;
    for (unsigned i = 0; i < size_; ++i)
      bits.push_back(builder_.select(isIn(voting, i), module_.u32(1U << i), module_.u32(0)));
    Value *all = joined(Op::Or, bits);
    values_.definePackets(&inst_, [&](unsigned) { return all; });
  }

  void shuffle() {
    Values lanes;
    for (unsigned i = 0; i < size_; ++i)
      lanes.push_back(laneOf(inst_.operand(0), i));
    Value *source =
        values_.variations[inst_.operand(0)].varies() ? inst_.operand(1) : module_.u32(0);
    if (values_.isVector(&inst_) && !isa<Constant>(values_.vector(source, 0)))
      return values_.definePackets(
          &inst_, [&](unsigned i) { return picked(lanes, values_.vector(source, i)); });
    values_.defineLanes(
        &inst_, [&](unsigned x, unsigned y) { return picked(lanes, values_.lane(source, x, y)); });
  }

  void combine() {
    const Combining how(module_, inst_, size_);
    Values parts, results;
    for (unsigned i = 0; i < size_; ++i) {
      Value *active = isIn(mask_, i);
      parts.push_back(builder_.select(active, laneOf(inst_.operand(0), i), how.identity));
    }
    if (inst_.is(Op::Reduce)) {
      for (unsigned first = 0; first < size_; first += how.cluster)
        results.append(how.cluster,
                       joined(how.op, llvm::ArrayRef<Value *>(parts).slice(first, how.cluster)));
    } else {
      for (Value *part : parts)
        results.push_back(results.empty() ? part : builder_.apply(how.op, {results.back(), part}));
      if (inst_.is(Op::ExclusiveScan))
        results.insert(results.begin(), how.identity);
    }
    values_.defineLanes(&inst_, [&](unsigned x, unsigned y) { return results[y * columns_ + x]; });
  }

private:
  Value *laneOf(Value *value, unsigned i) {
    return values_.lane(value, i % columns_, i / columns_);
  }
  Value *isIn(const Packets &mask, unsigned i) {
    return values_.maskLane(mask, i % columns_, i / columns_);
  }

  // `joined` and `picked` split their list in half recursively, so its size must be a power of two.
  Value *joined(Op op, llvm::ArrayRef<Value *> parts) {
    size_t half = parts.size() / 2;
    if (half == 0)
      return parts[0];
    return builder_.apply(op,
                          {joined(op, parts.take_front(half)), joined(op, parts.drop_front(half))});
  }

  Value *picked(llvm::ArrayRef<Value *> lanes, Value *index) {
    size_t half = lanes.size() / 2;
    if (half == 0)
      return lanes[0];
    if (std::optional<int64_t> known = constantInt(index))
      return lanes[*known % lanes.size()];
    Value *low = picked(lanes.take_front(half), index),
          *high = picked(lanes.drop_front(half), index);
    return builder_.select(equal(Expr(builder_, index) & half, 0), low, high);
  }

  LaneValues &values_;
  Builder &builder_;
  Module &module_;
  Inst &inst_;
  const Packets &mask_;
  unsigned columns_, size_;
};

} // namespace

// Lanes run in step, so a barrier among them needs no instruction.
void widenSubgroupOperation(LaneValues &values, Inst &inst, const Packets &mask) {
  LaneSubgroup subgroup(values, inst, mask);
  if (inst.is(Op::SubgroupLane))
    subgroup.number();
  else if (inst.is(Op::Ballot))
    subgroup.ballot();
  else if (inst.is(Op::Shuffle))
    subgroup.shuffle();
  else if (!inst.is(Op::SubgroupBarrier))
    subgroup.combine();
}

} // namespace glslcl::opencl
