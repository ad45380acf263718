// What every part of a run has at hand: the job, and the way back to whoever started it.
#pragma once

#include "media/source.h"

#include <glslcl/render.hpp>

namespace glslcl::render {

using effect::Graph, effect::Index;
using io::about, io::counted, io::inQuotes, io::refuse;
using media::Clip, media::Ending;

struct Host {
  Job job;
  Hooks hooks;

  void tell(Severity severity, const std::string &message) const {
    if (hooks.report)
      hooks.report({.severity = severity, .message = message});
  }

  void warn(const std::string &message) const {
    if (job.load.compile.suppressWarnings)
      return;
    if (job.load.compile.warningsAsErrors)
      refuse(message);
    tell(Severity::Warning, message);
  }

  media::Warn warner() const {
    return [this](const std::string &message) { warn(message); };
  }
};

} // namespace glslcl::render
