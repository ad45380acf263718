#include "compiler/abi.h"

#include "glsl/ir/limits.h"
#include "opencl/interface/fields.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Endian.h>

namespace glslcl::compiler {
namespace {

using opencl::ImageDescriptor;
using opencl::Resource;
using opencl::ResourceKind;
using opencl::SamplerDescriptor;

// The parameter block must stay small, because each work-item fills its own copy.
constexpr size_t kMaxHostedParameterBytes = 16 * 1024;

bool holdsTexels(const Resource &resource) {
  return resource.kind <= ResourceKind::Texture || resource.kind == ResourceKind::Output;
}

// Whether a lookup names another level of detail than the first, as a blur through mipmaps does.
bool choosesLevel(const ir::Module &module) {
  bool found = false;
  for (const ir::Function *function : module.functions) {
    if (!function->body || function->isBuiltin)
      continue;
    ir::walk(*function->body, ir::OpSet{ir::Op::Call}, [&](ir::Inst &call) {
      const auto &callee = *ir::cast<ir::Function>(call.operand(0));
      for (auto [param, argument] : llvm::zip(callee.params, call.operands().drop_front())) {
        const auto *constant = ir::dyn_cast<ir::Constant>(argument);
        found |= callee.isBuiltin && (param->name == "lod" || param->name == "bias") &&
                 !(constant && constant->asDouble() <= 0);
      }
    });
  }
  return found;
}

class HostFitter {
public:
  HostFitter(const ir::Module &module, const HostOptions &host, opencl::Specialization &known)
      : module_(module), host_(host), known_(known), interface_(opencl::describe(module)),
        isFFmpeg_(host.abi != Abi::Plain) {}

  opencl::HostedKernel run() {
    if (interface_.stage == ir::Stage::Vertex)
      refuse("a vertex shader needs a kernel of its own before the fragment shader's");
    if (interface_.parameters.size() > kMaxHostedParameterBytes)
      refuse("its uniforms and constant arrays are too large to go without a parameter block");
    if (isFFmpeg_ || !host_.inputs.empty())
      addFrames();
    for (unsigned index = 0; index < interface_.resources.size(); ++index)
      addResource(index);
    for (const opencl::Member &uniform : interface_.uniforms)
      addUniform(uniform);
    setExtent();
    settleTheRest();
    return std::move(result_);
  }

private:
  [[noreturn]] void refuse(const std::string &why) const {
    throw ir::LimitError(std::string(isFFmpeg_ ? "FFmpeg cannot run this shader: "
                                               : "this shader cannot have plain arguments: ") +
                         why);
  }

  std::string addArgument(std::string type, std::string name,
                          std::vector<unsigned> resources = {}) {
    while (!names_.insert(name).second)
      name += '_';
    hasArgument_.insert(hasArgument_.end(), resources.begin(), resources.end());
    result_.arguments.push_back({std::move(type), name, std::move(resources)});
    return name;
  }

  std::string addInteger(const std::string &name, size_t offset) {
    return result_.words[offset] = addArgument("int", name);
  }

  void checkObject(const Resource &resource) const {
    const std::string hint = isFFmpeg_ ? "" : "; give it a format to pass it as a pointer";
    const std::string name = "'" + resource.name + "'";
    if (resource.shape != ir::ImageShape{} || resource.scalar != ir::Scalar::Float ||
        resource.kind == ResourceKind::Texture)
      refuse(name + " has the type " + resource.type + ", which is no plain 2D picture" + hint);
    if (resource.reads && resource.writes)
      refuse(name + " is both read and written, which an image2d_t cannot be" + hint);
    if (resource.kind != ResourceKind::Sampler)
      return;
    if (!resource.hardwareCanSample)
      refuse("it asks for the level of detail of " + name + hint);
    auto state = [&](size_t field) {
      const auto word = known_.words.find(resource.descriptor + sizeof(ImageDescriptor) + field);
      return word == known_.words.end() ? 0 : word->second;
    };
    if (state(offsetof(SamplerDescriptor, mipFilter)) != 0 && choosesLevel(module_))
      refuse("it reads the mipmaps of " + name + ", and a frame has none");
    if (state(offsetof(SamplerDescriptor, wrap)) == uint32_t(opencl::Wrap::MirrorOnce))
      refuse("OpenCL's samplers cannot mirror " + name + " only once" + hint);
  }

