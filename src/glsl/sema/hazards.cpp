// Finds divergent barriers and races on images. It follows `main` through its calls once, in the
// order of the text. Each value gets a hash of how it was computed, which tells whether two texel
// coordinates are the same. It also gets a mark if it differs between the invocations of a
// work-group. Both are estimates, which is enough for a warning.
#include "glsl/sema/hazards.h"

#include "glsl/ir/system_values.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/Hashing.h>
#include <llvm/Support/SaveAndRestore.h>

#include <map>
#include <set>

namespace glslcl::glsl {
namespace {

using ir::Op;

struct Estimate {
  size_t hash = 0;
  bool varies = false;

  Estimate with(Estimate other) const {
    return {llvm::hash_combine(hash, other.hash), varies || other.varies};
  }
};

// A vector has an estimate for each component. Any other value has the same one four times.
struct Traced {
  std::array<Estimate, 4> parts;
  const ir::Value *root = nullptr; // the variable that it points into, or that a handle came from
  int component = -1;              // of a pointer to a known component of a vector variable

  static Traced all(Estimate each) { return {{each, each, each, each}}; }
  Estimate whole() const { return parts[0].with(parts[1]).with(parts[2]).with(parts[3]); }
};

struct TexelAccess {
  const ir::Value *image;
  size_t element, texel;
  uint32_t position;
};

class HazardFinder {
public:
  HazardFinder(ir::Module &module, Diagnostics &diags) : module_(module), diags_(diags) {}

  void run() {
    follow(*module_.entry()->body);
    if (budget_ > 0 && !isSynchronized_)
      reportRaces();
  }

private:
  static SourceRange rangeAt(uint32_t position) { return {position, position + 1}; }

  Traced traced(ir::Value *value) const {
    if (auto *constant = ir::dyn_cast<ir::Constant>(value)) {
      if (!value->type()->isVector())
        return Traced::all({llvm::hash_value(constant->bits())});
      Traced vector;
      for (unsigned i = 0; i < value->type()->count(); ++i)
        vector.parts[i] = traced(module_.element(constant, i)).parts[0];
      return vector;
    }
    return ir::isa<ir::Global>(value) ? Traced{.root = value} : values_.lookup(value);
  }

  bool variesAtStart(const ir::Global &global, unsigned axis) const {
    if (global.space != ir::Space::Input || module_.shader.stage != ir::Stage::Compute)
      return false;
    const ir::ComputeInput input = ir::computeInputOf(global);
    const auto &size = module_.shader.localSize;
    if (input == ir::ComputeInput::LocalIndex)
      return size[0] * size[1] * size[2] > 1;
    return (input == ir::ComputeInput::GlobalId || input == ir::ComputeInput::LocalId) &&
           axis < 3 && size[axis] > 1;
  }

  Traced &contentsOf(const ir::Value *variable) {
    auto [entry, isNew] = contents_.try_emplace(variable);
    const auto *global = llvm::dyn_cast_or_null<ir::Global>(variable);
    for (unsigned i = 0; isNew && global && i < 4; ++i) {
      const unsigned part = global->valueType()->isVector() ? i : 0;
      entry->second.parts[i] = {llvm::hash_combine(variable, part), variesAtStart(*global, part)};
    }
    return entry->second;
  }

  static bool isWhole(const Traced &pointer) {
    return pointer.component < 0 && pointer.parts[0].hash == 0;
  }

  Traced load(const Traced &pointer, const ir::Type *type) {
    const Traced contents = contentsOf(pointer.root);
    if (isWhole(pointer) && (contents.root || !type->isOpaque()))
      return contents;
    if (pointer.component >= 0)
      return Traced::all(contents.parts[pointer.component]);
    Traced part = split(contents.whole().with(pointer.parts[0]), type);
    part.root = pointer.root;
    return part;
  }

  // Stores to shared memory and buffers are not tracked: all invocations read the same value there,
  // whichever one wrote it.
  void store(const Traced &pointer, const Traced &value) {
    const auto *global = llvm::dyn_cast_or_null<ir::Global>(pointer.root);
    if (global && global->space != ir::Space::Private)
      return;
    Traced &contents = contentsOf(pointer.root);
    for (int i = 0; i < 4; ++i) {
      Estimate &part = contents.parts[i];
      if (pointer.component >= 0 && pointer.component != i)
        continue;
      const bool varied = part.varies || isDivergent_;
      part = isWhole(pointer) || pointer.component >= 0
                 ? value.parts[i]
                 : part.with(pointer.parts[0]).with(value.whole());
      part.varies |= varied;
    }
  }

