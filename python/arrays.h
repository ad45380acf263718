// Copies between arrays of any stride and four-channel images on the device.
#pragma once

#include <glslcl/runtime.hpp>

namespace glslcl::python {

// Samples in the host's memory, by slice, row, column and channel.
struct Array {
  std::byte *data;
  std::array<ptrdiff_t, 4> shape, strides; // the strides count bytes, and may be negative
  Format format;                           // has four channels of the array's kind of sample
};

// The image has the array's size and format. Grey fills three channels, and a missing alpha is 1.
void upload(const Array &array, const Image &image);
// The image has the array's size, and any format. Grey takes the first channel.
void download(const Image &image, const Array &array);

} // namespace glslcl::python
