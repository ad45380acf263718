// Parses a command line, and describes it as help or as a man page.
#include "common/command.h"

#include <csignal>
#include <cstdio>
#include <optional>
#include <stdexcept>
#include <utility>

namespace glslcl::tools {
namespace {

std::vector<std::string_view> splitAt(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    parts.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(text.size(), parts.back().size() + separator.size()));
  }
  return parts;
}

std::string synopsis(const Option &option) {
  bool isJoined = option.value.empty() || option.spellings.ends_with('=');
  return std::string(option.spellings) + (isJoined ? "" : " ") + std::string(option.value);
}

// `lead`, then `text` in lines that start at column `indent`.
std::string wrapped(std::string lead, std::string_view text, size_t indent) {
  constexpr size_t kWidth = 100;
  std::string lines, line = std::move(lead);
  bool mustBreak = !line.empty() && line.size() + 2 > indent;
  for (std::string_view word : splitAt(text, " ")) {
    if (std::exchange(mustBreak, false) || line.size() + 1 + word.size() > kWidth)
      lines += std::exchange(line, "") + '\n';
    line.resize(line.size() > indent ? line.size() + 1 : indent, ' ');
    line += word;
  }
  return lines + line + '\n';
}

std::string helpText(const Command &command) {
  std::string name(command.name);
  std::string text = name + " - " + std::string(command.summary) + "\n\nUsage: " + name + ' ' +
                     std::string(command.usage) + '\n';
  for (std::string_view paragraph : splitAt(command.description, "\n"))
    text += '\n' + wrapped("", paragraph, 0);
  text += "\nOptions:\n";
  for (const Option &option : command.options)
    text += wrapped("  " + synopsis(option), option.help, 28);
  if (!command.examples.empty())
    text += "\nExamples:\n";
  for (const Example &example : command.examples) {
    text += wrapped("", example.purpose, 2);
    for (std::string_view line : splitAt(example.command, "\n"))
      text += "    " + std::string(line) + '\n';
  }
  return text;
}

std::string roffLines(std::string_view text) {
  std::string roff;
  for (std::string_view line : splitAt(text, "\n")) {
    roff += "\\&"; // so that a leading dot is text
    for (char c : line)
      roff += c == '\\' ? "\\e" : c == '-' ? "\\-" : c == '\'' ? "\\(aq" : std::string(1, c);
    roff += '\n';
  }
  return roff;
}

std::string manPage(const Command &command) {
  std::string name(command.name);
  std::string roff = ".TH " + name + " 1 \"\" \"glslcl " GLSLCL_VERSION "\"\n.SH NAME\n" + name +
                     " \\- " + std::string(command.summary) + "\n.SH SYNOPSIS\n.B " + name + '\n' +
                     roffLines(command.usage) + ".SH DESCRIPTION\n";
  for (std::string_view paragraph : splitAt(command.description, "\n"))
    roff += roffLines(paragraph) + ".sp\n";
  roff += ".SH OPTIONS\n";
  for (const Option &option : command.options)
    roff += ".TP\n.B " + roffLines(synopsis(option)) + roffLines(option.help);
  if (!command.examples.empty())
    roff += ".SH EXAMPLES\n";
  for (const Example &example : command.examples)
    roff +=
        ".PP\n" + roffLines(example.purpose) + ".IP\n.EX\n" + roffLines(example.command) + ".EE\n";
  return roff;
}

struct OptionMatch {
  const Option *option = nullptr;
  size_t length = 0;                // of the spelling; the longest wins, so -MD is not -M
  std::optional<std::string> value; // if the word holds it
};

OptionMatch matchOption(const Command &command, std::string_view word) {
  OptionMatch best;
  for (const Option &option : command.options)
    for (std::string_view spelling : splitAt(option.spellings, ", ")) {
      if (!word.starts_with(spelling) || spelling.size() <= best.length)
        continue;
      std::string rest(word.substr(spelling.size()));
      if (spelling.ends_with('=') ||
          (!rest.empty() && !option.value.empty() && spelling.size() == 2))
        best = {&option, spelling.size(), rest};
      else if (rest.empty())
        best = {&option, spelling.size()};
      else if (rest[0] == '=' && !option.value.empty())
        best = {&option, spelling.size(), rest.substr(1)};
    }
  return best;
}

// Stops early once an option has set `answer`.
void applyArguments(const Command &command, std::span<char *> words, const std::string &answer) {
  bool onlyOperands = false;
  for (size_t i = 0; i < words.size() && answer.empty(); ++i) {
    std::string word = words[i];
    if (onlyOperands || word.size() < 2 || word[0] != '-') {
      command.operand(word);
      continue;
    }
    if ((onlyOperands = word == "--"))
      continue;
    OptionMatch match = matchOption(command, word);
    if (!match.option)
      throw std::runtime_error((word[1] == '-' ? "unsupported option: '" : "unknown argument: '") +
                               word + "'; --help lists the options");
    if (!match.value && !match.option->value.empty()) {
      if (++i == words.size())
        throw std::runtime_error("'" + word + "' needs a value: " + synopsis(*match.option));
      match.value = words[i];
    }
    match.option->apply(match.value.value_or(""));
  }
}

void endCleanly(int number) {
  io::removeTemporaryFiles();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

} // namespace

int runCommand(const Command &command, int argc, char **argv, const std::function<int()> &run) {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM})
    if (std::signal(number, endCleanly) == SIG_IGN) // as under nohup
      std::signal(number, SIG_IGN);
  Command whole = command;
  std::string answer;
  whole.options.insert(
      whole.options.end(),
      {{"-h, --help", "", "Print this help.", [&](auto &) { answer = helpText(whole); }},
       {"--man", "", "Print the man page, in roff.", [&](auto &) { answer = manPage(whole); }},
       {"--version", "", "Print the version.",
        [&](auto &) { answer = std::string(command.name) + " " GLSLCL_VERSION "\n"; }}});
  try {
    applyArguments(whole, std::span(argv, argc).subspan(1), answer);
    if (answer.empty())
      return run();
    writeOutput("-", answer);
    return 0;
  } catch (const std::bad_alloc &) {
    printError(command.name, "out of memory");
  } catch (const std::exception &error) {
    printError(command.name, error.what());
  }
  return 1;
}

void printError(std::string_view tool, std::string_view message) {
  std::string line = std::string(tool) + ": error: " + std::string(message);
  std::fprintf(stderr, "%s%s", line.c_str(), line.ends_with('\n') ? "" : "\n");
}

} // namespace glslcl::tools
