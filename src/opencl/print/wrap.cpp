#include "opencl/print/wrap.h"

#include <algorithm>
#include <array>
#include <climits>

namespace glslcl::opencl {
namespace {

constexpr size_t kWidth = 100, kLeastRoom = 40;

// A line may break after a comma, a semicolon or an assignment, or before an operator.
bool mayBreakBetween(std::string_view before, char after) {
  return before.ends_with(',') || before.ends_with(';') || before.ends_with(" =") ||
         std::ranges::count("+-*/?:&|", after);
}

// Finds the best space at which to break within `room` characters, or else the first one beyond.
size_t findBreak(std::string_view text, size_t room) {
  size_t best = std::string_view::npos;
  int depth = 0, bestDepth = INT_MAX;
  for (size_t i = 0; i + 1 < text.size() && (i <= room || best == std::string_view::npos); ++i) {
    if (text[i] == '(' || text[i] == '{') {
      ++depth;
    } else if (text[i] == ')' || text[i] == '}') {
      --depth;
    } else if (text[i] == ' ' && i >= room / 3 && depth <= bestDepth &&
               mayBreakBetween(text.substr(0, i), text[i + 1])) {
      best = i;
      bestDepth = depth;
    }
  }
  return best;
}

void addWrapped(std::string_view line, std::string &result) {
  const size_t indent = std::min(line.find_first_not_of(' '), line.size()) + 4;
  for (size_t room = kWidth; line.size() > room;) {
    const size_t space = findBreak(line, room);
    if (space == std::string_view::npos)
      break;
    result.append(line.substr(0, space)).append(1, '\n').append(indent, ' ');
    line.remove_prefix(space + 1);
    room = std::max(kWidth, indent + kLeastRoom) - indent;
  }
  result.append(line);
}

// Directives, comments and strings cannot be broken.
bool isPlain(std::string_view line) {
  return std::ranges::all_of(std::array{"#", "\"", "//"}, [&](std::string_view mark) {
    return line.find(mark) == std::string_view::npos;
  });
}

} // namespace

std::string wrapLongLines(std::string_view code) {
  std::string result;
  result.reserve(code.size() + code.size() / 8);
  size_t copied = 0;
  for (size_t start = 0, end = 0; start < code.size(); start = end + 1) {
    end = std::min(code.find('\n', start), code.size());
    const std::string_view line = code.substr(start, end - start);
    if (line.size() > kWidth && isPlain(line)) {
      result.append(code.substr(copied, start - copied));
      addWrapped(line, result);
      copied = end;
    }
  }
  result.append(code.substr(copied));
  return result;
}

} // namespace glslcl::opencl
