// One stage of a program: its parameter block, the memory bound to it, and its kernels.
#pragma once

#include "runtime/storage.h"
#include "runtime/variants.h"

#include <cstring>

namespace glslcl::runtime {

// The memory behind one resource.
struct Bound {
  std::shared_ptr<Storage> storage; // null for none
  Footprint footprint;
  bool canBeObject = false; // the image and its sampler state suit the texture unit
};

class StageRunner {
public:
  StageRunner(ContextImpl &context, compiler::LinkedStage stage, opencl::KernelOptions options);

  const compiler::LinkedStage &linked() const { return stage_; }
  const opencl::Interface &interface() const { return stage_.interface; }
  const auto &subroutines() const { return stage_.subroutines; }
  bool optimizes() const { return optimizes_; }
  opencl::Target target() const { return target_; }
  const opencl::Kernel *lastKernel() const;
  llvm::ArrayRef<uint8_t> parameters() const {
    return {state_.bytes.data(), interface().parameters.size()};
  }
  const Storage *storageOf(unsigned resource) const { return bound_[resource].storage.get(); }

  template <class T>
  void write(uint32_t offset, const T &value) {
    std::memcpy(&state_.bytes[offset], &value, sizeof value);
  }
  void bind(unsigned resource, Bound bound);
  void expect(Outlook outlook, uint32_t offset, std::optional<unsigned> block);
  void pinOutputs() { variants_.pinOutputs(); }
  void setCoversViewport(bool covers) { state_.coversViewport = covers; }
  void setUsesDrawState(bool uses) { state_.usesDrawState = uses; }

  void announce(const opencl::LaunchDescriptor &launch); // see Program::announce
  void prepare(const opencl::LaunchDescriptor &launch);  // builds what launch() would wait for
  void launch(const opencl::LaunchDescriptor &launch);
  bool settle() { return variants_.settle(); }

private:
  void classifyAliases();
  void refreshCopies();
  ObjectChoice chooseImageObjects() const;
  ObjectChoice describe(const opencl::LaunchDescriptor &launch); // brings state_ up to date
  void noteUses(const ObjectChoice &objects, llvm::ArrayRef<unsigned> filtered) const;
  void setArguments(const BuiltKernel &kernel, llvm::SmallVectorImpl<LastUse *> &touched);
  cl_mem parameterBuffer();

  ContextImpl &context_;
  const compiler::LinkedStage stage_;
  const opencl::BlockCopies copies_;
  const bool optimizes_;
  const opencl::Target target_;
  LaunchState state_; // its alias classes are empty when out of date
  std::vector<Bound> bound_;

  std::vector<uint8_t> extended_; // the parameters, and the words that the kernel wants precomputed
  cl::Memory parameterBuffer_;
  std::vector<uint8_t> bufferedParameters_;
  Variants variants_;
};

// StageRunner::announce, prepare or launch.
using StageAction = void (StageRunner::*)(const opencl::LaunchDescriptor &);

} // namespace glslcl::runtime
