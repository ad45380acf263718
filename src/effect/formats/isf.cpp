// The Interactive Shader Format, versions 1 and 2: a fragment shader whose first comment is JSON
// that lists its inputs and passes. Its y points up.
#include "effect/expression.h"
#include "effect/formats/isf_size.h"
#include "effect/formats/json.h"
#include "effect/formats/loaders.h"
#include "effect/formats/pictures.h"
#include "effect/formats/quad.h"
#include "effect/formats/shader_text.h"
#include "effect/glue.h"
#include "effect/graph.h"

#include <algorithm>

namespace glslcl::effect {
namespace {

constexpr size_t kMaxIsfPasses = 256;

constexpr const char *kIsfPrologue = R"(uniform vec2 RENDERSIZE;
uniform float TIME, TIMEDELTA;
uniform int FRAMEINDEX;
uniform vec4 DATE;
#define vv_FragNormCoord isf_FragNormCoord
#define vv_vertShaderInit isf_vertShaderInit
#define IMG_SIZE(image) _##image##_imgSize
#define IMG_NORM_PIXEL(image, position) texture2D(image, position)
#define IMG_PIXEL(image, position) texture2D(image, (position) / _##image##_imgSize)
#define isf_norm_pixel(image, position, bias) IMG_NORM_PIXEL(image, position)
#define isf_pixel(image, position, bias) IMG_PIXEL(image, position)
#define IMG_THIS_NORM_PIXEL(image) texture2D(image, isf_FragNormCoord)
#define IMG_THIS_PIXEL(image) texture2D(image, isf_FragNormCoord)
)";

constexpr const char *kIsfVertexPrologue = R"(attribute vec2 isf_position;
varying vec2 isf_FragNormCoord;
void isf_vertShaderInit() {
  gl_Position = vec4(isf_position, 0.0, 1.0);
  isf_FragNormCoord = 0.5 * isf_position + 0.5;
}
)";

struct IsfType {
  std::string_view name, glsl;
  ScalarType scalar;
  size_t values;
};
constexpr IsfType kIsfTypes[] = {
    {"event", "bool", ScalarType::Bool, 1},    {"bool", "bool", ScalarType::Bool, 1},
    {"long", "int", ScalarType::Int, 1},       {"float", "float", ScalarType::Float, 1},
    {"point2D", "vec2", ScalarType::Float, 2}, {"color", "vec4", ScalarType::Float, 4}};

// A macro takes a fixed number of arguments, so a call with a bias goes to another of a name as
// long. That one drops the bias, which only chooses among mipmaps, and ISF's images have none.
Text withBiasMacros(Text file) {
  constexpr std::pair<std::string_view, std::string_view> kMacros[] = {
      {"IMG_PIXEL", "isf_pixel"}, {"IMG_NORM_PIXEL", "isf_norm_pixel"}};
  const std::string code = withoutComments(file.text);
  std::vector<std::pair<size_t, unsigned>> open; // where each '(' is, and its commas so far
  for (size_t at = 0; at < code.size(); ++at) {
    if (code[at] == '(') {
      open.emplace_back(at, 0);
    } else if (code[at] == ',' && !open.empty()) {
      ++open.back().second;
    } else if (code[at] == ')' && !open.empty()) {
      const std::string_view before = llvm::StringRef(code).take_front(open.back().first).rtrim();
      for (const auto &[plain, biased] : kMacros)
        if (open.back().second == 2 && before.ends_with(plain) &&
            mentions(llvm::StringRef(before).take_back(plain.size() + 1), plain))
          file.text.replace(before.size() - plain.size(), plain.size(), biased);
      open.pop_back();
    }
  }
  return file;
}

class IsfLoader {
public:
  IsfLoader(const Text &file, const LoadOptions &options, const Collection &collection)
      : file_(withBiasMacros(file)), options_(options), collection_(collection) {}

