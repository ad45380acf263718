// What the tables of built-in functions share. A family is a group of related functions that
// declares their overloads. A Body builds the code of one overload.
#pragma once

#include "glsl/builtins/builtins.h"
#include "glsl/ir/expr.h"

namespace glslcl::glsl {

// A builder that is positioned inside the function of one overload. C++ leaves the order of
// operands unspecified. So if two operands would both emit instructions, put them in variables
// first, or the IR will depend on the C++ compiler.
class Body : public ir::Builder {
public:
  Body(ir::Module &module, ir::Block &block, llvm::ArrayRef<ir::Value *> arguments,
       const ir::Type *result)
      : Builder(module, block), arguments_(arguments), result_(result) {}

  ir::Expr expr(ir::Value *value) { return {*this, value}; }
  ir::Expr operator[](unsigned index) { return expr(arguments_[index]); }
  ir::Values arguments() const { return {arguments_.begin(), arguments_.end()}; }
  const ir::Type *resultType() const { return result_; }

  // Calls the bodiless `__intrinsic_*` function that stands for an instruction.
  ir::Expr intrinsic(ir::Function::Intrinsic meaning, const ir::Type *result,
                     llvm::ArrayRef<ir::Value *> operands);
  // Calls the intrinsic with the overload's own parameters. For many overloads this is the whole
  // body.
  ir::Expr forward(ir::Function::Intrinsic meaning) {
    return intrinsic(meaning, resultType(), arguments());
  }

private:
  llvm::ArrayRef<ir::Value *> arguments_;
  const ir::Type *result_;
};

// The overloads of one name, as they are declared.
struct OverloadSet {
  llvm::StringRef name;
  ir::Types &types;
  Stage stage;
  bool wantsSizedTypes; // most shaders have none, and are spared those overloads
  llvm::SpecificBumpPtrAllocator<Overload> &storage;
  std::vector<Overload *> &overloads;

  // Returns the scalars in `kinds`, leaving out sized types unless this set wants them.
  llvm::SmallVector<ir::Scalar, 12> scalars(unsigned kinds) const;
  Overload &add(const ir::Type *result, llvm::ArrayRef<BuiltinParam> params, Availability gate,
                std::function<ir::Value *(Body &)> build);
};

struct Family {
  void (*declare)(OverloadSet &set); // adds nothing for another family's name
  void (*listNames)(std::vector<std::string> &names);
};
extern const Family kImageFamily, kSamplingFamily, kTexelFamily, kMemoryFamily, kMathFamily,
    kMatrixFamily, kBitFamily, kFragmentFamily, kSubgroupFamily, kDotFamily;

// Each of the other subgroup extensions enables the basic one.
inline constexpr Availability kSubgroups =
    since(0, 0,
          {Extension::KHR_shader_subgroup_basic, Extension::KHR_shader_subgroup_vote,
           Extension::KHR_shader_subgroup_ballot, Extension::KHR_shader_subgroup_arithmetic,
           Extension::KHR_shader_subgroup_shuffle, Extension::KHR_shader_subgroup_shuffle_relative,
           Extension::KHR_shader_subgroup_clustered, Extension::KHR_shader_subgroup_quad});
inline constexpr Availability kBallots = since(0, 0, {Extension::KHR_shader_subgroup_ballot});
inline constexpr Availability kMemoryScopes = since(0, 0, {Extension::KHR_memory_scope_semantics});

// The family of a table whose rows have a `name`. `declareRow` makes one row's overloads.
template <const auto &rows, auto declareRow>
constexpr Family familyOf() {
  return {[](OverloadSet &set) {
            for (const auto &row : rows)
              if (row.name == std::string_view(set.name))
                declareRow(set, row);
          },
          [](std::vector<std::string> &names) {
            for (const auto &row : rows)
              names.emplace_back(row.name);
          }};
}

constexpr uint16_t bitOf(ir::Scalar scalar) { return 1U << static_cast<unsigned>(scalar); }

// Sets of scalars, for table rows.
enum Kinds : uint16_t {
  kBool = bitOf(ir::Scalar::Bool),
  kInt = bitOf(ir::Scalar::Int),
  kUint = bitOf(ir::Scalar::Uint),
  kFloat = bitOf(ir::Scalar::Float),
  kDouble = bitOf(ir::Scalar::Double),
  kHalf = bitOf(ir::Scalar::Half),
  kI8 = bitOf(ir::Scalar::I8),
  kU8 = bitOf(ir::Scalar::U8),
  kI16 = bitOf(ir::Scalar::I16),
  kU16 = bitOf(ir::Scalar::U16),
  kI64 = bitOf(ir::Scalar::I64),
  kU64 = bitOf(ir::Scalar::U64),
  kWords = kInt | kUint,
  kLongs = kI64 | kU64,
  kSigned = kInt | kI8 | kI16 | kI64,
  kIntegers = kSigned | kUint | kU8 | kU16 | kU64,
  kFloats = kFloat | kHalf,
  kReals = kFloats | kDouble,
  kTexels = kFloat | kWords,
  kNumbers = kReals | kIntegers,
};
llvm::SmallVector<ir::Scalar, 12> scalarsIn(unsigned kinds);

constexpr ir::Function::Intrinsic atomicIntrinsic(ir::Op op, ir::AtomicOp kind) {
  return {op, static_cast<uint64_t>(kind)};
}

// Says why a built-in name that is not a function cannot be used, or returns an empty string.
std::string whyVariableUnavailable(const Language &language, llvm::StringRef name);

} // namespace glslcl::glsl
