#include "common/help.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace glslcl::tools {
namespace {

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

// One spelling of an option.
struct Spelling {
  std::string name;
  bool takesValue;
  std::string choices; // "gpu cpu", if the value is one of a list
  std::string summary; // the first sentence, without what a shell would take for syntax
};

std::vector<Spelling> spellingsOf(const Command &command) {
  std::vector<Spelling> all;
  for (const Option &option : command.options) {
    std::string choices, summary(splitAt(option.help, ". ").at(0));
    for (std::string_view choice : splitAt(option.value, "|"))
      if (choice.size() < option.value.size() &&
          std::ranges::none_of(choice, [](char c) { return c >= 'A' && c <= 'Z'; }))
        choices.append(choices.empty() ? "" : " ").append(choice);
    std::erase_if(summary,
                  [](char c) { return std::string_view("'[]\\").find(c) != std::string::npos; });
    for (std::string_view name : splitAt(option.spellings, ", "))
      all.push_back({std::string(name), !option.value.empty(), choices, summary});
  }
  return all;
}

// Bash makes a word of each =, and completes a file's name where we offer nothing.
std::string forBash(const std::string &name, const std::vector<Spelling> &spellings) {
  std::string cases, names;
  for (const Spelling &it : spellings) {
    names += it.name + ' ';
    if (it.takesValue)
      cases += "  " + it.name.substr(0, it.name.find('=')) + ") words='" + it.choices + "' ;;\n";
  }
  return '_' + name + R"sh(() {
  local word=${2#=} before=$3 words=
  [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
  case $before in
)sh" + cases +
         "  *) [[ $word != -* ]] || words='" + names + R"sh(' ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
}
complete -o default -F _)sh" +
         name + ' ' + name + '\n';
}

std::string forZsh(const std::string &name, const std::vector<Spelling> &spellings) {
  std::string text = "#compdef " + name + "\n_arguments \\\n";
  for (const Spelling &it : spellings) {
    text += "  '*" + it.name + (it.name.ends_with('=') ? "-[" : "[") + it.summary + ']';
    if (it.takesValue)
      text += it.choices.empty() ? ":value:_files" : ":value:(" + it.choices + ')';
    text += "' \\\n";
  }
  return text + "  '*:file:_files'\n";
}

std::string forFish(const std::string &name, const std::vector<Spelling> &spellings) {
  std::string text;
  for (const Spelling &it : spellings) {
    const size_t dashes = it.name.find_first_not_of('-');
    text += "complete -c " + name + (dashes == 2 ? " -l " : " -o ") +
            it.name.substr(dashes, it.name.find('=') - dashes) + " -d '" + it.summary + "'";
    if (it.takesValue)
      text += it.choices.empty() ? " -r" : " -x -a '" + it.choices + "'";
    text += '\n';
  }
  return text;
}

} // namespace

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

std::string completion(const Command &command, const std::string &shell) {
  for (const auto &[name, write] :
       {std::pair("bash", &forBash), {"zsh", forZsh}, {"fish", forFish}})
    if (shell == name)
      return write(std::string(command.name), spellingsOf(command));
  throw std::runtime_error("there is no completion for '" + shell + "'; choose bash, zsh or fish");
}

} // namespace glslcl::tools
