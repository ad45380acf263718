// The curves are those of ITU-R BT.1886 and BT.2100 and of IEC 61966-2-1, for the display that
// libplacebo assumes.
#include "effect/formats/mpv_colour.h"

#include "effect/expression.h"

#include <algorithm>
#include <cmath>

namespace glslcl::effect::mpv {
namespace {

constexpr double kWhiteNits = 203, kSdrContrast = 1000;

// Each changes `vec3 c`, which is not negative. The display's range is from LOW to HIGH.
struct Curve {
  std::string toLinear, fromLinear;
};

Curve withDisplayRange(const Curve &curve) {
  return {curve.toLinear + "\nc = mix(vec3(LOW), vec3(HIGH), c);",
          "c = max((c - LOW) / (HIGH - LOW), 0.0);\n" + curve.fromLinear};
}

Curve powerCurve(const std::string &gamma) {
  return withDisplayRange(
      {"c = pow(c, vec3(" + gamma + "));", "c = pow(c, vec3(1 / " + gamma + "));"});
}

Curve curveOf(Transfer transfer) {
  const std::string pq = "const float m1 = 2610 / 16384.0, m2 = 2523 / 32.0, c1 = 107 / 128.0, "
                         "c2 = 2413 / 128.0, c3 = 2392 / 128.0, peak = 10000 / 203.0;\n";
  const std::string hlg = R"(const float a = 0.17883277, b = 0.28466892, k = 0.55991073;
const float gamma = max(1.2 + 0.42 * log2(HIGH * 0.203) / log2(10.0), 1.0);
const float lift = sqrt(3 * pow(LOW / HIGH, 1 / gamma));
)";
  const std::string bt1886 = "const float black = pow(LOW, 1 / 2.4), white = pow(HIGH, 1 / 2.4);\n";
  switch (transfer) {
  case Transfer::Linear:
    return {};
  case Transfer::Gamma22:
    return powerCurve("2.2");
  case Transfer::Gamma28:
    return powerCurve("2.8");
  case Transfer::Srgb:
    return withDisplayRange(
        {"c = mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045)));",
         "c = mix(c * 12.92, 1.055 * pow(c, vec3(1 / 2.4)) - 0.055, "
         "greaterThan(c, vec3(0.0031308)));"});
  case Transfer::Pq:
    return {pq + "c = pow(c, vec3(1 / m2));\n"
                 "c = peak * pow(max(c - c1, 0.0) / (c2 - c3 * c), vec3(1 / m1));",
            pq + "c = pow(c / peak, vec3(m1));\nc = pow((c1 + c2 * c) / (1 + c3 * c), vec3(m2));"};
  case Transfer::Hlg:
    return {hlg + R"(c = mix(vec3(lift), vec3(1), c);
c = mix(4 * c * c, exp((c - k) / a) + b, greaterThan(c, vec3(0.5))) / 12;
c *= HIGH * pow(max(dot(WEIGHTS, c), 1e-12), gamma - 1);)",
            hlg + R"(c /= HIGH;
c *= 12 * pow(max(dot(WEIGHTS, c), 1e-12), 1 / gamma - 1);
c = mix(sqrt(c) / 2, a * log(max(c - b, 1e-6)) + k, greaterThan(c, vec3(1)));
c = (c - lift) / (1 - lift);)"};
  default:
    return {bt1886 + "c = pow(mix(vec3(black), vec3(white), c), vec3(2.4));",
            bt1886 + "c = (pow(c, vec3(1 / 2.4)) - black) / (white - black);"};
  }
}

// In nits. A clip that does not say gets the nominal range of its curve.
std::array<double, 2> displayRange(const Colour &colour) {
  if (!colour.isHdr())
    return {kWhiteNits / kSdrContrast, kWhiteNits};
  const bool isPq = colour.transfer == Transfer::Pq;
  return {colour.minLuma > 0 ? colour.minLuma : 1e-6, colour.maxLuma > 0 ? colour.maxLuma
                                                      : isPq             ? 10000
                                                                         : 1000};
}

} // namespace

std::string transferFunctions(const LoadOptions &options) {
  const Colour &colour = options.colour;
  const bool isPicture = colour.transfer == Transfer::Unknown && !options.planes;
  const Curve curve = curveOf(isPicture ? Transfer::Srgb : colour.transfer);
  const auto [low, high] = displayRange(colour);
  const std::string constants =
      "const float LOW = " + numberText(low / kWhiteNits) +
      ", HIGH = " + numberText(high / kWhiteNits) + ";\nconst vec3 WEIGHTS = " +
      (colour.primaries == Primaries::Bt709 ? "vec3(0.2126, 0.7152, 0.0722);\n"
                                            : "vec3(0.2627, 0.678, 0.0593);\n");
  const auto function = [&](const std::string &name, const std::string &body) {
    return "vec4 " + name + "(vec4 colour) {\n" +
           (body.empty() ? "return colour;"
                         : constants + "vec3 c = max(colour.rgb, 0.0);\n" + body +
                               "\nreturn vec4(c, colour.a);") +
           "\n}\n";
  };
  return function("linearize", curve.toLinear) + function("delinearize", curve.fromLinear);
}

void fillFromFrame(Parameter &parameter, const LoadOptions &options) {
  if (parameter.name == "PTS")
    parameter.follows = Term::Time;
  const Colour &colour = options.colour;
  const auto chromaOffset = [&](unsigned axis) { // from the middle of its luma samples
    return options.planes && options.planes->subsampling[axis] > 1
               ? options.planes->chromaPosition[axis] -
                     (options.planes->subsampling[axis] - 1) / 2.0
               : 0;
  };
  // The zeros are what mpv gives for a clip without HDR10+ or Dolby Vision.
  const std::map<std::string_view, double> values = {{"chroma_offset_x", chromaOffset(0)},
                                                     {"chroma_offset_y", chromaOffset(1)},
                                                     {"min_luma", displayRange(colour)[0]},
                                                     {"max_luma", displayRange(colour)[1]},
                                                     {"max_cll", colour.maxCll},
                                                     {"max_fall", colour.maxFall},
                                                     {"scene_max_r", 0},
                                                     {"scene_max_g", 0},
                                                     {"scene_max_b", 0},
                                                     {"scene_avg", 0},
                                                     {"max_pq_y", 0},
                                                     {"avg_pq_y", 0}};
  if (const auto found = values.find(parameter.name); found != values.end())
    parameter.value = {parameter.scalar == ScalarType::Float ? found->second
                                                             : std::round(found->second)};
}

} // namespace glslcl::effect::mpv
