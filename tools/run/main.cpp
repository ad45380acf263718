// glslcl-run: a thin client of the effect library.
#include "common/output.h"
#include "run/describe.h"
#include "run/effects.h"
#include "run/frames.h"
#include "run/interrupt.h"
#include "run/play.h"
#include "run/text.h"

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

void perform(const Job &job) {
  if (job.action == Job::ListDevices)
    tools::writeOutput("-", deviceList());
  else if (job.action == Job::Describe)
    tools::writeOutput("-", describe(job));
  else if (runsEffects(job))
    play(job);
  else
    runWired(job);
}

} // namespace
} // namespace glslcl::run

int main(int argc, char **argv) {
  const int status = glslcl::run::withJob(argc, argv, [](const glslcl::run::Job &job) {
    try {
      glslcl::run::perform(job);
    } catch (const glslcl::Error &error) {
      if (error.diagnostics().empty())
        throw;
      for (const glslcl::Diagnostic &diagnostic : error.diagnostics())
        std::fputs(diagnostic.rendered.c_str(), stderr);
      glslcl::run::refuse(error.kind() == glslcl::Error::Kind::Link
                              ? "the shaders do not link"
                              : "the effect does not compile");
    }
  });
  return glslcl::run::interruption() ? glslcl::run::interruptedStatus() : status;
}
