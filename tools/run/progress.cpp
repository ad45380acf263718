// Each line is redrawn in place on stderr.
#include "run/progress.h"

#include "run/text.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>

namespace glslcl::run {
namespace {

// "4:05", or "1:04:05"
std::string clockTime(double seconds) {
  const auto whole = static_cast<unsigned>(std::min(seconds + 0.5, 1e9));
  const std::string minutes =
      whole < 3600 ? std::to_string(whole / 60)
                   : std::to_string(whole / 3600) + printed(":%02.0f", whole / 60 % 60);
  return minutes + printed(":%02.0f", whole % 60);
}

} // namespace

bool showsProgress(const Job &job) { return !job.quiet && isatty(STDERR_FILENO); }

void eraseProgress() { std::fputs("\r\x1b[K", stderr); }

void showBuilds(size_t built, size_t all) {
  eraseProgress();
  if (built < all)
    std::fprintf(stderr, "building kernel %zu of %zu", built + 1, all);
}

ProgressLine::ProgressLine(const Job &job, std::string noun)
    : isShown_(showsProgress(job)), noun_(std::move(noun)) {}

ProgressLine::~ProgressLine() {
  if (isShown_ && done_ > 1)
    print("\n");
}

void ProgressLine::count(double fraction) {
  ++done_;
  fraction_ = std::min(fraction, 1.0);
  if (isShown_ && done_ > 1 && Clock::now() - printed_ > std::chrono::milliseconds(200))
    print("");
}

void ProgressLine::print(const char *end) {
  printed_ = Clock::now();
  const double elapsed = std::chrono::duration<double>(printed_ - start_).count();
  std::string line =
      noun_ + ' ' + std::to_string(done_) + printed(", %.1f a second", double(done_) / elapsed);
  if (fraction_ > 0) {
    constexpr size_t kCells = 20;
    std::string bar(size_t(std::lround(fraction_ * kCells)), '#');
    bar.resize(kCells, '.');
    line = '[' + bar + printed("] %.0f%%, ", fraction_ * 100) + line + ", " +
           clockTime(elapsed * (1 - fraction_) / fraction_) + " left";
  }
  std::fprintf(stderr, "\r%s\x1b[K%s", line.c_str(), end);
}

} // namespace glslcl::run
