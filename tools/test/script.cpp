// Splits a .shader_test file into its sections, and reads its requirements and vertex data.
#include "script.h"

#include <algorithm>
#include <cmath>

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

struct Section {
  std::string name;
  std::vector<Command> lines;
};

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
      sections.push_back({std::string(line.substr(1, end - 1))});
    else if (!sections.empty())
      sections.back().lines.push_back({number, std::string(line)});
  }
  return sections;
}

class ScriptParser {
public:
  explicit ScriptParser(std::string name) : name_(std::move(name)) {}

  void read(const Section &section) {
    if (section.name == "require")
      eachLine(section, &ScriptParser::require);
    else if (section.name == "vertex data")
      eachLine(section, &ScriptParser::vertexLine);
    else if (section.name.ends_with("shader specializations"))
      eachLine(section, &ScriptParser::specialize);
    else if (section.name == "test")
      std::ranges::copy_if(section.lines, std::back_inserter(script_.commands),
                           [](const Command &line) { return !Words(line.text).empty(); });
    else
      addShader(section);
  }

  Script finish() {
    if (script_.sources.empty())
      throw Failure("there is no shader section");
    for (Source &source : script_.sources)
      if (source.text.find("#version ") == std::string::npos)
        source.text.insert(0, "#version " + version_ + "\n");
    for (const std::string &extension : extensions_)
      if (std::ranges::any_of(script_.sources,
                              [&](const Source &source) {
                                return source.text.find(extension) != std::string::npos;
                              }) &&
          !compilerHas(extension))
        throw Skip(extension + " is not supported");
    // Without a draw, a lone fragment shader is a test of linking.
    script_.hasFixedVertexStage =
        std::ranges::all_of(script_.sources,
                            [](const Source &source) { return source.stage == Stage::Fragment; }) &&
        std::ranges::any_of(script_.commands,
                            [](const Command &line) { return Words(line.text).accept("draw"); });
    if (script_.hasFixedVertexStage)
      addSource("fixed-function vertex stage", std::string(kFixedVertexStage), Stage::Vertex);
    return std::move(script_);
  }

private:
  void eachLine(const Section &section, void (ScriptParser::*reader)(Words &)) {
    for (const Command &line : section.lines) {
      try {
        if (Words words(line.text); !words.empty())
          (this->*reader)(words);
      } catch (const Failure &failure) {
        throw Failure("line " + std::to_string(line.line) + ": " + failure.what());
      }
    }
  }

  void addSource(const std::string &section, std::string text, Stage stage) {
    script_.sources.push_back({name_ + "[" + section + "]", std::move(text), stage});
  }

  void addShader(const Section &section) {
    if (section.name == "vertex shader passthrough")
      return addSource(section.name, std::string(kPassthrough), Stage::Vertex);
    std::string text;
    for (const Command &line : section.lines)
      text += line.text + "\n";
    for (const auto &[name, stage] : {std::pair{"vertex shader", Stage::Vertex},
                                      {"fragment shader", Stage::Fragment},
                                      {"compute shader", Stage::Compute}})
      if (section.name == name)
        return addSource(name, text, stage);
    for (const char *feature : {"geometry", "tessellation", "program", "spirv"})
      if (section.name.find(feature) != std::string::npos)
        throw Skip("[" + section.name + "] is not supported");
    throw Failure("[" + section.name + "] is not a known section");
  }

  bool compilerHas(const std::string &extension) const {
    CompileOptions options = script_.options;
    options.output = Output::Preprocessed;
    const std::string request = "\n#extension " + extension + " : require\n";
    return std::ranges::any_of(
        std::array<std::string, 3>{version_, "460", "320 es"}, [&](const std::string &version) {
          const Source probe = {"probe", "#version " + version + request, Stage::Fragment};
          return compile({probe}, options).succeeded;
        });
  }

  void requireVersion(Words &words, bool ofLanguage) {
    const bool es = words.accept("ES");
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
      throw Skip("SPIR-V is not supported");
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

  std::string name_, version_ = "110";
  bool isCompatibility_ = false;
  std::vector<std::string> extensions_;
  Script script_;
};

} // namespace

Script parseScript(const std::string &name, std::string_view text) {
  ScriptParser parser(name);
  for (const Section &section : splitSections(text))
    parser.read(section);
  return parser.finish();
}

} // namespace glslcl::shader_test
