// An entry is one file: a checksum over its name and contents, then the contents.
#include "runtime/disk_cache.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SHA256.h>
#include <llvm/Support/raw_ostream.h>

// A hash of the compiler's code. Unlike a version number, it changes whenever the kernels might.
extern "C" const char glslclCompilerHash[];

namespace glslcl::runtime {
namespace {

std::string checksum(llvm::StringRef path, llvm::StringRef contents) {
  return hexDigest((llvm::sys::path::filename(path) + contents).str());
}

void prune(const std::string &directory) {
  llvm::CachePruningPolicy policy;
  policy.Expiration = std::chrono::hours(30 * 24);
  policy.MaxSizeFiles = 4096;
  policy.MaxSizePercentageOfAvailableSpace = 0; // LLVM aborts if it cannot measure the disk
  llvm::pruneCache(directory, policy);
}

} // namespace

std::string hexDigest(const std::string &bytes) {
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(bytes)), true);
}

// pruneCache removes only files with this prefix.
std::string DiskCache::pathOf(const std::string &key) const {
  return directory_ + "/llvmcache-" + hexDigest(glslclCompilerHash + key);
}

std::optional<std::string> DiskCache::load(const std::string &key) const {
  if (!isOn())
    return std::nullopt;
  constexpr size_t kChecksumSize = 64;
  const std::string path = pathOf(key);
  // The file is read rather than mapped, because another process may truncate it.
  const auto file = llvm::MemoryBuffer::getFile(path, false, false, /*IsVolatile=*/true);
  if (!file)
    return std::nullopt;
  const llvm::StringRef entry = (*file)->getBuffer(), contents = entry.substr(kChecksumSize);
  if (entry.take_front(kChecksumSize) != checksum(path, contents))
    return std::nullopt;
  return contents.str();
}

std::error_code DiskCache::store(const std::string &key, const std::string &contents) const {
  namespace fs = llvm::sys::fs;
  if (!isOn())
    return {};
  const std::string path = pathOf(key);
  int descriptor = -1;
  llvm::SmallString<128> temporary;
  if (const std::error_code error = fs::create_directories(directory_, true, fs::owner_all))
    return error;
  if (const std::error_code error = fs::createUniqueFile(path + ".%%%%%%%%", descriptor, temporary))
    return error;
  llvm::raw_fd_ostream file(descriptor, /*shouldClose=*/true);
  file << checksum(path, contents) << contents;
  file.close();
  const std::error_code error = file.has_error() ? file.error() : fs::rename(temporary, path);
  if (error)
    fs::remove(temporary);
  file.clear_error();
  prune(directory_);
  return error;
}

} // namespace glslcl::runtime
