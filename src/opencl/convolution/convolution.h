// One layer of a neural network as an operation, with its weights as data. For each pixel:
//
//   sources  are texels of the images that it reads;
//   inputs   are formulas of one pixel's sources, such as a rectified channel;
//   sums     are a bias plus weights times the inputs of nearby pixels;
//   outputs  are formulas of one sum and of the pixel's own inputs;
//   targets  are texels of the images that it writes, with an output in each channel.
#pragma once

#include "glsl/ir/format.h"
#include "glsl/ir/ops.h"

#include <llvm/ADT/STLExtras.h>

#include <optional>
#include <string>
#include <vector>

namespace glslcl::opencl::conv {

using Pair = std::array<int, 2>; // along x and y

constexpr int kMaxRadius = 6;
constexpr size_t kMaxSteps = 64;  // of a formula
constexpr size_t kMaxImages = 28; // so that a kernel's arguments fit in 1,024 bytes

struct Image {
  bool operator==(const Image &) const = default;

  size_t id; // the caller's number for it
  std::string name;
  const ir::Format *format;
  Pair size;
};

// The texel `stride * pixel + phase + block * size`. An image may hold several texels for each
// pixel: along an axis they lie either side by side, or in blocks of the convolution's size.
struct Texel {
  auto operator<=>(const Texel &) const = default; // NOLINT(modernize-use-nullptr)

  unsigned image;
  Pair stride = {1, 1}, phase = {}, block = {};
};

// What a source holds beyond the picture: the nearest pixel's texel, or zeros.
enum class Edge : uint8_t { Clamp, Zero };

struct Source {
  auto operator<=>(const Source &) const = default; // NOLINT(modernize-use-nullptr)

  Texel texel;
  Edge edge = Edge::Clamp;
  bool isEnlarged = false; // a smaller image, filtered bilinearly to the picture's size
};

// Every step gives a float. A comparison gives 0 or 1, and FloatToHalf rounds to a half's
// precision.
struct Step {
  enum Kind : uint8_t { Number, Channel, Input, Sum, Operation };
  auto operator<=>(const Step &) const = default; // NOLINT(modernize-use-nullptr)

  Kind kind = Number;
  ir::Op op = {};
  std::array<unsigned, 3> operands = {}; // earlier steps
  float number = 0;
  unsigned index = 0; // of an input; for a Channel, 4 * source + component
};
using Formula = std::vector<Step>; // the last step is the result

// How OpenCL C spells an operation on `a`, `b` and `c`. Empty for one that no formula may have.
std::string_view spellingOf(ir::Op op);

struct Weight {
  auto operator<=>(const Weight &) const = default; // NOLINT(modernize-use-nullptr)

  Pair offset;
  unsigned input;
  float value;
};

struct Output {
  bool operator==(const Output &) const = default;

  Formula formula;
  float bias = 0;
  std::vector<Weight> weights; // at most one for each offset and input
};

struct Convolution {
  bool operator==(const Convolution &) const = default;
  Pair radius() const;
  size_t weightCount() const;
  // The multiplications for each pixel, if every output takes every tap that any of them takes.
  size_t denseCost() const;
  bool writes(unsigned image) const;
  bool fillsItsImages() const;
  bool magnifiesItsInputs() const; // it rounds, hashes or compares them

  Pair size = {};
  std::vector<Image> images;
  std::vector<Source> sources;
  std::vector<Formula> inputs;
  std::vector<Output> outputs; // the channels of each target in turn
  std::vector<Texel> targets;
};

// Whether texels of this format can be sources and targets.
bool isSupported(const ir::Format &format);

// Returns what is wrong with it, if anything.
std::optional<std::string> verify(const Convolution &convolution);
std::string print(const Convolution &convolution, bool withWeights);
std::string summaryOf(const Convolution &convolution); // "3x3 convolution of 16 channels to 16"

// Sorts the inputs, so that the channels of one texel lie together.
void sortInputs(Convolution &convolution);

// Makes one convolution of two that run in turn, if they share enough taps for that to pay and the
// second reads nothing that the first writes.
std::optional<Convolution> join(Convolution first, const Convolution &second);

// The position of `item` in `list`, to which it is added if it is new.
template <class T>
unsigned intern(std::vector<T> &list, const T &item) {
  const size_t position = llvm::find(list, item) - list.begin();
  if (position == list.size())
    list.push_back(item);
  return position;
}

} // namespace glslcl::opencl::conv
