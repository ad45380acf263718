// Rasterisation (OpenGL 4.6, sections 13.7 and 14.6.1), one pixel at a time.
#include "opencl/lower/triangle.h"

namespace glslcl::opencl {

void Triangle::forEach(const Entry &entry, Expr centre,
                       llvm::function_ref<void(Triangle &)> visit) {
  Code &code = entry.code;
  VertexBuffer buffer(entry);
  Expr vertices = min(entry.launch(offsetof(LaunchDescriptor, vertexCount)), buffer.capacity());
  Expr isList =
      equal(entry.launch(offsetof(LaunchDescriptor, topology)), unsigned(Topology::Triangles));
  Expr count = code.choose(
      isList, [&] { return vertices / 3; }, [&] { return max(vertices, 2) - 2; });
  centre = centre * kSubpixels;
  code.countedLoop(code.u32(0), count, code.u32(1), [&](Value *index) {
    index->name = "triangle";
    Triangle triangle(entry, buffer, code(index), centre);
    visit(triangle);
  });
}

Triangle::Triangle(const Entry &entry, const VertexBuffer &buffer, Expr index, Expr centre)
    : code_(entry.code), buffer_(buffer), index_(index), orientation_(code_.f32(0)) {
  Expr topology = entry.launch(offsetof(LaunchDescriptor, topology));
  Expr isFan = equal(topology, unsigned(Topology::TriangleFan));
  Expr first = select(equal(topology, unsigned(Topology::Triangles)), index * 3, index);
  // Every other triangle of a strip swaps two vertices, to keep the winding.
  Expr swap = select(equal(topology, unsigned(Topology::TriangleStrip)), index & 1, 0);
  for (Expr vertex : {select(isFan, 0, first + swap), first + 1 - swap, first + 2})
    corners_.push_back(corner(entry, vertex, centre));

  // The determinant of the corners. Measuring x from the first corner keeps rounding from changing
  // its sign for a small triangle.
  Expr origin = select(equal(corners_[0].w, 1), corners_[0].x, 0);
  Expr terms = code_.generate(3, [&](unsigned i) {
    const Corner &a = corners_[(i + 1) % 3], &b = corners_[(i + 2) % 3];
    return (corners_[i].x - origin * corners_[i].w) * (a.y * b.w - a.w * b.y);
  });
  orientation_ = code_.named("orientation", terms[0] + terms[1] + terms[2]);
}

Expr Triangle::read(const Corner &corner, unsigned word, Scalar scalar) const {
  return buffer_.read(corner.vertex, code_.u32(word), scalar);
}

Triangle::Corner Triangle::corner(const Entry &entry, Expr vertexIndex, Expr centre) const {
  VertexBuffer::Vertex vertex = buffer_.vertex(vertexIndex);
  Expr position = code_.generate(4, [&](unsigned i) { return buffer_.read(vertex, code_.u32(i)); });
  auto snapped = [&](unsigned axis) {
    return (position[axis] * (entry.extent(axis).to(Scalar::Float) * kSubpixels))
        .apply(Op::RoundEven);
  };
  Expr x = code_.named("x", snapped(0)), y = code_.named("y", snapped(1));
  Expr w = code_.named("w", position[2]);
  return {vertex, x, y, w, position[3], x - centre[0] * w, y - centre[1] * w};
}

// Products are compared, never subtracted, so that two triangles that share an edge get opposite
// answers however the device rounds or fuses. A pixel exactly on an edge is treated as if it lay
// slightly to the right and, by a far smaller amount, higher. That puts left and bottom edges
// inside.
Expr Triangle::coversPixel() const {
  Expr isFront = isFrontFacing();
  Expr sign = select(isFront, code_.f32(1), -1);
  Expr covered = notEqual(orientation_, 0);
  for (unsigned i = 0; i < 3; ++i) {
    const Corner &a = corners_[i], &b = corners_[(i + 1) % 3];
    auto exceeds = [](Expr p, Expr q, Expr ifEqual) { return (p > q) | (equal(p, q) & ifEqual); };
    Expr ownsEdge = equal(exceeds(a.y * b.w, a.w * b.y, a.w * b.x > a.x * b.w), isFront);
    covered = code_.both(covered, exceeds(a.dx * (sign * b.dy), (sign * a.dy) * b.dx, ownsEdge));
  }
  return code_.named("covered", covered);
}

void Triangle::weigh() {
  edges_ = code_.generate(3, [&](unsigned i) {
    const Corner &a = corners_[(i + 1) % 3], &b = corners_[(i + 2) % 3];
    return a.dx * b.dy - a.dy * b.dx;
  });
  perspective_ = code_.named("perspective", weights(&Corner::scale));
  linear_ = code_.named("linear", weights(&Corner::w));
}

Expr Triangle::total(Expr Corner::*factor) const {
  Expr sum = code_(edges_)[0] * corners_[0].*factor;
  for (unsigned i : {1, 2})
    sum = sum + code_(edges_)[i] * corners_[i].*factor;
  return sum;
}

Expr Triangle::weights(Expr Corner::*factor) const {
  Expr parts = code_(edges_) * code_.generate(3, [&](unsigned i) { return corners_[i].*factor; });
  return parts * (1 / total(factor));
}

// Interpolates differences from the first corner, so that a value that all corners share comes out
// exactly.
Expr Triangle::blend(Value *weights, llvm::function_ref<Expr(const Corner &)> valueAt) const {
  Expr first = valueAt(corners_[0]), sum = first;
  for (unsigned i : {1, 2})
    sum = sum + (valueAt(corners_[i]) - first) * code_(weights)[i];
  return sum;
}

// Only the distances that are negative at some corner need interpolating.
Expr Triangle::isUnclipped() const {
  Expr anyOutside = read(corners_[0], kOutsideWord, Scalar::Uint), allOutside = anyOutside;
  for (const Corner &corner : llvm::drop_begin(corners_)) {
    Expr outside = read(corner, kOutsideWord, Scalar::Uint);
    anyOutside = anyOutside | outside;
    allOutside = allOutside & outside;
  }
  Expr count = 32 - (anyOutside & ((1 << (kCullWord - kNearWord)) - 1)).apply(Op::Clz);
  return code_(code_.loop(
      {code_.u32(0), equal(allOutside, 0)},
      [&](llvm::ArrayRef<Value *> state) {
        return Values{state[0] < count, state[1]};
      },
      [&](llvm::ArrayRef<Value *> state) {
        Expr plane = code_(state[0]);
        Expr word = min(plane + kNearWord, kCullWord - 1);
        Expr distance =
            blend(perspective_, [&](const Corner &c) { return buffer_.read(c.vertex, word); });
        Expr isWhole = equal((anyOutside >> plane) & 1, 0);
        return Values{plane + 1, state[1] & (isWhole | (distance >= 0))};
      })[0]);
}

// Interpolates differences from the first corner's depth, so that a triangle of constant depth has
// exactly that depth at every pixel.
Expr Triangle::depth() const {
  Expr z = code_.generate(3, [&](unsigned i) { return read(corners_[i], kDepthWord); });
  Expr base = select(equal(corners_[0].w, 1), z[0], 0), sum = code_.f32(0);
  for (unsigned i = 0; i < 3; ++i)
    sum = sum + code_(edges_)[i] * (z[i] - base * corners_[i].w);
  return clamp(base + sum / total(&Corner::w), 0, 1);
}

Expr Triangle::inverseW() const {
  return 1 / blend(perspective_, [](const Corner &c) { return c.w / c.scale; });
}

Value *Triangle::varying(const ir::InterfaceLeaf &leaf, unsigned word) const {
  const Type *scalar = code_.types().scalar(leaf.type->scalar());
  Value *weights = leaf.interpolation == ir::Interpolation::NoPerspective ? linear_ : perspective_;
  return code_.generate(leaf.type->count(), [&](unsigned i) -> Value * {
    unsigned first = word + i * ir::bytesOf(scalar->scalar()) / 4;
    if (!isFlat(leaf))
      return blend(weights, [&](const Corner &c) { return read(c, first); });
    return code_.fromWords(
        scalar, [&](unsigned part, Scalar as) { return read(corners_.back(), first + part, as); });
  });
}

} // namespace glslcl::opencl
