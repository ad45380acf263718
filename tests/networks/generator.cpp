#include "generator.h"

#include <cmath>
#include <random>
#include <sstream>

namespace glslcl::test {
namespace {

using Pair = std::array<int, 2>;

std::ostream &operator<<(std::ostream &out, Pair pair) {
  return out << "ivec2(" << pair[0] << ", " << pair[1] << ")";
}

int countOf(Pair pair) { return pair[0] * pair[1]; }

class Writer {
public:
  explicit Writer(Spelling spelling) : spelling_(spelling) {}

  void add(const Layer &layer, bool isLast) {
    layer_ = layer;
    std::vector<std::string> names;
    const int passes = spelling_ == Spelling::Samplers ? countOf(layer.texels) : 1;
    for (int pass = 0; pass < passes; ++pass) {
      names.push_back(isLast ? "MAIN" : "layer" + std::to_string(++images_));
      out_ << "//!HOOK MAIN\n//!SAVE " << names.back() << "\n//!COMPONENTS 4\n";
      for (const std::string &input : inputs_)
        out_ << "//!BIND " << input << '\n';
      spelling_ == Spelling::Samplers ? writeFragment() : writeCompute();
    }
    inputs_ = names;
    texels_ = layer.texels;
  }

  std::string text() const { return out_.str(); }

private:
  int tapCount() const { return countOf(layer_.window) * countOf(texels_); }
  int texelOf(int tap) const { return tap % countOf(texels_); }
  Pair offsetOf(int tap) const {
    const int place = tap / countOf(texels_);
    const auto [width, height] = layer_.window;
    return {place % width - width / 2, place / width - height / 2};
  }

  // Weights of this size keep the values of every layer about as spread out as the picture's.
  std::string numbers(const char *type, int count) {
    std::string text = type;
    for (int index = 0; index < count; ++index)
      text += (index ? ", " : "(") +
              std::to_string((int(random_() % 2001) - 1000) / (1000 * std::sqrt(tapCount())));
    return text + ')';
  }

  void writeFormulas() {
    out_ << "vec4 before(vec4 x) { return " << layer_.before << "; }\n"
         << "vec4 after(vec4 x, vec4 own) { return " << layer_.after << "; }\n";
  }

  void writeFragment() {
    writeFormulas();
    out_ << "vec4 hook() {\n  vec4 sum = " << numbers("vec4", 4) << ";\n";
    for (int tap = 0; tap < tapCount(); ++tap)
      out_ << "  sum += " << numbers("mat4", 16) << " * before(" << inputs_[texelOf(tap)]
           << "_texOff(vec2(" << offsetOf(tap) << ")));\n";
    out_ << "  return after(sum, " << inputs_[0] << "_texOff(0));\n}\n";
  }

  void writeCompute() {
    const auto [across, down] = layer_.texels;
    out_ << "//!COMPUTE " << 8 * across << ' ' << 4 * down << " 8 4\n//!WIDTH MAIN.w " << across
         << " *\n//!HEIGHT MAIN.h " << down << " *\n"
         << (spelling_ == Spelling::Bytes ? "#extension GL_EXT_integer_dot_product : require\n"
                                          : "")
         << "const ivec2 texels = " << texels_ << ", window = " << layer_.window
         << ";\n#define SIZE (ivec2(" << inputs_[0] << "_size) / texels)\n"
         << "vec4 fetch(ivec2 p, int i) { return texelFetch(" << inputs_[0]
         << "_raw, p * texels + ivec2(i % texels.x, i / texels.x), 0); }\n";
    writeFormulas();
    if (spelling_ == Spelling::Tile)
      out_ << "shared vec4 tile[texels.x * texels.y][3 + window.y][7 + window.x];\n";
    out_ << "void hook() {\n  ivec2 p = ivec2(gl_GlobalInvocationID);\n";
    if (spelling_ == Spelling::Tile)
      out_ << R"(  ivec2 me = ivec2(gl_LocalInvocationID), corner = p - me - window / 2;
  for (int n = int(gl_LocalInvocationIndex); n < (3 + window.y) * (7 + window.x); n += 32)
    for (int i = 0, x = n % (7 + window.x), y = n / (7 + window.x); i < texels.x * texels.y; ++i)
      tile[i][y][x] = before(fetch(corner + ivec2(x, y), i));
  barrier();
  me += window / 2;
)";
    for (int texel = 0; texel < across * down; ++texel) {
      out_ << "  {\n    vec4 sum = " << numbers("vec4", 4) << ";\n";
      spelling_ == Spelling::Loops ? writeLoops() : writeTaps();
      out_ << "    imageStore(out_image, p * " << layer_.texels << " + "
           << Pair{texel % across, texel / across} << ", after(sum, fetch(p, 0)));\n  }\n";
    }
    out_ << "}\n";
  }

  void writeTaps() {
    if (spelling_ == Spelling::Bytes)
      out_ << "    ivec4 whole = ivec4(0);\n    int word;\n";
    for (int tap = 0; tap < tapCount(); ++tap) {
      const Pair offset = offsetOf(tap);
      if (spelling_ == Spelling::Tile) {
        out_ << "    sum += tile[" << texelOf(tap) << "][me.y + " << offset[1] << "][me.x + "
             << offset[0] << "] * " << numbers("mat4", 16) << ";\n";
        continue;
      }
      out_ << "    word = int(packSnorm4x8(before(fetch(clamp(p + " << offset
           << ", ivec2(0), SIZE - 1), " << texelOf(tap) << "))));\n";
      for (int channel = 0; channel < 4; ++channel)
        out_ << "    whole[" << channel << "] += dotPacked4x8EXT(word, " << int32_t(random_())
             << ");\n";
    }
    if (spelling_ == Spelling::Bytes)
      out_ << "    sum += vec4(whole) / " << 127 * 127 * std::sqrt(tapCount()) << ";\n";
  }

  void writeLoops() {
    out_ << "    const mat4 weights[] = mat4[](";
    for (int tap = 0; tap < tapCount(); ++tap)
      out_ << (tap ? ", " : "") << numbers("mat4", 16);
    out_ << R"();
    for (int y = 0; y < window.y; ++y)
      for (int x = 0; x < window.x; ++x) {
        ivec2 q = p + ivec2(x, y) - window / 2;
        if (any(lessThan(q, ivec2(0))) || q.x >= SIZE.x || q.y >= SIZE.y)
          continue;
        for (int i = 0; i < texels.x * texels.y; ++i)
          sum += weights[(i * window.y + y) * window.x + x] * before(fetch(q, i));
      }
)";
  }

  const Spelling spelling_;
  Layer layer_;
  std::vector<std::string> inputs_ = {"MAIN"};
  Pair texels_ = {1, 1}; // of the layer before
  int images_ = 0;
  std::mt19937 random_; // every run tests the same networks
  std::ostringstream out_;
};

} // namespace

std::string networkOf(Spelling spelling, const std::vector<Layer> &layers) {
  Writer writer(spelling);
  for (const Layer &layer : layers)
    writer.add(layer, &layer == &layers.back());
  return writer.text();
}

} // namespace glslcl::test
