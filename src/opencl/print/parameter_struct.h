// Declares the parameter block as a struct in OpenCL C, with a name for each part that the kernel
// reads.
#pragma once

#include "opencl/interface/kernel.h"
#include "opencl/print/file_scope.h"

namespace glslcl::opencl {

class ParameterStruct {
public:
  // With `keepsLayout`, padding stands for the parts that are not read.
  ParameterStruct(FileScope &file, const Kernel &kernel, bool keepsLayout);

  StringRef members() const { return members_.text; }
  // The word at this byte offset as a value of `type`, in the struct named `block`.
  StringRef read(StringRef block, uint32_t offset, const ir::Type *type) const;
  // For a hosted kernel, prints an assignment to every word that is read. The value comes from the
  // kernel's arguments or is a constant.
  void fill(StringRef block, ir::Module &module, const KernelOptions &options, Lines &lines) const;

private:
  struct Word {
    StringRef member; // with its index, if it is an array
    ir::Scalar scalar;
  };

  bool isRead(uint32_t offset, uint32_t bytes) const;
  void add(StringRef name, uint32_t offset, ir::Scalar scalar, uint32_t bytes);
  void addWordsUpTo(uint32_t end);
  void declare(StringRef name, ir::Scalar scalar, uint32_t words, bool isPadding);

  FileScope &file_;
  Texts &texts_;
  const Kernel &kernel_;
  bool keepsLayout_;
  std::vector<bool> isRead_; // by word
  uint32_t end_ = 0;         // of what has been declared
  Namer namer_;
  Lines members_;
  std::map<uint32_t, Word> words_;
};

} // namespace glslcl::opencl
