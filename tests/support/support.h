// What tests share: golden files, IR as text, temporary folders and running the tools.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace glslcl::ir {
class Module;
}

namespace glslcl::test {

#ifdef _WIN32
constexpr bool kIsUnix = false;
#else
constexpr bool kIsUnix = true; // with its shell, its programs and symbolic links
#endif

std::string sourcePath(std::string_view relative); // from the root of the repository
std::string toolPath(std::string_view name);       // "glslcl-run"

// Both throw std::runtime_error, which fails the test. writeFile makes the folders it needs.
std::string readFile(const std::string &path);
void writeFile(const std::string &path, std::string_view bytes);

// `text` for each number from 1 to `count`, in which $ stands for it and ~ for the one before.
std::string repeated(unsigned count, std::string_view text);

// Compares `text` with the file at `relativePath` under tests/, and shows the difference. Writes
// the file instead only under scripts/update-goldens, which sets GLSLCL_UPDATE_GOLDENS=1.
void expectGolden(std::string_view relativePath, const std::string &text);

// Parses and verifies, or throws std::runtime_error.
std::unique_ptr<ir::Module> parseIr(std::string_view text);
// Verifies or throws, and prints from the newline after the `version` and `shader` lines to before
// the last newline: the shape of a raw string that opens at the end of a line.
std::string printIr(const ir::Module &module);
// printIr of parseIr after the pass. The text needs a `shader` line only for another stage.
std::string runPass(const std::function<void(ir::Module &)> &pass, std::string_view text);

// Sets an environment variable until the end of the scope.
class ScopedVariable {
public:
  ScopedVariable(std::string name, const std::string &value);
  ~ScopedVariable();

private:
  std::string name_;
  std::optional<std::string> old_;
};

// A new folder, removed with its contents at the end of the scope.
class TempDir {
public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir &) = delete;
  TempDir &operator=(const TempDir &) = delete;

  const std::string &path() const { return path_; }
  std::string path(std::string_view name) const { return path_ + '/' + std::string(name); }
  std::string write(std::string_view name, std::string_view bytes) const; // returns the path
  std::string read(std::string_view name) const { return readFile(path(name)); }
  bool has(std::string_view name) const;

private:
  std::string path_;
};

struct RunOptions {
  std::string directory;                // the working directory, if not the test's own
  std::string input;                    // the bytes on stdin
  std::vector<std::string> environment; // NAME=VALUE, on top of the test's own
};

struct RunResult {
  int status; // negative after a crash
  std::string out, err;
};

// The first word is a path, or a program on the PATH.
RunResult run(const std::vector<std::string> &command, const RunOptions &options = {});
RunResult runTool(std::string_view name, std::vector<std::string> arguments,
                  const RunOptions &options = {});

} // namespace glslcl::test
