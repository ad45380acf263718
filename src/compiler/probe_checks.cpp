// The probes of --check: indices, texel coordinates, stored floats and barriers.
#include "compiler/probe_writer.h"

#include "glsl/ir/passes/analysis.h"
#include "glsl/ir/passes/passes.h"

#include <llvm/ADT/MapVector.h>

#include <cmath>

namespace glslcl::compiler {
namespace {

using ir::Expr;
using ir::Inst;
using ir::Op;
using ir::Scalar;
using ir::Type;
using ir::Value;

constexpr uint64_t kMostCheckedLeaves = 1024;

// Calls of these functions are inlined, so that a failed access is reported at the user's call.
bool hidesAnAccess(const ir::Function &callee) {
  auto isReference = [](ir::Param *param) {
    return param->type()->is(Type::Pointer) || param->type()->isOpaque();
  };
  return callee.isBuiltin && !glsl::formatOf(callee) &&
         (callee.type()->is(Type::Void) || llvm::any_of(callee.params, isReference));
}

// The innermost variable or member that a pointer or a handle comes from.
std::string variableNameOf(Value *value) {
  auto *inst = llvm::dyn_cast<Inst>(value);
  if (!inst || inst->operandCount() == 0)
    return value->name.str();
  const Type *whole = inst->is(Op::Access) ? inst->operand(0)->type()->element() : nullptr;
  if (whole && whole->is(Type::Struct))
    return whole->fields()[*ir::constantInt(inst->operand(1))].name;
  return variableNameOf(inst->operand(0)) + (whole ? "[]" : "");
}

class Checker {
public:
  explicit Checker(ProbeWriter &out) : out_(out), module_(out.module) {}

  void run() {
    ir::inlineCalls(module_, hidesAnAccess);
    std::vector<Inst *> insts;
    ir::walk(module_,
             ir::OpSet{Op::Access, Op::Store, Op::Return, Op::ImageLoad, Op::ImageStore,
                       Op::ImageAtomic, Op::TextureFetch, Op::Barrier},
             [&](Inst &inst) { insts.push_back(&inst); });
    for (Inst *inst : insts) {
      out_.moveBefore(*inst);
      check(*inst);
    }
    wrapMain();
  }

private:
  // The result of checking a value's floats for NaNs and infinities.
  struct Floats {
    Expr hasNan, isBad;
    ir::Values shown; // the components of a vector; of anything larger, the first bad float
  };

  void check(Inst &inst) {
    if (inst.is(Op::Access))
      return checkIndex(inst);
    if (inst.is(Op::Barrier))
      return checkBarrier();
    if (inst.is(Op::Store) || inst.is(Op::Return))
      return checkAssignment(inst);
    checkTexel(inst);
    if (inst.is(Op::ImageStore))
      if (std::optional<Floats> floats = judge(inst.operands().back()))
        report(*floats, recordFor(variableNameOf(inst.operand(0))));
  }

  void checkIndex(Inst &access) {
    Value *whole = access.operand(0), *index = access.operand(1);
    const Type *type = whole->type()->element();
    if (!type->isUnsizedArray() && llvm::isa<ir::Constant>(index))
      return;
    Value *length = type->isUnsizedArray()
                        ? out_.insert(Op::ArrayLength, module_.types.i32(), {whole})
                        : static_cast<Value *>(module_.i32(type->count()));
    Expr record = out_.add({.kind = Probe::Index,
                            .subject = variableNameOf(whole),
                            .arguments = {{index->type()->scalar(), 1}}});
    out_.recordIf(isOutside(index, length), record, {index, length});
  }

  Expr isOutside(Value *index, Value *length) {
    Expr number = out_(index).to(Scalar::Uint);
    return number >= out_(length).to(Scalar::Uint);
  }

