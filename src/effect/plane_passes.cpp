// The passes between video's planes and an effect's RGB. Each invocation works on one chroma sample
// and the block of pixels that it covers, so every filter weight is a constant.
#include "effect/errors.h"
#include "effect/expression.h"
#include "effect/planes.h"

#include <algorithm>
#include <cmath>

namespace glslcl::effect {
namespace {

constexpr const char *kBlockPrologue = R"(#version 450
layout(local_size_x = 16, local_size_y = 16) in;
#define FOR_BLOCK(first, last) \
  for (int y = first.y; y <= last.y; ++y) \
    for (int x = first.x; x <= last.x; ++x)
// In interlaced 4:2:0, a block's rows and its neighbours above and below are those of its own field.
#define PIXEL(block, pixel) (kFields == 1 ? block * kFactor + pixel \
  : ivec2(block.x * kFactor.x + pixel.x, (block.y >> 1) * 4 + (block.y & 1) + pixel.y * 2))
// The place in the RGB image of a pixel of the planes.
#define TURNED(at, height) (kFlips ? ivec2(at.x, height - 1 - at.y) : at)
)";

// Chroma is interpolated linearly from where its samples lie.
constexpr const char *kReadPlanes = R"(
layout(PLANE) readonly uniform image2D oldLuma, oldBlue, oldRed;
vec2 chromaAt(ivec2 at) {
  if (kFields == 2)
    at.y += at.y < 0 ? 2 : at.y >= imageSize(oldBlue).y ? -2 : 0;
  at = clamp(at, ivec2(0), imageSize(oldBlue) - 1);
  return vec2(imageLoad(oldBlue, at).r, imageLoad(oldRed, at).r);
}
vec2 chromaInRow(ivec2 at, float weight) {
  return weight == 0 ? chromaAt(at) : mix(chromaAt(at), chromaAt(at + ivec2(1, 0)), weight);
}
vec3 readPixel(ivec2 block, ivec2 pixel) {
  vec2 place = (pixel - kPosition) / kFactor, weight = fract(place);
  ivec2 at = block + ivec2(floor(place)) * ivec2(1, kFields);
  vec2 chroma = chromaInRow(at, weight.x);
  if (weight.y != 0)
    chroma = mix(chroma, chromaInRow(at + ivec2(0, kFields), weight.x), weight.y);
  return toRgb(vec3(imageLoad(oldLuma, PIXEL(block, pixel)).r, chroma) * kCodes);
}
)";

constexpr const char *kPlanesToRgb = R"(
writeonly uniform image2D rgb;
layout(PLANE) readonly uniform image2D oldAlpha;
void main() {
  ivec2 block = ivec2(gl_GlobalInvocationID.xy);
  FOR_BLOCK(ivec2(0), (kFactor - 1)) {
    ivec2 at = PIXEL(block, ivec2(x, y));
    vec3 colour = readPixel(block, ivec2(x, y));
    float alpha = 1;
#ifdef ALPHA
    alpha = imageLoad(oldAlpha, at).r * kCodes;
#endif
    imageStore(rgb, TURNED(at, imageSize(rgb).y), vec4(kClamps ? clamp(colour, 0, 1) : colour, alpha));
  }
})";

// A chroma sample is the mean over a box of one block's size around its position. A round trip
// through RGB blurs chroma and clips the colours that RGB lacks, so where the effect changed
// nothing, the old samples are copied instead.
constexpr const char *kRgbToPlanes = R"(
uniform sampler2D rgb;
layout(PLANE) writeonly uniform image2D luma, blue, red, alpha;
uniform float tolerance; // negative if no sample is to be copied
const vec2 kLow = kPosition - 0.5 * kFactor, kHigh = kPosition + 0.5 * kFactor;
const ivec2 kFirst = min(ivec2(floor(kLow + 0.5)), 0);
const ivec2 kLast = max(ivec2(ceil(kHigh - 0.5)), kFactor - 1);

bool isNear(vec3 a, vec3 b) { return all(lessThan(abs(a - b), vec3(tolerance))); }
vec4 stored(float code) { return vec4(min(code, 1) / kCodes); }

