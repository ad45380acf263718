#include "ir_probes.h"

#include "common/command.h"

#include <algorithm>

namespace glslcl::shader_test {
namespace {

constexpr size_t kMostIrBytes = 128 << 20;

bool namesIr(const std::string &path) { return path.ends_with(".ir") || path.ends_with(".IR"); }

std::string irOf(const std::vector<Source> &sources, const CompileOptions &options) {
  CompileResult result = compile(sources, options);
  if (!result.succeeded)
    throw Failure("there is no IR to compare:\n" + result.messages());
  return std::move(result.output);
}

std::string firstDifference(const std::string &expected, const std::string &observed) {
  const size_t same = std::ranges::mismatch(expected, observed).in1 - expected.begin();
  const size_t start = expected.substr(0, same).rfind('\n') + 1;
  const auto lineOf = [&](const std::string &text) {
    return start == text.size() ? "(the end)" : text.substr(start, text.find('\n', start) - start);
  };
  return "line " + std::to_string(1 + std::count(expected.data(), expected.data() + start, '\n')) +
         "\n  expected: " + lineOf(expected) + "\n  observed: " + lineOf(observed);
}

void compareWithGolden(const std::string &ir, const std::string &path, ExpectedFiles &files) {
  if (!namesIr(path))
    throw Failure("the name of a golden file must end in .ir");
  const bool exists = std::filesystem::exists(path);
  std::string golden = exists ? tools::readText(path, kMostIrBytes) : "";
  std::erase(golden, '\r');
  if (golden == ir)
    return files.keep(path);
  if (files.takeUpdate(path))
    return tools::writeOutput(path, ir);
  const std::string result = files.stemForResults(path) + ".actual.ir";
  tools::writeOutput(result, ir);
  throw Failure((exists ? "the IR differs from '" + path + "' at " + firstDifference(golden, ir)
                        : "'" + path + "' does not exist") +
                "\n  the result is in '" + result + "'" + files.advice());
}

// probe ir GOLDEN|unchanged [of FILE] [for TARGET] [optimized | after PASS...]
void probeIr(const Script &script, Words words, ExpectedFiles &files) {
  words.accept("probe ir");
  const std::string golden = words.word();
  std::vector<Source> sources = script.sources;
  if (script.hasFixedVertexStage)
    sources.pop_back();
  if (words.accept("of")) {
    const std::string path = script.pathOf(words.word());
    files.keep(path);
    sources = {{path, tools::readInput(path, kMostIrBytes), Stage::Infer,
                namesIr(path) ? Language::Ir : Language::Glsl}};
  }
  if (sources.empty())
    throw Failure("this needs a shader section, or 'of FILE'");

  CompileOptions options = script.options;
  options.output = Output::Ir;
  options.verify = true;
  if (words.accept("for"))
    options.target = words.choice<Target>({{"gpu", Target::Gpu}, {"cpu", Target::Cpu}});
  if (words.accept("after"))
    for (options.passes = words.word(); !words.empty();)
      options.passes += ',' + words.word();
  options.optimize = words.accept("optimized");
  words.expectEnd();
  const std::string ir = irOf(sources, options);
  if (golden != "unchanged")
    return compareWithGolden(ir, script.pathOf(golden), files);

  if (options.passes.empty() && !options.optimize)
    throw Failure("'unchanged' needs 'after PASS' or 'optimized'");
  options.optimize = false;
  options.passes = "none";
  if (const std::string before = irOf(sources, options); before != ir)
    throw Failure("the IR has changed at " + firstDifference(before, ir));
}

} // namespace

std::vector<std::string> runIrProbes(const Script &script, ExpectedFiles &files) {
  std::vector<std::string> failures;
  for (const Command &probe : script.irProbes)
    try {
      probeIr(script, Words(probe.text), files);
    } catch (const std::runtime_error &error) {
      failures.push_back(script.errorAt(probe, error.what()));
    }
  return failures;
}

} // namespace glslcl::shader_test
