// A whole job, which one thread runs while another watches it. Nothing here needs the GIL.
#pragma once

#include "bundle.h"

#include <glslcl/render.hpp>

#include <atomic>

namespace glslcl::python {

class Render {
public:
  using Files = std::pair<StringMap, StringMap>; // those of a Bundle

  // With `files`, the effects come from those, and not from the disk.
  Render(const render::Settings &options, std::optional<Files> files);

  uint64_t run(); // returns the number of frames
  void stop() { isStopped_ = true; }
  // How far it is, and what it has said since the last call.
  std::pair<render::Progress, std::vector<Diagnostic>> takeNews();

private:
  render::Job job_;
  std::atomic<bool> isStopped_ = false;
  std::mutex mutex_;
  render::Progress progress_;
  std::vector<Diagnostic> said_;
};

} // namespace glslcl::python
