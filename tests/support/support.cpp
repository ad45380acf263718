// The helpers that tests share.
#include "support/support.h"

#include "glsl/ir/text/text.h"
#include "os/os.h"

#include <gtest/gtest.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

#include <filesystem>
#include <fstream>
#include <list>
#include <sstream>

namespace glslcl::test {

std::string sourcePath(std::string_view relative) {
  return GLSLCL_SOURCE_DIR "/" + std::string(relative);
}

std::string toolPath(std::string_view name) {
  const char *folder = std::getenv("GLSLCL_TOOLS"); // of wrappers that start an emulator
  return (folder ? folder : GLSLCL_BUILD_DIR "/tools") + ('/' + std::string(name)) +
         (kIsUnix ? "" : ".exe");
}

std::string readFile(const std::string &path) {
  std::ifstream file(std::filesystem::path(path), std::ios::binary);
  if (!file)
    throw std::runtime_error("cannot read " + path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

void writeFile(const std::string &path, std::string_view bytes) {
  std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
  if (!(std::ofstream(std::filesystem::path(path), std::ios::binary) << bytes << std::flush))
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

ScopedVariable::ScopedVariable(std::string name, const std::string &value)
    : name_(std::move(name)) {
  if (const char *old = std::getenv(name_.c_str()))
    old_ = old;
  os::setVariable(name_.c_str(), value.c_str());
}

ScopedVariable::~ScopedVariable() {
  os::setVariable(name_.c_str(), old_ ? old_->c_str() : nullptr);
}

TempDir::TempDir() {
  llvm::SmallString<128> made, real;
  if (llvm::sys::fs::createUniqueDirectory("glslcl", made) || llvm::sys::fs::real_path(made, real))
    throw std::runtime_error("cannot make a temporary folder");
  path_ = llvm::sys::path::convert_to_slash(real);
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
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(command.front());
  if (!program)
    throw std::runtime_error("cannot run " + command.front());
  std::list<ScopedVariable> variables;
  for (const llvm::StringRef setting : options.environment)
    variables.emplace_back(setting.split('=').first.str(), setting.split('=').second.str());
  const TempDir streams;
  const std::string in = streams.write("in", options.input);
  const std::string out = streams.path("out"), err = streams.path("err");

  const std::filesystem::path home = std::filesystem::current_path();
  if (!options.directory.empty())
    std::filesystem::current_path(options.directory);
  const int status = llvm::sys::ExecuteAndWait(
      *program, std::vector<llvm::StringRef>(command.begin(), command.end()), {},
      {llvm::StringRef(in), llvm::StringRef(out), llvm::StringRef(err)});
  std::filesystem::current_path(home);
  return {status, readFile(out), readFile(err)};
}

RunResult runTool(std::string_view name, std::vector<std::string> arguments,
                  const RunOptions &options) {
  arguments.insert(arguments.begin(), toolPath(name));
  return run(arguments, options);
}

} // namespace glslcl::test
