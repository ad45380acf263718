// Random shaders that compute on awkward floats and sample textures. Each formula is well
// conditioned, so that a change in the last bits of one step stays within the tolerance.
#include "random_shader.h"
#include "words.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

namespace glslcl::reference {
namespace {

// clang-format off
constexpr double kAwkwardFloats[] = {
    0,    -0.0, 1,   -1,  2,     -2,     3,     4,     -7,       10,        41,  0.5, -0.5, -1.5, 2.2,
    0.25, 0.1,  255, -88, 1e-20, -1e-20, 1.6e7, -2e7,  1e9,      -1e9,      1e6, 1e19, 127.9, 1e-6,
    1e30, 7,    5,   -3,  1e-3,  60.5,   -1e30, 4e3, INFINITY, -INFINITY, NAN};

// $a is any float, and $n a whole number from 1 to 64. $A and $N stay the same within a formula.
constexpr const char *kFormulas[] = {
    "pow(base($a), $a)", "pow(base($a), $a)", "pow(abs($a), $a)", "pow($a, float(int($n) - 9))",
    "exp($a)", "exp2($a)", "exp($a - $a)", "exp($A - $A)", "exp(-$A * $A * 0.5)", "exp($a / $n)",
    "exp(3.0 - $a * $n)", "log($a)", "log2($a)", "log2(normal($a * $a))", "sqrt($a)", "inversesqrt($a)",
    "$a / $a", "$A / $A", "1.0 / $a", "$a * 0.1 * 30.0", "$a * $a + 0.0", "$a * 0.0",
    "sin(below($a, 100.0))", "cos(below($a, 100.0))",
    "floor(sin(below($a, 1e9)) * 1e6) * 1e-6", "floor(cos(below($a, 1e9)) * 1e6) * 1e-6",
    "pow(0.5 + 0.5 * cos(3.1415927 * $n), 2.2)", "asin(sin(1.5707964 * (4.0 * $n + 1.0))) * 0.01",
    "atan($a, $a)", "atan($a)", "tanh($a)", "tan(below($a, 1.0))", "asin($a)", "acos($a)",
    "min($a, $a)", "max($a, $a)", "clamp($a, 0.0, 1.0)", "step($a, $a)", "sign($a)",
    "smoothstep(0.0, $n, $a)", "mix($n, $n, clamp($a, 0.0, 1.0))", "length(vec2($a, $a))",
    "floor($a)", "ceil($a)", "trunc($a)", "roundEven($a)", "fract($a)", "float(isnan($a - $a))",
    "float(int($a) & 1023)", "float(uint($a) & 1023u)", "float(int($a) >> 20)",
    "float(int(pow(float(int($n) & 7), float(int($n) & 7))) & 1023)",
    "floor(log2(exp2($n - 30.0)))", "floor(sqrt($N * $N))",
    "unpackHalf2x16(packHalf2x16(vec2($a))).x"};

// clang-format on

// Quotients that lie exactly on a step.
constexpr const char *kQuotients[] = {"floor($n * $N / $N)",   "mod($n * $N, $N)",
                                      "float($N / $N >= 1.0)", "step(0.5, $N / (2.0 * $N))",
                                      "floor($n / $n * 12.0)", "sqrt(1.0 - $N / $N) * 0.01"};

// `uv` is the pixel's centre and `pt` a texel's size. $k is a whole number of texels, and $d a
// fraction that is clear of a texel's edge.
constexpr const char *kLookups[] = {
    "texture($T, uv)",
    "texture($T, uv + pt * vec2($k, $k))",
    "texture($T, uv + pt * vec2($k + $d, $k))",
    "textureLod($T, (vec2(p) + 0.5 + vec2($k, $k + $d)) / vec2(textureSize($T, 0)), 0.0)",
    "textureOffset($T, uv, ivec2($k, $k))",
    "texture($T, vec2(1.0 - uv.x, uv.y) + pt * $k)",
    "texture($T, uv * 0.5 + pt * $k)",
    "texture($T, uv * 3.0 - 1.0)",
    "texture($T, (floor(vec2(p) / 4.0) * 4.0 + 0.5) * pt)",
    "textureGather($T, uv + pt * (0.5 + vec2($k, $k)), 1)",
    "texelFetch($T, clamp(p + ivec2($k, $k), ivec2(0), textureSize($T, 0) - 1), 0)",
    "vec4(isnan(texture($T, vec2($a, $a))))",
    "(texture($T, uv - pt) + 2.0 * texture($T, uv) + texture($T, uv + pt)) * 0.25",
    "stencil($T, $r)",
    "stencil($T, $r)"};

constexpr const char *kFloatPrologue = R"(layout(rgba32f) readonly uniform image2D awkward;
layout(rgba32f) writeonly uniform image2D computed, sampled;
uniform sampler2D first, second;
uniform vec4 u;
uniform vec2 pt;
uniform float whole;
uniform int radius;
vec2 uv;
// GLSL lets a subnormal be zero. With -O, a fractional power of minus infinity is NaN.
float normal(float x) { return abs(x) < 1.2e-38 ? 0.0 : x; }
float base(float x) { return isinf(x) ? abs(x) : x; }
float below(float x, float limit) { return abs(x) > limit && !isinf(x) ? 0.5 : x; }
vec4 stencil(sampler2D image, int r) {
  vec4 sum = vec4(0);
  for (int y = -r; y <= r; ++y)
    for (int x = -r; x <= r; ++x)
      sum += texture(image, uv + pt * vec2(x, y)) * float(3 + x - y);
  return sum / float(3 * (2 * r + 1) * (2 * r + 1));
}
)";

class FloatGenerator {
public:
  explicit FloatGenerator(uint32_t seed) : random_(seed) {
    task_.shader.name = "seed" + std::to_string(seed);
  }

