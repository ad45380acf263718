// One thread takes the signals, so that no handler of a driver's or a library's can.
#include "run/interrupt.h"

#include "io/files.h"

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <thread>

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
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGHUP, SIGINT, SIGTERM})
    if (struct sigaction old = {};
        sigaction(number, nullptr, &old) == 0 && old.sa_handler != SIG_IGN)
      sigaddset(&signals, number);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals] {
    // A closing terminal sends SIGHUP twice, through the shell and by itself.
    for (int number = 0; sigwait(&signals, &number) == 0;)
      if ((caughtSignal.exchange(number) != 0 && number != SIGHUP) || !waitsForRun)
        exitInterrupted();
  }).detach();
}

int interruption() { return caughtSignal; }

void stopAtOnce() {
  waitsForRun = false;
  if (caughtSignal)
    exitInterrupted();
}

} // namespace glslcl::run
