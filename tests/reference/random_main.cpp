// glslcl-random: compares optimised random shaders with their unoptimised selves.
#include "common/command.h"
#include "opengl.h"
#include "random_shader.h"
#include "words.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <future>

namespace glslcl::reference {
namespace {

Task taskOf(uint32_t seed) { return seed % 3 == 2 ? randomFloatTask(seed) : randomTask(seed); }

struct Settings {
  std::string device;
  uint32_t first = 0, count = 100;
  unsigned threads = 1;
  std::vector<std::string> tunings = {"portable", "gpu", "cpu", "forced"};
  std::vector<Shape> lanes = {{2, 1}, {4, 1}, {8, 1}, {16, 1}, {1, 2},
                              {1, 4}, {2, 2}, {4, 2}, {4, 4}};
  Task (*make)(uint32_t seed) = taskOf;
  bool reduce = false, print = false;
};

// One way to run a task, to be compared with -O0.
struct Tuning {
  std::string name;
  std::function<Contents(const Task &)> run;
};

Tuning tuningOf(const std::string &name, uint32_t seed, const Settings &settings,
                const Context &context) {
  if (name == "opengl")
    return {name, [&](const Task &task) { return OpenGl(context.device()).run(task); }};
  ProgramOptions options{.compile = {.verify = true}};
  std::string title = name;
  if (name == "forced") {
    options.lanes = settings.lanes[seed / 2 % settings.lanes.size()];
    options.target = seed % 2 ? Target::Cpu : Target::Gpu;
    title = (seed % 2 ? "cpu" : "gpu") + (" with " + spell(options.lanes)) + " lanes";
  } else {
    options.target = parseTarget(name);
  }
  return {title, [&context, options](const Task &task) { return run(context, task, options); }};
}

std::string spellNumber(double value) {
  char text[32];
  return {text, size_t(std::snprintf(text, sizeof text, "%.10g", value))};
}

std::string describe(const Task &task) {
  std::string text = "// launched over " + spell({task.size[0], task.size[1]}) + "x" +
                     std::to_string(task.size[2]) + "\n";
  for (const TextureBinding &binding : task.bindings) {
    const ImageInfo &info = task.textures[binding.texture].info;
    text += "// " + binding.name + " is image " + std::to_string(binding.texture) + ", " +
            spell({info.width, info.height}) + "\n";
  }
  for (const Uniform &uniform : task.uniforms) {
    text += "// " + uniform.name + " =";
    for (const double value : uniform.values)
      text += " " + spellNumber(value);
    text += "\n";
  }
  return text + task.shader.text;
}

std::string firstFloatDifference(const Task &task, const TextureBinding &binding,
                                 const Bytes &expected, const Bytes &actual) {
  const std::vector<float> a = fromBytes<float>(expected), b = fromBytes<float>(actual);
  const std::vector<float> inputs = fromBytes<float>(task.textures[0].levels[0]);
  for (size_t i = 0; i < a.size(); ++i) {
    if (isWithin(toleranceOf(binding.name), a[i], b[i]))
      continue;
    const size_t pixel = i % inputs.size() / 4;
    std::string text = binding.name + " differs first in store " +
                       std::to_string(i / inputs.size()) + "." + "xyzw"[i % 4] + " at (" +
                       std::to_string(pixel % task.size[0]) + ", " +
                       std::to_string(pixel / task.size[0]) + "): " + spellNumber(b[i]) +
                       " instead of " + spellNumber(a[i]) + ", with v =";
    for (size_t part = 0; part < 4; ++part)
      text += " " + spellNumber(inputs[4 * pixel + part]);
    return text;
  }
  return {};
}

std::string firstDifference(const Task &task, const Contents &expected, const Contents &actual) {
  const auto offset = [](const Bytes &a, const Bytes &b) {
    return size_t(std::ranges::mismatch(a, b).in1 - a.begin());
  };
  for (const TextureBinding &binding : task.bindings) {
    const ImageInfo &info = task.textures[binding.texture].info;
    if (toleranceOf(binding.name) > 0) {
      std::string found = firstFloatDifference(task, binding, expected.textures[binding.texture][0],
                                               actual.textures[binding.texture][0]);
      if (!found.empty())
        return found;
      continue;
    }
    const size_t texel =
        offset(expected.textures[binding.texture][0], actual.textures[binding.texture][0]) /
        info.format.bytes();
    if (texel < size_t(info.width) * info.height)
      return binding.name + " differs first at (" + std::to_string(texel % info.width) + ", " +
             std::to_string(texel / info.width) + ")";
  }
  for (const BlockBinding &block : task.blocks)
    if (const Bytes &bytes = expected.buffers[block.buffer]; bytes != actual.buffers[block.buffer])
      return block.name + " differs first at word " +
             std::to_string(offset(bytes, actual.buffers[block.buffer]) / 4);
  return {};
}

Contents unoptimised(const Context &context, const Task &task) {
  return run(context, task, {.compile = {.verify = true}, .optimize = false});
}

// Empty if the tuning gives what is expected.
std::string faultOf(const Tuning &tuning, const Task &task, const Contents &expected) try {
  return firstDifference(task, expected, tuning.run(task));
} catch (const std::runtime_error &error) {
  return std::string(error.what()).substr(0, 1000);
}

Task reduced(const Context &context, const Tuning &tuning, const Task &task) {
  return reduceTask(task, [&](const Task &smaller) {
    try {
      return !faultOf(tuning, smaller, unoptimised(context, smaller)).empty();
    } catch (const Error &) {
      return false; // no longer valid GLSL
    }
  });
}

bool checkSeed(uint32_t seed, const Settings &settings, const Context &context) {
  Task task = settings.make(seed);
  std::string report;
  try {
    const Contents expected = unoptimised(context, task);
    std::optional<Tuning> failed;
    for (const std::string &name : settings.tunings) {
      const Tuning tuning = tuningOf(name, seed, settings, context);
      if (const std::string fault = faultOf(tuning, task, expected); !fault.empty()) {
        report += "  " + tuning.name + ": " + fault + "\n";
        failed = failed.value_or(tuning);
      }
    }
    if (failed && settings.reduce)
      task = reduced(context, *failed, task);
  } catch (const Error &error) {
    report += std::string("  -O0: ") + error.what() + "\n";
  }
  if (report.empty())
    std::printf("seed %u passed\n", seed);
  else
    std::printf("seed %u FAILED\n%s%s\n", seed, report.c_str(), describe(task).c_str());
  return report.empty();
}

bool checkSeeds(const Settings &settings) {
  if (settings.print) {
    for (uint32_t i = 0; i < settings.count; ++i)
      std::printf("%s\n", describe(settings.make(settings.first + i)).c_str());
    return true;
  }
  std::atomic<uint32_t> next = 0;
  const auto work = [&] {
    const Context context(settings.device);
    std::string failures;
    for (uint32_t i; (i = next++) < settings.count;)
      if (!checkSeed(settings.first + i, settings, context))
        failures += " " + std::to_string(settings.first + i);
    return failures;
  };
  const std::string device = Context(settings.device).device().name;
  std::vector<std::future<std::string>> workers(settings.threads);
  std::ranges::generate(workers, [&] { return std::async(std::launch::async, work); });
  std::string failures;
  for (std::future<std::string> &worker : workers)
    failures += worker.get();
  std::printf("%u seeds from %u on %s; failed:%s\n", settings.count, settings.first, device.c_str(),
              failures.empty() ? " none" : failures.c_str());
  return failures.empty();
}

} // namespace
} // namespace glslcl::reference

