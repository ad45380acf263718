// A kernel's raw memories, and the reads of its parameter block.
#include "opencl/lower/parameters.h"

#include <llvm/ADT/Sequence.h>

namespace glslcl::opencl {

std::optional<uint32_t> knownWord(const Lowering &lowering, size_t byteOffset) {
  const auto &words = lowering.options.known.words;
  auto found = words.find(byteOffset);
  return found == words.end() ? std::nullopt : std::optional(found->second);
}

uint32_t samplerDescriptorOf(const Resource &resource) {
  return resource.descriptor +
         (resource.kind == ResourceKind::Sampler ? sizeof(ImageDescriptor) : 0);
}

std::optional<unsigned> findResource(const Interface &interface, ResourceKind kind) {
  for (const auto &resource : llvm::enumerate(interface.resources))
    if (resource.value().kind == kind)
      return resource.index();
  return std::nullopt;
}

std::optional<unsigned> resourceOfHandle(const Lowering &lowering, Value *handle) {
  if (ir::Inst *cast = ir::match(handle, Op::Bitcast))
    handle = cast->operand(0);
  auto *number = llvm::dyn_cast<ir::Constant>(handle);
  if (!number || number->bits() >= lowering.interface.resources.size())
    return std::nullopt;
  return number->bits();
}

std::optional<uint32_t> Descriptor::known(size_t field) const {
  std::optional<int64_t> first = ir::constantInt(firstWord_);
  return first ? knownWord(lowering_, 4 * *first + field) : std::nullopt;
}

Expr Descriptor::read(size_t field, Scalar scalar) const {
  const Type *type = code_.types().scalar(scalar);
  if (std::optional<uint32_t> bits = known(field))
    return code_(code_.module.scalarBits(type, *bits));
  return code_(code_.read(type, lowering_.memories.parameters, code_.u32(0),
                          code_.plus(firstWord_, code_.u32(field / 4)), code_.truth(true)));
}

Expr Descriptor::read64(size_t field) const {
  Expr low = read(field).to(Scalar::U64);
  return code_.either(low, read(field + 4).to(Scalar::U64) << 32);
}

// Unless the host has promised alias classes, all resources share one. Only those that cannot
// overlap another get a class of their own.
static unsigned aliasClassOf(const Interface &interface, const Specialization &known,
                             unsigned index) {
  if (index < known.aliasClasses.size())
    return known.aliasClasses[index];
  const Resource &resource = interface.resources[index];
  bool standsAlone = (resource.memory & ir::Restrict) || resource.kind == ResourceKind::Vertices;
  return standsAlone ? index + 2 : 1;
}

Memories addMemories(ir::Module &module, const Interface &interface, const KernelOptions &options) {
  const Type *raw = module.types.voidType();
  Memories memories{module.addGlobal("parameters", raw, ir::Space::Parameters)};
  for (auto [index, resource] : llvm::zip(llvm::seq(0U, kMaxResources), interface.resources)) {
    ir::Global *memory = nullptr;
    if (resource.kind != ResourceKind::SamplerState) {
      bool isObject = llvm::is_contained(options.known.imageObjects, index);
      memory = module.addGlobal(resource.name, raw,
                                isObject ? ir::Space::ImageObject : ir::Space::Device);
      memory->aliasClass = aliasClassOf(interface, options.known, index);
    }
    memories.resources.push_back(memory);
  }
  return memories;
}

} // namespace glslcl::opencl
