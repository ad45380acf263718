#include "opencl/lower/extent.h"

#include "opencl/lower/code.h"

namespace glslcl::opencl {

std::optional<uint32_t> knownExtent(const KernelOptions &options, unsigned axis) {
  auto word = options.known.words.find(offsetof(LaunchDescriptor, extent) + 4 * size_t{axis});
  return word == options.known.words.end() ? std::nullopt : std::optional(word->second);
}

Expr extentOf(ir::Builder &builder, const Lowering &lowering, unsigned axis) {
  ir::Module &module = builder.module;
  if (std::optional<uint32_t> known = knownExtent(lowering.options, axis))
    return {builder, module.u32(*known)};
  return {builder, builder.read(module.types.u32(), lowering.memories.parameters, module.u32(0),
                                module.u32(offsetof(LaunchDescriptor, extent) / 4 + axis),
                                module.boolean(true))};
}

void guardExtent(const Lowering &lowering) {
  ir::Block &body = *lowering.module.entry()->body;
  Code code(lowering.module, body);
  code.moveTo(body, body.begin());
  for (unsigned axis : {0, 1}) {
    Expr extent = extentOf(code, lowering, axis);
    code.ifThen(code.id(Op::GlobalId, axis) >= extent, [&] { code.jump(Op::Return); });
  }
}

} // namespace glslcl::opencl
