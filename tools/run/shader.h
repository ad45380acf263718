// A pass's compiled program, as the command line sees it: by names, with errors that list them.
#pragma once

#include "glslcl/runtime.hpp"
#include "run/job.h"

namespace glslcl::run {

using ResourceKind = ResourceInfo::Kind;

bool takesImage(const ResourceInfo &resource);
bool takesBuffer(const ResourceInfo &resource);
bool isWritten(const ResourceInfo &resource);
bool hasUnsizedArray(const ResourceInfo &resource);

class Shader {
public:
  // Reads and compiles the files, and prints any warnings.
  Shader(const Context &context, const Job &job, const Pass &pass);

  const Program &program() const { return program_; }
  const std::string &name() const { return sources_.back().name; }
  const std::string &source() const { return sources_.back().text; }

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
  std::vector<glslcl::Source> sources_;
  Program program_;
};

} // namespace glslcl::run
