// Writes a convolution as text, which docs/networks.md describes.
#include "opencl/convolution/convolution.h"

#include <llvm/Support/raw_ostream.h>

#include <charconv>

namespace glslcl::opencl::conv {
namespace {

std::string shortest(float number) {
  char digits[32];
  return {digits, std::to_chars(digits, std::end(digits), number).ptr};
}

std::string textOf(const Convolution &convolution, const Texel &texel) {
  std::string text = convolution.images[texel.image].name + '[';
  for (unsigned axis = 0; axis < 2; ++axis) {
    text += texel.stride[axis] > 1 ? std::to_string(texel.stride[axis]) : "";
    text += "xy"[axis];
    text += texel.phase[axis] > 0 ? '+' + std::to_string(texel.phase[axis]) : "";
    if (texel.block[axis] > 0)
      text += '+' + std::to_string(texel.block[axis] * convolution.size[axis]);
    text += axis == 0 ? ", " : "]";
  }
  return text;
}

std::string textOf(const Formula &formula, const Step &step) {
  switch (step.kind) {
  case Step::Number:
    return shortest(step.number);
  case Step::Channel:
    return "source" + std::to_string(step.index / 4) + '.' + "rgba"[step.index % 4];
  case Step::Input:
    return "input" + std::to_string(step.index);
  case Step::Sum:
    return "sum";
  case Step::Operation:
    break;
  }
  std::string text(ir::info(step.op).mnemonic);
  for (unsigned operand = 0; operand < ir::info(step.op).minOperands; ++operand)
    text += (operand == 0 ? "(" : ", ") + textOf(formula, formula[step.operands[operand]]);
  return text + ')';
}

void printWeights(llvm::raw_ostream &out, const Output &output) {
  const Weight *last = nullptr;
  for (const Weight &weight : output.weights) {
    if (!last || last->offset != weight.offset)
      out << "\n    at " << weight.offset[0] << ", " << weight.offset[1] << ":";
    out << ' ' << shortest(weight.value) << "*input" << weight.input;
    last = &weight;
  }
}

} // namespace

std::string print(const Convolution &convolution, bool withWeights) {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "convolution " << convolution.size[0] << 'x' << convolution.size[1] << " {\n";
  for (const Image &image : convolution.images)
    out << "  image " << image.name << ": " << image.format->name << ' ' << image.size[0] << 'x'
        << image.size[1] << '\n';
  for (size_t index = 0; index < convolution.sources.size(); ++index) {
    const Source &source = convolution.sources[index];
    out << "  source" << index << " = " << textOf(convolution, source.texel)
        << (source.isEnlarged ? ", enlarged" : "")
        << (source.edge == Edge::Clamp ? ", clamped\n" : ", zero outside\n");
  }
  for (size_t index = 0; index < convolution.inputs.size(); ++index)
    out << "  input" << index << " = "
        << textOf(convolution.inputs[index], convolution.inputs[index].back()) << '\n';
  const Output *output = convolution.outputs.data();
  for (const Texel &target : convolution.targets)
    for (unsigned channel = 0; channel < convolution.images[target.image].format->channels();
         ++channel, ++output) {
      out << "  " << textOf(convolution, target) << '.' << "rgba"[channel] << " = "
          << textOf(output->formula, output->formula.back()) << ", sum = " << shortest(output->bias)
          << " + " << output->weights.size() << " taps";
      if (withWeights)
        printWeights(out, *output);
      out << '\n';
    }
  out << "}\n";
  return text;
}

std::string summaryOf(const Convolution &convolution) {
  const Pair radius = convolution.radius();
  const size_t inputs = convolution.inputs.size();
  return std::to_string(2 * radius[0] + 1) + 'x' + std::to_string(2 * radius[1] + 1) +
         " convolution of " + std::to_string(inputs) + (inputs == 1 ? " channel" : " channels") +
         " to " + std::to_string(convolution.outputs.size());
}

} // namespace glslcl::opencl::conv
