// Downloads what the passes wrote, and waits for each to time it.
#include "run/inspect.h"

#include "run/extents.h"
#include "run/sink.h"
#include "run/text.h"

#include <algorithm>
#include <cctype>
#include <filesystem>

namespace glslcl::run {
namespace {

std::vector<std::byte> downloaded(const effect::Memory &memory) {
  const Image *image = std::get_if<Image>(&memory);
  std::vector<std::byte> bytes(image ? image->info().bytes() : std::get<Buffer>(memory).size());
  std::visit([&](const auto &device) { device.download(bytes); }, memory);
  return bytes;
}

std::string fileNameFrom(std::string name) {
  std::erase(name, '\'');
  std::ranges::replace_if(
      name, [](unsigned char c) { return !std::isalnum(c) && c != '_'; }, '-');
  return name;
}

} // namespace

void printReport(const Job &job, const std::string &text) {
  const auto savesToStdout = [](const Pass &pass) {
    return std::ranges::count(pass.saves, "-", &Save::path) > 0;
  };
  if (job.output == "-" || std::ranges::any_of(job.passes, savesToStdout))
    std::fputs(text.c_str(), stderr);
  else
    tools::writeOutput("-", text);
}

void Inspector::afterPass(const effect::PassEvent &event) {
  if (times_) {
    context_.finish();
    (*times_)[event.pass].push_back(stopwatch_.lap());
  } else if (++runs_[event.pass] == job_.frames.value_or(1) && !job_.passFolder.empty()) {
    save(event);
  }
}

// OpenEXR keeps the values below 0 and above 1 that a float image may hold.
void Inspector::save(const effect::PassEvent &event) const {
  std::filesystem::create_directories(job_.passFolder);
  for (const auto &[resource, memory] : event.written) {
    const Image *image = std::get_if<Image>(&memory);
    const std::string &name = graph_->resources[resource].name;
    const std::string path = job_.passFolder + '/' + printed("%03.0f-", event.pass + 1) +
                             fileNameFrom(name) +
                             (!image                                ? ".bin"
                              : image->info().format.isNormalized() ? ".png"
                                                                    : ".exr");
    const bool flips = graph_->passes[event.pass].isBottomUp;
    Sink sink(name, path, image ? std::optional(image->info()) : std::nullopt, false, flips);
    std::vector<std::byte> bytes = downloaded(memory);
    sink.write(bytes, 0);
    sink.commit();
  }
}

void Inspector::printPixels(const effect::Executor &executor) const {
  const effect::Graph &graph = executor.graph();
  for (size_t output = 0; output < graph.outputs.size() && !job_.pixels.empty(); ++output) {
    const effect::Memory memory = executor.output(output);
    if (!std::holds_alternative<Image>(memory))
      continue;
    const ImageInfo &info = std::get<Image>(memory).info();
    std::vector<std::byte> texels = downloaded(memory);
    if (isWired(job_) && graph.passes[0].isBottomUp) // as the saved file has it
      flipImage(texels, info);
    for (const auto &[x, y] : job_.pixels) {
      std::string line =
          graph.outputs[output].name + " at " + std::to_string(x) + ',' + std::to_string(y);
      if (x >= info.width || y >= stackedRows(info))
        refuse("--pixel: " + line + " is outside its " + describeImage(info));
      std::array<double, 4> values;
      const size_t size = info.format.bytes();
      info.format.decode(std::span(texels).subspan((size_t{y} * info.width + x) * size, size),
                         std::span<double>(values));
      line += ':';
      for (const double value : std::span(values).first(info.format.channels()))
        line += printed(info.format.scalar() == ScalarType::Float ? " %.7g" : " %.0f", value);
      printReport(job_, line + " (" + std::string(info.format.name()) + ")\n");
    }
  }
}

void Inspector::printTimes(const effect::Executor &executor, const effect::Clock &clock) {
  constexpr unsigned kTimedFrames = 5;
  if (!job_.timesPasses)
    return;
  do
    executor.relaunch();
  while (!executor.settle());
  auto &times = times_.emplace();
  for (unsigned frame = 0; frame < kTimedFrames; ++frame) {
    context_.finish();
    stopwatch_.lap();
    executor.run(clock);
  }
  std::string text;
  for (auto &[pass, samples] : times) {
    std::ranges::sort(samples);
    text += printed("%3.0f", pass + 1) + printed("%10.4f ms  ", samples[samples.size() / 2]) +
            executor.graph().passes[pass].name + '\n';
  }
  printReport(job_, text);
}

} // namespace glslcl::run
