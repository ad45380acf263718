// Prints the values of one function as C expressions.
#pragma once

#include "opencl/print/parameter_struct.h"
#include "opencl/print/patterns.h"

namespace glslcl::opencl {

// How a function's code refers to globals, other functions and the parameter block.
struct Surroundings {
  llvm::DenseMap<const ir::Value *, StringRef> names;           // of globals and functions
  llvm::DenseMap<const ir::Value *, StringRef> hiddenArguments; // passed first, per function
  bool parametersByValue = false;
  const ParameterStruct *parameterNames = nullptr; // if null, the block is an array of words
  bool ownsParameters = false;                     // the block is a private variable
};

// A value that is used once, in its own block, is written inline at that use. Until then its
// expression is said to be waiting. Other values are assigned to named variables.
class Expressions {
public:
  // Definitions of named values go to `lines`. It uses Value::scratch.
  Expressions(FileScope &file, const Surroundings &outside, const Dialect &dialect,
              ir::Function &function, Lines &lines);

  // Makes an instruction without side effects available to its users, either waiting or named.
  void define(ir::Inst &inst);
  // The expression of an instruction, which consumes the waiting expressions of its operands.
  StringRef spell(ir::Inst &inst);
  StringRef use(ir::Value *value);
  StringRef useNamed(ir::Value *value); // safe to write twice, and to use after later statements
  // Assigns every waiting expression that reads memory to a variable. Call it before printing a
  // side effect, so that the reads happen first.
  void flushReads();
  void flushReadsBefore(const ir::Inst &effect); // the same, for only those that it could change

  // Gives `value` a new name and returns its declaration, without initialiser or semicolon.
  StringRef declare(ir::Value *value);
  bool isUsed(const ir::Inst &inst) const { return locals_[inst.scratch].uses != 0; }
  bool isUsedOnce(const ir::Inst &inst) const { return locals_[inst.scratch].uses == 1; }
  // Whether `inst` is used by anything that follows `nest` and what it holds.
  bool isUsedAfter(const ir::Inst &inst, const ir::Inst &nest) const {
    return locals_[inst.scratch].lastUse > locals_[nest.scratch].lastInside;
  }

private:
  // What is known of an instruction or a parameter.
  struct Local {
    StringRef text;   // its waiting expression, or its name; for a pointer, the place it points to
    uint8_t uses = 0; // up to 2
    bool leavesBlock = false;
    bool isNamed = false;
    bool isWaiting = false;
    bool readsMemory = false;
    bool readsOutside = false; // memory that another function could write
    uint8_t depth = 0;
    uint32_t lastUse = 0, lastInside = 0; // positions in `locals_`
  };

  void track(ir::Value &value);
  void trackAll(ir::Block &block);
  Local *localOf(const ir::Value *value);
  StringRef substitute(StringRef pattern, ir::Inst &inst);
  StringRef member(StringRef whole, const ir::Type *type, unsigned index);
  StringRef place(ir::Inst &access);
  StringRef construct(ir::Inst &inst);
  StringRef swizzle(ir::Inst &inst);
  StringRef call(ir::Inst &inst);
  StringRef rawAddress(ir::Inst &inst, StringRef pointee);
  StringRef rawPlace(ir::Inst &inst, const ir::Type *type);
  StringRef update(ir::Inst &inst);
  StringRef guarded(ir::Inst &inst, StringRef access);

  FileScope &file_;
  Texts &texts_;
  const Surroundings &outside_;
  const Dialect &dialect_;
  Lines &lines_;
  Namer namer_;
  llvm::SmallVector<Local, 64> locals_;
  ir::Values waitingReads_;
  unsigned temporaries_ = 0;
  Local consumed_; // the depth and reads that `spell` has taken in so far
};

} // namespace glslcl::opencl