  Graph load() {
    const Json header = parseJson(headerText());
    if (!header.is_object())
      refuseAt(file_.place, "the first comment of an ISF shader must hold a JSON object");
    for (const Json *input : elementsOf(memberOf(&header, "INPUTS")))
      addDeclaredInput(input);
    for (const Json *entry : elementsOf(memberOf(&header, "IMPORTED")))
      addImport(nameIn(entry, "NAME"), entry);
    for (const auto &[name, entry] : membersOf(memberOf(&header, "IMPORTED")))
      addImport(name, entry);
    const Uniform time = addClockParameter(graph_, "TIME", Term::Time);
    const Expression frame = Expression::of(Term::Frame);
    const Expression elapsed = Expression::of(Term::TimeStep) * frame.apply(Term::Greater, 0);
    uniforms_.insert(uniforms_.end(), {time,
                                       {"TIMEDELTA", {elapsed}},
                                       {"FRAMEINDEX", {frame}},
                                       {"DATE", {0, 0, 0, time.values[0]}}});
    const std::string stem = file_.place.file.substr(
        0, file_.place.file.size() - lowerExtension(file_.place.file).size());
    for (const char *extension : {".vs", ".vert"})
      if (!vertex_)
        vertex_ = collection_.textIfAny(stem + extension, {});
    if (vertex_)
      vertex_ = withBiasMacros(*vertex_);
    putSoundLast(graph_);
    findTransition();
    addPasses(&header);
    return std::move(graph_);
  }

private:
  Text headerText() const {
    const size_t open = file_.text.find("/*"), close = file_.text.find("*/", open + 2);
    if (open == std::string::npos || close == std::string::npos)
      refuseAt(file_.place, "an ISF shader must start with a comment that holds JSON");
    return {placeAt(open), file_.text.substr(open + 2, close - open - 2)};
  }

  FileLine placeAt(size_t offset) const {
    return {file_.place.file,
            1 + static_cast<unsigned>(llvm::StringRef(file_.text).take_front(offset).count('\n'))};
  }

  // The JSON parser keeps no positions, so a message points at the first use of a string.
  FileLine placeOf(const std::string &text) const {
    const size_t offset = file_.text.find('"' + text + '"');
    return offset == std::string::npos ? file_.place : placeAt(offset);
  }

  std::string nameIn(const Json *entry, const char *key) const {
    std::string name = textOf(memberOf(entry, key));
    if (!isIdentifier(name))
      refuseAt(placeOf(name),
               "a " + std::string(key) + " must be a GLSL name, but is " + inQuotes(name));
    return name;
  }

  // ISF knows a transition by these three inputs, and its host moves the progress.
  void findTransition() {
    const auto progress = std::ranges::find(graph_.parameters, "progress", &Parameter::name);
    graph_.isTransition = progress != graph_.parameters.end() && progress->value.size() == 1 &&
                          std::ranges::count(graph_.inputs, "startImage", &Input::name) &&
                          std::ranges::count(graph_.inputs, "endImage", &Input::name);
    if (graph_.isTransition)
      std::ranges::stable_sort(graph_.inputs, {}, [](const Input &input) {
        return input.name == "startImage" ? 0 : input.name == "endImage" ? 1 : 2;
      });
  }

  // One number or an array. Strings and truth values count too.
  std::vector<double> numbersIn(const Json *input, const std::string &key) {
    const Json *value = memberOf(input, key);
    const std::string subject = "the " + key + " of " + inQuotes(textOf(memberOf(input, "NAME")));
    std::vector<double> numbers;
    for (const Json *element :
         value && value->is_array() ? elementsOf(value) : std::vector{value}) {
      const std::string text = textOf(element);
      if (const std::optional<bool> truth = truthIn(text))
        numbers.push_back(*truth);
      else if (text.empty())
        continue;
      else if (const auto number = typedNumberIn(text, subject, placeOf(text), graph_.warnings))
        numbers.push_back(*number);
    }
    return numbers;
  }

  void addValue(const std::string &name, const IsfType &type, const Json *input) {
    Parameter parameter = {name,
                           textOf(memberOf(input, "LABEL")),
                           type.scalar,
                           numbersIn(input, "DEFAULT"),
                           numbersIn(input, "MIN"),
                           numbersIn(input, "MAX")};
    const std::vector<double> values = numbersIn(input, "VALUES");
    const std::vector<const Json *> labels = elementsOf(memberOf(input, "LABELS"));
    for (size_t index = 0; index < std::min(values.size(), labels.size()); ++index)
      parameter.choices.emplace_back(textOf(labels[index]), values[index]);
    if (parameter.value.empty() && !values.empty())
      parameter.value = {values[0]};
    if (parameter.value.empty() && type.name == "float" && !parameter.minimum.empty() &&
        !parameter.maximum.empty())
      parameter.value = {(parameter.minimum[0] + parameter.maximum[0]) / 2};
    if (type.values == 4 && parameter.value.size() < 4) { // a colour is opaque unless it says
      parameter.value.resize(3);
      parameter.value.push_back(1);
    }
    parameter.value.resize(type.values);
    uniforms_.push_back(addParameter(graph_, std::move(parameter)));
    declarations_ += "uniform " + std::string(type.glsl) + ' ' + name + ";\n";
  }

