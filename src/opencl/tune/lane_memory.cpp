#include "opencl/tune/lane_memory.h"

#include "glsl/ir/expr.h"
#include "glsl/ir/passes/analysis.h"
#include "opencl/tune/atomics.h"

namespace glslcl::opencl {

using namespace ir;

// Gives each packet its own copy of a local array. The elements of a packet's lanes are interleaved
// in that copy.
void LaneMemory::allocate(Inst &var) {
  const Type *type = var.type()->element();
  type = builder_.types().array(type->element(), type->count() * values_.width());
  Packets copies;
  for (unsigned i = 0; i < values_.count(); ++i)
    copies.push_back(builder_.var(type, var.name));
  values_.set(&var, std::move(copies));
}

bool LaneMemory::isInterleaved(Inst &access) const {
  return values_.shape.vectors && match(RawAccess(access).memory(), Op::Var);
}

std::optional<int32_t> LaneMemory::strideOf(Inst &access) const {
  if (auto *object = dyn_cast<Global>(RawAccess(access).memory());
      object && object->space == Space::ImageObject)
    return std::nullopt; // it takes one texel at a time
  Variation index = values_.variations[RawAccess(access).index()];
  if (values_.variations[RawAccess(access).row()].x || index.isArbitrary())
    return std::nullopt;
  if (match(RawAccess(access).memory(), Op::Var))
    return isInterleaved(access) && !index.x ? std::optional(1) : std::nullopt;
  return index.stride.value_or(0);
}

LaneMemory::Address LaneMemory::address(Inst &access, unsigned x, unsigned y) {
  Expr row(builder_, values_.lane(RawAccess(access).row(), x, y));
  Expr index(builder_, values_.lane(RawAccess(access).index(), x, y));
  Value *memory = values_.packet(RawAccess(access).memory(), values_.packetAt(x, y));
  if (!isInterleaved(access))
    return {memory, row, index};
  return {memory, row * values_.width(), index * values_.width() + x};
}

void LaneMemory::remark(Inst &access, const char *verb, const char *why) {
  if (values_.shape.vectors)
    remarks_.insert("'" + RawAccess(access).memory()->name.str() + "' is " + verb +
                    " lane by lane: " + why);
}

// Lanes read even if they are masked off. That is safe because the predicate checks the bounds.
void LaneMemory::read(Inst &inst) {
  if (values_.isVector(&inst))
    return values_.definePackets(&inst, [&](unsigned y) { return readVector(inst, y); });
  values_.defineLanes(&inst, [&](unsigned x, unsigned y) {
    auto [memory, row, index] = address(inst, x, y);
    return builder_.read(inst.type(), memory, row, index,
                         values_.lane(RawAccess(inst).predicate(), x, y), inst.attr);
  });
}

Value *LaneMemory::readVector(Inst &inst, unsigned y) {
  Value *predicate = values_.packet(RawAccess(inst).predicate(), y);
  if (!strideOf(inst)) {
    remark(inst, "read", "the lanes' addresses are not evenly spaced");
    return gather(inst, y);
  }
  if (predicate->type()->isScalar())
    return readLanes(inst, y, predicate);
  return builder_.ifValue(
      builder_.all(predicate), [&] { return readLanes(inst, y, builder_.module.boolean(true)); },
      [&] { return gather(inst, y); });
}

// Reads whole vectors that span the elements of all the lanes, and picks out each lane's element.
Value *LaneMemory::readStrided(Inst &inst, unsigned y, Value *predicate, int32_t stride) {
  unsigned width = values_.width(), step = std::abs(stride), span = step * (width - 1) + 1;
  auto [memory, row, lowest] = address(inst, stride < 0 ? width - 1 : 0, y);
  Values parts(width);
  for (unsigned done = 0; done < span; done += width) {
    unsigned start = std::min(done, span - width);
    Value *whole = builder_.read(values_.packetType(&inst), memory, row,
                                 Expr(builder_, lowest) + start, predicate, inst.attr);
    for (unsigned at = llvm::alignTo(done, step); at < start + width; at += step)
      parts[stride < 0 ? width - 1 - at / step : at / step] = builder_.extract(whole, at - start);
  }
  return builder_.vector(parts);
}

// Reads evenly spaced elements. A wide stride gives scalar reads, which combineAccesses may merge.
Value *LaneMemory::readLanes(Inst &inst, unsigned y, Value *predicate) {
  constexpr int32_t kWidestStride = 4;
  int32_t stride = strideOf(inst).value_or(0);
  if ((stride < 0 || stride > 1) && std::abs(stride) <= kWidestStride && !isVolatile(inst))
    return readStrided(inst, y, predicate, stride);
  bool whole = stride == 1;
  Values parts;
  for (unsigned x = 0; x < (whole ? 1 : values_.width()); ++x) {
    auto [memory, row, index] = address(inst, x, y);
    parts.push_back(builder_.read(whole ? values_.packetType(&inst) : inst.type(), memory, row,
                                  index, predicate, inst.attr));
  }
  return whole ? parts[0] : builder_.vector(parts);
}

bool gathersAtOnce(const Inst &read, bool rowVaries) {
  auto *memory = dyn_cast<Global>(RawAccess(read).memory());
  return read.is(Op::Read) && memory && memory->space == Space::Device &&
         !(read.attr & (IsVolatile | IsUnaligned)) && read.type()->isScalar() &&
         (bytesOf(read.type()->scalar()) == 4 || read.type()->scalar() == Scalar::U8 ||
          read.type()->scalar() == Scalar::U16) &&
         (!rowVaries || bytesOf(RawAccess(read).row()->type()->scalar()) == 4);
}

// Builds one read with an index for each lane. For an element of 8 or 16 bits, it reads the word
// around the element and shifts.
Value *LaneMemory::gatherWords(Inst &inst, Value *rows, Expr indices) {
  unsigned size = bytesOf(inst.type()->scalar());
  Expr row = indices.with(rows), bytes = indices * size;
  if (row.type()->isVector()) {
    bytes = bytes + row;
    indices = indices + (row >> 2);
    row = row.with(0);
  } else if (size < 4) {
    bytes = bytes + (row.to(Scalar::Uint) & 3);
    row = row & -4;
  }
  const Type *type = size == 4 ? values_.packetType(&inst) : indices.type();
  Expr words = indices.with(
      builder_.read(type, RawAccess(inst).memory(), row, size == 4 ? indices : bytes >> 2,
                    builder_.module.boolean(true), rows->type()->isVector() ? IsScattered : 0));
  return size == 4 ? words : (words >> ((bytes & 3) << 3)).to(inst.type()->scalar());
}

// A lane whose predicate is false reads the start of the memory instead, and its result is zeroed.
// That saves a branch for each lane.
Value *LaneMemory::gather(Inst &inst, unsigned y) {
  Value *predicate = values_.packet(RawAccess(inst).predicate(), y),
        *always = builder_.module.boolean(true);
  if (isInterleaved(inst) && constantInt(predicate) == 1)
    return readLanes(inst, y, always);
  auto zeroUnless = [&](Value *condition, Value *value) {
    return builder_.select(condition, value, builder_.module.zero(value->type()));
  };
  bool oneRow = !values_.variations[RawAccess(inst).row()].x;
  Value *rows = oneRow
                    ? zeroUnless(builder_.any(predicate), values_.packet(RawAccess(inst).row(), y))
                    : zeroUnless(predicate, values_.vector(RawAccess(inst).row(), y));
  Expr indices(builder_, zeroUnless(predicate, values_.vector(RawAccess(inst).index(), y)));
  if (isInterleaved(inst)) {
    rows = indices.with(rows) * values_.width();
    indices = indices * values_.width() + values_.spread(builder_.module.u32(0), 1);
  }
  if (gathersAtOnce(inst, !oneRow))
    return zeroUnless(predicate, gatherWords(inst, rows, indices));
  // Index 0 is safe to read: a row that holds one valid element also holds those before it.
  Values parts;
  for (unsigned x = 0; x < values_.width(); ++x)
    parts.push_back(builder_.read(inst.type(), values_.packet(RawAccess(inst).memory(), y),
                                  builder_.extract(rows, x), indices[x], always, inst.attr));
  return zeroUnless(predicate, builder_.vector(parts));
}

void LaneMemory::write(Inst &inst) {
  writes_.push_back(&inst);
  written_.insert(RawAccess(inst).memory());
}

bool LaneMemory::mustFlushBefore(Inst &inst) const {
  if (inst.is(Op::Read))
    return llvm::any_of(written_,
                        [&](Value *memory) { return mayAlias(memory, RawAccess(inst).memory()); });
  return inst.nest || (hasEffect(inst) && !inst.is(Op::Write));
}

void LaneMemory::flush(const Packets &mask) {
  std::vector<Inst *> writes = std::exchange(writes_, {});
  written_.clear();
  for (unsigned y = 0; y < values_.shape.y; ++y) {
    for (llvm::ArrayRef<Inst *> rest = writes; !rest.empty();) {
      llvm::ArrayRef<Inst *> run = rest.take_while([&](Inst *write) {
        return RawAccess(*write).predicate() == RawAccess(*rest[0]).predicate();
      });
      if (run.size() == 1 && mayMerge(*run[0]))
        writeMerged(*run[0], mask, y);
      else
        writeRow(run, values_.restrict(mask, RawAccess(*run[0]).predicate()), y);
      rest = rest.drop_front(run.size());
    }
  }
}

void LaneMemory::writeRow(llvm::ArrayRef<Inst *> writes, const Packets &mask, unsigned y) {
  llvm::ArrayRef<Value *> row = values_.row(mask, y);
  auto whole = [&](Value *predicate) {
    for (Inst *write : writes)
      writeWhole(*write, y, predicate);
  };
  auto byLane = [&] {
    for (Inst *write : writes)
      writeLanes(*write, y, [&](unsigned x) { return values_.maskLane(mask, x, y); });
  };
  if (row[0]->type()->isScalar() && size_t(llvm::count(row, row[0])) == row.size())
    whole(row[0]);
  else if (llvm::any_of(writes, [&](Inst *write) { return strideOf(*write).value_or(0) != 0; }))
    builder_.ifThen(
        values_.allOf(row), [&] { whole(builder_.module.boolean(true)); }, byLane);
  else
    byLane();
}

bool LaneMemory::mayMerge(Inst &write) const {
  return (write.attr & IsOwned) && values_.shape.vectors && strideOf(write) == 1;
}

// Writes a whole vector, in which idle lanes keep their old values. That saves a branch a lane.
void LaneMemory::writeMerged(Inst &inst, const Packets &mask, unsigned y) {
  Value *inBounds = values_.packet(RawAccess(inst).predicate(), y);
  auto merged = [&] {
    auto [memory, row, index] = address(inst, 0, y);
    Value *always = builder_.module.boolean(true);
    Value *fresh = values_.vector(RawAccess(inst).value(), y);
    Value *old = builder_.read(fresh->type(), memory, row, index, always);
    builder_.write(memory, row, index, always, builder_.select(mask[y], fresh, old));
  };
  builder_.ifThen(builder_.all(inBounds), merged, [&] {
    const Packets both = values_.restrict(mask, RawAccess(inst).predicate());
    writeLanes(inst, y, [&](unsigned x) { return values_.maskLane(both, x, y); });
  });
}

void LaneMemory::writeWhole(Inst &inst, unsigned y, Value *predicate) {
  std::optional<int32_t> stride = strideOf(inst);
  if (!stride)
    remark(inst, "written", "the lanes' addresses are not evenly spaced");
  if (stride != 0 && (stride != 1 || !values_.shape.vectors))
    return writeLanes(inst, y, [&](unsigned) { return predicate; });
  // If all lanes write to one address, any of their values may win, so write only the first.
  auto [memory, row, index] = address(inst, 0, y);
  Value *value = stride == 0 ? values_.lane(RawAccess(inst).value(), 0, y)
                             : values_.vector(RawAccess(inst).value(), y);
  builder_.write(memory, row, index, predicate, value, inst.attr);
}

void LaneMemory::writeLanes(Inst &inst, unsigned y,
                            llvm::function_ref<Value *(unsigned)> predicate) {
  for (unsigned x = 0; x < values_.shape.x; ++x) {
    auto [memory, row, index] = address(inst, x, y);
    Value *value = values_.lane(RawAccess(inst).value(), x, y);
    builder_.write(memory, row, index, predicate(x), value, inst.attr);
  }
}

// Combines the values of all lanes, and then makes one atomic update for the whole block.
void LaneMemory::reduceUpdate(Inst &inst, const Packets &mask) {
  Reduction reduction = *reductionOf(builder_.module, inst);
  Value *total = nullptr;
  for (unsigned i = 0; i < values_.count(); ++i) {
    Value *part =
        builder_.select(mask[i], values_.vector(RawAccess(inst).value(), i), reduction.identity);
    total = total ? builder_.apply(reduction.op, {total, part}) : part;
  }
  Values lanes = builder_.elements(total);
  for (Value *lane : llvm::drop_begin(lanes))
    lanes[0] = builder_.apply(reduction.op, {lanes[0], lane});
  auto [memory, row, index] = address(inst, 0, 0);
  builder_.insert(Op::Update, inst.type(), {memory, row, index, values_.anyOf(mask), lanes[0]},
                  inst.attr);
}

void LaneMemory::update(Inst &inst, const Packets &outer, bool resultIsUsed) {
  Packets mask = values_.restrict(outer, RawAccess(inst).predicate());
  bool onePlace = !values_.variations[RawAccess(inst).row()].varies() &&
                  !values_.variations[RawAccess(inst).index()].varies();
  if (onePlace && !resultIsUsed && reductionOf(builder_.module, inst))
    return reduceUpdate(inst, mask);
  remark(inst, "updated", "an atomic has no vector form");
  values_.defineLanes(&inst, [&](unsigned x, unsigned y) {
    auto [memory, row, index] = address(inst, x, y);
    Values operands{memory, row, index, values_.maskLane(mask, x, y)};
    for (Value *data : RawAccess(inst).data())
      operands.push_back(values_.lane(data, x, y));
    return builder_.insert(Op::Update, inst.type(), operands, inst.attr);
  });
}

} // namespace glslcl::opencl
