// Splits a libretro shader into its two stages, and reads its pragmas.
#include "effect/formats/retro.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace glslcl::effect::retro {
namespace {

constexpr size_t kMaxIncludeDepth = 32, kMaxShaderBytes = 16 << 20;

// Shaders ask for these before they declare the newer uniforms.
constexpr const char *kSlangFeatures =
    "#define _HAS_ORIGINALASPECT_UNIFORMS\n#define _HAS_FRAMETIME_UNIFORMS\n";

// Vulkan's names: R16G16_SFLOAT is rg16f.
std::optional<Format> formatNamed(llvm::StringRef name) {
  const auto [channels, encoding] = name.split('_');
  if (channels == "A2B10G10R10")
    return encoding == "UINT_PACK32" ? "rgb10_a2ui" : "rgb10_a2";
  if (name == "R8G8B8A8_SRGB")
    return kSrgbTarget;
  std::string stem;
  llvm::copy_if(channels.lower(), std::back_inserter(stem), llvm::isAlpha);
  stem += channels.substr(1).take_while(llvm::isDigit);
  constexpr std::pair<llvm::StringRef, const char *> kSuffixes[] = {
      {"UNORM", ""}, {"SFLOAT", "f"}, {"UINT", "ui"}, {"SINT", "i"}};
  for (const auto &[known, suffix] : kSuffixes)
    if (known == encoding)
      return Format::find(stem + suffix);
  return std::nullopt;
}

// `NAME "Label" DEFAULT MINIMUM MAXIMUM [STEP]`. RetroArch passes over one that lacks its numbers.
void readParameter(llvm::StringRef text, const FileLine &place, Shader &shader) {
  const auto [key, rest] = text.split('"');
  const auto [label, numbers] = rest.split('"');
  const std::string name = key.trim().str();
  // Where blanks separate the numbers, a comma within one is a decimal comma.
  std::vector<llvm::StringRef> words = wordsOf(numbers.split("//").first.split("/*").first);
  if (words.size() == 1 && words[0].count(',') > 1)
    words = wordsOf(words[0], ",");
  std::vector<double> values;
  for (const llvm::StringRef word : llvm::ArrayRef<llvm::StringRef>(words).take_front(3)) {
    const std::optional<double> value =
        typedNumberIn(word.rtrim(','), "the parameter " + inQuotes(name), place, shader.warnings);
    if (!value)
      break;
    values.push_back(*value);
  }
  if (values.empty() || name.empty())
    return;
  Parameter &parameter = shader.parameters.emplace_back(
      Parameter{name, label.trim().str(), ScalarType::Float, {values[0]}});
  if (values.size() >= 3) {
    parameter.minimum = {values[1]};
    parameter.maximum = {values[2]};
  }
}

// RetroArch handles #include and its pragmas line by line, before any #if is decided.
class SlangSplitter {
public:
  SlangSplitter(Shader &shader, const Collection &collection)
      : shader_(shader), collection_(collection) {}

  void split(const Text &file) {
    if (llvm::is_contained(open_, file.place.file))
      return; // its include guard would make it empty
    if (open_.size() == kMaxIncludeDepth || (bytes_ += file.text.size() + 1024) > kMaxShaderBytes)
      refuseAt({file.place.file}, "the shader includes too much");
    open_.push_back(file.place.file);
    Text run = {file.place};
    bool hasIncluded = false;
    const auto endRun = [&](const Line &line) {
      emit(std::exchange(run, {{line.place.file, line.place.line + 1}}));
    };
    for (const Line &line : linesOf(file)) {
      const std::optional<llvm::StringRef> pragma = directiveOn(line.text, "pragma");
      const std::vector<llvm::StringRef> words = wordsOf(pragma.value_or(""));
      const bool isOptional = words.size() > 1 && words[0] == "include_optional";
      if (const auto path = isOptional ? pragma : directiveOn(line.text, "include")) {
        endRun(line);
        include(*path, isOptional, line.place);
        hasIncluded = true;
      } else if (words.size() > 1 && words[0] == "stage") {
        endRun(line);
        if (words[1] != "vertex" && words[1] != "fragment")
          refuseAt(line.place, "a stage is vertex or fragment, not " + inQuotes(words[1]));
        stage_ = words[1] == "fragment";
        seen_[*stage_] = true;
      } else {
        if (!(words.size() > 1 && readPragma(words, *pragma, line.place)) &&
            !directiveOn(line.text, "version"))
          run.text += line.text;
        run.text += '\n';
        // A #line in a dead branch has no effect, so the numbering starts again after each branch.
        if (hasIncluded && (directiveOn(line.text, "else") || directiveOn(line.text, "endif")) &&
            !line.text.contains("/*"))
          endRun(line);
      }
    }
    emit(run);
    open_.pop_back();
  }

