// The extent of a launch: how many invocations, pixels or vertices it has along each axis.
#pragma once

#include "glsl/ir/expr.h"
#include "opencl/lower/lower.h"

namespace glslcl::opencl {

// Known only if the host has promised it.
std::optional<uint32_t> knownExtent(const KernelOptions &options, unsigned axis);
ir::Expr extentOf(ir::Builder &builder, const Lowering &lowering, unsigned axis);

// Makes `main` return at once in the work-items beyond the extent. It works on code in any form.
void guardExtent(const Lowering &lowering);

} // namespace glslcl::opencl
