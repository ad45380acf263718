// Reads inputs, and writes outputs so that a failure leaves an existing file whole. The path "-" is
// stdin or stdout. Everything throws std::runtime_error, with the path and the cause.
#pragma once

#include <cstdint>
#include <string>

namespace glslcl::tools {

// Bytes go to a temporary file beside the target, which only commit() replaces. A symbolic link is
// followed, and a device, a pipe or a name for an open descriptor, such as /dev/stdout, is written
// in place.
class OutputFile {
public:
  explicit OutputFile(std::string path);
  ~OutputFile();
  OutputFile(const OutputFile &) = delete;
  OutputFile &operator=(const OutputFile &) = delete;

  void write(std::string_view bytes);
  void commit();
  void commitAs(std::string path); // a new name in the target's folder; the target stays as it was

  int descriptor() const { return descriptor_; }        // for a writer that needs to seek
  const std::string &target() const { return target_; } // empty for a device or a pipe

private:
  void openTemporaryFor(const std::string &target);
  [[noreturn]] void fail() const;

  std::string path_, temporary_;
  std::string target_; // what the temporary file has yet to replace
  int descriptor_ = -1;
};

void writeOutput(const std::string &path, std::string_view bytes);

// Stops soon after `limit` bytes, so that a caller can refuse an endless input.
std::string readInput(const std::string &path, size_t limit = SIZE_MAX);
// The same without a byte-order mark, for words and numbers. Refuses UTF-16.
std::string readText(const std::string &path, size_t limit);

} // namespace glslcl::tools
