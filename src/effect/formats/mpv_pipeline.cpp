// The steps of mpv's renderer, between which hooks run: planes, chroma scaling, conversion to RGB,
// the final scaler and the output. A step that no hook needs is dropped by the executor.
#include "effect/expression.h"
#include "effect/formats/loaders.h"
#include "effect/formats/mpv_colour.h"
#include "effect/formats/mpv_hooks.h"
#include "effect/planes.h"

namespace glslcl::effect {
namespace mpv {
namespace {

// An RGB picture is converted so, for the hooks that know only planes.
constexpr Planes kPicturePlanes = {.subsampling = {1, 1}, .isFullRange = true};

// A logistic curve with the players' default centre and slope, stretched to pass through 0 and 1.
constexpr const char *kSigmoidFunctions = R"(const float kCentre = 0.75, kSlope = 6.5;
const float kLow = 1 / (1 + exp(kSlope * kCentre)), kSpan = 1 / (1 + exp(kSlope * (kCentre - 1))) - kLow;
vec4 toSigmoid(vec4 c) {
  return vec4(kCentre - log(1 / (clamp(c.rgb, 0, 1) * kSpan + kLow) - 1) / kSlope, c.a);
}
vec4 fromSigmoid(vec4 c) {
  return vec4((1 / (1 + exp(kSlope * (kCentre - clamp(c.rgb, 0, 1)))) - kLow) / kSpan, c.a);
}
)";

// Along one axis. When it shrinks a picture the kernel widens, so that every texel counts.
constexpr const char *kSplineFunction = R"(float spline36(float x) {
  float t = fract(x);
  vec3 k = x < 1 ? vec3(247, -453, -3) : x < 2 ? vec3(-114, 270, -156) : vec3(19, -45, 26);
  return x < 3 ? ((k.x * t + k.y) * t + k.z) * t / 209 + float(x < 1) : 0;
})";
constexpr const char *kSplineBody = R"(int last = textureSize(source, 0)[AXIS] - 1;
  float centre = (uv[AXIS] + offset) * (last + 1) - 0.5, total = 0;
  int first = int(floor(centre)) - int(reach) + 1;
  vec4 sum = vec4(0);
  for (int tap = 0; tap < 2 * int(reach); ++tap) {
    float weight = spline36(abs(first + tap - centre) / width);
    at[AXIS] = clamp(first + tap, 0, last);
    sum += weight * texelFetch(source, at, 0);
    total += weight;
  }
  result = sum / total;)";

class Pipeline {
public:
  Pipeline(const std::vector<Text> &files, const LoadOptions &options)
      : options_(options), hooks_(graph_, files, options) {}

  Graph build() {
    Texture picture = options_.planes ? fromVideo(*options_.planes) : fromPicture();
    picture = hooks_.run("MAIN", picture);
    // The sigmoid would clip HDR's highlights, so the players leave it out.
    const bool usesSigmoid = hooks_.asksFor("SIGMOID") && !options_.colour.isHdr();
    const bool isLinear = hooks_.asksFor("SIGMOID") || hooks_.asksFor("LINEAR");
    if (isLinear)
      picture = hooks_.run("LINEAR", mapped(picture, "linearize", transferFunctions(options_)));
    if (usesSigmoid)
      picture = hooks_.run("SIGMOID", mapped(picture, "toSigmoid", kSigmoidFunctions));
    picture = hooks_.run("POSTKERNEL", scaled(hooks_.run("PREKERNEL", picture)));
    if (usesSigmoid)
      picture = mapped(picture, "fromSigmoid", kSigmoidFunctions);
    picture = hooks_.run("SCALED", picture);
    if (isLinear)
      picture = mapped(picture, "delinearize", transferFunctions(options_));
    addOutput(hooks_.run("OUTPUT", hooks_.run("PREOUTPUT", picture)));
    hooks_.warnOfUnknownBinds();
    return std::move(graph_);
  }

private:
  Index derive(const Glue &glue, Index sizedLike, Format format) {
    return addGlue(graph_, glue, {"", sizeOf(sizedLike), format});
  }

