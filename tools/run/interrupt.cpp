// The handler of Ctrl-C.
#include "run/interrupt.h"

#include <csignal>
#include <initializer_list>

namespace glslcl::run {
namespace {

std::atomic<bool> isInterrupted = false;
std::atomic<int> interruptingSignal = 0;

} // namespace

void catchInterruption() {
  struct sigaction action = {};
  action.sa_handler = [](int number) {
    interruptingSignal = number;
    isInterrupted = true;
  };
  action.sa_flags = SA_RESETHAND;
  for (const int number : {SIGINT, SIGTERM})
    sigaction(number, &action, nullptr);
}

const std::atomic<bool> &interruption() { return isInterrupted; }

int interruptedStatus() { return 128 + interruptingSignal; }

} // namespace glslcl::run
