// Filters that sample on and between the centres of texels, in all the ways that the optimiser
// turns into loads. Every sample is a whole number of sixteenths, so the sums can be exact.
#include "random_shader.h"

#include <algorithm>
#include <random>

namespace glslcl::reference {
namespace {

class StencilMaker {
public:
  explicit StencilMaker(uint32_t seed) : engine_(seed) {}

  Task make() {
    // Sizes are compiled in only for a launch as large as these.
    const uint32_t width = 130 + 2 * below(30), height = 128 + 2 * below(4);
    const bool isFragment = below(2);
    task_.size = {width, height, 1};
    task_.addTexture("target", {{ImageType::D2, "r32ui", width, height}});
    addSource(width, height);
    std::string text = "#version 450\nuniform sampler2D source;\nuniform vec2 size, texel;\n";
    text += isFragment ? "out uint target;\n"
                       : "layout(local_size_x = 16, local_size_y = 8) in;\n"
                         "layout(r32ui) writeonly uniform uimage2D target;\n";
    text += "uint sum = 0u;\nvoid add(vec4 v) {\n  uvec4 n = uvec4(v * " + scale_ +
            " * 16.0 + 0.5);\n  sum = sum * 31u + n.x + 3u * n.y + 5u * n.z + 7u * n.w;\n}\n"
            "void main() {\n";
    text += isFragment
                ? "  ivec2 at = ivec2(gl_FragCoord.xy);\n  vec2 pos = gl_FragCoord.xy / size;\n"
                : "  ivec2 at = ivec2(gl_GlobalInvocationID);\n"
                  "  vec2 pos = (vec2(at) + 0.5) / vec2(imageSize(target));\n";
    for (uint32_t taps = 3 + below(4); taps > 0; --taps)
      text += "  " + tap() + "\n";
    text += isFragment ? "  target = sum;\n}\n" : "  imageStore(target, at, uvec4(sum));\n}\n";
    task_.shader = {isFragment ? "stencil.frag" : "stencil.comp", text,
                    isFragment ? Stage::Fragment : Stage::Compute};
    return std::move(task_);
  }

private:
  uint32_t below(uint32_t count) { return engine_() % count; }

  void addSource(uint32_t width, uint32_t height) {
    constexpr const char *kFormats[] = {"rgba8", "r8", "rg8", "rgba16f", "r16f", "rgba32f"};
    halves_ = std::array{2U, 2U, 1U, 4U}[below(4)];
    const uint32_t format = below(std::size(kFormats));
    Texture source{{ImageType::D2, kFormats[format], width * halves_ / 2, height * halves_ / 2}};
    const ImageInfo &info = source.info;
    const double unit = format < 3 ? 1.0 / 255 : 1;
    scale_ = format < 3 ? "255.0" : "1.0";
    Bytes &bytes = source.levels.emplace_back(info.bytes());
    for (size_t at = 0; at < bytes.size(); at += info.format.bytes()) {
      std::array<double, 4> color{};
      std::ranges::generate(color, [&] { return below(64) * unit; });
      info.format.encode(color, std::span(bytes).subspan(at, info.format.bytes()));
    }
    blends_ = below(3) != 0;
    const Filter filter = blends_ ? Filter::Linear : Filter::Nearest;
    Sampler sampler{filter, filter};
    sampler.wrap[0] = static_cast<Wrap>(below(5));
    sampler.wrap[1] = below(4) ? sampler.wrap[0] : static_cast<Wrap>(below(5));
    task_.uniforms = {{"size", {1.0 * width, 1.0 * height}},
                      {"texel", {1.0 / info.width, 1.0 / info.height}}};
    task_.addTexture("source", std::move(source), sampler);
  }

  std::string whole() {
    const std::string x = std::to_string(int(below(9)) - 4);
    return "ivec2(" + x + ", " + std::to_string(int(below(9)) - 4) + ")";
  }

  // A place that no rounding moves to another texel, unless the filter blends them.
  std::string place(bool gathers = false) {
    const bool isOnEdge = halves_ == (gathers ? 2 : 4);
    const std::string start =
        std::array{"pos", "pos", "(1.0 - pos)", "vec2(pos.x, 1.0 - pos.y)"}[below(4)];
    const bool takesHalves = blends_ && !gathers && below(3) == 0;
    return start + " + texel * (vec2(" + whole() + ")" + (takesHalves ? " * 0.5" : "") +
           (isOnEdge ? " + 0.5)" : ")");
  }

  std::string tap() {
    const uint32_t kind = below(8);
    const std::string where = place(kind == 0), offset = whole();
    switch (kind) {
    case 0:
      return "add(textureGatherOffset(source, " + where + ", " + offset + ", " +
             std::to_string(below(4)) + "));";
    case 1:
      return "add(textureOffset(source, " + where + ", " + offset + "));";
    case 2:
      return "add(texelFetch(source, clamp(at + " + offset +
             ", ivec2(0), textureSize(source, 0) - 1), 0));";
    case 6:
      return "for (float f = -2.0; f < " + std::to_string(below(40)) +
             ".0; f += 1.0) add(texture(source, " + where + " + texel * vec2(f, 0)));";
    case 3:
      return "for (int i = 0; i < " + std::to_string(2 + below(40)) +
             "; ++i) add(texture(source, " + where + " + texel * vec2(i % 5, i / 5)));";
    case 4: // along one axis, the lanes go their own ways
      return "add(texture(source, " + where + " + texel * vec2(sum % 64u, 0)" +
             (below(2) ? ".yx));" : "));");
    case 5: // the centre of the texel that the place lies in
      return "{ vec2 p = pos + texel * " + std::string(halves_ == 4 ? "0.5" : "0.0") +
             "; add(texture(source, p + (0.5 - fract(p * vec2(textureSize(source, 0)))) * texel)); "
             "}";
    default:
      return "add(texture(source, " + where + "));";
    }
  }

  std::mt19937 engine_;
  Task task_;
  uint32_t halves_ = 2; // texels of the source for two of the target
  bool blends_ = false;
  std::string scale_;
};

} // namespace

Task randomStencil(uint32_t seed) { return StencilMaker(seed).make(); }

} // namespace glslcl::reference
