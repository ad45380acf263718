// Loads effects from the files in which they are published, and runs them. Every failure is a
// glslcl::Error.
//
//   glslcl::effect::Executor executor(context, glslcl::effect::load({"crt.slangp"}));
//   glslcl::Image result = executor.apply({picture});
#pragma once

#include <glslcl/frame.hpp>
#include <glslcl/graph.hpp>

#include <variant>

namespace glslcl::effect {

// A decoded picture, top row first.
struct Pixels {
  ImageInfo info;
  std::vector<std::byte> texels;
};

// How a loader reaches an effect's files. A host can watch or replace them.
struct Files {
  // Returns nothing if there is no such file. Paths are relative to the same place as those given
  // to load(), with "." and ".." resolved as far as possible.
  std::function<std::optional<std::string>(const std::string &path)> read;
  std::function<Pixels(std::string_view bytes)> decode; // a look-up picture
  // The absolute path of the file or folder that a path leads to on the disk, or nothing if there
  // is none. load() confines an effect by it, whatever `read` does. If it is empty, the disk is
  // asked.
  std::function<std::optional<std::string>(const std::string &path)> locate;
};
GLSLCL_API Files diskFiles();

// How an mpv effect reaches the output size, if its own passes do not.
enum class Scaler { Spline36, Bilinear };

struct LoadOptions {
  Files files = diskFiles();
  Dialect dialect = Dialect::Detect;
  // Plain GLSL uses all of these; the other dialects take the macros and the warning options.
  CompileOptions compile;
  Stage stage = Stage::Infer; // of the last file of plain GLSL
  // If set, the effect's first input becomes three: the luma, blue and red planes.
  std::optional<Planes> planes;
  Scaler scaler = Scaler::Spline36;
  std::string mediaFolder; // holds Shadertoy's textures, cube maps and volumes, by the site's names
  // These are for a Shadertoy shader that is given as plain source. `tabs` names the files of its
  // other tabs, under the keys "common", "a" to "d" and "cube". `channels` says what each channel
  // holds, under keys such as "0" or "a.0". docs/effects.md lists the values.
  std::map<std::string, std::string> tabs, channels;
  Colour colour; // of the first input, for the effects that ask about it
  // Where an effect may read, besides its own collection. #include also searches the second list.
  std::vector<std::string> allowedFolders, includeFolders;
};

// Tells a file's dialect from its extension and the format's own marker.
GLSLCL_API Dialect detectDialect(std::string_view path, std::string_view text);

// `paths` is one file, several mpv files in order, or a vertex and a fragment shader. One path
// may list mpv files, with ':' between them. The effect reads only its own collection, which
// docs/effects.md defines, and the folders that the options name.
GLSLCL_API Graph load(const std::vector<std::string> &paths, const LoadOptions &options = {});

// The includer that load() would give to the shaders at `paths`.
GLSLCL_API Includer confinedIncluder(const std::vector<std::string> &paths,
                                     const LoadOptions &options);

// Graphs that convert between planes and RGBA, to chain() before and after an effect.
GLSLCL_API Graph fromPlanes(const Planes &planes); // three inputs, one RGBA output
GLSLCL_API Graph toPlanes(const Planes &planes);   // one RGBA input, three outputs
// These add the same conversions to an existing effect. feedPlanes turns one input into three, and
// emitPlanes turns the result into three outputs. If the first three inputs are planes, `source`
// may describe them. Pixels that the effect leaves unchanged then keep their exact samples.
GLSLCL_API Graph feedPlanes(Graph graph, Index input, const Planes &planes);
GLSLCL_API Graph emitPlanes(Graph graph, const Planes &planes,
                            const std::optional<Planes> &source = {});

// Compiles every pass without a device, and returns the warnings.
GLSLCL_API std::vector<Diagnostic> verify(const Graph &graph);

// Changes the default of every parameter of that name. If there is none, the error lists the known
// names.
GLSLCL_API void setParameter(Graph &graph, std::string_view name, const std::vector<double> &value);

// The value of a parameter's named choice. If it has none of that name, the error lists those it
// has.
GLSLCL_API double choiceOf(const Graph &graph, std::string_view name, std::string_view choice);

struct Clock {
  uint64_t frame = 0;
  double time = 0, timeStep = 1.0 / 30; // in seconds
  double progress = 0.5;                // of a transition, from 0 to 1
};

using Memory = std::variant<Image, Buffer>;

// What a pass did in the frame that is being queued.
struct PassEvent {
  Index pass;
  std::vector<std::pair<Index, Memory>> written; // by resource; valid until the next pass is queued
};

struct ExecutorOptions {
  ProgramOptions program; // applies to every pass, but each pass has its own `compile`
  bool merge = true;      // run neighbouring passes as one kernel where that is safe
  // Called while kernels are built, from the thread that asked for the frame.
  std::function<void(size_t built, size_t all)> onBuild;
  // Called after each pass is queued. Passes are not merged if this is set.
  std::function<void(const PassEvent &)> afterPass;
  // Run the layers of a neural network with tuned kernels, in place of the shaders' own code. That
  // also needs `program.optimize`, and no `afterPass`.
  bool convolve = true;
};

// Passes that were found to be one layer of a neural network.
struct ConvolutionInfo {
  std::vector<Index> passes;
  std::string summary; // "3x3 convolution of 16 channels to 16, on tensor cores"
  std::string text;    // the whole operation but for its weights; see docs/networks.md
};

// Runs a graph, frame after frame. Copies name the same executor, which serves one thread at a
// time. Inputs, sizes and parameters may change between any two frames.
class GLSLCL_API Executor {
public:
  Executor(const Context &context, Graph graph, ExecutorOptions options = {});

