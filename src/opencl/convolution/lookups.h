// Says which taps a read of an image takes.
#pragma once

#include "opencl/convolution/terms.h"
#include "opencl/interface/interface.h"

namespace glslcl::opencl::conv {

class Lookups {
public:
  using Texel = std::array<Id, 4>;
  using Point = std::array<Id, 2>;

  Lookups(Terms &terms, const std::vector<Image> &images,
          const std::vector<SamplerDescriptor> &samplers)
      : terms_(terms), images_(images), samplers_(samplers) {}

  Point inside(unsigned image, Point texel); // kOutside where it is not in the image
  Texel fetch(unsigned image, Point texel);
  Texel sample(unsigned image, Point position, Point offset);
  Texel gather(unsigned image, Point position, Point offset, unsigned component);

private:
  // Along one axis: the first texel that a sample takes, and the weight of the second.
  struct Footprint {
    Id texel = kUnknown;
    std::optional<double> weight; // none if it differs from pixel to pixel
    Id position = kUnknown;       // in texels from the first texel's centre
  };
  enum class Way : uint8_t { Nearest, Linear, Gather };

  Footprint footprint(Id coordinate, int size, Way way);
  Id wrapped(Id texel, int size, Wrap wrap);
  Id tap(unsigned image, unsigned component, Point texel, Point offset, Pair step);

  Terms &terms_;
  const std::vector<Image> &images_;
  const std::vector<SamplerDescriptor> &samplers_;
  std::map<std::tuple<Id, int, Way>, Footprint> footprints_;
  std::map<std::tuple<Id, int, Wrap>, Id> wrapped_;
};

} // namespace glslcl::opencl::conv
