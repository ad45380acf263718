// The options that wire a pass by hand, as plain data. Parsing opens no file.
#pragma once

#include "media/source.h"

#include <glslcl/render.hpp>

namespace glslcl::render::wiring {

using effect::Dialect;
using io::about, io::counted, io::inQuotes, io::refuse;

// Where the contents of an image or a block come from.
struct Source {
  enum Kind : uint8_t {
    Zeros,   // EXTENTS[:FORMAT], :FORMAT or BYTES
    Picture, // a picture file or a colour table
    Raw,     // a file of tightly packed texels, or a block's bytes
    Stream,  // the same from stdin, frame after frame
    Earlier, // @NAME or @PASS.NAME
  } kind = Zeros;
  std::string path;              // the file, or the earlier name
  std::vector<uint64_t> extents; // as typed; for a block, its size alone or nothing
  std::string format;            // empty for the default
  unsigned pass = 0;             // counted from 1; 0 is the latest that has the name
};

struct Binding {
  std::string name;
  Source source;
  bool isBlock = false; // --buffer rather than --image
};

// One number of a uniform's value, or a quantity that changes with the frame.
struct Number {
  enum Kind : uint8_t { Literal, Frame, Time, Progress } kind = Literal;
  double value = 0;
};

struct Uniform {
  std::string name;
  std::vector<Number> values;
  std::string path; // instead of `values`: a text file with a line for each frame
};

struct Attribute {
  std::string name;
  std::vector<double> values;
  std::string path;        // instead of `values`: tightly packed values of the input's scalar type
  unsigned components = 0; // of a vertex; 0 for as many as the input has
  std::optional<ScalarType> normalized = {}; // the values are such integers instead
  bool isPerInstance = false;
};

struct Save {
  std::string name, path; // "-" is stdout
};

struct WiredPass : Effect {
  explicit WiredPass(const Effect &effect); // parses its wires

  std::optional<std::array<uint32_t, 3>> extents() const; // the size, with 1 for absent axes
  std::vector<std::string> dataFiles() const;             // all that it reads, but for shaders

  std::vector<Binding> bindings; // in the order of the options
  std::vector<Uniform> uniforms;
  std::vector<Attribute> attributes;
  std::vector<Save> saves;
  std::vector<std::string> kept; // images and blocks that last from frame to frame
  std::optional<Topology> topology;
  std::optional<uint32_t> vertices;
  uint32_t instances = 1;
  std::optional<Compare> depth;
  std::string indices; // a file
  DrawState state;
};

std::vector<Option> wireOptions();

// Whether the job's passes are wired by hand, rather than run as effects with -i and -o. A lone
// shader with neither kind of option is wired if it is plain GLSL.
bool isWired(const Job &job);
bool hasWires(const Job &job); // apart from --uniform, which both ways take

effect::LoadOptions loadOptionsFor(const Job &job, const Effect &effect);

// Applies --groups to a pass, or warns if it seems to need that option.
void chooseLaunch(const Effect &effect, bool sizeIsLaunch, effect::Pass &pass,
                  std::vector<std::string> &warnings);

} // namespace glslcl::render::wiring