  // Returns an image's size along each axis of a texel coordinate. Each face of a cube counts as a
  // layer.
  ir::Values extentOf(Value *handle, Value *level) {
    const ir::ImageShape &shape = handle->type()->shape();
    ir::Values operands{handle};
    if (level)
      operands.push_back(level);
    ir::Values size = out_.elements(out_.insert(
        Op::ImageSize, module_.types.vector(Scalar::Int, shape.sizeComponents()), operands));
    size.resize(3, module_.i32(1));
    if (shape.dim == ir::Dim::Cube)
      size[2] = out_(size[2]) * 6;
    return size;
  }

  void checkTexel(Inst &inst) {
    Value *handle = inst.operand(0), *coordinate = inst.operand(1);
    const ir::ImageShape &shape = handle->type()->shape();
    const bool hasLevel = inst.is(Op::TextureFetch) && shape.hasLevels();
    Value *zero = module_.i32(0), *extra = hasLevel || shape.multisample ? inst.operand(2) : zero;
    Value *extras = module_.i32(1);
    if (hasLevel || shape.multisample)
      extras = out_.insert(hasLevel ? Op::TextureLevels : Op::ImageSamples, zero->type(), {handle});

    ir::Values values = out_.elements(coordinate),
               size = extentOf(handle, hasLevel ? extra : nullptr);
    Expr outside = isOutside(extra, extras);
    for (unsigned axis = 0; axis < values.size(); ++axis)
      outside = outside | isOutside(values[axis], size[axis]);
    // Using a resource that the host left empty on purpose is not a fault.
    Expr isBound = notEqual(out_(extentOf(handle, hasLevel ? zero : nullptr)[0]), 0);
    values.resize(3, zero);
    values.append(size);
    values.append({extra, extras});
    const bool reads = ir::info(inst.op).effect == ir::Effect::Reads;
    Expr record = out_.add({.kind = Probe::Texel,
                            .subject = variableNameOf(handle),
                            .verb = reads ? "read" : "write",
                            .extra = hasLevel ? "level" : "sample",
                            .arguments = {{Scalar::Int, coordinate->type()->count()}}});
    out_.recordIf(outside & isBound, record, values);
  }

  // Empty if the value holds no floats.
  std::optional<Floats> judge(Value *value) {
    const Type *type = value->type(), *inner = type->withoutArrays();
    if ((!inner->isFloating() && !inner->is(Type::Struct)) ||
        type->leafCount() > kMostCheckedLeaves)
      return std::nullopt;
    ir::Values leaves;
    ir::appendLeaves(out_, value, leaves);
    Floats floats{out_(module_.boolean(false)), out_(module_.boolean(false))};
    Value *firstBad = module_.f32(0);
    for (Value *leaf : llvm::reverse(leaves)) {
      if (!leaf->type()->isFloating())
        continue;
      Expr x = out_(leaf), isBad = !(x.apply(Op::Abs) < double{INFINITY});
      floats.hasNan = floats.hasNan | notEqual(x, x);
      floats.isBad = floats.isBad | isBad;
      if (!type->isVector())
        firstBad = select(isBad, x.to(Scalar::Float), firstBad);
    }
    floats.shown =
        type->isVector() ? out_.elements(out_.convert(value, Scalar::Float)) : ir::Values{firstBad};
    return floats;
  }

  Value *variable(ir::Global *&global, llvm::StringRef name) {
    if (!global)
      global = module_.addGlobal(name, module_.types.u32(), ir::Space::Private);
    return global;
  }

  // The user cannot see a dialect's own code, so a fault there is blamed on the latest NaN or
  // infinity in the user's code.
  Expr recordFor(const std::string &name) {
    Expr own = out_.add({.kind = Probe::NotFinite, .subject = name});
    if (out_.isInUsersCode())
      return own;
    Expr latest = out_(out_.load(variable(latestBad_, "latest_bad")));
    return select(equal(latest, 0), own, latest);
  }

