#include "draw_state.h"

#include <algorithm>

namespace glslcl::shader_test {
namespace {

// The names are in the order of the enumeration.
template <class Enum>
Enum glChoice(Words &words, std::initializer_list<std::string_view> names, const char *what) {
  const std::string word = words.word();
  const auto *found = std::ranges::find_if(
      names, [&](std::string_view name) { return word == "GL_" + std::string(name); });
  if (found == names.end())
    throw Failure("'" + word + "' is not " + what + " of OpenGL's, such as GL_" +
                  std::string(*names.begin()));
  return static_cast<Enum>(found - names.begin());
}

BlendFactor parseFactor(Words &words) {
  return glChoice<BlendFactor>(
      words,
      {"ZERO", "ONE", "SRC_COLOR", "ONE_MINUS_SRC_COLOR", "DST_COLOR", "ONE_MINUS_DST_COLOR",
       "SRC_ALPHA", "ONE_MINUS_SRC_ALPHA", "DST_ALPHA", "ONE_MINUS_DST_ALPHA", "CONSTANT_COLOR",
       "ONE_MINUS_CONSTANT_COLOR", "CONSTANT_ALPHA", "ONE_MINUS_CONSTANT_ALPHA", "SRC1_COLOR",
       "ONE_MINUS_SRC1_COLOR", "SRC1_ALPHA", "ONE_MINUS_SRC1_ALPHA", "SRC_ALPHA_SATURATE"},
      "a blend factor");
}

BlendEquation parseEquation(Words &words) {
  return glChoice<BlendEquation>(
      words, {"FUNC_ADD", "FUNC_SUBTRACT", "FUNC_REVERSE_SUBTRACT", "MIN", "MAX"},
      "a blend equation");
}

bool parseTruth(Words &words) { return words.number(ScalarType::Bool) != 0; }

PixelRect parseRect(Words &words) {
  const auto corner = [&] { return static_cast<int32_t>(words.number(ScalarType::Int)); };
  return {corner(), corner(), words.natural(), words.natural()};
}

} // namespace

Topology parseTopology(Words &words) {
  using enum Topology;
  for (const auto &[name, topology] : {std::pair("GL_TRIANGLES", Triangles),
                                       {"GL_TRIANGLE_STRIP", TriangleStrip},
                                       {"GL_TRIANGLE_FAN", TriangleFan},
                                       {"GL_POINTS", Points},
                                       {"GL_LINES", Lines},
                                       {"GL_LINE_STRIP", LineStrip},
                                       {"GL_LINE_LOOP", LineLoop}})
    if (words.accept(name))
      return topology;
  throw Skip(words.word() + " is not supported: only points, lines and triangles are drawn");
}

bool &DrawSettings::switchNamed(Words &words) {
  for (const auto &[name, isOn] : {std::pair("GL_DEPTH_TEST", &testsDepth_),
                                   {"GL_BLEND", &blends_},
                                   {"GL_CULL_FACE", &culls_},
                                   {"GL_SCISSOR_TEST", &scissors_},
                                   {"GL_PRIMITIVE_RESTART_FIXED_INDEX", &state_.primitiveRestart},
                                   {"GL_PROGRAM_POINT_SIZE", &sizesPoints_}})
    if (words.accept(name))
      return *isOn;
  throw Skip(words.word() + " is fixed-function state, which is not supported");
}

bool DrawSettings::obey(Words &words) {
  if (const bool enables = words.accept("enable"); enables || words.accept("disable")) {
    switchNamed(words) = enables;
  } else if (words.accept("depthfunc")) {
    depthCompare_ = glChoice<Compare>(
        words, {"NEVER", "LESS", "EQUAL", "LEQUAL", "GREATER", "NOTEQUAL", "GEQUAL", "ALWAYS"},
        "a comparison");
  } else if (words.accept("blendfunc")) {
    alpha_.source = color_.source = parseFactor(words);
    alpha_.destination = color_.destination = parseFactor(words);
    if (!words.empty())
      alpha_ = {parseFactor(words), parseFactor(words), alpha_.equation};
  } else if (words.accept("blendequation")) {
    color_.equation = parseEquation(words);
    alpha_.equation = words.empty() ? color_.equation : parseEquation(words);
  } else if (words.accept("blendcolor")) {
    std::ranges::copy(words.color(), state_.blendConstant.begin());
  } else if (words.accept("colormask")) {
    std::ranges::generate(state_.colorMask, [&] { return parseTruth(words); });
  } else if (words.accept("depthmask")) {
    state_.depthMask = parseTruth(words);
  } else if (words.accept("cullface")) {
    state_.cull = words.choice<Cull>(
        {{"GL_BACK", Cull::Back}, {"GL_FRONT", Cull::Front}, {"GL_FRONT_AND_BACK", Cull::Both}});
  } else if (words.accept("frontface")) {
    state_.frontIsClockwise = words.choice<bool>({{"GL_CCW", false}, {"GL_CW", true}});
  } else if (words.accept("viewport")) {
    state_.viewport = words.empty() ? std::nullopt : std::optional(parseRect(words));
  } else if (words.accept("scissor")) {
    state_.scissor = parseRect(words);
  } else {
    return false;
  }
  return true;
}

void DrawSettings::applyTo(Draw &draw) const {
  draw.depthCompare = depthCompare_;
  draw.state = state_;
  if (blends_) {
    draw.state.blend = color_;
    draw.state.alphaBlend = alpha_;
  }
  if (!culls_)
    draw.state.cull = Cull::None;
  if (!scissors_)
    draw.state.scissor.reset();
}

} // namespace glslcl::shader_test
