// Keeps the device's objects safe through fork() and the end of the interpreter.
#pragma once

#include <pybind11/pybind11.h>

#include <list>
#include <memory>

namespace glslcl::python {

// Throws in a child of the process that first used OpenCL, because its threads are not there.
void requireDevice();
void handleExit(); // call it once

// Releases the GIL for as long as it lives.
class Released {
public:
  Released();
  ~Released();
  Released(const Released &) = delete;
  Released &operator=(const Released &) = delete;

private:
  PyThreadState *state_;
};

template <class Work>
auto onDevice(Work work) {
  requireDevice();
  const Released released;
  return work();
}

// Owns an object whose destructor may wait for the device. That runs only where the wait can end.
// Make and drop it with the GIL.
class Keeper {
public:
  explicit Keeper(std::shared_ptr<void> object);
  ~Keeper();
  Keeper(const Keeper &) = delete;
  Keeper &operator=(const Keeper &) = delete;

  void *get() const { return place_->get(); }

private:
  std::list<std::shared_ptr<void>>::iterator place_;
};

template <class T>
class Held {
public:
  Held(T value) : keeper_(std::make_shared<Keeper>(std::make_shared<T>(std::move(value)))) {}
  const T &operator*() const { return *static_cast<const T *>(keeper_->get()); }
  const T *operator->() const { return &**this; }

private:
  std::shared_ptr<Keeper> keeper_;
};

} // namespace glslcl::python
