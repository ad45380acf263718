// The kernels of one stage, each specialised on different values. A launch takes the best kernel
// whose promises it keeps, and waits for a build only if there is none. Better kernels are built in
// the background.
#pragma once

#include "runtime/specializer.h"
#include "runtime/trial.h"

#include <list>

namespace glslcl::runtime {

// Which resources of a launch may be passed as image objects, and which of those should be. Both
// lists are sorted.
struct ObjectChoice {
  bool operator==(const ObjectChoice &) const = default;

  llvm::SmallVector<unsigned> allowed, wanted;
};

class Variants {
public:
  Variants(ContextImpl &context, const compiler::LinkedStage &stage, opencl::KernelOptions options,
           const opencl::BlockCopies &copies);

  void expect(Outlook outlook, uint32_t offset) { specializer_.expect(outlook, offset); }
  void pinOutputs(); // drops the kernels that were built without that
  const BuiltKernel &choose(const LaunchState &state, const ObjectChoice &objects);
  // The resources that the kernel for this launch would filter. It builds nothing.
  std::vector<unsigned> foreseeFiltering(const LaunchState &state) const;
  const BuiltKernel *current() const { return current_ ? &current_->built : nullptr; }
  // Call it after choose(), for a real launch. Returns the trial that wants this launch, if any.
  Trial *advance();
  // Does at once the tuning that a long run would do. Returns false if that needs more launches.
  bool settle();

private:
  struct Variant {
    opencl::Specialization promises;
    BuiltKernel built;
    uint64_t launches = 0;
  };

  bool suits(const Variant &variant) const;
  void pickBest();
  opencl::KernelOptions optionsFor(opencl::Specialization promises) const;
  opencl::Specialization withObjects(opencl::Specialization promises) const;
  opencl::Specialization steadyPromises(Moment since, bool onlyUnchanged) const;
  bool startBuild(const opencl::Specialization &promises);
  void startTrial();
  void finishWork(bool waits);

  ContextImpl &context_;
  const compiler::LinkedStage &stage_;
  opencl::KernelOptions options_;
  Specializer specializer_;
  LaunchState state_;
  ObjectChoice objects_;
  std::list<Variant> variants_;
  Variant *current_ = nullptr;

  Moment lookedAhead_;
  // Every build that was started in the background. The last one belongs to `pending_`.
  std::vector<opencl::Specialization> started_;
  std::optional<PendingKernel> pending_;
  Variant *onTrial_ = nullptr;
  std::optional<Trial> trial_;
};

} // namespace glslcl::runtime
