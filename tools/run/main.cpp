// glslcl-run: a thin client of the render library.
#include "run/describe.h"
#include "run/inspect.h"
#include "run/interrupt.h"
#include "run/progress.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/BuryPointer.h>

namespace glslcl::run {
namespace {

std::string deviceList() {
  constexpr const char *kKinds[] = {"gpu", "cpu", "other"};
  std::string text;
  for (const DeviceInfo &device : listDevices())
    text += std::to_string(device.index) + ": " + device.name + " (" +
            kKinds[static_cast<size_t>(device.kind)] + ", " + device.platform + ", " +
            std::to_string(device.memoryBytes >> 20) + " MiB)\n";
  return text;
}

void runJob(const Flags &flags) {
  Terminal terminal(flags.quiet);
  Inspector inspector(flags);
  render::Job job = flags.job;
  job.executor.onBuild = [&](size_t built, size_t all) { terminal.showBuilds(built, all); };
  if (flags.timedRuns > 0 || flags.timesPasses)
    job.context.runsOnce = false;
  if (inspector.watchesPasses())
    job.executor.afterPass = [&](const effect::PassEvent &event) { inspector.afterPass(event); };
  std::optional<std::pair<effect::Executor, effect::Clock>> last;
  const render::Hooks hooks = {
      .report = [&](const Diagnostic &diagnostic) { terminal.report(diagnostic); },
      .progress = [&](const render::Progress &progress) { terminal.show(progress); },
      .shouldStop = [] { return interruption() != 0; },
      .started =
          [&](const effect::Executor &executor) {
            if (!flags.quiet)
              std::fprintf(stderr, "device: %s\n", executor.context().device().name.c_str());
            inspector.start(executor);
          },
      .finished = [&](const auto &executor, const auto &clock) { last.emplace(executor, clock); }};

  catchInterruption();
  const auto eraseLine = llvm::make_scope_exit([&] { terminal.erase(); });
  const render::Outcome outcome = render::run(job, hooks);
  terminal.finish(outcome);
  stopAtOnce();
  if (!last)
    return;
  inspector.finish(last->first, last->second, outcome.frames);
  // PoCL takes 0.1 s to free what the end of the process frees at once.
  llvm::BuryPointer(std::make_unique<Context>(last->first.context()));
}

int perform(const Flags &flags) {
  try {
    if (flags.action == Flags::Run)
      runJob(flags);
    else if (flags.action == Flags::Build)
      helpWithBuilds();
    else
      tools::writeOutput("-", flags.action == Flags::Describe ? describe(flags.job) : deviceList());
    return 0;
  } catch (const Error &error) {
    if (error.diagnostics().empty())
      throw;
    for (const Diagnostic &diagnostic : error.diagnostics())
      std::fputs(diagnostic.rendered.c_str(), stderr);
    refuse(error.kind() == Error::Kind::Link ? "the shaders do not link"
                                             : "the effect does not compile");
  }
}

} // namespace
} // namespace glslcl::run

int glslcl::tools::runMain(int argc, char **argv) {
  using namespace glslcl::run;
  Flags flags;
  flags.job.context.helperCommand = {argv[0], "--build-helper"};
  const int status =
      glslcl::tools::runCommand(commandFor(flags), argc, argv, [&] { return perform(flags); });
  stopAtOnce();
  return status;
}
