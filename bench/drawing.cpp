// glslcl-bench-drawing: times meshes beside OpenGL, and compositing beside pixman.
#include "common/command.h"
#include "measure.h"
#include "mesh.h"
#include "opengl.h"

#include <pixman.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <random>

namespace glslcl::bench {
namespace {

using namespace reference;

constexpr const char *kBenchVertexShader = R"(#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 color;
uniform mat4 transform = mat4(1);
out vec3 paint;
void main() { gl_Position = transform * position; paint = color.rgb; })";

constexpr const char *kBenchFragmentShader = R"(#version 450
in vec3 paint;
out vec4 result;
void main() { result = vec4(paint, 1); })";

struct DrawingSettings {
  std::string device, shaders = "shaders", only;
  uint32_t width = 1920, height = 1080;
  unsigned mostTriangles = 100'000;
};

void printRow(const std::string &what, const std::vector<double> &times, const char *peer) {
  std::printf("%-32s %9.3f ms, %-7s %9.3f ms: %6.2fx its speed\n", what.c_str(), times[0], peer,
              times[1], times[1] / times[0]);
}

// The same triangles in random order, each with vertices of its own.
Mesh shuffled(const Mesh &mesh) {
  std::vector<size_t> order(mesh.indices.size() / 3);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, std::mt19937(1));
  Mesh soup{.depthTest = mesh.depthTest};
  for (const size_t triangle : order)
    for (size_t corner = 0; corner < 3; ++corner)
      soup.vertices.push_back(mesh.vertices[mesh.indices[3 * triangle + corner]]);
  return soup;
}

// A frame clears the colour and the depth, and then draws.
void timeMeshes(const Context &context, const DrawingSettings &settings) {
  const OpenGl openGl(context.device());
  std::printf("OpenGL: %s\n", openGl.name().c_str());
  const MeshScene scene = {kBenchVertexShader, kBenchFragmentShader, settings.width,
                           settings.height, "rgba8"};
  const std::array renderers = {runtimeRenderer(context, scene), openGlRenderer(scene)};
  const auto time = [&](const std::string &name, const Mesh &mesh) {
    std::vector<Contender> contenders;
    for (const auto &renderer : renderers) {
      renderer->load(mesh);
      const auto frame = [&] {
        renderer->clear({}, 1);
        renderer->draw();
      };
      frame();
      contenders.push_back({frame, [&] { renderer->finish(); }});
    }
    const std::vector<float> ours = renderers[0]->colors(), theirs = renderers[1]->colors();
    size_t differing = 0;
    for (size_t i = 0; i < ours.size(); ++i)
      differing += std::abs(ours[i] - theirs[i]) > 2.5F / 255;
    if (differing > ours.size() / 2000)
      throw std::runtime_error(name + " differs from OpenGL's in " + std::to_string(differing) +
                               " values");
    printRow(name, race(contenders), "OpenGL");
  };
  for (unsigned triangles = 1000; triangles <= settings.mostTriangles; triangles *= 10) {
    const std::string count = std::to_string(triangles) + " triangles, ";
    time(count + "grid", gridMesh(triangles));
    time(count + "torus", torusMesh(triangles, float(settings.width) / float(settings.height)));
    time(count + "shuffled", shuffled(gridMesh(triangles)));
  }
}

class HostSurface {
public:
  HostSurface(const DrawingSettings &settings, Bytes texels)
      : texels(std::move(texels)), info{.format = "bgra8",
                                        .width = settings.width,
                                        .height = settings.height},
        pixman(pixman_image_create_bits(PIXMAN_a8r8g8b8, info.width, info.height,
                                        reinterpret_cast<uint32_t *>(this->texels.data()),
                                        4 * info.width),
               pixman_image_unref) {}

  Bytes texels;
  ImageInfo info;
  std::shared_ptr<pixman_image_t> pixman;
};

