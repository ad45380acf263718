// The math bodies against values worked out without them.
#include "fixture.h"
#include "glsl/ir/evaluate.h"

#include <cfloat>
#include <cmath>
#include <numbers>
#include <random>

namespace glslcl::glsl {
namespace {

using Numbers = std::vector<double>; // a double holds every int, uint and float

struct Argument {
  std::string type;
  Numbers numbers; // none for an `out` parameter
};

class Calculator {
public:
  // The result's components, then those of each `out` parameter.
  Numbers call(llvm::StringRef name, const std::vector<Argument> &arguments) {
    llvm::SmallVector<std::string> types;
    for (const Argument &argument : arguments)
      types.push_back(argument.type);
    const Overload *overload = library_.find(name, types);
    if (!overload)
      throw std::runtime_error("no such overload of " + name.str());
    const ir::Function &function = *library_.builtins.define(*overload);

    llvm::SmallVector<ir::Value *> values;
    for (auto [param, argument] : llvm::zip(overload->params, arguments)) {
      llvm::ArrayRef<double> numbers = argument.numbers;
      values.push_back(numbers.empty() ? nullptr : make(param.type, numbers));
    }
    Numbers results;
    if (overload->isConstant)
      flatten(ir::evaluateCall(module_, function, values), results);
    else
      interpret(function, values, results);
    return results;
  }

private:
  ir::Constant *make(const ir::Type *type, llvm::ArrayRef<double> &numbers) {
    if (type->isScalar()) {
      const double number = numbers.front();
      numbers = numbers.drop_front();
      return type->isFloating() ? module_.real(type, number)
                                : module_.integer(type, static_cast<int64_t>(number));
    }
    llvm::SmallVector<ir::Constant *> elements;
    for (unsigned index = 0; index < type->count(); ++index)
      elements.push_back(make(type->element(), numbers));
    return module_.composite(type, elements);
  }

  void flatten(ir::Value *value, Numbers &numbers) {
    const auto *constant = llvm::dyn_cast_or_null<ir::Constant>(value);
    if (!constant)
      throw std::runtime_error("the call does not fold");
    if (constant->type()->isScalar())
      return numbers.push_back(constant->asDouble());
    for (unsigned index = 0; index < constant->type()->count(); ++index)
      flatten(module_.element(constant, index), numbers);
  }

  // For the bodies that store to their `out` parameters.
  void interpret(const ir::Function &function, llvm::ArrayRef<ir::Value *> arguments,
                 Numbers &results) {
    llvm::DenseMap<ir::Value *, ir::Value *> known;
    for (auto [param, argument] : llvm::zip(function.params, arguments))
      known[param] = argument;
    for (ir::Inst &inst : *function.body) {
      ir::Values operands;
      for (ir::Value *operand : inst.operands())
        operands.push_back(known.count(operand) ? known[operand] : operand);
      if (inst.is(ir::Op::Store))
        known[inst.operand(0)] = operands[1];
      else if (inst.is(ir::Op::Return))
        flatten(operands[0], results);
      else
        known[&inst] = ir::evaluate(module_, inst.op, inst.type(), operands, inst.attr);
    }
    for (auto [param, argument] : llvm::zip(function.params, arguments))
      if (!argument)
        flatten(known[param], results);
  }

