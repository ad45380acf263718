#include "opencl/tune/combine.h"

#include "glsl/ir/expr.h"
#include "glsl/ir/passes/analysis.h"
#include "opencl/tune/bits.h"

#include <llvm/ADT/MapVector.h>

#include <bit>
#include <map>

namespace glslcl::opencl {

using namespace ir;

namespace {

constexpr unsigned kCpuAccessElements = 16;

// The most groups of accesses to keep open for merging. Each access is compared with every open
// group of writes and every memory with open reads, so this bounds the compile time.
constexpr unsigned kMaxOpen = 128;

// Accesses whose indices differ only by a constant, with no conflicting access between them.
struct Neighbours {
  Inst *first, *last;
  std::multimap<int64_t, Inst *> members; // by that constant
};

// An access to another row is known to miss the group if both rows and both indices differ only by
// constants. Addresses are compared modulo 2^32, since a sum may wrap.
bool mayOverlap(const Neighbours &group, RawAccess access) {
  const RawAccess first(*group.first);
  const auto [row, rowOffset] = splitOffset(access.row());
  const auto [index, indexOffset] = splitOffset(access.index());
  const Type *type = access.accessedType();
  if (access.memory() != first.memory() || type != first.accessedType() ||
      row != splitOffset(first.row()).base || index != splitOffset(first.index()).base)
    return mayAlias(first.memory(), access.memory());
  const uint32_t size = bytesOf(type->scalar());
  const uint32_t start = uint32_t(rowOffset) - uint32_t(splitOffset(first.row()).offset) +
                         size * uint32_t(indexOffset);
  return llvm::any_of(llvm::make_first_range(group.members), [&](int64_t member) {
    return start - size * uint32_t(member) + (size - 1) < 2 * size - 1;
  });
}

class Merger {
public:
  Merger(Module &module, Neighbours &group, bool gpu)
      : module_(module), members_(group.members), gpu_(gpu), reads_(group.first->is(Op::Read)),
        builder_(module, reads_ ? *group.first : *group.last),
        memory_(RawAccess(*group.first).memory()), row_(RawAccess(*group.first).row()),
        predicate_(RawAccess(*group.first).predicate()),
        base_(splitOffset(RawAccess(*group.first).index()).base),
        scalar_(RawAccess(*group.first).accessedType()->scalar()), size_(bytesOf(scalar_)) {}

  void run() {
    ZeroBits zeros;
    unsigned known = std::min(zeros.alignment(row_), size_ * zeros.alignment(baseOrZero()));
    // The host's offsets and pitches are usually aligned, so that is worth testing at run time.
    unsigned hoped = size_ * runLength(0, kWideAccessBytes);
    bool test = gpu_ && known < hoped && members_.begin()->first == 0 &&
                members_.size() * size_ >= hoped && hoped >= 4 * size_;
    if (!test)
      return replaceMembers(merge(known));
    Expr row = Expr(builder_, row_).to(Scalar::Uint), start = row.with(baseOrZero()) * size_;
    Value *aligned = equal((row | start) & (hoped - 1), 0);
    replaceMembers(builder_.ifValues(
        aligned, [&] { return merge(hoped); }, [&] { return merge(known); }));
  }

private:
  Value *baseOrZero() const { return base_ ? base_ : module_.u32(0); }

  auto membersIn(int64_t start, unsigned count) const {
    return llvm::make_range(members_.lower_bound(start), members_.lower_bound(start + count));
  }

  // Builds all the accesses, given the alignment of offset 0, and returns what the reads give.
  Values merge(unsigned alignment) {
    Values results;
    for (auto at = members_.begin(); at != members_.end();) {
      unsigned count = runLength(at->first, alignment);
      reads_ ? mergeReads(at->first, count, results) : mergeWrites(at->first, count);
      at = membersIn(at->first, count).end();
    }
    return results;
  }

  void replaceMembers(llvm::ArrayRef<Value *> results) {
    for (auto [access, result] : llvm::zip(llvm::make_second_range(members_), results))
      access->replaceWith(result);
    for (Inst *access : llvm::make_second_range(members_))
      access->remove();
  }

  // How many elements from `start` one access can cover. A read may include unwanted elements, as
  // long as they lie between valid ones.
  unsigned runLength(int64_t start, unsigned alignment) const {
    unsigned own = 1U << std::countr_zero(uint32_t(start) * size_ | kWideAccessBytes);
    unsigned count = gpu_ ? std::min(alignment, own) / size_ : kCpuAccessElements;
    for (; count > 1; count /= 2) {
      auto run = membersIn(start, count);
      auto present = std::distance(run.begin(), run.end());
      bool inside = start + count - 1 <= members_.rbegin()->first;
      if (reads_ ? inside && present > count / 4 && present > 1 : present == count)
        break;
    }
    return std::max(count, 1U);
  }

  // The type of a merged access. GPU compilers split up vectors of narrow scalars, so those are
  // packed into whole words.
  const Type *packedType(unsigned count) const {
    if (!gpu_ || size_ >= 4 || count == 1)
      return module_.types.vector(scalar_, count);
    return count * size_ < 4 ? module_.types.scalar(Scalar::U16)
                             : module_.types.vector(Scalar::Uint, count * size_ / 4);
  }

