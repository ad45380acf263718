// glslcl-bench-jobs: checks and times the shipped shaders on compositing, video and drawing.
#include "common/command.h"
#include "opengl.h"
#include "stream.h"
#include "workload.h"

#include <pixman.h>

#include <algorithm>
#include <cstdio>

namespace glslcl::bench {
namespace {

using reference::OpenClExecution;
using reference::spell;
using reference::Task;

struct JobSettings {
  std::string device, shaders = "shaders", runner = "build/tools/glslcl-run";
  Shape size = {3840, 2160};
  unsigned frames = 200;
  std::vector<std::string> jobs = {"over", "nv21", "cube"};
};

reference::Texture picture(Format format, Shape size, uint64_t seed = 0) {
  const ImageInfo info{.format = format, .width = size[0], .height = size[1]};
  return {info, {seed != 0 ? noise(info.bytes(), seed) : Bytes(info.bytes())}};
}

void requireMatch(const std::string &job, const std::string &mismatch) {
  if (!mismatch.empty())
    throw std::runtime_error(job + ": " + mismatch);
}

class PixmanOver {
public:
  PixmanOver(Shape size, Bytes source, Bytes target)
      : size_(size), source_(std::move(source)), target_(std::move(target)) {}

  void operator()() {
    pixman_image_composite32(PIXMAN_OP_OVER, wrap(source_).get(), nullptr, wrap(target_).get(), 0,
                             0, 0, 0, 0, 0, size_[0], size_[1]);
  }

  std::string mismatch(const Bytes &ours) const {
    const auto near = [](std::byte a, std::byte b) { return std::abs(int(a) - int(b)) <= 1; };
    return std::ranges::equal(ours, target_, near) ? "" : "the result differs from pixman's";
  }

private:
  std::shared_ptr<pixman_image_t> wrap(Bytes &texels) const {
    return {pixman_image_create_bits(PIXMAN_a8b8g8r8, size_[0], size_[1],
                                     reinterpret_cast<uint32_t *>(texels.data()), 4 * size_[0]),
            pixman_image_unref};
  }

  Shape size_;
  Bytes source_, target_;
};

class JobBench {
public:
  explicit JobBench(const JobSettings &settings)
      : settings_(settings), context_(settings.device), openGl_(context_.device()) {
    std::printf("OpenCL: %s\nOpenGL: %s\n%s; pixman %s on one core\n",
                context_.device().name.c_str(), openGl_.name().c_str(),
                spell(settings.size).c_str(), pixman_version_string());
  }

  void over() {
    const auto [width, height] = settings_.size;
    Task task = taskOf("composite.comp", settings_.size);
    task.addTexture("src", picture("rgba8", settings_.size, 1));
    task.addTexture("dst", picture("rgba8", settings_.size, 2));
    OpenClExecution whole(context_, task), rows = whole;
    for (OpenClExecution *execution : {&whole, &rows})
      execution->compile({.compile = {.macros = {{"MODE", "OVER"}},
                                      .includer = fileIncluder({settings_.shaders})}});
    PixmanOver pixman(settings_.size, task.textures[0].levels[0], task.textures[1].levels[0]);
    const auto byScanline = [&] { launchScanlines(rows.program()); };

    pixman();
    whole.launch();
    requireMatch("OVER", pixman.mismatch(whole.texture(1, 0)));
    whole.upload();
    byScanline();
    requireMatch("OVER by scanlines", pixman.mismatch(whole.texture(1, 0)));

    const HostMemory source = pinned(task.textures[0].levels[0]);
    const HostMemory target = pinned(task.textures[1].levels[0]);
    const auto withTransfers = [&] {
      whole.image(0).upload(source.bytes());
      whole.image(1).upload(target.bytes());
      whole.launch();
      whole.image(1).download(target.bytes());
    };
    const std::vector<double> times = race(
        {{std::ref(pixman)}, queued([&] { whole.launch(); }), {withTransfers}, queued(byScanline)});
    const size_t bytes = size_t(4) * width * height;
    report("OVER, pixman", times[0], "ms");
    report("OVER, resident", times[1], "ms", times[0] / times[1], "x pixman's speed");
    report("OVER, with transfers", times[2], "ms", times[0] / times[2], "x pixman's speed");
    report("OVER, a launch a scanline", times[3], "ms", times[3] / times[1], "x one launch's time");
    report("a copy of one image", 2 * bytes / copyBandwidth(context_, bytes), "ms");
  }