  void report(const Floats &floats, Value *record) {
    Value *firstNan = out_.load(variable(firstNan_, "first_nan"));
    Value *firstBad = out_.load(variable(firstBad_, "first_bad"));
    ir::Values values = floats.shown;
    values.resize(4, module_.f32(0));
    values.append({out_.u32(floats.shown.size()), out_.select(floats.hasNan, firstNan, firstBad)});
    out_.recordIf(floats.isBad, record, values);
  }

  void note(Value *pointer, Expr condition, Value *record, bool onlyFirst) {
    Expr old = out_(out_.load(pointer));
    out_.store(pointer, select(onlyFirst ? condition & equal(old, 0) : condition, record, old));
  }

  // A variable may hold a NaN or an infinity for a while, so such an assignment is remembered but
  // not reported. The same goes for a fragment output, which is checked when the shader ends.
  void checkAssignment(Inst &inst) {
    auto *global =
        inst.is(Op::Store) ? llvm::dyn_cast<ir::Global>(ir::rootOf(inst.operand(0))) : nullptr;
    const bool isStored = global && global->space == ir::Space::StorageBlock;
    const bool isOutput =
        global && global->space == ir::Space::Output && module_.shader.stage == ir::Stage::Fragment;
    if (inst.operandCount() == 0 || (!isStored && !isOutput && !out_.isInUsersCode()))
      return;
    Value *value = inst.operands().back();
    std::optional<Floats> floats = judge(value);
    if (!floats || ir::constantInt(floats->isBad) == 0)
      return;
    Expr record = recordFor(isStored || isOutput ? variableNameOf(inst.operand(0)) : "");
    if (isStored)
      return report(*floats, record);
    if (isOutput)
      note(variable(outputRecords_[global], "output_record"), floats->isBad, record, false);
    note(variable(latestBad_, "latest_bad"), floats->isBad, record, false);
    note(variable(firstNan_, "first_nan"), floats->hasNan, record, true);
    if (!llvm::isa<ir::Constant>(value)) // a constant infinity is deliberate
      note(variable(firstBad_, "first_bad"), floats->isBad, record, true);
  }

  void meet() { out_.insert(Op::Barrier, module_.types.voidType(), {}); }

  // The back end synchronises the invocations that do reach a barrier, even if others do not, so
  // they can count themselves.
  void checkBarrier() {
    if (!arrivals_)
      arrivals_ = module_.addGlobal("arrivals", module_.types.u32(), ir::Space::Shared);
    const auto &size = module_.shader.localSize;
    Expr isFirst = equal(out_(out_.increment(arrivals_)), 0);
    meet();
    out_.ifThen(isFirst, [&] {
      Expr arrived = out_(out_.load(arrivals_)), all = out_.u32(size[0] * size[1] * size[2]);
      out_.recordIf(arrived < all, out_.add({.kind = Probe::Barrier}), {arrived, all});
      out_.store(arrivals_, out_.u32(0));
    });
  }

  void wrapMain() {
    ir::Function *shader = module_.entry();
    shader->name = module_.save("checked_main");
    ir::Function *main = module_.addFunction("main", module_.types.voidType(), {});
    out_.moveToEnd(*(main->body = module_.newBlock()));
    if (arrivals_) {
      out_.store(arrivals_, out_.u32(0));
      meet();
    }
    out_.call(shader, {});
    for (auto [output, record] : outputRecords_)
      if (std::optional<Floats> floats = judge(out_.load(output)))
        report(*floats, out_.load(record));
  }

  ProbeWriter &out_;
  ir::Module &module_;
  // Each of these variables holds the record of an assignment, or 0.
  ir::Global *firstNan_ = nullptr, *firstBad_ = nullptr, *latestBad_ = nullptr;
  llvm::MapVector<ir::Global *, ir::Global *> outputRecords_;
  ir::Global *arrivals_ = nullptr;
};

} // namespace

void addChecks(ProbeWriter &writer) { Checker(writer).run(); }

} // namespace glslcl::compiler
