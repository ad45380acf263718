// Turns a libretro preset into passes. A shader asks for textures and values by their names.
#include "effect/formats/retro.h"

#include "effect/expression.h"
#include "effect/formats/loaders.h"
#include "effect/formats/pictures.h"
#include "effect/formats/quad.h"
#include "effect/glue.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace glslcl::effect {
namespace retro {
namespace {

constexpr unsigned kMaxHistory = 128;

class Translator {
public:
  Translator(Preset preset, const std::vector<Text> &sources, const LoadOptions &options,
             const Collection &collection)
      : preset_(std::move(preset)), options_(options), collection_(collection),
        input_(addInput(graph_, {"input"})),
        result_(graph_.add({"result", outputSize(), std::nullopt, input_})) {
    graph_.warnings = preset_.warnings;
    std::string macros;
    for (const PresetPass &pass : preset_.passes)
      if (isIdentifier(pass.alias))
        macros += "#define " + pass.alias + "_ALIAS\n";
    for (const Text &source : sources)
      shaders_.push_back(parseShader(source, collection, macros));
  }

  Graph translate() {
    for (size_t index = 0; index < shaders_.size(); ++index) {
      addParameters(shaders_[index]);
      addTarget(index);
    }
    for (size_t index = 0; index < shaders_.size(); ++index)
      addPass(index);
    // A screen is opaque, whatever the last pass leaves in alpha.
    const std::string place = drawsUpsideDown(shaders_.size() - 1) ? "vec2(uv.x, 1 - uv.y)" : "uv";
    graph_.passes.push_back(gluePass({"screen",
                                      {{"source", targets_.back(), kNearest}},
                                      {},
                                      "result = vec4(texture(source, " + place + ").rgb, 1);"},
                                     result_));
    graph_.outputs = {{"result", result_}};
    return std::move(graph_);
  }

private:
  bool drawsToScreen(size_t index) const {
    return index + 1 == shaders_.size() && !preset_.passes[index].scale;
  }
  // On OpenGL's screen y points up, which a shader that uses gl_FragCoord can see.
  bool drawsUpsideDown(size_t index) const {
    return drawsToScreen(index) && !shaders_[index].isSlang;
  }
  Index sourceOf(size_t index) const { return index == 0 ? input_ : targets_[index - 1]; }

  void addParameters(const Shader &shader) {
    for (const std::string &warning : shader.warnings)
      if (!llvm::is_contained(graph_.warnings, warning))
        graph_.warnings.push_back(warning);
    for (Parameter parameter : shader.parameters) {
      if (parameters_.contains(parameter.name))
        continue;
      if (const auto entry = preset_.entries.find(parameter.name); entry != preset_.entries.end())
        if (const std::optional<double> value =
                typedNumberIn(entry->second.value, "the parameter " + inQuotes(parameter.name),
                              entry->second.place, graph_.warnings))
          parameter.value = {*value};
      const Uniform uniform = addParameter(graph_, std::move(parameter));
      parameters_[uniform.name] = uniform.values;
    }
  }

  void addTarget(size_t index) {
    const PresetPass &pass = preset_.passes[index];
    const Shader &shader = shaders_[index];
    Resource target = {"pass " + std::to_string(index), outputSize(), std::nullopt, result_};
    for (unsigned axis = 0; axis < 2 && !drawsToScreen(index); ++axis) {
      const auto [type, factor] = pass.scale.value_or(std::array<Scale, 2>())[axis];
      const Expression base = type == Scale::Source     ? sizeOf(sourceOf(index))[axis]
                              : type == Scale::Viewport ? outputSize()[axis]
                                                        : 1;
      // RetroArch multiplies in single precision, where 0.333333 times 3 may be 1.
      target.size[axis] =
          shader.isSlang ? (base * factor).apply(Term::Round) : base * factor * (1 + 0x1p-24);
    }
    if (!drawsToScreen(index))
      target.format = pass.isSrgb    ? Format(kSrgbTarget)
                      : pass.isFloat ? Format(shader.isSlang ? "rgba16f" : "rgba32f")
                                     : shader.format.value_or("rgba8");
    targets_.push_back(graph_.add(target));
  }

  // An image is sampled as the pass after it says, whichever pass reads it.
  Binding outputOf(size_t pass, unsigned age = 0) const {
    return {"", targets_[pass], preset_.passes[std::min(pass + 1, targets_.size() - 1)].sampler,
            age};
  }
  // Feedback in .slang is the exception: its own pass's settings apply, to the same mipmaps.
  Binding feedbackOf(size_t pass) const {
    Binding binding = outputOf(pass, 1);
    const bool hasMipmaps = binding.sampler.mipFilter != MipFilter::None;
    Sampler &sampler = binding.sampler = preset_.passes[pass].sampler;
    sampler.mipFilter = !hasMipmaps                           ? MipFilter::None
                        : sampler.minFilter == Filter::Linear ? MipFilter::Linear
                                                              : MipFilter::Nearest;
    return binding;
  }
  Binding original(unsigned age = 0) const { return {"", input_, preset_.passes[0].sampler, age}; }
  Binding source(size_t pass) const { return pass == 0 ? original() : outputOf(pass - 1); }

