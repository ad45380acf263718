// Decides whether a file is part of the effect's collection.
#include "effect/formats/collection.h"

#include "effect/formats/locate.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

#include <algorithm>

namespace glslcl::effect {
namespace {

namespace fs = std::filesystem;

// libretro's repositories have one of these at their top.
constexpr const char *kCollectionMarkers[] = {"stock.slang", "stock.glsl"};
// Where packs keep what their effects share.
constexpr llvm::StringRef kResourceFolders[] = {"shaders", "include",  "common",    "lib",
                                                "luts",    "textures", "resources", "graphics"};
constexpr llvm::StringRef kPersonalFolders[] = {"Desktop", "Documents", "Downloads", "Movies",
                                                "Music",   "Pictures",  "Videos"};
constexpr llvm::StringRef kPresetParts[] = {".slang", ".slangp", ".glsl", ".glslp", ".params"};
constexpr llvm::StringRef kHeaderTypes[] = {".glsl", ".slang", ".inc", ".h"};
constexpr llvm::StringRef kPictureTypes[] = {".png", ".jpg", ".jpeg", ".bmp", ".tga"};

bool isUnder(const fs::path &path, const fs::path &folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

// Whether a folder holds all sorts of things, so that it is nobody's collection.
bool isCatchAll(const fs::path &folder) {
  llvm::SmallString<128> homeName;
  llvm::sys::path::home_directory(homeName);
  std::error_code ignored;
  const fs::path home = fs::canonical(homeName.c_str(), ignored), parent = folder.parent_path();
  return parent == folder.root_path() || parent == "/home" || isUnder(home, folder) ||
         folder == fs::canonical(fs::temp_directory_path(ignored), ignored) ||
         (parent == home && llvm::is_contained(kPersonalFolders, folder.filename().string()));
}

bool isResourceFolder(const fs::path &name) {
  return llvm::is_contained(kResourceFolders, llvm::StringRef(name.string()).lower());
}

bool belongsTo(const fs::path &file, const fs::path &root) {
  fs::path fork = root;
  while (!isUnder(file, fork) && fork.has_relative_path())
    fork = fork.parent_path();
  const fs::path branch = file.lexically_relative(fork);
  if (branch.empty() ||
      std::ranges::any_of(branch, [](const fs::path &name) { return name.string()[0] == '.'; }))
    return false;
  const bool isHeader = llvm::is_contained(kHeaderTypes, lowerExtension(file.string()));
  const bool isResource =
      (isHeader || llvm::is_contained(kPictureTypes, lowerExtension(file.string()))) &&
      (isResourceFolder(*branch.begin()) || isResourceFolder(fork.filename()));
  if (fork == root)
    return !branch.has_parent_path() || isHeader || isResource || !isCatchAll(root);
  return isResource && !isCatchAll(fork);
}

[[noreturn]] void refuseMissing(const std::string &path, const FileLine &asker) {
  refuseAt(asker, "cannot read " + inQuotes(fs::path(path).lexically_normal().generic_string()) +
                      ": No such file");
}

[[noreturn]] void refuseOutside(const fs::path &real, const FileLine &asker) {
  refuseAt(asker, inQuotes(real.generic_string()) +
                      " is outside the effect's collection; if you trust the effect, allow the "
                      "folder, as with --allow " +
                      inQuotes(real.parent_path().generic_string()));
}

} // namespace

Collection::Collection(const LoadOptions &options)
    : files_(options.files), includeFolders_(options.includeFolders) {
  if (!files_.read)
    refuse("LoadOptions::files has no way to read a file");
  if (!files_.locate)
    files_.locate = locateOnDisk;
  for (const std::string &folder :
       llvm::concat<const std::string>(options.allowedFolders, options.includeFolders))
    allow(folder);
  allow(options.mediaFolder);
}

void Collection::allow(const std::string &path) {
  if (const std::optional<Path> real = path.empty() ? std::nullopt : locate(path, {}))
    allowed_.insert(*real);
}

std::optional<fs::path> Collection::locate(const std::string &path, const FileLine &asker) const {
  try {
    const std::optional<std::string> real = files_.locate(path);
    return real ? real : files_.locate(Path(path).lexically_normal().generic_string());
  } catch (const Error &error) {
    refuseAt(asker, error.what());
  }
}

// The short name serves, unless a link or the case of a letter makes it another file or none.
std::optional<Collection::File> Collection::fetch(const std::string &path,
                                                  const std::optional<Path> &real) const {
  std::vector<std::string> names = {Path(path).lexically_normal().generic_string()};
  if (real && files_.locate(names[0]) != real->string())
    names.clear();
  if (real)
    names.push_back(real->string());
  for (const std::string &name : names)
    if (std::optional<std::string> bytes = files_.read(name))
      return File{name, std::move(*bytes)};
  return std::nullopt;
}

std::optional<Collection::File> Collection::fetchInside(const std::string &path,
                                                        const FileLine &asker) const {
  const std::optional<Path> real = locate(path, asker);
  if (real && !holds(*real))
    refuseOutside(*real, asker);
  return fetch(path, real);
}

bool Collection::holds(const Path &real) const {
  return llvm::any_of(allowed_, [&](const Path &folder) { return isUnder(real, folder); }) ||
         llvm::any_of(roots_, [&](const Path &root) { return belongsTo(real, root); });
}

void Collection::join(const Path &folder) {
  if (!roots_.insert(folder).second)
    return;
  for (Path top = folder; !isCatchAll(top); top = top.parent_path())
    for (const char *marker : kCollectionMarkers)
      if (files_.locate((top / marker).generic_string())) {
        roots_.insert(top);
        return;
      }
}

void Collection::adopt(const std::string &path) {
  try {
    if (const std::optional<std::string> real = files_.locate(path)) {
      join(Path(*real).parent_path());
      if (const auto folder = files_.locate((Path(path).parent_path() / ".").generic_string()))
        join(*folder); // if the file is a link
    }
  } catch (const Error &) { // NOLINT(bugprone-empty-catch): a pipe has no collection
  }
}

std::optional<Text> Collection::namedIfAny(const std::string &path) {
  const std::optional<std::string> bytes = files_.read(path);
  if (!bytes)
    return std::nullopt;
  adopt(path);
  return normalizedText(path, *bytes);
}

Text Collection::named(const std::string &path) {
  std::optional<Text> text = namedIfAny(path);
  if (!text)
    refuseMissing(path, {});
  return std::move(*text);
}

Text Collection::partOfPreset(const std::string &path, const FileLine &asker) {
  const std::optional<Path> real = locate(path, asker);
  const bool isForeign = real && !holds(*real);
  const std::string type = lowerExtension(real.value_or("").generic_string());
  if (isForeign && (roots_.empty() || !llvm::is_contained(kPresetParts, type)))
    refuseOutside(*real, asker);
  const std::optional<File> file = fetch(path, real);
  if (!file)
    refuseMissing(path, asker);
  if (isForeign && type == ".glsl" && detectDialect(file->name, file->bytes) != Dialect::Libretro)
    refuseOutside(*real, asker);
  if (real && !roots_.empty() && llvm::is_contained(kPresetParts, type))
    join(real->parent_path());
  return normalizedText(file->name, file->bytes);
}

std::optional<Text> Collection::textIfAny(const std::string &path, const FileLine &asker) const {
  const std::optional<File> file = fetchInside(path, asker);
  return file ? std::optional(normalizedText(file->name, file->bytes)) : std::nullopt;
}

Text Collection::text(const std::string &path, const FileLine &asker) const {
  std::optional<Text> found = textIfAny(path, asker);
  if (!found)
    refuseMissing(path, asker);
  return std::move(*found);
}

bool Collection::has(const std::string &path) const { return fetchInside(path, {}).has_value(); }

std::string Collection::bytes(const std::string &path, const FileLine &asker) const {
  std::optional<File> file = fetchInside(path, asker);
  if (!file)
    refuseMissing(path, asker);
  return std::move(file->bytes);
}

Pixels Collection::pixels(const std::string &path, const FileLine &asker) const {
  const std::string encoded = bytes(path, asker);
  if (!files_.decode)
    refuseAt(asker, "this host cannot decode the picture " + inQuotes(path));
  try {
    return files_.decode(encoded);
  } catch (const std::runtime_error &error) {
    refuseAt(asker, inQuotes(path) + ": " + error.what());
  }
}

std::optional<Source> Collection::findHeader(const IncludeRequest &request) const {
  std::vector<std::string> paths;
  for (const std::string &folder : includeFolders_)
    paths.push_back(besideFile((Path(folder) / "").generic_string(), request.name));
  paths.insert(request.angled ? paths.end() : paths.begin(),
               besideFile(request.includer, request.name));
  std::optional<Path> outside;
  for (const std::string &path : paths)
    if (const std::optional<Path> real = locate(path, {}); real && !holds(*real))
      outside = real;
    else if (const std::optional<File> file = fetch(path, real))
      return Source{file->name, file->bytes};
  if (outside)
    refuseOutside(*outside, {});
  return std::nullopt;
}

std::optional<Source> Collection::askHost(const IncludeRequest &request, const Includer &host) {
  std::optional<Source> header = host(request);
  const std::optional<Path> real = header ? locate(header->name, {}) : std::nullopt;
  if (!real || holds(*real))
    return header;
  // What the host finds for <name> is in one of its include folders, which that makes readable.
  const Path name = Path(request.name).lexically_normal();
  if (name.is_relative() && !name.empty() && *name.begin() != "..")
    if (std::optional<Source> searched = host({name.generic_string(), request.includer, true})) {
      Path folder = searched->name;
      for (auto count = std::ranges::distance(name); count > 0; --count)
        folder = folder.parent_path();
      allow((folder / ".").generic_string());
      if (const std::optional<Path> found = locate(searched->name, {}); !found || holds(*found))
        return searched;
    }
  refuseOutside(*real, {});
}

Includer Collection::includer(Includer host) {
  return [self = shared_from_this(),
          host = std::move(host)](const IncludeRequest &request) -> std::optional<Source> {
    const std::lock_guard lock(self->includeMutex_);
    const std::tuple key = {request.name, request.includer, request.angled};
    if (const auto known = self->headers_.find(key); known != self->headers_.end())
      return known->second;
    std::optional<Source> header = host ? self->askHost(request, host) : std::nullopt;
    if (!header && (!host || !self->includeFolders_.empty()))
      header = self->findHeader(request);
    if (header)
      self->headers_[key] = *header;
    return header;
  };
}

Includer confinedIncluder(const std::vector<std::string> &paths, const LoadOptions &options) {
  const auto collection = std::make_shared<Collection>(options);
  for (const std::string &path : paths)
    collection->adopt(path);
  return collection->includer(options.compile.includer);
}

} // namespace glslcl::effect
