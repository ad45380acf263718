#include "opencl/lower/tiles.h"

#include <bit>

namespace glslcl::opencl {
namespace {

std::array<unsigned, 2> blockOf(const KernelOptions &options, bool needsQuads) {
  const unsigned side = tileSideOf(options.target), least = needsQuads ? 2 : 1;
  if (options.target != Target::Cpu)
    return {side, side};
  if (!options.optimize)
    return {least, least};
  // A longer vector would lie mostly outside a small triangle.
  const std::array wanted =
      options.lanes[0] ? options.lanes : std::array{std::clamp(options.vectorWidth, 4U, 8U), 1U};
  return {std::bit_floor(std::clamp(wanted[0], least, 16U)),
          std::bit_floor(std::clamp(wanted[1], least, 16U))};
}

// Negative if any component is.
Expr signsOf(Expr vector) {
  Expr signs = vector[0];
  for (unsigned i = 1; i < vector.type()->count(); ++i)
    signs = signs | vector[i];
  return signs;
}

} // namespace

TileWalk::TileWalk(const Entry &entry, const DrawStateCode &state)
    : entry_(entry), code_(entry.code),
      memory_(entry.lowering.memories.resources
                  [findResource(entry.lowering.interface, ResourceKind::Vertices).value_or(0)]),
      side_(tileSideOf(entry.lowering.options.target)),
      block_(blockOf(entry.lowering.options, entry.flags.isHelper)),
      tile_(code_.generate(2, [&](unsigned axis) { return code_.id(Op::GroupId, axis); })),
      place_(code_.generate(2,
                            [&](unsigned axis) {
                              return block_[axis] == 1
                                         ? code_.i32(0)
                                         : code_.id(Op::LocalId, axis).as(Scalar::Int);
                            })),
      low_((tile_ * side_).as(Scalar::Int)), high_(low_ + (side_ - 1)), index_(code_.u32(0)),
      distance_(code_.f32(0)) {
  entry.lowering.module.shader.localSize = {block_[0], block_[1], 1};
  if (state.isUsed()) {
    low_ = max(low_, state.corner(0));
    high_ = min(high_, state.corner(1));
  }
}

Expr TileWalk::list(size_t field) const {
  return Descriptor(code_, entry_.lowering, code_.u32(entry_.lowering.interface.draw / 4))
      .read(offsetof(DrawDescriptor, lists) + field);
}

// The runtime has checked every index in the lists, so these reads need no bounds.
Expr TileWalk::read(Code &code, Value *word, Scalar scalar) const {
  return code(code.read(code.types().scalar(scalar), memory_, code.u32(0), word, code.truth(true)));
}

Expr TileWalk::field(Code &code, size_t byte, Scalar scalar, unsigned count) const {
  Expr first = code(index_) * kPrimitiveWords;
  return code.generate(count,
                       [&](unsigned i) { return read(code, first + (byte / 4 + i), scalar); });
}

Expr TileWalk::vertexWord(unsigned corner, Value *word, Scalar scalar) const {
  Expr first = field(outside(), offsetof(Primitive, vertices) + size_t{4} * corner, Scalar::Uint);
  return read(outside(), first + word, scalar);
}

void TileWalk::forEachBit(Expr word, llvm::function_ref<void(Expr)> visit) {
  code_.loop(
      {word}, [&](llvm::ArrayRef<Value *> rest) { return Values{notEqual(code_(rest[0]), 0)}; },
      [&](llvm::ArrayRef<Value *> rest) {
        Expr bit = code_(rest[0]).apply(Op::Clz);
        visit(bit);
        return Values{code_(rest[0]) & (0x7fffffffU >> bit)};
      });
}

void TileWalk::forEachFragment(Shade shade) {
  Expr columns = list(offsetof(TileLists, columns)), lines = list(offsetof(TileLists, lines));
  Expr count = list(offsetof(TileLists, summaryCount));
  Expr summaries = list(offsetof(TileLists, summaries)) + (tile_[1] * columns + tile_[0]) * count;
  Expr column = list(offsetof(TileLists, masks)) + tile_[0];
  Expr row = list(offsetof(TileLists, masks)) + columns + tile_[1];
  code_.countedLoop(code_.u32(0), count, code_.u32(1), [&](Value *summary) {
    forEachBit(read(code_, summaries + summary, Scalar::Uint), [&](Expr bit) {
      Expr mask = code_(summary) * 32 + bit;
      Expr inColumn = read(code_, column + mask * lines, Scalar::Uint);
      forEachBit(inColumn & read(code_, row + mask * lines, Scalar::Uint), [&](Expr member) {
        index_ =
            code_.named("primitive", list(offsetof(TileLists, primitives)) + mask * 32 + member);
        block_[0] == side_ ? visitPixel(shade) : visitBlocks(shade);
      });
    });
  });
}

// The edge functions, limited to a range within which a tile's other pixels cannot overflow.
Expr TileWalk::edgesAt(Expr pixel) const {
  Expr distance = pixel - field(code_, offsetof(Primitive, box), Scalar::Int, 2);
  Expr alongX = field(code_, offsetof(Primitive, edgeAlongX), Scalar::Int, 3);
  Expr alongY = field(code_, offsetof(Primitive, edgeAlongY), Scalar::Int, 3);
  auto sum = [&](size_t base, Scalar scalar) {
    return field(code_, base, scalar, 3) + alongX.to(scalar) * distance[0].to(scalar) +
           alongY.to(scalar) * distance[1].to(scalar);
  };
  Expr exact = sum(offsetof(Primitive, edge), Scalar::Int);
  return code_(code_.ifValue(
      equal(field(code_, offsetof(Primitive, flags), Scalar::Uint) & kIsWide, 0),
      [&] { return exact; },
      [&] {
        Expr rough = sum(offsetof(Primitive, roughEdge), Scalar::Float);
        return select(rough.apply(Op::Abs) < 0x1p30F, exact,
                      clamp(rough, -0x1p30F, 0x1p30F).to(Scalar::Int));
      }));
}

void TileWalk::visitPixel(Shade shade) {
  Expr pixel = (tile_ * side_).as(Scalar::Int) + place_;
  Expr box = field(code_, offsetof(Primitive, box), Scalar::Int, 4);
  Expr margin = signsOf((pixel - box.swizzle({0, 1})) | (box.swizzle({2, 3}) - pixel)) |
                signsOf((pixel - low_) | (high_ - pixel));
  code_.ifThen(entry_.mustRun(margin >= 0),
               [&] { shadeIfCovered(pixel, margin, edgesAt(pixel), shade); });
}

void TileWalk::visitBlocks(Shade shade) {
  Expr box = field(code_, offsetof(Primitive, box), Scalar::Int, 4);
  Expr low = max(box.swizzle({0, 1}), low_), high = min(box.swizzle({2, 3}), high_);
  Expr start = code_.generate(2, [&](unsigned axis) { return low[axis] & -int(block_[axis]); });
  const std::array along = {field(code_, offsetof(Primitive, edgeAlongX), Scalar::Int, 3),
                            field(code_, offsetof(Primitive, edgeAlongY), Scalar::Int, 3)};
  Expr edges = edgesAt(start), size = high - start;
  Expr greatest = edges + max(along[0], 0) * size[0] + max(along[1], 0) * size[1];

  // Calls `inner` with the block's coordinate on this axis, and with the edge functions.
  auto step = [&](unsigned axis, Expr first, llvm::function_ref<void(Expr, Expr)> inner) {
    Expr change = along[axis] * block_[axis];
    code_.loop(
        {start[axis], first},
        [&](llvm::ArrayRef<Value *> state) { return Values{code_(state[0]) <= high[axis]}; },
        [&](llvm::ArrayRef<Value *> state) {
          if (!outsideLoops_)
            outsideLoops_.emplace(code_.module, *code_.block().owner());
          inner(code_(state[0]), code_(state[1]));
          return Values{code_(state[0]) + block_[axis], state[1] + change};
        });
  };
  code_.ifThen(signsOf(greatest) >= 0, [&] {
    step(1, edges + along[0] * place_[0] + along[1] * place_[1], [&](Expr y, Expr rowEdges) {
      step(0, rowEdges, [&](Expr x, Expr ownEdges) {
        Expr pixel = code_(code_.vector({x, y})) + place_;
        Expr margin = (pixel - low) | (high - pixel);
        shadeIfCovered(pixel, block_[1] == 1 ? margin[0] : signsOf(margin), ownEdges, shade);
      });
    });
  });
  outsideLoops_.reset();
}

void TileWalk::shadeIfCovered(Expr pixel, Expr margin, Expr edges, Shade shade) {
  Expr covered = code_.named("covered", (margin | signsOf(edges)) >= 0);
  code_.ifThen(entry_.mustRun(covered), [&] {
    distance_ =
        (pixel - field(outside(), offsetof(Primitive, box), Scalar::Int, 2)).to(Scalar::Float);
    Expr unclipped = isUnclipped();
    shade(pixel, entry_.flags.isHelper ? covered & unclipped : unclipped);
  });
}

// Only the distances that are negative at some vertex need testing.
Expr TileWalk::isUnclipped() const {
  constexpr unsigned kFirstClip = kClipWord - kNearWord, kEnd = kCullWord - kNearWord;
  Expr crossed =
      code_(field(outside(), offsetof(Primitive, flags), Scalar::Uint) & ((1 << kEnd) - 1));
  auto isWhole = [&](auto plane) { return equal((crossed >> plane) & 1, 0); };
  auto test = [&]() -> Value * {
    Expr z = at(offsetof(Primitive, depth));
    Expr inside = (isWhole(0) | (z >= 0)) & (isWhole(1) | (z <= 1));
    if (!entry_.lowering.options.drawing.hasDistances)
      return inside;
    Expr second = weight(0), third = weight(1);
    Expr vertices = code_(field(outside(), offsetof(Primitive, vertices), Scalar::Uint, 3));
    return code_.loop(
        {code_.u32(kFirstClip), inside},
        [&](llvm::ArrayRef<Value *> state) {
          return Values{notEqual(crossed >> state[0], 0), state[1]};
        },
        [&](llvm::ArrayRef<Value *> state) {
          Expr plane = code_(state[0]);
          Expr d = code_.generate(3, [&](unsigned i) {
            return read(code_, vertices[i] + plane + kNearWord, Scalar::Float);
          });
          Expr distance = d[0] + (d[1] - d[0]) * second + (d[2] - d[0]) * third;
          return Values{plane + 1, state[1] & (isWhole(plane) | (distance >= 0))};
        })[0];
  };
  return code_(code_.ifValue(
      equal(crossed, 0), [&] { return code_.truth(true); }, test));
}

// It is fused by hand, so that every kernel gets the same depth for the same primitive.
Expr TileWalk::at(size_t plane) const {
  Expr terms = field(outside(), plane, Scalar::Float, 3);
  return distance_[0].apply(Op::Fma, terms[0], distance_[1].apply(Op::Fma, terms[1], terms[2]));
}

Expr TileWalk::weight(unsigned index) const {
  Expr scaled = at(index ? offsetof(Primitive, third) : offsetof(Primitive, second));
  return scaled * (1 / inverseW());
}

Expr TileWalk::linearWeight(unsigned index) const {
  Expr w =
      vertexWord(index + 1, code_.u32(kClipWWord)) / vertexWord(index + 1, code_.u32(kScaleWord));
  return at(index ? offsetof(Primitive, third) : offsetof(Primitive, second)) * w;
}

Expr TileWalk::isFrontFacing() const {
  return code_(notEqual(field(outside(), offsetof(Primitive, flags), Scalar::Uint) & kIsFront, 0));
}

Expr TileWalk::primitiveId() const {
  Expr inPart = index_ - list(offsetof(TileLists, primitives));
  return (inPart + list(offsetof(TileLists, firstPrimitive))) %
         list(offsetof(TileLists, primitivesPerInstance));
}

// Interpolates differences from the first vertex, so that a value that all share comes out exactly.
Value *TileWalk::varying(const ir::InterfaceLeaf &leaf, unsigned word) const {
  const Type *scalar = code_.types().scalar(leaf.type->scalar());
  if (isFlat(leaf))
    return code_.generate(leaf.type->count(), [&](unsigned i) {
      return code_.fromWords(scalar, [&](unsigned part, Scalar as) {
        return vertexWord(2, code_.u32(word + i * ir::bytesOf(scalar->scalar()) / 4 + part), as);
      });
    });
  auto valueAt = [&](unsigned corner) {
    return outside().generate(leaf.type->count(),
                              [&](unsigned i) { return vertexWord(corner, code_.u32(word + i)); });
  };
  Expr first = valueAt(0), sum = code_(first);
  for (unsigned i = 0; i < 2; ++i) {
    Expr difference = valueAt(i + 1) - first;
    const bool isLinear = leaf.interpolation == ir::Interpolation::NoPerspective;
    sum = sum + (isLinear ? linearWeight(i) : weight(i)) * difference;
  }
  return sum;
}

} // namespace glslcl::opencl
