// Turns a Shadertoy's tabs into passes, with what the site declares and sets around them.
#include "effect/formats/toy.h"

#include "effect/expression.h"
#include "effect/formats/loaders.h"
#include "effect/formats/pictures.h"
#include "effect/formats/shader_text.h"
#include "effect/glue.h"
#include "effect/graph.h"

#include <algorithm>

namespace glslcl::effect {
namespace toy {
namespace {

constexpr uint32_t kCubeSide = 1024;
constexpr const char *kTabLetters[] = {"a", "b", "c", "d", "cube", ""};

// `main` and the prototypes come before the author's code, which may redefine mainImage as a macro.
constexpr const char *kToyPrologue = R"(#define HW_PERFORMANCE 1
uniform vec3 iResolution, iChannelResolution[4];
uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
uniform int iFrame;
uniform vec4 iMouse, iDate;
out vec4 glslcl_color;
int glslcl_failed = 4;
void st_assert(bool holds, int kind) {
  if (!holds)
    glslcl_failed = (glslcl_failed == 4 ? clamp(kind, 0, 3) : max(glslcl_failed, min(kind, 3)));
}
void st_assert(bool holds) { st_assert(holds, 0); }
)";

// What terminals such as Ghostty declare as well. They become parameters.
constexpr const char *kTerminalPrologue = R"(#define CURSORSTYLE_BLOCK 0
#define CURSORSTYLE_BLOCK_HOLLOW 1
#define CURSORSTYLE_BAR 2
#define CURSORSTYLE_UNDERLINE 3
#define CURSORSTYLE_LOCK 4
uniform vec4 iCurrentCursor, iPreviousCursor, iCurrentCursorColor, iPreviousCursorColor;
uniform int iCurrentCursorStyle, iPreviousCursorStyle, iCursorVisible, iFocus = 1;
uniform float iTimeCursorChange, iTimeFocus;
uniform vec3 iPalette[256], iBackgroundColor, iForegroundColor = vec3(1), iCursorColor, iCursorText;
uniform vec3 iSelectionForegroundColor, iSelectionBackgroundColor;
)";

constexpr const char *kBufferMain = R"(void mainImage(out vec4 color, in vec2 position);
void main() {
  vec4 color = vec4(0.0, 0.0, 0.0, 1.0);
  mainImage(color, gl_FragCoord.xy);
  glslcl_color = color;
}
)";

// A failed assertion paints its pixel red, green, blue or yellow.
constexpr const char *kImageMain = R"(void mainImage(out vec4 color, in vec2 position);
void main() {
  vec4 color = vec4(0.0, 0.0, 0.0, 1.0);
  mainImage(color, gl_FragCoord.xy);
  int kind = glslcl_failed;
  glslcl_color = vec4(kind == 4 ? color.rgb : vec3(kind % 3 == 0, kind % 2 == 1, kind == 2), 1.0);
}
)";

constexpr const char *kCubeMain = R"(uniform mat3 glslcl_face;
void mainCubemap(out vec4 color, in vec2 position, in vec3 origin, in vec3 direction);
void main() {
  vec4 color = vec4(0.0, 0.0, 0.0, 1.0);
  vec3 direction = glslcl_face * vec3(2.0 * gl_FragCoord.xy / iResolution.xy - 1.0, 1.0);
  mainCubemap(color, gl_FragCoord.xy, vec3(0.0), normalize(direction));
  glslcl_color = color;
}
)";

// Each face's s axis, t axis and centre. OpenGL 4.6, table 8.19.
constexpr double kFaceAxes[6][9] = {{0, 0, -1, 0, -1, 0, 1, 0, 0}, {0, 0, 1, 0, -1, 0, -1, 0, 0},
                                    {1, 0, 0, 0, 0, 1, 0, 1, 0},   {1, 0, 0, 0, 0, -1, 0, -1, 0},
                                    {1, 0, 0, 0, -1, 0, 0, 0, 1},  {-1, 0, 0, 0, -1, 0, 0, 0, -1}};

class Translator {
public:
  Translator(Toy toy, const LoadOptions &options, const Collection &collection)
      : toy_(std::move(toy)), options_(options), collection_(collection) {
    graph_.warnings = toy_.warnings;
    const Uniform time = addClockParameter(graph_, "iTime", Term::Time);
    const Expression step = Expression::of(Term::TimeStep);
    time_ = time.values[0];
    clock_ = {time,
              addClockParameter(graph_, "iFrame", Term::Frame),
              addParameter(graph_, {.name = "iMouse", .value = {0, 0, 0, 0}, .isVarying = true}),
              {"iTimeDelta", {step}},
              {"iFrameRate", {1 / step}},
              {"iSampleRate", {44100}},
              {"iChannelTime", {time_, time_, time_, time_}},
              {"iDate", {0, 0, 0, time_}}};
  }

