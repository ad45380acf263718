// Splits each value that the shader stores into a formula of one sum, and that sum into weights
// times formulas of taps. Every coordinate is checked at every column and row.
#include "opencl/convolution/match.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace glslcl::opencl::conv {

using ir::Op;
using ir::Scalar;

namespace {

// A value of more texels' channels than this is a sum, and not pointwise work.
constexpr size_t kMostPointwiseTaps = 3;
constexpr unsigned kLargestPointwise = 96; // as a tree
constexpr const char *kNoSingleSum = "a result is not a function of one weighted sum";

void insist(bool holds, const char *otherwise) {
  if (!holds)
    throw Mismatch{otherwise};
}

class Matcher {
public:
  Matcher(const Bindings &bindings, Terms &terms) : bindings_(bindings), terms_(terms) {}

  Convolution run(const std::vector<Store> &stores) {
    insist(!stores.empty(), "it stores nothing");
    std::vector<Id> values;
    for (const Store &store : stores) {
      addTarget(store);
      values.insert(values.end(), store.value.begin(),
                    store.value.begin() + bindings_.images[store.image].format->channels());
    }
    addSources(values);
    for (const Id value : values)
      addOutput(value);
    sortInputs(result_);
    return std::move(result_);
  }

private:
  struct Tap {
    unsigned channel;
    Pair offset;
  };
  struct Fit {
    int stride, phase, block, offset;
  };

  // Whether the coordinate depends only on the pixel along this axis.
  bool follows(Id coordinate, unsigned axis) const {
    return terms_[coordinate].isKnown() &&
           !(terms_.axesOf(coordinate) & ~(1U << (kLocalX + axis) | 1U << (kGroupX + axis)));
  }

  double at(Id coordinate, unsigned axis, int pixel) const {
    Position position = {};
    position[kLocalX + axis] = pixel % terms_.extents()[kLocalX + axis];
    position[kGroupX + axis] = pixel / terms_.extents()[kLocalX + axis];
    return terms_.valueAt(coordinate, position);
  }

  static bool everywhere(int count, llvm::function_ref<bool(int pixel)> holds) {
    for (int pixel = 0; pixel < count; ++pixel)
      if (!holds(pixel))
        return false;
    return true;
  }

  void addTarget(const Store &store) {
    const char *const irregular = "its stores do not form a regular grid";
    Texel target = {intern(result_.images, bindings_.images[store.image])};
    for (unsigned axis = 0; axis < 2; ++axis) {
      const Id coordinate = store.texel[axis];
      insist(follows(coordinate, axis), irregular);
      const int side = bindings_.images[store.image].size[axis];
      const int count = bindings_.spans[axis].count;
      int size = 0;
      while (size < count && at(coordinate, axis, size) != kOutside)
        ++size;
      insist(size > 0 && (result_.targets.empty() || size == result_.size[axis]), irregular);
      const int first = int(at(coordinate, axis, 0));
      const int stride = size == 1 ? side : int(at(coordinate, axis, 1)) - first;
      const auto isRegular = [&](int pixel) {
        return at(coordinate, axis, pixel) == (pixel < size ? stride * pixel + first : kOutside);
      };
      insist(stride > 0 && side % size == 0 && everywhere(count, isRegular), irregular);
      result_.size[axis] = size;
      target.stride[axis] = stride;
      target.phase[axis] = stride == 1 ? first % size : first;
      target.block[axis] = stride == 1 ? first / size : 0;
    }
    result_.targets.push_back(target);
  }

