// Probes are what --check and debugPrintfEXT add to a shader: ordinary code that records findings
// in one extra storage block. The back end knows nothing of them, and without them nothing is
// added.
#pragma once

#include "glsl/ir/scalar.h"

#include <glslcl/glslcl.hpp>

#include <array>
#include <span>

namespace glslcl::glsl {
struct Shader;
}

namespace glslcl::compiler {

constexpr const char *kProbeBlock = "gl_Probes";

struct ProbeOptions {
  bool check = false;
  unsigned printLimit = 0; // lines; 0 drops the calls
  std::optional<std::array<uint32_t, 3>> printOnly;
};

// One checked or printing place in the source, with what is needed to turn its record into a
// message.
struct Probe {
  enum Kind : uint8_t {
    Index,     // values: the index, the length
    Texel,     // values: coordinate and size (3 words each), level or sample, their count
    NotFinite, // values: four floats, their count, the record of the first bad assignment
    Barrier,   // values: how many invocations arrived, and how many should have
    Print,
  };
  struct Argument {
    ir::Scalar scalar;
    unsigned count;
  };

  Kind kind;
  Diagnostic place;                // `rendered` holds the source's line and a caret
  std::string subject;             // the variable's name, or the format
  std::string verb;                // of a Texel
  std::string extra;               // of a Texel: "level", "sample" or nothing
  std::vector<Argument> arguments; // the type of an index or coordinate, or of each printed value
};

// The probes of one shader. Their block starts as zeros. Word 0 counts the lines printed. One
// record for each probe follows, with a count, the first invocation that failed, and its values.
// The printed lines come last, each with its probe, its invocation and its values.
struct Probes {
  static constexpr uint32_t kHeadWords = 4, kValueWords = 8,
                            kRecordWords = kHeadWords + kValueWords;

  static uint32_t recordOf(size_t probe) { return (probe + 1) * kRecordWords; }
  uint32_t firstLine() const { return recordOf(all.size()); }
  uint64_t words() const { return firstLine() + uint64_t{lineWords} * lines; }

  std::vector<Probe> all;
  std::string unit; // "invocation", "pixel" or "vertex"
  unsigned axes = 3;
  uint32_t lines = 0, lineWords = 0;
};

// Needs a linked shader. `all` stays empty, and the shader unchanged, if there is nothing to probe.
Probes addProbes(glsl::Shader &shader, const ProbeOptions &options);

// Each takes the block's contents.
std::vector<Diagnostic> describeFaults(const Probes &probes, std::span<const uint32_t> words);
std::string describePrints(const Probes &probes, std::span<const uint32_t> words);

} // namespace glslcl::compiler
