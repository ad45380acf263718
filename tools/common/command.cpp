// Parses a command line.
#include "common/command.h"

#include "common/help.h"
#include "os/os.h"

#include <cstdio>
#include <optional>
#include <stdexcept>
#include <utility>

namespace glslcl::tools {
namespace {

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

} // namespace

int runCommand(const Command &command, int argc, char **argv, const std::function<int()> &run) {
  os::cleanUpOnSignals(io::removeTemporaryFiles);
  Command whole = command;
  std::string answer;
  whole.options.insert(
      whole.options.end(),
      {{"-h, --help", "", "Print this help.", [&](auto &) { answer = helpText(whole); }},
       {"--man", "", "Print the man page, in roff.", [&](auto &) { answer = manPage(whole); }},
       {"--completion", "bash|zsh|fish", "Print a script that completes the options in that shell.",
        [&](auto &shell) { answer = completion(whole, shell); }},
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