  std::optional<Fit> findFit(Id coordinate, unsigned axis, int side, bool isFiltered,
                             Edge edge) const {
    const int size = result_.size[axis];
    if (!follows(coordinate, axis) || (!isFiltered && side < size))
      return std::nullopt;
    const int some =
        std::max({int(at(coordinate, axis, 0)), int(at(coordinate, axis, size - 1)), 0});
    for (int offset = 0; offset <= kMaxRadius; offset = offset < 0 ? -offset : -offset - 1)
      for (const Fit it :
           {isFiltered ? Fit{1, 0, 0, offset} : Fit{side / size, some % (side / size), 0, offset},
            Fit{1, 0, some / size, offset}}) {
        const auto agrees = [&](int pixel) {
          const int wanted = pixel + offset, nearest = std::clamp(wanted, 0, size - 1);
          const double found = at(coordinate, axis, pixel);
          if (isFiltered)
            return std::abs(found - ((wanted + 0.5) * side / size - 0.5)) < 1.0 / 512;
          return found == (wanted == nearest || edge == Edge::Clamp
                               ? it.stride * nearest + it.phase + it.block * size
                               : kOutside);
        };
        if (everywhere(size, agrees))
          return it;
      }
    return std::nullopt;
  }

  std::optional<Fit> fit(const Term &tap, unsigned axis, Edge edge) {
    const int side = bindings_.images[tap.bits / 4].size[axis];
    const auto [found, isNew] = fits_.try_emplace({tap.ids[axis], axis, side, edge});
    if (isNew)
      found->second = findFit(tap.ids[axis], axis, side, tap.kind == Term::FilteredTap, edge);
    return found->second;
  }

  void addSources(const std::vector<Id> &values) {
    std::vector<bool> isUsed(terms_.count());
    for (const Id value : values)
      isUsed[value] = true;
    std::vector<Id> taps;
    std::map<uint64_t, Edge> edges; // by image; a tap at its own pixel fits either
    for (Id id = terms_.count(); id-- > 0;) {
      const Term term = terms_[id];
      if (!isUsed[id])
        continue;
      insist(term.kind != Term::Unknown && term.kind != Term::Table,
             "its results depend on more than texels and constants");
      for (const Id operand : term.operands())
        isUsed[operand] = true;
      if (!term.isTap())
        continue;
      taps.push_back(id);
      if (!fit(term, 0, Edge::Clamp) || !fit(term, 1, Edge::Clamp))
        edges[term.bits / 4] = Edge::Zero;
    }
    for (const Id id : llvm::reverse(taps)) {
      const Term term = terms_[id];
      const bool isFiltered = term.kind == Term::FilteredTap;
      const Edge edge = isFiltered ? Edge::Clamp : edges[term.bits / 4];
      const std::optional<Fit> x = fit(term, 0, edge), y = fit(term, 1, edge);
      if (!x || !y)
        throw Mismatch{"a tap is not at a constant offset, with clamped or zero edges"};
      const Texel texel = {intern(result_.images, bindings_.images[term.bits / 4]),
                           {x->stride, y->stride},
                           {x->phase, y->phase},
                           {x->block, y->block}};
      taps_[id] = {4 * intern(result_.sources, {texel, edge, isFiltered}) + unsigned(term.bits % 4),
                   {x->offset, y->offset}};
    }
  }

  void collectTaps(Id id, std::set<Id> &taps) const {
    const Term term = terms_[id];
    if (term.isTap())
      taps.insert(id);
    for (const Id operand : term.operands())
      collectTaps(operand, taps);
  }

  // If the term is pointwise work on a few taps of one pixel, returns that pixel's offset.
  std::optional<Pair> offsetOf(Id id) const {
    std::set<Id> taps;
    if (terms_.sizeOf(id) <= kLargestPointwise)
      collectTaps(id, taps);
    if (taps.empty() || taps.size() > kMostPointwiseTaps)
      return std::nullopt;
    const Pair offset = taps_.at(*taps.begin()).offset;
    return llvm::all_of(taps, [&](Id tap) { return taps_.at(tap).offset == offset; })
               ? std::optional(offset)
               : std::nullopt;
  }

