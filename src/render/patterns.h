// The files that one -i stands for, and the names that one -o gives to their results.
#pragma once

#include "io/files.h"
#include "render/host.h"

#include <mutex>

namespace glslcl::render {

struct FileList {
  enum Kind : uint8_t {
    One,      // a plain name
    Matches,  // a pattern such as *.jpg, or a folder
    Sequence, // a name with a number such as %04d
  } kind = One;
  struct File {
    std::string path;
    std::string subfolder; // below a folder or a **, with its last slash
    uint64_t number = 0;   // in a sequence
  };
  std::vector<File> files;          // in order
  std::vector<std::string> skipped; // neither pictures nor clips

  bool isMany() const { return kind != One; }
};
// Finds at least one. A file that exists is never taken for a pattern. The search leaves out the
// folder of the results, if that lies below where it starts.
FileList listFiles(const std::string &input, const std::string &resultFolder);

bool isClipName(std::string_view path);

// An output's name, with {name} and {ext} for those of an input, or with a number such as %04d. The
// name of a folder stands for FOLDER/{name}.{ext}. The part of it that exists is plain text.
class NameTemplate {
public:
  explicit NameTemplate(const std::string &text);

  const std::string &folder() const { return plain_; }
  bool usesName() const;
  bool usesExtension() const;
  bool usesNumber() const;
  std::string fill(const FileList::File &input, std::optional<uint64_t> number = {}) const;

private:
  std::string plain_, rest_;
};

// Refuses to write a file that is read, under whatever name. Any thread may use it.
class OverwriteGuard {
public:
  void protect(const std::string &input);
  void check(const std::string &output) const;

private:
  mutable std::mutex mutex_;
  std::map<io::FileId, std::string> inputs_;
};

void makeFolderFor(const std::string &path);

} // namespace glslcl::render