  // Each picture is decoded when a pass first asks for it.
  Binding lookUp(size_t index) {
    const LookUp &entry = preset_.lookUps[index];
    const auto [found, isNew] = lookUps_.try_emplace(entry.path);
    if (isNew)
      found->second =
          graph_.add(constantImage(entry.name, collection_.pixels(entry.path, entry.place)));
    return {"", found->second, entry.sampler};
  }

  std::optional<Binding> lookUpNamed(llvm::StringRef name) {
    const auto found = std::ranges::find(preset_.lookUps, name.str(), &LookUp::name);
    return found == preset_.lookUps.end() ? std::nullopt
                                          : std::optional(lookUp(found - preset_.lookUps.begin()));
  }

  std::optional<size_t> passNamed(llvm::StringRef name) const {
    for (size_t pass = 0; pass < shaders_.size() && !name.empty(); ++pass)
      if (preset_.passes[pass].alias == name || shaders_[pass].alias == name)
        return pass;
    return std::nullopt;
  }

  // The N of a name that is `stem` and then N, if N is below `limit`.
  static std::optional<unsigned> numberAfter(llvm::StringRef name, llvm::StringRef stem,
                                             size_t limit) {
    unsigned number = 0;
    return name.consume_front(stem) && !name.getAsInteger(10, number) && number < limit
               ? std::optional(number)
               : std::nullopt;
  }

  std::optional<Binding> slangTexture(size_t pass, llvm::StringRef name) {
    if (name == "Source" || name == "Original")
      return name == "Source" ? source(pass) : original();
    if (const auto age = numberAfter(name, "OriginalHistory", kMaxHistory))
      return original(*age);
    if (const auto earlier = numberAfter(name, "PassOutput", pass))
      return outputOf(*earlier);
    if (const auto any = numberAfter(name, "PassFeedback", targets_.size()))
      return feedbackOf(*any);
    if (const auto user = numberAfter(name, "User", preset_.lookUps.size()))
      return lookUp(*user);
    if (const auto earlier = passNamed(name); earlier && *earlier < pass)
      return outputOf(*earlier);
    if (llvm::StringRef stem = name; stem.consume_back("Feedback"))
      if (const auto any = passNamed(stem))
        return feedbackOf(*any);
    return lookUpNamed(name);
  }

  // `stem` is what stands before "Texture", "TextureSize" or "InputSize".
  std::optional<Binding> glslTexture(size_t pass, llvm::StringRef stem) const {
    if (stem.empty() || stem == "Orig" || stem == "Prev")
      return stem.empty() ? source(pass) : original(stem == "Prev");
    if (const auto age = numberAfter(stem, "Prev", kMaxHistory))
      return original(*age + 1);
    if (const auto back = numberAfter(stem, "PassPrev", pass + 2); back > 0U)
      return source(pass + 1 - *back);
    if (const auto count = numberAfter(stem, "Pass", pass + 1); count > 0U)
      return outputOf(*count - 1);
    if (stem == "Feedback" && preset_.feedbackPass)
      return outputOf(*preset_.feedbackPass, 1);
    const std::optional<size_t> earlier = passNamed(stem);
    return earlier && *earlier < pass ? std::optional(outputOf(*earlier)) : std::nullopt;
  }

  Binding textureNamed(size_t pass, llvm::StringRef name) {
    const bool isSlang = shaders_[pass].isSlang;
    std::optional<Binding> binding = isSlang ? slangTexture(pass, name) : lookUpNamed(name);
    llvm::StringRef stem = name;
    stem.consume_front("ruby");
    if (!binding && !isSlang) // an unknown sampler stays on OpenGL's unit 0, which has the source
      binding = (stem.consume_back("Texture") ? glslTexture(pass, stem) : std::nullopt)
                    .value_or(source(pass));
    if (!binding)
      refuseAt({preset_.passes[pass].path}, "the texture " + inQuotes(name) +
                                                " is neither one of libretro's, nor an earlier "
                                                "pass, nor among the preset's textures");
    binding->name = name.str();
    return *binding;
  }

  // The image whose size a uniform of this name holds.
  std::optional<Binding> sizedImage(size_t pass, llvm::StringRef name) {
    if (name == "OutputSize" || name == "FinalViewportSize")
      return Binding{"", name == "OutputSize" ? targets_[pass] : result_};
    if (!shaders_[pass].isSlang)
      return name.consume_back("TextureSize") || name.consume_back("InputSize")
                 ? glslTexture(pass, name)
                 : std::nullopt;
    llvm::StringRef stem = name.rtrim("0123456789"); // PassOutputSize2 is the size of PassOutput2
    const llvm::StringRef number = name.substr(stem.size());
    return stem.consume_back("Size") ? slangTexture(pass, stem.str() + number.str()) : std::nullopt;
  }

