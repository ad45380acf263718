// Finds and reads headers in the file system.
#include <glslcl/glslcl.hpp>

#include <cerrno>
#include <filesystem>
#include <fstream>

namespace glslcl {
namespace {

namespace fs = std::filesystem;

// This is above the front end's own limit, so that the front end reports a file that is too large.
constexpr uintmax_t kMostHeaderBytes = 128 << 20;

// Only a regular file is a header: a pipe or a device might never end.
std::optional<Source> readHeader(const fs::path &path) {
  std::error_code error;
  uintmax_t size = fs::file_size(path, error);
  if (error)
    return std::nullopt;
  // `#pragma once` compares names, so remove each "dir/.." unless a symbolic link would make that a
  // different file.
  fs::path shorter = path.lexically_normal();
  Source header{(fs::equivalent(path, shorter, error) ? shorter : path).generic_string()};
  header.text.resize(std::min(size, kMostHeaderBytes));
  std::ifstream file(path, std::ios::binary);
  header.text.resize(file.read(header.text.data(), std::ssize(header.text)).gcount());
  if (!file.is_open() || file.bad())
    throw std::system_error(errno, std::generic_category(), header.name);
  return header;
}

} // namespace

Includer fileIncluder(std::vector<std::string> directories) {
  return [directories = std::move(directories)](const IncludeRequest &request) {
    std::optional<Source> header;
    if (!request.angled || request.name.starts_with('/'))
      header = readHeader(fs::path(request.includer).parent_path() / request.name);
    for (size_t i = 0; i < directories.size() && !header; ++i)
      header = readHeader(fs::path(directories[i]) / request.name);
    return header;
  };
}

} // namespace glslcl
