// Chooses a random shader's launch and bindings, and expands the grammar into its functions.
#include "random_shader.h"
#include "random_grammar.h"
#include "words.h"

#include <algorithm>
#include <random>

namespace glslcl::reference {
namespace {

using std::to_string;

// How a shader sees a format as integers. In `load` and `store`, @ stands for the value.
struct Codec {
  const char *format, *prefix, *load, *store;
};
constexpr const char *kAsInts = "ivec4(@)";
constexpr const char *kFromUnorm8 = "ivec4(@ * 255.0 + 0.5)", *kToUnorm8 = "vec4(@ & 255) / 255.0";
constexpr Codec kCodecs[] = {{"r8", "", kFromUnorm8, kToUnorm8},
                             {"rg8", "", kFromUnorm8, kToUnorm8},
                             {"rgba8", "", kFromUnorm8, kToUnorm8},
                             {"rgba8", "", kFromUnorm8, "vec4((@ & 511) - 99) / 255.0"},
                             {"rg16", "", "ivec4(@ * 65535.0 + 0.5)", "vec4(@ & 65535) / 65535.0"},
                             {"r8ui", "u", kAsInts, "uvec4(@ & 255)"},
                             {"r16ui", "u", kAsInts, "uvec4(@ & 131071)"},
                             {"rgba8ui", "u", kAsInts, "uvec4(@ & 255)"},
                             {"rgb10_a2ui", "u", kAsInts, "uvec4(@ & ivec4(1023, 1023, 1023, 3))"},
                             {"r32ui", "u", kAsInts, "uvec4(@)"},
                             {"rgba16ui", "u", kAsInts, "uvec4(@ & 65535)"},
                             {"rgba32ui", "u", kAsInts, "uvec4(@)"},
                             {"r8i", "i", kAsInts, "(@ & 511) - 256"},
                             {"rgba8i", "i", kAsInts, "(@ & 255) - 128"},
                             {"rg16i", "i", kAsInts, "@ >> 16"},
                             {"r32i", "i", kAsInts, "@"},
                             {"rg32i", "i", kAsInts, "@"},
                             {"r32f", "", kAsInts, "vec4(@ & 65535)"},
                             {"rgba16f", "", kAsInts, "vec4(@ & 1023)"},
                             {"rgba32f", "", kAsInts, "vec4(@ & 65535)"}};

// The texels of an output that one invocation alone may touch, by any integer k.
struct Ownership {
  const char *texel;
  unsigned scaleX = 1, scaleY = 1;
};
constexpr Ownership kOwnerships[] = {{"p"},
                                     {"p"},
                                     {"p"},
                                     {"p + ivec2(3, -1)"},
                                     {"p + shift"},
                                     {"p.yx"},
                                     {"(p & ~1) | (p.yx & 1)"},
                                     {"ivec2(size.x - 1 - p.x, p.y)"},
                                     {"ivec2(2 * p.x + ((k) & 1), p.y)", 2},
                                     {"2 * p + (ivec2(k, (k) >> 1) & 1)", 2, 2}};

constexpr const char *kGlobals = R"(uniform int radius, count, salt;
uniform ivec2 size, shift;
layout(std430) readonly buffer Table { int table[]; };
layout(std430) buffer Cells { int cells[]; };
layout(std430) buffer Totals { uint sums[16]; int peak; };
const int weights[8] = int[](1, 4, 6, 4, 1, -2, 0, 9);
struct Pair { int first, second; };
ivec2 p;
)";
constexpr const char *kLocals =
    R"(int b = p.x, c = salt, d = 1, i0 = 0, i1 = 0, list[4] = int[](1, a, 3, p.y);!
ivec4 v = ivec4(0), w = ivec4(p, 2, 3);!
ivec2 spot = p;!
Pair pair = Pair(4, 5);!
bool flag = false;!)";
constexpr const char *kDigest = "(v + 3 * w + ivec4(a + 5 * b, c + 7 * d, list[0] + list[1] + "
                                "list[2] + list[3], pair.second + spot.x + int(flag) + i0 + i1))";

class Generator {
public:
  explicit Generator(uint32_t seed) : random_(seed) {
    task_.shader.name = "seed" + to_string(seed);
  }

  Task generate() {
    chooseLaunch();
    declareInputs();
    declareOutputs();
    declareAtomics();
    for (unsigned i = below(3); i > 0; --i)
      defineHelper("helper" + to_string(i));
    defineMain();
    return std::move(task_);
  }

private:
  // Where a statement stands.
  struct Place {
    unsigned indent = 1, nesting = 0, loops = 0;
    std::vector<std::string> exits;
  };

