// Gets a stage's kernel onto the device, from the disk cache if it is there.
#pragma once

#include "compiler/program.h"
#include "runtime/context.h"
#include "runtime/task.h"

namespace glslcl::runtime {

struct BuiltKernel {
  opencl::Kernel generated; // without its interface, which is the stage's
  cl::Kernel kernel;
  bool isMeasured = false; // its shape was the fastest in a Trial
};

// Uses the shape that rememberShape() stored for these options, if there is one.
BuiltKernel buildKernel(ContextImpl &context, const compiler::LinkedStage &stage,
                        opencl::KernelOptions options);
// The same for finished OpenCL C. `title` names it in messages.
cl::Kernel buildText(ContextImpl &context, const std::string &title, const std::string &source,
                     const std::string &entry);
void rememberShape(const ContextImpl &context, const compiler::LinkedStage &stage,
                   const opencl::KernelOptions &options, const opencl::Shape &shape);

// compiler::findSensitiveResources and findFilteredResources, through the cache.
std::vector<unsigned> filteredResourcesOf(const ContextImpl &context,
                                          const compiler::LinkedStage &stage,
                                          const opencl::KernelOptions &options);
std::vector<unsigned> sensitiveResourcesOf(const ContextImpl &context,
                                           const compiler::LinkedStage &stage);

void dumpRemarks(const ContextImpl &context, const compiler::LinkedStage &stage,
                 const opencl::Kernel &kernel); // if GLSLCL_DUMP asks for them

// A kernel that another thread is building. Dropping it waits only if its build has begun.
class PendingKernel {
public:
  PendingKernel(ContextImpl &context, const compiler::LinkedStage &stage,
                const opencl::KernelOptions &options);
  PendingKernel(const PendingKernel &) = delete;

  bool isReady() const { return task_.isDone(); }
  std::optional<BuiltKernel> take(); // waits; empty if the build failed

private:
  std::optional<BuiltKernel> built_;
  Task task_;
};

} // namespace glslcl::runtime