  // `name` names the argument even if the shader does not use the resource of that name.
  void addObject(const std::string &name, std::vector<unsigned> resources, bool isWritten) {
    std::erase_if(resources, [&](unsigned index) { return !interface_.resources[index].used; });
    const std::string argument =
        addArgument(isWritten ? "write_only image2d_t" : "read_only image2d_t",
                    "r_" + opencl::asIdentifier(name), resources);
    for (unsigned index : resources) {
      const Resource &resource = interface_.resources[index];
      checkObject(resource);
      known_.imageObjects.push_back(index);
      result_.words[resource.descriptor + offsetof(ImageDescriptor, width)] =
          "get_image_width(" + argument + ")";
      result_.words[resource.descriptor + offsetof(ImageDescriptor, height)] =
          "get_image_height(" + argument + ")";
      // The device converts texels itself; this format only keeps the kernel from rounding them.
      known_.words[resource.descriptor + offsetof(ImageDescriptor, format)] =
          ir::findFormat("rgba8")->code();
      if (llvm::is_contained(host_.bottomUp, resource.name))
        result_.bottomUp.push_back(index);
    }
  }

  unsigned findTarget() const {
    std::vector<unsigned> written;
    for (unsigned index = 0; index < interface_.resources.size(); ++index)
      if (const Resource &each = interface_.resources[index]; holdsTexels(each) && each.writes)
        written.push_back(index);
    if (written.size() != 1)
      refuse("it writes " + std::to_string(written.size()) + " pictures instead of one");
    return written[0];
  }

  std::vector<std::vector<std::string>> inputNames() const {
    std::vector<std::vector<std::string>> inputs = host_.inputs;
    for (const Resource &resource : interface_.resources)
      if (host_.inputs.empty() && holdsTexels(resource) && resource.used && !resource.writes)
        inputs.push_back({resource.name});
    if (host_.abi == Abi::Xfade && inputs.size() > 2)
      refuse("it reads " + std::to_string(inputs.size()) + " pictures, and xfade_opencl has two");
    inputs.resize(std::max<size_t>(inputs.size(), host_.abi == Abi::Xfade ? 2 : 1));
    return inputs;
  }

  // In the order of libavfilter's vf_program_opencl.c and vf_xfade_opencl.c.
  void addFrames() {
    const unsigned target = findTarget();
    addObject(interface_.resources[target].name, {target}, true);
    if (host_.abi == Abi::FFmpeg)
      addArgument("unsigned int", "index");
    for (const std::vector<std::string> &names : inputNames()) {
      std::vector<unsigned> resources;
      for (unsigned index = 0; index < interface_.resources.size(); ++index)
        if (index != target && llvm::is_contained(names, interface_.resources[index].name))
          resources.push_back(index);
      addObject(names.empty() ? "unused" : names[0], std::move(resources), false);
    }
    if (host_.abi == Abi::Xfade)
      addArgument("float", "progress");
    if (!isFFmpeg_)
      return;
    result_.whyNoGroups = "FFmpeg leaves the size of a work-group to the driver";
    result_.background = host_.background;
    for (const ir::Function *function :
         module_.functions) // FFmpeg's frames start with old contents
      if (function->body && function->body->mayHold({ir::Op::Discard, ir::Op::Demote}))
        result_.cleared = target;
  }

