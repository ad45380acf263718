// Python ends without waiting for its daemon threads, which may be inside the driver just then.
#include "lifetime.h"

#include <glslcl/runtime.hpp>
#include <llvm/Support/Process.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <thread>

namespace glslcl::python {
namespace {

using namespace std::chrono_literals;

std::atomic<llvm::sys::Process::Pid> deviceProcess = 0;
std::atomic<int> runningCalls = 0;

bool isForked() {
  return deviceProcess != 0 && deviceProcess != llvm::sys::Process::getProcessId();
}

std::list<std::shared_ptr<void>> &keptObjects() {
  static auto *const objects = new std::list<std::shared_ptr<void>>;
  return *objects;
}

// This runs when Python has ended, so no call can start. The driver's static destructors come next,
// and would crash a call or a background build that is still running.
void releaseDevices() {
  if (isForked())
    return;
  const auto deadline = std::chrono::steady_clock::now() + 2s;
  while (runningCalls > 0 && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(1ms);
  if (runningCalls == 0)
    return keptObjects().clear();
  on_exit(
      [](int status, void *) {
        std::fflush(nullptr);
        _exit(status);
      },
      nullptr);
}

} // namespace

void requireDevice() {
  if (isForked())
    throw Error(
        Error::Kind::Usage,
        "OpenCL does not survive fork(), and the parent process has used it; start "
        "processes with multiprocessing.get_context('spawn'), or fork before the first call");
  deviceProcess = llvm::sys::Process::getProcessId();
}

void handleExit() { Py_AtExit(releaseDevices); }

Released::Released() {
  ++runningCalls;
  state_ = PyEval_SaveThread();
}

Released::~Released() {
  --runningCalls;
  try {
    PyEval_RestoreThread(state_);
  } catch (...) {
    // Python has ended, and unwinds a thread that asks for the GIL. Our callers could not clean up
    // without it, so the thread sleeps until the process is gone.
    for (;;)
      std::this_thread::sleep_for(1h);
  }
}

Keeper::Keeper(std::shared_ptr<void> object)
    : place_(keptObjects().insert(keptObjects().begin(), std::move(object))) {}

Keeper::~Keeper() {
  if (!isForked() && Py_IsInitialized())
    keptObjects().erase(place_);
}

} // namespace glslcl::python
