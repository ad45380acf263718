// Keeps bytes on disk under a key. A failure only causes a cache miss.
#pragma once

#include <optional>
#include <string>
#include <system_error>

namespace glslcl::runtime {

class DiskCache {
public:
  // Entries that another build of the compiler wrote are not found. An empty `directory` turns the
  // cache off.
  explicit DiskCache(std::string directory) : directory_(std::move(directory)) {}

  bool isOn() const { return !directory_.empty(); }
  std::optional<std::string> load(const std::string &key) const;
  std::error_code store(const std::string &key, const std::string &contents) const;

private:
  std::string pathOf(const std::string &key) const;

  std::string directory_;
};

std::string hexDigest(const std::string &bytes);

} // namespace glslcl::runtime
