// Runs effects on pictures and clips: whole jobs from file to file, or a host's own frames. Every
// failure is a glslcl::Error.
//
//   glslcl::render::Job job = {.effects = {{.files = {"upscale.glsl"}, .scale = 2}},
//                              .inputs = {"in.mkv"}, .output = "out.mkv"};
//   glslcl::render::run(job);
#pragma once

#include <glslcl/effect.hpp>

namespace glslcl::render {

using effect::Frame, effect::FrameInfo;
using Settings = std::vector<std::pair<std::string, std::string>>; // names with their values

// One effect of a chain. Each member is an option of glslcl-run, whose help says more.
struct Effect {
  std::vector<std::string> files; // as for effect::load
  Settings parameters;            // numbers, the name of a choice, @frame, @time or @progress
  double scale = 0;               // 0 for none
  // If only the width or the height is given, the other follows the input's shape.
  std::array<uint32_t, 3> size = {};
  std::optional<std::array<uint32_t, 3>> groups;
  std::map<std::string, Sampler> samplers;

  effect::Dialect dialect = effect::Dialect::Detect;
  Stage stage = Stage::Infer;
  Settings macros;
  std::map<unsigned, double> constants;
  std::map<std::string, std::string> tabs, channels;

  // Options that wire a pass by hand, in order, such as {"--image", "src=a.png"}. A job that has
  // them takes no `inputs` and no `output`.
  Settings wires;
};

// For an input of another shape than the result. By default, only a transition contains it.
enum class Fit { Default, Contain, Cover, Stretch };
enum class Deinterlace { Auto, Yes, No };

struct GLSLCL_API Job {
  // Applies an option by its name without dashes, such as "scale" or "codec-option". A flag takes
  // no value. "effect" adds a file to the last effect, and "then" starts another.
  void set(std::string_view option, const std::string &value = {});

  std::vector<Effect> effects;
  std::vector<std::string> inputs; // files, folders and patterns, each perhaps after "NAME="
  std::string output;              // a file, a folder or a template; empty for none

  std::optional<uint64_t> frames;
  std::optional<double> duration, hold; // in seconds
  double start = 0;
  double rate = 30; // frames in a second, unless a clip has its own

  Fit fit = Fit::Default;
  Deinterlace deinterlace = Deinterlace::Auto;
  std::string before, after; // graphs of FFmpeg's filters
  std::string sound;         // a file

  std::string container, codec, pixelFormat, decoder; // FFmpeg's names; empty for the defaults
  Settings codecOptions;
  unsigned quality = 0; // from 1 to 100; 0 for the default

  bool compares = false, resumes = false, flipsY = false;
  bool keepsSound = true, keepsLocation = false, ignoresDamage = false;

  effect::LoadOptions load; // for every effect, apart from what an Effect says itself
  ContextOptions context;
  effect::ExecutorOptions executor;
};

// A row of the table behind Job::set, from which a command line can be made.
struct Option {
  std::string_view spellings; // such as "-i, --input"
  std::string_view value;     // its name in the help; empty for a flag
  std::string_view help;
  std::function<void(Job &, const std::string &value)> apply;
};
GLSLCL_API const std::vector<Option> &options();

struct Progress {
  uint64_t frames = 0;
  size_t files = 0, filesInAll = 1; // results that are done, and all that there will be
  double fraction = 0;              // of the whole job; 0 if its length is unknown
};

// Each may be empty. Only one is called at a time, and none after run() has returned.
struct Hooks {
  // Warnings, notes, and the error of one file among many. Only a compiler's message is `rendered`.
  std::function<void(const Diagnostic &)> report;
  std::function<void(const Progress &)> progress;
  // Asked many times a second, on the thread that called run(). The others run on any thread.
  std::function<bool()> shouldStop;
  // With the effect's executor: before its first frame, and after the job's last has been written.
  std::function<void(const effect::Executor &)> started;
  std::function<void(const effect::Executor &, const effect::Clock &last)> finished;
};

struct Outcome {
  uint64_t frames = 0;
  bool wasStopped = false;
  // The seconds spent on each step. They overlap, so the largest set the pace.
  double decoding = 0, effect = 0, encoding = 0;
};

// An existing file is replaced only by a whole result. If one file among many fails, the rest go on
// and the call then throws. A job that is stopped returns within seconds, even if a shader never
// does; that shader then keeps the device and a thread until the process ends.
GLSLCL_API Outcome run(const Job &job, const Hooks &hooks = {});

// The job's effects as one graph, with their parameters and sizes. It needs no device.
GLSLCL_API effect::Graph load(const Job &job);

// Runs a job's effects on frames that the host brings, and converts planes, colours, sizes and
// alpha as run() does. Of the job, only the effects, `fit`, `compares` and the three kinds of
// options count. With no effect, it only converts. Copies name the same renderer, which serves one
// thread at a time.
class GLSLCL_API Renderer {
public:
  explicit Renderer(Job job, Hooks hooks = {}, std::optional<Context> context = {});

  const effect::Graph &graph() const; // as load() gives it
  bool remembersFrames() const;       // so they must come in order

  // `inputs` follow the graph's; a default-constructed frame gives nothing. A frame with the same
  // `owner` and planes as in the call before is taken to be unchanged.
  //
  // The result is described as the first input is, apart from what the effects changed.
  FrameInfo describe(const std::vector<Frame> &inputs) const;
  // `wanted` gives the result other planes or texels, other colours, or NoAlpha. Its size is
  // ignored.
  Frame render(const std::vector<Frame> &inputs, const effect::Clock &clock = {},
               const std::optional<FrameInfo> &wanted = {}) const;
  void restart() const; // forgets earlier frames

private:
  std::shared_ptr<class Pipeline> pipeline_;
};

// The first page of a picture file, with four channels and its values as they are stored.
GLSLCL_API Frame readPicture(const std::string &path);
// Packed texels of any format. The extension chooses the type, and raw bytes go to a .raw file.
GLSLCL_API void writePicture(const std::string &path, const Frame &frame);

} // namespace glslcl::render
