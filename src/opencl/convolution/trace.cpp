// Both arms of a branch that invocations take differently are run, and the variables that they set
// are then merged. Shared memory remembers which invocation of the group stored each scalar, so a
// tile in it is seen through.
#include "opencl/convolution/trace.h"

#include "glsl/ir/limits.h"
#include "glsl/ir/passes/passes.h"
#include "glsl/ir/system_values.h"
#include "glsl/ir/text/text.h"

#include <llvm/ADT/DenseMap.h>

namespace glslcl::opencl::conv {

using ir::Inst;
using ir::Op;
using ir::Scalar;
using ir::Space;
using ir::Type;

namespace {

constexpr size_t kMostWork = size_t{1} << 22; // in scalars that are computed or allocated
constexpr size_t kMostConditions = 128;

uint64_t firstLeafOf(const Type &whole, unsigned index) {
  if (!whole.is(Type::Struct))
    return index * whole.element()->leafCount();
  uint64_t first = 0;
  for (unsigned field = 0; field < index; ++field)
    first += whole.element(field)->leafCount();
  return first;
}

class Tracer {
public:
  Tracer(ir::Module &module, const Bindings &bindings, Terms &terms)
      : module_(module), bindings_(bindings), terms_(terms),
        lookups_(terms, bindings.images, bindings.samplers) {}

  Trace run() {
    runBlock(*module_.entry()->body);
    for (size_t image = 0; image < bindings_.images.size(); ++image)
      if (bindings_.interface.resources[image].kind == ResourceKind::Output)
        storeOutput(image);
    Trace result = {std::move(stores_)};
    for (ir::Global *global : module_.globals)
      if (global->space == Space::Output && values_.count(global))
        result.outputs.emplace_back(global,
                                    load(valueOf(global), global->valueType()->leafCount()));
    return result;
  }

private:
  using Cells = std::map<unsigned, Id>;

  static void require(bool holds, const char *otherwise) {
    if (!holds)
      throw Mismatch{otherwise};
  }

  void spend(uint64_t scalars) {
    require(scalars < kMostWork && (work_ += scalars) < kMostWork, "it runs for too long");
  }

  void appendConstant(Leaves &leaves, const ir::Constant &constant) {
    const Type *type = constant.type();
    spend(1);
    if (!type->isComposite())
      return leaves.push_back(type->isScalar() ? terms_.number(type->scalar(), constant.bits())
                                               : kUnknown);
    for (unsigned index = 0; index < type->count(); ++index)
      appendConstant(leaves, *module_.element(&constant, index));
  }

  Leaves valueOf(ir::Value *value) {
    if (const auto found = values_.find(value); found != values_.end())
      return {leaves_.begin() + found->second.first, leaves_.begin() + found->second.second};
    Leaves leaves;
    if (const auto *constant = llvm::dyn_cast<ir::Constant>(value))
      appendConstant(leaves, *constant);
    else
      leaves = addressOf(*llvm::cast<ir::Global>(value));
    define(value, leaves);
    return leaves;
  }

  void define(ir::Value *value, const Leaves &leaves) {
    spend(leaves.size() + 1);
    values_[value] = {leaves_.size(), leaves_.size() + leaves.size()};
    llvm::append_range(leaves_, leaves);
  }

  // A pointer has two leaves: its Space, and the number of its first cell.
  Leaves pointerTo(Space space, size_t cell) {
    return {terms_.integer(int(space)), terms_.integer(int(cell))};
  }

  Leaves allocate(const Leaves &contents) {
    llvm::append_range(cells_, contents);
    return pointerTo(Space::Private, cells_.size() - contents.size());
  }

