// glslcl-bench-effect: checks and times any effect file beside the same graph on OpenGL.
#include "gl_effect.h"
#include "measure.h"
#include "opengl.h"
#include "words.h"

#include "common/command.h"

#include <glslcl/render.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace glslcl::bench {
namespace {

using namespace effect;

struct EffectSettings {
  std::vector<std::string> effects, pictures;
  std::string device, folder;
  std::array<uint32_t, 2> size = {};
  double scale = 1;
  unsigned frames = 1;
  bool times = true, merges = true;
};

void saveAs(const std::string &path, const Pixels &pixels) {
  const Frame picture({.image = pixels.info});
  std::ranges::copy(pixels.texels, picture.bytes().begin());
  render::writePicture(path, picture);
}

// Returns OpenGL's time over ours, if it was measured.
std::optional<double> compareOne(const Context &context, const EffectSettings &settings,
                                 const std::vector<Pixels> &pictures, const std::string &path) {
  const Graph graph = load({path});
  std::vector<Pixels> inputs; // the last picture serves all other inputs that need one
  for (size_t index = 0; index < graph.inputs.size() && !pictures.empty(); ++index)
    if (index < pictures.size() || !graph.inputs[index].isOptional)
      inputs.push_back(pictures[std::min(index, pictures.size() - 1)]);
  std::array<uint32_t, 2> size = settings.size;
  if (size[0] == 0 && !pictures.empty())
    size = {uint32_t(settings.scale * pictures[0].info.width),
            uint32_t(settings.scale * pictures[0].info.height)};
  const auto clockAt = [](unsigned frame) { return Clock{frame, 1 + frame / 30.0}; };
  std::string stem = path;
  std::ranges::replace(stem, '/', '_');

  const Executor ours(context, graph, {.merge = settings.merges});
  ours.setOutputSize(size[0], size[1]);
  for (size_t index = 0; index < inputs.size(); ++index)
    ours.setInput(index, reference::imageOf(context, inputs[index]));
  for (unsigned frame = 0; frame < settings.frames; ++frame)
    ours.run(clockAt(frame));
  const Pixels result = reference::pixelsOf(std::get<Image>(ours.output()));
  if (!settings.folder.empty())
    saveAs(settings.folder + '/' + stem + ".png", result);

  reference::GlEffect peer(graph, inputs, size);
  for (unsigned frame = 0; frame < settings.frames; ++frame)
    peer.run(clockAt(frame));
  if (!settings.folder.empty())
    saveAs(settings.folder + '/' + stem + ".gl.png", peer.result());
  const reference::Difference difference = reference::differenceOf(result, peer.result());
  std::printf("%-60s mean %6.2f above-3 %5.1f%%", path.c_str(), difference.mean,
              100 * difference.shareAboveThree);
  if (!settings.times) {
    std::printf("\n");
    return std::nullopt;
  }
  do
    ours.relaunch();
  while (!ours.settle());
  const std::vector<double> times = race({{[&] { peer.relaunch(); }, [&] { peer.finish(); }},
                                          {[&] { ours.relaunch(); }, [&] { context.finish(); }}});
  std::printf("  OpenGL %9.4f ms  glslcl %9.4f ms %7.2fx\n", times[0], times[1],
              times[0] / times[1]);
  return times[0] / times[1];
}

bool compareAll(const EffectSettings &settings) {
  const Context context(settings.device);
  const reference::OpenGl openGl(context.device(), reference::OpenGl::Compatibility);
  std::printf("%s beside %s\n", context.device().name.c_str(), openGl.name().c_str());
  std::vector<Pixels> pictures;
  for (const std::string &path : settings.pictures)
    pictures.push_back(diskFiles().decode(tools::readInput(path)));
  double logarithms = 0;
  size_t timed = 0, failed = 0;
  for (const std::string &path : settings.effects) {
    try {
      if (const std::optional<double> ratio = compareOne(context, settings, pictures, path)) {
        logarithms += std::log(*ratio);
        ++timed;
      }
    } catch (const std::runtime_error &error) {
      std::printf("%s FAILED: %s\n", path.c_str(), error.what());
      ++failed;
    }
  }
  if (timed > 1)
    std::printf("geometric mean of %zu: %.2fx\n", timed, std::exp(logarithms / timed));
  return failed == 0;
}

} // namespace
} // namespace glslcl::bench

int main(int argc, char **argv) {
  using Text = const std::string &;
  glslcl::bench::EffectSettings s;
  const std::vector<glslcl::tools::Option> options = {
      {"-i", "PICTURE", "the next input", [&](Text text) { s.pictures.push_back(text); }},
      {"--scale", "N", "of the output", [&](Text text) { s.scale = std::stod(text); }},
      {"--size", "WxH", "of the output",
       [&](Text text) { s.size = glslcl::reference::parseShapes(text).at(0); }},
      {"--frames", "N", "to run before comparing (default 1)",
       [&](Text text) { s.frames = std::max(1, std::stoi(text)); }},
      {"--check", "", "compare, but do not time", [&](Text) { s.times = false; }},
      {"--no-merge", "", "give each pass a kernel of its own", [&](Text) { s.merges = false; }},
      {"--save", "FOLDER", "for both results", [&](Text text) { s.folder = text; }},
      {"--device", "gpu|cpu|INDEX", "the OpenCL device", [&](Text text) { s.device = text; }}};
  const glslcl::tools::Command command = {
      "glslcl-bench-effect",
      "time effects beside the same graphs on OpenGL",
      "[options] EFFECT...",
      "Each line gives the mean difference in 8-bit codes, the share of values more than 3 codes "
      "apart, and OpenGL's time over glslcl's.",
      options,
      [&](Text path) { s.effects.push_back(path); }};
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  return runCommand(command, argc, argv, [&] { return glslcl::bench::compareAll(s) ? 0 : 1; });
}