  static Traced split(Estimate whole, const ir::Type *type) {
    Traced result = Traced::all(whole);
    for (unsigned i = 0; type->isVector() && i < 4; ++i)
      result.parts[i] = whole.with({i});
    return result;
  }

  Traced access(const ir::Inst &inst) const {
    Traced pointer = traced(inst.operand(0));
    const std::optional<int64_t> index = ir::constantInt(inst.operand(1));
    if (isWhole(pointer) && inst.operand(0)->type()->element()->isVector() && index)
      pointer.component = static_cast<int>(*index & 3);
    else
      pointer.parts[0] = pointer.parts[0].with(traced(inst.operand(1)).parts[0]);
    return pointer;
  }

  Traced compute(const ir::Inst &inst) const {
    const ir::Type *type = inst.type();
    const ir::Type *from = inst.operandCount() ? inst.operand(0)->type() : type;
    if ((inst.is(Op::Convert) || inst.is(Op::Bitcast)) && type->isInteger() && from->isInteger())
      return traced(inst.operand(0));
    if (inst.is(Op::Extract) && from->isVector())
      return Traced::all(traced(inst.operand(0)).parts[inst.attr]);
    Traced result = Traced::all({llvm::hash_combine(inst.op, inst.attr)});
    if (inst.is(Op::Swizzle) || (inst.is(Op::Construct) && type->isVector())) {
      for (unsigned i = 0; i < 4; ++i) {
        const unsigned part = std::min(i, type->count() - 1);
        result.parts[i] = inst.is(Op::Swizzle)
                              ? traced(inst.operand(0)).parts[inst.attr >> 4 * part & 3]
                              : traced(inst.operand(part)).parts[0];
      }
      return result;
    }
    const bool isPerComponent = ir::isElementwise(inst.op) || inst.is(Op::Select);
    for (ir::Value *operand : inst.operands()) {
      const Traced each = traced(operand);
      for (unsigned i = 0; i < 4; ++i)
        result.parts[i] = result.parts[i].with(isPerComponent ? each.parts[i] : each.whole());
    }
    return isPerComponent ? result : split(result.parts[0], type);
  }

  // A subgroup operation often gives every invocation the same result, so assume that it does.
  Traced intrinsic(const ir::Inst &call, Op op) {
    if (op == Op::Barrier && returnedAt_ && reported_.insert(position_).second)
      diags_.report(Diag::DivergentBarrier, rangeAt(position_))
          .note(Diag::ReturnsHere, rangeAt(returnedAt_));
    isSynchronized_ |= op == Op::Barrier || op == Op::MemoryBarrier;
    if (op == Op::ImageLoad || op == Op::ImageStore) {
      const Traced image = traced(call.operand(1)), texel = traced(call.operand(2));
      Estimate where;
      for (unsigned i = 0; i < call.operand(2)->type()->count(); ++i)
        where = where.with(texel.parts[i]);
      (op == Op::ImageLoad ? loads_ : stores_)
          .push_back({image.root, image.parts[0].hash, where.hash, position_});
    }
    Estimate result{llvm::hash_value(op)};
    for (ir::Value *argument : call.operands().drop_front())
      result = result.with(traced(argument).whole());
    result.varies &= call.operandCount() > 1 && call.operand(1)->type()->isOpaque();
    return split(result, call.type());
  }

  Traced call(const ir::Inst &inst) {
    const auto &callee = *ir::cast<ir::Function>(inst.operand(0));
    if (callee.intrinsic)
      return intrinsic(inst, callee.intrinsic->op);
    if (!callee.body)
      return {};
    for (auto [param, argument] : llvm::zip(callee.params, inst.operands().drop_front())) {
      const Traced value = traced(argument);
      values_[param] = value;
    }
    const llvm::SaveAndRestore<uint32_t> returned(returnedAt_);
    const llvm::SaveAndRestore<std::optional<Traced>> result(result_, std::nullopt);
    const llvm::SaveAndRestore<bool> inBuiltin(isInBuiltin_, callee.isBuiltin);
    follow(*callee.body);
    return result_.value_or(Traced{});
  }

