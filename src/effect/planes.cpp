// The arithmetic between Y'CbCr planes and R'G'B', by ITU-T H.273.
#include "effect/planes.h"

#include "effect/errors.h"
#include "effect/expression.h"

#include <charconv>

namespace glslcl::effect {
namespace {

std::string glslVector(double x, double y, double z) {
  std::string text = "vec3(";
  for (const double value : {x, y, z}) {
    char digits[32];
    text.append(digits, std::to_chars(digits, std::end(digits), static_cast<float>(value)).ptr);
    text += ',';
  }
  text.back() = ')';
  return text;
}

} // namespace

Format planeFormat(const Planes &planes) {
  if (planes.bits < 8 || planes.bits > 16 || planes.subsampling[0] < 1 ||
      planes.subsampling[0] > 4 || planes.subsampling[1] < 1 || planes.subsampling[1] > 4)
    refuse("planes need 8 to 16 bits, and a subsampling from 1 to 4");
  return planes.bits == 8 ? "r8" : "r16";
}

PlaneInputs addPlaneInputs(Graph &graph, const Planes &planes) {
  const auto add = [&](const char *name) {
    graph.inputs.push_back({name, graph.add({.name = name, .format = planeFormat(planes)})});
    return graph.inputs.back().resource;
  };
  return {add("luma"), add("blue"), add("red")};
}

double codeScale(const Planes &planes) {
  return planes.bits == 8 ? 1 : 65535.0 / ((1U << planes.bits) - 1);
}

std::string colourMatrices(const Planes &planes) {
  const double largest = (1U << planes.bits) - 1, step = (1U << (planes.bits - 8)) / largest;
  const double lumaSpan = planes.isFullRange ? 1 : 219 * step;
  const double chromaSpan = planes.isFullRange ? 1 : 224 * step;
  const double red = planes.redWeight, blue = planes.blueWeight;
  return "const vec3 kWeights = " + glslVector(red, 1 - red - blue, blue) +
         ", kZero = " + glslVector(planes.isFullRange ? 0 : 16 * step, 128 * step, 128 * step) +
         ", kSpan = " +
         glslVector(lumaSpan, chromaSpan / (2 - 2 * blue), chromaSpan / (2 - 2 * red)) + R"(;
vec3 toRgb(vec3 yuv) {
  vec3 parts = (yuv - kZero) / kSpan; // Y', B' - Y' and R' - Y'
  return parts.x + vec3(parts.z, -dot(parts.zy, kWeights.rb) / kWeights.g, parts.y);
}
vec3 toYuv(vec3 rgb) {
  float luma = dot(rgb, kWeights);
  return vec3(luma, rgb.br - luma) * kSpan + kZero;
})";
}

ChromaMapping chromaMapping(const Planes &planes, Index luma, Index chroma) {
  ChromaMapping mapping;
  for (unsigned axis = 0; axis < 2; ++axis) {
    const double factor = planes.subsampling[axis];
    const Expression extent = sizeOf(chroma)[axis];
    mapping.scale.push_back(sizeOf(luma)[axis] / (extent * factor));
    mapping.shift.push_back(
        factor == 1 ? 0 : (0.5 - (planes.chromaPosition[axis] + 0.5) / factor) / extent);
  }
  return mapping;
}

} // namespace glslcl::effect
