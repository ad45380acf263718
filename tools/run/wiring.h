// Builds a graph from --image, --buffer, --save and the other options that wire passes by hand.
#pragma once

#include "run/bindings.h"
#include "run/sink.h"
#include "run/uniforms.h"

namespace glslcl::run {

// The graph's inputs are the stores that have contents or are streamed, and its outputs the sinks.
struct Wiring {
  explicit Wiring(const Job &job);
  Wiring(const Wiring &) = delete;

  std::deque<Shader> shaders;
  Bindings bindings;
  Uniforms uniforms;
  effect::Graph graph;
  std::vector<Store *> inputs;
  std::vector<Sink> sinks;
};

} // namespace glslcl::run
