// glslcl-run: runs shaders on images and video.
#include "run/frames.h"
#include "run/text.h"

#include <algorithm>
#include <chrono>
#include <cstdio>

namespace glslcl::run {
namespace {

using Stopwatch = std::chrono::steady_clock;

double millisecondsSince(Stopwatch::time_point start) {
  return std::chrono::duration<double, std::milli>(Stopwatch::now() - start).count();
}

std::string fixedPoint(double value, int digits) {
  char text[64];
  std::snprintf(text, sizeof text, "%.*f", digits, value);
  return text;
}

std::string deviceList() {
  constexpr const char *kKinds[] = {"gpu", "cpu", "other"};
  std::string text;
  for (const DeviceInfo &device : listDevices())
    text += std::to_string(device.index) + ": " + device.name + " (" +
            kKinds[static_cast<size_t>(device.kind)] + ", " + device.platform + ", " +
            std::to_string(device.memoryBytes >> 20) + " MiB)\n";
  return text;
}

// Launches alone: nothing is reset or transferred.
double medianMilliseconds(const Context &context, const std::vector<Step> &steps, unsigned runs) {
  for (bool isSettled = false; !std::exchange(isSettled, true);) { // as a long run would be
    for (const Step &step : steps)
      step.launch();
    for (const Step &step : steps)
      isSettled &= step.program().settle();
  }
  std::array<double, 5> batches;
  for (double &batch : batches) {
    Stopwatch::time_point start = Stopwatch::now();
    for (unsigned run = 0; run < runs; ++run)
      for (const Step &step : steps)
        step.launch();
    context.finish();
    batch = millisecondsSince(start) / runs;
  }
  std::ranges::sort(batches);
  return batches[batches.size() / 2];
}

std::string statisticsLine(const Statistics &counts, uint64_t frames, double milliseconds) {
  std::string text = "stats: seconds=" + fixedPoint(milliseconds / 1000, 3);
  for (auto [name, count] : {std::pair("frames", frames),
                             {"uploads", counts.uploads},
                             {"downloads", counts.downloads},
                             {"launches", counts.launches},
                             {"conversions", counts.conversions},
                             {"builds", counts.builds},
                             {"cached", counts.cacheHits}})
    text += std::string(" ") + name + '=' + std::to_string(count);
  return text + '\n';
}

void runPasses(const Context &context, const Job &job, std::vector<Shader> shaders) {
  Bindings bindings(job);
  std::vector<Step> steps;
  for (size_t pass = 0; pass < shaders.size(); ++pass) {
    auto prepare = [&] {
      steps.emplace_back(context, job, pass, std::move(shaders[pass]), bindings);
    };
    if (shaders.size() == 1)
      prepare();
    else
      about("pass " + std::to_string(pass + 1), prepare);
  }
  if (!job.quiet)
    std::fprintf(stderr, "device: %s\n", context.device().name.c_str());

  Stopwatch::time_point start = Stopwatch::now();
  uint64_t frames = runFrames(context, job, bindings, steps);
  if (job.stats)
    std::fputs(statisticsLine(context.statistics(), frames, millisecondsSince(start)).c_str(),
               stderr);
  if (job.timedRuns == 0)
    return;
  std::string line = "time: " + fixedPoint(medianMilliseconds(context, steps, job.timedRuns), 4) +
                     " ms on " + context.device().name + '\n';
  if (std::ranges::any_of(job.passes, [](const Pass &pass) {
        return std::ranges::count(pass.saves, "-", &Save::path) > 0;
      }))
    std::fputs(line.c_str(), stderr); // stdout carries frames
  else
    tools::writeOutput("-", line);
}

void perform(const Job &job) {
  if (job.action == Job::ListDevices)
    return tools::writeOutput("-", deviceList());
  Context context(job.device);
  std::vector<Shader> shaders;
  shaders.reserve(job.passes.size());
  for (const Pass &pass : job.passes)
    shaders.emplace_back(context, job, pass);
  if (job.action == Job::Run)
    return runPasses(context, job, std::move(shaders));
  for (const Shader &shader : shaders)
    tools::writeOutput("-", shader.needs());
}

} // namespace
} // namespace glslcl::run

int main(int argc, char **argv) {
  return glslcl::run::withJob(argc, argv, [](const glslcl::run::Job &job) {
    try {
      glslcl::run::perform(job);
    } catch (const glslcl::Error &error) {
      if (error.diagnostics().empty())
        throw;
      for (const glslcl::Diagnostic &diagnostic : error.diagnostics())
        std::fputs(diagnostic.rendered.c_str(), stderr);
      glslcl::run::refuse(error.kind() == glslcl::Error::Kind::Link
                              ? "the shaders do not link"
                              : "the shader does not compile");
    }
  });
}
