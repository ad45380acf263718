// Files in and out, through POSIX calls so that every failure has its errno.
#include "common/output.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <utility>

namespace glslcl::tools {
namespace {

std::string folderOf(const std::string &path) {
  size_t slash = path.rfind('/');
  return slash == std::string::npos ? "./" : path.substr(0, slash + 1);
}

// The first free hidden name beside `target` that `create` manages to take; empty on failure.
template <typename Create>
std::string claimName(const std::string &target, Create create) {
  for (unsigned attempt = 0;; ++attempt) {
    std::string name =
        folderOf(target) + ".glslcl-" + std::to_string(getpid()) + '-' + std::to_string(attempt);
    if (create(name.c_str()) >= 0)
      return name;
    if (errno != EEXIST)
      return "";
  }
}

} // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)), target_(path_) {
  struct stat existing = {};
  replaces_ = lstat(path_.c_str(), &existing) == 0;
  if (replaces_ && S_ISLNK(existing.st_mode)) {
    char resolved[PATH_MAX];
    replaces_ = stat(path_.c_str(), &existing) == 0;
    target_ = realpath(path_.c_str(), resolved) ? resolved : path_;
  }
  if (path_ == "-" || (replaces_ && !S_ISREG(existing.st_mode))) {
    target_.clear();
    descriptor_ = path_ == "-" ? dup(STDOUT_FILENO) : open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (!replaces_ || access(path_.c_str(), W_OK) == 0) {
    openTemporary();
    if (descriptor_ >= 0 && replaces_)
      fchmod(descriptor_, existing.st_mode & 0777);
  }
  if (descriptor_ < 0)
    fail();
}

// A nameless file vanishes even if the process is killed, but not every system has them.
void OutputFile::openTemporary() {
  static const bool canNameLater = access("/proc/self/fd", X_OK) == 0;
  if (canNameLater)
    descriptor_ = open(folderOf(target_).c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
  if (descriptor_ < 0)
    temporary_ = claimName(target_, [&](const char *name) {
      return descriptor_ = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    });
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0)
    close(descriptor_);
  if (!temporary_.empty())
    unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0)
      bytes.remove_prefix(written);
    else if (errno != EINTR)
      fail();
  }
}

void OutputFile::commit() {
  if (!target_.empty() && temporary_.empty()) {
    std::string nameless = "/proc/self/fd/" + std::to_string(descriptor_);
    auto link = [&](const char *name) {
      return linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW);
    };
    if ((replaces_ || link(target_.c_str()) != 0) &&
        (temporary_ = claimName(target_, link)).empty())
      fail();
  }
  if (close(std::exchange(descriptor_, -1)) != 0)
    fail();
  if (temporary_.empty())
    return;
  // ext4 waits for the disk in a rename over a file, but not in a swap.
  const char *from = temporary_.c_str(), *to = target_.c_str();
  if (replaces_ && renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_EXCHANGE) == 0)
    unlink(from);
  else if (rename(from, to) != 0)
    fail();
  temporary_.clear();
}

void OutputFile::fail() const {
  std::string cause = std::strerror(errno);
  throw std::runtime_error("cannot write " + (path_ == "-" ? "to stdout" : "'" + path_ + "'") +
                           ": " + cause);
}

void writeOutput(const std::string &path, std::string_view bytes) {
  OutputFile file(path);

  file.write(bytes);
  file.commit();
}

std::string readInput(const std::string &path, size_t limit) {
  auto closer = [](FILE *file) { return file == stdin ? 0 : std::fclose(file); };
  std::unique_ptr<FILE, decltype(closer)> file(path == "-" ? stdin
                                                           : std::fopen(path.c_str(), "rb"));
  std::string bytes;
  char chunk[1 << 14];
  while (file && bytes.size() <= limit && !std::feof(file.get()) && !std::ferror(file.get()))
    bytes.append(chunk, std::fread(chunk, 1, sizeof chunk, file.get()));
  if (!file || std::ferror(file.get())) {
    std::string cause = std::strerror(errno);
    throw std::runtime_error("cannot read " + (path == "-" ? "stdin" : "'" + path + "'") + ": " +
                             cause);
  }
  return bytes;
}

std::string readText(const std::string &path, size_t limit) {
  std::string text = readInput(path, limit);
  if (text.find('\0') != std::string::npos)
    throw std::runtime_error("'" + path + "' is UTF-16 or binary; save it as UTF-8");
  return text.erase(0, text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

} // namespace glslcl::tools