  // A global's cells are made at its first use, which may be inside a branch.
  Leaves addressOf(ir::Global &global) {
    const Type *type = global.valueType();
    spend(type->leafCount());
    if (global.space == Space::Shared) {
      shared_.resize(shared_.size() + type->leafCount());
      return pointerTo(Space::Shared, shared_.size() - type->leafCount());
    }
    require(global.space < Space::StorageBlock, "it uses a buffer");
    require(global.space != Space::Output || !ir::isFetched(global), "it reads its own output");
    const bool isBound = global.space >= Space::Uniform || global.space == Space::Input;
    Leaves contents = isBound
                          ? bindings_.valueOf(global, module_.shader, terms_)
                          : valueOf(global.initializer ? global.initializer : module_.zero(type));
    contents.resize(type->leafCount(), kUnknown);
    isGlobal_.resize(cells_.size());
    isGlobal_.resize(cells_.size() + contents.size(), true);
    return allocate(contents);
  }

  // The cell is kOutside for the invocations whose index is out of bounds.
  Leaves access(const Inst &inst) {
    Leaves pointer = valueOf(inst.operand(0));
    const Type &whole = *inst.operand(0)->type()->element();
    const auto apply = [&](Op op, Id a, Id b) { return terms_.apply(op, Scalar::Int, {a, b}); };
    const auto isLess = [&](Id a, Id b) { return terms_.apply(Op::Lt, Scalar::Bool, {a, b}); };
    const Id index = terms_.apply(Op::Convert, Scalar::Int, valueOf(inst.operand(1))[0]);
    const Id step = whole.is(Type::Struct)
                        ? terms_.integer(int(firstLeafOf(whole, unsigned(terms_.valueAt(index)))))
                        : apply(Op::Mul, index, terms_.integer(int(firstLeafOf(whole, 1))));
    const Id outside = terms_.integer(kOutside);
    Id cell = apply(Op::Add, pointer[1], step);
    for (const Id isWithin : {isLess(outside, apply(Op::Min, index, pointer[1])),
                              isLess(index, terms_.integer(int(whole.count())))})
      cell = terms_.select(isWithin, cell, outside);
    pointer[1] = cell;
    return pointer;
  }

  bool isShared(const Leaves &pointer) const {
    return terms_.numberOf(pointer[0]) == double(Space::Shared);
  }

  bool isSameInEveryGroup(Id id) const {
    return terms_[id].isKnown() && !(terms_.axesOf(id) & kGroupAxes);
  }

  // The invocations of a group that may have got here.
  std::vector<Position> activeLanes() const {
    std::vector<Position> lanes;
    for (Position at = {}; at[kLocalY] < terms_.extents()[kLocalY]; ++at[kLocalY])
      for (at[kLocalX] = 0; at[kLocalX] < terms_.extents()[kLocalX]; ++at[kLocalX])
        if (llvm::all_of(conditions_, [&](Condition it) {
              return !isSameInEveryGroup(it.id) || bool(terms_.bitsAt(it.id, at)) == it.holds;
            }))
          lanes.push_back(at);
    return lanes;
  }

  size_t sharedCell(Id cell, const Position &lane) const {
    require(isSameInEveryGroup(cell) && int(terms_.bitsAt(cell, lane)) != kOutside,
            "its use of shared memory is no fixed tile");
    return terms_.bitsAt(cell, lane);
  }

  Leaves loadShared(Id cell, size_t count) {
    const std::vector<Position> lanes = activeLanes();
    const unsigned width = terms_.extents()[kLocalX];
    Leaves result;
    for (size_t leaf = 0; leaf < count; ++leaf) {
      std::vector<Terms::Held> held(size_t{width} * terms_.extents()[kLocalY],
                                    shared_[sharedCell(cell, lanes[0]) + leaf]);
      spend(held.size() / 16);
      for (const Position &lane : lanes)
        held[lane[kLocalY] * width + lane[kLocalX]] = shared_[sharedCell(cell, lane) + leaf];
      result.push_back(terms_.gather(held));
    }
    return result;
  }

