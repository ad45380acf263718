#include "effect/formats/locate.h"

#include "effect/errors.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <filesystem>

namespace glslcl::effect {
namespace {

namespace fs = std::filesystem;

// Presets are made on Windows, where the case of a name does not matter.
fs::path inTheDisksCase(const fs::path &path) {
  fs::path found = path.is_absolute() ? "" : ".";
  std::error_code ignored;
  for (fs::path name : path) {
    if (!fs::exists(found / name, ignored))
      for (const fs::directory_entry &entry : fs::directory_iterator(found, ignored))
        if (llvm::StringRef(entry.path().filename().string()).equals_insensitive(name.string()))
          name = entry.path().filename();
    found /= name;
  }
  return found;
}

} // namespace

std::optional<std::string> locateOnDisk(const std::string &path) {
  std::error_code error;
  const fs::path found = fs::exists(path, error) ? fs::path(path) : inTheDisksCase(path);
  const fs::file_type type = fs::status(found, error).type();
  if (type == fs::file_type::not_found)
    return std::nullopt;
  if (!error && type != fs::file_type::regular && type != fs::file_type::directory)
    refuse("cannot read " + inQuotes(path) + ": it is a pipe or a device");
  llvm::SmallString<256> real; // MinGW's fs::canonical would not follow links
  if ((error = llvm::sys::fs::real_path(found.string(), real)))
    refuse("cannot read " + inQuotes(path) + ": " + error.message());
  return llvm::sys::path::convert_to_slash(real);
}

} // namespace glslcl::effect
