// Wraps a shader's `main` in the one that a kernel runs, and feeds a compute shader its ids.
#include "opencl/lower/stage.h"

#include "opencl/interface/origins.h"
#include "opencl/lower/subgroups.h"

namespace glslcl::opencl {

static Value *computeInput(const Entry &entry, ir::ComputeInput input) {
  Code &code = entry.code;
  const auto &size = entry.lowering.module.shader.localSize;
  auto localId = [&](unsigned axis) {
    return size[axis] == 1 ? code.u32(0) : code.id(Op::LocalId, axis);
  };
  switch (input) {
  case ir::ComputeInput::GlobalId:
    return code.generate(3, [&](unsigned axis) { return code.id(Op::GlobalId, axis); });
  case ir::ComputeInput::GroupId:
    return code.generate(3, [&](unsigned axis) { return code.id(Op::GroupId, axis); });
  case ir::ComputeInput::LocalId:
    return code.generate(3, localId);
  case ir::ComputeInput::GroupCount:
    return code.generate(3, [&](unsigned axis) { return entry.extent(axis) / size[axis]; });
  case ir::ComputeInput::LocalIndex:
    break;
  }
  return localIndexOf(code);
}

static void buildComputeEntry(Entry &entry) {
  for (ir::Global *input : entry.inputs)
    entry.code.store(input, computeInput(entry, ir::computeInputOf(*input)));
  entry.code.call(entry.shader, {});
}

ir::Global *Entry::output(ir::StageOutput wanted) const {
  auto found =
      llvm::find_if(outputs, [&](ir::Global *global) { return ir::outputOf(*global) == wanted; });
  return found == outputs.end() ? nullptr : *found;
}

std::vector<ir::InterfaceLeaf> Entry::leavesOf(const ir::Global &global) const {
  std::vector<ir::InterfaceLeaf> leaves = ir::interfaceLeaves(global);
  for (ir::InterfaceLeaf &leaf : leaves)
    leaf.type = code.types().withScalar(leaf.type, ir::promoted(leaf.type->scalar()));
  return leaves;
}

static Value *pointerTo(Code &code, ir::Global *global, const ir::InterfaceLeaf &leaf) {
  Value *pointer = global;
  for (unsigned index : leaf.path)
    pointer = code.access(pointer, index);
  return pointer;
}

Expr Entry::load(ir::Global *global, const ir::InterfaceLeaf &leaf) const {
  return code(code.load(pointerTo(code, global, leaf))).to(leaf.type->scalar());
}

void Entry::store(ir::Global *global, const ir::InterfaceLeaf &leaf, Value *value) const {
  Value *pointer = pointerTo(code, global, leaf);
  code.store(pointer, code.convert(value, pointer->type()->element()->scalar()));
}

void Entry::forEachVarying(
    ir::Global *global, llvm::function_ref<void(const ir::InterfaceLeaf &, unsigned)> visit) const {
  bool isClip = ir::outputOf(*global) == ir::StageOutput::ClipDistance;
  if (isClip || ir::outputOf(*global) == ir::StageOutput::CullDistance) {
    for (const ir::InterfaceLeaf &leaf : leavesOf(*global))
      if (leaf.path.size() == 1 && leaf.path[0] < kMaxDistances &&
          lowering.options.drawing.hasDistances)
        visit(leaf, (isClip ? kClipWord : kCullWord) + leaf.path[0]);
    return;
  }
  // The linker gives no location to a system value, or to a varying that the other stage lacks.
  auto isLocated = [](const ir::Field &field) { return field.decorations.location >= 0; };
  if (global->decorations.location < 0 &&
      llvm::none_of(global->valueType()->withoutArrays()->fields(), isLocated))
    return;
  for (const ir::InterfaceLeaf &leaf : leavesOf(*global)) {
    uint64_t word = lowering.interface.varyingsWord + 4 * uint64_t{leaf.location} + leaf.component;
    if (4 * word + leaf.type->count() * ir::bytesOf(leaf.type->scalar()) <=
        lowering.interface.vertexBytes)
      visit(leaf, word);
  }
}

VertexBuffer::VertexBuffer(const Entry &entry)
    : VertexBuffer(entry,
                   findResource(entry.lowering.interface, ResourceKind::Vertices).value_or(0)) {}

VertexBuffer::VertexBuffer(const Entry &entry, unsigned resource)
    : code_(entry.code), words_(entry.lowering.interface.vertexBytes / 4),
      memory_(entry.lowering.memories.resources[resource]),
      row_(Descriptor::ofResource(code_, entry.lowering, resource)
               .read(offsetof(BufferDescriptor, offset))),
      capacity_(Descriptor::ofResource(code_, entry.lowering, resource)
                    .read(offsetof(BufferDescriptor, size)) /
                (4 * words_)) {}

VertexBuffer::Vertex VertexBuffer::vertex(Expr index) const {
  return {index * words_, index < capacity_};
}

Expr VertexBuffer::read(const Vertex &vertex, Value *word, Scalar scalar) const {
  return code_(code_.read(code_.types().scalar(scalar), memory_, row_,
                          code_.plus(vertex.firstWord, word), vertex.exists));
}

void VertexBuffer::write(const Vertex &vertex, unsigned word, Value *value) const {
  for (Value *component : code_.elements(value))
    for (Value *bits : code_.toWords(component))
      code_.write(memory_, row_, code_.plus(vertex.firstWord, code_.u32(word++)), vertex.exists,
                  bits);
}

void lowerStage(Lowering &lowering) {
  ir::Module &module = lowering.module;
  foldSubgroupSize(lowering);
  InvocationFlags flags = lowerQuadOperations(lowering);
  Origins origins(module);
  ir::Function *shader = module.entry();
  shader->name = module.save("shader_main");
  ir::Function *main = module.addFunction("main", module.types.voidType(), {});
  main->body = module.newBlock();

  Code code(module, *main->body);
  Entry entry{lowering, code, shader, flags};
  for (ir::Global *global : module.globals) {
    if (!origins.references(*global))
      continue;
    if (std::optional<ir::SubgroupInput> input = ir::subgroupInputOf(*global))
      code.store(global, subgroupInput(code, subgroupSizeOf(lowering.options, module.shader.stage),
                                       *input));
    else if (global->space == ir::Space::Input)
      entry.inputs.push_back(global);
    else if (global->space == ir::Space::Output)
      entry.outputs.push_back(global);
    else if (global->space == ir::Space::Private && global != flags.isHelper)
      entry.privates.push_back(global);
  }
  if (module.shader.stage == ir::Stage::Compute)
    buildComputeEntry(entry);
  else if (module.shader.stage == ir::Stage::Vertex)
    buildVertexEntry(entry);
  else
    buildFragmentEntry(entry);

  for (ir::Global *global : module.globals) {
    if (global->space == ir::Space::Input || global->space == ir::Space::Output) {
      global->space = ir::Space::Private;
      global->decorations = {};
      global->isBlock = global->isAnonymous = false;
    }
  }
}

} // namespace glslcl::opencl