  Texture mapped(const Texture &texture, const std::string &function,
                 const std::string &functions) {
    const Glue glue = {function,
                       {{"source", texture.image}},
                       {},
                       "result = " + function + "(texelFetch(source, at, 0));",
                       functions};
    return {derive(glue, texture.image, "rgba16f"), texture.offset};
  }

  Texture fromPicture() {
    input_ = addInput(graph_, {"input"});
    hooks_.reference = {input_};
    const Texture rgb = hooks_.run("RGB", {input_});
    alpha_ = {input_};
    if (hooks_.hooks("ALPHA") || hooks_.hooks("ALPHA_SCALED")) {
      const Glue split = {
          "alpha", {{"source", input_}}, {}, "result = texelFetch(source, at, 0).aaaa;"};
      alpha_ = hooks_.run("ALPHA_SCALED", hooks_.run("ALPHA", {derive(split, input_, "r32f")}));
    }
    hooks_.reference = rgb;
    if (!hooks_.needsPlanes())
      return hooks_.run("NATIVE", rgb);
    const auto plane = [&](const char *name, const std::string &channels, Format format) {
      const Glue glue = {name,
                         {{"source", rgb.image}},
                         {},
                         "result = toYuv(texelFetch(source, at, 0).rgb)." + channels + ';',
                         colourMatrices(kPicturePlanes)};
      return Texture{derive(glue, rgb.image, format), rgb.offset};
    };
    const Texture luma = plane("luma", "xxxx", "r32f");
    return fromHookedPlanes(kPicturePlanes, luma, plane("chroma", "yzzz", "rg32f"), {1, 1});
  }

  Texture fromVideo(const Planes &planes) {
    const auto [luma, blue, red] = addPlaneInputs(graph_, planes);
    hooks_.reference = {luma};
    if (hooks_.needsPlanes() || hooks_.hooks("LUMA") || hooks_.hooks("CHROMA") ||
        hooks_.hooks("CHROMA_SCALED") || hooks_.hooks("NATIVE"))
      return fromVideoInSteps(planes, luma, blue, red);
    if (hooks_.binds("NATIVE"))
      fromVideoInSteps(planes, luma, blue, red);
    else
      for (const auto &[name, image] :
           {std::pair{"LUMA", luma}, {"CHROMA", blue}, {"NATIVE", luma}})
        hooks_.offer(name, {image}); // for their sizes
    const Index rgb = graph_.add({"planes to RGB", sizeOf(luma), "rgba16f"});
    graph_.passes.push_back(
        planesToRgb(planes, graph_.inputs, {.resource = rgb, .isUnclamped = true}));
    return {rgb};
  }

  Texture fromVideoInSteps(const Planes &planes, Index luma, Index blue, Index red) {
    const Uniform codes = {"codes", {codeScale(planes)}};
    const Glue widen = {
        "luma", {{"luma", luma}}, {codes}, "result = texelFetch(luma, at, 0) * codes;"};
    const Glue merge = {
        "chroma",
        {{"blue", blue}, {"red", red}},
        {codes},
        "result = vec4(texelFetch(blue, at, 0).r, texelFetch(red, at, 0).r, 0, 0) * codes;"};
    const ChromaMapping mapping = chromaMapping(planes, luma, blue);
    const Texture fullLuma = {codeScale(planes) == 1 ? luma : derive(widen, luma, "r16")};
    return fromHookedPlanes(planes, fullLuma,
                            {derive(merge, blue, planes.bits == 8 ? "rg8" : "rg16"),
                             {mapping.shift[0], mapping.shift[1]}},
                            mapping.scale);
  }

