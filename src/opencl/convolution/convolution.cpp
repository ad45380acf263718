// Measures, verifies and joins convolutions.
#include "opencl/convolution/convolution.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace glslcl::opencl::conv {

using ir::Op;

namespace {

// The kernels define the type `real`, and the functions that OpenCL lacks.
constexpr std::pair<Op, std::string_view> kSpellings[] = {{Op::Add, "a + b"},
                                                          {Op::Sub, "a - b"},
                                                          {Op::Mul, "a * b"},
                                                          {Op::Div, "a / b"},
                                                          {Op::Neg, "-a"},
                                                          {Op::Abs, "fabs(a)"},
                                                          {Op::Min, "lesser(a, b)"},
                                                          {Op::Max, "greater(a, b)"},
                                                          {Op::Lt, "a < b ? (real)1 : (real)0"},
                                                          {Op::Le, "a <= b ? (real)1 : (real)0"},
                                                          {Op::Select, "a != 0 ? b : c"},
                                                          {Op::RoundEven, "rint(a)"},
                                                          {Op::FloatToHalf, "halved(a)"},
                                                          {Op::Sqrt, "sqrt(a)"},
                                                          {Op::Rsqrt, "rsqrt(a)"},
                                                          {Op::Exp, "exp(a)"},
                                                          {Op::Exp2, "exp2(a)"},
                                                          {Op::Log, "log(a)"},
                                                          {Op::Log2, "log2(a)"},
                                                          {Op::Tanh, "tanh(a)"},
                                                          {Op::Sin, "sin(a)"},
                                                          {Op::Atan, "atan(a)"}};

bool isValid(const Convolution &convolution, const Texel &texel, bool isEnlarged) {
  if (texel.image >= convolution.images.size())
    return false;
  const Image &image = convolution.images[texel.image];
  for (unsigned axis = 0; axis < 2; ++axis) {
    const int side = image.size[axis], size = convolution.size[axis], stride = texel.stride[axis];
    const int blocks = isEnlarged || stride > 1 ? 1 : side / size;
    if (texel.phase[axis] < 0 || texel.phase[axis] >= stride || texel.block[axis] < 0 ||
        texel.block[axis] >= blocks ||
        (isEnlarged ? stride != 1 || side > size : int64_t{stride} * blocks * size != side))
      return false;
  }
  return isSupported(*image.format);
}

bool isValid(const Convolution &convolution, const Formula &formula, bool isInput) {
  const auto isValidStep = [&](const Step &step) {
    const auto isEarlier = [&](unsigned operand) { return operand < size_t(&step - &formula[0]); };
    switch (step.kind) {
    case Step::Channel:
      return isInput && step.index / 4 < convolution.sources.size() &&
             step.index % 4 < convolution.images[convolution.sources[step.index / 4].texel.image]
                                  .format->channels();
    case Step::Input:
      return !isInput && step.index < convolution.inputs.size();
    case Step::Sum:
      return !isInput;
    case Step::Operation:
      return !spellingOf(step.op).empty() && llvm::all_of(step.operands, isEarlier);
    case Step::Number:
      break;
    }
    return std::isfinite(step.number);
  };
  return !formula.empty() && formula.size() <= kMaxSteps && llvm::all_of(formula, isValidStep);
}

void renumberInputs(Output &output, const std::vector<unsigned> &numbers) {
  for (Weight &weight : output.weights)
    weight.input = numbers[weight.input];
  std::ranges::sort(output.weights);
  for (Step &step : output.formula)
    if (step.kind == Step::Input)
      step.index = numbers[step.index];
}

} // namespace

std::string_view spellingOf(Op op) {
  const auto *row = llvm::find_if(kSpellings, [&](const auto &it) { return it.first == op; });
  return row == std::end(kSpellings) ? "" : row->second;
}

bool isSupported(const ir::Format &format) {
  const unsigned bits = format.bits[0];
  return bits * format.channels() == 8 * format.bytes() && format.channels() != 3 &&
         !format.colorFlags &&
         (format.encoding == ir::Encoding::Float || format.encoding == ir::Encoding::Unorm);
}

Pair Convolution::radius() const {
  Pair most = {};
  for (const Output &output : outputs)
    for (const Weight &weight : output.weights)
      for (unsigned axis = 0; axis < 2; ++axis)
        most[axis] = std::max(most[axis], std::abs(weight.offset[axis]));
  return most;
}

size_t Convolution::weightCount() const {
  size_t count = 0;
  for (const Output &output : outputs)
    count += output.weights.size();
  return count;
}

