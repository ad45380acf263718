// A wired pass's shaders, as the command line sees it: by names, with errors that list them.
#pragma once

#include "render/wiring/pass.h"

namespace glslcl::render::wiring {

using ResourceKind = ResourceInfo::Kind;

bool takesImage(const ResourceInfo &resource);
bool takesBuffer(const ResourceInfo &resource);
bool isWritten(const ResourceInfo &resource);
bool hasUnsizedArray(const ResourceInfo &resource);

class Shader {
public:
  // Reads and compiles the files, without a device.
  Shader(const Job &job, const WiredPass &pass);

  const ProgramInfo &program() const { return program_; }
  const std::string &name() const { return graph_.name; }
  // Its one pass has the sources. For a dialect, it also has what that format's player would set.
  const effect::Graph &graph() const { return graph_; }
  bool isDialect() const { return dialect_ > Dialect::Glsl; }
  bool isOptional(const ResourceInfo &resource) const;          // a dialect shows black there
  const VariableInfo *findUniform(std::string_view name) const; // also "a[2]" of an array "a"

  std::string nameOf(const ResourceInfo &resource) const;  // on the command line
  std::string subject(const ResourceInfo &resource) const; // "image2D 'dst'", to start a message
  // Throws, naming `option`, unless there is such a resource and it `suits`.
  const ResourceInfo &resource(const std::string &name, std::string_view option,
                               bool (*suits)(const ResourceInfo &)) const;

  // A line for each binding and uniform: the option to give, then the declaration.
  std::string needs() const;
  [[noreturn]] void refuseWithNeeds(const std::string &message) const;

private:
  std::string optionFor(const ResourceInfo &resource) const;

  Dialect dialect_;
  effect::Graph graph_;
  ProgramInfo program_;
};

} // namespace glslcl::render::wiring
