// Random shaders that hash, round and compare arbitrary arithmetic, so that a change in any last
// bit changes the picture.
#include "random_shader.h"

#include <algorithm>
#include <random>

namespace glslcl::reference {
namespace {

// clang-format off
// $e is an expression, $u a uniform, $c a colour and $k a small whole number.
constexpr const char *kLeaves[] = {
    "p.x", "p.y", "uv.x", "uv.y", "$u", "$u", "$u", "counter", "last", "0.37", "2.0", "12.9898",
    "size.x", "float(textureSize(first, 0).y)", "$c.r", "$c.g"};
constexpr const char *kUniforms[] = {"u.x", "u.y", "u.z", "u.w", "block.x", "block.y"};
constexpr const char *kOperations[] = {
    "($e + $e)", "($e - $e)", "($e * $e)", "($e * $e + $e)", "($u * $u + $e)", "($e / $u)",
    "($e / $e)", "($e / 41.0)", "(1.0 / $e)", "($e * 0.1 * $u)", "sin($e)", "cos($e)", "sin($u)",
    "tan($e)", "atan($e, $e)", "tanh($e)", "asin(fract($e))", "exp(-fract($e) * $u)", "exp2($u)",
    "sinh(fract($e) * $u)", "cosh($u)", "asinh($e)", "acosh(abs($e) + 1.0)", "acos(fract($e))",
    "atanh(fract($e))", "log(abs($e) + 0.5)", "pow(fract($e) + 0.5, $u)", "pow($u, 1.7)", "sqrt(abs($e))", "sqrt($u)",
    "inversesqrt(abs($e) + 0.5)", "mix($e, $e, $u)", "smoothstep(0.0, $u, $e)", "mod($e, $u)",
    "min($e, $e)", "length(vec2($e, $e))", "normalize(vec2($e, 1.0)).x", "($u > 1.0 ? $e : $e)",
    "(dot($c.rgb, vec3($u, 0.59, $e)) + dot($c.rgb, $c.gbr))"};
constexpr const char *kColours[] = {
    "texture($T, uv)", "texture($T, uv + vec2($k, $k) / size)", "texture($T, uv + pt * $u)",
    "texture($T, uv + pt * vec2($k, 0.5))", "texture($T, uv * $u)", "texture($T, p * pt * 2.0)",
    "texture($T, uv + pt * counter)", "textureOffset($T, uv * 0.5, ivec2($k, $k))",
    "textureGather($T, uv + pt * $k)", "texelFetch($T, ivec2(p) / 2, 0)"};
constexpr const char *kMagnifiers[] = {
    "fract(sin($e) * 43758.5453)", "fract(sin($e) * 43758.5453)", "fract($e * 65521.0)",
    "hashed($e)", "hashed($e)", "step($e, $e)", "floor($e * 3.0) * 0.1", "float(int($e) & 1)",
    "texture(second, vec2($e, $e) * 99.0).r"};
constexpr const char *kStatements[] = {
    "sum += $m;", "sum += $m;", "last = $e;",
    "if ($e > $u) sum += $m; else last = $e;",
    "kept[int(p.x) & 3] = $e; sum += hashed(kept[count & 3]);",
    "for (int i = 0; i < count; ++i) { counter = float(i); last += $e; } sum += hashed(last);",
    "for (counter = 1.0; counter < 40.0; ++counter) last = last * 0.5 + $e; sum += hashed(last);"};
constexpr size_t kLoopless = std::size(kStatements) - 2; // only such code is built for one run
// clang-format on

constexpr const char *kHashPrologue = R"(#version 450
uniform sampler2D first, second;
uniform vec4 u;
uniform vec2 size, pt;
uniform int count;
layout(std140) uniform Block { vec4 block; };
out vec4 picture;
float hashed(float x) { return isnan(x) ? 0.0 : float(floatBitsToUint(x) * 2654435761u >> 24) / 255.0; }
void main() {
  vec2 p = gl_FragCoord.xy, uv = p / size; // keep
  float sum = 0.0, last = 0.25, counter = 1.0, kept[4] = float[](0.0, 0.0, 0.0, 0.0); // keep
)";

class HashMaker {
public:
  explicit HashMaker(uint32_t seed) : engine_(seed), blends_(!hashTaskNeverBlends(seed)) {}

