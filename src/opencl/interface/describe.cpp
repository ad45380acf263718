// Lays out a shader's parameter block and lists its resources.
#include "opencl/interface/interface.h"

#include "glsl/ir/layout.h"
#include "glsl/ir/limits.h"
#include "opencl/interface/draw.h"
#include "opencl/interface/origins.h"
#include "opencl/interface/stages.h"

#include <llvm/ADT/Twine.h>

#include <cstring>

namespace glslcl::opencl {

using ir::Op;
using ir::Scalar;
using ir::Type;

namespace {

void requireAtMost(uint64_t amount, uint64_t limit, const llvm::Twine &subject, const char *unit) {
  if (amount > limit)
    throw ir::LimitError((subject + " more than " + llvm::Twine(limit) + " " + unit).str());
}

std::string nameOfPart(const std::string &whole, const Type *type, unsigned index) {
  if (!type->is(Type::Struct))
    return whole + "[" + std::to_string(index) + "]";
  return (whole.empty() ? "" : whole + ".") + type->fields()[index].name;
}

std::string nameOfLeaf(const ir::Global &global, const ir::InterfaceLeaf &leaf) {
  std::string name = global.name.str();
  const Type *type = global.valueType();
  for (unsigned index : leaf.path) {
    name = nameOfPart(name, type, index);
    type = type->element(index);
  }
  return name;
}

bool isOneMember(const Type *type) {
  return type->isBasic() || (type->is(Type::Array) && type->element()->isBasic());
}

// Takes `count` consecutive bindings or locations, as the elements of an array do, and returns the
// first. Returns -1 if the shader declared none.
int takeNumbers(int &next, unsigned count) {
  return next < 0 ? -1
                  : std::exchange(next, int(std::min<int64_t>(int64_t{next} + count, INT_MAX)));
}

uint32_t descriptorBytes(ResourceKind kind) {
  switch (kind) {
  case ResourceKind::Sampler:
    return sizeof(ImageDescriptor) + sizeof(SamplerDescriptor);
  case ResourceKind::SamplerState:
    return sizeof(SamplerDescriptor);
  case ResourceKind::Attribute:
    return sizeof(AttributeDescriptor);
  case ResourceKind::UniformBlock:
  case ResourceKind::StorageBlock:
  case ResourceKind::Counters:
  case ResourceKind::Vertices:
    return sizeof(BufferDescriptor);
  default:
    return sizeof(ImageDescriptor);
  }
}

// The smallest buffer that may be bound to the block. It need not cover an unsized array or the
// padding after the last member.
uint64_t minimumBytes(const ir::Layout &block) {
  uint64_t end = 0;
  for (const auto &offset : llvm::enumerate(block.fieldOffsets())) {
    ir::Layout field = block.element(offset.index());
    if (!field.type()->isUnsizedArray())
      end = std::max(end, offset.value() + field.size());
  }
  return end;
}

class Describer {
public:
  Describer(const ir::Module &module, const Drawing &drawing)
      : module_(module), drawing_(drawing), origins_(module) {}

  Interface run() {
    result_.stage = module_.shader.stage;
    result_.localSize = module_.shader.localSize;
    result_.varyingsWord = drawing_.hasDistances ? kDistancesEnd : kClipWord;
    for (const ir::Global *global : module_.globals)
      addGlobal(*global);
    addDrawingResources();
    for (ir::Inst *use : origins_.uses())
      noteUse(Operation(*use));
    for (ir::Function *function : module_.functions)
      result_.discards |=
          function->body && function->body->mayHold({ir::Op::Discard, ir::Op::Demote});
    placeDescriptors();
    placeLargeTables();
    return std::move(result_);
  }

private:
  void addGlobal(const ir::Global &global) {
    Placement placement{uint32_t(words_.size()), uint32_t(result_.resources.size())};
    if (global.valueType()->withoutArrays()->is(Type::AtomicCounter))
      placement = addCounters(global);
    else if (global.space == ir::Space::Uniform)
      addUniform(global);
    else if (global.space == ir::Space::UniformBlock || global.space == ir::Space::StorageBlock)
      addBlock(global);
    else if (global.space == ir::Space::Input || global.space == ir::Space::Output)
      addStageVariable(global);
    else
      return;
    result_.placements[{global.space, global.name.str()}] = placement;
  }

  Resource &addResource(Resource resource) {
    requireAtMost(result_.resources.size() + 1, kMaxResources, "the shader has",
                  "images, samplers and blocks");
    countName(resource.name);
    return result_.resources.emplace_back(std::move(resource));
  }