  // If the term is linear in its operands, returns the factor of each.
  std::optional<std::array<double, 2>> factorsOf(const Term &term) const {
    const bool isReal = term.scalar == Scalar::Float || term.scalar == Scalar::Half;
    if (term.is(Op::Add) && (isReal || ir::bytesOf(term.scalar) == 4))
      return {{1, 1}};
    if (term.kind != Term::Operation || !isReal)
      return std::nullopt;
    const std::optional<double> left = terms_.numberOf(term.ids[0]),
                                right = terms_.numberOf(term.ids[1]);
    if (term.op == Op::Sub)
      return {{1, -1}};
    if (term.op == Op::Neg)
      return {{-1, 0}};
    if (term.op == Op::Mul && (left || right))
      return right ? std::array{*right, 0.0} : std::array{0.0, left.value_or(0)};
    if (term.op == Op::Div && right)
      return {{1 / *right, 0}};
    return std::nullopt;
  }

  // Adds the steps that compute `id`. `leaf` gives the step for a term that is not to be looked
  // into.
  unsigned addSteps(Formula &formula, Id id, llvm::function_ref<std::optional<Step>(Id)> leaf) {
    const Term term = terms_[id];
    if (const std::optional<double> number = terms_.numberOf(id))
      return intern(formula, {.kind = Step::Number, .number = float(*number)});
    if (const std::optional<Step> step = leaf(id))
      return intern(formula, *step);
    insist(!term.isTap(), kNoSingleSum);
    const char *const unsupported = "it has pointwise work that no convolution kernel has";
    const bool rounds = term.is(Op::Convert) && term.scalar == Scalar::Half;
    insist(term.kind == Term::Operation && ++stepsTried_ < 1 << 20 &&
               llvm::is_contained(std::array{Scalar::Float, Scalar::Half, Scalar::Bool},
                                  term.scalar) &&
               term.op != Op::FloatToHalf,
           unsupported);
    if (term.is(Op::Convert) && term.scalar == Scalar::Float)
      return addSteps(formula, term.ids[0], leaf);
    Step step = {Step::Operation, rounds ? Op::FloatToHalf : term.op};
    insist(!spellingOf(step.op).empty(), unsupported);
    for (size_t operand = 0; operand < term.operands().size(); ++operand)
      step.operands[operand] = addSteps(formula, term.ids[operand], leaf);
    return intern(formula, step);
  }

  // Gives nothing unless the term is pointwise.
  std::optional<Tap> inputFor(Id id) {
    const auto [found, isNew] = inputs_.try_emplace(id);
    if (const std::optional<Pair> offset = isNew ? offsetOf(id) : std::nullopt) {
      Formula formula;
      addSteps(formula, id, [&](Id leaf) {
        return terms_[leaf].isTap()
                   ? std::optional(Step{.kind = Step::Channel, .index = taps_.at(leaf).channel})
                   : std::nullopt;
      });
      found->second = {intern(result_.inputs, formula), *offset};
    }
    return found->second;
  }

  // The terms that `sum` adds up, with their factors. Gives nothing if one is not pointwise.
  std::optional<std::vector<std::pair<Id, double>>> expand(Id sum) {
    std::vector<std::pair<Id, double>> parts;
    for (std::map<Id, double> open = {{sum, 1}}; !open.empty();) {
      const auto [id, factor] = *open.rbegin();
      open.erase(id);
      const Term term = terms_[id];
      if (const auto factors = factorsOf(term)) {
        for (unsigned side = 0; side < 2; ++side)
          if ((*factors)[side] != 0)
            open[term.ids[side]] += factor * (*factors)[side];
      } else if (term.kind == Term::Number || (inputs_.contains(id) && inputs_[id]) ||
                 offsetOf(id)) {
        parts.emplace_back(id, factor);
      } else {
        return std::nullopt;
      }
    }
    return parts;
  }

  // Descends from the stored value until all that is left to explain is a single sum.
  Id findSum(Id value, Output &output) {
    std::set<Id> open = {value};
    for (size_t steps = 0; !open.empty() && steps < kMaxSteps; ++steps) {
      const Id id = open.extract(std::prev(open.end())).value();
      if (const auto parts = open.empty() ? expand(id) : std::nullopt) {
        addWeights(*parts, output);
        return id;
      }
      const Term term = terms_[id];
      for (const Id operand : term.operands())
        if (!terms_.numberOf(operand) && offsetOf(operand) != Pair{})
          open.insert(operand);
    }
    throw Mismatch{kNoSingleSum};
  }

