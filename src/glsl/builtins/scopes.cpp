// Every atomic already reaches the whole device, so a scope and semantics only add fences.
#include "glsl/builtins/scopes.h"

namespace glslcl::glsl {
namespace {

using Params = llvm::SmallVector<BuiltinParam, 8>;

BuiltinParam scopeParam(OverloadSet &set, llvm::StringRef name) {
  return {.name = name,
          .type = set.types.i32(),
          .rule = BuiltinParam::Constant,
          .low = kDeviceScope,
          .high = kQueueScope};
}

void appendSemantics(OverloadSet &set, Params &params,
                     std::initializer_list<llvm::StringRef> names) {
  for (llvm::StringRef name : names)
    params.push_back(
        {.name = name, .type = set.types.i32(), .rule = BuiltinParam::Constant, .high = 0xffff});
}

// The memory ordering that the arguments from `first` on ask for. An argument that is not a
// constant is taken to ask for the strongest.
class Ordering {
public:
  Ordering(Body &b, unsigned first)
      : b_(b), scope_(ir::constantInt(b[first]).value_or(kDeviceScope)) {
    for (unsigned i = first + 1; i < b.arguments().size(); i += 2) {
      storage_ |= ir::constantInt(b[i]).value_or(-1);
      semantics_ |= ir::constantInt(b[i + 1]).value_or(-1);
    }
  }

  void fenceFor(unsigned wanted) const {
    if (!(semantics_ & (wanted | kAcquireRelease)) || scope_ == kInvocationScope)
      return;
    const bool leavesGroup =
        (scope_ == kDeviceScope || scope_ == kQueueScope) && storage_ != kSharedStorage;
    b_.intrinsic({ir::Op::MemoryBarrier,
                  static_cast<uint64_t>(leavesGroup ? ir::Scope::Device : ir::Scope::Group)},
                 b_.types().voidType(), {});
  }

private:
  Body &b_;
  int64_t scope_, storage_ = 0, semantics_ = 0;
};

// `zeros` are operands that the atomic takes beyond the parameters.
void addOrdered(OverloadSet &set, const ir::Type *result, llvm::ArrayRef<BuiltinParam> plain,
                ir::Function::Intrinsic meaning, unsigned zeros, Availability gate) {
  Params params(plain.begin(), plain.end());
  params.push_back(scopeParam(set, "scope"));
  if (meaning.attr == static_cast<uint64_t>(ir::AtomicOp::CompSwap) && zeros == 0)
    appendSemantics(set, params, {"storageEqual", "semEqual", "storageUnequal", "semUnequal"});
  else
    appendSemantics(set, params, {"storage", "sem"});
  const ir::Type *data = set.types.scalar(plain[0].type->scalar());
  Overload &overload =
      set.add(result, params, kMemoryScopes, [=, count = plain.size()](Body &b) -> ir::Value * {
        const Ordering ordering(b, count);
        ir::Values operands = b.arguments();
        operands.resize(count);
        operands.append(zeros, b.module.zero(data));
        ordering.fenceFor(kRelease);
        ir::Value *old = b.intrinsic(meaning, data, operands);
        ordering.fenceFor(kAcquire);
        return result == data ? old : b.module.zero(result);
      });
  overload.gates.push_back(gate);
  overload.isExpanded = true;
}

} // namespace

void addScopedAtomic(OverloadSet &set, llvm::ArrayRef<BuiltinParam> params,
                     ir::Function::Intrinsic meaning, Availability gate) {
  addOrdered(set, params.back().type, params, meaning, 0, gate);
}

// Swapping zero for zero changes nothing, and reads the value.
void addAtomicLoad(OverloadSet &set, llvm::ArrayRef<BuiltinParam> place, ir::Op op,
                   Availability gate) {
  Params params(place.begin(), place.end());
  params[0].memory |= ir::ReadOnly;
  addOrdered(set, set.types.scalar(place[0].type->scalar()), params,
             atomicIntrinsic(op, ir::AtomicOp::CompSwap), 2, gate);
}

void addAtomicStore(OverloadSet &set, llvm::ArrayRef<BuiltinParam> place, ir::Op op,
                    Availability gate) {
  Params params(place.begin(), place.end());
  params[0].memory |= ir::WriteOnly;
  params.push_back({"data", set.types.scalar(place[0].type->scalar())});
  addOrdered(set, set.types.voidType(), params, atomicIntrinsic(op, ir::AtomicOp::Exchange), 0,
             gate);
}

void addScopedMemoryBarrier(OverloadSet &set) {
  Params params{scopeParam(set, "memory")};
  appendSemantics(set, params, {"storage", "sem"});
  set.add(set.types.voidType(), params, kMemoryScopes,
          [](Body &b) {
            Ordering(b, 0).fenceFor(kAcquire | kRelease);
            return b.module.zero(b.resultType());
          })
      .isExpanded = true;
}

void addControlBarrier(OverloadSet &set) {
  Params params{scopeParam(set, "execution"), scopeParam(set, "memory")};
  params[0].low = set.stage == Stage::Compute ? kGroupScope : kSubgroupScope;
  params[0].high = kInvocationScope;
  appendSemantics(set, params, {"storage", "sem"});
  set.add(set.types.voidType(), params, kMemoryScopes,
          [widest = params[0].low](Body &b) {
            const Ordering ordering(b, 1);
            const int64_t execution = ir::constantInt(b[0]).value_or(widest);
            ordering.fenceFor(kRelease);
            if (execution != kInvocationScope)
              b.insert(execution == kGroupScope ? ir::Op::Barrier : ir::Op::SubgroupBarrier,
                       b.resultType(), {});
            ordering.fenceFor(kAcquire);
            return b.module.zero(b.resultType());
          })
      .isExpanded = true;
}

} // namespace glslcl::glsl
