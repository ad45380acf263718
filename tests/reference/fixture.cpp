// The tests' devices, and the facts about image shapes that their generators need.
#include "fixture.h"

namespace glslcl::reference {

// Both are never destroyed, since the drivers' own exit handlers may run first.
const Context &testContext() {
  static const Context *const context = new Context;
  return *context;
}

const OpenGl &testOpenGl() {
  static const OpenGl *const openGl = new OpenGl(testContext().device());
  return *openGl;
}

bool isExhaustive() {
  const char *value = std::getenv("GLSLCL_EXHAUSTIVE");
  return value && std::string_view(value) == "1";
}

std::vector<bool> optimisations(bool slice) {
  return isExhaustive() ? std::vector{false, true} : std::vector{slice};
}

std::span<const ShapeTraits> allShapes() {
  using enum ImageType;
  static constexpr ShapeTraits kShapes[] = {
      {D1, "1D", 1, 1, false, true, false},
      {D1Array, "1DArray", 2, 2, true, true, false},
      {D2, "2D", 2, 2, false, true, false},
      {D2Array, "2DArray", 3, 3, true, true, false},
      {D3, "3D", 3, 3, false, true, false},
      {Rect, "2DRect", 2, 2, false, false, false},
      {Cube, "Cube", 3, 2, false, true, false},
      {CubeArray, "CubeArray", 3, 3, true, true, false},
      {Buffer, "Buffer", 1, 1, false, false, false},
      {D2Multisample, "2DMS", 2, 2, false, false, true},
      {D2MultisampleArray, "2DMSArray", 3, 3, true, false, true}};
  return kShapes;
}

const ShapeTraits &traitsOf(ImageType type) { return allShapes()[size_t(type)]; }

ImageInfo sized(ImageType type, Format format, uint32_t width, uint32_t height, uint32_t depth) {
  const ShapeTraits &shape = traitsOf(type);
  if (shape.isCube())
    return {type, format, height, height, shape.isArray ? 12u : 6u};
  return {type,
          format,
          width,
          shape.coordinates - shape.isArray > 1 ? height : 1,
          shape.isArray || type == ImageType::D3 ? depth : 1,
          shape.hasSamples ? 4u : 1u};
}

std::string prefixOf(Format format) {
  return format.scalar() == ScalarType::Int ? "i" : format.scalar() == ScalarType::Uint ? "u" : "";
}

std::string vectorOf(const char *scalar, const char *vector, unsigned components) {
  return components == 1 ? scalar : vector + std::to_string(components);
}

} // namespace glslcl::reference