size_t Convolution::denseCost() const {
  std::set<std::pair<Pair, unsigned>> taps;
  for (const Output &output : outputs)
    for (const Weight &weight : output.weights)
      taps.emplace(weight.offset, weight.input);
  return taps.size() * outputs.size();
}

bool Convolution::writes(unsigned image) const {
  return std::ranges::count(targets, image, &Texel::image) != 0;
}

bool Convolution::fillsItsImages() const {
  return llvm::all_of(targets, [&](const Texel &target) {
    const Pair sides = images[target.image].size;
    return std::ranges::count(targets, target.image, &Texel::image) ==
           sides[0] / size[0] * (sides[1] / size[1]);
  });
}

bool Convolution::magnifiesItsInputs() const {
  constexpr ir::OpSet kMagnifying{Op::RoundEven, Op::Sin, Op::Lt, Op::Le};
  return llvm::any_of(inputs, [&](const Formula &formula) {
    return llvm::any_of(formula, [&](const Step &step) { return kMagnifying.has(step.op); });
  });
}

std::optional<std::string> verify(const Convolution &it) {
  if (it.images.size() > kMaxImages)
    return "it uses too many images";
  size_t channels = 0;
  for (const Texel &target : it.targets) {
    if (!isValid(it, target, false))
      return "a target does not fit its image";
    const auto overlaps = [&](const Texel &other) {
      return other.image == target.image && (other == target || other.stride != target.stride);
    };
    if (llvm::count_if(it.targets, overlaps) > 1)
      return "a texel is written twice";
    channels += it.images[target.image].format->channels();
  }
  if (channels == 0 || channels != it.outputs.size())
    return "the outputs do not match the targets' channels";
  for (const Source &source : it.sources) {
    if (!isValid(it, source.texel, source.isEnlarged))
      return "a source does not fit its image";
    for (const Texel &target : it.targets)
      if (it.images[target.image].id == it.images[source.texel.image].id)
        return "an image is both read and written";
  }
  for (const Formula &input : it.inputs)
    if (!isValid(it, input, true))
      return "an input's formula is not valid";
  for (const Output &output : it.outputs) {
    if (!isValid(it, output.formula, false))
      return "an output's formula is not valid";
    if (!std::isfinite(output.bias))
      return "a bias is not finite";
    for (const Weight &weight : output.weights)
      if (weight.input >= it.inputs.size() || !std::isfinite(weight.value))
        return "a weight is not finite, or has no input";
  }
  if (std::ranges::max(it.radius()) > kMaxRadius)
    return "a tap is too far from its pixel";
  return std::nullopt;
}

void sortInputs(Convolution &convolution) {
  // Inputs that are computed alike come together, in the order of their channels.
  const auto keyOf = [&](unsigned input) {
    std::pair<Formula, std::vector<unsigned>> key = {convolution.inputs[input], {}};
    for (Step &step : key.first)
      key.second.push_back(std::exchange(step.index, 0));
    return key;
  };
  std::vector<unsigned> order(convolution.inputs.size()), numbers(order.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, keyOf);
  std::vector<Formula> sorted;
  for (const unsigned input : order) {
    numbers[input] = sorted.size();
    sorted.push_back(std::move(convolution.inputs[input]));
  }
  convolution.inputs = std::move(sorted);
  for (Output &output : convolution.outputs)
    renumberInputs(output, numbers);
}

std::optional<Convolution> join(Convolution first, const Convolution &second) {
  if (first.size != second.size)
    return std::nullopt;
  const size_t costApart = first.weightCount() + second.denseCost();
  const size_t inputsApart = first.inputs.size() + second.inputs.size();
  const auto moved = [&](Texel texel) {
    texel.image = intern(first.images, second.images[texel.image]);
    return texel;
  };
  std::vector<unsigned> numbers;
  for (Formula input : second.inputs) {
    for (Step &step : input)
      if (step.kind == Step::Channel) {
        Source source = second.sources[step.index / 4];
        source.texel = moved(source.texel);
        step.index = 4 * intern(first.sources, source) + step.index % 4;
      }
    numbers.push_back(intern(first.inputs, input));
  }
  for (const Output &output : second.outputs)
    renumberInputs(first.outputs.emplace_back(output), numbers);
  for (const Texel &target : second.targets)
    first.targets.push_back(moved(target));
  if (verify(first) || first.inputs.size() == inputsApart || first.denseCost() > 2 * costApart)
    return std::nullopt;
  sortInputs(first);
  return first;
}

} // namespace glslcl::opencl::conv
