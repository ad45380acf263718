// Lets a user end a long run early, without losing what is done.
#pragma once

namespace glslcl::run {

// From this call on, Ctrl-C, SIGTERM and SIGHUP are only noted, and a second one ends the process.
// It must come before any other thread starts.
void catchInterruption();
int interruption(); // the signal, or 0

// Ends the process if a signal has come, and otherwise lets the next one do so.
void stopAtOnce();

} // namespace glslcl::run
