// The helpers that tests share.
#include "support/support.h"

#include "glsl/ir/text/text.h"

#include <gtest/gtest.h>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

namespace glslcl::test {

std::string sourcePath(std::string_view relative) {
  return GLSLCL_SOURCE_DIR "/" + std::string(relative);
}

std::string toolPath(std::string_view name) {
  return GLSLCL_BUILD_DIR "/tools/" + std::string(name);
}

std::string readFile(const std::string &path) {
  std::ifstream file(path, std::ios::binary);
  if (!file)
    throw std::runtime_error("cannot read " + path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

void writeFile(const std::string &path, std::string_view bytes) {
  std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
  if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush))
    throw std::runtime_error("cannot write " + path);
}

std::string repeated(unsigned count, std::string_view text) {
  std::string all;
  for (unsigned i = 1; i <= count; ++i)
    for (char c : text)
      all += c == '$' ? std::to_string(i) : c == '~' ? std::to_string(i - 1) : std::string(1, c);
  return all;
}

void expectGolden(std::string_view relativePath, const std::string &text) {
  std::string path = sourcePath("tests/" + std::string(relativePath));
  const char *update = std::getenv("GLSLCL_UPDATE_GOLDENS");
  if (update && std::string_view(update) == "1")
    return writeFile(path, text);
  std::string golden = readFile(path);
  if (golden != text)
    ADD_FAILURE() << "the text differs from its golden; if that is right, run "
                     "scripts/update-goldens\n"
                  << run({"diff", "-u", path, "-"}, {.input = text}).out;
}

namespace {

void requireValid(const ir::Module &module) {
  if (std::optional<std::string> fault = ir::verify(module))
    throw std::runtime_error("invalid IR: " + *fault);
}

} // namespace

std::unique_ptr<ir::Module> parseIr(std::string_view text) {
  ir::ParseResult parsed = ir::parse(text);
  if (!parsed.module)
    throw std::runtime_error("IR text:" + std::to_string(parsed.line) + ':' +
                             std::to_string(parsed.column) + ": " + parsed.error);
  requireValid(*parsed.module);
  return std::move(parsed.module);
}

std::string printIr(const ir::Module &module) {
  requireValid(module);
  std::string text = ir::print(module);
  return llvm::StringRef(text).split('\n').second.split('\n').second.rtrim('\n').str();
}

std::string runPass(const std::function<void(ir::Module &)> &pass, std::string_view text) {
  std::unique_ptr<ir::Module> module = parseIr(text);
  pass(*module);
  return printIr(*module);
}

TempDir::TempDir() : path_(std::filesystem::temp_directory_path() / "glslcl-XXXXXX") {
  if (!mkdtemp(path_.data()))
    throw std::runtime_error("cannot make " + path_);
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TempDir::write(std::string_view name, std::string_view bytes) const {
  writeFile(path(name), bytes);
  return path(name);
}

bool TempDir::has(std::string_view name) const { return std::filesystem::exists(path(name)); }

RunResult run(const std::vector<std::string> &command, const RunOptions &options) {
  std::vector<std::string> words = {"env"};
  if (!options.directory.empty())
    words.push_back("--chdir=" + options.directory);
  words.insert(words.end(), options.environment.begin(), options.environment.end());
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char *> argv(words.size() + 1);
  llvm::transform(words, argv.begin(), [](std::string &word) { return word.data(); });

  TempDir streams;
  std::string in = streams.write("in", options.input);
  std::string out = streams.write("out", ""), err = streams.write("err", "");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, in.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY, 0);
  pid_t child = 0;
  int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  if (error || waitpid(child, &status, 0) != child)
    throw std::runtime_error("cannot run " + command.front());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), readFile(out),
          readFile(err)};
}

RunResult runTool(std::string_view name, std::vector<std::string> arguments,
                  const RunOptions &options) {
  arguments.insert(arguments.begin(), toolPath(name));
  return run(arguments, options);
}

} // namespace glslcl::test
