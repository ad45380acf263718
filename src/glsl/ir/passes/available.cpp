#include "glsl/ir/passes/available.h"

namespace glslcl::ir {

// The hash is never 0, and is below the keys that DenseMap reserves.
static uint32_t hashOf(const Inst &inst, unsigned epoch) {
  constexpr uint64_t kMixer = 0x9e3779b97f4a7c15;
  uint64_t hash = (inst.attr * 131 + static_cast<unsigned>(inst.op) + epoch * 257ULL) * kMixer;
  for (Value *operand : inst.operands())
    hash = (hash ^ hash >> 32 ^ reinterpret_cast<uintptr_t>(operand)) * kMixer;
  return (hash >> 33) + 1;
}

void Available::index(uint32_t position) {
  Entry &entry = entries_[position];
  if (entry.hash == 0) {
    entry.hash = hashOf(*entry.inst, entry.epoch);
    entry.next = std::exchange(firstWith(entry.hash), position);
  }
}

// Equal instructions have the same anchor, and most values are the anchor of only one instruction.
// So an instruction enters the hash table only when a second one with the same anchor appears. That
// saves a cache miss for most instructions of a long shader.
Inst *Available::findOrAdd(Inst &inst, unsigned epoch) {
  Value *anchor = nullptr;
  for (Value *operand : inst.operands())
    anchor = isa<Inst>(operand) ? operand : anchor;
  if (anchor && (anchor->scratch >= size() || entries_[anchor->scratch].anchor != anchor)) {
    anchor->scratch = size();
    entries_.push_back({&inst, anchor, epoch});
    return nullptr;
  }
  if (anchor)
    index(anchor->scratch);
  uint32_t hash = hashOf(inst, epoch);
  uint32_t &first = firstWith(hash);
  for (uint32_t position = first; position != kNone; position = entries_[position].next) {
    Inst &other = *entries_[position].inst;
    if (entries_[position].epoch == epoch && other.op == inst.op && other.attr == inst.attr &&
        other.type() == inst.type() && other.operands() == inst.operands())
      return &other;
  }
  entries_.push_back({&inst, anchor, epoch, hash, std::exchange(first, size())});
  return nullptr;
}

void Available::forgetFrom(size_t size) {
  for (; entries_.size() > size; entries_.pop_back())
    if (uint32_t hash = entries_.back().hash) {
      uint32_t *link = &firstWith(hash);
      while (*link != entries_.size() - 1)
        link = &entries_[*link].next;
      *link = entries_.back().next;
    }
}

} // namespace glslcl::ir