// OVER on surfaces in the host's memory. The time includes handing them over and getting `dst`
// back.
void timeCompositing(const Context &context, const DrawingSettings &settings, unsigned rectangles) {
  const size_t bytes = size_t{4} * settings.width * settings.height;
  HostSurface source(settings, noise(bytes, 1)), ours(settings, noise(bytes, 2));
  HostSurface theirs(settings, ours.texels);
  ProgramOptions options{
      .compile = {.macros = {{"MODE", "OVER"}}, .includer = fileIncluder({settings.shaders})}};
  if (rectangles)
    options.compile.macros.emplace_back("RECTANGLES", "1");
  const Program program = context.createProgram(
      {{"composite.comp", readText(settings.shaders + "/composite.comp")}}, options);
  const Image src = context.wrapImage(source.info, source.texels);
  const Image dst = context.wrapImage(ours.info, ours.texels);
  program.bind("src", src);
  program.bind("dst", dst);

  std::vector<std::array<int32_t, 8>> list = {{0, 0, int(settings.width), int(settings.height)}};
  std::mt19937 random(3);
  list.resize(std::max(rectangles, 1U));
  for (unsigned i = 0; i < rectangles; ++i) {
    const auto place = [&](uint32_t side) { return int32_t(random() % (side - 15)); };
    list[i] = {place(settings.width), place(settings.height), 16, 16,
               place(settings.width), place(settings.height)};
  }
  const Buffer buffer = context.createBuffer(sizeof list[0] * list.size());
  if (rectangles)
    program.bind("Rectangles", buffer);

  const auto withKernel = [&] {
    src.map(MapMode::Write);
    if (rectangles)
      buffer.upload(std::as_bytes(std::span(list)));
    if (!rectangles)
      program.dispatch((settings.width + 15) / 16, (settings.height + 15) / 16);
    else if (context.device().kind == DeviceInfo::Kind::Cpu)
      program.dispatch(1, settings.height / 32);
    else
      program.dispatch(2, settings.height);
    dst.map(MapMode::ReadWrite);
  };
  const auto withPixman = [&] {
    for (const std::array<int32_t, 8> &at : list)
      pixman_image_composite32(PIXMAN_OP_OVER, source.pixman.get(), nullptr, theirs.pixman.get(),
                               at[4], at[5], 0, 0, at[0], at[1], at[2], at[3]);
  };
  withKernel();
  withPixman();
  const auto isNear = [](std::byte a, std::byte b) { return std::abs(int(a) - int(b)) <= 1; };
  if (!std::ranges::equal(ours.texels, theirs.texels, isNear))
    throw std::runtime_error("OVER differs from pixman's");
  while (!program.settle()) // as in a long run
    withKernel();
  printRow(rectangles ? "OVER, " + std::to_string(rectangles) + " rectangles of 16x16" : "OVER",
           race({{withKernel}, {withPixman}}), "pixman");
}

} // namespace
} // namespace glslcl::bench

int main(int argc, char **argv) {
  using namespace glslcl::bench;
  using Text = const std::string &;
  DrawingSettings s;
  const std::vector<glslcl::tools::Option> options = {
      {"--device", "gpu|cpu|INDEX", "the OpenCL device", [&](Text text) { s.device = text; }},
      {"--triangles", "N", "in the largest mesh (default 100000)",
       [&](Text text) { s.mostTriangles = stoi(text); }},
      {"--only", "meshes|over", "leaves out the other", [&](Text text) { s.only = text; }},
      {"--shaders", "FOLDER", "the shipped shaders (default shaders)",
       [&](Text text) { s.shaders = text; }}};
  const glslcl::tools::Command command = {
      "glslcl-bench-drawing",
      "time meshes and compositing at 1920x1080",
      "[options]",
      "Run it from the project's root. Outputs are checked against OpenGL or pixman first.",
      options,
      [](Text word) { throw std::runtime_error("unexpected '" + word + "'"); }};
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  return runCommand(command, argc, argv, [&] {
    const glslcl::Context context(s.device);
    std::printf("OpenCL: %s\n", context.device().name.c_str());
    if (s.only != "over")
      timeMeshes(context, s);
    for (const unsigned rectangles : {0, 5000})
      if (s.only != "meshes")
        timeCompositing(context, s, rectangles);
    return 0;
  });
}
