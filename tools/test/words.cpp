// Reads words, numbers and type names as piglit's shader_runner does.
#include "script.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>

namespace glslcl::shader_test {
namespace {

struct ScalarRow {
  ScalarType scalar;
  const char *single, *prefix;
  unsigned bytes;
  bool isReal = false, isSigned = false;
};

constexpr ScalarRow kScalarRows[] = {
    {ScalarType::Int, "int", "i", 4, false, true},
    {ScalarType::Uint, "uint", "u", 4},
    {ScalarType::Float, "float", "", 4, true},
    {ScalarType::Double, "double", "d", 8, true},
    {ScalarType::Half, "float16_t", "f16", 2, true},
    {ScalarType::Int8, "int8_t", "i8", 1, false, true},
    {ScalarType::Uint8, "uint8_t", "u8", 1},
    {ScalarType::Int16, "int16_t", "i16", 2, false, true},
    {ScalarType::Uint16, "uint16_t", "u16", 2},
    {ScalarType::Int64, "int64_t", "i64", 8, false, true},
    {ScalarType::Uint64, "uint64_t", "u64", 8},
    {ScalarType::Bool, "bool", "b", 4},
};

const ScalarRow &scalarRowOf(ScalarType type) {
  return *std::ranges::find(kScalarRows, type, &ScalarRow::scalar);
}

} // namespace

Words::Words(std::string_view line) {
  constexpr std::string_view kEnds = "# \t\r\n,();", kSeparators = kEnds.substr(1);
  size_t start = line.find_first_not_of(kSeparators);
  while (start != line.npos && line[start] != '#') {
    const size_t quote = line[start] == '"' ? line.find('"', start + 1) : line.npos;
    const bool isQuoted = quote != line.npos;
    const size_t end = isQuoted ? quote : line.find_first_of(kEnds, start);
    words_.emplace_back(line.substr(start + isQuoted, end - start - isQuoted));
    start = line.find_first_not_of(kSeparators, end + isQuoted);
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

void Words::expectEnd() {
  if (!empty())
    throw Failure("'" + word() + "' is unexpected; put a name that has spaces in double quotes");
}

// A suffix, as in 1.0f or 3u, is ignored.
Exact Words::exact(ScalarType type) {
  const std::string text = word();
  if (type == ScalarType::Bool && (text == "true" || text == "false"))
    return text == "true";
  const ScalarRow &row = scalarRowOf(type);
  char *end = nullptr;
  Exact value = 0;
  if (!row.isReal || text.starts_with("0x")) {
    const uint64_t bits = std::strtoull(text.c_str(), &end, 0);
    value = loadScalar(std::as_bytes(std::span(&bits, 1)), type);
  } else {
    std::vector<std::byte> rounded;
    appendScalar(rounded, type, std::strtod(text.c_str(), &end));
    value = loadScalar(rounded, type);
  }
  if (end == text.c_str())
    throw Failure("'" + text + "' is not a number");
  return value;
}

std::vector<Exact> Words::exacts(size_t most, ScalarType type) {
  std::vector<Exact> values = {exact(type)};
  while (values.size() < most && !empty())
    values.push_back(exact(type));
  return values;
}

uint32_t Words::natural() {
  const double value = number(ScalarType::Int);
  if (value < 0)
    throw Failure("'" + words_[next_ - 1] + "' must not be negative");
  return static_cast<uint32_t>(value);
}

std::vector<double> Words::numbers(size_t most, ScalarType type) {
  const std::vector<Exact> values = exacts(most, type);
  return {values.begin(), values.end()};
}

std::array<double, 4> Words::color() {
  std::array<double, 4> rgba = {};
  std::ranges::copy(numbers(4), rgba.begin());
  return rgba;
}

ValueType parseValueType(std::string_view name) {
  for (const ScalarRow &family : kScalarRows) {
    if (name == family.single)
      return {family.scalar};
    for (unsigned rows = 2; rows <= 4; ++rows) {
      const char size = char('0' + rows);
      const std::string prefix = family.prefix;
      if (name == prefix + "vec" + size)
        return {family.scalar, 1, rows};
      if (name == prefix + "mat" + size)
        return {family.scalar, rows, rows};
      for (unsigned columns = 2; columns <= 4; ++columns)
        if (name == prefix + "mat" + char('0' + columns) + 'x' + size)
          return {family.scalar, columns, rows};
    }
  }
  throw Failure("'" + std::string(name) + "' is not a type");
}

unsigned bytesOf(ScalarType type) { return scalarRowOf(type).bytes; }

void appendScalar(std::vector<std::byte> &bytes, ScalarType type, Exact value) {
  uint64_t bits = 0;
  if (type == ScalarType::Double)
    bits = std::bit_cast<uint64_t>(static_cast<double>(value));
  else if (type == ScalarType::Float)
    bits = std::bit_cast<uint32_t>(static_cast<float>(value));
  else if (type == ScalarType::Half)
    Format("r16f").encode(std::array{static_cast<double>(value), 0.0, 0.0, 0.0},
                          std::as_writable_bytes(std::span(&bits, 1)).first(2));
  else if (type == ScalarType::Bool)
    bits = value != 0;
  else if (value >= -0x1p63L && value < 0x1p64L)
    bits = value < 0 ? static_cast<uint64_t>(static_cast<int64_t>(value))
                     : static_cast<uint64_t>(value);
  const auto raw = std::as_bytes(std::span(&bits, 1)).first(bytesOf(type));
  bytes.insert(bytes.end(), raw.begin(), raw.end());
}

Exact loadScalar(std::span<const std::byte> bytes, ScalarType type) {
  const ScalarRow &row = scalarRowOf(type);
  uint64_t bits = 0;
  std::memcpy(&bits, bytes.data(), row.bytes);
  if (type == ScalarType::Half) {
    std::array<double, 4> rgba = {};
    Format("r16f").decode(bytes.first(2), rgba);
    return rgba[0];
  }
  if (row.isReal)
    return row.bytes == 8 ? std::bit_cast<double>(bits)
                          : std::bit_cast<float>(static_cast<uint32_t>(bits));
  const unsigned spare = 64 - 8 * row.bytes;
  return row.isSigned ? static_cast<Exact>(static_cast<int64_t>(bits << spare) >> spare)
                      : static_cast<Exact>(bits);
}

} // namespace glslcl::shader_test
