#include "effects.h"

#include "common/command.h"
#include "single_pass.h"

#include <glslcl/effect.hpp>

#include <algorithm>
#include <filesystem>

namespace glslcl::driver {
namespace {

constexpr size_t kMostEffectBytes = 128 << 20;

// glslcl has no picture decoders, and a kernel could not carry a picture anyway.
effect::Files filesOf(const std::vector<Source> &sources) {
  const auto read = [&sources](const std::string &path) -> std::optional<std::string> {
    if (const auto given = std::ranges::find(sources, path, &Source::name); given != sources.end())
      return given->text;
    std::error_code ignored;
    if (!std::filesystem::exists(path, ignored))
      return std::nullopt;
    return tools::readInput(path, kMostEffectBytes);
  };
  const auto decode = [](std::string_view) -> effect::Pixels {
    throw std::runtime_error("the effect has pictures of its own, which a kernel cannot carry");
  };
  // As with glslc, a source may name any file, so none is placed on the disk and confined.
  return {read, decode, [](const std::string &) { return std::nullopt; }};
}

} // namespace

bool isEffect(const std::vector<Source> &sources, const CompileOptions &options) {
  const Source &last = sources.back();
  if (options.host.abi == Abi::Default || options.output != Output::OpenClC ||
      last.language != Language::Glsl)
    return false;
  // With plain arguments a plain shader may do more than an effect can, such as fill buffers.
  return options.host.abi != Abi::Plain ||
         effect::detectDialect(last.name, last.text) != effect::Dialect::Glsl;
}

CompileResult compileEffect(const std::vector<Source> &sources, const CompileOptions &options,
                            double framesPerSecond) {
  std::vector<std::string> paths(sources.size());
  std::ranges::transform(sources, paths.begin(), &Source::name);
  try {
    const effect::Graph graph = effect::load(
        paths, {.files = filesOf(sources), .compile = options, .stage = sources.back().stage});
    const SinglePass pass = singlePassOf(graph, options, framesPerSecond);
    CompileResult result = compile(pass.sources, pass.options);
    const Severity severity = options.warningsAsErrors ? Severity::Error : Severity::Warning;
    for (const std::string &message : pass.warnings) {
      if (options.suppressWarnings)
        break;
      result.succeeded &= severity != Severity::Error;
      result.diagnostics.push_back(
          {severity, graph.name, 0, 0, message,
           graph.name + (severity == Severity::Error ? ": error: " : ": warning: ") + message +
               '\n'});
    }
    return result;
  } catch (const Error &error) {
    if (error.diagnostics().empty())
      throw;
    return {.diagnostics = error.diagnostics()};
  }
}

} // namespace glslcl::driver