  void nest(ir::Inst &inst) {
    const llvm::SaveAndRestore<bool> divergent(isDivergent_);
    if (inst.is(Op::Loop)) {
      follow(inst.block(ir::kHeader));
      isDivergent_ |= traced(inst.block(ir::kHeader).yields()[0]).parts[0].varies;
      follow(inst.block(ir::kBody));
      return follow(inst.block(ir::kStep));
    }
    isDivergent_ |= traced(inst.operand(0)).parts[0].varies;
    const std::optional<int64_t> known =
        inst.is(Op::If) ? ir::constantInt(inst.operand(0)) : std::nullopt;
    if (known)
      return follow(inst.block(*known ? ir::kThen : ir::kElse));
    // A return in one arm says nothing of a barrier in another.
    const uint32_t before = returnedAt_;
    uint32_t after = before;
    for (ir::Block *block : inst.blocks()) {
      returnedAt_ = before;
      follow(*block);
      after = after ? after : returnedAt_;
    }
    returnedAt_ = after;
  }

  void follow(ir::Block &block) {
    const llvm::SaveAndRestore<unsigned> depth(depth_, depth_ + 1);
    if (depth_ > kDeepest)
      budget_ = 0;
    for (auto inst = block.begin(); inst != block.end() && budget_ > 0; ++inst, --budget_) {
      if (!isInBuiltin_)
        position_ = inst->position;
      const Traced result = step(*inst);
      values_[&*inst] = result;
    }
  }

  Traced step(ir::Inst &inst) {
    switch (inst.op) {
    case Op::Var:
      contents_.erase(&inst);
      return {.root = &inst};
    case Op::Access:
      return access(inst);
    case Op::Load:
      return load(traced(inst.operand(0)), inst.type());
    case Op::Store:
      store(traced(inst.operand(0)), traced(inst.operand(1)));
      return {};
    case Op::Call:
      return call(inst);
    case Op::If:
    case Op::Loop:
    case Op::Switch:
      nest(inst);
      return {};
    case Op::Return:
      if (isDivergent_ && !returnedAt_ && !isInBuiltin_)
        returnedAt_ = inst.position;
      if (inst.operandCount() && !result_)
        result_ = traced(inst.operand(0));
      return {};
    default:
      return compute(inst);
    }
  }

  void reportRaces() {
    std::map<std::pair<const ir::Value *, size_t>, std::map<size_t, uint32_t>> written;
    for (const TexelAccess &store : stores_)
      written[{store.image, store.element}].emplace(store.texel, store.position);
    for (const TexelAccess &load : loads_) {
      const auto stores = written.find({load.image, load.element});
      const auto *image = llvm::dyn_cast_or_null<ir::Global>(load.image);
      if (stores == written.end() || stores->second.contains(load.texel) || !image ||
          (image->decorations.memory & (ir::Coherent | ir::Volatile)))
        continue;
      uint32_t first = UINT32_MAX;
      for (const auto &store : stores->second)
        first = std::min(first, store.second);
      diags_.report(Diag::ImageRace, rangeAt(load.position), image->name)
          .note(Diag::WrittenHere, rangeAt(first), image->name);
      written.erase(stores);
    }
  }

  static constexpr unsigned kDeepest = 256;

  ir::Module &module_;
  Diagnostics &diags_;
  int budget_ = 1'000'000; // instructions, since calls can multiply without end
  unsigned depth_ = 0;
  llvm::DenseMap<const ir::Value *, Traced> values_, contents_;
  std::optional<Traced> result_;
  uint32_t position_ = 0, returnedAt_ = 0;
  bool isDivergent_ = false, isInBuiltin_ = false, isSynchronized_ = false;
  std::set<uint32_t> reported_;
  std::vector<TexelAccess> loads_, stores_;
};

} // namespace

void warnOfHazards(ir::Module &module, Diagnostics &diags) {
  if (module.entry() && (diags.warnsOf(Diag::DivergentBarrier) || diags.warnsOf(Diag::ImageRace)))
    HazardFinder(module, diags).run();
}

} // namespace glslcl::glsl
