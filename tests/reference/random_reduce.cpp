// Shrinks a failing random shader, a statement at a time.
#include "random_grammar.h"
#include "random_shader.h"
#include "words.h"

#include <algorithm>

namespace glslcl::reference {
namespace {

size_t indentOf(const std::string &line) { return line.find_first_not_of(' '); }

// The line after the statement that starts at `first`.
size_t endOfStatement(const std::vector<std::string> &lines, size_t first) {
  if (!lines[first].ends_with('{'))
    return first + 1;
  const std::string closing = std::string(indentOf(lines[first]), ' ') + "}";
  return std::find(lines.begin() + first, lines.end(), closing) - lines.begin() + 1;
}

} // namespace

Task reduceTask(Task task, const std::function<bool(const Task &)> &stillFails) {
  std::vector<std::string> lines = splitAt(task.shader.text, '\n');
  for (size_t before = 0; before != lines.size();) {
    before = lines.size();
    for (size_t i = 0; i < lines.size(); ++i) {
      if (indentOf(lines[i]) == 0 || lines[i].ends_with(kKeep) || lines[i].ends_with('}'))
        continue;
      std::vector<std::string> fewer = lines;
      fewer.erase(fewer.begin() + i, fewer.begin() + endOfStatement(lines, i));
      Task smaller = task;
      smaller.shader.text.clear();
      for (const std::string &line : fewer)
        smaller.shader.text += line + "\n";
      if (stillFails(smaller)) {
        task = std::move(smaller);
        lines = std::move(fewer);
        --i;
      }
    }
  }
  return task;
}

} // namespace glslcl::reference
