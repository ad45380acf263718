// Each line is redrawn in place on stderr.
#include "run/progress.h"

#include <unistd.h>

#include <cinttypes>
#include <cstdio>

namespace glslcl::run {

bool showsProgress(const Job &job) { return !job.quiet && isatty(STDERR_FILENO); }

void showBuilds(size_t built, size_t all) {
  if (built < all)
    std::fprintf(stderr, "\rbuilding kernel %zu of %zu", built + 1, all);
  else
    std::fputs("\r\x1b[K", stderr);
}

ProgressLine::ProgressLine(const Job &job)
    : isShown_(hasManyFrames(job) && showsProgress(job)),
      total_(job.frames ? " of " + std::to_string(*job.frames) : "") {}

ProgressLine::~ProgressLine() {
  if (isShown_ && frames_ > 0)
    print("\n");
}

void ProgressLine::count() {
  ++frames_;
  if (isShown_ && Clock::now() - printed_ > std::chrono::milliseconds(200))
    print("");
}

void ProgressLine::print(const char *end) {
  printed_ = Clock::now();
  std::fprintf(stderr, "\rframe %" PRIu64 "%s, %.1f a second  %s", frames_, total_.c_str(),
               frames_ / std::chrono::duration<double>(printed_ - start_).count(), end);
}

} // namespace glslcl::run