  void addDeclaredInput(const Json *input) {
    const std::string name = nameIn(input, "NAME"), type = textOf(memberOf(input, "TYPE"));
    if (const auto *known = std::ranges::find(kIsfTypes, type, &IsfType::name);
        known != std::end(kIsfTypes)) {
      addValue(name, *known, input);
    } else if (type == "image") {
      images_[name] = {name, addInput(graph_, {name, kNone, true, true, "generated clouds"},
                                      constantImage("", clouds(256)))};
    } else if (type == "cube") {
      images_[name] = {name, graph_.add(constantImage(name, skyCube(64)))};
      graph_.warnings.push_back(name + " shows a generated sky");
    } else if (type == "audio" ||
               type == "audioFFT") { // silence, with a row for each of two channels
      const double level = type == "audio" ? 0.5 : 0;
      const std::vector<double> most = numbersIn(input, "MAX");
      const auto width =
          static_cast<uint32_t>(most.empty() ? 512 : std::clamp(most[0], 1.0, 16384.0));
      const Input sound = {.name = name,
                           .isOptional = true,
                           .sound = type == "audio" ? Input::Wave : Input::Spectrum};
      images_[name] = {name,
                       addInput(graph_, sound, plainImage("", {level, level, level, 1}, width, 2))};
    } else {
      refuseAt(placeOf(type), inQuotes(type) + " is not a TYPE of input that ISF has");
    }
  }

  void addImport(const std::string &name, const Json *entry) {
    const auto read = [&](const Json *path) {
      return collection_.pixels(besideFile(file_.place.file, textOf(path)), placeOf(textOf(path)));
    };
    if (!isIdentifier(name) || !memberOf(entry, "PATH"))
      refuseAt(placeOf(name), "the imported " + inQuotes(name) + " needs a GLSL name and a PATH");
    std::vector<Pixels> faces;
    for (const Json *path : elementsOf(memberOf(entry, "PATH")))
      faces.push_back(read(path));
    images_[name] = {name, graph_.add(constantImage(
                               name, faces.empty() ? upsideDown(read(memberOf(entry, "PATH")))
                                                   : cubeOf(faces)))};
  }

  struct Target {
    std::string name; // empty if the pass draws to the output
    Index image;
    bool persists;
  };

  // Version 1 lists persistent buffers apart from the passes, by name or with their settings.
  Target addTarget(const Json *header, const Json *pass) {
    const std::string name = textOf(memberOf(pass, "TARGET")).empty() ? "" : nameIn(pass, "TARGET");
    const Json *buffers = memberOf(header, "PERSISTENT_BUFFERS");
    const auto setting = [&](const char *key) {
      return memberOf(pass, key) ? memberOf(pass, key) : memberOf(memberOf(buffers, name), key);
    };
    Resource image = {name.empty() ? "result" : name, outputSize(), std::nullopt, result_};
    for (unsigned axis = 0; axis < 2 && !name.empty(); ++axis)
      if (const std::string text = textOf(setting(axis ? "HEIGHT" : "WIDTH")); !text.empty())
        image.size[axis] = parseIsfSize(text, graph_, placeOf(text));
    if (isTrue(setting("FLOAT")))
      image.format = "rgba32f";
    if (vertex_ || mentions(reachableCode(file_, options_.compile), "discard"))
      image.clear.emplace();
    const bool isListed = memberOf(buffers, name) ||
                          std::ranges::any_of(elementsOf(buffers),
                                              [&](const Json *it) { return textOf(it) == name; });
    return {name, graph_.add(image),
            isListed || isTrue(setting("PERSISTENT")) || isTrue(setting("persistent"))};
  }

