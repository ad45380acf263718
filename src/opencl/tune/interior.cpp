#include "opencl/tune/interior.h"

#include "glsl/ir/evaluate.h"
#include "glsl/ir/expr.h"
#include "glsl/ir/passes/analysis.h"
#include "glsl/ir/passes/clone.h"
#include "glsl/ir/passes/passes.h"
#include "opencl/tune/combine.h"
#include "opencl/tune/linear.h"
#include "opencl/tune/ranges.h"

namespace glslcl::opencl {

using namespace ir;

namespace {

// The sizes that guesses assume when the host has not promised any.
constexpr uint32_t kTypicalSide = 4096, kTypicalBufferBytes = 1 << 30;
constexpr unsigned kMaxConditions = 48, kRounds = 3;

// The parameter words that the host fills from descriptors, rather than from the user's uniforms.
struct DescriptorWords {
  explicit DescriptorWords(const Interface &interface) {
    for (unsigned axis = 0; axis < 3; ++axis)
      typical[offsetof(LaunchDescriptor, extent) + 4 * size_t{axis}] = kTypicalSide;
    for (const Resource &resource : interface.resources) {
      uint32_t at = resource.descriptor;
      if (resource.kind == ResourceKind::UniformBlock ||
          resource.kind == ResourceKind::StorageBlock) {
        typical[at + offsetof(BufferDescriptor, offset)] = 0;
        typical[at + offsetof(BufferDescriptor, size)] = kTypicalBufferBytes;
        aligned.insert(at + offsetof(BufferDescriptor, offset));
      } else if (resource.kind == ResourceKind::Image || resource.kind == ResourceKind::Sampler ||
                 resource.kind == ResourceKind::Texture || resource.kind == ResourceKind::Output) {
        for (size_t side : {offsetof(ImageDescriptor, width), offsetof(ImageDescriptor, height),
                            offsetof(ImageDescriptor, depth)})
          typical[at + side] = kTypicalSide;
        for (size_t step : {offsetof(ImageDescriptor, offset), offsetof(ImageDescriptor, rowPitch),
                            offsetof(ImageDescriptor, slicePitch)})
          aligned.insert(at + step);
      }
    }
  }

  llvm::DenseMap<uint64_t, uint32_t> typical;
  llvm::DenseSet<uint64_t> aligned; // usually multiples of kWideAccessBytes
};

class InteriorFinder {
public:
  InteriorFinder(const Lowering &lowering, const Plan &plan)
      : lowering_(lowering), module_(lowering.module), lanes_{plan.lanes.x, plan.lanes.y, 1},
        onlyAlongRows_(plan.lanes.vectors && plan.lanes.y == 1), words_(lowering.interface),
        ranges_(lowering, false), code_(define("interior", module_.types.voidType())),
        test_(define("is_interior", module_.types.boolean())), testBuilder_(module_, *test_->body),
        verdict_(testBuilder_, module_.boolean(true)) {}

  Interior run(Function &general, bool alignRows) {
    Builder builder(module_, *code_->body);
    Cloner(builder).copy(*general.body);
    // Each round may remove branches, which lets the next see through their results.
    for (unsigned round = 0; round < kRounds && (round == 0 || std::exchange(assumed_, false));
         ++round) {
      ranges_.refine(*code_->body);
      visit(*code_->body);
      simplify(module_, *code_);
      removeDeadCode(module_, *code_);
    }
    if (alignRows)
      assumeAlignedRows();
    for (const Linear &condition : conditions_)
      verdict_ = verdict_ & holdsInEveryLane(condition);
    testBuilder_.jump(Op::Return, {verdict_});
    return {code_, test_};
  }

private:
  // A value that can be computed before a block of invocations starts, and so in the test.
  struct Fixed {
    Value *inTest;     // its copy in the test
    Constant *typical; // null if it cannot be told
    bool fromUniform;  // the user chooses it, so `typical` is a poor guess
  };

  Function *define(llvm::StringRef name, const Type *result) {
    Function *function = module_.addFunction(name, result, {});
    function->body = module_.newBlock();
    return function;
  }

  std::optional<uint64_t> parameterRead(Inst &inst) const {
    if (!inst.is(Op::Read) || RawAccess(inst).memory() != lowering_.memories.parameters ||
        !llvm::all_of(inst.operands().drop_front(), [](Value *v) { return isa<Constant>(v); }))
      return std::nullopt;
    return *constantInt(RawAccess(inst).row()) +
           *constantInt(RawAccess(inst).index()) * bytesOf(inst.type()->scalar());
  }

  bool isFixed(Value *value) const { return isa<Constant>(value) || fixed_.count(value); }

