// Colours follow ITU-R BT.2100, BT.2408 for reference white and BT.2390 for tone mapping.
#include "render/conversions.h"

#include "effect/expression.h"
#include "effect/glue.h"

namespace glslcl::render {
namespace {

using effect::Expression, effect::Glue, effect::Primaries, effect::Term, effect::Transfer;
using effect::kNearest, effect::sizeOf;

// Light is counted in units of reference white. HLG is shown on its nominal display of 1,000 nits.
constexpr const char *kLightFunctions = R"(const float kWhite = 203;
const vec3 kLuminance = vec3(0.2627, 0.678, 0.0593);
vec3 decodeSdr(vec3 c) { return fromSrgb(c); }
vec3 encodeSdr(vec3 c) { return toSrgb(c); }
vec3 decodeLinear(vec3 c) { return c; }
vec3 encodeLinear(vec3 c) { return c; }
vec3 decodePq(vec3 c) { return fromPq(c) * (10000 / kWhite); }
vec3 encodePq(vec3 c) { return toPq(c * (kWhite / 10000)); }
vec3 decodeHlg(vec3 c) {
  c = fromHlg(c);
  return c * pow(max(dot(c, kLuminance), 1e-9), 0.2) * (1000 / kWhite);
}
vec3 encodeHlg(vec3 c) {
  c *= kWhite / 1000;
  return toHlg(c * pow(max(dot(c, kLuminance), 1e-9), -0.2 / 1.2));
}
// From RGB to XYZ, for a white of D65.
mat3 toXyz(vec2 r, vec2 g, vec2 b) {
  mat3 m = mat3(r, 1 - r.x - r.y, g, 1 - g.x - g.y, b, 1 - b.x - b.y);
  vec3 s = inverse(m) * vec3(0.3127, 0.329, 0.3583) / 0.329;
  return mat3(m[0] * s.r, m[1] * s.g, m[2] * s.b);
}
// The brightest channel follows the curve, and the others keep their ratio to it.
vec3 toneMapped(vec3 c) {
  float brightest = max(max(c.r, c.g), max(c.b, 1e-9));
  vec3 codes = encodePq(vec3(brightest, 1, peak / kWhite));
  float value = min(codes.x / codes.z, 1), top = codes.y / codes.z, knee = 1.5 * top - 0.5;
  float t = max(value - knee, 0) / (1 - knee), s = 1 - t;
  float bent = s * s * ((1 + 2 * t) * knee + t * (1 - knee)) + t * t * (3 - 2 * t) * top;
  return value <= knee ? c : c * (decodePq(vec3(bent * codes.z)).x / brightest);
}
)";

// A Lanczos window along one axis, widened if that shrinks.
constexpr const char *kResizeBody = R"(int last = textureSize(source, 0)[AXIS] - 1;
  float centre = uv[AXIS] * (last + 1) - 0.5, total = 0;
  int first = int(floor(centre)) - int(reach) + 1;
  vec4 sum = vec4(0);
  for (int tap = 0; tap < 2 * int(reach); ++tap) {
    float x = abs(first + tap - centre) / width, angle = max(3.14159265 * x, 1e-2);
    float weight = x < 3 ? sin(angle) * sin(angle / 3) / (angle * angle) : 0;
    at[AXIS] = clamp(first + tap, 0, last);
    vec4 texel = texelFetch(source, at, 0);
    sum += weight * vec4(texel.rgb * texel.a, texel.a);
    total += weight;
  }
  result = sum.a > total / 1024 ? vec4(sum.rgb / sum.a, min(sum.a / total, 1)) : vec4(0);)";

// The finest level of the mipmaps that has something visible there gives the colour.
constexpr const char *kBleedBody = R"(result = texelFetch(source, at, 0);
  vec4 near = vec4(0);
  for (int level = 1; result.a == 0 && near.a == 0 && level < 16; ++level)
    near = textureLod(weighted, uv, level);
  if (result.a == 0)
    result.rgb = near.a > 0 ? near.rgb / near.a : vec3(0);)";

std::string curveOf(const Colour &colour) {
  return colour.transfer == Transfer::Pq       ? "Pq"
         : colour.transfer == Transfer::Hlg    ? "Hlg"
         : colour.transfer == Transfer::Linear ? "Linear"
                                               : "Sdr";
}

std::string gamutOf(const Colour &colour) {
  const Primaries primaries = colour.primaries;
  if (primaries == Primaries::Bt2020 || (primaries == Primaries::Unknown && colour.isHdr()))
    return "toXyz(vec2(0.708, 0.292), vec2(0.17, 0.797), vec2(0.131, 0.046))";
  if (primaries == Primaries::DciP3 || primaries == Primaries::DisplayP3)
    return "toXyz(vec2(0.68, 0.32), vec2(0.265, 0.69), vec2(0.15, 0.06))";
  return "toXyz(vec2(0.64, 0.33), vec2(0.3, 0.6), vec2(0.15, 0.06))";
}

constexpr Index kSource = 0; // the input of unchanged()

// Adds a pass whose image becomes the result.
void addStep(Graph &graph, const Glue &glue, const effect::Size &size) {
  graph.outputs[0].resource =
      effect::addGlue(graph, glue, {.size = size, .like = graph.outputs[0].resource});
}