  Graph translate() {
    for (unsigned tab = 0; tab <= kImageTab; ++tab)
      targets_[tab] = graph_.add(targetOf(tab));
    // The inputs of the Image tab come first, though it runs last.
    std::array<std::vector<Pass>, kImageTab + 1> passes;
    for (const unsigned tab : {kImageTab, 0U, 1U, 2U, 3U, kCubeTab})
      if (const std::optional<Tab> &found = toy_.tabs[tab])
        passes[tab] = passesOf(tab, *found);
    for (std::vector<Pass> &ofTab : passes)
      std::ranges::move(ofTab, std::back_inserter(graph_.passes));
    std::stable_partition(graph_.inputs.begin(), graph_.inputs.end(), [&](const Input &input) {
      return !onlyMeasured_.contains(input.resource);
    });
    putSoundLast(graph_);
    graph_.resources[targets_[kImageTab]].like = firstPicture(graph_);
    graph_.outputs = {{"fragColor", targets_[kImageTab], true}};
    return std::move(graph_);
  }

private:
  Resource targetOf(unsigned tab) const {
    const std::optional<Tab> &found = toy_.tabs[tab];
    Resource target = {tab == kImageTab ? "fragColor" : kTabLetters[tab], outputSize()};
    if (tab == kCubeTab) {
      const uint32_t side = found ? kCubeSide : 1;
      target = {target.name, {side, side, 6}, "rgba16f", kNone, ImageType::Cube};
    } else if (tab != kImageTab) {
      target.format = "rgba32f";
    }
    const auto discards = [&](const Text &code) {
      return mentions(reachableCode(code, options_.compile), "discard");
    };
    if (found && (discards(found->code) || (toy_.common && discards(*toy_.common)))) {
      target.clear = {0, 0, 0, tab == kImageTab ? 1.0 : 0.0};
      target.isPersistent = tab != kImageTab; // a discarded pixel keeps what it had
    }
    return target;
  }

  Index addMedia(const Channel &channel, const std::string &name) {
    if (channel.kind == Channel::Input)
      return addInput(graph_, {name, kNone, channel.flips, true}, plainImage("", {0, 0, 0, 1}));
    Media media = mediaOf(channel, collection_);
    if (channel.kind == Channel::Texture && !channel.mustExist)
      return addInput(graph_, {name, kNone, channel.flips, true, media.standIn},
                      constantImage("", std::move(media.pixels)));
    if (!media.standIn.empty())
      graph_.warnings.push_back(name + " shows " + media.standIn);
    if (channel.kind == Channel::Texture && channel.flips)
      media.pixels = upsideDown(std::move(media.pixels));
    return graph_.add(constantImage(name, std::move(media.pixels)));
  }

  Index addChannel(const Channel &channel, const std::string &name) {
    if (channel.kind == Channel::Empty || channel.kind == Channel::Keyboard)
      return graph_.add(channel.kind == Channel::Empty ? plainImage(name, {0, 0, 0, 1})
                                                       : plainImage(name, {0, 0, 0, 1}, 256, 3));
    if (channel.kind == Channel::Sound) { // a row of the spectrum, and a row of the wave
      Pixels silence = {{ImageType::D2, "r8", 512, 2}, std::vector<std::byte>(512)};
      silence.texels.resize(1024, std::byte{128});
      return addInput(graph_, {.name = name, .isOptional = true, .sound = Input::Shadertoy},
                      constantImage("", std::move(silence)));
    }
    const Index image = addMedia(channel, name);
    if (!channel.isSrgb || graph_.resources[image].type != ImageType::D2)
      return image;
    return addGlue(graph_,
                   {"sRGB to linear",
                    {{"source", image}},
                    {},
                    "result = texelFetch(source, at, 0);\nresult.rgb = fromSrgb(result.rgb);",
                    kSrgbFunctions},
                   {name + ", linear", sizeOf(image), "rgba16"});
  }

  static std::string nameOf(unsigned tab, unsigned number) {
    return (tab == kImageTab ? "" : kTabLetters[tab] + std::string(".")) + "iChannel" +
           std::to_string(number);
  }

  // Tabs that show the same thing in the same way share one image, and so one input.
  Binding bindingOf(unsigned tab, unsigned number, const Channel &channel) {
    Binding binding = {"iChannel" + std::to_string(number), kNone, channel.sampler};
    if (channel.kind == Channel::Tab) {
      binding.resource = targets_[channel.tab];
      binding.age = channel.tab >= tab; // it has not been drawn yet in this frame
      return binding;
    }
    const std::string name = nameOf(tab, number);
    const auto [entry, isNew] = media_.try_emplace(
        {channel.kind, channel.kind == Channel::Input ? name : channel.id + channel.name,
         channel.flips, channel.isSrgb});
    if (isNew)
      entry->second = addChannel(channel, name);
    binding.resource = entry->second;
    if (channel.isOnlyMeasured)
      onlyMeasured_.insert(binding.resource);
    return binding;
  }