  void noteIfFixed(Inst &inst) {
    if (fixed_.count(&inst))
      return;
    Fixed own{};
    Values operands(inst.operands().begin(), inst.operands().end()), typicals = operands;
    if (std::optional<uint64_t> offset = parameterRead(inst)) {
      own.typical = module_.scalarBits(inst.type(), words_.typical.lookup(*offset));
      own.fromUniform = !words_.typical.count(*offset);
    } else if (inst.is(Op::GlobalId)) {
      own.typical = module_.u32(0);
    } else if (info(inst.op).effect == Effect::Pure && !operands.empty() &&
               llvm::all_of(operands, [&](Value *operand) {
                 return isFixed(operand) && !spansLanes(operand);
               })) {
      for (auto [operand, typical] : llvm::zip(operands, typicals))
        if (auto known = fixed_.find(operand); known != fixed_.end()) {
          own.fromUniform |= known->second.fromUniform;
          typical = known->second.typical;
          operand = known->second.inTest;
        }
      own.typical = evaluate(module_, inst.op, inst.type(), typicals, inst.attr);
    }
    if (!own.typical)
      return;
    own.inTest = testBuilder_.emit(inst.op, inst.type(), operands, inst.attr);
    fixed_[&inst] = own;
  }

  static std::optional<unsigned> axisOf(Value *value) {
    Inst *id = match(value, Op::GlobalId);
    return id ? std::optional<unsigned>(id->attr) : std::nullopt;
  }
  bool spansLanes(Value *value) const { return lanes_[axisOf(value).value_or(2)] > 1; }

  void visit(Block &block) {
    for (Inst &inst : llvm::make_early_inc_range(block)) {
      if (inst.is(Op::Loop)) {
        visitLoop(inst);
      } else if (inst.nest) {
        for (Block *inner : inst.blocks())
          visit(*inner);
      } else if (Value *outcome = assumeOutcome(inst)) {
        inst.replaceAndRemove(outcome);
        assumed_ = true;
      } else {
        forms_.add(inst);
        noteIfFixed(inst);
      }
    }
  }

  void visitLoop(Inst &loop) {
    visit(loop.block(kHeader));
    std::optional<Induction> induction = inductionOf(loop);
    auto isSteady = [&](Value *value) { return isFixed(value) && !spansLanes(value); };
    bool bounded = induction && isWord(induction->counter) && isSteady(induction->first) &&
                   isSteady(induction->bound);
    if (bounded)
      counters_[induction->counter] = *induction;
    visit(loop.block(kBody));
    if (bounded)
      counters_.erase(induction->counter);
  }

  // One side of a comparison. `near` and `far` are its typical values at 1/8 and 7/8 of the extent,
  // and it `moves` if it depends on the invocation's id.
  struct Side {
    Linear form;
    bool moves = false, movesInRow = false, fromUniform = false;
    int64_t near = 0, far = 0;
  };

  std::optional<Side> sideOf(Value *value) const {
    Side side{forms_[value]};
    side.near = side.far = side.form.constant;
    for (auto [term, factor] : side.form.terms) {
      if (counters_.count(term))
        continue;
      if (!fixed_.count(term))
        return std::nullopt;
      int64_t near = int32_t(fixed_.lookup(term).typical->bits()), far = near;
      side.fromUniform |= fixed_.lookup(term).fromUniform;
      if (std::optional<unsigned> axis = axisOf(term)) {
        int64_t extent = knownExtent(lowering_.options, *axis).value_or(kTypicalSide);
        near = extent / 8;
        far = extent * 7 / 8;
        side.moves = true;
        side.movesInRow |= axis == 0U;
      }
      side.near += near * factor;
      side.far += far * factor;
    }
    return side;
  }

  // Whether a < b (or a <= b) will hold nearly everywhere, or fail nearly everywhere.
  std::optional<bool> guessLess(Inst &inst, const Side &a, const Side &b) const {
    bool isClamp = inst.is(Op::Min) || inst.is(Op::Max),
         isSigned = inst.operand(0)->type()->isSigned();
    // Exactly one side must depend on the id. If the lanes are a single vector, it must depend on
    // x: a clamp of y is computed once for all lanes, so removing it is not worth a slower top
    // edge.
    if (a.moves == b.moves || (onlyAlongRows_ && !a.movesInRow && !b.movesInRow))
      return std::nullopt;
    // A uniform's value cannot be guessed. A clamp to it is still assumed to change nothing.
    if ((a.moves ? b : a).fromUniform)
      return isClamp ? std::optional(a.moves == inst.is(Op::Min)) : std::nullopt;
    if (!isSigned && std::min(a.near, b.near) < 0)
      return std::nullopt;
    int64_t slack = inst.is(Op::Le);
    bool near = a.near < b.near + slack, far = a.far < b.far + slack;
    // If an image's size is unknown, assume that accesses to it are within bounds.
    bool isBoundsCheck = inst.is(Op::Lt) && !isSigned && near && !b.form.terms.empty();
    return near == far || isBoundsCheck ? std::optional(near) : std::nullopt;
  }