  Library library_{everything(Stage::Fragment)};
  ir::Module &module_ = library_.module;
};

Argument ofKind(const char *scalar, const char *prefix, const Numbers &numbers) {
  return {numbers.size() == 1 ? scalar : prefix + std::to_string(numbers.size()), numbers};
}
Argument F(const Numbers &numbers) { return ofKind("float", "vec", numbers); }
Argument D(const Numbers &numbers) { return ofKind("double", "dvec", numbers); }
Argument I(const Numbers &numbers) { return ofKind("int", "ivec", numbers); }
Argument U(const Numbers &numbers) { return ofKind("uint", "uvec", numbers); }
Argument B(const Numbers &numbers) { return ofKind("bool", "bvec", numbers); }

struct Case {
  const char *name;
  std::vector<Argument> arguments;
  Numbers expected;
};

void expectValues(const std::vector<Case> &cases, double tolerance = 0) {
  Calculator calculator;
  for (const Case &each : cases)
    EXPECT_THAT(calculator.call(each.name, each.arguments),
                testing::Pointwise(testing::DoubleNear(tolerance), each.expected))
        << each.name << '(' << each.arguments[0].type << ')';
}

constexpr double kPi = std::numbers::pi, kInf = INFINITY;

TEST(MathValues, AnglesAndExponentials) {
  const double ln2 = std::numbers::ln2;
  expectValues({{"radians", {F({180, -90})}, {kPi, -kPi / 2}},
                {"degrees", {F({kPi / 180})}, {1}},
                {"sin", {F({kPi / 6})}, {0.5}},
                {"cos", {F({kPi / 3})}, {0.5}},
                {"tan", {F({kPi / 4})}, {1}},
                {"asin", {F({0.5})}, {kPi / 6}},
                {"acos", {F({0.5})}, {kPi / 3}},
                {"atan", {F({1})}, {kPi / 4}},
                {"atan", {F({1}), F({-1})}, {3 * kPi / 4}},
                {"sinh", {F({ln2})}, {0.75}},
                {"cosh", {F({ln2})}, {1.25}},
                {"tanh", {F({ln2})}, {0.6}},
                {"asinh", {F({0.75})}, {ln2}},
                {"acosh", {F({1.25})}, {ln2}},
                {"atanh", {F({0.6})}, {ln2}},
                {"pow", {F({9, 2}), F({0.5, 3})}, {3, 8}},
                {"exp", {F({ln2})}, {2}},
                {"log", {F({2})}, {ln2}},
                {"exp2", {F({-2})}, {0.25}},
                {"log2", {F({8})}, {3}},
                {"sqrt", {D({6.25})}, {2.5}},
                {"inversesqrt", {F({16})}, {0.25}}},
               1e-6);
}

TEST(MathValues, CommonFunctions) {
  expectValues({{"abs", {I({-3, 4})}, {3, 4}},
                {"sign", {F({-0.5, 0, 7})}, {-1, 0, 1}},
                {"sign", {I({-9, 0, 7})}, {-1, 0, 1}},
                {"floor", {F({-1.5, 1.5})}, {-2, 1}},
                {"ceil", {F({-1.5, 1.5})}, {-1, 2}},
                {"trunc", {D({-1.5, 1.5})}, {-1, 1}},
                {"roundEven", {F({2.5, 3.5, -0.75})}, {2, 4, -1}},
                {"fract", {F({-0.25, 3.5})}, {0.75, 0.5}},
                {"mod", {F({-1, 5.5}), F({3})}, {2, 2.5}},
                {"modf", {F({-2.25, kInf}), {"vec2"}}, {-0.25, 0, -2, kInf}},
                {"min", {U({0xffffffff, 1}), U({2})}, {2, 1}},
                {"max", {I({-1, 3}), I({2})}, {2, 3}},
                {"clamp", {F({-1, 0.5, kInf}), F({0}), F({1})}, {0, 0.5, 1}},
                {"mix", {F({1e8, 0}), F({1, 2}), F({1, 2})}, {1, 4}},
                {"mix", {F({1, kInf}), F({kInf, 2}), B({0, 1})}, {1, 2}},
                {"step", {F({1}), F({0.5, 1, 2})}, {0, 1, 1}},
                {"smoothstep", {F({1}), F({5}), F({0, 2, 6})}, {0, 0.15625, 1}},
                {"isnan", {F({NAN, kInf})}, {1, 0}},
                {"isinf", {D({NAN, -kInf, DBL_MAX})}, {0, 1, 0}},
                {"fma", {F({2}), F({3}), F({4})}, {10}},
                {"mid3", {I({1, 5, 9}), I({5, 9, 1}), I({9, 1, 5})}, {5, 5, 5}},
                {"greaterThan", {U({0xffffffff, 2}), U({1, 2})}, {1, 0}},
                {"lessThanEqual", {F({1, 2, 3}), F({2, 2, 2})}, {1, 1, 0}},
                {"notEqual", {B({1, 0}), B({1, 1})}, {0, 1}},
                {"any", {B({0, 1})}, {1}},
                {"all", {B({0, 1})}, {0}},
                {"not", {B({0, 1})}, {1, 0}}});
}

TEST(MathValues, Geometry) {
  expectValues({{"length", {F({2, 3, 6})}, {7}},
                {"length", {F({-2})}, {2}},
                {"distance", {D({1, 1}), D({4, 5})}, {5}},
                {"dot", {F({1, 2, 3, 4}), F({5, 6, 7, 8})}, {70}},
                {"cross", {F({1, 2, 3}), F({4, 5, 7})}, {-1, 5, -3}},
                {"normalize", {F({3, -4})}, {0.6, -0.8}},
                {"normalize", {F({-3})}, {-1}},
                {"faceforward", {F({1, 2}), F({0, 1}), F({0, 1})}, {-1, -2}},
                {"faceforward", {F({1, 2}), F({0, -1}), F({0, 1})}, {1, 2}},
                {"reflect", {F({1, -2}), F({0, 1})}, {1, 2}},
                {"refract", {F({0.8, -0.6}), F({0, 1}), F({0.75})}, {0.6, -0.8}},
                {"refract", {F({0.8, -0.6}), F({0, 1}), F({2})}, {0, 0}}},
               1e-6);
}

TEST(MathValues, Matrices) {
  expectValues(
      {{"matrixCompMult", {{"mat2", {1, 2, 3, 4}}, {"mat2", {5, 6, 7, 8}}}, {5, 12, 21, 32}},
       {"outerProduct", {F({1, 2, 3}), F({10, 100})}, {10, 20, 30, 100, 200, 300}},
       {"transpose", {{"mat2x3", {1, 2, 3, 4, 5, 6}}}, {1, 4, 2, 5, 3, 6}},
       {"determinant", {{"mat3", {6, 1, 1, 4, -2, 5, 2, 8, 7}}}, {-306}},
       {"determinant", {{"dmat4", {1, 0, 2, -1, 3, 0, 0, 5, 2, 1, 4, -3, 1, 0, 5, 0}}}, {30}}});
}

TEST(MathValues, AMatrixTimesItsInverseIsTheIdentity) {
  Calculator calculator;
  std::mt19937 random(1);
  for (unsigned size = 2; size <= 4; ++size) {
    Numbers matrix(size * size);
    for (double &entry : matrix)
      entry = random() % 1000 / 100.0;
    const Numbers inverse = calculator.call("inverse", {{"dmat" + std::to_string(size), matrix}});
    for (unsigned index = 0; index < size * size; ++index) {
      const unsigned column = index / size, row = index % size;
      double sum = 0;
      for (unsigned k = 0; k < size; ++k)
        sum += matrix[k * size + row] * inverse[column * size + k];
      EXPECT_NEAR(sum, column == row ? 1 : 0, 1e-9) << size;
    }
  }
}

TEST(BitValues, Integers) {
  expectValues(
      {{"uaddCarry", {U({0xffffffff, 1}), U({2, 2}), {"uvec2"}}, {1, 3, 1, 0}},
       {"usubBorrow", {U({1, 2}), U({2, 2}), {"uvec2"}}, {0xffffffff, 0, 1, 0}},
       {"umulExtended", {U({0xffffffff}), U({0xffffffff}), {"uint"}, {"uint"}}, {0xfffffffe, 1}},
       {"imulExtended", {I({-2}), I({3}), {"int"}, {"int"}}, {-1, -6}},
       {"bitfieldExtract", {I({0xf0, 0x70}), I({4}), I({4})}, {-1, 7}},
       {"bitfieldExtract", {U({0xdeadbeef}), I({0}), I({32})}, {0xdeadbeef}},
       {"bitfieldExtract", {I({-1}), I({32}), I({0})}, {0}},
       {"bitfieldInsert", {U({0xffff, 0}), U({0x12, 0xfff}), I({4}), I({8})}, {0xf12f, 0xff0}},
       {"bitfieldInsert", {I({5}), I({-7}), I({0}), I({32})}, {-7}},
       {"bitfieldInsert", {I({5}), I({-7}), I({3}), I({0})}, {5}},
       {"bitfieldReverse", {U({1, 0x12345678})}, {0x80000000, 0x1e6a2c48}},
       {"bitfieldReverse", {I({-2})}, {0x7fffffff}},
       {"bitCount", {I({-1, 0x101})}, {32, 2}},
       {"findLSB", {U({0, 0x80000000, 12})}, {-1, 31, 2}},
       {"findMSB", {I({0, -1, -5, 12})}, {-1, -1, 2, 3}},
       {"findMSB", {U({0xffffffff})}, {31}}});
}

TEST(BitValues, Packing) {
  expectValues({{"floatBitsToUint", {F({1, -2})}, {0x3f800000, 0xc0000000}},
                {"intBitsToFloat", {I({0x3fc00000})}, {1.5}},
                {"packUnorm4x8", {F({-1, 0.2, 0.5, 2})}, {0xff803300}},
                {"packSnorm4x8", {F({-2, 0, 1, -0.25})}, {0xe07f0081}},
                {"packUnorm2x16", {F({1, 0.2})}, {0x3333ffff}},
                {"packSnorm2x16", {F({-1, 1})}, {0x7fff8001}},
                {"packHalf2x16", {F({1, -2.5})}, {0xc1003c00}},
                {"packDouble2x32", {U({0, 0x3ff80000})}, {1.5}},
                {"unpackUnorm4x8", {U({0xff003300})}, {0, 0.2F, 0, 1}},
                {"unpackSnorm4x8", {U({0x7f008180})}, {-1, -1, 0, 1}},
                {"unpackUnorm2x16", {U({0xffff0000})}, {0, 1}},
                {"unpackSnorm2x16", {U({0x80007fff})}, {1, -1}},
                {"unpackHalf2x16", {U({0xc1000001})}, {0x1p-24, -2.5}},
                {"unpackDouble2x32", {D({-2})}, {0, 0xc0000000}}});
}

template <class Real>
void expectFrexpAndLdexp(Argument (*make)(const Numbers &)) {
  using Limits = std::numeric_limits<Real>;
  Calculator calculator;
  for (Real x :
       {Real(0), Real(1), Real(-0.3), Limits::max(), Limits::min(), -Limits::denorm_min()}) {
    const bool isFlushed = std::is_same_v<Real, float> && !std::isnormal(x);
    int exponent = 0;
    const double fraction = std::frexp(x, &exponent);
    EXPECT_THAT(calculator.call("frexp", {make({x, 6}), {"ivec2"}}),
                testing::ElementsAre(fraction, 0.75, exponent, 3));
    EXPECT_THAT(
        calculator.call("ldexp", {make({fraction, Limits::max()}), I({double(exponent), -5000})}),
        testing::ElementsAre(isFlushed ? 0 : x, 0));
  }
}

TEST(BitValues, FrexpAndLdexpAgreeWithTheCLibrary) {
  expectFrexpAndLdexp<float>(F);
  expectFrexpAndLdexp<double>(D);
}

} // namespace
} // namespace glslcl::glsl