  void nv21() {
    const Task sampled = stabilizer("stabilize_sampler.comp");
    Bytes frame = sampled.textures[0].levels[0];
    frame.insert(frame.end(), sampled.textures[1].levels[0].begin(),
                 sampled.textures[1].levels[0].end());
    const double pipe = stream({}, frame, settings_.frames).framesPerSecond, bus = busRate(frame);
    report("NV21, a bare pipe", pipe, "frames/s");
    report("NV21, the bus, slower way", bus, "frames/s");

    std::optional<Expectation> expectation; // both variants must give the sampled picture
    for (const std::string variant : {"sampler", "load"}) {
      const Task task = stabilizer("stabilize_" + variant + ".comp");
      OpenClExecution execution = checked(task, expectation);
      report("NV21 " + variant + ", resident", 1000 / timeOf(execution), "frames/s");
      const StreamResult streamed = stream(commandOf(task), frame, settings_.frames);
      Bytes resident = execution.texture(2, 0);
      std::ranges::copy(execution.texture(3, 0), std::back_inserter(resident));
      requireMatch(task.shader.name, streamed.lastFrame == resident ? "" : "the stream differs");
      report("NV21 " + variant + ", streamed", streamed.framesPerSecond, "frames/s",
             100 * streamed.framesPerSecond / std::min(pipe, bus), "% of the slower of the two");
    }
  }

  void cube() {
    Task task = taskOf("cube.comp", {800, 800});
    task.addTexture("dst", picture("rgba8", {800, 800}));
    std::optional<Expectation> expectation;
    OpenClExecution execution = checked(task, expectation);
    report("the cube at 800x800", timeOf(execution), "ms");
  }

private:
  Task taskOf(const std::string &shader, Shape size) const {
    return {.shader = {shader, readText(settings_.shaders + "/" + shader), Stage::Compute},
            .size = {size[0], size[1], 1}};
  }

  Task stabilizer(const std::string &shader) const {
    const Shape full = settings_.size, half = {full[0] / 2, full[1] / 2};
    Task task = taskOf(shader, half);
    task.addTexture("lumaIn", picture("r8", full, 3));
    task.addTexture("chromaIn", picture("rg8", half, 4));
    task.addTexture("luma", picture("r8", full));
    task.addTexture("chroma", picture("rg8", half));
    task.uniforms = {{"motion", {0.95, 0.01, -0.01, 0.95, 12.25, -7.5}}};
    return task;
  }

  std::vector<std::string> commandOf(const Task &task) const {
    std::string flags = "--quiet --device " + std::to_string(context_.device().index) + " --size " +
                        spell({task.size[0], task.size[1]}) + " --uniform motion=";
    for (const double value : task.uniforms[0].values)
      flags += std::to_string(value) + ",";
    flags.pop_back();
    for (const reference::TextureBinding &binding : task.bindings) {
      const ImageInfo &info = task.textures[binding.texture].info;
      const bool isInput = binding.name.ends_with("In");
      flags += " --image " + binding.name + (isInput ? "=-:" : "=") +
               spell({info.width, info.height}) + ":" + std::string(info.format.name()) +
               (isInput ? "" : " --save " + binding.name + "=-");
    }
    std::vector<std::string> command = reference::splitAt(flags, ' ');
    command.insert(command.begin(), {settings_.runner, settings_.shaders + "/" + task.shader.name});
    return command;
  }

