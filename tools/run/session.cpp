// Starts an executor as the options ask, and reports on it.
#include "run/session.h"

#include "run/progress.h"
#include "run/text.h"

#include <algorithm>
#include <set>

namespace glslcl::run {
namespace {

// Launches alone: nothing is reset or transferred.
double medianMilliseconds(const effect::Executor &executor, unsigned runs) {
  do // until the kernels are those that a long run would use
    executor.relaunch();
  while (!executor.settle());
  executor.context().finish();
  std::array<double, 5> batches;
  for (double &batch : batches) {
    Stopwatch stopwatch;
    for (unsigned run = 0; run < runs; ++run)
      executor.relaunch();
    executor.context().finish();
    batch = stopwatch.lap() / runs;
  }
  std::ranges::sort(batches);
  return batches[batches.size() / 2];
}

std::string statisticsLine(const effect::Executor &executor, uint64_t frames, double milliseconds) {
  const Statistics counts = executor.context().statistics();
  std::string text = "stats: seconds=" + printed("%.3f", milliseconds / 1000);
  for (auto [name, count] : {std::pair("frames", frames),
                             {"uploads", counts.uploads},
                             {"downloads", counts.downloads},
                             {"launches", counts.launches},
                             {"conversions", counts.conversions},
                             {"builds", counts.builds},
                             {"cached", counts.cacheHits},
                             {"bytes", executor.bytesInUse()}})
    text += std::string(" ") + name + '=' + std::to_string(count);
  return text + '\n';
}

bool followsProgress(const effect::Graph &graph) {
  for (const effect::Pass &pass : graph.passes)
    for (const effect::Uniform &uniform : pass.uniforms)
      for (const effect::Expression &value : uniform.values)
        for (const effect::Term &term : value.terms)
          if (term.op == effect::Term::Progress ||
              (term.op == effect::Term::Parameter &&
               graph.parameters[term.index].follows == effect::Term::Progress))
            return true;
  return false;
}

} // namespace

void warn(const Job &job, const std::string &message) {
  if (job.noWarnings)
    return;
  if (job.warningsAreErrors)
    refuse(message);
  std::fprintf(stderr, "glslcl-run: warning: %s\n", message.c_str());
}

void printWarnings(const Job &job, const effect::Graph &graph,
                   const std::vector<Diagnostic> &compilers) {
  std::set<std::string> said; // passes may share their code
  bool isNew = false;
  for (const Diagnostic &diagnostic : compilers)
    if (diagnostic.severity == Severity::Note ? isNew
                                              : (isNew = said.insert(diagnostic.rendered).second))
      std::fputs(diagnostic.rendered.c_str(), stderr);
  for (const std::string &message : graph.warnings)
    warn(job, message);
}

Session::Session(const Job &job) : job_(job), context_(job.device), inspector_(job, context_) {}

effect::Executor Session::start(effect::Graph graph) {
  if (readsStream(job_) && !job_.frames && followsProgress(graph))
    refuse("a uniform that follows the progress needs --frames, to know how long the stream is");
  effect::ExecutorOptions options = {.program = {.optimize = job_.optimize, .debug = job_.debug},
                                     .merge = job_.merges};
  if (showsProgress(job_))
    options.onBuild = showBuilds;
  if (inspector_.watchesPasses())
    options.afterPass = [this](const effect::PassEvent &event) { inspector_.afterPass(event); };
  effect::Executor executor(context_, std::move(graph), options);
  inspector_.follow(executor.graph());
  if (std::exchange(hasStarted_, true))
    return executor;
  printWarnings(job_, executor.graph(), executor.warnings());
  if (!job_.quiet)
    std::fprintf(stderr, "device: %s\n", context_.device().name.c_str());
  stopwatch_.lap();
  return executor;
}

void Session::explain(const effect::Executor &executor, const std::vector<bool> &isGiven) const {
  const effect::Graph &graph = executor.graph();
  for (size_t index = 0; index < graph.inputs.size(); ++index)
    if (const effect::Input &input = graph.inputs[index]; !isGiven[index] && !input.standIn.empty())
      warn(job_, "the input " + inQuotes(input.name) + " shows " + input.standIn +
                     "; give it a picture with -i");
  const auto isOwn = [&](effect::Index pass) { return !graph.passes[pass].isGlue; };
  const auto skipped = std::ranges::count_if(executor.skippedPasses(), isOwn);
  if (skipped == std::ranges::count(graph.passes, false, &effect::Pass::isGlue))
    warn(job_,
         skipped == 0
             ? "no pass of the effect runs on this input, so the picture is only scaled"
             : "every pass of the effect is skipped by its WHEN condition, so the picture is only "
               "scaled; an upscaler needs a larger output, as with --scale 2");
}

effect::Clock Session::clockAt(uint64_t frame) const {
  const uint64_t frames = job_.frames.value_or(1);
  return {frame, frame / job_.framesPerSecond, 1 / job_.framesPerSecond,
          frames == 1 ? 0.5 : double(frame) / (frames - 1)};
}

void Session::finish(const effect::Executor &executor, uint64_t frames) {
  if (job_.stats)
    std::fputs(statisticsLine(executor, frames, stopwatch_.lap()).c_str(), stderr);
  if (const std::string lines = executor.takePrinted(); !lines.empty())
    printReport(job_, lines);
  const CompileResult found{.diagnostics = executor.takeReports()};
  std::fputs(found.messages().c_str(), stderr);
  inspector_.printPixels(executor);
  if (job_.timedRuns > 0)
    printReport(job_, "time: " + printed("%.4f", medianMilliseconds(executor, job_.timedRuns)) +
                          " ms on " + context_.device().name + '\n');
  inspector_.printTimes(executor, clockAt(frames - 1));
  if (const auto places =
          std::ranges::count(found.diagnostics, Severity::Error, &Diagnostic::severity))
    refuse("--check found a fault in " + std::to_string(places) +
           (places == 1 ? " place" : " places"));
}

} // namespace glslcl::run
