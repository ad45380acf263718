// What the tests of this folder share. GLSLCL_DEVICE chooses the device, as it does for the tools.
#pragma once

#include "opengl.h"
#include "words.h"

#include <gtest/gtest.h>

namespace glslcl::reference {

const Context &testContext();
const OpenGl &testOpenGl();

// GLSLCL_EXHAUSTIVE=1 asks for every combination, where the default is a slice that CI can afford.
bool isExhaustive();
// Whether to optimise: both ways if exhaustive, else the one that `slice` says.
std::vector<bool> optimisations(bool slice);

struct ShapeTraits {
  ImageType type;
  const char *suffix; // of the GLSL type
  unsigned coordinates, sizes;
  bool isArray, hasLevels, hasSamples;

  bool isCube() const { return type == ImageType::Cube || type == ImageType::CubeArray; }
};
std::span<const ShapeTraits> allShapes();
const ShapeTraits &traitsOf(ImageType type);

// A small image of a shape, at most width x height x depth.
ImageInfo sized(ImageType type, Format format, uint32_t width, uint32_t height, uint32_t depth);

// "i", "u" or nothing, as GLSL's types begin.
std::string prefixOf(Format format);
// "ivec3" from "ivec" and 3, or `scalar` for one component.
std::string vectorOf(const char *scalar, const char *vector, unsigned components);

} // namespace glslcl::reference