  Task generate() {
    const bool isFragment = below(2) == 0;
    task_.shader.stage = isFragment ? Stage::Fragment : Stage::Compute;
    task_.size = {48 + 8 * below(8), 16 + 8 * below(3), 1};
    bind();
    std::string &text = task_.shader.text;
    text = isFragment ? "#version 450\n"
                      : "#version 450\nlayout(local_size_x = 8, local_size_y = 8) in;\n";
    text += kFloatPrologue;
    text += "void main() {\n  ivec2 p = ivec2(";
    text += isFragment
                ? "gl_FragCoord.xy); // keep\n  uv = gl_FragCoord.xy * pt; // keep\n"
                : "gl_GlobalInvocationID.xy); // keep\n  uv = (vec2(p) + 0.5) * pt; // keep\n";
    text += "  vec4 v = imageLoad(awkward, p); // keep\n";
    for (unsigned row = 0; row < kFormulaRows; ++row) {
      std::string value = "vec4(" + formula();
      for (unsigned channel = 1; channel < 4; ++channel)
        value += ", " + formula();
      text += store("computed", row, value + ")");
    }
    for (unsigned row = 0; row < kLookupRows; ++row)
      text += store("sampled", row, expand(pick(kLookups)));
    text += "}\n";
    return std::move(task_);
  }

private:
  static constexpr unsigned kFormulaRows = 4, kLookupRows = 3;

  unsigned below(size_t bound) { return random_() % bound; }
  template <class Range>
  auto pick(const Range &choices) -> std::decay_t<decltype(*std::begin(choices))> {
    return *(std::begin(choices) + below(std::size(choices)));
  }
  std::string oneOf(std::initializer_list<std::string> choices) { return pick(choices); }

  std::string store(const std::string &image, unsigned row, const std::string &value) const {
    return "  imageStore(" + image + ", p + ivec2(0, " + std::to_string(row * task_.size[1]) +
           "), " + value + ");\n";
  }

