// From GLSL text to lowered IR, and the bindings that it runs with.
#include "host.h"

#include "glsl/frontend.h"
#include "glsl/ir/passes/passes.h"
#include "glsl/link/link.h"
#include "opencl/lower/parameters.h"
#include "support/support.h"

namespace glslcl::test {

using namespace opencl;

static std::unique_ptr<glsl::Shader> parseGlsl(ir::Stage stage, const std::string &source) {
  std::string text = "#version 460\n#extension GL_EXT_shader_image_load_formatted : enable\n";
  if (stage == ir::Stage::Compute)
    text += "layout(local_size_x = 1) in;\n";
  text += "layout(std430) buffer;\n";
  bool vulkan = source.find("layout(set") != std::string::npos;
  auto shader = glsl::compile("test", text + source, {.stage = stage, .vulkan = vulkan});
  if (!shader->module)
    throw std::runtime_error(shader->diagnostics.all().front().message);
  return shader;
}

std::unique_ptr<ir::Module> compileGlsl(ir::Stage stage, const std::string &source,
                                        const std::string &partner, Drawing *drawing) {
  auto shader = parseGlsl(stage, source);
  std::optional<unsigned> locations;
  if (partner.empty())
    locations = glsl::link(*shader);
  else if (stage == ir::Stage::Vertex)
    locations = glsl::link(*shader, *parseGlsl(ir::Stage::Fragment, partner));
  else
    locations = glsl::link(*parseGlsl(ir::Stage::Vertex, partner), *shader);
  if (!locations)
    throw std::runtime_error("the shaders do not link");
  if (drawing)
    *drawing = {!partner.empty(), *locations};
  return std::move(shader->module);
}

Memories lowerModule(ir::Module &module, const Interface &interface, const KernelOptions &options) {
  ir::inlineCalls(module, [](const ir::Function &callee) { return callee.isBuiltin; });
  Lowering lowering{module, interface, options, addMemories(module, interface, options)};
  lowerStage(lowering);
  lowerVariables(lowering);
  lowerHandles(lowering);
  if (options.optimize) {
    ir::inlineCalls(module, [](const ir::Function &callee) { return !callee.neverInline; });
    flattenLocals(module, *module.entry());
  }
  printIr(module); // verifies
  return lowering.memories;
}

Host::Host(std::string source, ir::Stage stage, std::string partner)
    : stage_(stage), source_(std::move(source)), partner_(std::move(partner)) {
  auto module = compileGlsl(stage_, source_, partner_, &options.drawing);
  interface_ = describe(*module, options.drawing);
}

template <class Named>
static const Named &findNamed(const std::vector<Named> &all, std::string_view name) {
  auto found = llvm::find_if(all, [&](const Named &each) { return each.name == name; });
  if (found == all.end())
    throw std::runtime_error("nothing is named " + std::string(name));
  return *found;
}

const Resource &Host::resource(std::string_view name) const {
  return findNamed(interface_.resources, name);
}

uint32_t Host::uniformOffset(std::string_view name) const {
  return findNamed(interface_.uniforms, name).offset;
}

template <class Descriptor>
void Host::bind(std::string_view name, const Descriptor &descriptor, Bytes bytes) {
  std::memcpy(&interface_.parameters[resource(name).descriptor], &descriptor, sizeof descriptor);
  bytes.insert(bytes.begin(), kLeadingBytes, 0xee);
  buffers_[std::string(name)] = std::move(bytes);
}

void Host::bindBuffer(std::string_view name, Bytes bytes) {
  BufferDescriptor descriptor{kLeadingBytes, uint32_t(bytes.size())};
  bind(name, descriptor, std::move(bytes));
}

void Host::bindAttribute(std::string_view name, unsigned components,
                         const std::vector<float> &values) {
  bind(name,
       AttributeDescriptor{kLeadingBytes, uint32_t(4 * values.size()), 4 * components, components},
       toBytes(values));
}

void Host::bindImage(std::string_view name, std::string_view format, std::array<uint32_t, 3> size,
                     Bytes bytes, uint32_t levels, uint32_t samples) {
  auto [width, height, depth] = size;
  const ir::Format &texel = *ir::findFormat(format);
  uint64_t rowPitch = width * texel.bytes();
  uint64_t rows = firstRow(height, levels - 1) + std::max(height >> (levels - 1), 1U);
  bytes.resize(rowPitch * rows * depth * samples);
  bind(name,
       ImageDescriptor{width, height, depth, samples, texel.code(), levels, kLeadingBytes, rowPitch,
                       rowPitch * rows},
       std::move(bytes));
}

void Host::setSampler(std::string_view name, const SamplerDescriptor &sampler) {
  std::memcpy(&interface_.parameters[samplerDescriptorOf(resource(name))], &sampler,
              sizeof sampler);
}

void Host::run(std::array<uint32_t, 3> extent, bool specialize) {
  Bytes &parameters = interface_.parameters;
  launch.extent = extent;
  std::memcpy(parameters.data(), &launch, sizeof launch);
  options.known.words.clear();
  for (size_t at = interface_.resources.front().descriptor; specialize && at < parameters.size();
       at += 4)
    std::memcpy(&options.known.words[at], &parameters[at], 4);

  auto module = compileGlsl(stage_, source_, partner_);
  Memories memories = lowerModule(*module, interface_, options);
  Interpreter interpreter(*module);
  interpreter.bind(memories.parameters, parameters);
  for (auto [memory, described] : llvm::zip(memories.resources, interface_.resources))
    interpreter.bind(memory, buffers_[described.name]);
  for (uint32_t i = 0; i < extent[0] * extent[1] * extent[2]; ++i)
    interpreter.run({i % extent[0], i / extent[0] % extent[1], i / extent[0] / extent[1]});
  for (const auto &[name, bytes] : buffers_)
    if (!bytes.empty() &&
        std::count(bytes.begin(), bytes.begin() + kLeadingBytes, 0xee) != kLeadingBytes)
      throw std::out_of_range("a write before the start of " + name);
}

} // namespace glslcl::test
