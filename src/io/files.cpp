// Files in and out. Every failure names the path and the cause.
#include "io/files.h"

#include "io/errors.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Process.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <set>
#include <thread>
#include <utility>

namespace glslcl::io {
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

// A signal's handler reads the list, so its lock is a flag and it is never destroyed.
std::atomic_flag temporariesLock;
std::set<std::string> *temporaries = nullptr;

template <class Change>
void changeTemporaries(Change change) {
  while (temporariesLock.test_and_set())
    std::this_thread::yield();
  const auto unlock = llvm::make_scope_exit([] { temporariesLock.clear(); });
  change(*(temporaries = temporaries ? temporaries : new std::set<std::string>));
}

// Only the first name is random, because each random number costs a system call.
std::string temporaryName() {
  static std::atomic<uint64_t> next =
      uint64_t{llvm::sys::Process::GetRandomNumber()} << 32 | llvm::sys::Process::GetRandomNumber();
  return ".glslcl-" + llvm::utohexstr(next++, true);
}

} // namespace

OutputFile::OutputFile(std::string path, const std::string &draftName) : path_(std::move(path)) {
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
    openTemporaryFor(target, draftName);
    replaces_ = exists;
    if (descriptor_ >= 0 && exists)
      fchmod(descriptor_, existing.st_mode & 0777);
  }
  if (descriptor_ < 0)
    fail();
}

// LLVM's TempFile would also replace each % in the folder's name.
void OutputFile::openTemporaryFor(const std::string &target, const std::string &draftName) {
  temporary_ = fs::path(target).replace_filename(draftName.empty() ? temporaryName() : draftName);
  changeTemporaries([&](auto &names) { names.insert(temporary_); });
  if (!draftName.empty())
    unlink(temporary_.c_str());
  descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  target_ = target;
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0)
    ::close(descriptor_);
  if (!target_.empty())
    unlink(temporary_.c_str());
  if (!temporary_.empty())
    changeTemporaries([&](auto &names) { names.erase(temporary_); });
}

// The lock is kept, so that no thread starts another file. The thread that the signal interrupted
// may hold it, so the wait is short.
void removeTemporaryFiles() {
  for (int tries = 0; temporariesLock.test_and_set(); ++tries) {
    if (tries == 100)
      return;
    usleep(1000);
  }
  if (temporaries)
    for (const std::string &name : *temporaries)
      unlink(name.c_str());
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

void OutputFile::close() {
  if (descriptor_ >= 0 && ::close(std::exchange(descriptor_, -1)) != 0)
    fail();
}

void OutputFile::commit() {
  close();
  if (!target_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0)
    fail();
  target_.clear();
}

void OutputFile::commitAs(std::string path) {
  target_ = path_ = std::move(path);
  commit();
}

void OutputFile::fail() const {
  const std::string cause = std::strerror(errno);
  refuse("cannot write " + (path_ == "-" ? "to stdout" : inQuotes(path_)) + ": " + cause);
}

InputFile::InputFile(std::string path)
    : path_(std::move(path)),
      descriptor_(path_ == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                               : open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0)
    fail();
}

InputFile::~InputFile() { ::close(descriptor_); }

size_t InputFile::read(std::span<std::byte> into) {
  size_t done = 0;
  for (ssize_t got = 1; got != 0 && done < into.size();) {
    if ((got = ::read(descriptor_, &into[done], into.size() - done)) > 0)
      done += got;
    else if (got < 0 && errno != EINTR)
      fail();
  }
  return done;
}

void InputFile::fail() const {
  const std::string cause = std::strerror(errno);
  refuse("cannot read " + (path_ == "-" ? "stdin" : inQuotes(path_)) + ": " + cause);
}

void enlargePipe([[maybe_unused]] int descriptor) {
#ifdef F_SETPIPE_SZ
  constexpr int kLargestByDefault = 1 << 20; // /proc/sys/fs/pipe-max-size
  if (fcntl(descriptor, F_GETPIPE_SZ) < kLargestByDefault)
    fcntl(descriptor, F_SETPIPE_SZ, kLargestByDefault);
#endif
}

void writeOutput(const std::string &path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

std::string readInput(const std::string &path, size_t limit) {
  InputFile file(path);
  std::string bytes;
  std::array<char, 1 << 14> chunk;
  for (size_t got = chunk.size(); got == chunk.size() && bytes.size() <= limit;) {
    got = file.read(std::as_writable_bytes(std::span(chunk)));
    bytes.append(chunk.data(), got);
  }
  return bytes;
}

std::string readWhole(const std::string &path) {
  std::error_code isNoFile;
  const bool isHuge = fs::file_size(path, isNoFile) > UINT32_MAX && !isNoFile;
  std::string bytes = isHuge ? "" : readInput(path, UINT32_MAX);
  if (isHuge || bytes.size() > UINT32_MAX)
    refuse(inQuotes(path) + " is larger than 4 GiB");
  return bytes;
}

std::string readText(const std::string &path, size_t limit) {
  std::string text = readInput(path, limit);
  if (text.find('\0') != std::string::npos)
    refuse(inQuotes(path) + " is UTF-16 or binary; save it as UTF-8");
  return text.erase(0, text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

} // namespace glslcl::io
