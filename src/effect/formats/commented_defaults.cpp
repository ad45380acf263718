// Finds the comment that belongs to each uniform, and lets the compiler evaluate it.
#include "effect/formats/commented_defaults.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace glslcl::effect {
namespace {

// The source with the preprocessor's dead branches blanked, as the compiler sees them. A marker
// line in each branch tells whether it was kept.
std::string withoutDeadBranches(const Text &source) {
  const Text bare = {source.place, withoutComments(source.text)};
  const std::vector<Line> lines = linesOf(bare);
  const auto markerOf = [](size_t line) { return "glslcl_branch_" + std::to_string(line); };
  const auto startsBranch = [](const Line &line) {
    return std::ranges::any_of(
        std::array{"if", "ifdef", "ifndef", "elif", "else", "endif"},
        [&](const char *name) { return directiveOn(line.text, name).has_value(); });
  };
  std::string marked;
  for (size_t line = 0; line < lines.size(); ++line)
    marked +=
        lines[line].text.str() + '\n' + (startsBranch(lines[line]) ? markerOf(line) + '\n' : "");
  const CompileResult kept = compile({{source.place.file, marked}},
                                     {.output = glslcl::Output::Preprocessed, .version = "100"});

  std::string live = source.text;
  bool isLive = true;
  for (size_t line = 0; line < lines.size() && kept.succeeded; ++line) {
    const bool isBranch = startsBranch(lines[line]);
    if (isBranch)
      isLive = mentions(kept.output, markerOf(line));
    if (isBranch || !isLive)
      live.replace(lines[line].text.data() - bare.text.data(), lines[line].text.size(),
                   lines[line].text.size(), ' ');
  }
  return live;
}

// The macros and global constants, which a default may use.
std::string constantsOf(const Text &code) {
  std::string macros, constants, statement;
  int depth = 0;
  for (const Line &line : linesOf(code)) {
    if (directiveOn(line.text, "define") && !line.text.contains('\\'))
      macros += line.text.str() + '\n';
    if (line.text.contains('#'))
      continue;
    for (const char c : line.text.str() + ' ') {
      depth += (c == '{') - (c == '}');
      statement += c;
      if (c == ';' && depth == 0 && wordsOf(statement)[0] == "const")
        constants += statement + '\n';
      if (c == ';' || c == '}')
        statement.clear();
    }
  }
  return macros + constants;
}

std::optional<std::vector<double>>
evaluated(const VariableInfo &uniform, llvm::StringRef expression, const std::string &context) {
  const std::string type = uniform.type + (uniform.isArray ? "[]" : "");
  try {
    return reflect({{"default.frag", "#version 450\n" + context + "uniform " + type +
                                         " glslcl_value = " + (uniform.isArray ? "" : type) + '(' +
                                         expression.str() + "\n);\nvoid main() {}"}})
        .initialValues.at(0);
  } catch (const Error &) {
    return std::nullopt;
  }
}

// Words may follow the expression, as in "4 (the count)". An operator may not, or a mistake in the
// expression would cut it short in silence.
bool isRemark(llvm::StringRef rest) {
  const std::vector<llvm::StringRef> words = wordsOf(rest);
  if (words.empty() || !llvm::StringRef("+-*/%<>=&|?:.[").contains(words[0][0]))
    return true;
  return std::ranges::adjacent_find(words, [](llvm::StringRef left, llvm::StringRef right) {
           return isIdentifier(left) && isIdentifier(right);
         }) != words.end();
}

std::vector<double> valueOfComment(const VariableInfo &uniform, llvm::StringRef comment,
                                   const std::string &constants, const FileLine &place) {
  constexpr size_t kMaxCommentBytes = 512;
  const llvm::StringRef text = comment.take_front(kMaxCommentBytes)
                                   .split(';')
                                   .first.split("//")
                                   .first.split("/*")
                                   .first.trim();
  for (size_t end = text.size(); end > 0 && end <= text.size();
       end = text.find_last_of(" \t,", end)) {
    const llvm::StringRef head = text.take_front(end);
    if (head.count('(') != head.count(')') || !isRemark(text.substr(end)))
      continue;
    for (const std::string &context : {std::string(), constants})
      if (std::optional<std::vector<double>> value = evaluated(uniform, head, context))
        return *value;
  }
  refuseAt(place, "the commented default of " + inQuotes(uniform.name) + ", " + inQuotes(text) +
                      ", is not a constant " + uniform.type);
}

} // namespace

// In `uniform T a /* = 1 */, b, c; // = 2`, a comment serves the names before it that have none. It
// may stand within the declaration, after it on its line, or alone on the line below.
std::map<std::string, std::vector<double>> commentedDefaults(const Text &source,
                                                             const ProgramInfo &program) {
  const std::string live = withoutDeadBranches(source);
  const std::string constants = constantsOf({{}, withoutComments(live)});
  std::map<std::string, std::vector<double>> defaults;
  std::vector<const VariableInfo *> waiting;
  bool inDeclaration = false;
  FileLine place = source.place;
  unsigned lastLine = 0; // of the latest declaration
  for (llvm::StringRef rest = live; !rest.empty();) {
    const std::string_view next = rest;
    size_t length = 1;
    if (next.starts_with("//") || next.starts_with("/*")) {
      const size_t close = std::min(rest.find(next[1] == '/' ? "\n" : "*/", 2), rest.size());
      length = close + (next[1] == '/' ? 0 : 2);
      llvm::StringRef comment = rest.slice(2, close).ltrim();
      if (comment.consume_front("=") && !std::string_view(comment).starts_with('=') &&
          (inDeclaration || place.line <= lastLine + 1))
        for (const VariableInfo *uniform : std::exchange(waiting, {}))
          defaults[uniform->name] = valueOfComment(*uniform, comment, constants, place);
    } else if (!llvm::isSpace(rest[0])) {
      const llvm::StringRef word =
          rest.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
      length = std::max<size_t>(word.size(), 1);
      if (!inDeclaration)
        waiting.clear();
      const auto uniform = std::ranges::find(program.uniforms, word.str(), &VariableInfo::name);
      if (inDeclaration && uniform != program.uniforms.end())
        waiting.push_back(&*uniform);
      inDeclaration = word == "uniform" || (inDeclaration && rest[0] != ';');
      lastLine = place.line;
    }
    place.line += rest.take_front(length).count('\n');
    rest = rest.substr(length);
  }
  return defaults;
}

} // namespace glslcl::effect