  // Chroma is brought to the luma's size and offset. `scale` is that of its ChromaMapping.
  Texture fromHookedPlanes(const Planes &planes, Texture luma, Texture chroma,
                           std::vector<Expression> scale) {
    hooks_.offer("CHROMA", chroma);
    luma = hooks_.run("LUMA", luma);
    chroma = hooks_.run("CHROMA", chroma);
    Glue read = {"chroma scaling", {{"chroma", chroma.image}}, {{"scale", scale}, {"shift", {}}}};
    for (unsigned axis = 0; axis < 2; ++axis)
      read.uniforms[1].values.push_back(chroma.offset[axis] - luma.offset[axis] * scale[axis]);
    read.body = "result = texture(chroma, uv * scale + shift);";
    const Index scaledChroma =
        hooks_.run("CHROMA_SCALED", {derive(read, luma.image, "rg16f")}).image;
    if (hooks_.hooks("CHROMA_SCALED"))
      read = {"", {{"chroma", scaledChroma}}, {}, "result = texture(chroma, uv);"};

    read.name = "planes to one image";
    read.samplers.push_back({"luma", luma.image});
    read.body += "\nresult = vec4(texelFetch(luma, at, 0).r, result.rg, 1);";
    hooks_.reference = luma;
    Texture native = hooks_.run("NATIVE", {derive(read, luma.image, "rgba16f"), luma.offset});
    if (hooks_.hooks("NATIVE"))
      read = {"", {{"native", native.image}}, {}, "result = texelFetch(native, at, 0);"};

    read.name = "conversion to RGB";
    read.body += "\nresult = vec4(toRgb(result.xyz), 1);";
    read.functions = colourMatrices(planes);
    native.image = derive(read, native.image, "rgba16f");
    return native;
  }

  Texture scaled(Texture texture) {
    for (const unsigned axis : {1U, 0U}) {
      const Index source = texture.image;
      const Expression from = sizeOf(source)[axis], to = outputSize()[axis];
      const Expression width = (from / to).apply(Term::Max, 1);
      Glue glue = {axis ? "vertical scaling" : "horizontal scaling",
                   {{"source", source}},
                   {{"offset", {texture.offset[axis]}},
                    {"width", {width}},
                    {"reach", {(3 * width).apply(Term::Ceil)}}},
                   options_.scaler == Scaler::Bilinear
                       ? "uv[AXIS] += offset;\nresult = texture(source, uv);"
                       : kSplineBody,
                   "#define AXIS " + std::to_string(axis) + '\n' + kSplineFunction};
      Resource target = {.size = sizeOf(source), .format = "rgba16f", .fallback = source};
      target.size[axis] = to;
      texture.image = addGlue(graph_, glue, target);
      graph_.passes.back().condition =
          (from.apply(Term::Equal, to) * texture.offset[axis].apply(Term::Not)).apply(Term::Not);
    }
    return {texture.image};
  }

  // Hooks may leave anything in the fourth channel, so alpha comes from the input.
  void addOutput(const Texture &picture) {
    Glue show = {
        "output", {{"source", picture.image}}, {}, "result = vec4(texture(source, uv).rgb, 1);"};
    if (alpha_) {
      show.samplers.push_back({"alpha", alpha_->image});
      show.uniforms.push_back({"offset", {alpha_->offset[0], alpha_->offset[1]}});
      show.body += std::string("\nresult.a = texture(alpha, uv + offset).") +
                   (alpha_->image == input_ ? "a;" : "r;");
    }
    const Index like = graph_.inputs[0].resource;
    const Index result = addGlue(graph_, show, {"result", outputSize(), std::nullopt, like});
    graph_.outputs = {
        {.name = "result", .resource = result, .isUnclamped = options_.planes.has_value()}};
  }

  const LoadOptions &options_;
  Graph graph_;
  Hooks hooks_;
  Index input_ = kNone;
  std::optional<Texture> alpha_;
};

} // namespace
} // namespace mpv

Graph loadMpv(const std::vector<Text> &files, const LoadOptions &options, Collection &) {
  return mpv::Pipeline(files, options).build();
}

} // namespace glslcl::effect
