#include "opencl/tune/atomics.h"

#include "glsl/ir/evaluate.h"
#include "glsl/ir/expr.h"
#include "glsl/ir/passes/analysis.h"

#include <llvm/ADT/MapVector.h>

namespace glslcl::opencl {

using namespace ir;

namespace {

// Half of the 32 KiB that OpenCL guarantees, which leaves room for several groups at once.
constexpr int64_t kMaxTableWords = 4096;
// If a memory is larger than this many tables, most of its updates would miss the table.
constexpr int64_t kMaxTablesPerMemory = 4;
constexpr int64_t kMaxGapWords = 16; // between updates that still share a table

// Updates of one memory that apply the same operation to nearby words, and so can share a table.
struct Family {
  Inst *model;
  std::vector<Inst *> updates;
  Interval words; // the words that they can reach
};

class Privatizer {
public:
  Privatizer(const Lowering &lowering, const Ranges &ranges)
      : lowering_(lowering), module_(lowering.module), ranges_(ranges),
        body_(*module_.entry()->body), uses_(countUses(body_)) {}

  std::vector<AtomicTable> run() {
    walk(module_, [&](Inst &inst) {
      for (Value *operand : inst.operands())
        if (auto *memory = dyn_cast<Global>(operand); memory && memory->space == Space::Device)
          users_[memory].push_back(&inst);
    });
    for (auto &[memory, users] : users_)
      if (llvm::all_of(users, [&](Inst *user) { return isBlindUpdate(*user); }) && isAlone(memory))
        for (Family &family : familiesOf(memory, users))
          redirect(memory, family);
    return std::move(tables_);
  }

private:
  bool isBlindUpdate(Inst &inst) const {
    Block *top = inst.parent();
    while (top->owner())
      top = top->owner()->parent();
    return top == &body_ && inst.is(Op::Update) && !uses_.count(&inst) && isWord(&inst) &&
           reductionOf(module_, inst);
  }

  bool isAlone(Global *memory) const {
    return llvm::none_of(llvm::make_first_range(users_),
                         [&](Global *other) { return other != memory && mayAlias(other, memory); });
  }

  // The size of the memory in words, or INT64_MAX unless the host has promised it.
  int64_t knownSize(Global *memory) const {
    const auto &resources = lowering_.memories.resources;
    const Resource &resource =
        lowering_.interface.resources[llvm::find(resources, memory) - resources.begin()];
    auto word = [&](size_t offset) -> int64_t {
      auto found = lowering_.options.known.words.find(resource.descriptor + offset);
      return found == lowering_.options.known.words.end() ? -1 : int64_t{found->second};
    };
    if (resource.kind != ResourceKind::Image) {
      int64_t offset = word(offsetof(BufferDescriptor, offset)),
              size = word(offsetof(BufferDescriptor, size));
      return offset < 0 || size < 0 ? INT64_MAX : (offset + size) / 4;
    }
    int64_t pitch = word(offsetof(ImageDescriptor, rowPitch)),
            rows = word(offsetof(ImageDescriptor, height));
    return pitch < 0 || rows < 0 || resource.shape.texelCoordinates() > resource.shape.axes() ||
                   resource.shape.axes() > 2 || resource.shape.multisample
               ? INT64_MAX
               : pitch / 4 * rows;
  }

  // Narrows the range of `index` by the bounds check in `predicate`. An array element is updated
  // only if `element < length`, and that bounds an index that is computed from `element`.
  void narrow(Interval &range, Value *index, Value *predicate, unsigned depth = 0) const {
    if (Inst *both = match(predicate, Op::And); both && depth < 4)
      for (Value *part : both->operands())
        narrow(range, index, part, depth + 1);
    Inst *check = match(predicate, Op::Lt);
    if (!check || check->operand(0)->type() != index->type())
      return;
    auto [element, shift] = splitOffset(check->operand(0));
    auto [base, offset] = splitOffset(index);
    int64_t stride = 1;
    if (Inst *product = base && base != element ? match(base, Op::Mul) : nullptr) {
      stride = constantInt(product->operand(1)).value_or(0);
      base = product->operand(0);
    }
    int64_t low = offset - stride * shift;
    if (!base || base != element || stride <= 0 || stride > kMaxTableWords || low < 0)
      return;
    int64_t high = low + stride * (ranges_.of(check->operand(1)).high - 1);
    if (high <= UINT32_MAX)
      range = {std::max(range.low, low), std::min(range.high, high)};
  }

  Interval wordsOf(Inst &update) const {
    Interval row = isWord(RawAccess(update).row()) ? ranges_.of(RawAccess(update).row())
                                                   : Interval{0, INT64_MAX};
    Interval index = ranges_.of(RawAccess(update).index());
    narrow(index, RawAccess(update).index(), RawAccess(update).predicate());
    return {row.low / 4 + index.low, row.high / 4 + index.high};
  }

  // Groups the updates into families. Returns none if two different operations may reach the same
  // word, because those do not commute.
  std::vector<Family> familiesOf(Global *memory, llvm::ArrayRef<Inst *> updates) const {
    std::vector<Family> families;
    std::vector<Family> singles;
    singles.reserve(updates.size());
    for (Inst *update : updates)
      singles.push_back({update, {update}, wordsOf(*update)});
    std::ranges::stable_sort(singles, {}, [](const Family &single) { return single.words.low; });
    for (const Family &single : singles) {
      Family *last = families.empty() ? nullptr : &families.back();
      bool isSame = last && last->model->attr == single.model->attr &&
                    last->model->type() == single.model->type();
      if (last && !isSame && single.words.low <= last->words.high)
        return {};
      if (isSame && single.words.low <= last->words.high + kMaxGapWords) {
        last->updates.push_back(single.model);
        last->words.high = std::max(last->words.high, single.words.high);
      } else {
        families.push_back(single);
      }
    }
    // Room for tables is limited, so the smallest families come first.
    std::ranges::stable_sort(
        families, {}, [](const Family &family) { return family.words.high - family.words.low; });
    int64_t size = knownSize(memory);
    for (Family &family : families)
      family.words.high = std::min(family.words.high, size - 1);
    llvm::erase_if(families, [&](const Family &family) {
      int64_t span = family.words.high - family.words.low + 1;
      return span <= 0 || family.words.low > INT32_MAX / 2 ||
             (size != INT64_MAX && span > kMaxTablesPerMemory * kMaxTableWords);
    });
    return families;
  }

