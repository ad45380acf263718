// Patterns follow the shell's rules, with ** for any depth, and numbers follow printf's %04d.
#include "render/patterns.h"

#include "media/picture.h"

#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <filesystem>

namespace glslcl::render {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kClipExtensions =
    ".mp4.m4v.mov.mkv.webm.avi.ts.m2ts.mts.mpg.mpeg.vob.wmv.flv.ogv.3gp.y4m.mxf.dv.apng.";
constexpr std::string_view kSystemFiles[] = {"desktop.ini", "Thumbs.db", "@eaDir", "__MACOSX"};

// A name around its %d or %04d.
struct NumberedName {
  std::string before, after;
  size_t width;

  static std::optional<NumberedName> parse(const std::string &text) {
    for (size_t at = 0; (at = text.find('%', at)) != std::string::npos; ++at) {
      const size_t end = text.find_first_not_of("0123456789", at + 1);
      if (end <= at + 3 && text[end] == 'd')
        return NumberedName{text.substr(0, at), text.substr(end + 1),
                            std::stoul('0' + text.substr(at + 1, end - at - 1))};
    }
    return std::nullopt;
  }

  std::string with(uint64_t number) const {
    std::string digits = std::to_string(number);
    return before + digits.insert(0, width - std::min(width, digits.size()), '0') + after;
  }
};

bool isFolder(const std::string &path) {
  std::error_code ignored;
  return fs::is_directory(path.empty() ? "." : path, ignored);
}

bool isThere(const std::string &path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

// The longest start of a path that is a folder, with its last slash.
std::string existingFolderOf(const std::string &path) {
  size_t length = 0;
  for (size_t slash = 0; (slash = path.find('/', length)) != std::string::npos &&
                         isFolder(path.substr(0, slash + 1));)
    length = slash + 1;
  return path.substr(0, length);
}

// Without hidden and system files, and with the numbers in the names in order: 9 comes before 10.
std::vector<std::string> namesIn(const std::string &folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator at(folder.empty() ? "." : folder, error), end; !error && at != end;
       at.increment(error))
    if (const std::string name = at->path().filename().string();
        !name.starts_with('.') && !std::ranges::count(kSystemFiles, name))
      names.push_back(name);
  if (error)
    refuse("cannot read the folder " + inQuotes(folder) + ": " + error.message());
  std::ranges::sort(names, [](const std::string &a, const std::string &b) {
    return llvm::StringRef(a).compare_numeric(b) < 0;
  });
  return names;
}

// Cameras write .JPG, which *.jpg should find.
bool matchesPattern(const std::string &pattern, const std::string &name) {
  const auto folded = [](const std::string &text) {
    const std::string extension = media::extensionOf(text);
    return text.substr(0, text.size() - extension.size()) + extension;
  };
  const std::string text = folded(pattern); // the matcher points into it
  llvm::Expected<llvm::GlobPattern> matcher = llvm::GlobPattern::create(text);
  if (llvm::errorToBool(matcher.takeError()))
    refuse("the pattern " + inQuotes(pattern) + " has a broken [...]; write [[] for a plain [");
  return matcher->match(folded(name));
}

struct Search {
  // Adds the matches of `pattern` in `folder`, whose end is the subfolder that ** stood for.
  void visit(const std::string &folder, const std::string &subfolder, const std::string &pattern) {
    const size_t slash = pattern.find('/');
    const std::string part = pattern.substr(0, slash);
    const std::string rest = slash == std::string::npos ? "" : pattern.substr(slash + 1);
    if (slash != std::string::npos && isFolder(folder + part))
      return visit(folder + part + '/', subfolder, rest);
    if (part == "**")
      visit(folder, subfolder, rest.empty() ? "*" : rest);
    for (const std::string &name : namesIn(folder)) {
      const std::string path = folder + name;
      std::error_code ignored;
      if (!isFolder(path)) {
        if (slash == std::string::npos && part != "**" && matchesPattern(part, name))
          add({path, subfolder});
      } else if (fs::equivalent(path, resultFolder, ignored)) {
        continue;
      } else if (part == "**" && fs::is_symlink(path, ignored)) { // it may lead in a circle
        list.skipped.push_back(path);
      } else if (part == "**") {
        visit(path + '/', subfolder + name + '/', pattern);
      } else if (slash != std::string::npos && matchesPattern(part, name)) {
        visit(path + '/', subfolder, rest);
      }
    }
  }

  void add(FileList::File file) {
    if (media::pictureTypeOfName(file.path) || isClipName(file.path))
      list.files.push_back(std::move(file));
    else
      list.skipped.push_back(file.path);
  }

