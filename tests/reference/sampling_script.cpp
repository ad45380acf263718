// Spells the texture functions for a shape, and makes the textures and probes that they run on.
#include "sampling_script.h"
#include "texel_model.h"

#include <algorithm>
#include <cmath>

namespace glslcl::reference {
namespace {

using std::to_string;
using Calls = std::vector<std::string>;

constexpr unsigned kProbes = 128;

unsigned axesOf(const ShapeTraits &shape) {
  return shape.isCube() ? 3 : shape.coordinates - shape.isArray;
}

std::string swizzled(const std::string &vector, unsigned components) {
  return vector + "." + std::string("xyzw", components);
}

std::string offsetFor(const ShapeTraits &shape) {
  return ", " + swizzled("ivec3(-1, 2, 1)", axesOf(shape));
}

// The layer follows the position, and a shadow's reference is at least the third component.
std::string coordinateFor(const ShapeTraits &shape, bool isShadow) {
  const unsigned count = axesOf(shape) + shape.isArray;
  const std::string parts = swizzled("at", axesOf(shape)) + (shape.isArray ? ", layer" : "");
  if (!isShadow)
    return vectorOf("float", "vec", count) + "(" + parts + ")";
  if (count == 4)
    return "vec4(" + parts + "), ref";
  return "vec" + to_string(std::max(count, 2u) + 1) + "(" + parts + (count == 1 ? ", 0" : "") +
         ", ref)";
}

// The texture functions are all combinations of Proj, a way to choose the level, and Offset.
void addFilteringCalls(Calls &calls, const ShapeTraits &shape, bool isShadow) {
  const unsigned axes = axesOf(shape);
  const bool isWideShadow = isShadow && axes + shape.isArray >= 3;
  const bool isWidestShadow = isShadow && shape.type == ImageType::CubeArray;
  std::vector<std::pair<std::string, std::string>> coordinates = {
      {"", coordinateFor(shape, isShadow)}};
  if (!shape.isArray && !shape.isCube())
    coordinates.emplace_back("Proj", axes == 3 ? "vec4(at, 1) * q" : "vec4(at.xy, ref, 1) * q");
  if (!shape.isArray && !isShadow && axes < 3)
    coordinates.emplace_back("Proj",
                             "vec" + to_string(axes + 1) + "(" + swizzled("at", axes) + ", 1) * q");

  struct Level {
    std::string name, beforeOffset, afterOffset;
  };
  std::vector<Level> levels = {{}};
  if (shape.hasLevels && !(isWideShadow && shape.isArray))
    levels.push_back({"", "", ", 1.0"});
  if (shape.hasLevels && !isWideShadow)
    levels.push_back({"Lod", ", lod"});
  if (!isWidestShadow)
    levels.push_back({"Grad", ", " + swizzled("dx", axes) + ", " + swizzled("dy", axes)});

  for (const auto &[projection, coordinate] : coordinates) {
    for (const Level &level : levels) {
      const std::string name = "texture" + projection + level.name;
      const std::string start = "(S, " + coordinate + level.beforeOffset;
      calls.push_back(name + start + level.afterOffset + ")");
      if (!shape.isCube())
        calls.push_back(name + "Offset" += start + offsetFor(shape) + level.afterOffset + ")");
    }
  }
}

void addGatherCalls(Calls &calls, const ShapeTraits &shape, bool isShadow) {
  const std::string start = "(S, " + coordinateFor(shape, false) + (isShadow ? ", ref" : "");
  const auto end = [&](const char *component) { return isShadow ? ")" : component; };
  calls.push_back("textureGather" + start + ")");
  if (!isShadow)
    calls.push_back("textureGather" + start + ", 3)");
  if (shape.isCube())
    return;
  calls.push_back("textureGatherOffset" + start + ", texel.xy - 2" + end(", 1)"));
  calls.push_back("textureGatherOffsets" + start +
                  ", ivec2[](ivec2(1, 0), ivec2(-3, 2), ivec2(0, -2), ivec2(4, 4))" + end(", 2)"));
}

void addUnfilteredCalls(Calls &calls, const ShapeTraits &shape, bool isShadow) {
  const std::string level = shape.hasLevels ? ", texel.w" : "";
  // llvmpipe takes one level for all the invocations that it runs together.
  calls.emplace_back(shape.hasLevels ? "textureSize(S, textureQueryLevels(S) / 2)"
                                     : "textureSize(S)");
  if (shape.hasLevels)
    calls.emplace_back("textureQueryLevels(S)");
  if (shape.hasSamples)
    calls.emplace_back("textureSamples(S)");
  if (isShadow || shape.isCube())
    return;
  const std::string texel = swizzled("texel", shape.coordinates);
  calls.push_back("texelFetch(S, " + texel + (shape.hasSamples ? ", texel.w" : level) + ")");
  if (!shape.hasSamples && shape.type != ImageType::Buffer) {
    const std::string back = shape.isArray && axesOf(shape) == 1 ? "ivec4(-1, 0, 0, 0)"
                             : shape.isArray                     ? "ivec4(-1, 2, 0, 0)"
                                                                 : "ivec4(-1, 2, 1, 0)";
    calls.push_back("texelFetchOffset(S, " + swizzled("(texel - " + back + ")", shape.coordinates) +
                    level + offsetFor(shape) + ")");
  }
}

// A quad shares a probe, and only its first pixel's results count. The others store theirs too, or
// NVIDIA would move textureQueryLod into the branch, where it has no derivatives.
constexpr const char *kSamplingShader = R"(
struct Probe { vec4 position, stepX, stepY; float wholeLod, quarter, ref, q; ivec4 texel; };
layout(std430) readonly buffer Probes { Probe probes[]; };
layout(std430) writeonly buffer Results { vec4 results[]; };
vec4 widen(float v) { return vec4(v); }
vec4 widen(vec2 v) { return v.xyxy; }
vec4 widen(vec3 v) { return v.xyzx; }
vec4 widen(vec4 v) { return v; }

void main() {
  int id = PIXEL.x >> 1;
  vec2 inQuad = vec2(PIXEL & 1);
  Probe probe = probes[id];
  float layer = probe.position.w, ref = probe.ref, q = probe.q, lod;
  ivec4 texel;
  vec3 at, dx, dy;
  int slot = id + results.length() / 4 * int(inQuad.x + 2 * inQuad.y);
)";

} // namespace

Calls textureCalls(const ShapeTraits &shape, bool isShadow) {
  Calls calls;
  addUnfilteredCalls(calls, shape, isShadow);
  if (shape.hasSamples || shape.type == ImageType::Buffer)
    return calls;
  if (shape.hasLevels &&
      !(shape.isCube() && testOpenGl().isSoftware())) // llvmpipe's is one too low
    calls.push_back("textureQueryLod(S, " + swizzled("at", axesOf(shape)) + ")");
  addFilteringCalls(calls, shape, isShadow);
  if (axesOf(shape) == 2 || shape.isCube())
    addGatherCalls(calls, shape, isShadow);
  return calls;
}

SamplingScript::SamplingScript(const ShapeTraits &shape, Stage stage)
    : shape_(shape),
      size_(sized(shape.type, "rgba8", 12, 10, 6)), task_{.shader = {.name = "sampling",
                                                                     .stage = stage},
                                                          .size = {2 * kProbes, 2, 1}} {
  size_.levels = shape.hasLevels ? 4 : 1;
  std::vector<Probe> probes(kProbes);
  std::ranges::generate(probes, [&] { return randomProbe(); });
  task_.addBuffer("Probes", toBytes(probes));
}

// Positions are odd multiples of 1/128, which no size here takes to a texel's edge or centre.
SamplingScript::Probe SamplingScript::randomProbe() {
  const bool isRect = shape_.type == ImageType::Rect;
  const std::array<uint32_t, 3> size = {size_.width, size_.height, size_.depth};
  const unsigned level = below(size_.levels), axes = axesOf(shape_);
  Probe probe{.wholeLod = float(below(shape_.isCube() ? 3 : 5)) - 1,
              .quarter = below(2) ? 0.25f : 0.75f,
              .reference = (float(below(16)) + 0.5f) / 16,
              .divisor = below(2) ? 0.5f : -2};
  const ImageInfo reduced = size_.level(level);
  probe.texel = {int32_t(below(reduced.width)),
                 int32_t(below(axes == 1 ? reduced.depth : reduced.height)),
                 int32_t(below(reduced.depth)), int32_t(shape_.hasSamples ? below(4) : level)};
  probe.position[3] = float(below(shape_.isCube() ? 4 : 8)) - (below(2) ? 0.7f : 1.3f);
  if (shape_.isCube()) {
    aimAtCube(probe);
    return probe;
  }
  for (unsigned axis = 0; axis < 3; ++axis)
    probe.position[axis] = (float(2 * below(192) + 1) / 128 - 1) * float(isRect ? size[axis] : 1);
  const unsigned longer = below(axes), shorter = (longer + 1) % axes;
  probe.stepX[longer] = isRect ? 1 : 1 / float(size[longer]);
  if (axes > 1) // NVIDIA overestimates a footprint whose two sides are parallel
    probe.stepY[shorter] = isRect ? 0.5f : -0.5f / float(size[shorter]);
  if (below(2))
    std::swap(probe.stepX, probe.stepY);
  return probe;
}

// The steps lead towards the middle of the face, so that the whole quad stays on it.
void SamplingScript::aimAtCube(Probe &probe) {
  const unsigned major = below(3), across = (major + 1) % 3, down = (major + 2) % 3;
  const float length = below(2) ? 1 : -4, texel = 2 * std::abs(length) / float(size_.width);
  probe.position[major] = length;
  for (const unsigned axis : {across, down})
    probe.position[axis] = (float(2 * below(64) + 1) / 64 - 1) * length;
  probe.stepX[across] = std::copysign(texel, -probe.position[across]);
  probe.stepY[down] = std::copysign(texel / 2, -probe.position[down]);
}

Texture SamplingScript::randomTexture(Format format, bool isShadow, bool hasMipmaps) {
  const TexelModel model(format);
  Texture texture{.info = size_, .isDepth = isShadow};
  texture.info.format = format;
  texture.info.levels = hasMipmaps ? size_.levels : 1;
  const double scale = format.scalar() == ScalarType::Float ? 1.0 / 16 : 7;
  const double lowest = format.scalar() == ScalarType::Int ? -50 : 0;
  for (unsigned level = 0; level < texture.info.levels; ++level) {
    Bytes &texels = texture.levels.emplace_back(texture.info.level(level).bytes());
    for (size_t at = 0; at < texels.size(); at += model.bytes()) {
      Texel value{};
      std::ranges::generate(value, [&] { return lowest + below(17) * scale; });
      model.store(value, &texels[at]);
    }
  }
  return texture;
}

void SamplingScript::add(Format format, bool isShadow, const Sampler &sampler, const Calls &calls) {
  const std::string name =
      "s" + to_string(task_.textures.size()) + "_" + std::string(format.name());
  const bool hasMipmaps = sampler.mipFilter != MipFilter::None;
  task_.addTexture(name, randomTexture(format, isShadow, hasMipmaps), sampler);
  declarations_ += "uniform " + prefixOf(format) + "sampler" + shape_.suffix +
                   (isShadow ? "Shadow " : " ") + name + ";\n";
  // Drivers approximate the blend between levels everywhere but half-way.
  const bool blendsLevels = sampler.mipFilter == MipFilter::Linear;
  body_ +=
      std::string("  lod = probe.wholeLod + ") + (blendsLevels ? "0.5" : "probe.quarter") + R"(;
  dx = probe.stepX.xyz * exp2(lod), dy = probe.stepY.xyz * exp2(lod);
  at = probe.position.xyz + inQuad.x * dx + inQuad.y * dy;
  texel = probe.texel;
)";
  if (shape_.hasLevels && !hasMipmaps)
    body_ += "  texel.w = 0;\n";
  if (testOpenGl().isSoftware())
    body_ += "  lod = probe.wholeLod + probe.quarter;\n";