  // Returns the channel's declarations.
  std::string bindChannel(Pass &pass, unsigned tab, unsigned number, const Channel &channel,
                          std::vector<Expression> &resolutions) {
    Binding binding = bindingOf(tab, number, channel);
    const ImageType type = graph_.resources[binding.resource].type;
    const std::string sampler = type == ImageType::Cube ? "samplerCube"
                                : type == ImageType::D3 ? "sampler3D"
                                                        : "sampler2D";
    const std::string record = "iCh" + std::to_string(number);
    std::string code = "uniform " + sampler + ' ' + binding.name + ";\nuniform struct { " +
                       sampler + " sampler; vec3 size; float time; int loaded; } " + record + ";\n";
    Size size = sizeOf(binding.resource);
    if (type == ImageType::Cube)
      size[2] = 1;
    const auto input = std::ranges::find(graph_.inputs, nameOf(tab, number), &Input::name);
    const Expression isLoaded = channel.kind == Channel::Input
                                    ? Expression::of(Term::IsWritten, input->resource)
                                    : Expression(channel.kind != Channel::Empty);
    for (Expression &extent : size)
      extent = extent * isLoaded;
    resolutions.insert(resolutions.end(), size.begin(), size.end());
    pass.uniforms.push_back({record + ".size", {size.begin(), size.end()}});
    pass.uniforms.push_back({record + ".time", {time_}});
    pass.uniforms.push_back({record + ".loaded", {isLoaded}});
    pass.bindings.push_back(binding);
    binding.name = record + ".sampler";
    pass.bindings.push_back(binding);
    return code;
  }

  // The site compiles GLSL ES. Terminals and compositors run the same files as desktop GLSL.
  void addSource(Pass &pass, const std::string &prologue, const Text &code) {
    const auto source = [&](const std::string &version, const char *more = "") {
      ShaderText text(pass.name, Stage::Fragment);
      text.declare(prologue + more);
      if (toy_.common)
        text.add(*toy_.common);
      return std::vector{text.add(code).source(version)};
    };
    const std::string &forced = options_.compile.version;
    std::vector<std::vector<Source>> candidates = {source(forced.empty() ? "300 es" : forced)};
    if (toy_.isFromTheSite) {
      pass.sources = candidates[0];
      return;
    }
    if (forced.empty())
      for (const char *more : {"", kTerminalPrologue})
        candidates.push_back(source("460 compatibility", more));
    addOwnUniforms(graph_, pass, chooseSources(pass, candidates));
  }

  std::vector<Pass> passesOf(unsigned index, const Tab &tab) {
    const Index target = targets_[index];
    Pass pass = {
        .name = tab.code.place.file, .options = dialectOptions(options_), .uniforms = clock_};
    pass.isBottomUp = index != kCubeTab;
    pass.size = {widthOf(target), heightOf(target), 1};
    std::string declarations = std::string(kWebGlPrologue) + kToyPrologue;
    std::vector<Expression> resolutions;
    for (unsigned number = 0; number < 4; ++number)
      declarations += bindChannel(pass, index, number, tab.channels[number], resolutions);
    pass.uniforms.push_back({"iChannelResolution", resolutions});
    pass.uniforms.push_back({"iResolution", {pass.size.begin(), pass.size.end()}});
    pass.bindings.push_back(outputBinding(target));
    if (index == kCubeTab)
      pass.uniforms.push_back({"glslcl_face"});

    addSource(pass,
              declarations + (index == kImageTab  ? kImageMain
                              : index == kCubeTab ? kCubeMain
                                                  : kBufferMain),
              tab.code);
    if (index != kCubeTab)
      return {pass};
    std::vector<Pass> faces(6, pass);
    for (unsigned face = 0; face < 6; ++face) {
      faces[face].bindings.back().layer = face;
      std::ranges::find(faces[face].uniforms, "glslcl_face", &Uniform::name)
          ->values.assign(std::begin(kFaceAxes[face]), std::end(kFaceAxes[face]));
    }
    return faces;
  }

  const Toy toy_;
  const LoadOptions &options_;
  const Collection &collection_;
  Graph graph_;
  std::set<Index> onlyMeasured_; // these inputs come last
  Expression time_;
  std::vector<Uniform> clock_;
  std::array<Index, kImageTab + 1> targets_ = {};
  std::map<std::tuple<Channel::Kind, std::string, bool, bool>, Index> media_;
};

} // namespace
} // namespace toy

Graph loadShadertoy(const std::vector<Text> &files, const LoadOptions &options,
                    Collection &collection) {
  const Text &file = files[0];
  const bool isExport = lowerExtension(file.place.file) == ".json" ||
                        llvm::StringRef(file.text).ltrim().find_first_of("[{") == 0;
  if (isExport && !(options.tabs.empty() && options.channels.empty()))
    refuseAt({file.place.file}, "an export has its own tabs and channels");
  return toy::Translator(isExport ? toy::fromExport(file, options)
                                  : toy::fromLooseFiles(file, options, collection),
                         options, collection)
      .translate();
}

} // namespace glslcl::effect