  // In the order of OpenCV's KernelArg::ReadWrite.
  void addPointer(unsigned index) {
    const Resource &resource = interface_.resources[index];
    const uint32_t at = resource.descriptor;
    if (resource.shape.multisample)
      refuse("'" + resource.name + "' has several samples");
    const std::string name =
        addArgument(resource.writes ? "global uchar *" : "global const uchar *",
                    "r_" + opencl::asIdentifier(resource.name), {index});
    addInteger(name + "_step", at + offsetof(ImageDescriptor, rowPitch));
    addInteger(name + "_offset", at + offsetof(ImageDescriptor, offset));
    addInteger(name + "_rows", at + offsetof(ImageDescriptor, height));
    addInteger(name + "_cols", at + offsetof(ImageDescriptor, width));
    if (resource.shape.arrayed || resource.shape.texelCoordinates() == 3) {
      addInteger(name + "_slices", at + offsetof(ImageDescriptor, depth));
      addInteger(name + "_slice_step", at + offsetof(ImageDescriptor, slicePitch));
    }
  }

  void addBlock(unsigned index) {
    const Resource &block = interface_.resources[index];
    const std::string name = addArgument(block.writes ? "global uchar *" : "global const uchar *",
                                         "r_" + opencl::asIdentifier(block.name), {index});
    const size_t size = block.descriptor + offsetof(opencl::BufferDescriptor, size);
    if (llvm::any_of(block.members, [](const opencl::Member &member) {
          return member.count == 0 ||
                 (!member.outerArrays.empty() && member.outerArrays[0].count == 0);
        }))
      addInteger(name + "_bytes", size);
    else
      known_.words.emplace(size, block.minimumSize);
  }

  void addResource(unsigned index) {
    const Resource &resource = interface_.resources[index];
    if (!resource.used || llvm::is_contained(hasArgument_, index) ||
        resource.kind == ResourceKind::SamplerState || resource.kind == ResourceKind::Depth)
      return;
    if (isFFmpeg_)
      refuse("it needs " + std::string(holdsTexels(resource) ? "the picture '" : "a buffer for '") +
             resource.name + "', and FFmpeg passes only its frames");
    const bool hasFormat =
        resource.format ||
        known_.words.contains(resource.descriptor + offsetof(ImageDescriptor, format));
    if (!holdsTexels(resource))
      addBlock(index);
    else if (hasFormat && !host_.imageObjects)
      addPointer(index);
    else
      addObject(resource.name, {index}, resource.writes);
  }

  void addUniform(const opencl::Member &uniform) {
    const auto computed = host_.computed.find(uniform.name);
    if (known_.words.contains(uniform.offset / 4 * 4) ||
        (isFFmpeg_ && computed == host_.computed.end()))
      return;
    if (ir::bytesOf(uniform.scalar) != 4)
      refuse("the uniform '" + uniform.name + "' is not made of 32-bit numbers; fix its value");
    const unsigned count = uniform.count * uniform.columns * uniform.rows;
    if (computed != host_.computed.end()) {
      for (size_t i = 0; i < count && i < computed->second.size(); ++i)
        result_.words[uniform.offset + 4 * i] = computed->second[i];
      return;
    }
    const std::string scalar = uniform.scalar == ir::Scalar::Float  ? "float"
                               : uniform.scalar == ir::Scalar::Uint ? "uint"
                                                                    : "int";
    const bool isList = uniform.isArray || uniform.columns > 1;
    const std::string name = addArgument(isList       ? "global const " + scalar + " *"
                                         : count == 1 ? scalar
                                                      : scalar + std::to_string(count),
                                         "p_" + opencl::asIdentifier(uniform.name));
    for (unsigned i = 0; i < count; ++i)
      result_.words[uniform.offset + 4 * i] = isList       ? name + '[' + std::to_string(i) + ']'
                                              : count == 1 ? name
                                                           : name + '.' + "xyzw"[i];
  }

  // A compute shader runs as often as the host launches it, and a fragment shader once a pixel.
  void setExtent() {
    const auto output = llvm::find_if(interface_.resources, [](const Resource &resource) {
      return resource.kind == ResourceKind::Output && resource.used;
    });
    for (unsigned axis = 0; axis < 3; ++axis) {
      std::string &extent = result_.words[offsetof(opencl::LaunchDescriptor, extent) + 4 * axis];
      const std::string group = std::to_string(interface_.localSize[axis]);
      extent = "get_global_size(" + std::to_string(axis) + ")";
      if (output != interface_.resources.end() && axis < 2)
        extent = result_.words[output->descriptor + offsetof(ImageDescriptor, width) + 4 * axis];
      else if (group != "1")
        extent =
            (llvm::Twine("((") + extent + " + " + group + " - 1) / " + group + " * " + group + ")")
                .str();
    }
  }

