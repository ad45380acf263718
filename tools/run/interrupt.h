// Lets a user end a long run early, without losing what is done.
#pragma once

#include <atomic>

namespace glslcl::run {

// From this call on, Ctrl-C and SIGTERM only set the flag. A second signal ends the process.
void catchInterruption();
const std::atomic<bool> &interruption();
int interruptedStatus(); // the exit status that a shell expects after that signal

} // namespace glslcl::run
