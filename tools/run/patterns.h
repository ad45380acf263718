// The files that one -i stands for, and the names that one -o gives to their results.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace glslcl::run {

struct FileList {
  enum Kind : uint8_t {
    One,      // a plain name, which may be a video's
    Photos,   // a pattern such as *.jpg, or a folder
    Sequence, // a name with a number such as %04d
  } kind = One;
  std::vector<std::string> paths; // in order
  std::vector<uint64_t> numbers;  // of a sequence's files

  bool isMany() const { return kind != One; }
};
// Finds at least one. A file that exists is never taken for a pattern.
FileList listFiles(const std::string &input);

// `name` with the number in place of its %d or %04d; nothing if it has neither.
std::optional<std::string> numberedName(const std::string &name, uint64_t number);

// An output's name, with {name} and {ext} for those of an input, or with a number such as %04d. The
// name of a folder stands for FOLDER/{name}.{ext}.
class NameTemplate {
public:
  explicit NameTemplate(std::string text);

  bool usesName() const;
  bool usesNumber() const;
  std::string fill(const std::string &input, std::optional<uint64_t> number = {}) const;

private:
  std::string text_;
};

// Refuses to write a file that is read, under whatever name.
class OverwriteGuard {
public:
  void protect(const std::string &input);
  void check(const std::string &output) const;

private:
  std::map<std::pair<uint64_t, uint64_t>, std::string> inputs_; // by device and inode
};

void makeFolderFor(const std::string &path);

} // namespace glslcl::run
