// Files in and out. Every failure names the path and the cause.
#include "io/files.h"

#include "io/errors.h"
#include "os/os.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <set>
#include <thread>
#include <utility>

namespace glslcl::io {
namespace {

namespace fs = std::filesystem;
namespace sys = llvm::sys;

// Stops at the name of a descriptor, whose link says only what its file was called once.
fs::path followLinks(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code notALink;
  for (int i = 0; i < kMostLinks && !os::namesDescriptor(path); ++i) {
    const fs::path next = fs::read_symlink(path, notALink);
    if (notALink)
      break;
    path = path.parent_path() / next;
  }
  return path;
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
  check(open(draftName));
  stream_ = std::make_unique<llvm::raw_fd_ostream>(descriptor_, /*shouldClose=*/false,
                                                   /*unbuffered=*/true);
}

std::error_code OutputFile::open(const std::string &draftName) {
  if (path_ == "-") {
    descriptor_ = kStdout;
    return sys::ChangeStdoutToBinary();
  }
  const std::string target = followLinks(path_).string();
  if (os::namesDescriptor(target)) {
    descriptor_ = os::openDescriptor(target);
    return {descriptor_ < 0 ? errno : 0, std::generic_category()};
  }
  sys::fs::file_status existing;
  if (sys::fs::status(target, existing) == std::errc::no_such_file_or_directory)
    return openTemporaryFor(target, draftName);
  if (!sys::fs::is_regular_file(existing))
    return sys::fs::openFileForWrite(target, descriptor_, sys::fs::CD_OpenExisting);
  replaces_ = true;
  std::error_code error = sys::fs::access(target, sys::fs::AccessMode::Write);
  if (!error && !(error = openTemporaryFor(target, draftName)))
    sys::fs::setPermissions(descriptor_, existing.permissions() & sys::fs::all_all);
  return error;
}

// LLVM's TempFile would also replace each % in the folder's name.
std::error_code OutputFile::openTemporaryFor(const std::string &target,
                                             const std::string &draftName) {
  temporary_ =
      fs::path(target).replace_filename(draftName.empty() ? temporaryName() : draftName).string();
  changeTemporaries([&](auto &names) { names.insert(temporary_); });
  if (!draftName.empty())
    sys::fs::remove(temporary_);
  target_ = target;
  return sys::fs::openFileForWrite(temporary_, descriptor_, sys::fs::CD_CreateNew);
}

OutputFile::~OutputFile() {
  closeStream();
  if (!target_.empty())
    sys::fs::remove(temporary_);
  if (!temporary_.empty())
    changeTemporaries([&](auto &names) { names.erase(temporary_); });
}

// The lock is kept, so that no thread starts another file. The thread that the signal interrupted
// may hold it, so the wait is short.
void removeTemporaryFiles() {
  for (int tries = 0; temporariesLock.test_and_set(); ++tries) {
    if (tries == 100)
      return;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  if (temporaries)
    for (const std::string &name : *temporaries)
      sys::fs::remove(name);
}

void OutputFile::write(std::string_view bytes) {
  stream_->write(bytes.data(), bytes.size());
  check(takeError());
}

bool OutputFile::canSeek() const {
  return stream_->supportsSeeking() && stream_->tell() == 0 && !os::alwaysAppends(descriptor_);
}

void OutputFile::seek(uint64_t offset) {
  stream_->seek(offset);
  check(takeError());
}

// LLVM aborts if a stream is destroyed with an error in it.
std::error_code OutputFile::takeError() {
  const std::error_code error = stream_->error();
  stream_->clear_error();
  return error;
}

std::error_code OutputFile::closeStream() {
  if (!std::exchange(stream_, nullptr) || path_ == "-")
    return {};
  return sys::Process::SafelyCloseFileDescriptor(descriptor_);
}

void OutputFile::close() { check(closeStream()); }

void OutputFile::commit() {
  close();
  if (!target_.empty())
    check(sys::fs::rename(temporary_, target_));
  target_.clear();
}

void OutputFile::commitAs(std::string path) {
  target_ = path_ = std::move(path);
  commit();
}

void OutputFile::check(std::error_code error) const {
  if (error)
    refuse("cannot write " + (path_ == "-" ? "to stdout" : inQuotes(path_)) + ": " +
           error.message());
}

InputFile::InputFile(std::string path) : path_(std::move(path)) {
  if (path_ != "-")
    check(sys::fs::openFileForRead(path_, descriptor_));
}

InputFile::~InputFile() {
  if (path_ != "-")
    sys::Process::SafelyCloseFileDescriptor(descriptor_);
}

size_t InputFile::read(std::span<std::byte> into) {
  size_t done = 0;
  for (size_t got = 1; got != 0 && done < into.size(); done += got) {
    llvm::Expected<size_t> result =
        sys::fs::readNativeFile(sys::fs::convertFDToNativeFile(descriptor_),
                                {reinterpret_cast<char *>(&into[done]), into.size() - done});
    check(llvm::errorToErrorCode(result.takeError()));
    got = *result;
  }
  return done;
}

void InputFile::check(std::error_code error) const {
  if (error)
    refuse("cannot read " + (path_ == "-" ? "stdin" : inQuotes(path_)) + ": " + error.message());
}

std::optional<FileId> identityOf(const std::string &path, int standard) {
  sys::fs::file_status status;
  if ((path == "-" ? sys::fs::status(standard, status) : sys::fs::status(path, status)) ||
      !sys::fs::is_regular_file(status))
    return std::nullopt;
  return FileId(status.getUniqueID().getDevice(), status.getUniqueID().getFile());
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
