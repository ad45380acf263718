// glslcl-test: runs .shader_test files on an OpenCL device.
#include "common/command.h"
#include "common/debug_options.h"
#include "common/output.h"
#include "runner.h"

#include <cstdio>

namespace glslcl::shader_test {
namespace {

constexpr int kExitSkipped = 77;
constexpr size_t kMaxScriptBytes = 64 << 20;

struct Request {
  std::vector<std::string> files;
  std::string device;
  ProgramOptions program;
};

enum Verdict : uint8_t { kPassed, kFailed, kSkipped };

Verdict runFile(const Context &context, const std::string &path, const ProgramOptions &options) {
  std::vector<std::string> failures;
  try {
    const std::string text = tools::readInput(path, kMaxScriptBytes);
    if (text.size() > kMaxScriptBytes)
      throw Failure("the file is larger than 64 MiB");
    const Script script = parseScript(path, text);
    Runner runner(context, script, options);
    failures = runner.run();
    runner.addReports(failures);
  } catch (const Skip &skip) {
    std::printf("SKIP %s: %s\n", path.c_str(), skip.what());
    return kSkipped;
  } catch (const std::exception &error) {
    failures = {error.what()};
  }
  for (const std::string &failure : failures)
    std::fprintf(stderr, "FAIL %s: %s\n", path.c_str(), failure.c_str());
  if (!failures.empty())
    return kFailed;
  std::printf("PASS %s\n", path.c_str());
  return kPassed;
}

int runFiles(const Request &request) {
  if (request.files.empty())
    throw Failure("no input files");
  const Context context(request.device);
  std::array<unsigned, 3> counts = {};
  for (const std::string &path : request.files) {
    ++counts[runFile(context, path, request.program)];
    std::fflush(stdout);
  }
  std::printf("%u passed, %u failed, %u skipped on %s\n", counts[kPassed], counts[kFailed],
              counts[kSkipped], context.device().name.c_str());
  return counts[kFailed] ? 1 : counts[kPassed] ? 0 : kExitSkipped;
}

} // namespace
} // namespace glslcl::shader_test

int main(int argc, char **argv) {
  glslcl::shader_test::Request request;
  glslcl::tools::Command command = {
      .name = "glslcl-test",
      .summary = "run shader tests on an OpenCL device",
      .usage = "[options] FILE.shader_test...",
      .description = "Runs tests in the format of piglit's shader_runner, with no graphics stack.\n"
                     "The exit status is 1 if a test failed, 77 if all were skipped, and else 0.",
      .options = {{"-O0", "", "Do not optimise", [&](auto &) { request.program.optimize = false; }},
                  {"-O", "", "Optimise for the device (the default)",
                   [&](auto &) { request.program.optimize = true; }},
                  {"--device", "gpu|cpu|INDEX", "Default: the first GPU, else the CPU",
                   [&](const std::string &value) { request.device = value; }}},
      .operand = [&](const std::string &path) { request.files.push_back(path); },
      .examples = {{"Run a folder of tests on the CPU", "glslcl-test --device cpu *.shader_test"}}};
  for (glslcl::tools::Option &option : glslcl::tools::debugOptions(request.program.debug))
    command.options.push_back(std::move(option));
  return glslcl::tools::runCommand(command, argc, argv, [&] { return runFiles(request); });
}
