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

// Each model converts between R'G'B' and its luma, from 0 to 1, and chroma, from -0.5 to 0.5.
constexpr const char *kYCbCr = R"(vec3 partsToRgb(vec3 p) {
  vec2 rb = p.zy * (2 - 2 * kWeights.rb);
  return p.x + vec3(rb.x, -dot(rb, kWeights.rb) / kWeights.g, rb.y);
}
vec3 rgbToParts(vec3 c) {
  float luma = dot(c, kWeights);
  return vec3(luma, (c.br - luma) / (2 - 2 * kWeights.br));
})";

constexpr const char *kYCgCo = R"(const mat3 kModel = mat3(1, 1, 1, -1, 1, -1, 1, 0, -1);
vec3 partsToRgb(vec3 p) { return kModel * p; }
vec3 rgbToParts(vec3 c) { return inverse(kModel) * c; })";

// BT.2020's own curve makes luma from linear light.
constexpr const char *kConstantLuminance =
    R"(const vec2 kBelow = vec2(1.9404, 1.7184), kAbove = vec2(1.5816, 0.9936);
vec3 toLight(vec3 c) { return mix(c / 4.5, pow((max(c, 0.0) + 0.0993) / 1.0993, vec3(1 / 0.45)), greaterThan(c, vec3(0.0812))); }
float toCode(float l) { return l > 0.018054 ? 1.0993 * pow(l, 0.45) - 0.0993 : 4.5 * l; }
vec3 partsToRgb(vec3 p) {
  vec2 br = p.x + p.yz * mix(kBelow, kAbove, greaterThan(p.yz, vec2(0)));
  vec3 light = toLight(vec3(p.x, br));
  return vec3(br.y, toCode((light.x - dot(light.yz, kWeights.br)) / kWeights.g), br.x);
}
vec3 rgbToParts(vec3 c) {
  float luma = toCode(dot(toLight(c), kWeights));
  return vec3(luma, (c.br - luma) / mix(kBelow, kAbove, greaterThan(c.br, vec2(luma))));
})";

// The matrices are written by rows, so the vector stands on their left.
constexpr const char *kICtCp = R"(
const mat3 kCones = mat3(1688, 2146, 262, 683, 2951, 462, 99, 309, 3688) / 4096;
const mat3 kModel = mat3(2048, 2048, 0, CHROMA_ROWS) / 4096;
vec3 partsToRgb(vec3 p) { return TO_CODE(TO_LIGHT(p * inverse(kModel)) * inverse(kCones)); }
vec3 rgbToParts(vec3 c) { return TO_CODE(TO_LIGHT(c) * kCones) * kModel; })";

std::string modelFunctions(Planes::Model model) {
  if (model < Planes::ICtCpPq)
    return std::array{kYCbCr, kYCgCo, kConstantLuminance}[model];
  const bool isPq = model == Planes::ICtCpPq;
  const std::string curve = isPq ? "Pq\n" : "Hlg\n";
  return std::string(kHdrFunctions) + "#define TO_LIGHT from" + curve + "#define TO_CODE to" +
         curve + "#define CHROMA_ROWS " +
         (isPq ? "6610, -13613, 7003, 17933, -17390, -543"
               : "3625, -7465, 3840, 9500, -9212, -288") +
         kICtCp;
}

} // namespace

Format planeFormat(const Planes &planes) {
  if (planes.bits < 8 || planes.bits > 16 || planes.subsampling[0] < 1 ||
      planes.subsampling[0] > 4 || planes.subsampling[1] < 1 || planes.subsampling[1] > 4 ||
      planes.model > Planes::ICtCpHlg)
    refuse("planes need 8 to 16 bits, a subsampling from 1 to 4 and a known model");
  return planes.bits == 8 ? "r8" : "r16";
}

PlaneInputs addPlaneInputs(Graph &graph, const Planes &planes) {
  const auto add = [&](const char *name) {
    graph.inputs.push_back({name, graph.add({.name = name, .format = planeFormat(planes)})});
    return graph.inputs.back().resource;
  };
  const PlaneInputs inputs = {add("luma"), add("blue"), add("red")};
  if (planes.hasAlpha)
    add("alpha");
  return inputs;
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
         ", kSpan = " + glslVector(lumaSpan, chromaSpan, chromaSpan) + ";\n" +
         modelFunctions(planes.model) + R"(
vec3 toRgb(vec3 yuv) { return partsToRgb((yuv - kZero) / kSpan); }
vec3 toYuv(vec3 rgb) { return rgbToParts(rgb) * kSpan + kZero; })";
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