  // Limits the total size of the names, which can be huge because each element of an array repeats
  // the array's name.
  void countName(const std::string &name) {
    constexpr uint64_t kMaxNameBytes = 16 << 20;
    requireAtMost(nameBytes_ += name.size(), kMaxNameBytes, "the names of the uniforms take",
                  "bytes");
  }

  Member newMember(const std::string &name, const Type *type) {
    requireAtMost(++memberCount_, kMaxMembers, "the shader has", "uniforms and block members");
    countName(name);
    Member member{.name = name, .isArray = type->is(Type::Array)};
    if (member.isArray) {
      member.count = type->count();
      type = type->element();
    }
    member.type = type->name();
    member.scalar = type->isOpaque() ? Scalar::Uint : type->scalar();
    member.columns = type->is(Type::Matrix) ? type->count() : 1;
    member.rows = type->rows();
    return member;
  }

  void addUniform(const ir::Global &global) {
    size_t first = words_.size();
    uint64_t end = first + (uint64_t{packed_.sizeOf(global.valueType()).bytes} + 3) / 4;
    requireAtMost(4 * end, kMaxUniformBytes, "the uniforms outside blocks take", "bytes");
    ir::Decorations next = global.decorations;
    addUniformParts(global.name.str(), global.valueType(), 4 * first, next);
    if (global.initializer)
      appendWords(*global.initializer, packed_, words_);
    words_.resize(end);
  }

  // `next` holds the binding and location of the next part.
  void addUniformParts(const std::string &name, const Type *type, uint32_t offset,
                       ir::Decorations &next) {
    if (type->isOpaque()) {
      takeNumbers(next.location, 1);
      addResource({.kind = kindOfHandle(type),
                   .name = name,
                   .type = type->name(),
                   .binding = takeNumbers(next.binding, 1),
                   .set = next.set,
                   .shape = type->shape(),
                   .scalar = type->scalar(),
                   .format = next.format,
                   .memory = next.memory});
    } else if (isOneMember(type)) {
      Member &member = result_.uniforms.emplace_back(newMember(name, type));
      uint32_t columnBytes = member.rows * ir::bytesOf(member.scalar);
      member.offset = offset;
      member.arrayStride = member.isArray ? member.columns * columnBytes : 0;
      member.matrixStride = member.columns > 1 ? columnBytes : 0;
      member.location = takeNumbers(next.location, member.count);
    } else {
      for (unsigned i = 0; i < type->count(); ++i) {
        ir::Decorations outer = next;
        if (type->is(Type::Struct)) {
          const ir::Decorations &own = type->fields()[i].decorations;
          next.format = own.format ? own.format : next.format;
          next.memory |= own.memory;
        }
        addUniformParts(nameOfPart(name, type, i), type->element(i),
                        offset + packed_.offsetOf(type, i).bytes, next);
        next.format = outer.format;
        next.memory = outer.memory;
      }
    }
  }

  Placement addCounters(const ir::Global &global) {
    int binding = std::max(global.decorations.binding, 0);
    auto [entry, isNew] = counterBuffers_.try_emplace(binding, result_.resources.size());
    if (isNew)
      addResource({.kind = ResourceKind::Counters,
                   .name = global.name.str(),
                   .type = "atomic_uint",
                   .binding = binding,
                   .scalar = Scalar::Uint});
    Resource &buffer = result_.resources[entry->second];
    uint32_t count = packed_.sizeOf(global.valueType()).handles;
    uint32_t offset =
        global.decorations.offset < 0 ? buffer.minimumSize : global.decorations.offset;
    uint64_t end = offset + 4 * uint64_t{count};
    requireAtMost(end, kMaxUniformBytes, "the counters up to '" + global.name + "' take", "bytes");
    Member member = newMember(global.name.str(), global.valueType()->withoutArrays());
    member.offset = offset;
    member.count = count;
    member.isArray = global.valueType()->is(Type::Array);
    member.arrayStride = member.isArray ? 4 : 0;
    buffer.members.push_back(std::move(member));
    buffer.minimumSize = std::max<uint32_t>(buffer.minimumSize, end);
    return {offset / 4, entry->second};
  }

  void addBlock(const ir::Global &global) {
    const Type *type = global.valueType()->withoutArrays();
    ir::Layout layout = blockLayout(global);
    requireAtMost(layout.size(), kMaxBlockBytes, "block '" + type->name() + "' takes", "bytes");
    bool isStorage = global.space == ir::Space::StorageBlock;
    Resource block{.kind = isStorage ? ResourceKind::StorageBlock : ResourceKind::UniformBlock,
                   .type = type->name(),
                   .set = global.decorations.set,
                   .memory = global.decorations.memory,
                   .minimumSize = uint32_t(minimumBytes(layout))};
    addBlockMembers(block, "", layout, 0, {});
    int binding = global.decorations.binding;
    addBlockElements(block, type->name(), global.valueType(), binding);
  }