  const Context &context() const;
  const Graph &graph() const; // upright, and with the parameters' current values

  void setInput(Index input, Memory memory) const; // read by every frame until it is replaced
  void setParameter(std::string_view name, const std::vector<double> &value) const;
  void resetParameter(std::string_view name) const;          // to what it was in the given graph
  void setOutputSize(uint32_t width, uint32_t height) const; // zeros restore the default
  void setOutputFormat(std::optional<Format> format) const;  // for a result that declares none
  // Makes later frames write this output to the host's own memory, which must have the size and
  // format that outputInfo() gives.
  void setOutput(Index output, std::optional<Memory> memory) const;

  // Set the inputs before calling these four.
  ImageInfo outputInfo(Index output = 0) const;      // a buffer is described as an r8 Buffer image
  std::vector<Index> skippedPasses() const;          // the passes that their conditions turn off
  std::vector<ConvolutionInfo> convolutions() const; // in the order that they run
  void prepare() const; // builds the kernels, in parallel; run() would too

  void run(const Clock &clock = {}) const; // queues a frame and returns
  Memory output(Index output = 0) const;   // of the latest frame; the next may overwrite it
  // Sets the inputs in order, runs a frame and returns the result.
  Image apply(const std::vector<Image> &inputs, const Clock &clock = {}) const;

  void restart() const;  // forgets earlier frames: history, feedback and persistent resources
  void relaunch() const; // queues the latest frame's kernels again and nothing else, for timing
  bool settle() const;   // Program::settle() for every pass, also for timing
  uint64_t bytesInUse() const; // on the device, without the host's own memory
  std::vector<Diagnostic> warnings() const;
  // These work as in Program, for each pass in order. Set the DebugOptions in
  // ExecutorOptions::program.
  std::vector<Diagnostic> takeReports() const;
  std::string takePrinted() const;

private:
  std::shared_ptr<struct ExecutorImpl> impl_;
};

// Runs frames that come from and go to the host's memory. Three frames overlap: the caller fills
// one, the device works on the previous one, and another thread hands the oldest to `write`.
class GLSLCL_API Stream {
public:
  using Frame = std::span<const std::span<std::byte>>; // tightly packed planes
  using Writer = std::function<void(uint64_t number, Frame outputs)>;

  // `inputs` are those that change with each frame. Each is given as memory of its size and format,
  // which the stream takes over. A `depth` of 1 saves memory when there is only one frame.
  Stream(Executor executor, const std::vector<std::pair<Index, Memory>> &inputs, Writer write,
         unsigned depth = 3);

  // Waits for a free frame and returns its inputs, for the caller to fill in. Rethrows any
  // exception from `write`.
  Frame nextInputs() const;
  // Queues that frame. If it is not wanted, it is neither downloaded nor written.
  void submit(const Clock &clock, bool isWanted = true) const;
  Frame finish() const; // waits for every frame, and returns the outputs of the last

private:
  std::shared_ptr<struct StreamImpl> impl_;
};

} // namespace glslcl::effect
