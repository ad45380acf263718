// Expands a genType row into its overloads.
#include "glsl/builtins/generic.h"

namespace glslcl::glsl {
namespace {

const ir::Type *concreteType(ir::Types &types, const GenericType &generic, ir::Scalar scalar,
                             unsigned width) {
  if (generic.isVoid)
    return types.voidType();
  return types.vector(generic.kind ? scalarsIn(generic.kind).front() : scalar,
                      generic.width ? generic.width : width);
}

bool isDeclared(const OverloadSet &set, llvm::ArrayRef<BuiltinParam> params) {
  return llvm::any_of(set.overloads, [&](const Overload *known) {
    return std::equal(known->params.begin(), known->params.end(), params.begin(), params.end(),
                      [](const auto &a, const auto &b) { return a.type == b.type; });
  });
}

} // namespace

void declareGenericRow(OverloadSet &set, const GenericRow &row) {
  for (ir::Scalar scalar : set.scalars(row.kinds)) {
    Availability gate = row.gate;
    const bool isCore = gate.desktop != 0 || gate.es != 0;
    if (isCore && (scalar == ir::Scalar::Double || ir::isSized(scalar)))
      gate = {.stages = gate.stages};
    for (unsigned width = row.flags & kVectorsOnly ? 2 : 1; width <= 4; ++width) {
      llvm::SmallVector<BuiltinParam, 4> params;
      for (const GenericType &generic : row.params)
        if (generic.name)
          params.push_back({generic.name, concreteType(set.types, generic, scalar, width),
                            generic.direction, generic.rule});
      if (isDeclared(set, params))
        continue;
      Overload &overload =
          set.add(concreteType(set.types, row.result, scalar, width), params, gate, row.build);
      overload.isConstant =
          !(row.flags & kNotConstant) &&
          llvm::all_of(params, [](const auto &param) { return param.direction == Direction::In; });
    }
  }
}

ir::Expr perComponent(ir::Expr value, llvm::function_ref<ir::Expr(ir::Expr)> function) {
  ir::Values results;
  for (unsigned index = 0; index < value.type()->count(); ++index)
    results.push_back(function(value[index]));
  return value.with(value.builder().vector(results));
}

} // namespace glslcl::glsl
