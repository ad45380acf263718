// Builds the code around a vertex shader. That code fetches the attributes, and stores the
// position, the clip and cull distances and the varyings.
#include "opencl/lower/stage.h"

namespace glslcl::opencl {
namespace {

Value *fetchAttribute(const Entry &entry, unsigned resource, const ir::InterfaceLeaf &leaf,
                      Expr vertex) {
  Code &code = entry.code;
  Descriptor descriptor = Descriptor::ofResource(code, entry.lowering, resource);
  auto wide = [&](size_t field) { return descriptor.read(field).to(Scalar::U64); };
  Expr stride = wide(offsetof(AttributeDescriptor, stride));
  Expr start = vertex.to(Scalar::U64) * stride;
  Expr row = wide(offsetof(AttributeDescriptor, offset)) + start;
  Expr components = descriptor.read(offsetof(AttributeDescriptor, components));
  const Type *scalar = code.types().scalar(leaf.type->scalar());
  unsigned words = ir::bytesOf(scalar->scalar()) / 4;
  Expr end = start + (min(components, 4) * (4 * words)).to(Scalar::U64);
  Expr isBound = end <= wide(offsetof(AttributeDescriptor, size));

  return code.generate(leaf.type->count(), [&](unsigned i) {
    unsigned component = std::min(leaf.component / words + i, 3U);
    Expr present = isBound & (component < components);
    Expr value = code(code.fromWords(scalar, [&](unsigned word, Scalar as) {
      return code.read(code.types().scalar(as), entry.lowering.memories.resources[resource], row,
                       code.u32(component * words + word), present);
    }));
    return component == 3 ? select(present, value, 1) : value;
  });
}

// A draw has one instance and one range of vertices, so gl_BaseInstance and gl_DrawID are zero.
void feedVertexInput(const Entry &entry, ir::Global *input, Expr firstVertex, Expr vertex) {
  auto feed = [&](Expr number) { entry.code.store(input, number.as(Scalar::Int)); };
  switch (ir::vertexInputOf(*input)) {
  case ir::VertexInput::Vertex:
    return feed(vertex);
  case ir::VertexInput::Instance:
    return feed(entry.launch(offsetof(LaunchDescriptor, instance)));
  case ir::VertexInput::BaseVertex:
    return feed(firstVertex);
  case ir::VertexInput::BaseInstance:
  case ir::VertexInput::Draw:
    return feed(entry.code.u32(0));
  case ir::VertexInput::Attribute:
    unsigned resource = entry.lowering.interface.placementOf(*input).resource;
    for (const ir::InterfaceLeaf &leaf : entry.leavesOf(*input)) {
      Value *attribute = fetchAttribute(entry, resource++, leaf, vertex);
      entry.store(input, leaf, attribute);
    }
  }
}

Values scaledPosition(Code &code, Expr clip, bool depthFromZero) {
  constexpr float kGuardBand = 1024; // in half viewports
  Expr size = clip.apply(Op::Abs), clipW = clip[3];
  Expr reach = max(size[0], size[1]);
  Expr isNear = reach < clipW * kGuardBand;
  Expr scale = select(isNear, 1 / clipW, kGuardBand / max(reach, size[3]));
  Expr w = select(isNear, 1, clipW * scale);
  Expr scaled = clip * scale;
  Expr unit = (code.head(scaled, 2) + w) * 0.5;
  Expr z = scaled[2];
  return {unit[0], unit[1], w, scale, depthFromZero ? z : (z + w) * 0.5};
}

void storeVertex(const Entry &entry, Expr index) {
  Code &code = entry.code;
  VertexBuffer buffer(entry);
  VertexBuffer::Vertex vertex = buffer.vertex(index);
  Expr outside = code.u32(0);
  auto write = [&](unsigned word, Expr value) {
    buffer.write(vertex, word, value);
    if (word >= kNearWord && word < entry.lowering.interface.varyingsWord)
      outside = code.either(outside, (value < 0).to(Scalar::Uint) << (word - kNearWord));
  };

  ir::Global *position = entry.output(ir::StageOutput::Position);
  Expr clip = code(position ? code.load(position) : code.splat(code.f32(0), 4));
  const bool depthFromZero = entry.lowering.module.shader.depthFromZero;
  for (const auto &part : llvm::enumerate(scaledPosition(code, clip, depthFromZero)))
    write(part.index(), code(part.value()));
  write(kNearWord, depthFromZero ? clip[2] : clip[3] + clip[2]);
  write(kNearWord + 1, clip[3] - clip[2]);
  for (ir::Global *output : entry.outputs) {
    // OpenGL clamps gl_FrontColor and its like, unless told otherwise.
    bool isColor = ir::outputOf(*output) == ir::StageOutput::ClampedColor;
    entry.forEachVarying(output, [&](const ir::InterfaceLeaf &leaf, unsigned word) {
      Expr value = entry.load(output, leaf);
      write(word, isColor ? clamp(value, 0, 1) : value);
    });
  }
  write(kOutsideWord, outside);
}

} // namespace

void buildVertexEntry(Entry &entry) {
  Expr index = entry.code.id(Op::GlobalId, 0);
  Expr firstVertex = entry.launch(offsetof(LaunchDescriptor, firstVertex));
  Expr vertex = entry.code.plus(firstVertex, index);
  for (ir::Global *input : entry.inputs)
    feedVertexInput(entry, input, firstVertex, vertex);
  entry.code.call(entry.shader, {});
  storeVertex(entry, index);
}

} // namespace glslcl::opencl
