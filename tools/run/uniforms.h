// Gives a program its uniforms, frame by frame.
#pragma once

#include "run/shader.h"

#include <map>

namespace glslcl::run {

// As a shader holds them, a bool in 32 bits. Throws if one does not fit the type.
std::vector<std::byte> packScalars(std::span<const double> values, ScalarType type);

class Uniforms {
public:
  // `defaults` yield to the pass's own options. Checks every name and count.
  Uniforms(const Context &context, const Job &job, const Pass &pass, const Shader &shader,
           const std::vector<Uniform> &defaults);

  void set(uint64_t frame);

private:
  struct Setting {
    std::string name, path;
    const VariableInfo *variable;
    const ResourceInfo *block;             // if it is a member
    std::vector<std::vector<Number>> rows; // one for each frame if there is a path, else one
    bool varies;
  };
  struct Block {
    Buffer buffer;
    std::vector<std::byte> bytes;
    bool isStale = true;
  };

  void add(const Uniform &uniform, const Shader &shader);
  double valueOf(const Number &number, uint64_t frame) const;
  void apply(const Setting &setting, uint64_t frame);

  const Job &job_;
  Program program_;
  std::vector<Setting> settings_;
  std::map<const ResourceInfo *, Block> blocks_;
};

} // namespace glslcl::run