  void addBlockElements(const Resource &block, const std::string &name, const Type *type,
                        int &binding) {
    if (type->is(Type::Array)) {
      for (unsigned i = 0; i < std::max(type->count(), 1U); ++i)
        addBlockElements(block, nameOfPart(name, type, i), type->element(), binding);
      return;
    }
    requireAtMost(copiedMembers_ += block.members.size(), kMaxMembers, "the shader has",
                  "block members");
    countName(name + block.type);
    for (const Member &member : block.members)
      countName(member.name);
    Resource &element = addResource(block);
    element.name = name;
    element.binding = takeNumbers(binding, 1);
  }

  void addBlockMembers(Resource &block, const std::string &name, const ir::Layout &layout,
                       uint64_t offset, std::vector<Member::OuterArray> outerArrays) {
    const Type *type = layout.type();
    if (type->isUnsizedArray())
      requireAtMost(layout.stride(), kMaxBlockBytes, "an element of '" + name + "' takes", "bytes");
    if (isOneMember(type)) {
      Member &member = block.members.emplace_back(newMember(name, type));
      ir::Layout one = member.isArray ? layout.element() : layout;
      member.offset = offset;
      member.arrayStride = member.isArray ? layout.stride() : 0;
      member.rowMajor = member.columns > 1 && one.isRowMajor();
      if (member.columns > 1)
        member.matrixStride = member.rowMajor ? one.element().stride() : one.stride();
      member.outerArrays = std::move(outerArrays);
    } else if (type->is(Type::Struct)) {
      for (const auto &field : llvm::enumerate(layout.fieldOffsets()))
        addBlockMembers(block, nameOfPart(name, type, field.index()), layout.element(field.index()),
                        offset + field.value(), outerArrays);
    } else {
      uint32_t stride = layout.stride(), listed = type->count();
      if (block.kind == ResourceKind::StorageBlock)
        outerArrays.push_back({std::exchange(listed, 1), stride});
      for (unsigned i = 0; i < listed; ++i)
        addBlockMembers(block, nameOfPart(name, type, i), layout.element(),
                        offset + uint64_t{i} * stride, outerArrays);
    }
  }

  void addStageVariable(const ir::Global &global) {
    requireAtMost(global.valueType()->leafCount(), 4 * kMaxLocations, "'" + global.name + "' has",
                  "components");
    bool used = origins_.references(global);
    writesDepth_ |= used && ir::outputOf(global) == ir::StageOutput::FragDepth;
    if (used && result_.stage == ir::Stage::Fragment && global.space == ir::Space::Input)
      noteFragmentInput(global);
    bool isAttribute = isVertexAttribute(result_.stage, global);
    if (!isAttribute && !isColorOutput(result_.stage, global))
      return;
    for (const ir::InterfaceLeaf &leaf : ir::interfaceLeaves(global)) {
      if (ir::outputOf(global) == ir::StageOutput::FragData &&
          !origins_.references(global, leaf.location))
        continue;
      // Outputs that share a location are components of one image.
      auto [output, isNew] = outputs_.try_emplace(leaf.location, result_.resources.size());
      if (isAttribute || isNew)
        addResource({.kind = isAttribute ? ResourceKind::Attribute : ResourceKind::Output,
                     .name = nameOfLeaf(global, leaf),
                     .type = leaf.type->name(),
                     .binding = int(leaf.location),
                     .scalar = ir::promoted(leaf.type->scalar())});
      Resource &resource =
          isAttribute ? result_.resources.back() : result_.resources[output->second];
      resource.used |= used;
      (isAttribute ? resource.reads : resource.writes) |= used;
      resource.reads |= used && ir::isFetched(global);
    }
  }

  void noteFragmentInput(const ir::Global &input) {
    if (ir::subgroupInputOf(input))
      return;
    result_.readsPrimitiveId |= ir::fragmentInputOf(input) == ir::FragmentInput::Primitive;
    fetchesAll_ |= ir::fragmentInputOf(input) == ir::FragmentInput::LastFragData;
    if (ir::fragmentInputOf(input) != ir::FragmentInput::Varying)
      return;
    for (const ir::InterfaceLeaf &leaf : ir::interfaceLeaves(input)) {
      uint32_t first = result_.varyingsWord + 4 * leaf.location + leaf.component;
      unsigned words = leaf.type->count() * std::max(ir::bytesOf(leaf.type->scalar()) / 4, 1U);
      for (unsigned i = 0; i < words && isFlat(leaf); ++i)
        result_.flatWords.push_back(first + i);
    }
  }

