// The reference runner: tasks on an OpenGL driver, with no display. For tests and benchmarks only.
#pragma once

#include "task.h"

namespace glslcl::reference {

// A context that is current on the thread that made it. Failures throw std::runtime_error.
class OpenGl {
public:
  // Prefers the driver of the same hardware: a software renderer for a CPU, else a GPU's.
  enum Profile { Core, Compatibility };
  explicit OpenGl(const DeviceInfo &peer, Profile profile = Core);
  OpenGl(const OpenGl &) = delete;
  OpenGl &operator=(const OpenGl &) = delete;
  ~OpenGl();

  const std::string &name() const { return name_; }
  bool isSoftware() const { return isSoftware_; }
  // The execution owns the context's bindings: keep one at a time.
  std::unique_ptr<Execution> prepare(const Task &task) const;
  Contents run(const Task &task) const { return reference::run(*prepare(task), task); }

private:
  bool open(void *device, Profile profile);

  void *display_ = nullptr, *context_ = nullptr;
  std::string name_;
  bool isSoftware_ = false;
};

} // namespace glslcl::reference