  Task make() {
    // Below 128x128 the first kernel does not know the sizes.
    const uint32_t width = (below(2) ? 40 : 150) + below(30), height = width < 128 ? 37 : 129;
    task_.size = {width, height, 1};
    const ImageInfo picture{ImageType::D2, "rgba32f", width, height};
    task_.addTexture("picture", {picture, {Bytes(picture.bytes())}});
    addSource("first", blends_ ? Filter::Linear : Filter::Nearest);
    addSource("second", Filter::Nearest);
    task_.uniforms = {{"u", {number(), number(), number(), number()}},
                      {"size", {1.0 * width, 1.0 * height}},
                      {"pt", {1.0 / width, 1.0 / height}},
                      {"count", {1.0 + below(4)}}};
    task_.addBuffer("Block", toBytes(std::vector{float(number()), float(number()), 0.0F, 0.0F}));
    std::string text = kHashPrologue;
    const auto statements =
        std::span(kStatements).first(below(2) ? std::size(kStatements) : kLoopless);
    if (below(6) == 0) // this keeps the driver's own functions
      text += "  precise float unused;\n";
    for (const char channel : std::string_view("rgba")) {
      for (unsigned count = 0; count < 2; ++count)
        text += "  " + expand(statements[below(statements.size())]) + "\n";
      text += std::string("  picture.") + channel + " = sum; sum = 0.0; // keep\n";
    }
    text += "  picture += 0.25 * texture(first, uv);\n}\n";
    task_.shader = {"hashes.frag", text, Stage::Fragment};
    return std::move(task_);
  }

private:
  uint32_t below(size_t count) { return engine_() % count; }
  template <class T, size_t N>
  T pick(const T (&choices)[N]) {
    return choices[below(N)];
  }

  // Round numbers are those that an optimiser treats specially.
  double number() {
    constexpr double kRound[] = {0, 1, 2, 0.5, 3, 0.25};
    return below(3) ? 0.1 + below(4000) / 997.0 : pick(kRound);
  }

  void addSource(const std::string &name, Filter filter) {
    constexpr const char *kFormats[] = {"rgba8", "rgba8", "rg8", "rgba16", "rgba16f", "rgba32f"};
    const ImageInfo info{ImageType::D2, pick(kFormats), task_.size[0], task_.size[1]};
    std::vector<float> values(size_t{4} * info.width * info.height);
    std::ranges::generate(values, [&] { return float(below(1000)) / 999; });
    Bytes texels(info.bytes());
    info.format.encode(values, texels);
    const auto wrap = Wrap(below(2) ? 0 : below(4));
    task_.addTexture(name, {info, {texels}}, {filter, filter, MipFilter::None, {wrap, wrap, wrap}});
  }

  std::string produce(char rule, unsigned depth) {
    switch (rule) {
    case 'e':
      return expand(depth + below(2) < 3 ? pick(kOperations) : pick(kLeaves), depth + 1);
    case 'm':
      return expand(pick(kMagnifiers), depth);
    case 'c':
      return expand(pick(kColours), depth);
    case 'u':
      return pick(kUniforms);
    case 'k':
      return "(" + std::to_string(int(below(5)) - 2) + ")";
    default:
      return below(3) ? "first" : "second";
    }
  }

  std::string expand(std::string pattern, unsigned depth = 0) {
    for (size_t at; (at = pattern.find('$')) != std::string::npos;)
      pattern.replace(at, 2, produce(pattern[at + 1], depth));
    return pattern;
  }

  std::mt19937 engine_;
  bool blends_;
  Task task_;
};

} // namespace

Task randomHashTask(uint32_t seed) { return HashMaker(seed).make(); }

} // namespace glslcl::reference
