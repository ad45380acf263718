// How a widened value is held. A packet is what one instruction computes: a lane, or with vectors a
// row of lanes. Along an axis on which a value does not vary its packets are the same, and a row
// that is uniform or has a stride is held as the scalar of its first lane.
#pragma once

#include "glsl/ir/builder.h"
#include "opencl/tune/variation.h"

#include <unordered_map>

namespace glslcl::opencl {

using Packets = llvm::SmallVector<ir::Value *, 2>;

class LaneValues {
public:
  LaneValues(ir::Builder &builder, ir::Block &body, LaneShape shape);

  unsigned width() const { return shape.vectors ? shape.x : 1; } // lanes in a packet
  unsigned perRow() const { return shape.x / width(); }
  unsigned count() const { return perRow() * shape.y; }
  unsigned packetAt(unsigned x, unsigned y) const { return y * perRow() + x / width(); }
  bool isVector(const ir::Value *value) const {
    return shape.vectors && variations[value].isArbitrary();
  }
  const ir::Type *packetType(const ir::Value *value) const;

  void set(ir::Value *value, Packets packets) { held_[value] = std::move(packets); }
  // Builds each distinct packet, or each distinct lane, of `value`.
  void definePackets(ir::Value *value, llvm::function_ref<ir::Value *(unsigned packet)> make);
  void defineLanes(ir::Value *value, llvm::function_ref<ir::Value *(unsigned x, unsigned y)> make);

  ir::Value *packet(ir::Value *value, unsigned index) const;
  ir::Value *vector(ir::Value *value, unsigned index); // with every lane in it
  ir::Value *heldLike(ir::Value *model, ir::Value *value, unsigned index);
  ir::Value *lane(ir::Value *value, unsigned x, unsigned y);
  ir::Value *spread(ir::Value *first, int32_t stride);

  // Masks are packets of bools.
  Packets everyLane() const { return Packets(count(), builder.module.boolean(true)); }
  Packets restrict(const Packets &mask, ir::Value *condition, bool wanted = true);
  Packets both(const Packets &a, const Packets &b);
  ir::Value *maskLane(const Packets &mask, unsigned x, unsigned y);
  llvm::ArrayRef<ir::Value *> row(const Packets &mask, unsigned y) const;
  ir::Value *anyOf(llvm::ArrayRef<ir::Value *> mask) { return reduce(ir::Op::Or, mask); }
  ir::Value *allOf(llvm::ArrayRef<ir::Value *> mask) { return reduce(ir::Op::And, mask); }

  ir::Builder &builder;
  const LaneShape shape;
  const Variations variations;

private:
  ir::Value *reduce(ir::Op op, llvm::ArrayRef<ir::Value *> mask);

  std::unordered_map<ir::Value *, Packets>
      held_; // a composite that varies along a vector: its lanes
};

} // namespace glslcl::opencl
