// What glslcl needs of the operating system beyond the standard library and LLVM's Support.
// posix.cpp and windows.cpp each implement all of it. Names and paths are UTF-8.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace glslcl::os {

extern const char *const kModuleSuffix;

// Loads a library for good, without showing its symbols to the rest of the process. Returns null
// and gives the cause in `problem` if the library or the symbol is missing.
void *loadSymbol(const std::string &library, const char *symbol, std::string &problem);

void setVariable(const char *name, const char *value); // a null value removes it
uint64_t addressSpaceLimit();                          // UINT64_MAX if there is none

// Whether the path is a name for an open file, as /dev/fd/1 is.
bool namesDescriptor(const std::filesystem::path &path);
int openDescriptor(const std::filesystem::path &name); // for writing; -1 and errno if it fails
bool alwaysAppends(int descriptor);

// These two are only hints. A pipe's usual buffer holds a small part of a frame.
void enlargePipe(int descriptor);
void reserveSpace(int descriptor, uint64_t bytes);

// A program that reads requests from stdin, and answers each with one byte. Its stderr is dropped.
class Helper {
public:
  explicit Helper(
      const std::vector<std::string> &command); // only one thread at a time may start one
  ~Helper();                                    // closes its stdin, and waits for it
  Helper(const Helper &) = delete;
  Helper &operator=(const Helper &) = delete;

  bool ask(std::string_view request) const; // false if it did not start, or has ended

private:
  int socket_ = -1, process_ = 0;
};

// Calls `cleanUp` before a signal ends the process. A closed pipe or a full quota becomes a write
// error instead of a signal.
void cleanUpOnSignals(void (*cleanUp)());

// From now on Ctrl-C, SIGTERM and a closed terminal only call `handler`, on a thread of its own.
// This must come before any other thread starts.
void takeInterruptions(void (*handler)(int signal));
constexpr int kHangUp = 1; // SIGHUP

} // namespace glslcl::os
