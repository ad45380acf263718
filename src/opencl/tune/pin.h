// Makes all variants of a kernel give the same picture. A variant knows more constants, so it would
// fold, fuse and unroll differently. That changes only the last bits of a float, but a hash, a
// rounding or a comparison turns those into another picture.
//
// So the arithmetic that reaches one is made fast before anything is specialised, and then pinned:
// from there on it may be folded only where the host gets the same bits as the device.
#pragma once

#include "opencl/lower/lower.h"

namespace glslcl::opencl {

// Needs optimised code with handles, which is the same in every variant.
void pinSensitiveMath(const Lowering &lowering);

// The image and texture instructions whose texels are as sensitive.
LookupSet findSensitiveLookups(const Lowering &lowering);
// The resources whose contents are. Whatever writes them needs KernelOptions::pinsOutputs.
std::vector<unsigned> findSensitiveResources(const Lowering &lowering);

// Drivers fold approximate functions too, and not to the bits that their hardware gives. This keeps
// them from seeing that an operand of a pinned one is constant. It must follow the last pass that
// knows ranges.
bool hideConstants(const Lowering &lowering);
// The same for floats made from ids, which a driver can work out for a lone row or column at an
// edge. It must follow the last pass that merges or analyses them.
bool hidePositions(const Lowering &lowering);

} // namespace glslcl::opencl
