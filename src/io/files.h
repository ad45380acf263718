// Reads inputs, and writes outputs so that a failure leaves an existing file whole. The path "-" is
// stdin or stdout. Everything throws an Error, with the path and the cause.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <system_error>

namespace llvm {
class raw_fd_ostream;
}

namespace glslcl::io {

constexpr int kStdin = 0, kStdout = 1; // their descriptors

// Bytes go to a temporary file beside the target, which only commit() replaces. A symbolic link is
// followed, and a device, a pipe or a name for an open descriptor, such as /dev/stdout, is written
// in place.
class OutputFile {
public:
  // A `draftName` for the temporary file lets a later run reuse what a killed one left.
  explicit OutputFile(std::string path, const std::string &draftName = {});
  ~OutputFile();
  OutputFile(const OutputFile &) = delete;
  OutputFile &operator=(const OutputFile &) = delete;

  void write(std::string_view bytes);
  void seek(uint64_t offset);
  void close(); // so that many files can wait for commit()
  void commit();
  void commitAs(std::string path); // a new name in the target's folder; the target stays as it was

  bool canSeek() const; // asked before the first write
  int descriptor() const { return descriptor_; }
  const std::string &target() const { return target_; } // empty for a device or a pipe
  const std::string &temporary() const { return temporary_; }
  bool replaces() const { return replaces_; } // an existing file

private:
  std::error_code open(const std::string &draftName);
  std::error_code openTemporaryFor(const std::string &target, const std::string &draftName);
  void check(std::error_code error) const;
  std::error_code takeError();
  std::error_code closeStream();

  std::string path_, temporary_;
  std::string target_; // what the temporary file has yet to replace
  int descriptor_ = -1;
  std::unique_ptr<llvm::raw_fd_ostream> stream_;
  bool replaces_ = false;
};

// For a process that is about to end. A signal's handler may call it.
void removeTemporaryFiles();

// Reads without a buffer in between, so that several readers can share stdin.
class InputFile {
public:
  explicit InputFile(std::string path);
  ~InputFile();
  InputFile(const InputFile &) = delete;
  InputFile &operator=(const InputFile &) = delete;

  size_t read(std::span<std::byte> into); // fills it, unless the file ends

private:
  void check(std::error_code error) const;

  std::string path_;
  int descriptor_ = kStdin;
};

// The same for every name of a regular file, and nothing for anything else. "-" is `standard`.
using FileId = std::pair<uint64_t, uint64_t>;
std::optional<FileId> identityOf(const std::string &path, int standard);

void writeOutput(const std::string &path, std::string_view bytes);

// Stops soon after `limit` bytes, so that a caller can refuse an endless input.
std::string readInput(const std::string &path, size_t limit = SIZE_MAX);
std::string readWhole(const std::string &path); // refuses more than 4 GiB
// The same without a byte-order mark, for words and numbers. Refuses UTF-16.
std::string readText(const std::string &path, size_t limit);

} // namespace glslcl::io
