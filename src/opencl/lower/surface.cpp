// Computes texels' addresses as ImageDescriptor defines them, and accesses exactly the bytes of
// each texel.
#include "opencl/lower/surface.h"

#include "opencl/interface/draw.h"

namespace glslcl::opencl {

Surface::Surface(const ImageContext &context, unsigned resource)
    : context_(context), code_(context.code),
      memory_(context.lowering.memories.resources[resource]),
      descriptor_(Descriptor::ofResource(context.code, context.lowering, resource)) {
  const Resource &described = context.lowering.interface.resources[resource];
  declared_ = described.format;
  flags_ = accessFlags(described.memory);
  isOwned_ = isTiled(context.lowering.options, context.lowering.interface.stage) &&
             (described.kind == ResourceKind::Output || described.kind == ResourceKind::Depth);
}

Surface::Surface(const ImageContext &context, Value *memory, Value *descriptorWord)
    : context_(context), code_(context.code), memory_(memory),
      descriptor_(context.code, context.lowering, descriptorWord) {}

Expr Surface::formatCode() const {
  return declared_ ? code_.u32(declared_->code())
                   : descriptor_.read(offsetof(ImageDescriptor, format));
}

TexelCodec Surface::codec() const {
  return {code_, context_.type->scalar(), TexelCodec::describe(code_, formatCode())};
}

Expr Surface::isBound() const {
  if (descriptor_.known(offsetof(ImageDescriptor, levels)).value_or(0) > 0)
    return code_.truth(true);
  return notEqual(extent(0), 0);
}

Expr Surface::extent(unsigned axis, Value *level) const {
  constexpr const char *kNames[] = {"width", "height", "depth"};
  Expr full =
      code_.named(kNames[axis], descriptor_.read(offsetof(ImageDescriptor, width) + 4 * axis));
  if (!level || isZero(level) || axis >= shape().axes())
    return full;
  Expr least = min(full, 1);
  return max(full >> level, least);
}

Expr Surface::size(Value *level) const {
  Expr sizes = code_.generate(shape().sizeComponents(), [&](unsigned axis) {
    if (axis < shape().axes())
      return extent(axis, level);
    return shape().dim == ir::Dim::Cube ? extent(2) / 6 : extent(2);
  });
  return sizes.as(Scalar::Int);
}

TexelPosition Surface::positionOf(Value *coordinate, Value *sample, Value *level) const {
  Values parts = code_.elements(code_.bitcast(coordinate, Scalar::Uint));
  for (auto [part, name] : llvm::zip(parts, std::array{"x", "y", "z"}))
    code_.named(name, part);
  return {.x = parts[0],
          .y = shape().axes() > 1 ? parts[1] : nullptr,
          .z = hasZ() ? parts.back() : nullptr,
          .sample = sample ? code_.bitcast(sample, Scalar::Uint) : nullptr,
          .level = level && !isZero(level) ? code_.bitcast(level, Scalar::Uint) : nullptr};
}

Expr Surface::contains(const TexelPosition &position) const {
  Expr inside = code_.truth(true);
  for (const auto &axis : llvm::enumerate(std::array{position.x, position.y, position.z}))
    if (axis.value())
      inside = code_.both(inside, axis.value() < extent(axis.index(), position.level));
  if (position.sample)
    inside = code_.both(inside, position.sample < samples());
  if (position.level)
    inside = code_.both(inside, position.level < levels());
  return code_.named("inside", inside);
}

bool Surface::endsBelow2GiB() const {
  constexpr uint64_t kUnknown = uint64_t{1} << 31;
  auto word = [&](size_t field) -> uint64_t { return descriptor_.known(field).value_or(kUnknown); };
  auto bytes = [&](size_t field) { return word(field + 4) ? kUnknown : word(field); };
  uint64_t end = bytes(offsetof(ImageDescriptor, offset));
  if (hasZ() || shape().multisample) {
    uint64_t slices =
        std::min(word(offsetof(ImageDescriptor, depth)) *
                     (shape().multisample ? word(offsetof(ImageDescriptor, samples)) : 1),
                 kUnknown);
    end += slices * bytes(offsetof(ImageDescriptor, slicePitch));
  }
  uint64_t rows = word(offsetof(ImageDescriptor, height));
  if (!context_.type->is(Type::Image) && word(offsetof(ImageDescriptor, levels)) != 1)
    rows = std::min(2 * rows + 32, kUnknown);
  return end + rows * bytes(offsetof(ImageDescriptor, rowPitch)) < kUnknown;
}

Expr Surface::rowOf(const TexelPosition &position) const {
  bool isSmall = endsBelow2GiB();
  auto bytes = [&](llvm::StringRef name, size_t field) {
    return code_.named(name, isSmall ? descriptor_.read(field) : descriptor_.read64(field));
  };
  Expr row = bytes("start", offsetof(ImageDescriptor, offset));
  auto add = [&](Value *count, llvm::StringRef name, size_t pitch) {
    if (!count)
      return;
    count = code_.convert(count, row.type()->scalar());
    row = code_.plus(row, code_.times(count, bytes(name, pitch)));
  };

  Value *slice = position.z, *y = position.y;
  if (position.sample)
    slice = slice ? code_.plus(position.sample * extent(2), slice) : position.sample;
  if (position.level) { // firstRow()
    Expr height = extent(1);
    Expr first = 2 * (height - (height >> position.level)) + position.level;
    y = y ? first + y : first;
  }
  add(slice, "slicePitch", offsetof(ImageDescriptor, slicePitch));
  add(y, "rowPitch", offsetof(ImageDescriptor, rowPitch));
  return code_.named("row", row);
}

// Builds `access` in place for a known format, and otherwise calls one function for all formats.
Value *Surface::withCodec(llvm::StringRef verb, const Address &address, Value *texel,
                          TexelAccess access) const {
  Scalar scalar = context_.type->scalar();
  Value *format = formatCode();
  if (llvm::isa<ir::Constant>(format))
    return access(address, codec(), texel);
  return context_.helpers.call(
      code_, verb + (flags_ ? "_volatile_" : "_") + code_.types().vector(scalar, 4)->name(), "",
      Helpers::Inlining::Never,
      {{"memory", address.memory},
       {"row", code_.convert(address.row, Scalar::U64)},
       {"x", address.x},
       {"inside", address.inside},
       {"format", format},
       {"texel", texel}},
      [&](llvm::ArrayRef<Value *> params) {
        return access({params[0], params[1], params[2], params[3]},
                      {code_, scalar, TexelCodec::describe(code_, params[4])}, params[5]);
      });
}

// A texel is one byte, one pair of bytes, or up to four words.
void Surface::forEachPiece(
    const Address &address, const TexelCodec &codec,
    llvm::function_ref<void(unsigned, Scalar, Value *, Value *)> visit) const {
  Expr bytes = code_.named("bytes", codec.bytes());
  for (Scalar narrow : {Scalar::U8, Scalar::U16})
    if (Expr present = equal(bytes, ir::bytesOf(narrow)); !isZero(present))
      visit(0, narrow, address.x, code_.both(address.inside, present));
  Expr words = bytes >> 2;
  Expr first = code_.times(address.x, words);
  for (unsigned i = 0; i < 4; ++i) {
    if (Expr present = i < words; !isZero(present)) {
      Expr index = code_.plus(first, code_.u32(i));
      visit(i, Scalar::Uint, index, code_.both(address.inside, present));
    }
  }
}

// A 64-bit texel is one integer, which needs no codec. The runtime binds no other format to it.
bool Surface::isWide() const { return ir::bytesOf(context_.type->scalar()) == 8; }

Expr Surface::load(const TexelPosition &position, Value *inside) const {
  if (isWide())
    return code_.padded(code_.read(code_.types().scalar(context_.type->scalar()), memory_,
                                   rowOf(position), position.x, inside, flags_));
  auto read = [&](const Address &at, const TexelCodec &codec, Value *) {
    Values words(4, code_.u32(0));
    forEachPiece(at, codec, [&](unsigned word, Scalar scalar, Value *index, Value *predicate) {
      Value *piece =
          code_.read(code_.types().scalar(scalar), at.memory, at.row, index, predicate, flags_);
      words[word] =
          code_.either(words[word], code_.convert(code_.named("word", piece), Scalar::Uint));
    });
    return codec.decode(words);
  };
  return code_(withCodec("read", {memory_, rowOf(position), position.x, inside}, nullptr, read));
}

// Vector code on a CPU reads scattered texels one lane at a time. If two texels fit in a word, one
// unaligned read of both is faster than two reads.
bool Surface::readsPairs() const {
  const KernelOptions &options = context_.lowering.options;
  return options.optimize && options.target == Target::Cpu &&
         descriptor_.known(offsetof(ImageDescriptor, width)).value_or(0) > 1 &&
         descriptor_.known(offsetof(ImageDescriptor, format)) &&
         ir::constantInt(codec().bytes()) <= 2;
}

std::array<Expr, 2> Surface::loadPair(const TexelPosition &left) const {
  TexelCodec format = codec();
  auto bytes = uint32_t(ir::constantInt(format.bytes()).value_or(0));
  Expr row = rowOf(left);
  row = row + code_.times(left.x, code_.u32(bytes)).to(row.type()->scalar());
  const Type *type = code_.types().scalar(bytes == 1 ? Scalar::U16 : Scalar::Uint);
  Expr pair =
      code_(code_.read(type, memory_, row, code_.u32(0), code_.truth(true), ir::IsUnaligned))
          .to(Scalar::Uint);
  auto decode = [&](Expr bits) {
    return format.decode({bits, code_.u32(0), code_.u32(0), code_.u32(0)});
  };
  return {decode(pair), decode(pair >> 8 * bytes)};
}

void Surface::store(const TexelPosition &position, Value *inside, Value *texel) const {
  if (isWide()) {
    Value *row = rowOf(position);
    return code_.write(memory_, row, position.x, inside, code_.extract(texel, 0), flags_);
  }
  // A helper function for unknown formats serves other images too.
  const uint64_t flags =
      flags_ |
      (isOwned_ && (declared_ || descriptor_.known(offsetof(ImageDescriptor, format))) ? ir::IsOwned
                                                                                       : 0);
  auto write = [&](const Address &at, const TexelCodec &codec, Value *value) {
    Values words = codec.encode(value);
    forEachPiece(at, codec, [&](unsigned word, Scalar scalar, Value *index, Value *predicate) {
      code_.write(at.memory, at.row, index, predicate, code_.convert(words[word], scalar), flags);
    });
    return nullptr;
  };
  withCodec("write", {memory_, rowOf(position), position.x, inside}, texel, write);
}

Value *Surface::update(const TexelPosition &position, Value *inside, llvm::ArrayRef<Value *> data,
                       uint64_t atomicOp) const {
  Values operands{memory_, rowOf(position), position.x,
                  isWide() ? code_(inside) : code_.both(inside, equal(codec().bytes(), 4))};
  llvm::append_range(operands, data);
  return code_.insert(Op::Update, data.back()->type(), operands, atomicOp);
}

} // namespace glslcl::opencl
