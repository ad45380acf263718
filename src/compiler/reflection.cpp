// Writes the reflection JSON. docs/library.md lists its keys.
#include "compiler/reflection.h"

#include "compiler/json.h"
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
  explicit Reflector(llvm::raw_ostream &stream) : json_(stream, 2) {}

  void write(llvm::ArrayRef<FrontStage> stages, llvm::ArrayRef<Kernel> kernels) {
    json_.object([&] {
      number("version", kReflectionVersion);
      objects("kernels", llvm::zip(stages, kernels),
              [&](const auto &pair) { kernel(std::get<0>(pair), std::get<1>(pair)); });
      json_.attributeObject("descriptors", [&] {
        for (const DescriptorType &type : descriptorTypes())
          descriptor(type.name, type.fields);
      });
      json_.attributeObject("formats", [&] {
        for (const ir::Format &format : ir::formats())
          number(format.name, format.code());
      });
    });
  }

private:
  void text(llvm::StringRef key, llvm::StringRef value) {
    if (llvm::json::isUTF8(value))
      json_.attribute(key, value);
    else
      json_.attribute(key, llvm::json::fixUTF8(value));
  }
  void number(llvm::StringRef key, int64_t value) { json_.attribute(key, value); }
  void numberIfGiven(llvm::StringRef key, int value) {
    if (value >= 0)
      number(key, value);
  }
  void triple(llvm::StringRef key, const std::array<unsigned, 3> &values) {
    json_.attributeBegin(key);
    json_.rawValue([&](llvm::raw_ostream &stream) {
      stream << '[' << values[0] << ", " << values[1] << ", " << values[2] << ']';
    });
    json_.attributeEnd();
  }
  template <typename Range, typename Describe>
  void objects(llvm::StringRef key, Range &&range, Describe describe) {
    json_.attributeArray(key, [&] {
      for (const auto &item : range)
        json_.object([&] { describe(item); });
    });
  }

  void descriptor(llvm::StringRef key, llvm::ArrayRef<DescriptorField> fields) {
    json_.attributeObject(key, [&] {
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
      json_.attribute("rowMajor", member.rowMajor);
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
    json_.attribute("used", resource.used);
    json_.attribute("reads", resource.reads);
    json_.attribute("writes", resource.writes);
    json_.attributeObject("descriptors", [&, first = descriptor] {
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
      double value = constant.value->asDouble();
      json_.attribute("value", std::isfinite(value) ? llvm::json::Value(value) : nullptr);
    });
    objects("subroutineUniforms", shader.subroutineUniforms, [&](const auto &uniform) {
      text("name", uniform.global->name);
      json_.attributeObject("functions", [&] {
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
    json_.attribute("needsDoubles", kernel.needsDoubles);
    triple("workGroupSize", interface.localSize);
    json_.attributeObject("launch", [&] {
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

  llvm::json::OStream json_;
};

} // namespace

std::string reflect(llvm::ArrayRef<FrontStage> stages, llvm::ArrayRef<opencl::Kernel> kernels) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  stream.SetBuffered(); // JSON is written a character at a time
  Reflector(stream).write(stages, kernels);
  stream.flush();
  return text + '\n';
}

} // namespace glslcl::compiler
