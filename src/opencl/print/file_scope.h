// Collects the types and helper functions that go at the top of an OpenCL C file. Each is declared
// when it is first used.
#pragma once

#include "opencl/interface/kernel.h"
#include "opencl/print/text.h"

namespace glslcl::opencl {

class FileScope {
public:
  explicit FileScope(const KernelOptions &options);

  // A fresh file-scope name, which starts like the kernel's.
  StringRef newName(StringRef hint) { return names_.unique(texts, prefix_, hint); }
  StringRef type(const ir::Type *type);
  // The type for raw accesses. It may alias anything. Unless `aligned`, a vector needs only the
  // alignment of its elements, and a scalar needs none.
  StringRef accessType(const ir::Type *type, bool aligned);
  StringRef field(const ir::Type *structure, unsigned index);
  StringRef constant(const ir::Constant &value);
  StringRef initializer(const ir::Constant &value); // the same, as it may follow `=`
  // Fills in a pattern (see patterns.h) for `type`, apart from its operands. The result is cached
  // by the pattern's address, so the pattern must outlive this object.
  StringRef expand(StringRef pattern, const ir::Type *type);

  const std::string &declarations() const { return declarations_; }
  bool usesDoubles() const { return usesDoubles_; }

  Texts texts;
  bool widesAreOffsets = false; // then a uint64_t is a size_t, which every device has

private:
  // Works out a text only the first time that it is asked for.
  StringRef once(const void *subject, const ir::Type *type, llvm::function_ref<StringRef()> make);
  StringRef basicType(ir::Scalar scalar, unsigned count);
  StringRef spellType(const ir::Type *type);
  StringRef declareAggregate(const ir::Type *type);
  StringRef spellConstant(const ir::Constant &value);
  StringRef fillIn(StringRef pattern, const ir::Type *type, StringRef ownName);
  StringRef helper(StringRef name, const ir::Type *type);

  Namer names_;
  StringRef prefix_;
  std::string declarations_;
  ir::PairMap<StringRef> known_{90};
  llvm::StringMap<StringRef> declared_;
  bool usesDoubles_ = false;
};

} // namespace glslcl::opencl
