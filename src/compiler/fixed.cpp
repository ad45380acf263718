#include "compiler/fixed.h"

#include <llvm/ADT/StringExtras.h>

#include <cmath>
#include <stdexcept>

namespace glslcl::compiler {
namespace {

using opencl::ImageDescriptor;
using opencl::ResourceKind;
using opencl::SamplerDescriptor;

void checkCount(const std::string &name, size_t given, uint64_t needed) {
  if (given != needed)
    throw std::invalid_argument("the uniform '" + name + "' takes " + std::to_string(needed) +
                                " value(s), not " + std::to_string(given));
}

// Takes its scalars from the front of `values`.
ir::Constant *constantFrom(ir::Module &module, const ir::Type *type, const std::string &name,
                           llvm::ArrayRef<double> &values) {
  if (!type->isScalar()) {
    std::vector<ir::Constant *> elements(type->count());
    for (unsigned i = 0; i < elements.size(); ++i)
      elements[i] = constantFrom(module, type->element(i), name, values);
    return module.composite(type, elements);
  }
  const double value = values.front();
  values = values.drop_front();
  if (type->isBool())
    return module.boolean(value != 0);
  if (type->isFloating())
    return module.real(type, value);
  const bool isWhole = std::abs(value) < 0x1p63 && value == std::trunc(value);
  ir::Constant *constant = module.integer(type, isWhole ? static_cast<int64_t>(value) : 0);
  if (constant->asDouble() != value)
    throw std::invalid_argument("a value of the uniform '" + name + "' is no '" + type->name() +
                                "'");
  return constant;
}

SamplerDescriptor samplerFrom(llvm::StringRef words) {
  // Each is in the order of its enumeration.
  constexpr auto kFilters = std::to_array<llvm::StringRef>({"nearest", "linear"});
  constexpr auto kMipFilters =
      std::to_array<llvm::StringRef>({"mip-none", "mip-nearest", "mip-linear"});
  constexpr auto kWraps =
      std::to_array<llvm::StringRef>({"clamp", "repeat", "mirror", "border", "mirror-once"});
  SamplerDescriptor state{opencl::Filter::Linear, opencl::Filter::Linear};
  for (llvm::StringRef word : llvm::split(words, ',')) {
    if (const auto *filter = llvm::find(kFilters, word); filter != std::end(kFilters))
      state.magFilter = state.minFilter = static_cast<opencl::Filter>(filter - kFilters.begin());
    else if (const auto *mip = llvm::find(kMipFilters, word); mip != std::end(kMipFilters))
      state.mipFilter = static_cast<opencl::MipFilter>(mip - kMipFilters.begin());
    else if (const auto *wrap = llvm::find(kWraps, word); wrap != std::end(kWraps))
      state.wrap.fill(static_cast<opencl::Wrap>(wrap - kWraps.begin()));
    else
      throw std::invalid_argument("'" + word.str() + "' is no sampler state; choose from " +
                                  llvm::join(kFilters, ", ") + ", " + llvm::join(kWraps, ", ") +
                                  ", " + llvm::join(kMipFilters, ", "));
  }
  return state;
}

} // namespace

template <class T>
const T *Fixer::find(const std::map<std::string, T> &promises, const std::string &name) {
  if (promises.empty())
    return nullptr;
  names_[&promises].insert(name);
  const auto found = promises.find(name);
  return found == promises.end() ? nullptr : &found->second;
}

void Fixer::set(size_t offset, uint64_t value, unsigned bytes) {
  for (unsigned i = 0; i < bytes; ++i, ++offset, value >>= 8)
    known_.words[offset - offset % 4] |= static_cast<uint32_t>(value & 0xFF) << 8 * (offset % 4);
}

void Fixer::fixBlockMembers(ir::Module &module) {
  std::map<std::pair<const ir::Value *, int64_t>, ir::Global *> tables;
  for (const ir::Global *block : std::vector(module.globals)) {
    if (block->space != ir::Space::UniformBlock)
      continue;
    int64_t index = 0;
    for (const ir::Field &field : block->valueType()->fields()) {
      if (const std::vector<double> *given = find(fixed_.uniforms, field.name)) {
        checkCount(field.name, given->size(), field.type->leafCount());
        llvm::ArrayRef<double> values = *given;
        tables[{block, index}] =
            module.table(constantFrom(module, field.type, field.name, values), field.name);
      }
      ++index;
    }
  }
  if (tables.empty())
    return;
  ir::walk(module, ir::OpSet{ir::Op::Access}, [&](ir::Inst &access) {
    const auto table =
        tables.find({access.operand(0), ir::constantInt(access.operand(1)).value_or(-1)});
    if (table != tables.end())
      access.replaceAndRemove(table->second);
  });
}

void Fixer::fixUniform(ir::Module &module, const opencl::Member &uniform) {
  const std::vector<double> *given = find(fixed_.uniforms, uniform.name);
  if (!given)
    return;
  checkCount(uniform.name, given->size(), uint64_t{uniform.count} * uniform.columns * uniform.rows);
  const ir::Type *scalar = module.types.scalar(uniform.scalar);
  const unsigned bytes = std::max(4U, ir::bytesOf(uniform.scalar));
  size_t offset = uniform.offset;
  for (llvm::ArrayRef<double> values = *given; !values.empty(); offset += bytes)
    set(offset, constantFrom(module, scalar, uniform.name, values)->bits(), bytes);
}

void Fixer::fixExtent(const opencl::Interface &interface) {
  if (fixed_.extent[0] == 0 || interface.stage == ir::Stage::Vertex)
    return;
  for (size_t axis = 0; axis < 3; ++axis) {
    const uint64_t whole =
        llvm::alignTo(std::max(fixed_.extent[axis], 1U), interface.localSize[axis]);
    if (whole > INT32_MAX)
      throw std::invalid_argument("the extent must be below 2^31 on each axis");
    set(offsetof(opencl::LaunchDescriptor, extent) + 4 * axis, whole);
  }
}

const ir::Format *Fixer::formatOf(const opencl::Resource &resource) {
  const std::string *own = find(fixed_.formats, resource.name);
  const std::string *name = own ? own : find(fixed_.formats, "");
  if (!name)
    return resource.format;
  const ir::Format *format = ir::findAnyFormat(*name);
  if (!format)
    throw std::invalid_argument("'" + *name + "' is not an image format, such as rgba8 or r32f");
  if (resource.format ? resource.format == format : resource.scalar == format->scalar())
    return format;
  if (own)
    throw std::invalid_argument(
        "the format " + *name + " does not suit '" + resource.name + "', which is declared as " +
        (resource.format ? std::string(resource.format->name) + " " : "") + resource.type);
  return resource.format;
}

void Fixer::fixImage(const opencl::Resource &resource) {
  constexpr unsigned kLongestAxis = 1 << 28;
  const uint32_t at = resource.descriptor;
  const ir::Format *format = formatOf(resource);
  if (format && !resource.format)
    set(at + offsetof(ImageDescriptor, format), format->code());
  if (fixed_.ownBuffers)
    set(at + offsetof(ImageDescriptor, offset), 0, 8);

  const std::array<unsigned, 3> *size = find(fixed_.sizes, resource.name);
  if (!size && resource.shape == ir::ImageShape{} && resource.kind != ResourceKind::Depth)
    size = find(fixed_.sizes, "");
  if (!size)
    return;
  const auto [width, height, depth] = *size;
  if (std::min({width, height, depth}) == 0 || std::max({width, height, depth}) > kLongestAxis)
    throw std::invalid_argument("each size of '" + resource.name + "' must be from 1 to 2^28");
  set(at + offsetof(ImageDescriptor, width), width);
  set(at + offsetof(ImageDescriptor, height), height);
  set(at + offsetof(ImageDescriptor, depth), depth);
  set(at + offsetof(ImageDescriptor, levels), 1);
  if (!resource.shape.multisample)
    set(at + offsetof(ImageDescriptor, samples), 1);
  if (format) {
    const uint64_t rowPitch = uint64_t{width} * format->bytes();
    set(at + offsetof(ImageDescriptor, rowPitch), rowPitch, 8);
    set(at + offsetof(ImageDescriptor, slicePitch), rowPitch * height, 8);
  }
}

void Fixer::fixSampler(const opencl::Resource &resource, uint32_t descriptor) {
  const std::string *words = find(fixed_.samplers, resource.name);
  if (!words && !(words = find(fixed_.samplers, "")))
    return;
  const SamplerDescriptor state = samplerFrom(*words);
  set(descriptor + offsetof(SamplerDescriptor, magFilter), uint32_t(state.magFilter));
  set(descriptor + offsetof(SamplerDescriptor, minFilter), uint32_t(state.minFilter));
  set(descriptor + offsetof(SamplerDescriptor, mipFilter), uint32_t(state.mipFilter));
  for (size_t axis = 0; axis < 3; ++axis)
    set(descriptor + offsetof(SamplerDescriptor, wrap) + 4 * axis, uint32_t(state.wrap[axis]));
}

void Fixer::fixBuffer(const opencl::Resource &resource) {
  if (fixed_.ownBuffers)
    set(resource.descriptor + offsetof(opencl::BufferDescriptor, offset), 0);
  const std::array<unsigned, 3> *size = find(fixed_.sizes, resource.name);
  if (!size)
    return;
  if ((*size)[0] < resource.minimumSize || (*size)[1] > 1 || (*size)[2] > 1)
    throw std::invalid_argument("the size of the block '" + resource.name +
                                "' is one number of bytes, at least " +
                                std::to_string(resource.minimumSize));
  set(resource.descriptor + offsetof(opencl::BufferDescriptor, size), (*size)[0]);
}

opencl::Specialization Fixer::apply(ir::Module &module, const opencl::Drawing &drawing) {
  known_ = {};
  if (fixed_.formats.empty() && fixed_.samplers.empty() && fixed_.sizes.empty() &&
      fixed_.uniforms.empty() && fixed_.extent[0] == 0 && !fixed_.ownBuffers)
    return known_;
  fixBlockMembers(module);
  const opencl::Interface interface = opencl::describe(module, drawing);
  fixExtent(interface);
  for (const opencl::Member &uniform : interface.uniforms)
    fixUniform(module, uniform);
  for (const opencl::Resource &resource : interface.resources) {
    if (fixed_.ownBuffers)
      known_.aliasClasses.push_back(known_.aliasClasses.size() + 1);
    switch (resource.kind) {
    case ResourceKind::Sampler:
      fixSampler(resource, resource.descriptor + sizeof(ImageDescriptor));
      [[fallthrough]];
    case ResourceKind::Image:
    case ResourceKind::Texture:
    case ResourceKind::Output:
    case ResourceKind::Depth:
      fixImage(resource);
      break;
    case ResourceKind::SamplerState:
      fixSampler(resource, resource.descriptor);
      break;
    case ResourceKind::UniformBlock:
    case ResourceKind::StorageBlock:
    case ResourceKind::Counters:
    case ResourceKind::Vertices:
      fixBuffer(resource);
      break;
    case ResourceKind::Attribute:
      break;
    }
  }
  return known_;
}

void Fixer::checkAllNamesFound() const {
  auto check = [&](const auto &promises, const std::string &what, bool hasWildcard = true) {
    const auto found = names_.find(&promises);
    std::set<std::string> names = found == names_.end() ? std::set<std::string>() : found->second;
    names.erase("");
    for (const auto &promise : promises)
      if (!names.contains(promise.first) && !(hasWildcard && promise.first.empty()))
        throw std::invalid_argument("the shader has no " + what + " named '" + promise.first + "'" +
                                    (names.empty() ? "" : "; it has " + llvm::join(names, ", ")));
  };
  check(fixed_.formats, "image");
  check(fixed_.samplers, "sampler");
  check(fixed_.sizes, "image or block");
  check(fixed_.uniforms, "uniform", false);
}

} // namespace glslcl::compiler