  std::string resultFolder;
  FileList list = {FileList::Matches};
};

FileList listSequence(const std::string &folder, const NumberedName &name) {
  FileList list = {FileList::Sequence};
  for (const std::string &entry : namesIn(folder)) {
    const uint64_t number =
        std::strtoull(entry.c_str() + std::min(name.before.size(), entry.size()), nullptr, 10);
    if (const std::string own = name.with(number);
        entry == own.substr(0, own.find('/')) && isThere(folder + own))
      list.files.push_back({folder + own, "", number});
  }
  std::ranges::sort(list.files, {}, &FileList::File::number);
  return list;
}

} // namespace

bool isClipName(std::string_view path) {
  const std::string extension = media::extensionOf(path);
  return !extension.empty() && kClipExtensions.find(extension + '.') != std::string_view::npos;
}

FileList listFiles(const std::string &given, const std::string &resultFolder) {
  std::string input = llvm::sys::path::convert_to_slash(given);
  if (const char *home = std::getenv("HOME"); home && input.starts_with("~/") && !isThere("~"))
    input.replace(0, 1, home); // the quotes around a pattern keep the shell from doing this
  if (isFolder(input))
    input += input.ends_with('/') ? "**" : "/**";
  else if (isThere(input))
    return {FileList::One, {{input}}};
  const std::string folder = existingFolderOf(input), pattern = input.substr(folder.size());
  const std::optional<NumberedName> numbered = NumberedName::parse(pattern);
  if (!numbered && pattern.find_first_of("*?[") == std::string::npos)
    return {FileList::One, {{input}}};
  Search search = {resultFolder};
  if (numbered)
    search.list = listSequence(folder, *numbered);
  else
    search.visit(folder, "", pattern);
  if (search.list.files.empty())
    refuse("no picture matches " + inQuotes(given) + ", and no clip");
  return search.list;
}

NameTemplate::NameTemplate(const std::string &given) {
  const std::string text = llvm::sys::path::convert_to_slash(given);
  if (text.empty() || text == "-" || (isThere(text) && !isFolder(text))) {
    plain_ = text;
    return;
  }
  const std::string whole = text.ends_with('/') ? text + "{name}.{ext}"
                            : isFolder(text)    ? text + "/{name}.{ext}"
                                                : text;
  // A folder that has yet to be made is plain text too, if only it was named.
  const bool namesOnlyFolder = whole != text && text.find('{') == std::string::npos;
  plain_ = namesOnlyFolder ? whole.substr(0, whole.rfind('/') + 1) : existingFolderOf(whole);
  rest_ = whole.substr(plain_.size());
}

bool NameTemplate::usesName() const { return rest_.find("{name}") != std::string::npos; }
bool NameTemplate::usesExtension() const { return rest_.ends_with("{ext}"); }
bool NameTemplate::usesNumber() const { return NumberedName::parse(rest_).has_value(); }

std::string NameTemplate::fill(const FileList::File &input, std::optional<uint64_t> number) const {
  const std::optional<NumberedName> numbered = NumberedName::parse(rest_);
  std::string text = number && numbered ? numbered->with(*number) : rest_;
  if (const size_t name = text.find("{name}"); name != std::string::npos)
    text.insert(text.rfind('/', name) + 1, "{subfolder}");
  const std::pair<std::string_view, std::string> fields[] = {
      {"{subfolder}", input.subfolder},
      {"{name}", fs::path(input.path).stem().string()},
      {"{ext}", fs::path(input.path).extension().string().erase(0, 1)}};
  for (size_t at = 0; (at = text.find('{', at)) != std::string::npos;) {
    const auto *field = std::ranges::find_if(fields, [&](const auto &one) {
      return text.compare(at, one.first.size(), one.first) == 0;
    });
    if (field != std::end(fields))
      text.replace(at, field->first.size(), field->second);
    at += field != std::end(fields) ? field->second.size() : 1;
  }
  return plain_ + text;
}

void OverwriteGuard::protect(const std::string &input) {
  const std::lock_guard lock(mutex_);
  if (const auto identity = io::identityOf(input, io::kStdin))
    inputs_.emplace(*identity, input);
}

void OverwriteGuard::check(const std::string &output) const {
  const std::lock_guard lock(mutex_);
  if (const auto identity = io::identityOf(output, io::kStdout);
      identity && inputs_.contains(*identity))
    refuse("the output " + inQuotes(output) + " would overwrite the input " +
           inQuotes(inputs_.at(*identity)));
}

void makeFolderFor(const std::string &path) {
  const fs::path folder = fs::path(path).parent_path();
  std::error_code error;
  if (!folder.empty() && (fs::create_directories(folder, error), error))
    refuse("cannot make the folder " + inQuotes(folder.string()) + ": " + error.message());
}

} // namespace glslcl::render