void main() {
  ivec2 block = ivec2(gl_GlobalInvocationID.xy), size = textureSize(rgb, 0);
  vec3 mean = vec3(0);
  bool keepsChroma = true;
  FOR_BLOCK(kFirst, kLast) {
    ivec2 pixel = ivec2(x, y), at = PIXEL(block, pixel), inside = clamp(at, ivec2(0), size - 1);
    vec3 colour = texelFetch(rgb, TURNED(inside, size.y), 0).CHANNELS;
    if (kClamps)
      colour = clamp(colour, 0, 1);
    vec2 share = max(min(pixel + 0.5, kHigh) - max(pixel - 0.5, kLow), 0) / kFactor;
    mean += colour * (share.x * share.y);
    if (pixel != clamp(pixel, ivec2(0), kFactor - 1))
      continue;
    vec4 sampled = stored(toYuv(colour).x);
#ifdef KEEPS
    vec3 old = readPixel(block, pixel);
    bool keepsLuma = isNear(colour, kClamps ? clamp(old, 0, 1) : old);
    keepsChroma = keepsChroma && (keepsLuma || at != inside);
    sampled = mix(sampled, imageLoad(oldLuma, at), bvec4(keepsLuma));
#endif
    imageStore(luma, at, sampled);
#ifdef ALPHA
    imageStore(alpha, at, stored(texelFetch(rgb, TURNED(inside, size.y), 0).a));
#endif
  }
  vec2 chroma = vec2(stored(toYuv(mean).y).x, stored(toYuv(mean).z).x);
#ifdef KEEPS
  chroma = mix(chroma, chromaAt(block), bvec2(keepsChroma));
#endif
  imageStore(blue, block, vec4(chroma.x));
  imageStore(red, block, vec4(chroma.y));
})";

bool hasFieldChroma(const Planes &planes) {
  return planes.isInterlaced && planes.subsampling[1] == 2;
}

std::string glslBool(bool value) { return value ? "true" : "false"; }

Pass blockPass(const std::string &name, const Planes &planes, const Output &rgb,
               const std::string &code) {
  const auto [across, down] = planes.subsampling;
  const auto position = [&](unsigned axis) {
    const double last = planes.subsampling[axis] - 1;
    return std::to_string(std::lround(std::clamp(planes.chromaPosition[axis], 0.0, last) * 256));
  };
  const std::string text =
      kBlockPrologue + ("#define PLANE " + std::string(planeFormat(planes).name())) +
      (planes.hasAlpha ? "\n#define ALPHA" : "") +
      "\nconst int kFields = " + std::to_string(1 + hasFieldChroma(planes)) +
      ";\nconst ivec2 kFactor = ivec2(" + std::to_string(across) + ", " + std::to_string(down) +
      ");\nconst vec2 kPosition = vec2(" + position(0) + ", " + position(1) +
      ") / 256;\nconst float kCodes = " + (planes.bits == 8 ? "255.0 / " : "65535.0 / ") +
      std::to_string((1U << planes.bits) - 1) +
      ";\nconst bool kFlips = " + glslBool(rgb.isBottomUp) +
      ", kClamps = " + glslBool(!rgb.isUnclamped) + ";\n" + colourMatrices(planes) + '\n' + code;
  return {.name = name, .sources = {{'<' + name + '>', text, Stage::Compute}}, .isGlue = true};
}

Size chromaSize(const Planes &planes, Index pixels) {
  return {(widthOf(pixels) / planes.subsampling[0]).apply(Term::Ceil),
          (heightOf(pixels) / planes.subsampling[1]).apply(Term::Ceil), 1};
}

// With fields, the last rows of luma may belong to a row of chroma that does not exist.
Size blockCount(const Planes &planes, Index pixels) {
  Size size = chromaSize(planes, pixels);
  if (hasFieldChroma(planes))
    size[1] = size[1] + 1;
  return size;
}

void bindOldPlanes(Pass &pass, std::span<const Input> planes) {
  for (size_t plane = 0; const char *name : {"oldLuma", "oldBlue", "oldRed"})
    pass.bindings.push_back({name, planes[plane++].resource});
}

// How far rounding alone can move a colour on its way through the graph.
double roundingOf(const Graph &graph, const Planes &planes) {
  constexpr double kHalfFloatRounding = 1.5e-3, kSamplingRounding = 1e-4;
  double rounding = std::max(0.6 / ((1U << planes.bits) - 1), kSamplingRounding);
  for (const Resource &resource : graph.resources) {
    if (!resource.format || resource.contents || resource.format->channels() < 3)
      continue;
    if (resource.format->bits(0) <= 8)
      return 0.6 / 255;
    if (resource.format == Format("rgba16f"))
      rounding = std::max(rounding, kHalfFloatRounding);
  }
  return rounding;
}

bool isSameCoding(Planes a, const Planes &b) {
  a.hasAlpha = b.hasAlpha;
  return a == b;
}

