// glslcl-random: compares optimised random shaders with their unoptimised selves, or the variants
// of a kernel with each other.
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
  bool variants = false, reduce = false, print = false;
};

// One way to run a task. The first is what the others are compared with.
struct Way {
  std::string name;
  std::function<Contents(const Task &)> run;
};

Way tuningOf(const std::string &name, uint32_t seed, const Settings &settings,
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

// Launches until the runtime has tried all that it would in a long run. Returns the first result
// that differs, or else the last.
Contents settled(const Context &context, const Task &task, const ProgramOptions &options) {
  constexpr unsigned kLeastLaunches = 8; // after which it knows which form an image should have
  OpenClExecution execution(context, task);
  execution.compile(options);
  const Contents first = run(execution, task);
  for (unsigned launches = 1;; ++launches) {
    const bool isLast = execution.program().settle() && launches > kLeastLaunches;
    Contents next = run(execution, task);
    if (isLast || !firstDifference(task, first, next).empty())
      return next;
  }
}

std::vector<Way> variantsOf(uint32_t seed, const Settings &settings) {
  // On a CPU, every other seed takes a GPU's path through the compiler.
  ProgramOptions options{.compile = {.verify = true}};
  std::optional<ImageObjects> objects;
  if (seed % 2)
    options.target = Target::Gpu;
  // A CPU's image objects do not round a filter's weights, as every texture unit does.
  if (hashTaskNeverBlends(seed))
    objects = ImageObjects::Always;
  const auto contextWith = [=](Tuning tuning, bool runsOnce = false) {
    return Context({.device = settings.device,
                    .tuning = tuning,
                    .imageObjects = objects,
                    .runsOnce = runsOnce});
  };
  const auto once = [=](Tuning tuning, const ProgramOptions &chosen, bool runsOnce = false) {
    return [=](const Task &task) { return run(contextWith(tuning, runsOnce), task, chosen); };
  };
  ProgramOptions reshaped = options;
  reshaped.lanes = settings.lanes[seed / 2 % settings.lanes.size()];
  std::vector<Way> ways = {{"general", once(Tuning::Off, options)},
                           {"specialised", once(Tuning::Eager, options)},
                           {"for one run", once(Tuning::Off, options, true)},
                           {"cached", once(Tuning::Eager, options)},
                           {spell(reshaped.lanes) + " lanes", once(Tuning::Eager, reshaped)}};
  if (contextWith(Tuning::Off).device().kind == DeviceInfo::Kind::Gpu)
    ways.push_back({"a long run", [=](const Task &task) {
                      return settled(contextWith(Tuning::Background), task, options);
                    }});
  return ways;
}

std::vector<Way> waysOf(uint32_t seed, const Settings &settings, const Context &context) {
  if (settings.variants)
    return variantsOf(seed, settings);
  std::vector<Way> ways = {{"-O0", [&](const Task &task) {
                              return run(context, task,
                                         {.compile = {.verify = true}, .optimize = false});
                            }}};
  for (const std::string &name : settings.tunings)
    ways.push_back(tuningOf(name, seed, settings, context));
  return ways;
}

// Empty if it gives what is expected.
std::string faultOf(const Way &way, const Task &task, const Contents &expected) try {
  return firstDifference(task, expected, way.run(task));
} catch (const std::runtime_error &error) {
  return std::string(error.what()).substr(0, 1000);
}

Task reduced(const Way &first, const Way &way, const Task &task) {
  return reduceTask(task, [&](const Task &smaller) {
    try {
      return !faultOf(way, smaller, first.run(smaller)).empty();
    } catch (const Error &) {
      return false; // no longer valid GLSL
    }
  });
}

bool checkSeed(uint32_t seed, const Settings &settings, const Context &context) {
  Task task = settings.make(seed);
  std::string report;
  const std::vector<Way> ways = waysOf(seed, settings, context);
  try {
    const Contents expected = ways[0].run(task);
    const Way *failed = nullptr;
    for (const Way &way : std::span(ways).subspan(1)) {
      if (const std::string fault = faultOf(way, task, expected); !fault.empty()) {
        report += "  " + way.name + ": " + fault + "\n";
        failed = failed ? failed : &way;
      }
    }
    if (failed && settings.reduce)
      task = reduced(ways[0], *failed, task);
  } catch (const Error &error) {
    report += "  " + ways[0].name + ": " + error.what() + "\n";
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
      {"--variants", "", "make shaders that hash, and compare the variants of their kernels",
       [&](Text) {
         s.make = randomHashTask;
         s.variants = true;
       }},
      {"--reduce", "", "shrink each failing shader", [&](Text) { s.reduce = true; }},
      {"--print", "", "print the shaders and run nothing", [&](Text) { s.print = true; }}};
  const glslcl::tools::Command command = {
      "glslcl-random",
      "test the optimiser on random shaders",
      "[options]",
      "Each seed must give the same bytes under every tuning as at -O0. Every third seed computes "
      "on awkward floats, which may differ by 1/10,000, and samples textures, which may differ by "
      "1/128. Variants must agree within a code. A failing shader is printed.",
      options,
      [](Text word) { throw std::runtime_error("unexpected '" + word + "'"); }};
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  return runCommand(command, argc, argv, [&] { return checkSeeds(s) ? 0 : 1; });
}
