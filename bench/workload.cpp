// Turns glslcl-run command lines into tasks, and compares what they write.
#include "workload.h"

#include "render/wiring/pass.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace glslcl::bench {
namespace {

using reference::Execution;
using reference::Task;

// In these shaders one rounding decides between two unrelated colours, on the edges of shapes.
constexpr std::pair<std::string_view, double> kOutliers[] = {
    {"raster.comp", 1e-4}, {"mandelbrot.comp", 1e-3}, {"cube.comp", 1e-4}};

std::string scaled(std::string argument, Shape size) {
  const std::pair<std::string_view, std::string> replacements[] = {
      {"7680x4320", reference::spell(size)},
      {"4320x7680", reference::spell({size[1], size[0]})},
      {"7680x1", reference::spell({size[0], 1})},
      {"3840x2160", reference::spell({size[0] / 2, size[1] / 2})},
      {"7680,4320", std::to_string(size[0]) + "," + std::to_string(size[1])}};
  for (const auto &[listed, actual] : replacements)
    if (const size_t at = argument.find(listed); at != std::string::npos)
      return argument.replace(at, listed.size(), actual);
  return argument;
}

Bytes unitFloats(size_t count, uint64_t seed) {
  std::mt19937 random(seed);
  std::vector<float> values(count);
  std::ranges::generate(values, [&] { return float(random() >> 8) * 0x1p-24f; });
  return reference::toBytes(values);
}

// Half floats from 0 to 8 in steps of 1/32.
Bytes hdrNoise(size_t count, uint64_t seed) {
  std::array<float, 256> steps{};
  std::array<uint16_t, 256> halves{};
  for (size_t i = 0; i < steps.size(); ++i)
    steps[i] = float(i) / 32;
  Format("rgba16f").encode(steps, std::as_writable_bytes(std::span(halves)));
  std::vector<uint16_t> values(count);
  std::ranges::transform(noise(count, seed), values.begin(),
                         [&](std::byte code) { return halves[size_t(code)]; });
  return reference::toBytes(values);
}

template <class T, class Near>
size_t countFar(const Bytes &a, const Bytes &b, Near near) {
  const T *left = reinterpret_cast<const T *>(a.data());
  const T *right = reinterpret_cast<const T *>(b.data());
  size_t far = 0;
  for (size_t i = 0, count = a.size() / sizeof(T); i < count; ++i)
    far += !near(left[i], right[i]);
  return far;
}

bool usesAtomics(const Task &task) { return task.shader.text.find("tomic") != std::string::npos; }

} // namespace

std::vector<Workload> readWorkloads(const std::string &list, Shape size,
                                    const std::vector<std::string> &filters) {
  std::vector<Workload> workloads;
  for (const std::string &line : reference::splitAt(readText(list), '\n')) {
    std::vector<std::string> arguments = reference::splitAt(line, ' ');
    if (arguments.empty() || arguments[0].starts_with('#'))
      continue;
    for (std::string &argument : arguments)
      argument = scaled(argument, size);
    const std::string name = arguments[0];
    const auto matches = [&](const std::string &part) { return name.find(part) != name.npos; };
    if (filters.empty() || std::ranges::any_of(filters, matches))
      workloads.push_back({name, list.substr(0, list.rfind('/') + 1) + name, arguments});
  }
  return workloads;
}

Bytes Inputs::generate(const std::string &name) const {
  const size_t pixels = size_t(size_[0]) * size_[1];
  const std::map<std::string, std::function<Bytes()>> makers = {
      {"a.raw", [&] { return noise(pixels * 4, 1); }},
      {"b.raw", [&] { return noise(pixels * 4, 2); }},
      {"grey.raw", [&] { return noise(pixels, 3); }},
      {"chroma.raw", [&] { return noise(size_t(size_[0] / 2) * (size_[1] / 2) * 2, 4); }},
      {"hdr.raw", [&] { return hdrNoise(pixels * 4, 5); }},
      {"scene.raw", [&] { return unitFloats(64 * 16, 6); }},
      {"unit.raw", [&] { return unitFloats(pixels, 7); }}};
  if (!makers.contains(name))
    throw std::runtime_error("there is no seeded input named " + name);
  return makers.at(name)();
}

