// What the effect library needs to run programs as convolutions. It is exported for that library
// alone, and is no part of the public API.
#pragma once

#include "opencl/convolution/launch.h"
#include "runtime/merging.h"

namespace glslcl::runtime {

// The kernels that convolutions have built. Layers of one shape share one.
class GLSLCL_API ConvolutionKernels {
public:
  ConvolutionKernels(const Context &context, std::optional<Target> target);

private:
  friend class Convolution;
  std::shared_ptr<struct ConvolutionKernelsImpl> impl_;
};

// How the caller knows an image that a program has bound.
struct ImageLabel {
  size_t id;
  std::string name;
};

struct PlannedLaunch {
  std::array<uint32_t, 2> extent; // in invocations
  std::vector<PlannedImage> images;
  std::vector<ImageLabel> labels;   // for each image
  std::vector<std::string> varying; // the uniforms that may change; the others keep their values
  std::array<opencl::conv::Attributes, 4> vertices; // the strip that a vertex shader draws
};

// One layer of a network, with its kernel. Copies refer to the same one.
class GLSLCL_API Convolution {
public:
  // What is known of one program.
  struct Search;

  // Finds whether the launch is a convolution. Does nothing if `search` already has the answer.
  static void find(Search &search, const ConvolutionKernels &kernels, const Program &program,
                   const PlannedLaunch &planned);
  // One convolution for this and then `next`, if that is right and pays.
  std::optional<Convolution> joinedWith(const Convolution &next) const;
  bool operator==(const Convolution &other) const; // they do the same

  std::vector<std::pair<size_t, bool>> images() const; // the id of each, and whether it is written
  bool fillsItsImages() const;
  bool magnifiesItsInputs() const; // their last bits, as rounding them does
  std::string summary() const;
  std::string text() const;

  // These take the images in the order of images().
  static void announce(const std::vector<Image> &images);
  void prepare(const std::vector<Image> &images) const;
  void launch(const std::vector<Image> &images) const;

private:
  explicit Convolution(std::shared_ptr<struct ConvolutionImpl> impl) : impl_(std::move(impl)) {}
  std::shared_ptr<struct ConvolutionImpl> impl_;
};

struct Convolution::Search {
  std::optional<Convolution> found;
  bool isHopeless = false;
  opencl::conv::KnownLaunch launch; // with the next, what the answer holds for
  std::vector<size_t> ids;
};

} // namespace glslcl::runtime
