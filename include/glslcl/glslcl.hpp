// The C++ API of the compiler: GLSL in, OpenCL C and reflection out. It needs no OpenCL, keeps no
// state and may be called from many threads at once. Later versions only append to these types.
#pragma once

#include <glslcl/export.h>

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace glslcl {

// Infer takes the stage from `#pragma shader_stage` or else from the extension of the source's
// name. The last three stages can be checked, linked and written as IR, but give no OpenCL C.
enum class Stage { Infer, Vertex, Fragment, Compute, TessControl, TessEvaluation, Geometry };
enum class Language { Glsl, Ir };
enum class Environment { OpenGl, Vulkan };
enum class Target { Portable, Gpu, Cpu };
enum class Output {
  OpenClC,      // with reflection
  Ir,           // as text; needs no `main`
  Preprocessed, // needs no stage
  Diagnostics,  // needs no `main`
};

struct Source {
  std::string name; // for messages, and for finding what it includes
  std::string text; // or a SPIR-V module
  Stage stage = Stage::Infer;
  Language language = Language::Glsl;
};

// By the magic number, in either byte order.
inline bool isSpirv(std::string_view bytes) {
  return bytes.compare(0, 4, "\x03\x02\x23\x07") == 0 ||
         bytes.compare(0, 4, "\x07\x23\x02\x03") == 0;
}

struct IncludeRequest {
  std::string name;     // between the quotes or the angle brackets
  std::string includer; // the name of the source that holds the directive
  bool angled = false;
};
// Returns the header, under a name that identifies it, or nothing if there is none. An exception
// that it throws becomes an error at the #include directive.
using Includer = std::function<std::optional<Source>(const IncludeRequest &)>;

// Reads files: "name" beside the includer and then in `directories`, <name> in `directories` only.
GLSLCL_API Includer fileIncluder(std::vector<std::string> directories = {});

// What the host promises about every launch. The runtime finds these facts out for itself. Giving
// them here makes a kernel that is compiled ahead of time just as fast. Each map's key is the name
// of a resource or a uniform. The empty name stands for every resource that the value suits.
struct FixedState {
  std::map<std::string, std::string> formats;  // as a layout qualifier: "rgba8"
  std::map<std::string, std::string> samplers; // filter, wrap and mipmap words: "linear,repeat"
  // An image's size also promises that it has one level and, if its format is known, no padding. A
  // block's size is in bytes.
  std::map<std::string, std::array<unsigned, 3>> sizes;
  // Uniforms, and members of uniform and push-constant blocks. Matrices go by column.
  std::map<std::string, std::vector<double>> uniforms;
  std::array<unsigned, 3> extent = {}; // invocations or pixels; zeros leave it open
  bool ownBuffers = false;             // each resource is at offset 0 of a buffer of its own
};

// Which arguments a kernel takes. docs/other-hosts.md describes all but the default.
enum class Abi {
  Default, // a parameter block and buffers, as the reflection describes them
  Plain,   // a named argument for each image, block and uniform
  FFmpeg,  // for FFmpeg's program_opencl
  Xfade,   // for FFmpeg's xfade_opencl
};

// Fits a kernel to a host that expects its own arguments. All fields but the first two are for
// hosts that load effects. Resources and uniforms are named as in the shader.
struct HostOptions {
  Abi abi = Abi::Default;
  bool imageObjects = false; // pass each picture as image2d_t if OpenCL allows it
  // The host's source pictures in order, each with the resources that read it. A picture's argument
  // is named after the first of those resources, with the prefix "r_". By default, each resource
  // that is read has its own argument.
  std::vector<std::vector<std::string>> inputs;
  std::vector<std::string> bottomUp; // resources whose row 0 is the last of the host's picture
  // Uniforms that are computed from the kernel's arguments, by an OpenCL C expression per scalar.
  std::map<std::string, std::vector<std::string>> computed;
  std::array<float, 4> background = {}; // of a discarded pixel, for FFmpeg
};

struct CompileOptions {
  Output output = Output::OpenClC;
  Environment environment = Environment::OpenGl;
  std::string version; // such as "420", "330core" or "310es"; overrides #version
  std::vector<std::pair<std::string, std::string>> macros; // name and value; the last one wins
  Includer includer;                                       // without one, #include is an error
  std::map<unsigned, double> specialization;               // by constant_id
  std::map<std::string, int> limits;                       // by the names that limits() gives
  // Text that a dialect, such as Shadertoy's, puts before and after each source except a vertex
  // shader. It does not change the source's line numbers.
  std::string prologue, epilogue;
  bool suppressWarnings = false;
  bool warningsAsErrors = false;

  bool optimize = false;
  Target target = Target::Portable;
  // It also chooses among the entry points of SPIR-V, whose name is then the default.
  std::string kernelName = "glslcl_main"; // in a pair, plus "_vertex" and "_fragment"
  bool verify = false;                    // check the IR after every pass
  bool reflect = true;                    // fill in CompileResult::reflection
  std::string printAfter;                 // a pass, or "all", for CompileResult::passes
  // Each is what follows -W on the command line: "all", "no-empty-body", "error=uninitialized".
  std::vector<std::string> warnings;
  FixedState fixed;
  HostOptions host;               // with another Abi than the default there is no reflection
  bool header = false;            // fill in CompileResult::header
  unsigned subgroupSize = 0;      // of a compute shader: 4, 8, 16 or 32; 0 leaves it to the target
  bool subgroupsAreWarps = false; // with Target::Gpu; only NVIDIA's driver builds such a kernel
  bool lineDirectives = false;    // mark each line of a kernel with the line of its source
  std::string passes;         // with Output::Ir and in place of `optimize`: "scalarize,simplify"
  std::string defaultVersion; // for a source without #version; 110 if empty, or 450 for Vulkan
};

enum class Severity { Note, Warning, Error };

// A note belongs to the warning or error before it.
struct Diagnostic {
  Severity severity = Severity::Error;
  std::string file;
  unsigned line = 0, column = 0; // from 1; 0 if it is about the whole file
  std::string message;
  std::string rendered; // as the tools print it: location, message, source line and caret
};

struct CompileResult {
  bool succeeded = false;
  std::string output;     // what CompileOptions::output asked for
  std::string reflection; // JSON, with Output::OpenClC
  std::vector<Diagnostic> diagnostics;
  std::vector<std::string> includes; // the headers' names, once each, in the order first seen
  std::vector<std::string> remarks;  // what the optimiser widened, what it did not, and why
  std::string passes;                // the IR after each run of CompileOptions::printAfter
  std::string header;                // C declarations of the parameter blocks, and of how to launch

  // Every diagnostic, rendered.
  std::string messages() const {
    std::string text;
    for (const Diagnostic &diagnostic : diagnostics)
      text += diagnostic.rendered;
    return text;
  }
};

// Compiles one shader, or links a vertex and a fragment shader into one program of two kernels.
// For IR or diagnostics, the program may also have tessellation and geometry shaders.
// Whatever is wrong with the sources or the options is reported in the result.
GLSLCL_API CompileResult compile(const std::vector<Source> &sources,
                                 const CompileOptions &options = {});

// Lists the built-in functions that a stage has under `options`. The output has one GLSL prototype
// on each line.
GLSLCL_API CompileResult listBuiltins(Stage stage, const CompileOptions &options = {});

// The names and default values of the limits that CompileOptions::limits may change.
GLSLCL_API std::map<std::string, int> limits();

GLSLCL_API const char *version();

} // namespace glslcl
