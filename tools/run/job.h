// What a glslcl-run command line asks for, as plain data. Parsing opens no file or device.
#pragma once

#include "glslcl/effect.hpp"
#include "run/media_options.h"

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace glslcl::run {

// Where the contents of an image or a block come from.
struct Source {
  enum Kind : uint8_t {
    Zeros,   // EXTENTS[:FORMAT], :FORMAT or BYTES
    Picture, // a PNG, JPEG or OpenEXR file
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

struct SamplerChoice {
  enum Filter : uint8_t { None, Nearest, Linear };
  enum Wrap : uint8_t { Clamp, Repeat, Mirror, Border, MirrorOnce };
  std::string name;
  Filter filter = Linear, mipmap = None;
  std::array<Wrap, 3> wrap = {Clamp, Clamp, Clamp};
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
};

struct Save {
  std::string name, path; // "-" is stdout
};

using effect::Dialect;

// The value is numbers, or the name of one of the parameter's choices.
struct Setting {
  std::string name, value;
};

// What stands between two --then options: one pass, or a whole effect.
struct Pass {
  std::vector<std::string> shaders;
  Dialect dialect = Dialect::Detect;
  std::string stage; // -fshader-stage, or empty
  std::vector<std::pair<std::string, std::string>> macros;
  std::vector<Binding> bindings; // in the order of the flags
  std::vector<SamplerChoice> samplers;
  std::vector<Uniform> uniforms;
  std::vector<Attribute> attributes;
  std::vector<Save> saves;
  std::vector<std::string> kept;               // images and blocks that last from frame to frame
  std::optional<std::array<uint32_t, 3>> size; // absent axes are 1
  std::optional<std::array<uint32_t, 3>> groups;
  std::map<unsigned, double> constants;
  std::optional<double> scale;
  std::vector<Setting> parameters;
  std::map<std::string, std::string> tabs, channels; // of a Shadertoy
  std::optional<Topology> topology;
  std::optional<uint32_t> vertices;
  uint32_t instances = 1;
  std::optional<Compare> depth;
};

struct Job {
  enum Action : uint8_t { Run, Describe, ListDevices } action = Run;
  std::vector<Pass> passes;
  std::vector<std::string> includeFolders;
  std::string standard, targetEnv; // -std and --target-env, or empty
  std::string device;              // "gpu", "cpu", an index, or empty
  bool optimize = true, flipY = false, quiet = false, stats = false;
  std::vector<std::string> warnings; // what follows each other -W
  bool noWarnings = false, warningsAreErrors = false;
  std::optional<uint64_t> frames;
  double framesPerSecond = 30;
  unsigned timedRuns = 0; // --time

  std::vector<std::string> inputs; // -i
  std::string output, mediaFolder;
  MediaOptions media;
  effect::Scaler scaler = effect::Scaler::Spline36;
  std::vector<std::array<uint32_t, 2>> pixels; // to print
  std::string passFolder;                      // --save-passes
  DebugOptions debug;
  bool timesPasses = false, merges = true;
};

// Whether --image, --save and their like wire the passes by hand, rather than -i and -o.
bool isWired(const Job &job);
bool readsStream(const Job &job);
inline bool hasManyFrames(const Job &job) { return job.frames || readsStream(job); }

// Parses the arguments and calls `run` with the job. Returns the exit status, having printed the
// help or any error.
int withJob(int argc, char **argv, const std::function<void(const Job &)> &run);

// `arguments` leave out the program's name. If they are wrong, prints why and throws.
Job parseJob(std::vector<std::string> arguments);

} // namespace glslcl::run
