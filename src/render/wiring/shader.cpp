// Compiles a pass's files, and lists what they need.
#include "render/wiring/shader.h"

#include "io/files.h"
#include "render/wiring/extents.h"

#include <algorithm>

namespace glslcl::render::wiring {
namespace {

// What a dialect's colour is called on the command line.
constexpr const char *kDialectOutput = "fragColor";

effect::Graph graphOf(const Job &job, const WiredPass &pass) {
  effect::LoadOptions options = loadOptionsFor(job, pass);
  if (pass.dialect == Dialect::Shadertoy || pass.dialect == Dialect::GlTransitions) {
    effect::Graph graph = effect::load(pass.files, options);
    if (graph.passes.size() > 1)
      refuse("a Shadertoy with several tabs takes -i and -o, not --image and --save");
    return graph;
  }
  if (pass.files.size() > 2)
    refuse("a pass has two shaders at most, so " + inQuotes(pass.files[2]) +
           " needs --then before it");
  if (pass.dialect > Dialect::Glsl)
    refuse("an effect of this format takes -i and -o, not --image and --save");
  options.compile.includer = effect::confinedIncluder(pass.files, options);
  effect::Graph graph = {pass.files.back()};
  effect::Pass &only = graph.passes.emplace_back(effect::Pass{.options = options.compile});
  for (const std::string &path : pass.files) {
    std::optional<std::string> text = path == "-" ? io::readWhole(path) : options.files.read(path);
    if (!text)
      refuse("cannot read " + inQuotes(path) + ": No such file");
    only.sources.push_back({path, std::move(*text)});
  }
  only.sources.back().stage = options.stage;
  return graph;
}

std::string declarationOf(const ResourceInfo &resource) {
  switch (resource.kind) {
  case ResourceKind::UniformBlock:
  case ResourceKind::StorageBlock:
  case ResourceKind::Counters:
    return std::string(resource.kind == ResourceKind::UniformBlock   ? "uniform block"
                       : resource.kind == ResourceKind::StorageBlock ? "storage block"
                                                                     : "atomic counters");
  case ResourceKind::Output:
    return "out " + resource.type;
  case ResourceKind::Attribute:
    return "in " + resource.type;
  default:
    return (resource.format ? std::string(resource.format->name()) + ' ' : "") + resource.type;
  }
}

std::string usageOf(const ResourceInfo &resource) {
  std::string text;
  if (takesBuffer(resource))
    text = ", " + counted(resource.minimumSize, "byte") +
           (hasUnsizedArray(resource) ? " and an array" : "");
  if (resource.kind == ResourceKind::Image || resource.kind == ResourceKind::StorageBlock)
    text += resource.reads && resource.writes ? ", read and written"
            : resource.writes                 ? ", written"
                                              : ", read";
  return text;
}

std::string needsLine(std::string option, const std::string &declaration) {
  option.resize(std::max<size_t>(option.size() + 2, 38), ' ');
  return "  " + option + declaration + '\n';
}

std::string uniformLine(const VariableInfo &variable, const std::string &remark) {
  unsigned values = variable.columns * variable.rows * variable.count;
  return needsLine("[--uniform " + variable.name +
                       (values == 1   ? "=V]"
                        : values == 2 ? "=V,V]"
                                      : "=V,V,...]"),
                   variable.type +
                       (variable.isArray ? '[' + std::to_string(variable.count) + ']' : "") +
                       remark);
}

} // namespace

bool takesImage(const ResourceInfo &resource) {
  return resource.kind == ResourceKind::Image || resource.kind == ResourceKind::Sampler ||
         resource.kind == ResourceKind::Texture || resource.kind == ResourceKind::Output;
}

bool takesBuffer(const ResourceInfo &resource) {
  return resource.kind == ResourceKind::UniformBlock ||
         resource.kind == ResourceKind::StorageBlock || resource.kind == ResourceKind::Counters;
}

bool isWritten(const ResourceInfo &resource) {
  return resource.writes || resource.kind == ResourceKind::Output;
}

bool hasUnsizedArray(const ResourceInfo &resource) {
  return std::ranges::count(resource.members, 0u, &VariableInfo::count) > 0;
}

Shader::Shader(const Job &job, const WiredPass &pass)
    : dialect_(pass.dialect), graph_(graphOf(job, pass)),
      program_(reflect(graph_.passes[0].sources, graph_.passes[0].options)) {}

bool Shader::isOptional(const ResourceInfo &resource) const {
  return dialect_ == Dialect::Shadertoy && resource.kind == ResourceKind::Sampler;
}

const VariableInfo *Shader::findUniform(std::string_view name) const {
  const std::string_view array = name.ends_with(']') ? name.substr(0, name.rfind('[')) : name;
  const auto found = std::ranges::find_if(program_.uniforms, [&](const VariableInfo &uniform) {
    return uniform.name == name || (uniform.isArray && uniform.name == array);
  });
  return found == program_.uniforms.end() ? nullptr : &*found;
}

std::string Shader::nameOf(const ResourceInfo &resource) const {
  return isDialect() && resource.kind == ResourceKind::Output ? kDialectOutput : resource.name;
}

std::string Shader::subject(const ResourceInfo &resource) const {
  return declarationOf(resource) + ' ' + inQuotes(nameOf(resource));
}

const ResourceInfo &Shader::resource(const std::string &name, std::string_view option,
                                     bool (*suits)(const ResourceInfo &)) const {
  const ResourceInfo *found = nullptr;
  for (const ResourceInfo &resource : program_.resources)
    if (!found && (resource.name == name || nameOf(resource) == name ||
                   (resource.kind == ResourceKind::Counters && findMember(resource, name))))
      found = &resource;
  if (!found)
    refuseWithNeeds(std::string(option) + " names " + inQuotes(name) +
                    ", but the shader has no such binding");
  if (!suits(*found))
    refuse(subject(*found) + " needs " + optionFor(*found) + ", got " + std::string(option));
  return *found;
}

std::string Shader::optionFor(const ResourceInfo &resource) const {
  std::string name = nameOf(resource);
  if (takesBuffer(resource))
    return "--buffer " + name + "=FILE|BYTES";
  if (!takesImage(resource))
    return resource.kind == ResourceKind::Attribute ? "--attribute " + name + "=DATA"
                                                    : "--sampler " + name + "=MODE";
  if (isWritten(resource) && !resource.reads && resource.imageType == ImageType::D2)
    return "--save " + name + "=FILE";
  return "--image " + name + "=FILE|" + extentsPattern(resource.imageType);
}

std::string Shader::needs() const {
  std::string text = name() + " takes:\n", uniforms;
  for (const ResourceInfo &resource : program_.resources) {
    if (!resource.used)
      continue;
    bool isOptional = !takesImage(resource) && !takesBuffer(resource);
    text += needsLine(isOptional ? '[' + optionFor(resource) + ']' : optionFor(resource),
                      declarationOf(resource) + usageOf(resource));
    if (resource.kind == ResourceKind::UniformBlock)
      for (const VariableInfo &member : resource.members)
        uniforms += uniformLine(member, ", in place of --buffer " + resource.name);
  }
  for (const VariableInfo &uniform : program_.uniforms)
    if (!uniform.name.starts_with("glslcl_") &&
        !(isDialect() && uniform.name.starts_with("iCh") && uniform.name[4] == '.'))
      uniforms += uniformLine(uniform, "");
  return text + uniforms;
}

void Shader::refuseWithNeeds(const std::string &message) const { refuse(message + '\n' + needs()); }

} // namespace glslcl::render::wiring
