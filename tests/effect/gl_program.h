// One pass of an effect as an OpenGL program.
#pragma once

#include "gl_objects.h"

#include <glslcl/graph.hpp>

namespace glslcl::reference {

class GlProgram {
public:
  GlProgram(const effect::Pass &pass, const CompileOptions &options);

  operator GLuint() const { return name_; }
  const ProgramInfo &info() const { return info_; }
  // An empty name means the first fragment output.
  const ResourceInfo *find(const std::string &name) const;

  void setUniform(const std::string &name, std::vector<double> values);
  void use(); // with the blocks whose members were set

private:
  void setMember(GLuint index, const std::vector<double> &values, const VariableInfo &member);

  struct Block {
    Bytes bytes;
    GlName buffer;
  };
  ProgramInfo info_;
  GlName name_;
  std::map<GLuint, Block> blocks_;
};

} // namespace glslcl::reference