// Its result is its input.
Graph emptyEffect(const std::string &name) {
  Graph graph = {name};
  const Index rgb = graph.add({"rgb"});
  graph.inputs = {{"rgb", rgb}};
  graph.outputs = {{"rgb", rgb}};
  return graph;
}

} // namespace

Pass planesToRgb(const Planes &planes, std::span<const Input> inputs, const Output &rgb) {
  Pass pass = blockPass("planes to RGB", planes, rgb, std::string(kReadPlanes) + kPlanesToRgb);
  bindOldPlanes(pass, inputs);
  pass.bindings.push_back({"rgb", rgb.resource});
  if (planes.hasAlpha)
    pass.bindings.push_back({"oldAlpha", inputs[3].resource});
  pass.size = blockCount(planes, inputs[0].resource);
  return pass;
}

Graph feedPlanes(Graph graph, Index input, const Planes &planes) {
  if (input >= graph.inputs.size())
    refuse(inQuotes(graph.name) + " has no input " + std::to_string(input + 1));
  const Input fed = graph.inputs[input];
  const Resource declared = graph.resources.at(fed.resource);
  if (declared.isBuffer || (declared.type != ImageType::D2 && declared.type != ImageType::Rect) ||
      (declared.format && declared.format->scalar() != ScalarType::Float))
    refuse("the input " + inQuotes(fed.name) +
           " is not a 2D image of colours, so it takes no video");

  const Index luma = addPlaneInputs(graph, planes).luma;
  const int count = 3 + planes.hasAlpha;
  graph.passes.insert(graph.passes.begin(), planesToRgb(planes, std::span(graph.inputs).last(count),
                                                        {fed.name, fed.resource, fed.isBottomUp}));
  graph.resources[fed.resource] = {.name = fed.name,
                                   .size = sizeOf(luma),
                                   .format = declared.contents ? std::nullopt : declared.format,
                                   .like = luma,
                                   .type = declared.type};
  const auto place = graph.inputs.erase(graph.inputs.begin() + static_cast<ptrdiff_t>(input));
  std::rotate(place, graph.inputs.end() - count, graph.inputs.end());
  return graph;
}

Graph emitPlanes(Graph graph, const Planes &planes, const std::optional<Planes> &source) {
  if (graph.outputs.empty())
    refuse(inQuotes(graph.name) + " has no result");
  const Output result = graph.outputs[0];
  Resource &rgb = graph.resources.at(result.resource);
  if (rgb.isBuffer || (rgb.format && rgb.format->scalar() != ScalarType::Float))
    refuse("the result " + inQuotes(result.name) +
           " is not an image of colours, so it makes no video");
  if (result.isUnclamped && !rgb.format)
    rgb.format = "rgba16f";
  else if (planes.bits > 8 && !rgb.format && !(source && source->bits > 8))
    rgb.format = "rgba16";

  const bool isGrey = rgb.format && rgb.format->channels() == 1;
  const bool keeps = source && isSameCoding(*source, planes) && graph.inputs.size() >= 3;
  Pass pass =
      blockPass("RGB to planes", planes, result,
                std::string("#define CHANNELS ") + (isGrey ? "rrr" : "rgb") +
                    (keeps ? "\n#define KEEPS" + std::string(kReadPlanes) : "") + kRgbToPlanes);
  pass.bindings = {{"rgb", result.resource, kNearest}};
  pass.size = blockCount(planes, result.resource);
  if (keeps) {
    const Index luma = graph.inputs[0].resource;
    const Expression isSameSize = widthOf(luma).apply(Term::Equal, widthOf(result.resource)) *
                                  heightOf(luma).apply(Term::Equal, heightOf(result.resource));
    bindOldPlanes(pass, graph.inputs);
    pass.uniforms = {{"tolerance", {isSameSize * (roundingOf(graph, planes) + 1) - 1}}};
  }
  graph.outputs.clear();
  constexpr const char *kNames[] = {"luma", "blue", "red", "alpha"};
  for (const char *name : std::span(kNames).first(3 + planes.hasAlpha)) {
    const Size size = graph.outputs.size() % 3 == 0 ? sizeOf(result.resource)
                                                    : chromaSize(planes, result.resource);
    graph.outputs.push_back({name, graph.add({name, size, planeFormat(planes)})});
    pass.bindings.push_back({name, graph.outputs.back().resource});
  }
  graph.passes.push_back(std::move(pass));
  return graph;
}

Graph fromPlanes(const Planes &planes) {
  return feedPlanes(emptyEffect("planes to RGB"), 0, planes);
}
Graph toPlanes(const Planes &planes) { return emitPlanes(emptyEffect("RGB to planes"), planes); }

} // namespace glslcl::effect
