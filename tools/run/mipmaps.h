// Fills an image's smaller levels on the device, so that intermediates and video can have them too.
#pragma once

#include "glslcl/runtime.hpp"

namespace glslcl::run {

unsigned fullMipmapLevels(const ImageInfo &info); // 1 for a type that has no mipmaps

class Mipmapper {
public:
  Mipmapper(const Context &context, const ImageInfo &info);
  void generate(const Image &image) const;

private:
  Program halve_;
};

// Covers the invocations with whole work-groups.
void dispatchOver(const Program &program, std::array<uint32_t, 3> invocations);

} // namespace glslcl::run
