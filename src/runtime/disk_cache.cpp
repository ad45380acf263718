// An entry is one file: a checksum over its name and contents, then the contents.
#include "runtime/disk_cache.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SHA256.h>
#include <llvm/Support/raw_ostream.h>

#ifdef __ELF__
#include <link.h>
#endif

namespace glslcl::runtime {
namespace {

#ifdef __ELF__
std::string buildIdIn(const char *notes, size_t size) {
  for (const char *at = notes; at + sizeof(ElfW(Nhdr)) <= notes + size;) {
    const auto *note = reinterpret_cast<const ElfW(Nhdr) *>(at);
    const char *contents = at + sizeof *note + llvm::alignTo(note->n_namesz, 4);
    if (note->n_type == NT_GNU_BUILD_ID)
      return {contents, note->n_descsz};
    at = contents + llvm::alignTo(note->n_descsz, 4);
  }
  return {};
}

// Returns the linker's build ID for the binary that holds this code and the compiler. Unlike a
// version number, it changes whenever the generated kernels might.
std::string compilerBuildId() {
  const auto visit = [](dl_phdr_info *object, size_t, void *result) -> int {
    const auto here = reinterpret_cast<uintptr_t>(&compilerBuildId) - object->dlpi_addr;
    const llvm::ArrayRef<ElfW(Phdr)> segments(object->dlpi_phdr, object->dlpi_phnum);
    if (llvm::none_of(segments, [&](const ElfW(Phdr) & segment) {
          return segment.p_type == PT_LOAD && here - segment.p_vaddr < segment.p_memsz;
        }))
      return 0;
    for (const auto &segment : segments) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
      const auto *start = reinterpret_cast<const char *>(object->dlpi_addr + segment.p_vaddr);
      if (segment.p_type == PT_NOTE)
        *static_cast<std::string *>(result) += buildIdIn(start, segment.p_memsz);
    }
    return 1;
  };
  std::string id;
  dl_iterate_phdr(visit, &id);
  return id;
}
#else
std::string compilerBuildId() { return {}; } // which turns the cache off
#endif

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

DiskCache::DiskCache(std::string directory) : compilerId_(compilerBuildId()) {
  if (!compilerId_.empty())
    directory_ = std::move(directory);
}

// pruneCache removes only files with this prefix.
std::string DiskCache::pathOf(const std::string &key) const {
  return directory_ + "/llvmcache-" + hexDigest(compilerId_ + key);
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

void DiskCache::store(const std::string &key, const std::string &contents) const {
  namespace fs = llvm::sys::fs;
  const std::string path = pathOf(key);
  int descriptor = -1;
  llvm::SmallString<128> temporary;
  if (!isOn() || fs::create_directories(directory_, true, fs::owner_all) ||
      fs::createUniqueFile(path + ".%%%%%%%%", descriptor, temporary))
    return;
  llvm::raw_fd_ostream file(descriptor, /*shouldClose=*/true);
  file << checksum(path, contents) << contents;
  file.close();
  if (file.has_error() || fs::rename(temporary, path))
    fs::remove(temporary);
  file.clear_error();
  prune(directory_);
}

} // namespace glslcl::runtime
