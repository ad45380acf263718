// Widens raw reads, writes and atomics, so that they serve all the lanes of a block (see lanes.h).
#pragma once

#include "glsl/ir/expr.h"
#include "opencl/tune/lane_values.h"

#include <llvm/ADT/DenseSet.h>

#include <set>

namespace glslcl::opencl {

// Whether this read can be one gather instruction, with a different address for each lane.
bool gathersAtOnce(const ir::Inst &read, bool rowVaries);

class LaneMemory {
public:
  LaneMemory(LaneValues &values, std::set<std::string> &remarks)
      : values_(values), builder_(values.builder), remarks_(remarks) {}

  void allocate(ir::Inst &var);
  void read(ir::Inst &inst);
  void update(ir::Inst &inst, const Packets &outer, bool resultIsUsed);
  // Writes are queued until `flush`, which emits them one row of lanes at a time so that
  // combineAccesses can merge them.
  void write(ir::Inst &inst);
  bool mustFlushBefore(ir::Inst &inst) const;
  void flush(const Packets &mask);

private:
  struct Address {
    ir::Value *memory, *row, *index;
  };

  bool isInterleaved(ir::Inst &access) const;
  // The distance in elements from one lane's access to the next lane's, if that is a constant.
  std::optional<int32_t> strideOf(ir::Inst &access) const;
  Address address(ir::Inst &access, unsigned x, unsigned y);
  ir::Value *readVector(ir::Inst &inst, unsigned y);
  ir::Value *readLanes(ir::Inst &inst, unsigned y, ir::Value *predicate);
  ir::Value *readStrided(ir::Inst &inst, unsigned y, ir::Value *predicate, int32_t stride);
  ir::Value *gatherWords(ir::Inst &inst, ir::Value *rows, ir::Expr indices);
  ir::Value *gather(ir::Inst &inst, unsigned y);
  void writeRow(llvm::ArrayRef<ir::Inst *> writes, const Packets &mask, unsigned y);
  bool mayMerge(ir::Inst &write) const;
  void writeMerged(ir::Inst &inst, const Packets &mask, unsigned y);
  void writeWhole(ir::Inst &inst, unsigned y, ir::Value *predicate);
  void writeLanes(ir::Inst &inst, unsigned y,
                  llvm::function_ref<ir::Value *(unsigned x)> predicate);
  void reduceUpdate(ir::Inst &inst, const Packets &mask);
  void remark(ir::Inst &access, const char *verb, const char *why);

  LaneValues &values_;
  ir::Builder &builder_;
  std::set<std::string> &remarks_;
  std::vector<ir::Inst *> writes_;
  llvm::DenseSet<ir::Value *> written_; // their memories
};

} // namespace glslcl::opencl
