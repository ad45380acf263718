// Writes the reflection JSON. docs/kernel-interface.md lists its keys.
#include "compiler/reflection.h"

#include "compiler/json_writer.h"
#include "opencl/interface/fields.h"

#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace glslcl::compiler {
namespace {

using namespace opencl;

// Each in the order of its enumeration.
constexpr const char *kArgumentKinds[] = {"parameters", "parametersBuffer", "buffer",
                                          "imageObject"};
constexpr struct {
  const char *name, *descriptor;
} kResourceKinds[] = {
    {"image", "image"},          {"sampler", "image"},       {"texture", "image"},
    {"samplerState", "sampler"}, {"uniformBlock", "buffer"}, {"storageBlock", "buffer"},
    {"counters", "buffer"},      {"output", "image"},        {"depth", "image"},
    {"attribute", "attribute"},  {"vertices", "buffer"}};

class Reflector {
public:
  std::string write(llvm::ArrayRef<FrontStage> stages, llvm::ArrayRef<Kernel> kernels) {
    json_.object({}, [&] {
      number("version", kReflectionVersion);
      objects("kernels", llvm::zip(stages, kernels),
              [&](const auto &pair) { kernel(std::get<0>(pair), std::get<1>(pair)); });
      json_.object("descriptors", [&] {
        for (const DescriptorType &type : descriptorTypes())
          descriptor(type.name, type.fields);
      });
      json_.object("formats", [&] {
        for (const ir::Format &format : ir::formats())
          number(format.name, format.code());
      });
    });
    return std::move(json_.text) + '\n';
  }

private:
  void text(llvm::StringRef key, llvm::StringRef value) { json_.scalar(key, value.str()); }
  void number(llvm::StringRef key, int64_t value) { json_.scalar(key, value); }
  void numberIfGiven(llvm::StringRef key, int value) {
    if (value >= 0)
      number(key, value);
  }
  void triple(llvm::StringRef key, const std::array<unsigned, 3> &values) {
    json_.verbatim(key, '[' + std::to_string(values[0]) + ", " + std::to_string(values[1]) + ", " +
                            std::to_string(values[2]) + ']');
  }
  template <typename Range, typename Describe>
  void objects(llvm::StringRef key, Range &&range, Describe describe) {
    json_.array(key, [&] {
      for (const auto &item : range)
        json_.object({}, [&] { describe(item); });
    });
  }

  void descriptor(llvm::StringRef key, llvm::ArrayRef<DescriptorField> fields) {
    json_.object(key, [&] {
      for (const DescriptorField &field : fields)
        number(field.name, field.offset);
    });
  }

  void member(const Member &member) {
    text("name", member.name);
    text("type", member.type);
    text("scalar", ir::info(member.scalar).name);
    number("columns", member.columns);
    number("rows", member.rows);
    number("offset", member.offset);
    if (member.isArray) {
      number("count", member.count);
      number("arrayStride", member.arrayStride);
    }
    if (member.columns > 1) {
      number("matrixStride", member.matrixStride);
      json_.scalar("rowMajor", member.rowMajor);
    }
    if (!member.outerArrays.empty())
      objects("outerArrays", member.outerArrays, [&](const Member::OuterArray &outer) {
        number("count", outer.count);
        number("stride", outer.stride);
      });
    numberIfGiven("location", member.location);
  }

  void resource(const Resource &resource) {
    auto [kind, descriptor] = kResourceKinds[static_cast<unsigned>(resource.kind)];
    text("name", resource.name);
    text("kind", kind);
    text("type", resource.type);
    numberIfGiven("binding", resource.binding);
    numberIfGiven("set", resource.set);
    if (resource.format) {
      text("format", resource.format->name);
      number("texelBytes", resource.format->bytes());
    }
    json_.scalar("used", resource.used);
    json_.scalar("reads", resource.reads);
    json_.scalar("writes", resource.writes);
    json_.object("descriptors", [&, first = descriptor] {
      number(first, resource.descriptor);
      if (resource.kind == ResourceKind::Sampler)
        number("sampler", resource.descriptor + sizeof(ImageDescriptor));
    });
    if (!resource.members.empty()) {
      number("minimumSize", resource.minimumSize);
      objects("members", resource.members, [&](const Member &each) { member(each); });
    }
  }

  void choices(const glsl::Shader &shader) {
    objects("specializationConstants", shader.specializationConstants, [&](const auto &constant) {
      text("name", constant.name);
      number("id", constant.id);
      text("type", constant.value->type()->name());
      const double value = constant.value->asDouble(); // an infinity becomes null
      const bool isWhole = std::abs(value) < 1e15 && value == std::floor(value);
      isWhole ? number("value", static_cast<int64_t>(value)) : json_.scalar("value", value);
    });
    objects("subroutineUniforms", shader.subroutineUniforms, [&](const auto &uniform) {
      text("name", uniform.global->name);
      json_.object("functions", [&] {
        for (const auto &[name, index] : uniform.functions)
          number(name, index);
      });
    });
  }

  void kernel(const FrontStage &stage, const Kernel &kernel) {
    const Interface &interface = kernel.interface;
    text("name", kernel.name);
    text("source", stage.name);
    text("stage", glsl::stageName(interface.stage));
    json_.scalar("needsDoubles", kernel.needsDoubles);
    triple("workGroupSize", interface.localSize);
    json_.object("launch", [&] {
      triple("invocationsPerItem", kernel.launch.invocationsPerItem);
      triple("localSize", kernel.launch.localSize);
      number("localBytes", kernel.launch.localBytes);
      number("widthFactor", kernel.launch.widthFactor);
      number("subgroupSize", kernel.launch.subgroupSize);
    });
    objects("arguments", kernel.arguments, [&](const Argument &argument) {
      text("kind", kArgumentKinds[argument.kind]);
      if (argument.kind >= Argument::Buffer)
        number("resource", argument.resource);
    });
    text("parameters", llvm::toHex(interface.parameters, true));
    number("vertexBytes", interface.vertexBytes);
    objects("uniforms", interface.uniforms, [&](const Member &each) { member(each); });
    objects("resources", interface.resources, [&](const Resource &each) { resource(each); });
    choices(*stage.shader);
  }

  JsonWriter json_;
};

} // namespace

std::string reflect(llvm::ArrayRef<FrontStage> stages, llvm::ArrayRef<opencl::Kernel> kernels) {
  return Reflector().write(stages, kernels);
}

} // namespace glslcl::compiler
