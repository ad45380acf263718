// Reads inputs, and writes outputs so that a failure leaves an existing file whole. The path "-" is
// stdin or stdout. Everything throws std::runtime_error, with the path and the cause.
#pragma once

#include <cstdint>
#include <string>

namespace glslcl::tools {

// Bytes go to a temporary file beside the target, which only commit() replaces. A symbolic link is
// followed, and a device or pipe is written directly.
class OutputFile {
public:
  explicit OutputFile(std::string path);
  ~OutputFile();
  OutputFile(const OutputFile &) = delete;
  OutputFile &operator=(const OutputFile &) = delete;

  void write(std::string_view bytes);
  void commit();

private:
  void openTemporary();
  [[noreturn]] void fail() const;

  std::string path_, target_, temporary_;
  int descriptor_ = -1;
  bool replaces_ = false;
};

void writeOutput(const std::string &path, std::string_view bytes);

// Stops soon after `limit` bytes, so that a caller can refuse an endless input.
std::string readInput(const std::string &path, size_t limit = SIZE_MAX);
// The same without a byte-order mark, for words and numbers. Refuses UTF-16.
std::string readText(const std::string &path, size_t limit);

} // namespace glslcl::tools