  void redirect(Global *memory, const Family &family) {
    auto words = uint32_t(std::min(family.words.high - family.words.low + 1, room_));
    if (words == 0)
      return;
    room_ -= words;
    Global *local =
        module_.addGlobal(memory->name.str() + "_table",
                          module_.types.array(module_.types.u32(), words), Space::Shared);
    tables_.push_back({local, memory, uint32_t(family.words.low), words, family.model->attr,
                       *reductionOf(module_, *family.model)});
    for (Inst *update : family.updates) {
      Builder builder(module_, *update);
      Expr row(builder, RawAccess(*update).row()),
          wanted = row.with(RawAccess(*update).predicate());
      Expr slot = (row >> 2) + row.with(RawAccess(*update).index()).to(row.type()->scalar()) -
                  family.words.low;
      Expr inTable = slot < words;
      builder.insert(Op::Update, update->type(),
                     {local, module_.u32(0), slot.to(Scalar::Uint), wanted & inTable,
                      RawAccess(*update).value()},
                     update->attr);
      update->setOperand(RawAccess::kPredicate, wanted & !inTable);
    }
  }

  const Lowering &lowering_;
  Module &module_;
  const Ranges &ranges_;
  Block &body_;
  UseCounts uses_;
  llvm::MapVector<Global *, std::vector<Inst *>> users_;
  std::vector<AtomicTable> tables_;
  int64_t room_ = kMaxTableWords;
};

void forEachSlot(Builder &builder, llvm::ArrayRef<AtomicTable> tables, Value *item,
                 unsigned groupSize,
                 llvm::function_ref<void(const AtomicTable &, Expr slot)> visit) {
  for (const AtomicTable &table : tables)
    builder.countedLoop(item, builder.module.u32(table.words), builder.module.u32(groupSize),
                        [&](Value *slot) {
                          visit(table, {builder, slot});
                        });
}

void waitForGroup(Builder &builder, llvm::ArrayRef<AtomicTable> tables, unsigned groupSize) {
  if (!tables.empty() && groupSize > 1)
    builder.insert(Op::Barrier, builder.types().voidType(), {});
}

} // namespace

std::optional<Reduction> reductionOf(Module &module, const Inst &update) {
  constexpr std::pair<AtomicOp, Op> kRows[] = {{AtomicOp::Add, Op::Add}, {AtomicOp::Min, Op::Min},
                                               {AtomicOp::Max, Op::Max}, {AtomicOp::And, Op::And},
                                               {AtomicOp::Or, Op::Or},   {AtomicOp::Xor, Op::Xor}};
  for (auto [atomic, op] : kRows)
    // Regrouping a float sum would change its rounding beyond any one order of the atomics.
    if (AtomicOp(update.attr) == atomic && update.type()->isInteger())
      return Reduction{op, identityOf(module, op, update.type())};
  return std::nullopt;
}

std::vector<AtomicTable> privatizeAtomics(const Lowering &lowering, const Ranges &ranges) {
  if (!lowering.module.entry()->body->mayHold({Op::Update}))
    return {};
  return Privatizer(lowering, ranges).run();
}

void clearTables(Builder &builder, llvm::ArrayRef<AtomicTable> tables, Value *item,
                 unsigned groupSize) {
  Module &module = builder.module;
  forEachSlot(builder, tables, item, groupSize, [&](const AtomicTable &table, Expr slot) {
    builder.write(table.local, module.u32(0), slot, module.boolean(true), table.reduction.identity);
  });
  waitForGroup(builder, tables, groupSize);
}

// A slot differs from the identity only if an update passed its bounds check, so the matching word
// of device memory exists.
void flushTables(Builder &builder, llvm::ArrayRef<AtomicTable> tables, Value *item,
                 unsigned groupSize) {
  Module &module = builder.module;
  waitForGroup(builder, tables, groupSize);
  forEachSlot(builder, tables, item, groupSize, [&](const AtomicTable &table, Expr slot) {
    const Type *type = table.reduction.identity->type();
    Expr total =
        slot.with(builder.read(type, table.local, module.u32(0), slot, module.boolean(true)));
    builder.insert(Op::Update, type,
                   {table.device, module.u32(0), slot + table.firstWord,
                    notEqual(total, table.reduction.identity), total},
                   table.atomicOp);
  });
}

void relaxLocalAtomics(Module &module, Function &function) {
  walk(*function.body, {Op::Update}, [&](Inst &inst) {
    auto *memory = dyn_cast<Global>(RawAccess(inst).memory());
    if (!memory || memory->space != Space::Shared || !reductionOf(module, inst))
      return;
    Builder builder(module, inst);
    Value *row = RawAccess(inst).row(), *index = RawAccess(inst).index(),
          *wanted = RawAccess(inst).predicate();
    Value *old = builder.read(inst.type(), memory, row, index, wanted);
    builder.write(memory, row, index, wanted,
                  builder.apply(reductionOf(module, inst)->op, {old, RawAccess(inst).value()}));
    inst.replaceAndRemove(old);
  });
}

} // namespace glslcl::opencl
