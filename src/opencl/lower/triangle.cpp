// Rasterisation (OpenGL 4.6, sections 13.7 and 14.6.1), one pixel at a time.
#include "opencl/lower/triangle.h"

namespace glslcl::opencl {

// Vertices snap to this fraction of a pixel, as on graphics hardware, unless they lie more than
// kGuardBand viewports away.
constexpr float kSubpixels = 256, kGuardBand = 1024;

void Triangle::forEach(const Entry &entry, Expr centre,
                       llvm::function_ref<void(Triangle &)> visit) {
  Code &code = entry.code;
  VertexBuffer buffer(entry);
  Expr vertices = min(entry.launch(offsetof(LaunchDescriptor, vertexCount)), buffer.capacity());
  Expr isList =
      equal(entry.launch(offsetof(LaunchDescriptor, topology)), unsigned(Topology::Triangles));
  Expr count = code.choose(
      isList, [&] { return vertices / 3; }, [&] { return max(vertices, 2) - 2; });
  code.countedLoop(code.u32(0), count, code.u32(1), [&](Value *index) {
    index->name = "triangle";
    Triangle triangle(entry, buffer, code(index), centre);
    visit(triangle);
  });
}

Triangle::Triangle(const Entry &entry, const VertexBuffer &buffer, Expr index, Expr centre)
    : code_(entry.code), buffer_(buffer), index_(index), area_(code_.f32(0)) {
  Expr topology = entry.launch(offsetof(LaunchDescriptor, topology));
  Expr isFan = equal(topology, unsigned(Topology::TriangleFan));
  Expr first = select(equal(topology, unsigned(Topology::Triangles)), index * 3, index);
  // Every other triangle of a strip swaps two vertices, to keep the winding.
  Expr swap = select(equal(topology, unsigned(Topology::TriangleStrip)), index & 1, 0);
  for (Expr vertex : {select(isFan, 0, first + swap), first + 1 - swap, first + 2})
    corners_.push_back(corner(entry, vertex, centre));
  for (unsigned i = 0; i < 3; ++i) {
    const Corner &a = corners_[(i + 1) % 3], &b = corners_[(i + 2) % 3];
    Expr part = edges_.emplace_back(a.dx * b.dy - a.dy * b.dx) * corners_[i].w;
    area_ = i == 0 ? part : area_ + part;
  }
}

Triangle::Corner Triangle::corner(const Entry &entry, Expr vertexIndex, Expr centre) const {
  VertexBuffer::Vertex vertex = buffer_.vertex(vertexIndex);
  Expr clip = code_.generate(
      4, [&](unsigned i) { return buffer_.read(vertex, code_.u32(kPositionWord + i)); });
  Expr clipW = code_.named("clipW", clip[3]);
  Expr snaps = max(clip[0].apply(Op::Abs), clip[1].apply(Op::Abs)) < clipW * kGuardBand;
  Expr scale = select(snaps, 1 / clipW, 1);
  Expr w = select(snaps, 1, clipW);
  auto inWindow = [&](unsigned axis) {
    Expr exact = (clip[axis] * scale + w) * (0.5 * entry.extent(axis).to(Scalar::Float));
    return select(snaps, (exact * kSubpixels).apply(Op::RoundEven) * (1 / kSubpixels), exact);
  };
  Expr x = code_.named("windowX", inWindow(0)), y = code_.named("windowY", inWindow(1));
  return {vertex, clip[2], clipW, x, y, w, scale, x - centre[0] * w, y - centre[1] * w};
}

// Products are compared, never subtracted, so that the two triangles on an edge get opposite
// answers however the device rounds or fuses. A pixel on the edge counts as lying a little to its
// right and, by far less, above it: left and bottom edges are inside.
Expr Triangle::coversPixel() const {
  Expr leftOfAll = area_ > 0, rightOfAll = area_ < 0;
  for (unsigned i = 0; i < 3; ++i) {
    const Corner &a = corners_[i], &b = corners_[(i + 1) % 3];
    Expr upwards = a.w * b.x, downwards = a.x * b.w;
    Expr isLeft = upwards > downwards, isRight = upwards < downwards;
    for (auto [p, q] : {std::pair{a.y * b.w, a.w * b.y}, {a.dx * b.dy, a.dy * b.dx}}) {
      Expr ties = equal(p, q);
      isLeft = (p > q) | (ties & isLeft);
      isRight = (p < q) | (ties & isRight);
    }
    leftOfAll = leftOfAll & isLeft;
    rightOfAll = rightOfAll & isRight;
  }
  return code_.named("covered", leftOfAll | rightOfAll);
}

void Triangle::weigh() {
  Expr scaled = code_.generate(3, [&](unsigned i) { return edges_[i] * corners_[i].scale; });
  perspective_ = scaled * (1 / (scaled[0] + scaled[1] + scaled[2]));
  linear_ = code_.generate(3, [&](unsigned i) { return edges_[i] * corners_[i].w; }) * (1 / area_);
}

// By differences, so that a value that all corners share comes out exactly.
Expr Triangle::blend(Value *weights, llvm::function_ref<Expr(const Corner &)> valueAt) const {
  Expr first = valueAt(corners_[0]), sum = first;
  for (unsigned i : {1, 2})
    sum = sum + (valueAt(corners_[i]) - first) * code_(weights)[i];
  return sum;
}

Expr Triangle::isUnclipped() const {
  Expr inside = blend(perspective_, [](const Corner &c) { return c.clipW + c.clipZ; }) >= 0;
  inside = inside & (blend(perspective_, [](const Corner &c) { return c.clipW - c.clipZ; }) >= 0);
  Expr culled = code_.u32(~0U);
  for (const Corner &corner : corners_)
    culled = culled & buffer_.read(corner.vertex, code_.u32(kCullMaskWord), Scalar::Uint);
  Expr count =
      min(buffer_.read(corners_[0].vertex, code_.u32(kClipCountWord), Scalar::Uint), kMaxDistances);
  return code_(code_.loop(
      {code_.u32(0), inside & equal(culled, 0)},
      [&](llvm::ArrayRef<Value *> state) {
        return Values{state[0] < count, state[1]};
      },
      [&](llvm::ArrayRef<Value *> state) {
        Expr word = code_(state[0]) + kClipWord;
        Expr distance =
            blend(perspective_, [&](const Corner &c) { return buffer_.read(c.vertex, word); });
        return Values{code_(state[0]) + 1, state[1] & (distance >= 0)};
      })[0]);
}

// Measured from the first corner's depth, so that a flat triangle has exactly one.
Expr Triangle::depth() const {
  Expr base = corners_[0].clipZ * corners_[0].scale, sum = code_.f32(0);
  base = select(equal(corners_[0].w, 1), base, 0);
  for (auto [corner, edge] : llvm::zip(corners_, edges_))
    sum = sum + edge * (corner.clipZ * corner.scale - base * corner.w);
  return clamp((base + sum / area_) * 0.5 + 0.5, 0, 1);
}

Expr Triangle::inverseW() const {
  return 1 / blend(perspective_, [](const Corner &c) { return c.clipW; });
}

Value *Triangle::varying(const ir::InterfaceLeaf &leaf, unsigned word) const {
  const Type *scalar = code_.types().scalar(leaf.type->scalar());
  bool isFlat = leaf.interpolation == ir::Interpolation::Flat || scalar->scalar() != Scalar::Float;
  Value *weights = leaf.interpolation == ir::Interpolation::NoPerspective ? linear_ : perspective_;
  return code_.generate(leaf.type->count(), [&](unsigned i) -> Value * {
    unsigned first = word + i * ir::bytesOf(scalar->scalar()) / 4;
    if (!isFlat)
      return blend(weights,
                   [&](const Corner &c) { return buffer_.read(c.vertex, code_.u32(first)); });
    return code_.fromWords(scalar, [&](unsigned part, Scalar as) {
      return buffer_.read(corners_.back().vertex, code_.u32(first + part), as);
    });
  });
}

} // namespace glslcl::opencl