  Texture filled(Format format, const std::function<float()> &next) {
    const ImageInfo info{.format = format, .width = task_.size[0], .height = task_.size[1]};
    std::vector<float> values(size_t{4} * info.width * info.height);
    std::ranges::generate(values, next);
    Bytes texels(info.bytes());
    format.encode(values, texels);
    return {info, {texels}};
  }

  void bind() {
    const auto [width, height, depth] = task_.size;
    task_.addTexture("awkward", filled("rgba32f", [&] { return pick(kAwkwardFloats); }));
    task_.addTexture("computed",
                     {{.format = "rgba32f", .width = width, .height = height * kFormulaRows}});
    task_.addTexture("sampled",
                     {{.format = "rgba32f", .width = width, .height = height * kLookupRows}});
    for (const char *name : {"first", "second"}) {
      const Filter filter = below(3) ? Filter::Linear : Filter::Nearest;
      const auto wrap = Wrap(below(2) ? 0 : below(5));
      const std::string format = oneOf({"rgba8", "rgba8", "r8", "rg16", "rgba16f", "rgba32f"});
      task_.addTexture(name,
                       filled(std::string_view(format), [&] { return float(below(256)) / 255; }),
                       {filter, filter, MipFilter::None, {wrap, wrap, wrap}});
    }
    task_.uniforms = {
        {"u",
         {pick(kAwkwardFloats), pick(kAwkwardFloats), pick(kAwkwardFloats), pick(kAwkwardFloats)}},
        {"pt", {1.0 / width, 1.0 / height}},
        {"whole", {1.0 + below(64)}},
        {"radius", {1.0 + below(2)}}};
  }

  std::string literal() {
    const auto value = float(pick(kAwkwardFloats));
    return "uintBitsToFloat(" + std::to_string(std::bit_cast<uint32_t>(value)) + "u)";
  }

  std::string operand(char rule) {
    const std::string part = oneOf({"x", "y", "z", "w"});
    switch (rule) {
    case 'a':
      return oneOf({"v." + part, "v." + part, "(-v." + part + ")", "u." + part, literal()});
    case 'n':
      return oneOf({"float(1 + (p.x & 63))", "float(1 + p.y)", "whole",
                    std::to_string(1 + below(12)) + ".0"});
    case 'k':
      return "(" + std::to_string(int(below(7)) - 3) + ")";
    case 'd':
      return oneOf({"0.25", "(-0.25)", "0.375"});
    case 'r':
      return oneOf({"1", "2", "radius"});
    default:
      return oneOf({"first", "second"});
    }
  }

  std::string expand(std::string pattern) {
    pattern = replaceAll(pattern, "$A", operand('a'));
    pattern = replaceAll(pattern, "$N", operand('n'));
    for (size_t at; (at = pattern.find('$')) != std::string::npos;)
      pattern.replace(at, 2, operand(pattern[at + 1]));
    return pattern;
  }

  std::string formula() { return below(6) ? expand(pick(kFormulas)) : expand(pick(kQuotients)); }

  std::mt19937 random_;
  Task task_;
};

} // namespace

Task randomFloatTask(uint32_t seed) { return FloatGenerator(seed).generate(); }

double toleranceOf(const std::string &image) {
  if (image == "picture")
    return 1.0 / 255;
  return image == "computed" ? 1e-4 : image == "sampled" ? 1.0 / 128 : 0;
}

bool isWithin(double tolerance, float a, float b) {
  constexpr float kNearlyInfinite = 1e37F;
  if (std::isnan(a) || std::isnan(b))
    return std::isnan(a) && std::isnan(b);
  a = std::clamp(a, -kNearlyInfinite, kNearlyInfinite);
  b = std::clamp(b, -kNearlyInfinite, kNearlyInfinite);
  return std::fabs(a - b) <= tolerance * std::max(1.0F, std::fabs(a));
}

} // namespace glslcl::reference