  unsigned below(size_t bound) { return random_() % bound; }
  bool oneIn(unsigned n) { return below(n) == 0; }
  template <class Range>
  auto pick(const Range &choices) {
    return *(std::begin(choices) + below(std::size(choices)));
  }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return pick<>(std::span(choices));
  }
  bool isFragment() const { return task_.shader.stage == Stage::Fragment; }
  void write(const std::string &text) { task_.shader.text += text; }
  void define(const std::string &name, const std::string &value) {
    write("#define " + name + " " + value + "\n");
  }

  void chooseLaunch() {
    task_.shader.stage = oneIn(8) ? Stage::Fragment : Stage::Compute;
    size_ = {oneIn(3) ? 64 + 16 * below(6) : 67 + below(90), 21 + below(40)};
    const Shape local = pick<Shape>({{16, 16}, {16, 16}, {8, 8}, {32, 4}, {64, 1}, {7, 3}, {1, 1}});
    usesBarriers_ = !isFragment() && oneIn(3);
    task_.size = {size_[0], size_[1], 1};
    const auto groups = task_.groups({local[0], local[1], 1});
    const unsigned columns = groups[0] * local[0], rows = groups[1] * local[1];
    position_ = pick({"ivec2(gl_GlobalInvocationID.xy)", "ivec2(gl_GlobalInvocationID.xy)",
                      "ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy + gl_LocalInvocationID.xy)"});
    write("#version 450\n");
    if (isFragment()) {
      position_ = "ivec2(gl_FragCoord.xy)";
    } else {
      write("layout(local_size_x = " + to_string(local[0]) +
            ", local_size_y = " + to_string(local[1]) + ") in;\n");
      if (oneIn(8)) {
        task_.size = {size_[0], local[1], groups[1]};
        position_ =
            "ivec2(gl_GlobalInvocationID.xy + uvec2(0, gl_WorkGroupID.z * gl_WorkGroupSize.y))";
      }
    }
    write(kGlobals);
    define("CELL", "(p.y * " + to_string(columns) + " + p.x)");
    task_.addBuffer("Table", noise(4 * (columns * (rows + 2) + 64)));
    task_.addBuffer("Cells", noise(4 * columns * rows));
    task_.addBuffer("Totals", noise(4 * 17));
    task_.uniforms = {{"radius", {double(below(3))}},
                      {"count", {double(below(6))}},
                      {"salt", {double(int32_t(random_()))}},
                      {"size", {double(size_[0]), double(size_[1])}},
                      {"shift", {double(below(9)) - 4, double(below(9)) - 4}}};
    if (usesBarriers_)
      declareTile(local);
  }

  void declareTile(Shape local) {
    define("GROUP", to_string(local[0] * local[1]));
    define("PITCH", to_string(local[0] + 2));
    define("TILE", to_string((local[0] + 2) * (local[1] + 2)));
    define("SLOT", "int(gl_LocalInvocationIndex)");
    define("LOCAL", "ivec2(gl_LocalInvocationID.xy)");
    define("ORIGIN", "ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy)");
    write("shared int tile[TILE];\n");
  }

  Bytes noise(size_t count) {
    Bytes bytes(count);
    std::ranges::generate(bytes, [&] { return std::byte(random_()); });
    return bytes;
  }

  static bool holdsFloats(const Codec &codec) { return Format(codec.format).name().ends_with('f'); }

  // Most images have the launch's size; the others are a little smaller or larger.
  Texture texture(const Codec &codec, Shape size) {
    if (oneIn(3))
      size = {size[0] + below(25) - 12, size[1] + below(13) - 6};
    const ImageInfo info{.format = codec.format, .width = size[0], .height = size[1]};
    Bytes texels = noise(info.bytes());
    if (holdsFloats(codec)) {
      std::vector<float> values(size_t(4) * size[0] * size[1]);
      std::ranges::generate(values, [&] { return float(below(1024)); });
      info.format.encode(values, texels);
    }
    return {info, {texels}};
  }

  void declareImage(const std::string &name, const Codec &codec, const std::string &qualifiers) {
    write("layout(" + std::string(codec.format) + ") " + qualifiers + "uniform " + codec.prefix +
          "image2D " + name + ";\n");
  }

  // Another view of the bits of `codec`.
  Codec aliasOf(const Codec &codec) {
    const Codec other = pick(kCodecs);
    const bool fits = Format(other.format).bytes() == Format(codec.format).bytes();
    return fits && !holdsFloats(codec) && !holdsFloats(other) ? other : codec;
  }

  void declareInputs() {
    Codec codec = pick(kCodecs);
    for (unsigned i = 0, count = 1 + below(3); i < count; ++i) {
      const std::string name = "src" + to_string(i);
      if (i > 0 && oneIn(4)) {
        codec = aliasOf(codec);
        task_.bindings.push_back({name, task_.textures.size() - 1, {}, codec.format});
      } else {
        codec = pick(kCodecs);
        task_.addTexture(name, texture(codec, size_));
      }
      declareImage(name, codec, pick({"readonly ", "readonly ", "", "readonly restrict "}));
      define("load" + to_string(i) + "(q)",
             replaceAll(codec.load, "@", "imageLoad(" + name + ", q)"));
      rules_['I'].leaves.push_back(to_string(i));
    }
    const Wrap wrap = pick({Wrap::Clamp, Wrap::Repeat, Wrap::Mirror});
    codec = kCodecs[below(3)];
    task_.addTexture("picture", texture(codec, size_),
                     {Filter::Nearest, Filter::Nearest, MipFilter::None, {wrap, wrap, wrap}});
    write("uniform sampler2D picture;\n");
    define("fetch(q)",
           replaceAll(codec.load, "@",
                      "texelFetch(picture, clamp(q, ivec2(0), textureSize(picture, 0) - 1), 0)"));
    define("nearest(q)",
           replaceAll(
               codec.load, "@",
               "textureLod(picture, (vec2(q & 255) - 39.5) / vec2(textureSize(picture, 0)), 0.0)"));
  }

  void declareOutput(const std::string &name, const Codec &codec, const Ownership &owner) {
    const std::string texel = name + ", " + owner.texel;
    declareImage(name, codec, pick({"", "", "", "coherent "}));
    define("load_" + name + "(k)", replaceAll(codec.load, "@", "imageLoad(" + texel + ")"));
    define("store_" + name + "(k, value)",
           "imageStore(" + texel + ", " + replaceAll(codec.store, "@", "(value)") + ")");
    rules_['D'].leaves.push_back(name);
  }

  void declareOutputs() {
    for (unsigned i = 0, count = 1 + below(2); i < count; ++i) {
      const Codec codec = pick(kCodecs);
      const Ownership owner = pick(kOwnerships);
      const std::string name = "dst" + to_string(i);
      const size_t index = task_.addTexture(
          name, texture(codec, {size_[0] * owner.scaleX, size_[1] * owner.scaleY}));
      declareOutput(name, codec, owner);
      if (i == 0 && oneIn(3)) {
        const Codec alias = aliasOf(codec);
        task_.bindings.push_back({"twin", index, {}, alias.format});
        declareOutput("twin", alias, owner);
      }
    }
    if (isFragment()) {
      write("out ivec4 color;\n");
      task_.addTexture("color", {{.format = "rgba32i", .width = size_[0], .height = size_[1]}});
    }
  }

  // Each word meets one kind of operation only, so their order does not matter.
  void declareAtomics() {
    const auto operation = [&] {
      return std::string(pick({"Add", "Add", "Add", "Min", "Max", "And", "Or", "Xor"}));
    };
    const Codec codec = oneIn(2) ? Codec{"r32ui", "u"} : Codec{"r32i", "i"};
    const Shape size = pick<Shape>({{16, 2}, {13, 3}, {256, 3}, {300, 70}});
    const ImageInfo info{.format = codec.format, .width = size[0], .height = size[1]};
    const size_t index = task_.addTexture("bins", {info, {noise(info.bytes())}});
    declareImage("bins", codec, "");
    rules_['N'].leaves = {"bins"};
    if (oneIn(4)) {
      task_.bindings.push_back({"sameBins", index});
      declareImage("sameBins", codec, "");
      rules_['N'].leaves.emplace_back("sameBins");
    }
    const std::string image = "imageAtomic" + operation() + "($N, ";
    const std::string value = *codec.prefix == 'u' ? "uint($i));" : "$i);";
    const std::string sums = "atomic" + operation();
    rules_['A'].leaves = {image + "ivec2($i & 15, $o), " + value,
                          image + "ivec2($L.x & 255, 1), " + value,
                          image + "$q, " + value,
                          sums + "(sums[$i & 15], uint($i));",
                          sums + "(sums[2], 1u);",
                          "atomic" + operation() + "(peak, $i);"};
  }

  // Expands the rules in one line. Deeper productions are ever more likely to be leaves.
  std::string expand(const std::string &pattern, unsigned depth = 0) {
    std::string text;
    for (size_t i = 0; i < pattern.size(); ++i) {
      if (pattern[i] != '$') {
        text += pattern[i];
        continue;
      }
      const Rule &rule = rules_.at(pattern[++i]);
      const bool stops = rule.branches.empty() || below(3) < depth || oneIn(4);
      text += expand(pick(stops ? rule.leaves : rule.branches), depth + 1);
    }
    return text;
  }

  void writePattern(const std::string &pattern, const Place &place) {
    const std::string coordinate = expand("$q");
    for (const std::string &line : splitAt(pattern, '\n')) {
      if (line.ends_with("$S") || line.ends_with("$B")) {
        writeBlock(place, line);
        continue;
      }
      rules_['Q'].leaves = {coordinate};
      rules_['n'].leaves = {"i" + to_string(place.loops)};
      rules_['X'].leaves = place.exits.empty() ? std::vector<std::string>{"++d"} : place.exits;
      std::string text = expand(line);
      if (text.ends_with('!'))
        text.replace(text.size() - 1, 1, kKeep);
      write(std::string(2 * place.indent, ' ') + text + "\n");
    }
  }

  void writeBlock(Place place, const std::string &mark) {
    place.indent += mark.size() / 2;
    ++place.nesting;
    if (mark.ends_with('B')) {
      ++place.loops;
      place.exits.insert(place.exits.end(), {"break", "continue"});
    }
    writeStatements(place, 1 + below(3));
  }

  // Whatever multiplies the code, when unrolled or inlined, is rationed.
  void writeStatements(const Place &place, unsigned count) {
    for (; count > 0; --count) {
      const bool mayNest = place.nesting < 3 && budget_ > 0;
      const unsigned kind = below(12);
      budget_ -= 1 + int(2 * place.loops);
      if (mayNest && kind < 2 && place.loops < 2)
        writePattern(pick(rules_['l'].leaves), place);
      else if (mayNest && kind < 5)
        writePattern(pick(rules_['s'].branches), place);
      else if (mayNest && kind == 5 && place.loops == 0)
        writePattern(pick(rules_['w'].leaves), place);
      else if (mayNest && kind == 6 && place.loops < 2 && rules_.contains('C'))
        writePattern("$C", place);
      else
        writePattern(pick(rules_['s'].leaves), place);
    }
  }

  void defineHelper(const std::string &name) {
    Place place{.nesting = 1, .exits = {"return $i"}};
    if (isFragment())
      place.exits.emplace_back("discard");
    write("\nint " + name + "(int a, inout ivec4 carried) {\n");
    budget_ = 4;
    writePattern(kLocals, place);
    writeStatements(place, 1 + below(3));
    writePattern("carried += v ^ w;\nreturn a + b + c + d;!", place);
    write("}\n");
    rules_['C'].leaves.push_back("$x $= " + name + "($i, " + pick({"v", "w"}) + ");");
  }

  void defineMain() {
    Place place;
    const bool mayLeave = !usesBarriers_ || oneIn(2);
    if (mayLeave)
      place.exits = {isFragment() && oneIn(2) ? "discard" : "return"};
    write("\nvoid main() {\n");
    writePattern("p = " + position_ + ";!\nint a = p.y;!\n" + kLocals, place);
    if (isFragment())
      writePattern("color = ivec4(7);!", place);
    if (isFragment() && oneIn(2))
      writePattern("d = int(dFdxFine(float(load0($t).x & 255)) + dFdyFine(float(p.x * p.y)));",
                   place);
    // An invocation that has left no longer fills its part of the tile.
    if (usesBarriers_)
      writePattern("for (int i = SLOT; i < TILE; i += GROUP) tile[i] = i;!\nbarrier();!", place);
    if (mayLeave && oneIn(3))
      writePattern("if (any(greaterThanEqual(p, size))) return;", place);
    // Short shaders are the ones that the cost model gives many lanes and an interior path.
    budget_ = pick({0, 3, 10, 20});
    if (oneIn(2))
      writePattern(pick(rules_['w'].leaves), place);
    for (unsigned i = 1 + below(2 + budget_ / 3); i > 0; --i) {
      writeStatements(place, 1);
      if (usesBarriers_ && (i == 1 || oneIn(3))) {
        const std::string guard = pick(kBarrierGuards);
        writePattern(guard + pick(kBarrierPhases), place);
      }
    }
    writeResults(place);
    write("}\n");
  }

  void writeResults(const Place &place) {
    writePattern("ivec4 digest = " + std::string(kDigest) + ";!", place);
    writePattern("digest.x += digest.y + 3 * digest.z + 5 * digest.w;\n"
                 "digest ^= (digest >> 8) ^ (digest >> 16) ^ (digest >> 24);",
                 place);
    if (oneIn(3))
      writePattern("$A", place);
    for (const std::string &name : rules_['D'].leaves)
      if (name != "twin")
        writePattern("store_" + name + "($k, digest);", place);
    if (isFragment())
      writePattern("color = digest;", place);
  }

  std::mt19937 random_;
  Grammar rules_ = commonGrammar();
  Task task_;
  Shape size_{};
  std::string position_;
  bool usesBarriers_ = false;
  int budget_ = 0;
};

} // namespace

Task randomTask(uint32_t seed) { return Generator(seed).generate(); }

} // namespace glslcl::reference