  void storeShared(Id cell, const Leaves &value) {
    for (const Position &lane : activeLanes())
      for (size_t leaf = 0; leaf < value.size(); ++leaf) {
        spend(1);
        Terms::Held &held = shared_[sharedCell(cell, lane) + leaf];
        const bool isOwn = held.x == lane[kLocalX] && held.y == lane[kLocalY];
        const Id old = isOwn ? held.id : kUnknown;
        held = {value[leaf], lane[kLocalX], lane[kLocalY]};
        for (const auto [condition, holds] : llvm::reverse(conditions_))
          if (!isSameInEveryGroup(condition))
            held.id = terms_.select(condition, holds ? held.id : old, holds ? old : held.id);
      }
  }

  Leaves load(const Leaves &pointer, size_t count) {
    if (isShared(pointer))
      return loadShared(pointer[1], count);
    const int first = int(terms_.numberOf(pointer[1]).value_or(kOutside));
    return first == kOutside ? Leaves(count, kUnknown)
                             : Leaves(cells_.begin() + first, cells_.begin() + first + count);
  }

  void store(const Leaves &pointer, const Leaves &value) {
    if (isShared(pointer))
      return storeShared(pointer[1], value);
    int cell = int(terms_.numberOf(pointer[1]).value_or(kOutside));
    require(cell != kOutside, "it stores to an array at an index that varies");
    spend(value.size());
    for (const Id leaf : value)
      setCell(cell++, leaf);
  }

  void setCell(unsigned cell, Id value) {
    if (replaced_)
      replaced_->emplace(cell, cells_[cell]);
    cells_[cell] = value;
  }

  // Runs an arm and then takes back its stores to variables. Returns those that outlive the arm.
  Cells tryArm(Condition condition, llvm::function_ref<void()> arm) {
    require(conditions_.size() < kMostConditions, "it has a loop whose length varies");
    const size_t firstOwn = cells_.size();
    Cells changed;
    Cells *outer = std::exchange(replaced_, &changed);
    conditions_.push_back(condition);
    spend(terms_.extents()[kLocalX] * terms_.extents()[kLocalY] / 16);
    if (!activeLanes().empty())
      arm();
    conditions_.pop_back();
    replaced_ = outer;
    isGlobal_.resize(cells_.size());
    std::erase_if(changed, [&](auto it) { return it.first >= firstOwn && !isGlobal_[it.first]; });
    for (auto &[cell, value] : changed)
      std::swap(cells_[cell], value);
    return changed;
  }

  // What the condition is for all the active invocations, if they agree.
  std::optional<bool> verdictOn(Id condition) const {
    if (const std::optional<double> known = terms_.numberOf(condition))
      return *known != 0;
    if (!isSameInEveryGroup(condition))
      return std::nullopt;
    const std::vector<Position> lanes = activeLanes();
    const size_t count =
        llvm::count_if(lanes, [&](const Position &at) { return terms_.bitsAt(condition, at); });
    return count % lanes.size() == 0 ? std::optional(count != 0) : std::nullopt;
  }

  void branch(Id condition, llvm::function_ref<void()> onTrue, llvm::function_ref<void()> onFalse) {
    if (const std::optional<bool> verdict = verdictOn(condition))
      return *verdict ? onTrue() : onFalse();
    require(condition != kUnknown, "it branches on something that may change");
    Cells first = tryArm({condition, true}, onTrue), second = tryArm({condition, false}, onFalse);
    for (const auto &[cell, value] : second)
      first.emplace(cell, cells_[cell]);
    for (const auto &[cell, value] : first)
      setCell(cell,
              terms_.select(condition, value, second.emplace(cell, cells_[cell]).first->second));
  }

  void runLoop(const Inst &loop) {
    const auto goOn = [&] {
      runBlock(loop.block(ir::kBody));
      runLoop(loop);
    };
    while (true) {
      spend(1);
      runBlock(loop.block(ir::kHeader));
      const Id condition = valueOf(loop.block(ir::kHeader).yields()[0])[0];
      const std::optional<bool> verdict = verdictOn(condition);
      require(isSameInEveryGroup(condition), "it has a loop whose length varies");
      if (verdict != true)
        return branch(condition, goOn, [] {});
      runBlock(loop.block(ir::kBody));
    }
  }

