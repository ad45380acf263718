#include "opencl/tune/lane_values.h"

#include <llvm/ADT/SetVector.h>

namespace glslcl::opencl {

using namespace ir;

LaneValues::LaneValues(Builder &builder, Block &body, LaneShape shape)
    : builder(builder), shape(shape), variations(body, shape) {}

const Type *LaneValues::packetType(const Value *value) const {
  return isVector(value) ? builder.types().vector(value->type()->scalar(), width()) : value->type();
}

void LaneValues::definePackets(Value *value, llvm::function_ref<Value *(unsigned)> make) {
  Variation variation = variations[value];
  Packets packets;
  for (unsigned i = 0; i < count(); ++i) {
    unsigned same = (variation.y ? i - i % perRow() : 0) + (variation.x ? i % perRow() : 0);
    packets.push_back(same == i ? make(i) : packets[same]);
  }
  set(value, std::move(packets));
}

void LaneValues::defineLanes(Value *value, llvm::function_ref<Value *(unsigned, unsigned)> make) {
  if (!isVector(value))
    return definePackets(value, [&](unsigned i) { return make(i % perRow(), i / perRow()); });
  Packets lanes;
  for (unsigned i = 0; i < shape.count(); ++i)
    lanes.push_back(variations[value].y || i < shape.x ? make(i % shape.x, i / shape.x)
                                                       : lanes[i % shape.x]);
  if (!value->type()->isScalar())
    return set(value, std::move(lanes));
  definePackets(value, [&](unsigned y) {
    return builder.vector(llvm::ArrayRef<Value *>(lanes).slice(size_t{y} * shape.x, shape.x));
  });
}

Value *LaneValues::packet(Value *value, unsigned index) const {
  auto found = held_.find(value);
  return found == held_.end() ? value : found->second[index];
}

Value *LaneValues::spread(Value *first, int32_t stride) {
  if (stride == 0)
    return builder.splat(first, width());
  Values steps;
  for (unsigned x = 0; x < width(); ++x)
    steps.push_back(builder.module.integer(first->type(), int64_t{stride} * x));
  return builder.apply(Op::Add, {first, builder.vector(steps)});
}

Value *LaneValues::vector(Value *value, unsigned index) {
  if (!shape.vectors || isVector(value))
    return packet(value, index);
  return spread(packet(value, index), variations[value].stride.value_or(0));
}

Value *LaneValues::heldLike(Value *model, Value *value, unsigned index) {
  return isVector(model) ? vector(value, index) : packet(value, index);
}

Value *LaneValues::lane(Value *value, unsigned x, unsigned y) {
  if (isVector(value))
    return value->type()->isScalar() ? builder.extract(packet(value, y), x)
                                     : packet(value, y * shape.x + x);
  Value *held = packet(value, packetAt(x, y));
  int64_t offset = int64_t{variations[value].stride.value_or(0)} * (x % width());
  return offset ? builder.apply(Op::Add, {held, builder.module.integer(held->type(), offset)})
                : held;
}

Packets LaneValues::both(const Packets &a, const Packets &b) {
  Packets result;
  for (unsigned i = 0; i < count(); ++i) {
    if (i > 0 && a[i] == a[i - 1] && b[i] == b[i - 1])
      result.push_back(result.back());
    else if (constantInt(a[i]) == 1 || constantInt(b[i]) == 1)
      result.push_back(constantInt(a[i]) == 1 ? b[i] : a[i]);
    else
      result.push_back(builder.apply(Op::And, {a[i], b[i]}));
  }
  return result;
}

Packets LaneValues::restrict(const Packets &mask, Value *condition, bool wanted) {
  Packets own;
  for (unsigned i = 0; i < count(); ++i) {
    Value *held = packet(condition, i);
    bool repeats = i > 0 && held == packet(condition, i - 1);
    own.push_back(repeats ? own.back() : wanted ? held : builder.apply(Op::Not, {held}));
  }
  return both(mask, own);
}

Value *LaneValues::maskLane(const Packets &mask, unsigned x, unsigned y) {
  return builder.extract(mask[packetAt(x, y)], x % width());
}

llvm::ArrayRef<Value *> LaneValues::row(const Packets &mask, unsigned y) const {
  return llvm::ArrayRef<Value *>(mask).slice(size_t{y} * perRow(), perRow());
}

Value *LaneValues::reduce(Op op, llvm::ArrayRef<Value *> mask) {
  Value *result = nullptr;
  for (Value *part : llvm::SetVector<Value *>(mask.begin(), mask.end()))
    result = result ? builder.apply(op, {result, part}) : part;
  return op == Op::Or ? builder.any(result) : builder.all(result);
}

} // namespace glslcl::opencl