  // Empty for a name that RetroArch leaves at zero.
  std::vector<Expression> valueNamed(size_t pass, llvm::StringRef name) {
    if (const auto parameter = parameters_.find(name.str()); parameter != parameters_.end())
      return parameter->second;
    name.consume_front("ruby");
    if (const std::optional<Binding> image = sizedImage(pass, name)) {
      const Expression width = widthOf(image->resource), height = heightOf(image->resource);
      return {width, height, 1 / width, 1 / height};
    }
    const Expression frame = Expression::of(Term::Frame), step = Expression::of(Term::TimeStep);
    const Expression aspect = widthOf(input_) / heightOf(input_);
    const unsigned period = preset_.passes[pass].framePeriod;
    const std::vector<Expression> unitSquare = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1, 0, -1, -1, 0, 1};
    const std::map<llvm::StringRef, std::vector<Expression>> values = {
        {"MVP", unitSquare},
        {"MVPMatrix", unitSquare},
        {"FrameCount", {period ? frame.apply(Term::Modulo, period) : frame}},
        {"FrameDirection", {1}},
        {"FrameTimeDelta", {step * 1e6}},
        {"OriginalFPS", {1 / step}},
        {"OriginalAspect", {aspect}},
        {"OriginalAspectRotated", {aspect}},
        {"TotalSubFrames", {1}},
        {"CurrentSubFrame", {1}}};
    const auto found = values.find(name);
    return found == values.end() ? std::vector<Expression>() : found->second;
  }

  void addAttribute(size_t index, const ResourceInfo &info, Pass &pass) {
    const std::string_view name = info.name;
    const bool isSlang = shaders_[index].isSlang;
    const bool isPosition = isSlang ? info.binding == 0 : name.ends_with("VertexCoord");
    if (isPosition && drawsUpsideDown(index))
      pass.bindings.push_back(attributeBinding(graph_, info.name, {0, 1, 1, 1, 0, 0, 1, 0}, 2));
    else if (isPosition || isSlang || name.ends_with("TexCoord"))
      pass.bindings.push_back(quadBinding(graph_, info.name, Role::Coordinate));
    else if (name == "Color")
      pass.bindings.push_back(quadBinding(graph_, info.name, Role::Color));
  }

  void addPass(size_t index) {
    const Shader &shader = shaders_[index];
    Pass pass = {.name = preset_.passes[index].path,
                 .options = dialectOptions(options_),
                 .size = sizeOf(targets_[index])};
    pass.isBottomUp = drawsUpsideDown(index);
    if (shader.isSlang)
      pass.options.environment = Environment::Vulkan;
    const std::string &own = shader.stages[0].ownVersion();
    const ProgramInfo program = chooseVersion(
        pass, shader.stages,
        shader.isSlang ? std::vector<std::string>{"450", "460"}
                       : std::vector<std::string>{own.empty() ? "110" : own, "120", "130",
                                                  "330 compatibility", "460 compatibility"});
    if (!coversTarget(pass))
      graph_.resources[targets_[index]].clear.emplace();
    const auto addUniform = [&](llvm::StringRef name) {
      if (std::vector<Expression> values = valueNamed(index, name); !values.empty())
        pass.uniforms.push_back({name.str(), std::move(values)});
    };
    for (const VariableInfo &uniform : program.uniforms)
      addUniform(uniform.name);
    for (const ResourceInfo &info : program.resources) {
      if (info.kind == ResourceInfo::Kind::Sampler && info.used)
        pass.bindings.push_back(textureNamed(index, info.name));
      else if (info.kind == ResourceInfo::Kind::Attribute)
        addAttribute(index, info, pass);
      for (const VariableInfo &member : info.members)
        addUniform(llvm::StringRef(member.name).substr(member.name.rfind('.') + 1));
    }
    pass.bindings.push_back(outputBinding(targets_[index]));
    graph_.passes.push_back(std::move(pass));
  }

  const Preset preset_;
  const LoadOptions &options_;
  const Collection &collection_;
  Graph graph_;
  Index input_, result_;
  std::vector<Shader> shaders_;
  std::vector<Index> targets_;
  std::map<std::string, std::vector<Expression>> parameters_;
  std::map<std::string, Index> lookUps_; // by path
};

} // namespace
} // namespace retro

Graph loadLibretro(const std::vector<Text> &files, const LoadOptions &options,
                   Collection &collection) {
  const Text &file = files[0];
  const std::string extension = lowerExtension(file.place.file);
  if (extension != ".glslp" && extension != ".slangp")
    return retro::Translator({{retro::defaultPass(file.place.file)}}, files, options, collection)
        .translate();
  retro::Preset preset = retro::parsePreset(file, collection);
  std::vector<Text> sources;
  for (retro::PresetPass &pass : preset.passes)
    pass.path = sources.emplace_back(collection.partOfPreset(pass.path, pass.place)).place.file;
  return retro::Translator(std::move(preset), sources, options, collection).translate();
}

} // namespace glslcl::effect
