// One stage of a program: its parameter block, the memory bound to it, and its kernels.
#pragma once

#include "runtime/builder.h"
#include "runtime/specializer.h"
#include "runtime/storage.h"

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

  const opencl::Interface &interface() const { return stage_.interface; }
  const auto &subroutines() const { return stage_.subroutines; }
  const opencl::Kernel *lastKernel() const { return kernel_ ? &kernel_->generated : nullptr; }

  template <class T>
  void write(uint32_t offset, const T &value) {
    std::memcpy(&parameters_[offset], &value, sizeof value);
  }
  void bind(unsigned resource, Bound bound);
  void launch(const opencl::LaunchDescriptor &launch);

private:
  void classifyAliases();
  llvm::SmallVector<unsigned> chooseImageObjects() const;
  void chooseKernel();
  void setArguments(llvm::SmallVectorImpl<LastUse *> &touched);
  cl_mem parameterBuffer();

  ContextImpl &context_;
  const compiler::LinkedStage stage_;
  opencl::KernelOptions options_; // `known` is that of `kernel_`
  std::vector<uint8_t> parameters_;
  std::vector<Bound> bound_;
  std::vector<unsigned> aliasClasses_; // empty when out of date

  std::optional<Specializer> specializer_; // only when optimising
  std::map<opencl::Specialization, BuiltKernel> kernels_;
  const BuiltKernel *kernel_ = nullptr;

  cl::Memory parameterBuffer_;
  std::vector<uint8_t> bufferedParameters_;
};

} // namespace glslcl::runtime
