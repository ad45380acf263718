// Files in and out. Every failure names the path and the cause.
#include "common/output.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Signals.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <utility>
#include <vector>

namespace glslcl::tools {
namespace {

namespace fs = std::filesystem;

// Empty unless the path is an entry in a process's folder of open descriptors.
fs::path descriptorFolderOf(const fs::path &path) {
  if (!llvm::all_of(path.filename().native(), llvm::isDigit))
    return {};
  std::error_code ignored;
  fs::path folder = fs::canonical(fs::absolute(path, ignored).parent_path(), ignored);
  const bool holdsDescriptors =
      folder == "/dev/fd" || (folder.native().starts_with("/proc/") && folder.filename() == "fd");
  return holdsDescriptors ? folder : fs::path();
}

// Stops at the name of a descriptor, whose link says only what its file was called once.
fs::path followLinks(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code notALink;
  for (int i = 0; i < kMostLinks && descriptorFolderOf(path).empty(); ++i) {
    const fs::path next = fs::read_symlink(path, notALink);
    if (notALink)
      break;
    path = path.parent_path() / next;
  }
  return path;
}

// A copy of our own descriptor shares its offset, as a shell's redirection expects.
int openDescriptor(const fs::path &name) {
  const std::string folder = descriptorFolderOf(name);
  int number = 0;
  if ((folder == "/dev/fd" || folder.starts_with("/proc/" + std::to_string(getpid()) + "/")) &&
      !llvm::StringRef(name.filename().native()).getAsInteger(10, number))
    return fcntl(number, F_DUPFD_CLOEXEC, 0);
  return open(name.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
}

// LLVM catches signals in order to remove the file. One that is ignored, as under nohup, must stay
// so, or the program would go on without its file.
void removeIfKilled(const std::string &path) {
  static std::mutex mutex;
  static bool catchesSignals = false;
  const std::lock_guard lock(mutex);
  std::vector<int> ignored;
  if (!std::exchange(catchesSignals, true))
    for (int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXFSZ})
      if (struct sigaction old = {};
          sigaction(number, nullptr, &old) == 0 && old.sa_handler == SIG_IGN)
        ignored.push_back(number);
  llvm::sys::RemoveFileOnSignal(path);
  for (int number : ignored)
    std::signal(number, SIG_IGN);
}

// Only the first name is random, because each random number costs a system call.
std::string temporaryName() {
  static std::atomic<uint64_t> next =
      uint64_t{llvm::sys::Process::GetRandomNumber()} << 32 | llvm::sys::Process::GetRandomNumber();
  return ".glslcl-" + llvm::utohexstr(next++, true);
}

} // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  const fs::path target = followLinks(path_);
  struct stat existing = {};
  const bool exists = stat(target.c_str(), &existing) == 0, isNew = !exists && errno == ENOENT;
  if (path_ == "-") {
    descriptor_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  } else if (!descriptorFolderOf(target).empty()) {
    descriptor_ = openDescriptor(target);
  } else if (!isNew && !S_ISREG(existing.st_mode)) {
    descriptor_ = open(target.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (isNew || access(target.c_str(), W_OK) == 0) {
    openTemporaryFor(target);
    if (descriptor_ >= 0 && exists)
      fchmod(descriptor_, existing.st_mode & 0777);
  }
  if (descriptor_ < 0)
    fail();
}

// LLVM's TempFile would also replace each % in the folder's name.
void OutputFile::openTemporaryFor(const std::string &target) {
  const std::string temporary = fs::path(target).replace_filename(temporaryName());
  descriptor_ = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0)
    return;
  target_ = target;
  removeIfKilled(temporary_ = temporary);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0)
    close(descriptor_);
  if (temporary_.empty())
    return;
  if (!target_.empty())
    unlink(temporary_.c_str());
  llvm::sys::DontRemoveFileOnSignal(temporary_);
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
  if (close(std::exchange(descriptor_, -1)) != 0 ||
      (!target_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0))
    fail();
  target_.clear();
}

void OutputFile::commitAs(std::string path) {
  target_ = path_ = std::move(path);
  commit();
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
