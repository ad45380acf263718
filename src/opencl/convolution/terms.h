// What a scalar holds in every invocation of one launch.
//
// A value that follows from the invocation's ids alone is a table, with an entry for each column or
// each row of the launch. So a coordinate is known exactly however the shader computes it, and no
// clamp or index needs a pattern of its own. A value that depends on texels is an expression whose
// leaves are taps. Equal terms have equal ids, and an operand's id is below its user's.
#pragma once

#include "glsl/ir/ir.h"
#include "opencl/convolution/convolution.h"

#include <map>

namespace glslcl::opencl::conv {

// Thrown as soon as it is clear that the shader is no convolution.
struct Mismatch {
  std::string reason;
};

using Id = uint32_t;
constexpr Id kUnknown = 0;

enum Axis : uint8_t { kLocalX, kLocalY, kGroupX, kGroupY };
using Position = std::array<unsigned, 4>; // along each Axis
constexpr unsigned kLocalAxes = 1 << kLocalX | 1 << kLocalY;
constexpr unsigned kGroupAxes = 1 << kGroupX | 1 << kGroupY;

constexpr int kOutside = -1; // the coordinate of a tap that reads zeros, or of a dropped store

struct Term {
  enum Kind : uint8_t {
    Unknown,
    Number,
    Table,
    Tap,         // its operands are the texel's coordinates
    FilteredTap, // its operands are floats, in texels from the first texel's centre
    Operation,
  };
  auto operator<=>(const Term &) const = default; // NOLINT(modernize-use-nullptr)
  bool isKnown() const { return kind == Number || kind == Table; }
  bool isTap() const { return kind == Tap || kind == FilteredTap; }
  bool is(ir::Op other) const { return kind == Operation && op == other; }
  llvm::ArrayRef<Id> operands() const {
    return {ids.data(), kind == Operation ? ir::info(op).minOperands : 0};
  }

  Kind kind = Unknown;
  ir::Scalar scalar = ir::Scalar::Float;
  ir::Op op = {};
  std::array<Id, 3> ids = {};
  uint64_t bits = 0; // of a number; a table's index; or 4 * image + component
};

// A bool that is wanted true, or wanted false.
struct Condition {
  Id id;
  bool holds = true;
};

// How the pixels along an axis fall into equal parts: as runs, or else taking turns.
struct Division {
  int parts = 1;
  bool isInterleaved = false;
};

class Terms {
public:
  // `extents` counts the positions along each axis. The ids of the images are their positions.
  Terms(ir::Module &module, Position extents, const std::vector<Image> &images);

  Term operator[](Id id) const { return terms_[id]; }
  Id count() const { return terms_.size(); }
  const Position &extents() const { return extents_; }
  unsigned sizeOf(Id id) const { return sizes_[id]; } // as a tree; it saturates
  size_t products() const { return products_; }       // how often texels were multiplied

  Id number(ir::Scalar scalar, uint64_t bits);
  Id integer(int value) { return number(ir::Scalar::Int, uint32_t(value)); }
  Id real(double value);
  Id tap(Term::Kind kind, unsigned image, unsigned component, Id x, Id y);
  Id apply(ir::Op op, ir::Scalar result, llvm::ArrayRef<Id> operands);
  Id select(Id condition, Id onTrue, Id onFalse);

  // `axes` has a bit for each Axis that the value may depend on, but not for both groups' axes.
  Id tabulate(ir::Scalar scalar, unsigned axes, llvm::function_ref<uint32_t(const Position &)> at);
  // These take a number or a table.
  unsigned axesOf(Id id) const;
  uint64_t bitsAt(Id id, const Position &position) const;
  double valueAt(Id id, const Position &position = {}) const;
  std::optional<double> numberOf(Id id) const;

  // The finest one for which some table gives each pixel the number of its part.
  Division divisionAlong(Axis axis) const;

  // Makes a pair of coordinates kOutside wherever the condition fails. Gives nothing unless the
  // condition is a conjunction of tests of columns and of rows.
  std::optional<std::array<Id, 2>> confine(std::array<Id, 2> coordinates, Condition condition);

  // A term as one invocation of the work-group holds it.
  struct Held {
    auto operator<=>(const Held &) const = default; // NOLINT(modernize-use-nullptr)
    Id id = kUnknown;
    unsigned x = 0, y = 0;
  };
  // The term that gives each invocation of a group its own entry of `held`, row by row.
  Id gather(const std::vector<Held> &held);

private:
  struct Table {
    auto operator<=>(const Table &) const = default; // NOLINT(modernize-use-nullptr)
    unsigned axes;
    std::vector<uint32_t> entries;
  };

  Id add(const Term &term);
  bool forEach(unsigned axes, llvm::function_ref<bool(const Position &)> visit) const;
  size_t entryOf(unsigned axes, const Position &position) const;
  Id evaluate(const Term &operation);
  Id convert(ir::Scalar result, Id value);
  Id dot(ir::Op op, ir::Scalar result, llvm::ArrayRef<Id> operands);
  Id byteOf(Id word, int index, bool isSigned);
  std::array<double, 2> rangeOf(Id id, unsigned depth = 0) const;
  Id replaceTaps(Id id, llvm::function_ref<Id(const Term &)> replacement);
  Id zeroUnless(Condition condition, Id value);
  Id addOnlyIf(Condition condition, Id sum, Id start);
  Id gatherAnew(const std::vector<Held> &held);

  ir::Module &module_;
  const Position extents_;
  const std::vector<Image> &images_;
  std::vector<Term> terms_;
  std::vector<unsigned> sizes_;
  std::map<Term, Id> ids_; // an operation on tables maps to its result
  std::vector<const Table *> tables_;
  std::map<Table, unsigned> tableIndices_;
  std::map<std::vector<Held>, Id> gathered_;
  size_t entries_ = 0, products_ = 0;
};

} // namespace glslcl::opencl::conv
