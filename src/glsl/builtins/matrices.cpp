// The matrix functions (GLSL 4.60, section 8.6).
#include "glsl/builtins/family.h"

#include <bit>

namespace glslcl::glsl {
namespace {

// The determinants of a square matrix's submatrices, each computed once.
class Minors {
public:
  explicit Minors(ir::Expr matrix) : matrix_(matrix), whole_((1U << matrix.type()->count()) - 1) {}

  ir::Expr determinant() { return of(whole_, whole_); }
  ir::Expr without(unsigned column, unsigned row) {
    return of(whole_ ^ 1U << column, whole_ ^ 1U << row);
  }

private:
  // `columns` and `rows` are sets of indices, as bits. Expands along the first column.
  ir::Expr of(unsigned columns, unsigned rows) {
    ir::Value *&known = known_[columns][rows];
    if (known)
      return matrix_.with(known);
    const unsigned column = std::countr_zero(columns);
    if (std::has_single_bit(rows))
      return matrix_.with(known = matrix_[column][std::countr_zero(rows)]);
    bool negative = false;
    for (unsigned rest = rows; rest != 0; rest &= rest - 1, negative = !negative) {
      const unsigned row = rest & -rest;
      const ir::Expr entry = of(1U << column, row);
      const ir::Expr term = entry * of(columns & (columns - 1), rows ^ row);
      known = !known ? term : negative ? known - term : known + term;
    }
    return matrix_.with(known);
  }

  ir::Expr matrix_;
  unsigned whole_;
  std::array<std::array<ir::Value *, 16>, 16> known_ = {};
};

ir::Value *byColumns(Body &b, llvm::function_ref<ir::Value *(unsigned)> column) {
  ir::Values columns;
  for (unsigned index = 0; index < b.resultType()->count(); ++index)
    columns.push_back(column(index));
  return b.construct(b.resultType(), columns);
}

ir::Expr resultColumn(Body &b, llvm::function_ref<ir::Value *(unsigned)> entry) {
  ir::Values entries;
  for (unsigned row = 0; row < b.resultType()->rows(); ++row)
    entries.push_back(entry(row));
  return b.expr(b.vector(entries));
}

ir::Value *multiplyComponents(Body &b) {
  return byColumns(b, [&](unsigned column) {
    const ir::Expr left = b[0][column];
    return left * b[1][column];
  });
}

ir::Value *outerProduct(Body &b) {
  return byColumns(b, [&](unsigned column) { return b[0] * b[1][column]; });
}

ir::Value *transpose(Body &b) {
  const ir::Values columns = b.elements(b[0]);
  return byColumns(b, [&](unsigned column) {
    return resultColumn(b, [&](unsigned row) { return b.extract(columns[row], column); });
  });
}

ir::Value *determinant(Body &b) { return Minors(b[0]).determinant(); }

ir::Value *inverse(Body &b) {
  Minors minors(b[0]);
  const ir::Expr scale = minors.determinant();
  return byColumns(b, [&](unsigned column) {
    const ir::Expr adjugate = resultColumn(b, [&](unsigned row) {
      const ir::Expr minor = minors.without(row, column);
      return (row + column) % 2 ? -minor : minor;
    });
    return adjugate / scale;
  });
}

// Given a matrix type, what a function takes and returns.
enum class MatrixForm : uint8_t { Pair, FromVectors, Transposed, SquareToScalar, SquareToSquare };

struct MatrixRow {
  std::string_view name;
  MatrixForm form;
  ir::Value *(*build)(Body &);
  Availability gate;
};

constexpr MatrixRow kMatrixRows[] = {
    {"matrixCompMult", MatrixForm::Pair, multiplyComponents, {}},
    {"outerProduct", MatrixForm::FromVectors, outerProduct, since(120, 300)},
    {"transpose", MatrixForm::Transposed, transpose, since(120, 300)},
    {"determinant", MatrixForm::SquareToScalar, determinant, since(150, 300)},
    {"inverse", MatrixForm::SquareToSquare, inverse, since(140, 300)},
};

void declareForMatrix(OverloadSet &set, const MatrixRow &row, const ir::Type *matrix) {
  const auto add = [&](const ir::Type *result, llvm::ArrayRef<BuiltinParam> params) {
    set.add(result, params, row.gate, row.build).isConstant = true;
  };
  const ir::Scalar scalar = matrix->scalar();
  const unsigned columns = matrix->count(), rows = matrix->rows();
  const BuiltinParam m{"m", matrix};
  if (row.form == MatrixForm::Pair)
    add(matrix, {{"x", matrix}, {"y", matrix}});
  else if (row.form == MatrixForm::FromVectors)
    add(matrix, {{"c", matrix->element()}, {"r", set.types.vector(scalar, columns)}});
  else if (row.form == MatrixForm::Transposed)
    add(set.types.matrix(scalar, /*columns=*/matrix->rows(), /*rows=*/matrix->count()), m);
  else if (columns == rows)
    add(row.form == MatrixForm::SquareToScalar ? set.types.scalar(scalar) : matrix, m);
}

void declareMatrixRow(OverloadSet &set, const MatrixRow &row) {
  for (ir::Scalar scalar : set.scalars(kReals))
    for (unsigned columns = 2; columns <= 4; ++columns)
      for (unsigned rows = 2; rows <= 4; ++rows)
        declareForMatrix(set, row, set.types.matrix(scalar, columns, rows));
}

} // namespace

constinit const Family kMatrixFamily = familyOf<kMatrixRows, declareMatrixRow>();

} // namespace glslcl::glsl