  Value *indexOf(int64_t start, unsigned perWord) {
    Expr base(builder_, baseOrZero());
    if (perWord > 1)
      base = (base.to(Scalar::Int) >> std::countr_zero(perWord)).to(Scalar::Uint);
    return base + start / perWord;
  }

  void mergeReads(int64_t start, unsigned count, Values &results) {
    const Type *type = packedType(count);
    unsigned perWord = count / type->count();
    Expr whole(builder_, builder_.read(type, memory_, row_, indexOf(start, perWord), predicate_,
                                       flagsFor(type)));
    for (auto [offset, read] : membersIn(start, count)) {
      Expr part = whole[unsigned(offset - start) / perWord];
      if (perWord > 1)
        part = (part.to(Scalar::Uint) >> 8 * size_ * ((offset - start) % perWord)).to(scalar_);
      results.push_back(part.as(read->type()->scalar()));
    }
  }

  void mergeWrites(int64_t start, unsigned count) {
    const Type *type = packedType(count);
    unsigned perWord = count / type->count();
    Values parts;
    for (auto [offset, write] : membersIn(start, count)) {
      unsigned place = (offset - start) % perWord;
      Expr part = Expr(builder_, RawAccess(*write).value()).as(scalar_);
      if (perWord > 1)
        part = part.to(Scalar::Uint) << 8 * size_ * place;
      parts.push_back(place ? part | parts.pop_back_val() : part);
    }
    Value *whole = builder_.convert(builder_.vector(parts), type->scalar());
    builder_.write(memory_, row_, indexOf(start, perWord), predicate_, whole, flagsFor(type));
  }

  uint64_t flagsFor(const Type *type) const { return gpu_ && type->isVector() ? IsAligned : 0; }

  Module &module_;
  std::multimap<int64_t, Inst *> &members_;
  bool gpu_, reads_;
  Builder builder_;
  Value *memory_, *row_, *predicate_, *base_;
  Scalar scalar_;
  unsigned size_;
};

// Finds the groups of neighbouring accesses. A merged read goes where the first of its group was,
// and a merged write where the last was.
class Combiner {
public:
  Combiner(Module &module, bool gpu) : module_(module), gpu_(gpu) {}

  void run(Block &block) {
    for (Inst &inst : block) {
      for (Block *inner : inst.blocks())
        Combiner(module_, gpu_).run(*inner);
      if (isCandidate(inst))
        add(inst);
      else if (isRawAccess(inst) && !isVolatile(inst))
        closeConflicts(inst, {});
      else if (contains(inst, [](Inst &inner) { return hasEffect(inner) || isRawAccess(inner); }))
        closeAll();
    }
    closeAll();
    for (Neighbours &group : closed_)
      if (group.members.size() > 1)
        Merger(module_, group, gpu_).run();
  }

private:
  using Key = std::tuple<Value *, Value *, Value *, Value *, unsigned>;

  static bool isCandidate(Inst &inst) {
    auto *memory = inst.is(Op::Read) || inst.is(Op::Write)
                       ? dyn_cast<Global>(RawAccess(inst).memory())
                       : nullptr;
    return memory && (memory->space == Space::Device || memory->space == Space::Shared) &&
           !isVolatile(inst) && RawAccess(inst).accessedType()->isScalar() &&
           bytesOf(RawAccess(inst).accessedType()->scalar()) <= 4;
  }

  void add(Inst &inst) {
    if (writes_.size() + reads_.size() > kMaxOpen)
      closeAll();
    auto [base, offset] = splitOffset(RawAccess(inst).index());
    Key key{RawAccess(inst).memory(), RawAccess(inst).row(), base, RawAccess(inst).predicate(),
            2 * bytesOf(RawAccess(inst).accessedType()->scalar()) + inst.is(Op::Write)};
    auto &open = inst.is(Op::Write) ? writes_ : reads_[RawAccess(inst).memory()];
    auto same = open.find(key);
    bool overwrites =
        inst.is(Op::Write) && same != open.end() && same->second.members.count(offset);
    closeConflicts(inst, overwrites ? Key{} : key);
    Neighbours &group = open.insert({key, {&inst}}).first->second;
    group.last = &inst;
    group.members.emplace(offset, &inst);
  }

  using Open = llvm::MapVector<Key, Neighbours>;

  void close(Open &open, llvm::function_ref<bool(const Open::value_type &)> isChosen) {
    open.remove_if([&](auto &entry) {
      if (!isChosen(entry))
        return false;
      closed_.push_back(std::move(entry.second));
      return true;
    });
  }

  void closeConflicts(Inst &access, const Key &own) {
    close(writes_, [&](const auto &entry) {
      return entry.first != own && mayOverlap(entry.second, RawAccess(access));
    });
    for (auto &[memory, open] : reads_)
      if (!access.is(Op::Read) && mayAlias(memory, RawAccess(access).memory()))
        close(open, [](const auto &) { return true; });
  }

  void closeAll() {
    close(writes_, [](const auto &) { return true; });
    for (Open &open : llvm::make_second_range(reads_))
      close(open, [](const auto &) { return true; });
    reads_.clear();
  }

  Module &module_;
  bool gpu_;
  Open writes_;
  llvm::MapVector<Value *, Open> reads_; // by memory
  std::vector<Neighbours> closed_;
};

} // namespace

void combineAccesses(Module &module, Function &function, Target target) {
  Combiner(module, target == Target::Gpu).run(*function.body);
}

} // namespace glslcl::opencl
