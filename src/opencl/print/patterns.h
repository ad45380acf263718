// How OpenCL C writes each operation, as a pattern:
//   $0 to $9  operands        $T  the result's type     $U  its unsigned twin
//   $N  its width, if any     @name  a helper, in whose source $F is its own name
//   $H  a half of that width  $A  what starts the names of the atomic functions on the type
#pragma once

#include "opencl/interface/kernel.h"
#include "opencl/print/text.h"

namespace glslcl::opencl {

struct Dialect {
  Target target;
  bool precise;
  decltype(ir::Module::locate) locate;
};

// Empty for an instruction that names a place, takes any number of operands or is a statement.
StringRef patternOf(Texts &texts, const ir::Inst &inst, const Dialect &dialect);
StringRef helperSource(StringRef name);

} // namespace glslcl::opencl
