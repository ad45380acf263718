// Downloads what the passes wrote, and waits for each to time it.
#include "run/inspect.h"

#include "media/frame.h"
#include "render/wiring/extents.h"

#include <algorithm>
#include <cctype>
#include <filesystem>

namespace glslcl::run {
namespace {

render::Frame downloaded(const effect::Memory &memory, bool flips) {
  const Image *image = std::get_if<Image>(&memory);
  const render::Frame frame({.image = image ? image->info()
                                            : ImageInfo{ImageType::Buffer, "r8",
                                                        uint32_t(std::get<Buffer>(memory).size())},
                             .alpha = render::FrameInfo::Opaque});
  std::visit([&](const auto &device) { device.download(frame.bytes()); }, memory);
  return flips ? media::flipped(frame) : frame;
}

std::string fileNameFrom(std::string name) {
  std::erase(name, '\'');
  std::ranges::replace_if(
      name, [](unsigned char c) { return !std::isalnum(c) && c != '_'; }, '-');
  return name;
}

// Launches until the kernels are those that a long run would use.
void settle(const effect::Executor &executor) {
  do
    executor.relaunch();
  while (!executor.settle());
  executor.context().finish();
}

// Launches alone: nothing is reset or transferred.
double medianMilliseconds(const effect::Executor &executor, unsigned runs) {
  settle(executor);
  std::array<double, 5> batches;
  for (double &batch : batches) {
    Stopwatch stopwatch;
    for (unsigned run = 0; run < runs; ++run)
      executor.relaunch();
    executor.context().finish();
    batch = stopwatch.lap() / runs;
  }
  std::ranges::sort(batches);
  return batches[batches.size() / 2];
}

std::string statisticsLine(const effect::Executor &executor, uint64_t frames, double milliseconds) {
  const Statistics counts = executor.context().statistics();
  std::string text = "stats: seconds=" + decimal(milliseconds / 1000, 3);
  for (auto [name, count] : {std::pair("frames", frames),
                             {"uploads", counts.uploads},
                             {"downloads", counts.downloads},
                             {"launches", counts.launches},
                             {"conversions", counts.conversions},
                             {"builds", counts.builds},
                             {"cached", counts.cacheHits},
                             {"bytes", executor.bytesInUse()}})
    text += std::string(" ") + name + '=' + std::to_string(count);
  return text + '\n';
}

} // namespace

void Inspector::print(const std::string &text) const {
  const auto savesToStdout = [](const render::Effect &effect) {
    return std::ranges::count(render::wiring::WiredPass(effect).saves, "-",
                              &render::wiring::Save::path) > 0;
  };
  if (flags_.job.output == "-" || std::ranges::any_of(flags_.job.effects, savesToStdout))
    std::fputs(text.c_str(), stderr);
  else
    tools::writeOutput("-", text);
}

void Inspector::start(const effect::Executor &executor) {
  context_ = executor.context();
  if (watchesPasses())
    graph_ = executor.graph();
  stopwatch_.lap();
}

void Inspector::afterPass(const effect::PassEvent &event) {
  if (times_) {
    context_.value().finish();
    (*times_)[event.pass].push_back(stopwatch_.lap());
  } else if (++runs_[event.pass] == flags_.job.frames.value_or(1) && !flags_.passFolder.empty()) {
    save(event);
  }
}

// OpenEXR keeps the values below 0 and above 1 that a float image may hold.
void Inspector::save(const effect::PassEvent &event) const {
  std::filesystem::create_directories(flags_.passFolder);
  for (const auto &[resource, memory] : event.written) {
    const render::Frame frame = downloaded(memory, graph_.passes.at(event.pass).isBottomUp);
    const ImageInfo &image = frame.info.image;
    render::writePicture(flags_.passFolder + '/' + padded(std::to_string(event.pass + 1), 3, '0') +
                             '-' + fileNameFrom(graph_.resources.at(resource).name) +
                             (image.type == ImageType::Buffer ? ".bin"
                              : image.format.isNormalized()   ? ".png"
                                                              : ".exr"),
                         frame);
  }
}

void Inspector::printPixels(const effect::Executor &executor) const {
  const effect::Graph &graph = executor.graph();
  for (size_t output = 0; output < graph.outputs.size() && !flags_.pixels.empty(); ++output) {
    if (!std::holds_alternative<Image>(executor.output(output)))
      continue;
    const render::Frame frame = downloaded( // as the saved file has it
        executor.output(output),
        render::wiring::hasWires(flags_.job) && graph.passes[0].isBottomUp);
    const ImageInfo &info = frame.info.image;
    for (const auto &[x, y] : flags_.pixels) {
      std::string line =
          graph.outputs[output].name + " at " + std::to_string(x) + ',' + std::to_string(y);
      if (x >= info.width || y >= media::stackedRows(info))
        refuse("--pixel: " + line + " is outside its " + render::wiring::describeImage(info));
      std::array<double, 4> values;
      const size_t size = info.format.bytes();
      info.format.decode(frame.bytes().subspan((size_t{y} * info.width + x) * size, size),
                         std::span<double>(values));
      line += ':';
      for (const double value : std::span(values).first(info.format.channels()))
        line +=
            ' ' + (info.format.scalar() == ScalarType::Float ? shortest(value) : decimal(value, 0));
      print(line + " (" + std::string(info.format.name()) + ")\n");
    }
  }
}

void Inspector::printTimes(const effect::Executor &executor, const effect::Clock &clock) {
  constexpr unsigned kTimedFrames = 5;
  settle(executor);
  auto &times = times_.emplace();
  for (unsigned frame = 0; frame < kTimedFrames; ++frame) {
    executor.context().finish();
    stopwatch_.lap();
    executor.run(clock);
  }
  std::string text;
  for (auto &[pass, samples] : times) {
    std::ranges::sort(samples);
    text += padded(std::to_string(pass + 1), 3) +
            padded(decimal(samples[samples.size() / 2], 4), 10) + " ms  " +
            executor.graph().passes[pass].name + '\n';
  }
  print(text);
}

void Inspector::finish(const effect::Executor &executor, const effect::Clock &last,
                       uint64_t frames) {
  if (flags_.stats)
    std::fputs(statisticsLine(executor, frames, stopwatch_.lap()).c_str(), stderr);
  if (const std::string lines = executor.takePrinted(); !lines.empty())
    print(lines);
  const CompileResult found{.diagnostics = executor.takeReports()};
  std::fputs(found.messages().c_str(), stderr);
  printPixels(executor);
  if (flags_.timedRuns > 0)
    print("time: " + decimal(medianMilliseconds(executor, flags_.timedRuns), 4) + " ms on " +
          executor.context().device().name + '\n');
  if (flags_.timesPasses)
    printTimes(executor, last);
  if (const auto places =
          std::ranges::count(found.diagnostics, Severity::Error, &Diagnostic::severity))
    refuse("--check found a fault in " + io::counted(places, "place"));
}

} // namespace glslcl::run
