// The line is redrawn in place, and erased before any message.
#include "run/progress.h"

#include <llvm/Support/Process.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace glslcl::run {
namespace {

// "4:05", or "1:04:05"
std::string clockTime(double seconds) {
  const auto whole = static_cast<unsigned>(std::lround(std::min(seconds, 1e9)));
  const auto twoDigits = [](unsigned value) {
    return ':' + padded(std::to_string(value % 60), 2, '0');
  };
  return (whole < 3600 ? std::to_string(whole / 60)
                       : std::to_string(whole / 3600) + twoDigits(whole / 60)) +
         twoDigits(whole);
}

} // namespace

Terminal::Terminal(bool isQuiet)
    : isQuiet_(isQuiet), hasLine_(!isQuiet && llvm::sys::Process::StandardErrIsDisplayed()) {}

void Terminal::erase() {
  if (hasLine_)
    std::fputs("\r\x1b[K", stderr);
}

void Terminal::report(const Diagnostic &diagnostic) {
  erase();
  const char *kind = diagnostic.severity == Severity::Error     ? "error: "
                     : diagnostic.severity == Severity::Warning ? "warning: "
                                                                : "";
  if (diagnostic.rendered.empty())
    std::fprintf(stderr, "glslcl-run: %s%s\n", kind, diagnostic.message.c_str());
  else
    std::fputs(diagnostic.rendered.c_str(), stderr);
}

void Terminal::showBuilds(size_t built, size_t all) {
  erase();
  if (hasLine_ && built < all)
    std::fprintf(stderr, "building kernel %zu of %zu", built + 1, all);
}

void Terminal::show(const render::Progress &progress) {
  if (!hasLine_ || progress.frames < 2 || Clock::now() - printed_ < std::chrono::milliseconds(200))
    return;
  printed_ = Clock::now();
  const double elapsed = std::chrono::duration<double>(printed_ - start_).count();
  std::string line = "frame " + std::to_string(progress.frames) + ", " +
                     decimal(double(progress.frames) / elapsed, 1) + " a second";
  if (progress.filesInAll > 1)
    line = "file " + std::to_string(std::min(progress.files + 1, progress.filesInAll)) + " of " +
           std::to_string(progress.filesInAll) + ", " + line;
  if (!first_ && progress.fraction > 0) // a resumed run starts part of the way
    first_ = {elapsed, progress.fraction};
  if (first_ && progress.fraction > first_->second) {
    constexpr size_t kCells = 20;
    std::string bar(size_t(std::lround(progress.fraction * kCells)), '#');
    bar.resize(kCells, '.');
    const double pace = (elapsed - first_->first) / (progress.fraction - first_->second);
    line = '[' + bar + "] " + decimal(progress.fraction * 100, 0) + "%, " + line + ", " +
           clockTime(pace * (1 - progress.fraction)) + " left";
  }
  std::fprintf(stderr, "\r%s\x1b[K", line.c_str());
}

void Terminal::finish(const render::Outcome &outcome) {
  erase();
  if (isQuiet_ || outcome.frames < 2)
    return;
  const double elapsed = std::chrono::duration<double>(Clock::now() - start_).count();
  const auto [seconds, slowest] = std::max({std::pair(outcome.decoding, "decoding"),
                                            {outcome.effect, "the effect"},
                                            {outcome.encoding, "encoding"}});
  std::fprintf(stderr, "%s in %s, %s a second; %s set the pace\n",
               io::counted(outcome.frames, "frame").c_str(), clockTime(elapsed).c_str(),
               decimal(double(outcome.frames) / elapsed, 1).c_str(), slowest);
}

} // namespace glslcl::run
