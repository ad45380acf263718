// glslcl-test: runs .shader_test files on an OpenCL device.
#include "common/command.h"
#include "common/debug_options.h"
#include "ir_probes.h"
#include "junit.h"
#include "runner.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

namespace glslcl::shader_test {
namespace {

constexpr int kExitSkipped = 77;
constexpr size_t kMaxScriptBytes = 64 << 20;

std::vector<std::string> testsAt(const std::string &path) {
  if (std::error_code ignored; !std::filesystem::is_directory(path, ignored))
    return {path};
  std::vector<std::string> tests;
  for (const auto &entry : std::filesystem::recursive_directory_iterator(path))
    if (llvm::StringRef(entry.path().extension().string()).equals_insensitive(".shader_test") &&
        !entry.is_directory() && !entry.path().filename().string().starts_with('.'))
      tests.push_back(entry.path().generic_string());
  if (tests.empty())
    throw Failure("there is no .shader_test file under '" + path + "'");
  std::ranges::sort(tests);
  return tests;
}

class TestRun {
public:
  tools::Command command() {
    tools::Command command = {
        .name = "glslcl-test",
        .summary = "run shader tests on an OpenCL device",
        .usage = "[options] FILE.shader_test|FOLDER...",
        .description =
            "Tests shaders, libraries of GLSL functions and whole effects, with no graphics "
            "stack. The format extends that of piglit's shader_runner.\n"
            "The exit status is 1 if a test failed, 77 if all were skipped, and else 0.",
        .options = options(),
        .operand = [&](Word path) { operands_.push_back(path); },
        .examples = {{"Run every test under a folder", "glslcl-test tests --junit report.xml"},
                     {"Accept a changed picture", "glslcl-test --update tests/blur.shader_test"}}};
    for (tools::Option &option : tools::debugOptions(program_.debug))
      command.options.push_back(std::move(option));
    return command;
  }

  int run() {
    if (operands_.empty())
      throw Failure("no input files");
    std::vector<Verdict> verdicts;
    for (const std::string &operand : operands_)
      for (const std::string &path : testsAt(operand))
        verdicts.push_back({path});
    if (llvm::StringRef(junit_).lower().ends_with(".shader_test"))
      throw Failure("--junit would overwrite the test '" + junit_ + "'");
    if (!device_.empty())
      context_.emplace(device_);
    program_.compile.includer = fileIncluder(includeFolders_);
    for (Verdict &verdict : verdicts)
      judge(verdict);

    const size_t passed = countOf(verdicts, Verdict::Passed);
    const size_t failed = countOf(verdicts, Verdict::Failed);
    std::printf("%zu passed, %zu failed, %zu skipped%s\n", passed, failed,
                countOf(verdicts, Verdict::Skipped),
                context_ ? (" on " + context_->device().name).c_str() : "");
    std::fflush(stdout);
    if (!junit_.empty())
      tools::writeOutput(junit_, junitReport(verdicts));
    return failed ? 1 : passed ? 0 : kExitSkipped;
  }

private:
  using Word = const std::string &;

  std::vector<tools::Option> options() {
    return {{"-I", "DIR", "Search DIR for headers and shader files.",
             [&](Word folder) { includeFolders_.push_back(folder); }},
            {"-D", "NAME[=VALUE]", "Define a macro; without a value it is empty.",
             [&](Word definition) {
               const auto [name, value] = llvm::StringRef(definition).split('=');
               program_.compile.macros.emplace_back(name, value);
             }},
            {"--update", "", "Rewrite the expected pictures and IR that differ or are missing.",
             [&](Word) { files_.updates = true; }},
            {"--results", "DIR", "Write results that differ to DIR, not beside the expected files.",
             [&](Word folder) { files_.resultsFolder = folder; }},
            {"--junit", "FILE", "Also write the verdicts as JUnit's XML.",
             [&](Word path) { junit_ = path; }},
            {"-O0", "", "Do not optimise.", [&](Word) { program_.optimize = false; }},
            {"-O", "", "Optimise for the device. The default.",
             [&](Word) { program_.optimize = true; }},
            {"--device", "gpu|cpu|INDEX", "The default is the first GPU, else the CPU.",
             [&](Word name) { device_ = name; }}};
  }

  void runFile(const std::string &path, std::vector<std::string> &failures) {
    const std::string text = tools::readInput(path, kMaxScriptBytes);
    if (text.size() > kMaxScriptBytes)
      throw Failure("the file is larger than 64 MiB");
    const Script script = parseScript(path, text, program_.compile);
    failures = runIrProbes(script, files_);
    if (!script.needsDevice())
      return;
    if (!context_)
      context_.emplace();
    ScriptRunner runner(*context_, script, program_, files_);
    std::ranges::copy(runner.run(), std::back_inserter(failures));
    runner.addReports(failures);
  }

  void judge(Verdict &verdict) {
    const auto start = std::chrono::steady_clock::now();
    std::vector<std::string> failures;
    try {
      runFile(verdict.path, failures);
    } catch (const Skip &skip) {
      verdict.kind = Verdict::Skipped;
      verdict.reason = skip.what();
    } catch (const std::exception &error) {
      failures.emplace_back(error.what());
    }
    verdict.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (!failures.empty()) {
      verdict.kind = Verdict::Failed;
      verdict.reason.clear();
      for (const llvm::StringRef failure : failures)
        verdict.reason += failure.rtrim('\n').str() + '\n';
      std::fflush(stdout);
      std::fprintf(stderr, "FAIL %s:\n%s", verdict.path.c_str(), verdict.reason.c_str());
    } else if (verdict.kind == Verdict::Skipped) {
      std::printf("SKIP %s: %s\n", verdict.path.c_str(), verdict.reason.c_str());
    } else {
      std::printf("PASS %s\n", verdict.path.c_str());
    }
    std::fflush(stdout);
  }

  std::vector<std::string> operands_, includeFolders_;
  std::string device_, junit_;
  ProgramOptions program_;
  ExpectedFiles files_;
  std::optional<Context> context_; // a test of IR alone needs none
};

} // namespace
} // namespace glslcl::shader_test

int glslcl::tools::testMain(int argc, char **argv) {
  glslcl::shader_test::TestRun run;
  return glslcl::tools::runCommand(run.command(), argc, argv, [&] { return run.run(); });
}
