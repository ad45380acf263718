// The values of --uniform and --uniform-file.
#pragma once

#include "render/wiring/shader.h"

namespace glslcl::render::wiring {

// As a shader holds them, a bool in 32 bits. Throws if one does not fit the type.
std::vector<std::byte> packScalars(std::span<const double> values, ScalarType type);

effect::Expression expressionOf(const Number &number);

class Uniforms {
public:
  // Gives the graph's last pass the uniforms of `pass`. Checks every name and count.
  void add(const WiredPass &pass, const Shader &shader, effect::Graph &graph);
  void setFrame(const effect::Executor &executor, const effect::Clock &clock);

private:
  // A uniform with a line for each frame. A parameter of the graph carries it.
  struct File {
    effect::Parameter parameter;
    VariableInfo variable;
    Uniform uniform;
    std::vector<std::vector<Number>> rows;
  };
  std::vector<File> files_;
};

} // namespace glslcl::render::wiring