  bool hasBothStages() const { return seen_[0] && seen_[1]; }

private:
  void emit(const Text &run) {
    for (unsigned stage = 0; stage < 2; ++stage)
      if (stage_.value_or(stage) == stage)
        shader_.stages[stage].addVerbatim(run);
  }

  void include(llvm::StringRef argument, bool isOptional, const FileLine &place) {
    if (argument.count('"') < 2)
      refuseAt(place, "#include needs a file name in double quotes");
    const std::string path = besideFile(place.file, argument.split('"').second.split('"').first);
    if (const std::optional<Text> file =
            isOptional ? collection_.textIfAny(path, place) : collection_.text(path, place))
      split(*file);
  }

  // Returns whether it is one of RetroArch's.
  bool readPragma(const std::vector<llvm::StringRef> &words, llvm::StringRef pragma,
                  const FileLine &place) {
    if (words[0] == "parameter")
      readParameter(pragma.substr(words[0].size()), place, shader_);
    else if (words[0] == "name")
      shader_.alias = words[1].str();
    else if (words[0] != "format")
      return false;
    else if (!(shader_.format = formatNamed(words[1])))
      refuseAt(place, inQuotes(words[1]) + " is not a format, as R16G16B16A16_SFLOAT is");
    return true;
  }

  Shader &shader_;
  const Collection &collection_;
  std::vector<std::string> open_;
  std::optional<unsigned> stage_; // none before the first #pragma stage: both get those lines
  std::array<bool, 2> seen_ = {};
  size_t bytes_ = 0;
};

} // namespace

Shader parseShader(const Text &file, const Collection &collection, const std::string &prologue) {
  const std::string &path = file.place.file;
  Shader shader = {lowerExtension(path) == ".slang" ||
                       file.text.find("#pragma stage") != std::string::npos,
                   {{path, Stage::Vertex}, {path, Stage::Fragment}}};
  if (shader.isSlang) {
    SlangSplitter splitter(shader, collection);
    for (ShaderText &stage : shader.stages)
      stage.declare(kSlangFeatures);
    splitter.split(file);
    if (!splitter.hasBothStages())
      refuseAt({path}, "a .slang shader needs '#pragma stage vertex' and '#pragma stage fragment'");
    return shader;
  }
  Text code = {file.place};
  for (const Line &line : linesOf(file)) {
    llvm::StringRef pragma = directiveOn(line.text, "pragma").value_or("");
    if (pragma.consume_front("parameter"))
      readParameter(pragma, line.place, shader);
    else
      code.text += line.text;
    code.text += '\n';
  }
  shader.stages[0].declare("#define VERTEX\n#define PARAMETER_UNIFORM\n" + prologue).add(code);
  shader.stages[1].declare("#define FRAGMENT\n#define PARAMETER_UNIFORM\n" + prologue).add(code);
  return shader;
}

bool coversTarget(const Pass &pass) {
  std::string vertex = preprocessed(pass.sources[0], pass.options);
  std::erase_if(vertex, llvm::isSpace);
  const llvm::StringRef text = vertex;
  const size_t plainUses = text.count("gl_Position=MVPMatrix*VertexCoord;") +
                           text.count("gl_Position=global.MVP*Position;");
  return plainUses == 1 && text.count("gl_Position") == 1 &&
         !mentions(preprocessed(pass.sources[1], pass.options), "discard");
}

} // namespace glslcl::effect::retro
