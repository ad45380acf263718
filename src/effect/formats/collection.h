// The files that an effect may read. Effects are downloaded from strangers, so a path in one must
// not bring any picture on the disk into the result, or any text into an error message.
#pragma once

#include "effect/formats/text.h"

#include <filesystem>
#include <mutex>
#include <set>

namespace glslcl::effect {

// docs/effects.md gives the rules. They go by where a path really leads, and only the layout of the
// disk widens them, never what an effect says. A path that is not on the disk is the host's affair.
// Each `asker` is the line that names the file.
class Collection : public std::enable_shared_from_this<Collection> {
public:
  explicit Collection(const LoadOptions &options);

  // A file that the user named, wherever it is. Its collection becomes readable.
  Text named(const std::string &path);
  std::optional<Text> namedIfAny(const std::string &path);
  void adopt(const std::string &path); // likewise, without reading it
  // A shader or a preset that a preset names. It brings its own collection too.
  Text partOfPreset(const std::string &path, const FileLine &asker);
  void allow(const std::string &path); // a file, or a folder with all that is in it

  Text text(const std::string &path, const FileLine &asker) const;
  std::optional<Text> textIfAny(const std::string &path, const FileLine &asker) const;
  std::string bytes(const std::string &path, const FileLine &asker) const;
  Pixels pixels(const std::string &path, const FileLine &asker) const;
  bool has(const std::string &path) const;

  // Asks the host's includer, if there is one, and then searches the include folders. The result
  // keeps this object alive, and gives the same text for a header every time.
  Includer includer(Includer host);

private:
  using Path = std::filesystem::path;
  struct File {
    std::string name; // for messages, and for finding what lies beside it
    std::string bytes;
  };

  std::optional<Path> locate(const std::string &path, const FileLine &asker) const;
  std::optional<File> fetch(const std::string &path, const std::optional<Path> &real) const;
  std::optional<File> fetchInside(const std::string &path, const FileLine &asker) const;
  bool holds(const Path &real) const;
  void join(const Path &folder);
  std::optional<Source> askHost(const IncludeRequest &request, const Includer &host);
  std::optional<Source> findHeader(const IncludeRequest &request) const;

  Files files_;
  std::vector<std::string> includeFolders_;
  std::set<Path> allowed_, roots_;
  std::mutex includeMutex_; // passes are compiled on several threads
  std::map<std::tuple<std::string, std::string, bool>, Source> headers_;
};

} // namespace glslcl::effect
