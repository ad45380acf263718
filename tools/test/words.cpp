// Reads words, numbers and type names as piglit's shader_runner does.
#include "script.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace glslcl::shader_test {

Words::Words(std::string_view line) {
  constexpr std::string_view kSeparators = " \t\r\n,();";
  line = line.substr(0, line.find('#'));
  for (size_t start = line.find_first_not_of(kSeparators); start != line.npos;) {
    const size_t end = line.find_first_of(kSeparators, start);
    words_.emplace_back(line.substr(start, end - start));
    start = line.find_first_not_of(kSeparators, end);
  }
}

bool Words::accept(std::string_view phrase) {
  size_t next = next_;
  for (; !phrase.empty(); ++next) {
    const std::string_view first = phrase.substr(0, phrase.find(' '));
    if (next == words_.size() || words_[next] != first)
      return false;
    phrase.remove_prefix(std::min(first.size() + 1, phrase.size()));
  }
  next_ = next;
  return true;
}

std::string Words::word() {
  if (empty())
    throw Failure("the line ends too early");
  return words_[next_++];
}

// A suffix, as in 1.0f or 3u, is ignored.
double Words::number(ScalarType type) {
  const std::string text = word();
  char *end = nullptr;
  double value = 0;
  if (type != ScalarType::Float && type != ScalarType::Double) {
    const auto bits = static_cast<uint32_t>(std::strtoll(text.c_str(), &end, 0));
    value = type == ScalarType::Uint ? static_cast<double>(bits) : static_cast<int32_t>(bits);
  } else if (text.starts_with("0x")) {
    const uint64_t bits = std::strtoull(text.c_str(), &end, 16);
    value = type == ScalarType::Double ? std::bit_cast<double>(bits)
                                       : std::bit_cast<float>(static_cast<uint32_t>(bits));
  } else {
    value = std::strtod(text.c_str(), &end);
    value = type == ScalarType::Float ? static_cast<float>(value) : value;
  }
  if (end == text.c_str())
    throw Failure("'" + text + "' is not a number");
  return value;
}

uint32_t Words::natural() {
  const double value = number(ScalarType::Int);
  if (value < 0)
    throw Failure("'" + words_[next_ - 1] + "' must not be negative");
  return static_cast<uint32_t>(value);
}

std::vector<double> Words::numbers(size_t most, ScalarType type) {
  std::vector<double> values = {number(type)};
  while (values.size() < most && !empty())
    values.push_back(number(type));
  return values;
}

std::array<double, 4> Words::color() {
  std::array<double, 4> rgba = {};
  std::ranges::copy(numbers(4), rgba.begin());
  return rgba;
}

ValueType parseValueType(std::string_view name) {
  struct Family {
    ScalarType scalar;
    std::string single, prefix;
  };
  using enum ScalarType;
  for (const Family &family : {Family{Float, "float", ""}, Family{Double, "double", "d"},
                               Family{Int, "int", "i"}, Family{Uint, "uint", "u"}}) {
    if (name == family.single)
      return {family.scalar};
    for (unsigned rows = 2; rows <= 4; ++rows) {
      const std::string size = std::to_string(rows);
      if (name == family.prefix + "vec" + size)
        return {family.scalar, 1, rows};
      if (name == family.prefix + "mat" + size)
        return {family.scalar, rows, rows};
      for (unsigned columns = 2; columns <= 4; ++columns)
        if (name == family.prefix + "mat" + std::to_string(columns) + "x" + size)
          return {family.scalar, columns, rows};
    }
  }
  throw Failure("'" + std::string(name) + "' is not a type");
}

void appendScalar(std::vector<std::byte> &bytes, ScalarType type, double value) {
  const auto append = [&](auto typed) {
    const auto raw = std::as_bytes(std::span(&typed, 1));
    bytes.insert(bytes.end(), raw.begin(), raw.end());
  };
  if (type == ScalarType::Double)
    append(value);
  else if (type == ScalarType::Float)
    append(static_cast<float>(value));
  else if (type == ScalarType::Bool)
    append(uint32_t{value != 0});
  else
    append(static_cast<uint32_t>(std::abs(value) < 0x1p32 ? static_cast<int64_t>(value) : 0));
}

} // namespace glslcl::shader_test