  void runNest(const Inst &inst) {
    require(inst.nest->params.empty() && inst.nest->results.empty(), "it is already optimised");
    if (inst.is(Op::Loop))
      return runLoop(inst);
    branch(
        valueOf(inst.operand(0))[0], [&] { runBlock(inst.block(ir::kThen)); },
        [&] { runBlock(inst.block(ir::kElse)); });
  }

  void runBlock(ir::Block &block) {
    for (Inst &inst : block)
      inst.nest ? runNest(inst) : define(&inst, compute(inst));
  }

  unsigned imageOf(const Inst &inst) {
    const std::optional<double> image = terms_.numberOf(valueOf(inst.operand(0))[0]);
    require(image && bindings_.images[size_t(*image)].format,
            "it uses an image that is no plain 2D picture");
    return unsigned(image.value_or(0));
  }

  Lookups::Point pointOf(ir::Value *value) {
    const Leaves leaves = valueOf(value);
    return {leaves[0], leaves[1]};
  }

  Leaves lookUp(const Inst &inst) {
    const unsigned image = imageOf(inst);
    const bool hasLevel = inst.operandCount() == (inst.is(Op::ImageSize) ? 2 : 3);
    if (ir::info(inst.op).attr != ir::AttrKind::Texture && hasLevel)
      require(terms_.numberOf(valueOf(inst.operands().back())[0]) == 0, "it reads mipmaps");
    if (inst.is(Op::ImageSize))
      return {terms_.integer(bindings_.images[image].size[0]),
              terms_.integer(bindings_.images[image].size[1])};
    const Lookups::Point at = pointOf(inst.operand(1));
    const Lookups::Point offset = inst.attr & ir::HasOffset
                                      ? pointOf(inst.operands().back())
                                      : Lookups::Point{terms_.integer(0), terms_.integer(0)};
    const Lookups::Texel texel =
        inst.is(Op::TextureSample) ? lookups_.sample(image, at, offset)
        : inst.is(Op::TextureGather)
            ? lookups_.gather(image, at, offset, ir::constantInt(inst.operand(2)).value_or(0) & 3)
            : lookups_.fetch(image, at);
    return {texel.begin(), texel.end()};
  }

  void storeTexel(unsigned image, Lookups::Point at, const Leaves &value) {
    at = lookups_.inside(image, at);
    for (const Condition condition : conditions_) {
      const std::optional<Lookups::Point> confined = terms_.confine(at, condition);
      require(confined.has_value(), "it stores only some of its pixels");
      at = confined.value_or(at);
    }
    stores_.push_back({image, at, {value[0], value[1], value[2], value[3]}});
  }

  void storeOutput(unsigned image) {
    const auto global = llvm::find_if(module_.globals, [&](const ir::Global *it) {
      return it->space == Space::Output && it->name == bindings_.images[image].name;
    });
    require(global != module_.globals.end() && (*global)->valueType()->isScalarOrVector() &&
                bindings_.images[image].format,
            "it has an output that is no plain 2D picture");
    Leaves value = load(valueOf(*global), (*global)->valueType()->leafCount());
    value.resize(4, kUnknown);
    storeTexel(image, {bindings_.pixel(0, terms_), bindings_.pixel(1, terms_)}, value);
  }

  Leaves perComponent(const Inst &inst) {
    llvm::SmallVector<Leaves, 3> operands;
    for (ir::Value *operand : inst.operands())
      operands.push_back(valueOf(operand));
    Leaves result(inst.type()->leafCount(), kUnknown);
    if (operands.back().size() != result.size() || inst.type()->isOpaque())
      return result; // a bitcast that regroups bits
    for (size_t leaf = 0; leaf < result.size(); ++leaf) {
      llvm::SmallVector<Id, 3> scalars;
      for (const Leaves &operand : operands)
        scalars.push_back(operand[operand.size() == 1 ? 0 : leaf]);
      result[leaf] = terms_.apply(inst.op, inst.type()->scalar(), scalars);
    }
    return result;
  }