Graph oneStep(const Glue &glue, const effect::Size &size = sizeOf(kSource)) {
  Graph graph = unchanged();
  addStep(graph, glue, size);
  return graph;
}

} // namespace

Graph unchanged() {
  Graph graph = {"conversion"};
  graph.inputs = {{"picture", graph.add({"picture"})}};
  graph.outputs = {{"result", kSource}};
  return graph;
}

bool looksDifferent(const Colour &a, const Colour &b) {
  return curveOf(a) != curveOf(b) || gamutOf(a) != gamutOf(b);
}

Graph recolouring(const Colour &from, const Colour &to) {
  const double stated = from.maxCll > 0 ? from.maxCll : from.maxLuma;
  const double peak = from.transfer == Transfer::Pq && stated > 0 ? std::max(stated, 250.0) : 1000;
  const bool mapsTones = from.isHdr() && curveOf(to) == "Sdr";
  const std::string light = "inverse(" + gamutOf(to) + ") * " + gamutOf(from) + " * decode" +
                            curveOf(from) + "(result.rgb)";
  Graph graph =
      oneStep({"conversion of colours",
               {{"source", kSource, kNearest}},
               {{"peak", {peak}}},
               "result = texelFetch(source, at, 0);\nresult.rgb = encode" + curveOf(to) +
                   (mapsTones ? "(toneMapped(" : "((") + light + "));",
               std::string(effect::kSrgbFunctions) + effect::kHdrFunctions + kLightFunctions});
  graph.resources.back().format = "rgba32f";
  return graph;
}

Graph resizing() {
  Graph graph = unchanged();
  Expression isSame = 1;
  for (const unsigned axis : {1U, 0U}) {
    const Index source = graph.outputs[0].resource;
    const Expression from = sizeOf(kSource)[axis], to = effect::outputSize()[axis];
    const Expression width = (from / to).apply(Term::Max, 1);
    effect::Size size = sizeOf(source);
    size[axis] = to;
    addStep(graph,
            {axis ? "vertical resizing" : "horizontal resizing",
             {{"source", source, kNearest}},
             {{"width", {width}}, {"reach", {(3 * width).apply(Term::Ceil)}}},
             kResizeBody,
             "#define AXIS " + std::to_string(axis)},
            size);
    effect::Resource &target = graph.resources.back();
    target.format = axis ? std::optional<Format>("rgba32f") : std::nullopt;
    target.like = target.fallback = kSource;
    isSame = isSame * from.apply(Term::Equal, to);
    graph.passes.back().condition = isSame.apply(Term::Not);
  }
  return graph;
}

Graph centring(uint32_t width, uint32_t height) {
  Graph graph = oneStep({"centring",
                         {{"source", kSource, kNearest}},
                         {},
                         R"(ivec2 size = textureSize(source, 0);
  at += (size - ivec2(targetSize)) / 2;
  result = at == clamp(at, ivec2(0), size - 1) ? texelFetch(source, at, 0) : vec4(0, 0, 0, 1);)"},
                        {width, height, 1});
  graph.resources.back().fallback = kSource;
  graph.passes[0].condition = (effect::widthOf(kSource).apply(Term::Equal, width) *
                               effect::heightOf(kSource).apply(Term::Equal, height))
                                  .apply(Term::Not);
  return graph;
}

Graph flattening(double grey) {
  return oneStep({"flattening",
                  {{"source", kSource, kNearest}},
                  {{"ground", {grey}}},
                  "result = texelFetch(source, at, 0);\n"
                  "result = vec4(mix(vec3(ground), result.rgb, clamp(result.a, 0, 1)), 1);"});
}

Graph comparing() {
  Graph graph = unchanged();
  graph.inputs.push_back({"before", graph.add({"before"})});
  addStep(graph,
          {"comparison",
           {{"after", kSource, kNearest}, {"before", graph.inputs[1].resource}},
           {},
           "int half_ = textureSize(after, 0).x;\nresult = at.x < half_ ? "
           "texture(before, uv * vec2(2, 1)) : texelFetch(after, at - ivec2(half_, 0), 0);"},
          {2 * effect::widthOf(kSource), effect::heightOf(kSource), 1});
  return graph;
}

Graph keepingAlpha(Graph effect) {
  const bool dropsAlpha = effect.dialect == effect::Dialect::Libretro;
  Graph graph = unchanged();
  const Index weighted = effect::addGlue(graph,
                                         {"weighting by alpha",
                                          {{"source", kSource, kNearest}},
                                          {},
                                          "result = texelFetch(source, at, 0);\n"
                                          "result.rgb *= result.a;"},
                                         {"", sizeOf(kSource), "rgba32f"});
  addStep(
      graph,
      {"filling of hidden colours",
       {{"source", kSource, kNearest}, {"weighted", weighted, {.mipFilter = MipFilter::Nearest}}},
       {},
       kBleedBody},
      sizeOf(kSource));
  effect.size = effect::outputSize();
  graph = effect::upright(effect::chain(std::move(graph), std::move(effect)));
  if (const Index result = graph.outputs[0].resource; dropsAlpha)
    addStep(graph,
            {"restoring of alpha",
             {{"source", result, kNearest}, {"alpha", graph.inputs[0].resource, kNearest}},
             {},
             "result = vec4(texelFetch(source, at, 0).rgb, texture(alpha, uv).a);"},
            sizeOf(result));
  return graph;
}

} // namespace glslcl::render