  // Launches the task once. An empty expectation is first filled by OpenGL.
  OpenClExecution checked(const Task &task, std::optional<Expectation> &expectation) const {
    OpenClExecution execution(context_, task);
    execution.compile({});
    execution.launch();
    if (!expectation) {
      const std::unique_ptr<reference::Execution> peer = openGl_.prepare(task);
      peer->launch();
      expectation.emplace(task, execution.program(), *peer);
    }
    requireMatch(task.shader.name, expectation->mismatch(execution));
    return execution;
  }

  void launchScanlines(const Program &program) const {
    const auto [width, height] = settings_.size;
    program.setUniform("extent", {int32_t(width), 1});
    for (int32_t y = 0; y < int32_t(height); ++y) {
      program.setUniform("origin", {0, y});
      program.setUniform("srcOrigin", {0, y});
      program.dispatch((width - 1) / program.localSize()[0] + 1);
    }
  }

  HostMemory pinned(const Bytes &bytes) const {
    HostMemory memory = context_.allocatePinned(bytes.size());
    std::ranges::copy(bytes, memory.bytes().begin());
    return memory;
  }

  double busRate(const Bytes &frame) const {
    const HostMemory host = pinned(frame);
    const Buffer buffer = context_.createBuffer(frame.size());
    return 1000 / std::ranges::max(race({{[&] { buffer.upload(host.bytes()); }},
                                         {[&] { buffer.download(host.bytes()); }}}));
  }

  Contender queued(std::function<void()> launch) const {
    return {std::move(launch), [this] { context_.finish(); }};
  }

  double timeOf(OpenClExecution &execution) const {
    return race({queued([&] { execution.launch(); })})[0];
  }

  static void report(const std::string &what, double value, const char *unit, double ratio = 0,
                     const char *ofWhat = nullptr) {
    std::printf("%-28s %11.3f %-8s", what.c_str(), value, unit);
    if (ofWhat)
      std::printf(" %8.2f%s", ratio, ofWhat);
    std::printf("\n");
  }

  const JobSettings &settings_;
  Context context_;
  reference::OpenGl openGl_;
};

bool runJobs(const JobSettings &settings) {
  const std::map<std::string, void (JobBench::*)()> jobs = {
      {"over", &JobBench::over}, {"nv21", &JobBench::nv21}, {"cube", &JobBench::cube}};
  JobBench bench(settings);
  bool passed = true;
  for (const std::string &name : settings.jobs) {
    try {
      if (!jobs.contains(name))
        throw std::runtime_error("there is no such job");
      (bench.*jobs.at(name))();
    } catch (const std::runtime_error &error) {
      std::printf("%s FAILED: %s\n", name.c_str(), error.what());
      passed = false;
    }
  }
  return passed;
}

} // namespace
} // namespace glslcl::bench

int main(int argc, char **argv) {
  using namespace glslcl::bench;
  using namespace glslcl::reference;
  using Text = const std::string &;
  JobSettings s;
  const std::vector<glslcl::tools::Option> options = {
      {"--device", "gpu|cpu|INDEX", "the OpenCL device", [&](Text text) { s.device = text; }},
      {"--size", "WxH", "of the images and frames (default 3840x2160)",
       [&](Text text) { s.size = parseShapes(text).at(0); }},
      {"--only", "JOB,...", "of over, nv21 and cube",
       [&](Text text) { s.jobs = splitAt(text, ','); }},
      {"--frames", "N", "to stream (default 200)",
       [&](Text text) { s.frames = std::max(2, stoi(text)); }},
      {"--shaders", "FOLDER", "the shipped shaders (default shaders)",
       [&](Text text) { s.shaders = text; }},
      {"--runner", "FILE", "glslcl-run (default build/tools/glslcl-run)",
       [&](Text text) { s.runner = text; }}};
  const glslcl::tools::Command command = {
      "glslcl-bench-jobs",
      "time the shipped shaders on real jobs",
      "[options]",
      "Run it from the project's root. Outputs are checked against pixman or OpenGL first.",
      options,
      [](Text word) { throw std::runtime_error("unexpected '" + word + "'"); }};
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  return runCommand(command, argc, argv, [&] { return runJobs(s) ? 0 : 1; });
}
