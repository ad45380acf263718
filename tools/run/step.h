// A pass that is ready to launch.
#pragma once

#include "run/mipmaps.h"
#include "run/sink.h"
#include "run/uniforms.h"

namespace glslcl::run {

class Step {
public:
  // Adds the pass's bindings to `bindings`, whose stores must be allocated before beginFrame.
  Step(const Context &context, const Job &job, size_t pass, Shader shader, Bindings &bindings);

  void beginFrame(uint64_t frame); // binds this frame's images, and sets its uniforms
  void launch() const;
  const Program &program() const { return shader_.program(); }
  std::vector<Sink> &sinks() { return sinks_; }

private:
  struct Unit {
    Bound bound;
    Sampler sampler;
    std::optional<Mipmapper> mipmapper;
  };

  void chooseSamplers(const Context &context, const Pass &pass);
  std::array<uint32_t, 3> defaultLaunchSize() const;
  void prepareOutputs(const Job &job, const Pass &pass, Bindings &bindings);

  Shader shader_;
  std::vector<Unit> units_;
  std::array<uint32_t, 3> size_;
  Draw draw_;
  const Store *depth_ = nullptr;
  std::optional<Uniforms> uniforms_;
  std::vector<Sink> sinks_;
};

} // namespace glslcl::run
