#include "run/interrupt.h"

#include "io/files.h"
#include "os/os.h"

#include <atomic>
#include <cstdlib>

namespace glslcl::run {
namespace {

std::atomic<int> caughtSignal = 0;
std::atomic<bool> waitsForRun = true;

// With the status that a shell expects. A shader may still be running, so nothing is waited for.
[[noreturn]] void exitInterrupted() {
  io::removeTemporaryFiles();
  std::_Exit(128 + caughtSignal);
}

} // namespace

void catchInterruption() {
  os::takeInterruptions([](int signal) {
    // A closing terminal sends SIGHUP twice, through the shell and by itself.
    if ((caughtSignal.exchange(signal) != 0 && signal != os::kHangUp) || !waitsForRun)
      exitInterrupted();
  });
}

int interruption() { return caughtSignal; }

void stopAtOnce() {
  waitsForRun = false;
  if (caughtSignal)
    exitInterrupted();
}

} // namespace glslcl::run