int main(int argc, char **argv) {
  using namespace glslcl::reference;
  using Text = const std::string &;
  Settings s;
  const std::vector<glslcl::tools::Option> options = {
      {"--device", "gpu|cpu|INDEX", "the OpenCL device", [&](Text text) { s.device = text; }},
      {"--first", "SEED", "the first seed (default 0)", [&](Text text) { s.first = stoul(text); }},
      {"--count", "N", "how many seeds (default 100)", [&](Text text) { s.count = stoul(text); }},
      {"--threads", "N", "seeds to check at once",
       [&](Text text) { s.threads = std::max(1, stoi(text)); }},
      {"--tunings", "NAME,...", "of portable, gpu, cpu, forced (the default four) and opengl",
       [&](Text text) { s.tunings = splitAt(text, ','); }},
      {"--lanes", "WxH,...", "the blocks of lanes that 'forced' takes in turn",
       [&](Text text) { s.lanes = parseShapes(text); }},
      {"--stencils", "", "make filters that sample a texture",
       [&](Text) { s.make = randomStencil; }},
      {"--reduce", "", "shrink each failing shader", [&](Text) { s.reduce = true; }},
      {"--print", "", "print the shaders and run nothing", [&](Text) { s.print = true; }}};
  const glslcl::tools::Command command = {
      "glslcl-random",
      "test the optimiser on random shaders",
      "[options]",
      "Each seed must give the same bytes under every tuning as at -O0. Every third seed computes "
      "on awkward floats, which may differ by 1/10,000, and samples textures, which may differ by "
      "1/128. A failing shader is printed.",
      options,
      [](Text word) { throw std::runtime_error("unexpected '" + word + "'"); }};
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  return runCommand(command, argc, argv, [&] { return checkSeeds(s) ? 0 : 1; });
}
