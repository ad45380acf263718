// Builds the code around a vertex shader. That code fetches the attributes, and stores the
// position, the clip and cull distances and the varyings.
#include "opencl/interface/draw.h"
#include "opencl/lower/stage.h"

namespace glslcl::opencl {
namespace {

struct VertexIds {
  Expr firstVertex, vertex, instance;
};

class AttributeFetch {
public:
  AttributeFetch(const Entry &entry, unsigned resource, const VertexIds &ids)
      : code_(entry.code), memory_(entry.lowering.memories.resources[resource]),
        descriptor_(Descriptor::ofResource(code_, entry.lowering, resource)),
        forRuntime_(entry.lowering.options.drawing.forRuntime),
        bits_(descriptor_.read(offsetof(AttributeDescriptor, components))),
        count_(min(forRuntime_ ? bits_ & unsigned{kComponentCount} : bits_, 4)),
        element_(forRuntime_ ? elementOf(ids) : ids.vertex),
        stride_(descriptor_.read(offsetof(AttributeDescriptor, stride))),
        start_(element_ * stride_),
        row_(descriptor_.read(offsetof(AttributeDescriptor, offset)).to(Scalar::U64)) {
    row_ = row_ + start_.to(Scalar::U64);
  }

  Value *fetch(const ir::InterfaceLeaf &leaf) const {
    const Type *scalar = code_.types().scalar(leaf.type->scalar());
    const unsigned words = ir::bytesOf(scalar->scalar()) / 4;
    auto asItIs = [&] {
      return gather(leaf, code_.u32(4 * words), [&](unsigned component, Expr present) {
        return code_(code_.fromWords(scalar, [&](unsigned word, Scalar as) {
          return read(as, component * words + word, present);
        }));
      });
    };
    if (!forRuntime_ || words > 1)
      return asItIs();
    Expr bytes = (bits_ >> unsigned{kScalarBytesShift}) & 7;
    return code_.ifValue(equal(bytes, 0), asItIs, [&] {
      return gather(leaf, bytes, [&](unsigned component, Expr present) {
        return convert(component, present, bytes, scalar->scalar());
      });
    });
  }

private:
  Expr elementOf(const VertexIds &ids) const {
    Expr divisor = bits_ >> unsigned{kDivisorShift};
    return code_(code_.ifValue(
        equal(divisor, 0), [&] { return ids.vertex; }, [&] { return ids.instance / divisor; }));
  }

  Expr has(unsigned bit) const { return notEqual(bits_ & bit, 0); }

  Expr read(Scalar scalar, unsigned index, Value *present) const {
    return code_(
        code_.read(code_.types().scalar(scalar), memory_, row_, code_.u32(index), present));
  }

  // `bytes` is the size of a component in memory.
  Expr gather(const ir::InterfaceLeaf &leaf, Expr bytes,
              llvm::function_ref<Expr(unsigned component, Expr present)> valueOf) const {
    Expr size = descriptor_.read(offsetof(AttributeDescriptor, size));
    Expr isBound = equal(element_.apply(Op::MulHigh, stride_), 0);
    isBound = isBound & (start_ <= size);
    Expr room = size - start_;
    isBound = isBound & (count_ * bytes <= room);
    const unsigned first = leaf.component * 4 / ir::bytesOf(leaf.type->scalar());
    return code_.generate(leaf.type->count(), [&](unsigned i) {
      const unsigned component = std::min(first + i, 3U);
      Expr present = isBound & (component < count_), value = valueOf(component, present);
      return component == 3 ? select(present, value, 1) : value;
    });
  }

  // OpenGL 4.6, section 2.3.5.1.
  Expr convert(unsigned component, Expr present, Expr bytes, Scalar to) const {
    Expr word = code_.u32(0);
    for (Scalar width : {Scalar::U8, Scalar::U16, Scalar::Uint})
      word = word |
             read(width, component, present & equal(bytes, ir::bytesOf(width))).to(Scalar::Uint);
    Expr isSigned = has(kIsSigned), spare = 32 - 8 * bytes;
    Expr extended = (word << spare).as(Scalar::Int) >> spare;
    if (to != Scalar::Float)
      return select(isSigned, extended.as(Scalar::Uint), word).as(to);
    Expr whole = select(isSigned, extended.to(to), word.to(to));
    Expr largest = (0xffffffffU >> (spare + isSigned.to(Scalar::Uint))).to(to);
    // A device's division need not give exactly 1.
    Expr fraction = select(whole.apply(Op::Abs) >= largest, clamp(whole, -1, 1), whole / largest);
    Expr half = word.to(Scalar::U16).as(Scalar::Half).to(to);
    return select(has(kIsHalf), half, select(has(kIsNormalized), fraction, whole));
  }

  Code &code_;
  Value *memory_;
  Descriptor descriptor_;
  bool forRuntime_;
  Expr bits_, count_, element_, stride_, start_, row_;
};

// A draw has one range of vertices, and counts its instances from 0. So gl_BaseInstance and
// gl_DrawID are zero.
void feedVertexInput(const Entry &entry, ir::Global *input, const VertexIds &ids) {
  auto feed = [&](Expr number) { entry.code.store(input, number.as(Scalar::Int)); };
  switch (ir::vertexInputOf(*input)) {
  case ir::VertexInput::Vertex:
    return feed(ids.vertex);
  case ir::VertexInput::Instance:
    return feed(ids.instance);
  case ir::VertexInput::BaseVertex:
    return feed(ids.firstVertex);
  case ir::VertexInput::BaseInstance:
  case ir::VertexInput::Draw:
    return feed(entry.code.u32(0));
  case ir::VertexInput::Attribute:
    unsigned resource = entry.lowering.interface.placementOf(*input).resource;
    for (const ir::InterfaceLeaf &leaf : entry.leavesOf(*input)) {
      Value *attribute = AttributeFetch(entry, resource++, ids).fetch(leaf);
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
  const bool forRuntime = entry.lowering.options.drawing.forRuntime;
  auto write = [&](unsigned word, Expr value) {
    if (!forRuntime || word < kNearWord || word >= kClipWord)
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
  ir::Global *pointSize = entry.output(ir::StageOutput::PointSize);
  if (forRuntime)
    buffer.write(vertex, kPointSizeWord, pointSize ? code.load(pointSize) : code.f32(1));
}

} // namespace

void buildVertexEntry(Entry &entry) {
  Expr index = entry.code.id(Op::GlobalId, 0);
  VertexIds ids = {entry.launch(offsetof(LaunchDescriptor, firstVertex)), index,
                   entry.launch(offsetof(LaunchDescriptor, instance))};
  if (entry.lowering.options.drawing.forRuntime) { // it launches many instances at once
    Expr count = entry.launch(offsetof(LaunchDescriptor, vertexCount)), later = index / count;
    ids.vertex = index - later * count;
    ids.instance = ids.instance + later;
  }
  ids.vertex = entry.code.plus(ids.firstVertex, ids.vertex);
  for (ir::Global *input : entry.inputs)
    feedVertexInput(entry, input, ids);
  entry.code.call(entry.shader, {});
  storeVertex(entry, index);
}

} // namespace glslcl::opencl