  // Hardware filters with weights of 8 bits on each axis.
  const bool blends =
      blendsLevels || sampler.minFilter == Filter::Linear || sampler.magFilter == Filter::Linear;
  for (const std::string &pattern : calls) {
    const std::string call = replaceAll(pattern, "(S", "(" + name);
    body_ +=
        "  results[slot + " + to_string(calls_.size() * kProbes) + "] = widen(" + call + ");\n";
    calls_.push_back({call, call.starts_with("textureQueryLod") ? 0.1 : blends ? 0.02 : 1e-3});
  }
}

void SamplingScript::expectOpenGlsResults(bool optimize) const {
  Task task = task_;
  task.shader.text =
      std::string("#version 450\n") +
      (task.shader.stage == Stage::Fragment ? "#define PIXEL ivec2(gl_FragCoord.xy)\n"
                                            : "#define PIXEL ivec2(gl_GlobalInvocationID.xy)\n"
                                              "layout(local_size_x = 16, local_size_y = 2) in;\n") +
      declarations_ + kSamplingShader + body_ + "}\n";
  // An unwritten result stays NaN, which equals nothing.
  const size_t results =
      task.addBuffer("Results", Bytes(4 * 16 * kProbes * calls_.size(), std::byte(0xff)));
  const std::vector<float> expected = fromBytes<float>(testOpenGl().run(task).buffers[results]);
  const std::vector<Probe> probes = fromBytes<Probe>(task.buffers[0]);
  const std::vector<float> actual =
      fromBytes<float>(run(testContext(), task, {.optimize = optimize}).buffers[results]);
  for (size_t call = 0; call < calls_.size(); ++call) {
    std::vector<size_t> wrong;
    for (size_t i = 4 * kProbes * call; i < 4 * kProbes * (call + 1); ++i)
      if (!(std::abs(expected[i] - actual[i]) <= calls_[call].tolerance))
        wrong.push_back(i);
    if (wrong.empty())
      continue;
    const Probe &probe = probes[wrong[0] / 4 % kProbes];
    ADD_FAILURE() << calls_[call].text << (optimize ? " at -O: " : " at -O0: ") << wrong.size()
                  << " wrong, first " << actual[wrong[0]] << " for " << expected[wrong[0]] << " at "
                  << testing::PrintToString(probe.position) << ", level " << probe.wholeLod << " + "
                  << probe.quarter;
  }
}

} // namespace glslcl::reference