  Leaves compute(const Inst &inst) {
    if (ir::isElementwise(inst.op) || inst.is(Op::Select) || inst.is(Op::Bitcast))
      return perComponent(inst);
    Leaves result;
    switch (inst.op) {
    case Op::Any:
    case Op::All:
      for (const Id leaf : valueOf(inst.operand(0)))
        result = {result.empty() ? leaf
                                 : terms_.apply(inst.is(Op::Any) ? Op::Or : Op::And, Scalar::Bool,
                                                {result[0], leaf})};
      return result;
    case Op::Construct:
      for (ir::Value *operand : inst.operands())
        result.append(valueOf(operand));
      return result;
    case Op::Extract: {
      const Leaves whole = valueOf(inst.operand(0));
      const Id *first = whole.begin() + firstLeafOf(*inst.operand(0)->type(), inst.attr);
      return {first, first + inst.type()->leafCount()};
    }
    case Op::Swizzle:
      for (unsigned index = 0; index < inst.type()->count(); ++index)
        result.push_back(valueOf(inst.operand(0))[inst.attr >> 4 * index & 15]);
      return result;
    case Op::Var:
      return allocate(valueOf(module_.zero(inst.type()->element())));
    case Op::Access:
      return access(inst);
    case Op::Load:
      return load(valueOf(inst.operand(0)), inst.type()->leafCount());
    case Op::Store:
      store(valueOf(inst.operand(0)), valueOf(inst.operand(1)));
      return {};
    case Op::ImageSize:
    case Op::ImageLoad:
    case Op::TextureFetch:
    case Op::TextureSample:
    case Op::TextureGather:
      return lookUp(inst);
    case Op::ImageStore: {
      const unsigned image = imageOf(inst);
      storeTexel(image, pointOf(inst.operand(1)), valueOf(inst.operand(2)));
      return {};
    }
    case Op::Barrier: // the invocations are in step already
    case Op::MemoryBarrier:
    case Op::Yield:
    case Op::Return:
      return {};
    default:
      throw Mismatch{"it uses '" + std::string(ir::info(inst.op).mnemonic) + "'"};
    }
  }

  ir::Module &module_;
  const Bindings &bindings_;
  Terms &terms_;
  Lookups lookups_;
  llvm::DenseMap<ir::Value *, std::pair<size_t, size_t>> values_; // ranges of `leaves_`
  std::vector<Id> leaves_;
  std::vector<Id> cells_; // the scalars of every variable that is not shared
  std::vector<bool> isGlobal_;
  Cells *replaced_ = nullptr; // what the cells that the current arm has set held before it
  std::vector<Terms::Held> shared_;
  std::vector<Condition> conditions_; // under which the current instruction runs
  std::vector<Store> stores_;
  uint64_t work_ = 0;
};

} // namespace

std::unique_ptr<ir::Module> moduleToTrace(const KnownStage &stage,
                                          llvm::function_ref<bool(ir::Module &)> isWanted) {
  ir::ParseResult parsed = ir::parse(stage.ir);
  if (!parsed.module)
    throw ir::LimitError(parsed.error);
  if (!isWanted(*parsed.module))
    return nullptr;
  ir::inlineCalls(*parsed.module, [](const ir::Function &) { return true; });
  ir::lowerJumps(*parsed.module, *parsed.module->entry());
  return std::move(parsed.module);
}

Trace trace(ir::Module &module, const Bindings &bindings, Terms &terms) {
  return Tracer(module, bindings, terms).run();
}

} // namespace glslcl::opencl::conv
