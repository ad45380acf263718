// Compiles a pass's files, and lists what they need.
#include "run/shader.h"

#include "common/output.h"
#include "run/dialect.h"
#include "run/extents.h"
#include "run/text.h"

#include <algorithm>
#include <cstdio>

namespace glslcl::run {
namespace {

CompileOptions compileOptionsFor(const Job &job, const Pass &pass) {
  CompileOptions options;
  options.environment = job.targetEnv == "vulkan" ? Environment::Vulkan : Environment::OpenGl;
  options.version = job.standard;
  options.macros = pass.macros;
  options.includer = fileIncluder(job.includeFolders);
  options.suppressWarnings = job.noWarnings;
  options.warningsAsErrors = job.warningsAreErrors;
  applyDialect(pass.dialect, options);
  return options;
}

std::vector<glslcl::Source> readShaders(const Pass &pass, size_t limit) {
  std::vector<glslcl::Source> sources;
  for (const std::string &path : pass.shaders)
    sources.push_back({path, tools::readInput(path, limit)});
  if (pass.stage.starts_with("comp"))
    sources.back().stage = Stage::Compute;
  else if (!pass.stage.empty() || pass.dialect != Dialect::Glsl)
    sources.back().stage = Stage::Fragment;
  return sources;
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

Shader::Shader(const Context &context, const Job &job, const Pass &pass)
    : dialect_(pass.dialect), sources_(readShaders(pass, 1 << 28)), // the compiler refuses less
      program_(context.createProgram(sources_, {compileOptionsFor(job, pass), job.optimize})) {
  for (const Diagnostic &warning : program_.warnings())
    std::fputs(warning.rendered.c_str(), stderr);
}

std::string Shader::nameOf(const ResourceInfo &resource) const {
  bool isDialectOutput = dialect_ != Dialect::Glsl && resource.kind == ResourceKind::Output;
  return isDialectOutput ? std::string(kDialectOutput) : resource.name;
}

std::string Shader::subject(const ResourceInfo &resource) const {
  return declarationOf(resource) + ' ' + inQuotes(nameOf(resource));
}

const ResourceInfo &Shader::resource(const std::string &name, std::string_view option,
                                     bool (*suits)(const ResourceInfo &)) const {
  const ResourceInfo *found = program_.findResource(name);
  for (const ResourceInfo &resource : program_.resources())
    if (!found && nameOf(resource) == name)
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
  for (const ResourceInfo &resource : program_.resources()) {
    if (!resource.used)
      continue;
    bool isOptional = !takesImage(resource) && !takesBuffer(resource);
    text += needsLine(isOptional ? '[' + optionFor(resource) + ']' : optionFor(resource),
                      declarationOf(resource) + usageOf(resource));
    if (resource.kind == ResourceKind::UniformBlock)
      for (const VariableInfo &member : resource.members)
        uniforms += uniformLine(member, ", in place of --buffer " + resource.name);
  }
  for (const VariableInfo &uniform : program_.uniforms())
    if (!uniform.name.starts_with("glslcl_"))
      uniforms += uniformLine(uniform, "");
  return text + uniforms;
}

void Shader::refuseWithNeeds(const std::string &message) const { refuse(message + '\n' + needs()); }

} // namespace glslcl::run
