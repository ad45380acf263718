// The names, types and helpers at the top of an OpenCL C file. Each is declared on first use.
#pragma once

#include "opencl/kernel.h"

#include <llvm/ADT/StringMap.h>

namespace glslcl::opencl {

// Hands out distinct identifiers, whatever characters the hints hold.
class Namer {
public:
  std::string unique(llvm::StringRef hint);

private:
  llvm::StringMap<unsigned> taken_;
};

class FileScope {
public:
  explicit FileScope(const KernelOptions &options);

  // A fresh file-scope name, which starts like the kernel's.
  std::string newName(const std::string &hint) { return names_.unique(prefix_ + hint); }
  std::string type(const ir::Type *type);
  // The type for raw accesses: it may alias anything and, unless `aligned`, lie at any element.
  std::string accessType(const ir::Type *type, bool aligned);
  std::string field(const ir::Type *structure, unsigned index);
  std::string constant(const ir::Constant &value);
  std::string initializer(const ir::Constant &value); // the same, as it may follow `=`
  // Fills in a pattern of spelling.cpp for `type`, apart from its operands.
  std::string expand(llvm::StringRef pattern, const ir::Type *type);

  const std::string &declarations() const { return declarations_; }
  bool usesDoubles() const { return usesDoubles_; }

private:
  std::string basicType(ir::Scalar scalar, unsigned count);
  std::string declareAggregate(const ir::Type *type);
  std::string helper(llvm::StringRef name, const ir::Type *type);

  Namer names_;
  std::string prefix_, declarations_;
  llvm::DenseMap<const ir::Type *, std::string> aggregates_;
  llvm::StringMap<std::string> declared_;
  bool usesDoubles_ = false;
};

} // namespace glslcl::opencl
