// Gets a stage's kernel onto the device, from the disk cache if it is there.
#pragma once

#include "compiler/program.h"
#include "runtime/context.h"

#include <atomic>
#include <future>

namespace glslcl::runtime {

struct BuiltKernel {
  opencl::Kernel generated; // without its interface, which is the stage's
  cl::Kernel kernel;
  bool isMeasured = false; // its shape was the fastest in a Trial
};

// Uses the shape that rememberShape() stored for these options, if there is one.
BuiltKernel buildKernel(ContextImpl &context, const compiler::LinkedStage &stage,
                        opencl::KernelOptions options);
void rememberShape(const ContextImpl &context, const compiler::LinkedStage &stage,
                   const opencl::KernelOptions &options, const opencl::Shape &shape);

void dumpRemarks(const ContextImpl &context, const compiler::LinkedStage &stage,
                 const opencl::Kernel &kernel); // if GLSLCL_DUMP asks for them

// PoCL generates a kernel's machine code at its first launch, and all other launches wait
// meanwhile.
bool compilesAtFirstLaunch(const Device &device);

// A kernel that another thread is building. Dropping it waits for a build that has begun.
class PendingKernel {
public:
  PendingKernel(ContextImpl &context, const compiler::LinkedStage &stage,
                const opencl::KernelOptions &options);
  PendingKernel(const PendingKernel &) = delete;
  ~PendingKernel() { isDropped_ = true; }

  bool isReady() const;
  std::optional<BuiltKernel> take() { return result_.get(); } // waits; empty if the build failed

private:
  std::atomic<bool> isDropped_ = false;
  std::future<std::optional<BuiltKernel>> result_;
};

} // namespace glslcl::runtime
