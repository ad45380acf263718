// The C expression for each value of one function.
#pragma once

#include "opencl/print/file_scope.h"
#include "opencl/print/spelling.h"

namespace glslcl::opencl {

// How a function reaches what lies outside it.
struct Surroundings {
  llvm::DenseMap<const ir::Value *, std::string> names;           // of globals and functions
  llvm::DenseMap<const ir::Value *, std::string> hiddenArguments; // passed first, per function
  bool parametersByValue = false;
};

// A value that is used once, in its own block, is written where it is used; others get a name.
class Expressions {
public:
  using Emit = llvm::function_ref<void(const std::string &statement)>;
  Expressions(FileScope &file, const Surroundings &outside, const Dialect &dialect,
              ir::Function &function, Emit emit);

  // Takes in an instruction that has no effect.
  void define(ir::Inst &inst);
  // The expression of an instruction, which consumes the waiting expressions of its operands.
  std::string spell(ir::Inst &inst);
  std::string use(ir::Value *value);
  std::string useNamed(ir::Value *value); // safe to write twice, and to use after later statements
  // Names every waiting expression that reads memory. Call it before any effect.
  void flushReads();

  // Gives `value` a new name and returns its declaration, without initialiser or semicolon.
  std::string declare(ir::Value *value);
  bool isUsed(const ir::Value *value) const { return uses_.count(value); }

private:
  struct Waiting {
    std::string text;
    unsigned depth;
    bool readsMemory;
  };
  struct Uses {
    unsigned count = 0;
    ir::Block *block = nullptr;
  };

  std::string substitute(llvm::StringRef pattern, ir::Inst &inst);
  std::string member(std::string whole, const ir::Type *type, unsigned index);
  std::string place(ir::Inst &access);
  std::string construct(ir::Inst &inst);
  std::string call(ir::Inst &inst);
  std::string rawAddress(ir::Inst &inst, const std::string &pointee);
  std::string rawPlace(ir::Inst &inst, const ir::Type *type);
  std::string update(ir::Inst &inst);
  std::string guarded(ir::Inst &inst, const std::string &access);

  FileScope &file_;
  const Surroundings &outside_;
  const Dialect &dialect_;
  Emit emit_;
  Namer namer_;
  llvm::DenseMap<const ir::Value *, Uses> uses_;
  llvm::DenseMap<const ir::Value *, std::string> names_; // for a pointer, the place it points to
  llvm::DenseMap<const ir::Value *, Waiting> waiting_;
  std::vector<ir::Value *> waitingReads_;
  unsigned temporaries_ = 0;
  Waiting consumed_; // what `spell` has taken in so far
};

// Drops parentheses around a whole expression.
std::string bare(const std::string &expression);

} // namespace glslcl::opencl
