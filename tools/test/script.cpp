// Splits a .shader_test file into its sections, and reads its requirements and vertex data.
#include "script.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace glslcl::shader_test {
namespace {

constexpr std::string_view kPassthrough = R"(#if __VERSION__ >= 130
in vec4 piglit_vertex;
#else
attribute vec4 piglit_vertex;
#endif
void main() { gl_Position = piglit_vertex; }
)";

constexpr std::string_view kFixedVertexStage = R"(#version 110
void main() {
  gl_Position = gl_Vertex;
  gl_FrontColor = gl_Color;
  gl_TexCoord[0] = gl_MultiTexCoord0;
}
)";

constexpr std::pair<std::string_view, Stage> kShaderSections[] = {
    {"vertex shader", Stage::Vertex},
    {"fragment shader", Stage::Fragment},
    {"compute shader", Stage::Compute},
    {"library", Stage::Fragment}}; // the stage that has the most built-in functions

struct Section {
  std::string name;
  Command heading;
  std::vector<Command> lines;
};

// A whole line is one name, so that it needs no quotes.
std::vector<Command> fileNames(const Section &section) {
  std::vector<Command> names;
  for (const auto &[line, text] : section.lines)
    if (const size_t first = text.find_first_not_of(" \t\"");
        first != text.npos && text[first] != '#')
      names.push_back({line, text.substr(first, text.find_last_not_of(" \t\"") + 1 - first)});
  return names;
}

std::vector<Section> splitSections(std::string_view text) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    throw Failure("the file is UTF-16; save it as UTF-8");
  if (text.starts_with("\xef\xbb\xbf"))
    text.remove_prefix(3);
  std::vector<Section> sections;
  for (unsigned number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
    const size_t end = line.find_first_not_of("abcdefghijklmnopqrstuvwxyz ", 1);
    if (line.starts_with('[') && end != line.npos && end > 3 && line[end] == ']')
      sections.push_back({std::string(line.substr(1, end - 1)), {number, std::string(line)}});
    else if (!sections.empty())
      sections.back().lines.push_back({number, std::string(line)});
  }
  return sections;
}

class ScriptParser {
public:
  ScriptParser(std::string name, CompileOptions options)
      : script_{.name = std::move(name), .options = std::move(options)} {}

  void read(const Section &section) {
    if (section.name == "require")
      eachLine(section, &ScriptParser::require);
    else if (section.name == "vertex data")
      eachLine(section, &ScriptParser::vertexLine);
    else if (section.name.ends_with("shader specializations"))
      eachLine(section, &ScriptParser::specialize);
    else if (section.name == "test")
      addCommands(section);
    else if (section.name == "effect")
      addEffect(section);
    else
      addShader(section);
  }

  Script finish() {
    if (script_.sources.empty() && script_.effect.empty() && script_.needsDevice())
      throw Failure("there is no shader section");
    // A library runs inside a shader that needs a storage block.
    if (script_.isLibrary)
      version_ = isEs_ ? "320 es" : isCompatibility_ ? "460 compatibility" : "460";
    for (const std::string &extension : extensions_)
      if (std::ranges::any_of(script_.sources,
                              [&](const Source &source) {
                                return source.text.find(extension) != std::string::npos;
                              }) &&
          !compilerHas(extension))
        throw Skip(extension + " is not supported");
    // Without a draw, a lone fragment shader is a test of linking.
    script_.hasFixedVertexStage =
        script_.sources.size() == 1 && script_.sources[0].stage == Stage::Fragment &&
        std::ranges::any_of(script_.commands,
                            [](const Command &line) { return Words(line.text).accept("draw"); });
    const bool isVulkan = script_.options.environment == Environment::Vulkan;
    if (script_.hasFixedVertexStage)
      addVertexStage(isVulkan ? kPassthrough : kFixedVertexStage);
    return std::move(script_);
  }

private:
  void eachLine(const Section &section, void (ScriptParser::*reader)(Words &)) {
    for (const Command &line : section.lines) {
      try {
        if (Words words(line.text); !words.empty())
          (this->*reader)(words);
      } catch (const Failure &failure) {
        throw Failure(script_.errorAt(line, failure.what()));
      }
    }
  }

  void addCommands(const Section &section) {
    for (const Command &line : section.lines)
      if (Words words(line.text); !words.empty())
        (words.accept("probe ir") ? script_.irProbes : script_.commands).push_back(line);
  }

  void addEffect(const Section &section) {
    for (const Command &name : fileNames(section))
      script_.effect.push_back(script_.pathOf(name.text));
  }

  void addVertexStage(std::string_view text) {
    script_.sources.push_back({"<built-in vertex shader>", std::string(text), Stage::Vertex});
  }

  // Empty lines take the place of the rest of the file, so that messages give the file's lines.
  Source shaderIn(const Section &section) const {
    Source source = {script_.name, std::string(section.heading.line, '\n')};
    for (const Command &line : section.lines)
      source.text += line.text + "\n";
    return source;
  }

  Source shaderNamedIn(const Section &section) const {
    const std::vector<Command> names = fileNames(section);
    if (names.size() != 1)
      throw Failure(script_.errorAt(section.heading, "this section must name one file"));
    const Includer &find = script_.options.includer;
    std::optional<Source> source = find ? find({names[0].text, script_.name}) : std::nullopt;
    if (!source)
      throw Failure(script_.errorAt(names[0], "there is no such file beside the test, or in the "
                                              "folders of -I"));
    return *std::move(source);
  }

