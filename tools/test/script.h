// A .shader_test file, parsed. Nothing here needs a device.
#pragma once

#include <glslcl/runtime.hpp>

namespace glslcl::shader_test {

struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};
// The test asks for something that glslcl does not have.
struct Skip : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Holds every double and every 64-bit integer.
using Exact = long double;

// The words of one line, taken from the front. Brackets and commas only separate them, except
// between double quotes.
class Words {
public:
  explicit Words(std::string_view line);

  bool empty() const { return next_ == words_.size(); }
  bool accept(std::string_view phrase); // takes these words if they come next
  std::string word();
  void expectEnd();
  // "0x..." is the bit pattern of a floating-point number.
  Exact exact(ScalarType type);
  double number(ScalarType type = ScalarType::Float) { return static_cast<double>(exact(type)); }
  uint32_t natural();
  // At least one, and no more than there are.
  std::vector<Exact> exacts(size_t most, ScalarType type);
  std::vector<double> numbers(size_t most, ScalarType type = ScalarType::Float);
  std::array<double, 4> color();

  template <class T>
  T choice(std::initializer_list<std::pair<std::string_view, T>> choices) {
    std::string known;
    for (const auto &[phrase, value] : choices) {
      if (accept(phrase))
        return value;
      known += (known.empty() ? "" : ", ") + std::string(phrase);
    }
    throw Failure("'" + word() + "' is not one of " + known);
  }

private:
  std::vector<std::string> words_;
  size_t next_ = 0;
};

// "dmat2x3", "uvec2", "float".
struct ValueType {
  ScalarType scalar = ScalarType::Float;
  unsigned columns = 1, rows = 1;
};
ValueType parseValueType(std::string_view name);
unsigned bytesOf(ScalarType type);
void appendScalar(std::vector<std::byte> &bytes, ScalarType type, Exact value);
Exact loadScalar(std::span<const std::byte> bytes, ScalarType type);

struct VertexColumn {
  std::string attribute;
  ScalarType scalar = ScalarType::Float; // integers of 8 or 16 bits are normalised
  unsigned components = 1, matrixColumn = 0;
  std::vector<Exact> values;
};

struct Command {
  unsigned line;
  std::string text;
};

struct Script {
  std::string name; // the path of its file
  std::vector<Source> sources;
  CompileOptions options;
  bool hasFixedVertexStage = false; // `sources` has a stand-in for it
  bool isLibrary = false;
  std::vector<std::string> effect; // its files
  uint32_t width = 250, height = 250;
  std::vector<VertexColumn> vertexData;
  std::vector<Command> commands;
  std::vector<Command> irProbes; // these are not among the commands

  bool needsDevice() const { return irProbes.empty() || !commands.empty(); }
  std::string pathOf(const std::string &file) const; // of a file that the test names
  std::string errorAt(const Command &line, const std::string &message) const;
};

// Reads the shaders' files through `options.includer`. Throws a Failure or a Skip.
Script parseScript(const std::string &name, std::string_view text,
                   const CompileOptions &options = {});

} // namespace glslcl::shader_test