  // Gives a constant to each word that no argument supplies. Uniforms keep their initial values.
  // Images get a depth, a sample count and a level count of 1, samplers get linear filters, and the
  // rest is zero.
  void settleTheRest() {
    for (const opencl::BlockPart &part : opencl::partsOfBlock(interface_)) {
      if (part.uniform) {
        for (uint32_t offset = part.offset / 4 * 4; offset < part.offset + part.bytes; offset += 4)
          settle(offset, llvm::support::endian::read32le(&interface_.parameters[offset]));
        continue;
      }
      const bool isBound = std::string_view(part.descriptor->name) != "image" ||
                           result_.words.contains(part.offset + offsetof(ImageDescriptor, width));
      for (const opencl::DescriptorField &field : part.descriptor->fields) {
        const std::string_view name = field.name;
        const bool isOne = name == "depth" || name == "samples" || name == "levels" ||
                           name == "magFilter" || name == "minFilter";
        for (unsigned byte = 0; byte < field.count * ir::bytesOf(field.scalar); byte += 4)
          settle(part.offset + field.offset + byte, isOne && isBound);
      }
    }
  }

  void settle(uint32_t offset, uint32_t value) {
    if (!result_.words.contains(offset))
      known_.words.emplace(offset, value);
  }

  const ir::Module &module_;
  const HostOptions &host_;
  opencl::Specialization &known_;
  const opencl::Interface interface_;
  const bool isFFmpeg_;
  opencl::HostedKernel result_;
  std::vector<unsigned> hasArgument_;
  llvm::StringSet<> names_;
};

} // namespace

void loosenUniforms(ir::Module &module) {
  llvm::StringSet<> names;
  for (const ir::Global *global : module.globals)
    names.insert(global->name);
  std::map<const ir::Value *, std::vector<ir::Global *>> members;
  for (ir::Global *block : std::vector(module.globals)) {
    if (block->space != ir::Space::UniformBlock)
      continue;
    for (const ir::Field &field : block->valueType()->fields()) {
      const std::string name =
          names.insert(field.name).second ? field.name : block->name.str() + '.' + field.name;
      members[block].push_back(module.addGlobal(name, field.type, ir::Space::Uniform));
    }
  }
  ir::walk(module, ir::OpSet{ir::Op::Access}, [&](ir::Inst &access) {
    if (const auto block = members.find(access.operand(0)); block != members.end())
      access.replaceAndRemove(block->second[ir::constantInt(access.operand(1)).value_or(0)]);
  });
  // Only IR text can use a block as a whole.
  ir::walk(module, [&](ir::Inst &inst) {
    for (const ir::Value *operand : inst.operands())
      members.erase(operand);
  });
  std::erase_if(module.globals, [&](const ir::Global *global) { return members.contains(global); });
}

opencl::HostedKernel fitToHost(const ir::Module &module, const HostOptions &host,
                               opencl::Specialization &known) {
  return HostFitter(module, host, known).run();
}

std::string usageOf(const opencl::Kernel &kernel, const opencl::HostedKernel &hosted, Abi abi) {
  if (abi == Abi::Xfade)
    return "// For FFmpeg, on RGBA frames: xfade_opencl=transition=custom:source=FILE:kernel=" +
           kernel.name + '\n';
  if (abi == Abi::FFmpeg)
    return "// For FFmpeg, on RGBA frames: program_opencl=source=FILE:kernel=" + kernel.name +
           ":inputs=" + std::to_string(hosted.arguments.size() - 2) + '\n';
  return std::string("// Launch one work-item for each ") +
         (kernel.interface.stage == ir::Stage::Compute ? "invocation" : "pixel") +
         (kernel.launch.takesAnyLocalSize ? ", with any local size.\n"
                                          : ", with the local size that the kernel requires.\n");
}

} // namespace glslcl::compiler