  void addWeights(const std::vector<std::pair<Id, double>> &parts, Output &output) {
    std::map<std::pair<Pair, unsigned>, double> weights;
    double bias = 0;
    for (const auto &[id, factor] : parts)
      if (const std::optional<Tap> input = inputFor(id))
        weights[{input->offset, input->channel}] += factor;
      else
        bias += factor * terms_.valueAt(id);
    output.bias = float(bias);
    for (const auto &[tap, weight] : weights)
      if (weight != 0)
        output.weights.push_back({tap.first, tap.second, float(weight)});
  }

  // The formula's value if its comparison `forced` came out as `outcome`. The inputs hold anything.
  double valueOf(const Formula &formula, double sum, const Step &forced, bool outcome) {
    std::vector<double> values;
    for (const Step &step : formula) {
      double value = step.kind == Step::Number ? step.number
                     : step.kind == Step::Sum  ? sum
                                               : std::cos(step.index + 1);
      if (step.kind == Step::Operation) {
        const double a = values[step.operands[0]], b = values[step.operands[1]];
        const Id operands[] = {terms_.real(a), terms_.real(b)};
        value = &step == &forced        ? outcome
                : step.op == Op::Select ? values[step.operands[a != 0 ? 1 : 2]]
                : step.op == Op::FloatToHalf
                    ? a
                    : terms_.valueAt(terms_.apply(step.op,
                                                  compares(step) ? Scalar::Bool : Scalar::Float,
                                                  {operands, ir::info(step.op).minOperands}));
      }
      values.push_back(value);
    }
    return values.back();
  }

  static bool compares(const Step &step) { return step.op == Op::Lt || step.op == Op::Le; }

  // Another order of summing changes a sum's last bits, which the formula must not magnify. So it
  // may compare the sum only with a number at which both outcomes give the same, as a ReLU does.
  void checkSmoothness(const Formula &formula) {
    for (const Step &step : formula) {
      if (step.kind != Step::Operation)
        continue;
      insist(step.op != Op::RoundEven && step.op != Op::Sin, "it rounds or hashes its sums");
      if (!compares(step))
        continue;
      const auto [limit, sum] = std::minmax(formula[step.operands[0]], formula[step.operands[1]]);
      insist(limit.kind == Step::Number && sum.kind == Step::Sum &&
                 std::abs(valueOf(formula, limit.number, step, true) -
                          valueOf(formula, limit.number, step, false)) < 1e-5,
             "a result jumps at some value of its sum");
    }
  }

  void addOutput(Id value) {
    Output &output = result_.outputs.emplace_back();
    const Id sum = findSum(value, output);
    if (ir::kindOf(terms_[sum].scalar) != ir::NumberKind::Real) {
      double largest = std::abs(output.bias);
      for (const Weight &weight : output.weights)
        largest += 255 * std::abs(weight.value);
      insist(largest < 1 << 24, "floats cannot hold its sums of integers");
    }
    addSteps(output.formula, value, [&](Id leaf) -> std::optional<Step> {
      if (leaf == sum)
        return Step{Step::Sum};
      const std::optional<Tap> input = offsetOf(leaf) == Pair{} ? inputFor(leaf) : std::nullopt;
      return input ? std::optional(Step{.kind = Step::Input, .index = input->channel})
                   : std::nullopt;
    });
    checkSmoothness(output.formula);
  }

  const Bindings &bindings_;
  Terms &terms_;
  Convolution result_;
  std::map<std::tuple<Id, unsigned, int, Edge>, std::optional<Fit>> fits_;
  std::map<Id, Tap> taps_;
  std::map<Id, std::optional<Tap>> inputs_; // with an input's number as the channel
  size_t stepsTried_ = 0;
};

} // namespace

Convolution matchStores(const std::vector<Store> &stores, const Bindings &bindings, Terms &terms) {
  return Matcher(bindings, terms).run(stores);
}

} // namespace glslcl::opencl::conv