  void addPasses(const Json *header) {
    std::vector<const Json *> passes = elementsOf(memberOf(header, "PASSES"));
    if (passes.size() > kMaxIsfPasses)
      refuseAt(placeOf("PASSES"),
               "an ISF shader may have " + std::to_string(kMaxIsfPasses) + " passes at most");
    passes.resize(std::max<size_t>(passes.size(), 1));
    result_ = graph_.add({"result", outputSize(), std::nullopt, firstPicture(graph_)});
    std::vector<Target> targets;
    targets.reserve(passes.size());
    for (const Json *pass : passes)
      targets.push_back(addTarget(header, pass));
    // Until a pass draws it, a target shows the previous frame if it persists, and else nothing.
    for (const Target &target : targets) {
      if (target.name.empty())
        continue;
      if (target.persists || images_[target.name].age == 1)
        images_[target.name] = {.name = target.name, .resource = target.image, .age = 1};
      else
        images_[target.name] = {target.name, graph_.add(plainImage(target.name, {}))};
    }
    for (size_t index = 0; index < targets.size(); ++index) {
      addPass(index, targets[index].image);
      if (!targets[index].name.empty())
        images_[targets[index].name] = {targets[index].name, targets[index].image};
    }
    if (targets.back().name.empty()) { // it has the output's size already
      graph_.outputs = {{"result", targets.back().image, true}};
      return;
    }
    graph_.passes.push_back(gluePass({"show",
                                      {{"source", targets.back().image}},
                                      {},
                                      "result = texture(source, vec2(uv.x, 1 - uv.y));"},
                                     result_));
    graph_.outputs = {{"result", result_}};
  }

  void addPass(size_t index, Index target) {
    Pass pass = {.name = file_.place.file + " (pass " + std::to_string(index) + ')',
                 .options = dialectOptions(options_),
                 .uniforms = uniforms_,
                 .size = sizeOf(target),
                 .isBottomUp = true};
    std::string common =
        kIsfPrologue + declarations_ + "const int PASSINDEX = " + std::to_string(index) + ";\n";
    for (const auto &[name, binding] : images_) {
      const bool isCube = graph_.resources[binding.resource].type == ImageType::Cube;
      common += (isCube ? "uniform samplerCube " : "uniform sampler2D ") + name + ";\n";
      common += "uniform vec2 _" + name + "_imgSize;\n";
      common += "uniform vec4 _" + name + "_imgRect;\n";
      common += "const bool _" + name + "_flip = false;\n";
      pass.bindings.push_back(binding);
      pass.uniforms.push_back(sizeUniform('_' + name + "_imgSize", binding.resource));
      pass.uniforms.push_back(
          {'_' + name + "_imgRect", {0, 0, widthOf(binding.resource), heightOf(binding.resource)}});
    }
    pass.bindings.push_back(outputBinding(target));
    pass.uniforms.push_back(sizeUniform("RENDERSIZE", target));

    std::vector<ShaderText> stages;
    if (vertex_) {
      stages.emplace_back(vertex_->place.file, Stage::Vertex)
          .declare(common + kIsfVertexPrologue)
          .add(*vertex_);
      pass.bindings.push_back(quadBinding(graph_, "isf_position", Role::Position));
    }
    stages.emplace_back(file_.place.file, Stage::Fragment)
        .declare(common + (vertex_ ? "varying vec2 isf_FragNormCoord;\n"
                                   : "#define isf_FragNormCoord (gl_FragCoord.xy / RENDERSIZE)\n"))
        .add(file_);
    chooseVersion(pass, stages, {"120", "330 compatibility", "460 compatibility"});
    graph_.passes.push_back(std::move(pass));
  }

  const Text file_;
  const LoadOptions &options_;
  const Collection &collection_;
  std::optional<Text> vertex_;
  Graph graph_;
  Index result_ = kNone;
  std::string declarations_;
  std::vector<Uniform> uniforms_;
  std::map<std::string, Binding> images_; // what each name shows to the next pass
};

} // namespace

Graph loadIsf(const std::vector<Text> &files, const LoadOptions &options, Collection &collection) {
  return IsfLoader(files[0], options, collection).load();
}

} // namespace glslcl::effect
