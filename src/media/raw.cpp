// POSIX reads, without a buffer in between.
#include "media/raw.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>
#include <system_error>

namespace glslcl::files {

RawInput::RawInput(std::string path)
    : path_(std::move(path)),
      descriptor_(path_ == "-" ? dup(STDIN_FILENO) : open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0)
    fail();
}

RawInput::~RawInput() { close(descriptor_); }

int64_t RawInput::length() const {
  struct stat status = {};
  return fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : -1;
}

size_t RawInput::read(std::span<std::byte> into) {
  size_t done = 0;
  while (done < into.size()) {
    ssize_t got = ::read(descriptor_, &into[done], into.size() - done);
    if (got == 0)
      break;
    if (got > 0)
      done += got;
    else if (errno != EINTR)
      fail();
  }
  return done;
}

void RawInput::fail() const {
  int cause = errno;
  throw std::system_error(cause, std::generic_category(),
                          path_ == "-" ? "cannot read stdin" : "cannot read '" + path_ + "'");
}

void enlargePipe([[maybe_unused]] int descriptor) {
#ifdef F_SETPIPE_SZ
  constexpr int kLargestByDefault = 1 << 20; // /proc/sys/fs/pipe-max-size
  if (fcntl(descriptor, F_GETPIPE_SZ) < kLargestByDefault)
    fcntl(descriptor, F_SETPIPE_SZ, kLargestByDefault);
#endif
}

} // namespace glslcl::files
