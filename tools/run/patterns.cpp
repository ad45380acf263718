// Patterns go through glob(3), and numbers follow the %04d of printf.
#include "run/patterns.h"

#include "media/picture.h"
#include "run/text.h"

#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <filesystem>

namespace glslcl::run {
namespace {

namespace fs = std::filesystem;

// A name around its %d or %04d.
struct NumberedName {
  std::string before, after;
  size_t width;

  static std::optional<NumberedName> parse(const std::string &text) {
    for (size_t at = 0; (at = text.find('%', at)) != std::string::npos; ++at) {
      size_t end = text.find_first_not_of("0123456789", at + 1);
      if (end <= at + 3 && text[end] == 'd')
        return NumberedName{text.substr(0, at), text.substr(end + 1),
                            std::stoul('0' + text.substr(at + 1, end - at - 1))};
    }
    return std::nullopt;
  }

  std::string digits(uint64_t number) const {
    std::string text = std::to_string(number);
    return text.insert(0, width - std::min(width, text.size()), '0');
  }
};

bool isFolder(const std::string &path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

std::string escapedForGlob(const std::string &text) {
  std::string escaped;
  for (char letter : text)
    escaped.append(std::strchr("*?[\\", letter) ? "\\" : "") += letter;
  return escaped;
}

// Cameras write .JPG, which *.jpg should find.
std::string withCaselessExtension(const std::string &pattern) {
  if (!files::encodingOf(pattern))
    return pattern;
  std::string extension = files::extensionOf(pattern);
  std::string result = pattern.substr(0, pattern.size() - extension.size() + 1);
  for (char letter : extension.substr(1))
    result += {'[', letter, char(std::toupper(letter)), ']'};
  return result;
}

// Files only, with the numbers in their names in order: 9 comes before 10.
std::vector<std::string> matchingFiles(const std::string &pattern) {
  glob_t found = {};
  glob(pattern.c_str(), GLOB_NOSORT | GLOB_MARK | GLOB_TILDE, nullptr, &found);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  std::erase_if(paths, [](const std::string &path) { return path.ends_with('/'); });
  std::ranges::sort(paths, [](const std::string &a, const std::string &b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
  });
  return paths;
}

FileList listSequence(const NumberedName &name) {
  std::map<uint64_t, std::string> byNumber;
  for (const std::string &path :
       matchingFiles(escapedForGlob(name.before) + "[0-9]*" + escapedForGlob(name.after))) {
    uint64_t number =
        std::strtoull(path.c_str() + std::min(name.before.size(), path.size()), nullptr, 10);
    if (path == name.before + name.digits(number) + name.after)
      byNumber[number] = path;
  }
  FileList list = {FileList::Sequence};
  for (const auto &[number, path] : byNumber) {
    list.numbers.push_back(number);
    list.paths.push_back(path);
  }
  return list;
}

std::optional<std::pair<uint64_t, uint64_t>> identityOf(const std::string &path, int standard) {
  struct stat status = {};
  if ((path == "-" ? fstat(standard, &status) : stat(path.c_str(), &status)) != 0 ||
      !S_ISREG(status.st_mode))
    return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

} // namespace

FileList listFiles(const std::string &input) {
  FileList list = {FileList::Photos};
  std::optional<NumberedName> numbered = NumberedName::parse(input);
  if (isFolder(input))
    list.paths = matchingFiles(escapedForGlob(input) + (input.ends_with('/') ? "*" : "/*"));
  else if (access(input.c_str(), F_OK) == 0 ||
           (!numbered && input.find_first_of("*?[") == std::string::npos))
    return {FileList::One, {input}};
  else if (numbered)
    list = listSequence(*numbered);
  else
    list.paths = matchingFiles(withCaselessExtension(input));
  // A folder, or a pattern such as photos/*, also holds notes and sidecar files.
  if (list.kind == FileList::Photos)
    std::erase_if(list.paths, [](const std::string &path) { return !files::encodingOf(path); });
  if (list.paths.empty())
    refuse("no picture matches " + inQuotes(input));
  return list;
}

std::optional<std::string> numberedName(const std::string &name, uint64_t number) {
  std::optional<NumberedName> parts = NumberedName::parse(name);
  return parts ? std::optional(parts->before + parts->digits(number) + parts->after) : std::nullopt;
}

NameTemplate::NameTemplate(std::string text) : text_(std::move(text)) {
  if (text_ != "-" && (text_.ends_with('/') || isFolder(text_)))
    text_ += text_.ends_with('/') ? "{name}.{ext}" : "/{name}.{ext}";
}

bool NameTemplate::usesName() const { return text_.find("{name}") != std::string::npos; }
bool NameTemplate::usesNumber() const { return NumberedName::parse(text_).has_value(); }

std::string NameTemplate::fill(const std::string &input, std::optional<uint64_t> number) const {
  std::string text = number ? numberedName(text_, *number).value_or(text_) : text_;
  const std::pair<std::string_view, std::string> fields[] = {
      {"{name}", fs::path(input).stem()},
      {"{ext}", fs::path(input).extension().string().erase(0, 1)}};
  for (size_t at = 0; (at = text.find('{', at)) != std::string::npos;) {
    auto field = std::ranges::find_if(fields, [&](const auto &one) {
      return text.compare(at, one.first.size(), one.first) == 0;
    });
    if (field != std::end(fields))
      text.replace(at, field->first.size(), field->second);
    at += field != std::end(fields) ? field->second.size() : 1;
  }
  return text;
}

void OverwriteGuard::protect(const std::string &input) {
  if (auto identity = identityOf(input, STDIN_FILENO))
    inputs_.emplace(*identity, input);
}

void OverwriteGuard::check(const std::string &output) const {
  if (auto identity = identityOf(output, STDOUT_FILENO); identity && inputs_.contains(*identity))
    refuse("the output " + inQuotes(output) + " would overwrite the input " +
           inQuotes(inputs_.at(*identity)));
}

void makeFolderFor(const std::string &path) {
  fs::path folder = fs::path(path).parent_path();
  std::error_code error;
  if (!folder.empty() && (fs::create_directories(folder, error), error))
    refuse("cannot make the folder " + inQuotes(folder.string()) + ": " + error.message());
}

} // namespace glslcl::run
