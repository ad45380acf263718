#include "glsl/ir/evaluate.h"

#include "glsl/ir/pinned.h"

#include <llvm/ADT/APInt.h>
#include <llvm/Support/MathExtras.h>

#include <bit>
#include <cmath>

namespace glslcl::ir {
namespace {

// Computed in double and rounded once, which is exact for float + - * / and sqrt.
double floatResult(Op op, double a, double b, double c) {
  // clang-format off
  switch (op) {
  case Op::Add:       return a + b;
  case Op::Sub:       return a - b;
  case Op::Mul:       return a * b;
  case Op::Div:       return a / b;
  case Op::Neg:       return -a;
  case Op::Abs:       return std::fabs(a);
  case Op::Min:       return std::fmin(a, b);
  case Op::Max:       return std::fmax(a, b);
  case Op::Floor:     return std::floor(a);
  case Op::Ceil:      return std::ceil(a);
  case Op::Trunc:     return std::trunc(a);
  case Op::RoundEven: return std::nearbyint(a);
  case Op::Sqrt:      return std::sqrt(a);
  case Op::Rsqrt:     return 1 / std::sqrt(a);
  case Op::Exp:       return std::exp(a);
  case Op::Log:       return std::log(a);
  case Op::Exp2:      return std::exp2(a);
  case Op::Log2:      return std::log2(a);
  case Op::Pow:       return std::pow(a, b);
  case Op::Sin:       return std::sin(a);
  case Op::Cos:       return std::cos(a);
  case Op::Tan:       return std::tan(a);
  case Op::Asin:      return std::asin(a);
  case Op::Acos:      return std::acos(a);
  case Op::Atan:      return std::atan(a);
  case Op::Atan2:     return std::atan2(a, b);
  case Op::Sinh:      return std::sinh(a);
  case Op::Cosh:      return std::cosh(a);
  case Op::Tanh:      return std::tanh(a);
  case Op::Asinh:     return std::asinh(a);
  case Op::Acosh:     return std::acosh(a);
  case Op::Atanh:     return std::atanh(a);
  default:            return std::fma(a, b, c);
  }
  // clang-format on
}

bool isLess(const Constant &a, const Constant &b) {
  if (a.type()->isFloating())
    return a.asDouble() < b.asDouble();
  return a.type()->isSigned() ? a.asInt() < b.asInt() : a.bits() < b.bits();
}

// MinGW's fmaf rounds twice. The product is exact in a double, and a sum that is rounded to an odd
// last bit can be rounded again without harm (Boldo and Melquiond, 2008).
float fusedInFloats(double a, double b, double c) {
  const double product = a * b, sum = product + c, part = sum - product;
  const double lost = (product - (sum - part)) + (c - part);
  if (lost == 0 || !std::isfinite(sum) || std::bit_cast<uint64_t>(sum) & 1)
    return float(sum);
  return float(std::nextafter(sum, lost > 0 ? HUGE_VAL : -HUGE_VAL));
}

uint64_t divideInts(Op op, const Constant &a, const Constant &b) {
  if (b.isZero())
    return op == Op::Div ? a.bits() : 0;
  if (!a.type()->isSigned())
    return op == Op::Div ? a.bits() / b.bits() : a.bits() % b.bits();
  if (b.asInt() == -1)
    return op == Op::Div ? -a.bits() : 0;
  return op == Op::Div ? a.asInt() / b.asInt() : a.asInt() % b.asInt();
}

uint64_t intResult(Op op, const Constant &a, const Constant &b) {
  unsigned width = 8 * bytesOf(a.type()->scalar());
  bool isSigned = a.type()->isSigned();
  auto wide = [&](const Constant &value) {
    return llvm::APInt(128, isSigned ? value.asInt() : value.bits(), isSigned);
  };
  uint64_t x = a.bits(), y = b.bits();
  // clang-format off
  switch (op) {
  case Op::Add:      return x + y;
  case Op::Sub:      return x - y;
  case Op::Mul:      return x * y;
  case Op::Neg:      return -x;
  case Op::Abs:      return isSigned && a.asInt() < 0 ? -x : x;
  case Op::Min:      return isLess(a, b) ? x : y;
  case Op::Max:      return isLess(a, b) ? y : x;
  case Op::Shl:      return x << y % width;
  case Op::Shr:      return isSigned ? a.asInt() >> y % width : x >> y % width;
  case Op::MulHigh:  return (wide(a) * wide(b)).extractBitsAsZExtValue(width, width);
  case Op::Clz:      return std::countl_zero(x) - (64 - width);
  case Op::Popcount: return std::popcount(x);
  case Op::And:      return x & y;
  case Op::Or:       return x | y;
  case Op::Xor:      return x ^ y;
  case Op::Not:      return a.type()->isBool() ? !x : ~x;
  default:           return divideInts(op, a, b);
  }
  // clang-format on
}

uint64_t dotOfBytes(Op op, uint64_t a, uint64_t b) {
  const auto low = [](uint64_t word, bool isSigned) -> int {
    return isSigned ? int8_t(word) : uint8_t(word);
  };
  int sum = 0;
  for (unsigned shift = 0; shift < 32; shift += 8)
    sum += low(a >> shift, op != Op::DotUU) * low(b >> shift, op == Op::DotSS);
  return sum;
}

bool compareScalars(Op op, const Constant &a, const Constant &b) {
  bool equal = a.type()->isFloating() ? a.asDouble() == b.asDouble() : a.bits() == b.bits();
  if (op == Op::Eq || op == Op::Ne)
    return equal == (op == Op::Eq);
  return isLess(a, b) || (op == Op::Le && equal);
}

uint64_t saturateToInt(double value, const Type *type) {
  unsigned magnitude = 8 * bytesOf(type->scalar()) - type->isSigned();
  double limit = std::ldexp(1.0, magnitude);
  if (value >= limit)
    return llvm::maskTrailingOnes<uint64_t>(magnitude);
  if (value > 0)
    return static_cast<uint64_t>(value);
  return value < 0 && type->isSigned() ? static_cast<int64_t>(std::max(value, -limit)) : 0;
}

uint64_t convertScalar(Op op, const Type *type, const Constant &a) {
  if (op == Op::HalfToFloat)
    return encodeReal(type->scalar(), decodeHalf(a.bits()));
  if (op == Op::FloatToHalf)
    return encodeHalf(a.asDouble());
  double value = op == Op::RoundToInt ? std::nearbyint(a.asDouble()) : a.asDouble();
  if (type->isBool())
    return value != 0;
  if (type->isFloating())
    return encodeReal(type->scalar(), value);
  return a.type()->isFloating() ? saturateToInt(value, type) : a.asInt();
}

Constant *componentOf(Module &module, Constant *value, unsigned index) {
  return value->type()->isVector() ? module.element(value, index) : value;
}

Constant *fromComponents(Module &module, const Type *type,
                         llvm::function_ref<Constant *(const Type *, unsigned)> component) {
  if (!type->isVector())
    return component(type, 0);
  llvm::SmallVector<Constant *> components;
  for (unsigned i = 0; i < type->count(); ++i)
    components.push_back(component(type->element(), i));
  return module.composite(type, components);
}

Constant *reinterpretBits(Module &module, const Type *type, Constant *value) {
  // An opaque handle is not folded, because lowering looks for the instruction that makes it.
  if (type->isOpaque() || value->type()->isOpaque())
    return nullptr;
  unsigned from = bytesOf(value->type()->scalar()), to = bytesOf(type->scalar());
  return fromComponents(module, type, [&](const Type *scalar, unsigned i) {
    uint64_t bits = 0;
    for (unsigned k = 0; k < to; ++k) {
      unsigned byte = i * to + k;
      bits |= (componentOf(module, value, byte / from)->bits() >> byte % from * 8 & 255) << 8 * k;
    }
    return module.scalarBits(scalar, bits);
  });
}

} // namespace

uint64_t evaluateBits(Op op, const Type *type, llvm::ArrayRef<const Constant *> operands) {
  const Constant &a = *operands.front(), &b = *operands[operands.size() > 1], &c = *operands.back();
  if (op == Op::Select)
    return (a.isZero() ? c : b).bits();
  if (op == Op::Bitcast)
    return a.bits();
  if (info(op).rule == Rule::Conversion)
    return convertScalar(op, type, a);
  if (info(op).rule == Rule::Compare)
    return compareScalars(op, a, b);
  if (kDotOps.has(op))
    return dotOfBytes(op, a.bits(), b.bits()) + c.bits();
  if (!type->isFloating())
    return intResult(op, a, b);
  if (op == Op::Fma && type->scalar() == Scalar::Float) // rounding twice would differ
    return encodeReal(Scalar::Float, fusedInFloats(a.asDouble(), b.asDouble(), c.asDouble()));
  return encodeReal(type->scalar(), floatResult(op, a.asDouble(), b.asDouble(), c.asDouble()));
}

uint32_t withoutSubnormal(uint32_t floatBits) {
  constexpr uint32_t kExponent = 0x7f800000, kSign = 0x80000000;
  return floatBits & kExponent ? floatBits : floatBits & kSign;
}

Constant *evaluate(Module &module, Op op, const Type *type, llvm::ArrayRef<Value *> operands,
                   uint64_t attr) {
  if (!llvm::all_of(operands, [](Value *operand) { return isa<Constant>(operand); }) ||
      isLeftToDevice(op, attr))
    return nullptr;
  llvm::SmallVector<Constant *> in;
  for (Value *operand : operands)
    in.push_back(cast<Constant>(operand));

  if (op == Op::Select && in[0]->type()->isScalar())
    return in[in[0]->isZero() ? 2 : 1];
  if (isElementwise(op) || op == Op::Select)
    return fromComponents(module, type, [&](const Type *scalar, unsigned i) {
      llvm::SmallVector<const Constant *> components;
      for (Constant *operand : in)
        components.push_back(componentOf(module, operand, i));
      const uint64_t bits = evaluateBits(op, scalar, components);
      const bool flushes = mayRound(op) && (attr & IsPinned) && scalar->scalar() == Scalar::Float;
      return module.scalarBits(scalar, flushes ? withoutSubnormal(bits) : bits);
    });
  switch (op) {
  case Op::Bitcast:
    return reinterpretBits(module, type, in[0]);
  case Op::Derivative:
    return module.zero(type);
  case Op::Any:
    return module.boolean(!in[0]->isZero());
  case Op::All:
    return module.boolean(in[0] == module.integer(in[0]->type(), 1));
  case Op::Construct:
    return module.composite(type, in);
  case Op::Extract:
    return module.element(in[0], attr);
  case Op::Swizzle:
    return fromComponents(module, type, [&](const Type *, unsigned i) {
      return module.element(in[0], attr >> 4 * i & 15);
    });
  default:
    return nullptr;
  }
}

Constant *evaluateCall(Module &module, const Function &function,
                       llvm::ArrayRef<Value *> arguments) {
  if (function.intrinsic)
    return evaluate(module, function.intrinsic->op, function.type(), arguments,
                    function.intrinsic->attr);
  if (!function.body || !llvm::all_of(arguments, [](Value *v) { return isa<Constant>(v); }))
    return nullptr;
  llvm::DenseMap<Value *, Value *> known;
  for (auto [param, argument] : llvm::zip(function.params, arguments))
    known[param] = argument;
  for (Inst &inst : *function.body) {
    Values operands;
    for (Value *operand : inst.operands())
      operands.push_back(known.count(operand) ? known[operand] : operand);
    if (inst.is(Op::Return))
      return operands.empty() ? nullptr : dyn_cast<Constant>(operands[0]);
    Constant *result = inst.is(Op::Call)
                           ? evaluateCall(module, *cast<Function>(operands[0]),
                                          llvm::ArrayRef<Value *>(operands).drop_front())
                           : evaluate(module, inst.op, inst.type(), operands, inst.attr);
    if (!result)
      return nullptr;
    known[&inst] = result;
  }
  return nullptr;
}

Constant *identityOf(Module &module, Op op, const Type *scalar) {
  const bool isMin = op == Op::Min;
  if (!isMin && op != Op::Max)
    return module.integer(scalar, op == Op::And ? -1 : int{op == Op::Mul});
  if (scalar->isFloating())
    return module.real(scalar, isMin ? INFINITY : -INFINITY);
  const uint64_t highest = UINT64_MAX >> (64 - bitsOf(scalar->scalar()) + scalar->isSigned());
  return module.scalarBits(scalar, isMin ? highest : highest + 1);
}

} // namespace glslcl::ir
