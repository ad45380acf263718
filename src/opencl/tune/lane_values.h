// Records the values that each original value has become in the lanes of a block (see lanes.h).
//
// They are held as packets. A packet is what one instruction computes: one lane in scalar code, or
// a row of lanes in vector code. If a value does not vary along an axis, the packets along that
// axis are the same. If a row is uniform or has a constant stride, its packet is just the scalar of
// its first lane.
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
  // Define `value` by calling `make` once for each packet, or each lane, that may differ.
  void definePackets(ir::Value *value, llvm::function_ref<ir::Value *(unsigned packet)> make);
  void defineLanes(ir::Value *value, llvm::function_ref<ir::Value *(unsigned x, unsigned y)> make);

  ir::Value *packet(ir::Value *value, unsigned index) const;
  ir::Value *vector(ir::Value *value, unsigned index); // expands a packet held as a scalar
  ir::Value *heldLike(ir::Value *model, ir::Value *value, unsigned index);
  ir::Value *lane(ir::Value *value, unsigned x, unsigned y);
  ir::Value *spread(ir::Value *first, int32_t stride);

  // A mask says which lanes are active. It is held as packets of bools.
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
      held_; // for a composite that varies along a row of vector code, one entry a lane
};

} // namespace glslcl::opencl
