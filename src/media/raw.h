// Raw bytes of a known length, from a file or a pipe. Faults throw std::runtime_error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace glslcl::files {

// Reads straight into the caller's memory. The path "-" is stdin.
class RawInput {
public:
  explicit RawInput(std::string path);
  ~RawInput();
  RawInput(const RawInput &) = delete;
  RawInput &operator=(const RawInput &) = delete;

  int64_t length() const;                 // -1 unless it is a regular file
  size_t read(std::span<std::byte> into); // less than all only at the end

private:
  [[noreturn]] void fail() const;

  std::string path_;
  int descriptor_;
};

// A frame crosses a default pipe in hundreds of pieces, each a switch between the two processes.
// Does nothing to other files.
void enlargePipe(int descriptor);

} // namespace glslcl::files
