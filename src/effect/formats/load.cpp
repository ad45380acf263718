// Tells the formats apart, and calls the right loader.
#include "effect/expression.h"
#include "effect/formats/loaders.h"
#include "effect/formats/shader_text.h"
#include "effect/graph.h"

#include <algorithm>

namespace glslcl::effect {
namespace {

struct Loader {
  std::string_view noun;
  Graph (*load)(const std::vector<Text> &, const LoadOptions &, Collection &);
  size_t mostFiles;
  bool takesPlanes = false; // it reads them itself, and needs no conversion to RGB before it
};

// From Dialect::Glsl on, in the order of Dialect.
constexpr Loader kLoaders[] = {
    {"plain GLSL", loadPlain, 2},           {"a Shadertoy", loadShadertoy, 1},
    {"a transition", loadTransition, 1},    {"an mpv shader", loadMpv, SIZE_MAX, true},
    {"a libretro shader", loadLibretro, 1}, {"an ISF shader", loadIsf, 1}};

constexpr std::pair<std::string_view, Dialect> kDialectExtensions[] = {
    {".hook", Dialect::Mpv},       {".glslp", Dialect::Libretro}, {".slangp", Dialect::Libretro},
    {".slang", Dialect::Libretro}, {".isf", Dialect::Isf},        {".json", Dialect::Shadertoy}};

bool hasMpvMarker(const Text &text) {
  return std::ranges::any_of(linesOf(text), [](const Line &line) {
    const std::string_view start = line.text.ltrim();
    return start.starts_with("//!HOOK") || start.starts_with("//!TEXTURE");
  });
}

// The first block comment holds a JSON object.
bool hasIsfMarker(const Text &text, const std::string &code) {
  const size_t comment = text.text.find("/*");
  return comment < code.find_first_not_of(" \t\n") &&
         std::string_view(llvm::StringRef(text.text).substr(comment + 2).ltrim()).starts_with('{');
}

Dialect dialectOf(const Text &text, const CompileOptions &options) {
  if (isSpirv(text.text))
    return Dialect::Glsl;
  for (const auto &[extension, dialect] : kDialectExtensions)
    if (lowerExtension(text.place.file) == extension)
      return dialect;
  const std::string code = withoutComments(text.text);
  if (hasMpvMarker(text))
    return Dialect::Mpv;
  if (hasIsfMarker(text, code))
    return Dialect::Isf;
  if (!mentions(code, "main") && (mentions(code, "mainImage") || mentions(code, "transition")) &&
      (!mentions(code, "include") ||
       (options.includer && !mentions(reachableCode(text, options), "main"))))
    return mentions(code, "mainImage") ? Dialect::Shadertoy : Dialect::GlTransitions;
  const bool hasBothStages = mentions(code, "VERTEX") && mentions(code, "gl_Position") &&
                             (mentions(code, "FRAGMENT") || mentions(code, "VertexCoord"));
  const bool isSlang = code.find("#pragma stage") != std::string::npos;
  return hasBothStages || isSlang ? Dialect::Libretro : Dialect::Glsl;
}

// A name that is no file may be a list as mpv's --glsl-shaders takes it, with ';' on Windows.
std::vector<Text> namedFiles(const std::vector<std::string> &paths, Collection &collection) {
  std::vector<Text> files;
  for (const std::string &path : paths) {
    const std::vector<llvm::StringRef> list = wordsOf(path, ":;");
    if (std::optional<Text> file =
            list.size() > 1 ? collection.namedIfAny(path) : collection.named(path))
      files.push_back(std::move(*file));
    else
      for (const llvm::StringRef name : list)
        files.push_back(collection.named(name.str()));
  }
  return files;
}

} // namespace

Uniform addParameter(Graph &graph, Parameter parameter) {
  graph.parameters.push_back(std::move(parameter));
  return {graph.parameters.back().name, valuesOfParameter(graph, graph.parameters.size() - 1)};
}

Uniform addClockParameter(Graph &graph, std::string name, Term::Op term) {
  return addParameter(graph, {.name = std::move(name),
                              .scalar = term == Term::Frame ? ScalarType::Int : ScalarType::Float,
                              .value = {0},
                              .follows = term});
}

void addOwnUniforms(Graph &graph, Pass &pass, const ProgramInfo &program) {
  for (size_t index = 0; index < program.uniforms.size(); ++index)
    if (const VariableInfo &uniform = program.uniforms[index];
        !std::ranges::count(pass.uniforms, uniform.name, &Uniform::name))
      pass.uniforms.push_back(addParameter(
          graph,
          {.name = uniform.name, .scalar = uniform.scalar, .value = program.initialValues[index]}));
}

Index addInput(Graph &graph, Input input, Resource resource) {
  resource.name = input.name;
  input.resource = graph.add(std::move(resource));
  return graph.inputs.emplace_back(std::move(input)).resource;
}

Dialect detectDialect(std::string_view path, std::string_view text) {
  return dialectOf(normalizedText(std::string(path), text), {});
}

Graph load(const std::vector<std::string> &paths, const LoadOptions &given) {
  if (paths.empty())
    refuse("an effect needs at least one file");
  if (static_cast<size_t>(given.dialect) > std::size(kLoaders))
    refuse("that is not a dialect");
  const auto collection = std::make_shared<Collection>(given);
  LoadOptions options = given;
  options.compile.includer = collection->includer(given.compile.includer);
  const std::vector<Text> files = namedFiles(paths, *collection);
  const std::string &name = files.back().place.file;

  const auto dialectOfFile = [&](const Text &file) {
    return given.dialect == Dialect::Detect ? dialectOf(file, options.compile) : given.dialect;
  };
  const Dialect dialect = dialectOfFile(files.back());
  const Loader &loader = kLoaders[static_cast<size_t>(dialect) - 1];
  if (files.size() > loader.mostFiles ||
      std::any_of(files.begin(), files.end() - 1,
                  [&](const Text &file) { return dialectOfFile(file) != dialect; }))
    refuse(inQuotes(name) + " is " + std::string(loader.noun) +
           ", and makes no single effect with " + inQuotes(files[0].place.file) +
           "; chain them instead");

  Graph graph = loader.load(files, options, *collection);
  graph.name = name;
  graph.dialect = dialect;
  if (!options.planes || loader.takesPlanes || firstPicture(graph) == kNone)
    return graph;
  return feedPlanes(std::move(graph), 0, *options.planes);
}

} // namespace glslcl::effect