  void addDrawingResources() {
    bool isVertex = result_.stage == ir::Stage::Vertex;
    bool isFragment = result_.stage == ir::Stage::Fragment;
    for (const auto &[location, index] : outputs_)
      if (Resource &output = result_.resources[index]; fetchesAll_ && output.used)
        output.reads = true;
    if (isFragment && (drawing_.triangles || writesDepth_))
      addResource({.kind = ResourceKind::Depth,
                   .name = "gl_FragDepth",
                   .type = "float",
                   .format = ir::findFormat("r32f"),
                   .reads = true,
                   .writes = true,
                   .used = true});
    if (isVertex || (isFragment && drawing_.triangles)) {
      requireAtMost(drawing_.varyingLocations, kMaxLocations, "the varyings take", "locations");
      result_.vertexBytes = 4 * (result_.varyingsWord + 4 * drawing_.varyingLocations);
      addResource({.kind = ResourceKind::Vertices,
                   .name = "gl_PerVertex",
                   .reads = isFragment,
                   .writes = isVertex,
                   .used = true});
    }
  }

  void noteUse(const Operation &use) {
    ir::Effect effect = ir::info(use.op).effect;
    bool onlyWrites = use.op == Op::Store || use.op == Op::ImageStore;
    for (uint32_t index : origins_.resourcesOf(use.operands[0], result_)) {
      Resource &resource = result_.resources[index];
      bool couldSample = resource.used ? resource.hardwareCanSample : resource.type == "sampler2D";
      resource.hardwareCanSample = couldSample && suitsHardware(use.op);
      resource.used = true;
      resource.reads |= effect != ir::Effect::Pure && !onlyWrites && use.op != Op::TextureLod;
      resource.writes |= effect == ir::Effect::Writes;
    }
  }

  void placeDescriptors() {
    size_t bytes = llvm::alignTo(4 * words_.size(), alignof(ImageDescriptor));
    for (Resource &resource : result_.resources)
      resource.descriptor = std::exchange(bytes, bytes + descriptorBytes(resource.kind));
    if (drawing_.forRuntime && result_.stage == ir::Stage::Fragment)
      result_.draw = std::exchange(bytes, bytes + sizeof(DrawDescriptor));
    result_.parameters.resize(bytes);
    std::memcpy(result_.parameters.data(), words_.data(), 4 * words_.size());
  }

  // OpenCL guarantees only 64 KiB of constant memory. Tables may fill half of that, and those that
  // do not fit go to the end of the parameter block.
  void placeLargeTables() {
    constexpr uint64_t kConstantBytes = 32 * 1024;
    uint64_t total = 0, inConstantMemory = 0;
    for (const ir::Global *table : module_.globals) {
      if (table->space != ir::Space::Constant || !origins_.references(*table))
        continue;
      uint64_t size = 4 * packed_.sizeOf(table->valueType()).totalWords();
      requireAtMost(total += size, kMaxTableBytes, "the constant arrays take", "bytes");
      if (inConstantMemory + size <= kConstantBytes) {
        inConstantMemory += size;
        continue;
      }
      std::string bytes = packedBytes(*table->initializer, packed_);
      std::vector<uint8_t> &parameters = result_.parameters;
      result_.placements[{table->space, bytes}].word = parameters.size() / 4;
      parameters.insert(parameters.end(), bytes.begin(), bytes.end());
      parameters.resize(llvm::alignTo(parameters.size(), alignof(ImageDescriptor)));
    }
  }

  const ir::Module &module_;
  const Drawing &drawing_;
  Origins origins_;
  PackedLayout packed_;
  Interface result_;
  std::vector<uint32_t> words_ = std::vector<uint32_t>(sizeof(LaunchDescriptor) / 4);
  std::map<int, uint32_t> counterBuffers_; // resources by binding
  std::map<unsigned, uint32_t> outputs_;   // resources by location
  uint64_t memberCount_ = 0, copiedMembers_ = 0, nameBytes_ = 0;
  bool writesDepth_ = false, fetchesAll_ = false;
};

} // namespace

Interface describe(const ir::Module &module, const Drawing &drawing) {
  return Describer(module, drawing).run();
}

} // namespace glslcl::opencl
