#include "opencl/print/wrap.h"

#include <algorithm>
#include <climits>

namespace glslcl::opencl {
namespace {

constexpr size_t kWidth = 100, kLeastRoom = 40;

// Finds the best space at which to break within `room` characters, or else the first one beyond. A
// break comes after a comma or semicolon, or before an operator.
size_t findBreak(std::string_view text, size_t room) {
  size_t best = std::string_view::npos;
  int depth = 0, bestDepth = INT_MAX;
  for (size_t i = 1; i + 1 < text.size() && (i <= room || best == std::string_view::npos); ++i) {
    depth +=
        (text[i - 1] == '(' || text[i - 1] == '{') - (text[i - 1] == ')' || text[i - 1] == '}');
    const bool mayBreak = text[i] == ' ' && (text[i - 1] == ',' || text[i - 1] == ';' ||
                                             std::string_view("+-*/?:&|").find(text[i + 1]) !=
                                                 std::string_view::npos);
    if (mayBreak && i >= room / 3 && depth <= bestDepth) {
      best = i;
      bestDepth = depth;
    }
  }
  return best;
}

void addWrapped(std::string_view line, std::string &result) {
  const size_t indent = std::min(line.find_first_not_of(' '), line.size()) + 4;
  size_t room = kWidth;
  // Directives, comments and strings cannot be broken.
  const bool isPlain = line.size() > kWidth &&
                       line.find_first_of("#\"") == std::string_view::npos &&
                       line.find("//") == std::string_view::npos;
  while (isPlain && line.size() > room) {
    const size_t space = findBreak(line, room);
    if (space == std::string_view::npos)
      break;
    result.append(line.substr(0, space)).append(1, '\n').append(indent, ' ');
    line.remove_prefix(space + 1);
    room = std::max(kWidth, indent + kLeastRoom) - indent;
  }
  result.append(line).append(1, '\n');
}

} // namespace

std::string wrapLongLines(std::string_view code) {
  std::string result;
  result.reserve(code.size() + code.size() / 8);
  while (!code.empty()) {
    const std::string_view line = code.substr(0, code.find('\n'));
    addWrapped(line, result);
    code.remove_prefix(std::min(code.size(), line.size() + 1));
  }
  return result;
}

} // namespace glslcl::opencl
