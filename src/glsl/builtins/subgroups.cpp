// The functions of the GL_KHR_shader_subgroup extensions, in terms of ballots, shuffles and scans.
#include "glsl/builtins/generic.h"

namespace glslcl::glsl {
namespace subgroups {
namespace {

using ir::Combiner;
using ir::Expr;
using ir::Op;
using ir::Scalar;
using namespace generic_types;

Expr query(Body &b, Op op) { return b.expr(b.insert(op, b.types().u32(), {})); }
Expr lane(Body &b) { return query(b, Op::SubgroupLane); }
Expr ballotOf(Body &b, ir::Value *condition) {
  return b.expr(b.insert(Op::Ballot, b.types().u32(), {condition}));
}
Expr highestBit(Expr bits) { return 31 - bits.apply(Op::Clz); }
Expr lowestBit(Expr bits) { return highestBit(bits & -bits); }
Expr firstActive(Body &b) { return lowestBit(ballotOf(b, b.module.boolean(true))); }

Expr fromLane(Body &b, Expr source) {
  return perComponent(b[0], [&](Expr part) {
    return b.expr(b.insert(Op::Shuffle, part.type(), {part, source}));
  });
}

Expr elect(Body &b) {
  const Expr first = firstActive(b);
  return equal(lane(b), first);
}
Expr wait(Body &b) { return b.expr(b.insert(Op::SubgroupBarrier, b.resultType(), {})); }
Expr fence(Body &b) {
  return b.forward({Op::MemoryBarrier, static_cast<uint64_t>(ir::Scope::Group)});
}

Expr all(Body &b) { return equal(ballotOf(b, !b[0]), 0); }
Expr any(Body &b) { return notEqual(ballotOf(b, b[0]), 0); }
Expr broadcastFirst(Body &b) { return fromLane(b, firstActive(b)); }
Expr allEqual(Body &b) { return equal(ballotOf(b, b.any(notEqual(b[0], broadcastFirst(b)))), 0); }

Expr ballot(Body &b) {
  ir::Value *zero = b.module.u32(0);
  return b.expr(b.vector({ballotOf(b, b[0]), zero, zero, zero}));
}
// Only the bits of a ballot that stand for lanes count.
Expr laneBits(Body &b) {
  const Expr lanes = 0xffffffffU >> (32 - query(b, Op::SubgroupSize));
  return b[0][0] & lanes;
}
Expr bitAt(Body &b, Expr index) { return notEqual(b[0][0] >> index & 1, 0); }
Expr inverseBallot(Body &b) { return bitAt(b, lane(b)); }
Expr bitExtract(Body &b) { return bitAt(b, b[1]); }
Expr bitCount(Body &b) { return laneBits(b).apply(Op::Popcount); }
template <unsigned beyond> // 1 counts the bits below this lane's, and 2 its own too
Expr bitCountBelow(Body &b) {
  const Expr below = (beyond << lane(b)) - 1;
  return (b[0][0] & below).apply(Op::Popcount);
}
Expr findLsb(Body &b) { return lowestBit(laneBits(b)); }
Expr findMsb(Body &b) { return highestBit(laneBits(b)); }

Expr shuffle(Body &b) { return fromLane(b, b[1]); }
template <Op op>
Expr shuffleBy(Body &b) {
  return fromLane(b, lane(b).apply(op, b[1]));
}
Expr quadBroadcast(Body &b) { return fromLane(b, (lane(b) & ~3U) | b[1]); }
template <unsigned bits>
Expr quadSwap(Body &b) {
  return fromLane(b, lane(b) ^ bits);
}

// Halves are combined as floats, and rounded once.
Expr combineLanes(Body &b, Op op, Combiner combiner) {
  const Scalar scalar = b[0].type()->scalar();
  return perComponent(
             b[0].to(scalar == Scalar::Half ? Scalar::Float : scalar),
             [&](Expr part) {
               ir::Values operands{part};
               if (op == Op::Reduce)
                 operands.push_back(
                     b.arguments().size() > 1 ? b[1] : b.expr(b.module.u32(ir::kMaxSubgroupSize)));
               return b.expr(b.insert(op, part.type(), operands, static_cast<uint64_t>(combiner)));
             })
      .to(scalar);
}
template <Op op, Combiner combiner>
Expr combine(Body &b) {
  return combineLanes(b, op, combiner);
}

using enum Extension;
constexpr Availability kVote = since(0, 0, {KHR_shader_subgroup_vote});
constexpr Availability kShuffle = since(0, 0, {KHR_shader_subgroup_shuffle});
constexpr Availability kRelative = since(0, 0, {KHR_shader_subgroup_shuffle_relative});
constexpr Availability kArithmetic = since(0, 0, {KHR_shader_subgroup_arithmetic});
constexpr Availability kClustered = since(0, 0, {KHR_shader_subgroup_clustered});
constexpr Availability kQuad = since(0, 0, {KHR_shader_subgroup_quad});

constexpr unsigned kAny = kNumbers | kBool, kBits = kIntegers | kBool;
constexpr GenericType Uvec4{kUint, 4};
constexpr GenericType Cluster{
    kUint, 1, false, "clusterSize", Direction::In, BuiltinParam::PowerOfTwo};
constexpr std::array<GenericType, 4> Value = {Gen("value")}, Condition = {OneBool("value")},
                                     Lanes = {Uvec4("value")}, AtId = {Gen("value"), OneUint("id")},
                                     ByDelta = {Gen("value"), OneUint("delta")};

// clang-format off
#define GLSLCL_COMBINING(NAME, KINDS)                                                                       \
    {"subgroup" #NAME,          KINDS, Gen, Value, combine<Op::Reduce, Combiner::NAME>,        kArithmetic}, \
    {"subgroupInclusive" #NAME, KINDS, Gen, Value, combine<Op::InclusiveScan, Combiner::NAME>, kArithmetic}, \
    {"subgroupExclusive" #NAME, KINDS, Gen, Value, combine<Op::ExclusiveScan, Combiner::NAME>, kArithmetic}, \
    {"subgroupClustered" #NAME, KINDS, Gen, {Gen("value"), Cluster}, combine<Op::Reduce, Combiner::NAME>, kClustered}

constexpr GenericRow kRows[] = {
    {"subgroupElect",               kBool, OneBool, {}, elect, kSubgroups},
    {"subgroupBarrier",             kBool, Nothing, {}, wait,  kSubgroups},
    {"subgroupMemoryBarrier",       kBool, Nothing, {}, fence, kSubgroups},
    {"subgroupMemoryBarrierBuffer", kBool, Nothing, {}, fence, kSubgroups},
    {"subgroupMemoryBarrierImage",  kBool, Nothing, {}, fence, kSubgroups},
    {"subgroupMemoryBarrierShared", kBool, Nothing, {}, fence, kSubgroups.in(Stage::Compute)},

    {"subgroupAll",      kBool, OneBool, Condition, all,      kVote},
    {"subgroupAny",      kBool, OneBool, Condition, any,      kVote},
    {"subgroupAllEqual", kAny,  OneBool, Value,     allEqual, kVote},

    {"subgroupBroadcast",               kAny,  Gen,     AtId,      shuffle,          kBallots},
    {"subgroupBroadcastFirst",          kAny,  Gen,     Value,     broadcastFirst,   kBallots},
    {"subgroupBallot",                  kBool, Uvec4,   Condition, ballot,           kBallots},
    {"subgroupInverseBallot",           kUint, OneBool, Lanes,     inverseBallot,    kBallots},
    {"subgroupBallotBitCount",          kUint, OneUint, Lanes,     bitCount,         kBallots},
    {"subgroupBallotInclusiveBitCount", kUint, OneUint, Lanes,     bitCountBelow<2>, kBallots},
    {"subgroupBallotExclusiveBitCount", kUint, OneUint, Lanes,     bitCountBelow<1>, kBallots},
    {"subgroupBallotFindLSB",           kUint, OneUint, Lanes,     findLsb,          kBallots},
    {"subgroupBallotFindMSB",           kUint, OneUint, Lanes,     findMsb,          kBallots},
    {"subgroupBallotBitExtract",        kUint, OneBool, {Uvec4("value"), OneUint("index")}, bitExtract, kBallots},

    {"subgroupShuffle",     kAny, Gen, AtId,                            shuffle,            kShuffle},
    {"subgroupShuffleXor",  kAny, Gen, {Gen("value"), OneUint("mask")}, shuffleBy<Op::Xor>, kShuffle},
    {"subgroupShuffleUp",   kAny, Gen, ByDelta,                         shuffleBy<Op::Sub>, kRelative},
    {"subgroupShuffleDown", kAny, Gen, ByDelta,                         shuffleBy<Op::Add>, kRelative},

    GLSLCL_COMBINING(Add, kNumbers),
    GLSLCL_COMBINING(Mul, kNumbers),
    GLSLCL_COMBINING(Min, kNumbers),
    GLSLCL_COMBINING(Max, kNumbers),
    GLSLCL_COMBINING(And, kBits),
    GLSLCL_COMBINING(Or,  kBits),
    GLSLCL_COMBINING(Xor, kBits),

    {"subgroupQuadBroadcast",      kAny, Gen, AtId,  quadBroadcast, kQuad},
    {"subgroupQuadSwapHorizontal", kAny, Gen, Value, quadSwap<1>,   kQuad},
    {"subgroupQuadSwapVertical",   kAny, Gen, Value, quadSwap<2>,   kQuad},
    {"subgroupQuadSwapDiagonal",   kAny, Gen, Value, quadSwap<3>,   kQuad},
};
#undef GLSLCL_COMBINING
// clang-format on

Extension extendedTypesFor(Scalar scalar) {
  if (scalar == Scalar::Half)
    return EXT_shader_subgroup_extended_types_float16;
  return ir::bytesOf(scalar) == 1   ? EXT_shader_subgroup_extended_types_int8
         : ir::bytesOf(scalar) == 2 ? EXT_shader_subgroup_extended_types_int16
                                    : EXT_shader_subgroup_extended_types_int64;
}

void declareRow(OverloadSet &set, const GenericRow &row) {
  declareGenericRow(set, row);
  for (Overload *overload : set.overloads) {
    overload->isConstant = false;
    if (!overload->params.empty())
      if (const Scalar scalar = overload->params[0].type->scalar(); ir::isSized(scalar))
        overload->gates.push_back(since(0, 0, {extendedTypesFor(scalar)}));
  }
}

} // namespace
} // namespace subgroups

constinit const Family kSubgroupFamily = familyOf<subgroups::kRows, subgroups::declareRow>();

} // namespace glslcl::glsl
