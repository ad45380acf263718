// Tells the formats apart, and calls the right loader.
#include "effect/expression.h"
#include "effect/formats/loaders.h"

#include <algorithm>

namespace glslcl::effect {
namespace {

struct Loader {
  std::string_view noun;
  Graph (*load)(const std::vector<Text> &, const LoadOptions &);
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

Dialect dialectOf(const Text &text) {
  for (const auto &[extension, dialect] : kDialectExtensions)
    if (lowerExtension(text.place.file) == extension)
      return dialect;
  const std::string code = withoutComments(text.text);
  if (hasMpvMarker(text))
    return Dialect::Mpv;
  if (hasIsfMarker(text, code))
    return Dialect::Isf;
  if (!mentions(code, "main") && code.find("#include") == std::string::npos)
    return mentions(code, "mainImage")    ? Dialect::Shadertoy
           : mentions(code, "transition") ? Dialect::GlTransitions
                                          : Dialect::Glsl;
  const bool hasBothStages = mentions(code, "VERTEX") && mentions(code, "gl_Position") &&
                             (mentions(code, "FRAGMENT") || mentions(code, "VertexCoord"));
  const bool isSlang = code.find("#pragma stage") != std::string::npos;
  return hasBothStages || isSlang ? Dialect::Libretro : Dialect::Glsl;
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

Index addInput(Graph &graph, Input input, Resource resource) {
  resource.name = input.name;
  input.resource = graph.add(std::move(resource));
  return graph.inputs.emplace_back(std::move(input)).resource;
}

Dialect detectDialect(std::string_view path, std::string_view text) {
  return dialectOf(normalizedText(std::string(path), text));
}

Graph load(const std::vector<std::string> &paths, const LoadOptions &options) {
  if (paths.empty())
    refuse("an effect needs at least one file");
  if (static_cast<size_t>(options.dialect) > std::size(kLoaders))
    refuse("that is not a dialect");
  std::vector<Text> files;
  files.reserve(paths.size());
  for (const std::string &path : paths)
    files.push_back(readText(options.files, path, {}));
  const bool detects = options.dialect == Dialect::Detect;
  const Dialect dialect = detects ? dialectOf(files.back()) : options.dialect;
  const Loader &loader = kLoaders[static_cast<size_t>(dialect) - 1];
  if (files.size() > loader.mostFiles ||
      (detects &&
       std::ranges::any_of(files, [&](const Text &file) { return dialectOf(file) != dialect; })))
    refuse(inQuotes(paths.back()) + " is " + std::string(loader.noun) +
           ", and makes no single effect with " + inQuotes(paths[0]) + "; chain them instead");

  Graph graph = loader.load(files, options);
  graph.name = paths.back();
  if (!options.planes || loader.takesPlanes || graph.inputs.empty())
    return graph;
  return feedPlanes(std::move(graph), 0, *options.planes);
}

} // namespace glslcl::effect
