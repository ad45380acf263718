// Starts every workload in new processes, with glslcl's and the driver's caches empty or filled.
#include "startup.h"

#include <cstdio>
#include <fstream>
#include <sys/wait.h>
#include <unistd.h>

namespace glslcl::bench {
namespace {

struct Start {
  const char *title;
  const char *driverCache; // a folder that is empty when first named
  bool buildsKernels;
};
constexpr Start kStarts[] = {
    {"cold", "first", true}, {"cached", "first", false}, {"our cache only", "second", false}};

void useCaches(const std::string &ours, const std::string &drivers) {
  setenv("GLSLCL_CACHE_DIR", ours.c_str(), true);
  for (const char *variable : {"XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"})
    setenv(variable, drivers.c_str(), true);
}

// The context and the images exist before the clock starts.
double firstPixel(const Context &context, const reference::Task &task,
                  const ProgramOptions &options, const Start &start) {
  reference::OpenClExecution execution(context, task);
  execution.finish();
  const uint64_t builds = context.statistics().builds;
  const double time = millisecondsOf([&] {
    execution.compile(options);
    execution.launch();
    execution.finish();
  });
  if ((context.statistics().builds != builds) != start.buildsKernels)
    throw std::runtime_error(task.shader.name + " did not start " + start.title);
  return time;
}

bool inChildProcess(const std::function<void()> &work) {
  const pid_t child = fork();
  if (child == 0) {
    try {
      work();
    } catch (const std::exception &error) {
      std::fprintf(stderr, "error: %s\n", error.what());
      _exit(1);
    }
    _exit(0);
  }
  int status = 1;
  return waitpid(child, &status, 0) == child && status == 0;
}

} // namespace

bool reportStartup(const std::vector<Workload> &workloads, Shape size, const std::string &device,
                   const ProgramOptions &options) {
  const ScratchFolder scratch;
  Inputs inputs(size);
  std::vector<reference::Task> tasks;
  tasks.reserve(workloads.size());
  for (const Workload &workload : workloads)
    tasks.push_back(inputs.taskOf(workload));
  std::vector<std::ifstream> columns;
  for (const Start &start : kStarts) {
    const bool succeeded = inChildProcess([&] {
      useCaches(scratch / "glslcl", scratch / start.driverCache);
      const Context context(device);
      if (start.buildsKernels)
        std::printf("OpenCL: %s\n", context.device().name.c_str());
      std::ofstream times(scratch / start.title);
      for (const reference::Task &task : tasks)
        times << firstPixel(context, task, options, start) << '\n';
    });
    if (!succeeded)
      return false;
    columns.emplace_back(scratch / start.title);
  }
  std::printf("\n%-26s", "source to first pixel, ms");
  for (const Start &start : kStarts)
    std::printf(" %14s", start.title);
  for (const Workload &workload : workloads) {
    std::printf("\n%-26s", workload.name.c_str());
    for (std::ifstream &column : columns) {
      double time = 0;
      column >> time;
      std::printf(" %14.1f", time);
    }
  }
  std::printf("\n");
  return true;
}

} // namespace glslcl::bench