  Value *assumeOutcome(Inst &inst) {
    bool isClamp = inst.is(Op::Min) || inst.is(Op::Max);
    if ((!isClamp && info(inst.op).rule != Rule::Compare) || !isWord(inst.operand(0)) ||
        conditions_.size() > kMaxConditions)
      return nullptr;
    std::optional<Side> a = sideOf(inst.operand(0)), b = sideOf(inst.operand(1));
    std::optional<bool> less = a && b ? guessLess(inst, *a, *b) : std::nullopt;
    if (!less)
      return nullptr;
    bool strict = inst.is(Op::Eq) || inst.is(Op::Ne) || inst.is(*less ? Op::Lt : Op::Le);
    const Linear &low = (*less ? a : b)->form, &high = (*less ? b : a)->form;
    bool isSigned = inst.operand(0)->type()->isSigned();
    // Require the guessed order, and that neither side overflows. The 32-bit values then compare as
    // the exact sums do.
    require(high.plus(low, -1).plus(-strict));
    require(low.plus(isSigned ? -int64_t{INT32_MIN} : 0));
    require(Linear{{}, isSigned ? INT32_MAX : UINT32_MAX}.plus(high, -1));
    if (isClamp)
      return inst.operand(*less == inst.is(Op::Min) ? 0 : 1);
    return module_.boolean(inst.is(Op::Ne) || (*less && !inst.is(Op::Eq)));
  }

  // Replaces each loop counter by the value that makes `form` smallest. Also requires that the
  // counter cannot wrap, since only then does it stay within its bounds.
  Linear withoutCounters(const Linear &form) {
    Linear result{{}, form.constant};
    for (auto [term, factor] : form.terms) {
      auto counter = counters_.find(term);
      if (counter == counters_.end()) {
        result = result.plus({{{term, 1}}}, factor);
        continue;
      }
      Induction loop = counter->second;
      Linear first = LinearForms()[loop.first], bound = LinearForms()[loop.bound];
      require(Linear{{}, INT32_MAX - loop.step}.plus(bound, -1));
      if (!term->type()->isSigned()) {
        require(first);
        require(bound);
      }
      result = result.plus(factor > 0 ? first : bound.plus(-!loop.inclusive), factor);
    }
    return result;
  }

  // Notes that `form >= 0` must hold in every lane.
  void require(const Linear &form) {
    Linear condition = withoutCounters(form);
    int64_t lowest = condition.constant;
    for (auto [term, factor] : condition.terms)
      lowest += factor * (factor > 0 ? ranges_.asSigned(term).low : ranges_.asSigned(term).high);
    if (lowest >= 0)
      return;
    for (Linear &known : conditions_)
      if (known.hasSameTerms(condition)) {
        known.constant = std::min(known.constant, condition.constant);
        return;
      }
    conditions_.push_back(std::move(condition));
  }

  // Some devices have no 64-bit integers, so the sum must fit an int. A term that is too large for
  // that fails the test, and so leaves its block to the general code.
  Expr holdsInEveryLane(const Linear &form) {
    constexpr int64_t kRoomOfTerms = 1 << 30, kRoomOfConstant = 1 << 29;
    int64_t constant = form.constant;
    for (auto [term, factor] : form.terms)
      constant += std::min<int64_t>(factor, 0) * (lanes_[axisOf(term).value_or(2)] - 1);
    Expr fits(testBuilder_, module_.boolean(constant >= -kRoomOfConstant));
    Expr sum(testBuilder_, module_.i32(int32_t(std::min(constant, kRoomOfConstant))));
    for (auto [term, factor] : form.terms) {
      const auto most =
          int64_t(std::bit_floor(kRoomOfTerms / form.terms.size() / std::abs(factor)));
      const Expr value = sum.with(fixed_[term].inTest).to(Scalar::Int);
      if (const Interval range = ranges_.asSigned(term); range.low < -most || range.high > most)
        fits = fits & ((value + most).as(Scalar::Uint) <= 2 * most);
      sum = sum + value * factor;
    }
    return fits & (sum >= 0);
  }

  // Makes the test check that offsets and pitches are aligned. The interior code then masks off
  // their low bits, which changes nothing but shows later passes that they are aligned.
  void assumeAlignedRows() {
    walk(*code_->body, [&](Inst &inst) {
      std::optional<uint64_t> offset = parameterRead(inst);
      if (!offset || !words_.aligned.contains(*offset) || !isWord(&inst))
        return;
      Expr word(testBuilder_, testBuilder_.insert(Op::Read, inst.type(), inst.operands()));
      verdict_ = verdict_ & equal(word & (kWideAccessBytes - 1), 0);
      Builder builder(module_, inst);
      inst.replaceAndRemove(Expr(builder, builder.insert(Op::Read, inst.type(), inst.operands())) &
                            -kWideAccessBytes);
    });
  }

  const Lowering &lowering_;
  Module &module_;
  std::array<unsigned, 3> lanes_;
  bool onlyAlongRows_;
  DescriptorWords words_;
  Ranges ranges_;
  LinearForms forms_;
  Function *code_, *test_;
  Builder testBuilder_;
  Expr verdict_;
  llvm::DenseMap<Value *, Fixed> fixed_;
  llvm::DenseMap<Value *, Induction> counters_; // the counters of the enclosing loops
  std::vector<Linear> conditions_;
  bool assumed_ = false;
};

} // namespace

Interior findInterior(const Lowering &lowering, Function &general, const Plan &plan) {
  return InteriorFinder(lowering, plan).run(general, lowering.options.target == Target::Gpu);
}

} // namespace glslcl::opencl