  void addShader(const Section &section) {
    if (section.name == "vertex shader passthrough")
      return addVertexStage(kPassthrough);
    for (const auto &[name, stage] : kShaderSections) {
      if (section.name != name && section.name != std::string(name) + " file")
        continue;
      script_.sources.push_back(section.name == name ? shaderIn(section) : shaderNamedIn(section));
      script_.sources.back().stage = stage;
      script_.isLibrary |= name == "library";
      return;
    }
    for (const char *feature : {"geometry", "tessellation", "program", "spirv"})
      if (section.name.find(feature) != std::string::npos)
        throw Skip("[" + section.name + "] is not supported");
    throw Failure(script_.errorAt(section.heading, "this is not a known section"));
  }

  bool compilerHas(const std::string &extension) const {
    CompileOptions options = script_.options;
    options.output = Output::Preprocessed;
    const Source probe = {"probe", "#extension " + extension + " : require\n", Stage::Fragment};
    return std::ranges::any_of(std::array<std::string, 3>{version_, "460", "320 es"},
                               [&](const std::string &version) {
                                 options.defaultVersion = version;
                                 return compile({probe}, options).succeeded;
                               });
  }

  void requireVersion(Words &words, bool ofLanguage) {
    const bool es = words.accept("ES");
    isEs_ |= es;
    isCompatibility_ |= words.accept("COMPAT");
    words.accept("CORE");
    const std::string relation = words.word();
    const double wanted = std::round(100 * words.number()), ours = es ? 320 : 460;
    if (relation != ">=" && relation != "==" && relation != ">")
      throw Skip("the test is for older versions only");
    if (!(wanted >= 0 && wanted <= ours))
      throw Skip("the test is for a newer version");
    if (ofLanguage)
      version_ = std::to_string(static_cast<int>(wanted)) + (es && wanted >= 300 ? " es"
                                                             : isCompatibility_ && wanted >= 150
                                                                 ? " compatibility"
                                                                 : "");
  }

  // As in piglit, other lines are ignored; so are the limits, which ours exceed.
  void require(Words &words) {
    const std::string first = words.word();
    if (first == "GL" || first == "GLSL") {
      requireVersion(words, first == "GLSL");
    } else if (first == "SIZE") {
      script_.width = words.natural();
      script_.height = words.natural();
    } else if (first == "VULKAN") {
      script_.options.environment = Environment::Vulkan;
    } else if (first == "SPIRV" && words.accept("ONLY")) {
      throw Skip("SPIR-V assembly is not supported");
    } else if (first.starts_with("!GL_") && compilerHas(first.substr(1))) {
      throw Skip("the test is for compilers without " + first.substr(1));
    } else if (first.starts_with("GL_") && !first.starts_with("GL_MAX_")) {
      extensions_.push_back(first);
    }
  }

  void specialize(Words &words) {
    const ScalarType type = parseValueType(words.word()).scalar;
    const unsigned id = words.natural();
    script_.options.specialization[id] = words.number(type);
  }

  // name/TYPE/COUNT, or name/TYPE/GLSL_TYPE with an optional /COLUMN of a matrix.
  static VertexColumn columnFrom(std::string heading) {
    std::ranges::replace(heading, '/', ' ');
    Words parts(heading);
    VertexColumn column = {parts.word()};
    using enum ScalarType;
    column.scalar = parts.choice<ScalarType>({{"float", Float},
                                              {"double", Double},
                                              {"int", Int},
                                              {"short", Int},
                                              {"byte", Int},
                                              {"uint", Uint},
                                              {"ushort", Uint},
                                              {"ubyte", Uint},
                                              {"unorm8", Uint8},
                                              {"snorm8", Int8},
                                              {"unorm16", Uint16},
                                              {"snorm16", Int16},
                                              {"int64_t", Int64},
                                              {"uint64_t", Uint64}});
    const std::string shape = parts.word();
    const bool isCount = shape.size() == 1 && shape[0] >= '1' && shape[0] <= '4';
    column.components = isCount ? shape[0] - '0' : parseValueType(shape).rows;
    column.matrixColumn = parts.empty() ? 0 : parts.natural();
    return column;
  }

  void vertexLine(Words &words) {
    if (script_.vertexData.empty()) {
      while (!words.empty())
        script_.vertexData.push_back(columnFrom(words.word()));
      return;
    }
    for (VertexColumn &column : script_.vertexData)
      for (unsigned component = 0; component < column.components; ++component)
        column.values.push_back(words.exact(column.scalar));
  }

  Script script_;
  std::string &version_ = script_.options.defaultVersion;
  bool isEs_ = false, isCompatibility_ = false;
  std::vector<std::string> extensions_;
};

} // namespace

std::string Script::pathOf(const std::string &file) const {
  return (std::filesystem::path(name).parent_path() / file).generic_string();
}

std::string Script::errorAt(const Command &line, const std::string &message) const {
  return name + ':' + std::to_string(line.line) + ": error: " + message + "\n    " +
         line.text.substr(line.text.find_first_not_of(" \t"));
}

Script parseScript(const std::string &name, std::string_view text, const CompileOptions &options) {
  ScriptParser parser(name, options);
  for (const Section &section : splitSections(text))
    parser.read(section);
  return parser.finish();
}

} // namespace glslcl::shader_test
