// Builds a graph from --image, --buffer, --save and the other options that wire passes by hand.
#pragma once

#include "render/wiring/uniforms.h"

namespace glslcl::render::wiring {

struct Wiring {
  struct Input {
    std::string subject; // for messages
    Frame frame;         // without pixels if they come from stdin
  };
  struct Output {
    Save save;
    std::optional<Format> view; // the same bits in another format
  };

  effect::Graph graph;
  std::vector<Input> inputs; // these two follow the graph's
  std::vector<Output> outputs;
  Uniforms uniforms;
  bool flipsFiles = false, hasManyFrames = false;
};

Wiring wire(const Job &job);

} // namespace glslcl::render::wiring
