// Atomic counters, atomics on buffer and shared variables, and barriers (GLSL 4.60, sections 8.10,
// 8.11, 8.16 and 8.17).
#include "glsl/builtins/scopes.h"

namespace glslcl::glsl {
namespace {

using ir::AtomicOp;

struct MemoryRow {
  std::string_view name;
  void (*declare)(OverloadSet &, const MemoryRow &);
  ir::Function::Intrinsic intrinsic;
  Availability gate;
  unsigned kinds = kUint;
  ir::Value *(*build)(Body &) = nullptr; // where the stub does more than forward
};

void addMemoryOverload(OverloadSet &set, const MemoryRow &row, const ir::Type *result,
                       llvm::ArrayRef<BuiltinParam> params) {
  set.add(result, params, row.gate, [&row](Body &body) -> ir::Value * {
    return row.build ? row.build(body) : body.forward(row.intrinsic);
  });
}

llvm::SmallVector<BuiltinParam, 3> atomicParams(const MemoryRow &row, BuiltinParam target,
                                                const ir::Type *data) {
  if (row.intrinsic.attr == static_cast<uint64_t>(AtomicOp::CompSwap))
    return {target, {"compare", data}, {"data", data}};
  return {target, {"data", data}};
}

// One row serves 32 and 64 bits, but the wider atomics have extensions of their own.
Availability gateFor(const MemoryRow &row, ir::Scalar scalar) {
  if (scalar == ir::Scalar::Double)
    return since(0, 0, {Extension::EXT_shader_atomic_float});
  return ir::isSized(scalar)
             ? since(0, 0, {Extension::EXT_shader_atomic_int64, Extension::NV_shader_atomic_int64})
             : row.gate;
}

BuiltinParam memoryParam(OverloadSet &set, ir::Scalar scalar) {
  return {"mem", set.types.scalar(scalar), Direction::InOut, BuiltinParam::Memory};
}

void variableAtomic(OverloadSet &set, const MemoryRow &row) {
  for (ir::Scalar scalar : set.scalars(row.kinds)) {
    const ir::Type *type = set.types.scalar(scalar);
    const auto params = atomicParams(row, memoryParam(set, scalar), type);
    set.add(type, params, gateFor(row, scalar),
            [&row](Body &b) { return b.forward(row.intrinsic); });
    addScopedAtomic(set, params, row.intrinsic, gateFor(row, scalar));
  }
}

template <auto add>
void variableAccess(OverloadSet &set, const MemoryRow &row) {
  for (ir::Scalar scalar : set.scalars(row.kinds))
    add(set, memoryParam(set, scalar), ir::Op::Atomic, gateFor(row, scalar));
}

template <auto add>
void scopedBarrier(OverloadSet &set, const MemoryRow & /*row*/) {
  add(set);
}

BuiltinParam counterParam(OverloadSet &set) { return {"c", set.types.named("atomic_uint")}; }
void counterAtomic(OverloadSet &set, const MemoryRow &row) {
  addMemoryOverload(set, row, set.types.u32(),
                    atomicParams(row, counterParam(set), set.types.u32()));
}
void counterStep(OverloadSet &set, const MemoryRow &row) {
  addMemoryOverload(set, row, set.types.u32(), counterParam(set));
}
void barrier(OverloadSet &set, const MemoryRow &row) {
  addMemoryOverload(set, row, set.types.voidType(), {});
}

void onStream(OverloadSet &set, const MemoryRow &row) {
  addMemoryOverload(set, row, set.types.voidType(),
                    BuiltinParam{.name = "stream",
                                 .type = set.types.i32(),
                                 .rule = BuiltinParam::Constant,
                                 .high = limits::kVertexStreams - 1});
}
void question(OverloadSet &set, const MemoryRow &row) {
  addMemoryOverload(set, row, set.types.boolean(), {});
}
template <ir::Op op>
ir::Value *onFirstStream(Body &b) {
  return b.intrinsic({op}, b.resultType(), {b.module.i32(0)});
}

constexpr auto onVariable(AtomicOp kind) { return atomicIntrinsic(ir::Op::Atomic, kind); }
constexpr auto onCounter(AtomicOp kind) { return atomicIntrinsic(ir::Op::CounterAtomic, kind); }
constexpr ir::Function::Intrinsic fence(ir::Scope scope) {
  return {ir::Op::MemoryBarrier, static_cast<uint64_t>(scope)};
}

ir::Expr addToCounter(Body &b, ir::Value *amount) {
  return b.intrinsic(onCounter(AtomicOp::Add), b.resultType(), {b[0], amount});
}
ir::Value *readCounter(Body &b) { return addToCounter(b, b.module.u32(0)); }
ir::Value *incrementCounter(Body &b) { return addToCounter(b, b.module.u32(1)); }
// The one atomic that returns the new value.
ir::Value *decrementCounter(Body &b) { return addToCounter(b, b.module.u32(~0U)) - 1; }
ir::Value *subtractFromCounter(Body &b) { return addToCounter(b, -b[1]); }

constexpr Availability kBufferAtomics =
    since(430, 310, {Extension::ARB_shader_storage_buffer_object, Extension::ARB_compute_shader});
constexpr Availability kFloatAtomics =
    since(0, 0, {Extension::NV_shader_atomic_float, Extension::EXT_shader_atomic_float});
constexpr Availability kCounters = since(420, 310, {Extension::ARB_shader_atomic_counters});
constexpr Availability kCounterOps = since(460);
constexpr Availability kCounterOpsArb = since(0, 0, {Extension::ARB_shader_atomic_counter_ops});
constexpr Availability kFence =
    since(420, 310, {Extension::ARB_shader_image_load_store, Extension::ARB_compute_shader});
constexpr Availability kNamedFences = since(430, 310, {Extension::ARB_compute_shader});
constexpr Availability kGroupBarriers = kNamedFences.in(Stage::Compute);
constexpr Availability kPatchBarrier = Availability{}.in(Stage::TessControl);
constexpr Availability kEmit = Availability{}.in(Stage::Geometry);
constexpr Availability kStreams = since(400, 0, {Extension::ARB_gpu_shader5}).in(Stage::Geometry);
constexpr Availability kDemotion =
    since(0, 0, {Extension::EXT_demote_to_helper_invocation}).in(Stage::Fragment);

// clang-format off
constexpr MemoryRow kMemoryRows[] = {
    {"atomicAdd",      variableAtomic, onVariable(AtomicOp::Add),      kBufferAtomics, kWords | kLongs},
    {"atomicMin",      variableAtomic, onVariable(AtomicOp::Min),      kBufferAtomics, kWords | kLongs},
    {"atomicMax",      variableAtomic, onVariable(AtomicOp::Max),      kBufferAtomics, kWords | kLongs},
    {"atomicAnd",      variableAtomic, onVariable(AtomicOp::And),      kBufferAtomics, kWords | kLongs},
    {"atomicOr",       variableAtomic, onVariable(AtomicOp::Or),       kBufferAtomics, kWords | kLongs},
    {"atomicXor",      variableAtomic, onVariable(AtomicOp::Xor),      kBufferAtomics, kWords | kLongs},
    {"atomicExchange", variableAtomic, onVariable(AtomicOp::Exchange), kBufferAtomics, kWords | kLongs},
    {"atomicCompSwap", variableAtomic, onVariable(AtomicOp::CompSwap), kBufferAtomics, kWords | kLongs},
    {"atomicAdd",      variableAtomic, onVariable(AtomicOp::Add),      kFloatAtomics,  kFloat | kDouble},
    {"atomicExchange", variableAtomic, onVariable(AtomicOp::Exchange), kFloatAtomics,  kFloat | kDouble},
    {"atomicLoad",     variableAccess<addAtomicLoad>,  {},             kMemoryScopes,  kWords | kLongs},
    {"atomicStore",    variableAccess<addAtomicStore>, {},             kMemoryScopes,  kWords | kLongs},
    {"atomicLoad",     variableAccess<addAtomicLoad>,  {},             kFloatAtomics,  kFloat | kDouble},
    {"atomicStore",    variableAccess<addAtomicStore>, {},             kFloatAtomics,  kFloat | kDouble},

    {"atomicCounter",            counterStep,   {}, kCounters,      kUint, readCounter},
    {"atomicCounterIncrement",   counterStep,   {}, kCounters,      kUint, incrementCounter},
    {"atomicCounterDecrement",   counterStep,   {}, kCounters,      kUint, decrementCounter},
    {"atomicCounterSubtract",    counterAtomic, {}, kCounterOps,    kUint, subtractFromCounter},
    {"atomicCounterSubtractARB", counterAtomic, {}, kCounterOpsArb, kUint, subtractFromCounter},
    {"atomicCounterAdd",         counterAtomic, onCounter(AtomicOp::Add),      kCounterOps},
    {"atomicCounterMin",         counterAtomic, onCounter(AtomicOp::Min),      kCounterOps},
    {"atomicCounterMax",         counterAtomic, onCounter(AtomicOp::Max),      kCounterOps},
    {"atomicCounterAnd",         counterAtomic, onCounter(AtomicOp::And),      kCounterOps},
    {"atomicCounterOr",          counterAtomic, onCounter(AtomicOp::Or),       kCounterOps},
    {"atomicCounterXor",         counterAtomic, onCounter(AtomicOp::Xor),      kCounterOps},
    {"atomicCounterExchange",    counterAtomic, onCounter(AtomicOp::Exchange), kCounterOps},
    {"atomicCounterCompSwap",    counterAtomic, onCounter(AtomicOp::CompSwap), kCounterOps},
    {"atomicCounterAddARB",      counterAtomic, onCounter(AtomicOp::Add),      kCounterOpsArb},
    {"atomicCounterMinARB",      counterAtomic, onCounter(AtomicOp::Min),      kCounterOpsArb},
    {"atomicCounterMaxARB",      counterAtomic, onCounter(AtomicOp::Max),      kCounterOpsArb},
    {"atomicCounterAndARB",      counterAtomic, onCounter(AtomicOp::And),      kCounterOpsArb},
    {"atomicCounterOrARB",       counterAtomic, onCounter(AtomicOp::Or),       kCounterOpsArb},
    {"atomicCounterXorARB",      counterAtomic, onCounter(AtomicOp::Xor),      kCounterOpsArb},
    {"atomicCounterExchangeARB", counterAtomic, onCounter(AtomicOp::Exchange), kCounterOpsArb},
    {"atomicCounterCompSwapARB", counterAtomic, onCounter(AtomicOp::CompSwap), kCounterOpsArb},

    {"barrier",                    barrier, {ir::Op::Barrier},        kGroupBarriers},
    {"barrier",                    barrier, {ir::Op::Barrier},        kPatchBarrier},
    {"memoryBarrier",              barrier, fence(ir::Scope::Device), kFence},
    {"memoryBarrierAtomicCounter", barrier, fence(ir::Scope::Device), kNamedFences},
    {"memoryBarrierBuffer",        barrier, fence(ir::Scope::Device), kNamedFences},
    {"memoryBarrierImage",         barrier, fence(ir::Scope::Device), kNamedFences},
    {"memoryBarrierShared",        barrier, fence(ir::Scope::Shared), kGroupBarriers},
    {"groupMemoryBarrier",         barrier, fence(ir::Scope::Group),  kGroupBarriers},
    {"memoryBarrier",              scopedBarrier<addScopedMemoryBarrier>},
    {"controlBarrier",             scopedBarrier<addControlBarrier>},

    {"EmitVertex",          barrier,  {},                     kEmit, kUint, onFirstStream<ir::Op::EmitVertex>},
    {"EndPrimitive",        barrier,  {},                     kEmit, kUint, onFirstStream<ir::Op::EndPrimitive>},
    {"EmitStreamVertex",    onStream, {ir::Op::EmitVertex},   kStreams},
    {"EndStreamPrimitive",  onStream, {ir::Op::EndPrimitive}, kStreams},
    {"helperInvocationEXT", question, {ir::Op::IsHelper},     kDemotion},
};
// clang-format on

void declareMemoryRow(OverloadSet &set, const MemoryRow &row) { row.declare(set, row); }

} // namespace

constinit const Family kMemoryFamily = familyOf<kMemoryRows, declareMemoryRow>();

} // namespace glslcl::glsl