const Bytes &Inputs::get(const std::string &name) {
  if (!made_.contains(name))
    made_[name] = generate(name);
  return made_[name];
}

Task Inputs::taskOf(const Workload &workload) {
  render::Job job;
  for (size_t at = 0; at < workload.arguments.size(); ++at)
    if (const std::string &word = workload.arguments[at]; word.starts_with("--"))
      job.set(word.substr(2), workload.arguments.at(++at));
  const render::wiring::WiredPass pass(job.effects.at(0));
  if (!pass.extents())
    throw std::runtime_error(workload.name + " needs --size");
  const Stage stage = workload.name.ends_with(".frag") ? Stage::Fragment : Stage::Compute;
  Task task{.shader = {workload.name, readText(workload.path), stage},
            .size = pass.extents().value()};
  for (const auto &[name, source, isBlock] : pass.bindings) {
    const bool isZeros = source.kind == render::wiring::Source::Zeros;
    if (isBlock) {
      task.addBuffer(name, isZeros ? Bytes(source.extents.at(0)) : get(source.path));
      continue;
    }
    reference::Texture texture{{.format = Format(source.format),
                                .width = uint32_t(source.extents.at(0)),
                                .height = uint32_t(source.extents.at(1))}};
    if (!isZeros)
      texture.levels.push_back(get(source.path));
    task.addTexture(name, std::move(texture));
  }
  for (const render::wiring::Uniform &uniform : pass.uniforms) {
    task.uniforms.push_back({uniform.name});
    for (const render::wiring::Number &number : uniform.values)
      task.uniforms.back().values.push_back(number.value);
  }
  return task;
}

Expectation::Expectation(const Task &task, const Program &program, Execution &reference) {
  const bool samples = std::ranges::any_of(program.resources(), [](const ResourceInfo &resource) {
    return resource.kind == ResourceInfo::Kind::Sampler;
  });
  const int codes = usesAtomics(task) ? 0 : samples ? 3 : 1;
  const auto expect = [&](const std::string &name, bool isFloat, const auto &read) {
    const ResourceInfo *resource = program.findResource(name);
    if (resource && resource->writes)
      outputs_.push_back({name, read, read(reference), isFloat, codes});
  };
  for (const reference::TextureBinding &binding : task.bindings)
    expect(binding.name, task.textures[binding.texture].info.format.name().ends_with("32f"),
           [index = binding.texture](Execution &from) { return from.texture(index, 0); });
  for (const reference::BlockBinding &block : task.blocks)
    expect(block.name, false,
           [index = block.buffer](Execution &from) { return from.buffer(index); });
  if (outputs_.empty())
    throw std::runtime_error(task.shader.name + " writes nothing that could be checked");
  for (const auto &[name, share] : kOutliers)
    if (name == task.shader.name)
      outliers_ = share;
}

std::string Expectation::mismatch(Execution &execution) const {
  for (const Output &output : outputs_) {
    const Bytes actual = output.read(execution);
    const size_t values = actual.size() / (output.isFloat ? 4 : 1);
    const size_t far =
        output.isFloat
            ? countFar<float>(actual, output.expected,
                              [](float a, float b) { return std::abs(a - b) <= 1e-5f; })
            : countFar<uint8_t>(actual, output.expected, [codes = output.codes](int a, int b) {
                return std::abs(a - b) <= codes;
              });
    if (double(far) > outliers_ * double(values))
      return std::to_string(far) + " of " + std::to_string(values) + " values of " + output.name +
             " differ from OpenGL's";
  }
  return {};
}

double trafficOf(const Task &task, const Program &program) {
  const auto passes = [&](const std::string &name) {
    const ResourceInfo *resource = program.findResource(name);
    return resource ? double(resource->reads + resource->writes) : 0;
  };
  double bytes = 0;
  for (const reference::TextureBinding &binding : task.bindings)
    bytes += passes(binding.name) * double(task.textures[binding.texture].info.bytes());
  for (const reference::BlockBinding &block : task.blocks)
    bytes += passes(block.name) * double(task.buffers[block.buffer].size());
  return bytes;
}

bool isFilter(const Task &task) {
  return task.shader.stage == Stage::Compute && !usesAtomics(task);
}

} // namespace glslcl::bench
