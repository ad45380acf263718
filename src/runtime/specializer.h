// Chooses what to promise the compiler about a stage's launches. It watches the values, and gives
// up on those that keep changing, so that the number of kernels stays small.
#pragma once

#include "opencl/interface/kernel.h"

namespace glslcl::runtime {

class Specializer {
public:
  Specializer(const opencl::Interface &interface, llvm::ArrayRef<uint32_t> loopBoundWords);

  // Looks at the next launch. Returns whether known() has changed.
  bool observe(llvm::ArrayRef<uint8_t> parameters, llvm::ArrayRef<unsigned> aliasClasses);
  const opencl::Specialization &known() const { return known_; }

private:
  using Words = llvm::SmallVector<uint32_t, 4>;

  // Some words of the parameter block, promised together.
  struct Fact {
    enum When : uint8_t { Always, IfZero, IfLarge, Aliases /* the classes, not words */ };
    When when;
    uint32_t offset = 0, bytes = 0;
    Words value;             // empty while it is not promised
    std::vector<Words> seen; // its different values so far
  };

  void addResource(const opencl::Resource &resource);
  void addImage(uint32_t descriptor);
  static bool update(Fact &fact, Words value);
  opencl::Specialization promises() const;

  std::vector<Fact> facts_;
  opencl::Specialization known_;
  std::vector<opencl::Specialization> history_;
};

} // namespace glslcl::runtime
