#include "render.h"

#include <utility>

namespace glslcl::python {

Render::Render(const render::Settings &options, std::optional<Files> files) {
  for (const auto &[name, value] : options)
    job_.set(name, value);
  if (files)
    Bundle::serve(job_.load, std::move(files->first), std::move(files->second), false);
}

uint64_t Render::run() {
  const auto report = [this](const Diagnostic &diagnostic) {
    const std::lock_guard lock(mutex_);
    said_.push_back(diagnostic);
  };
  const auto advance = [this](const render::Progress &progress) {
    const std::lock_guard lock(mutex_);
    progress_ = progress;
  };
  return render::run(job_, {report, advance, [this] { return isStopped_.load(); }}).frames;
}

std::pair<render::Progress, std::vector<Diagnostic>> Render::takeNews() {
  const std::lock_guard lock(mutex_);
  return {progress_, std::exchange(said_, {})};
}

} // namespace glslcl::python
