#include "glsl/ir/type.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/MathExtras.h>

namespace glslcl::ir {
namespace {

constexpr ImageShape kShapes[] = {
    {Dim::D1},
    {Dim::D2},
    {Dim::D3},
    {Dim::Rect},
    {Dim::Cube},
    {Dim::Buffer},
    {Dim::D1, true},
    {Dim::D2, true},
    {Dim::Cube, true},
    {Dim::D2, false, true},
    {Dim::D2, true, true},
};

llvm::SmallString<16> spell(const ImageShape &shape) {
  static constexpr llvm::StringLiteral kDims[] = {"1D", "2D", "3D", "2DRect", "Cube", "Buffer"};
  llvm::SmallString<16> text(kDims[static_cast<unsigned>(shape.dim)]);
  if (shape.multisample)
    text += "MS";
  if (shape.arrayed)
    text += "Array";
  return text;
}

llvm::StringRef stemOf(Type::Kind kind) {
  if (kind == Type::Image)
    return "image";
  return kind == Type::Texture ? "texture" : "sampler";
}

std::string spell(const Type &type) {
  auto join = [](std::initializer_list<llvm::StringRef> parts) {
    return std::string(llvm::SmallString<32>(parts));
  };
  llvm::StringRef prefix = info(type.scalar()).prefix;
  llvm::StringRef shadow = type.shape().shadow ? "Shadow" : "";
  auto count = [&] { return type.count() ? std::to_string(type.count()) : ""; };
  switch (type.kind()) {
  case Type::Void:
    return "void";
  case Type::Error:
    return "<error>";
  case Type::ScalarKind:
    return std::string(info(type.scalar()).name);
  case Type::Vector:
    return join({prefix, "vec", count()});
  case Type::Matrix:
    return join({prefix, "mat", count(),
                 type.rows() == type.count() ? "" : "x" + std::to_string(type.rows())});
  case Type::Array: // the outermost size is written first
    return std::string(type.element()->name())
        .insert(type.withoutArrays()->name().size(), "[" + count() + "]");
  case Type::Pointer:
    return join({"ptr<", type.element()->name(), ">"});
  case Type::SamplerState:
    return join({"sampler", shadow});
  case Type::AtomicCounter:
    return "atomic_uint";
  default:
    return join({prefix, stemOf(type.kind()), spell(type.shape()), shadow});
  }
}

const Type *parseMatrix(Types &types, Scalar scalar, llvm::StringRef size) {
  auto inRange = [](char digit) { return digit >= '2' && digit <= '4'; };
  bool wellFormed = size.size() == 1 || (size.size() == 3 && size[1] == 'x');
  if (!wellFormed || !inRange(size.front()) || !inRange(size.back()) ||
      !types.scalar(scalar)->isFloating())
    return nullptr;
  return types.matrix(scalar, size.front() - '0', size.back() - '0');
}

const Type *parseOpaque(Types &types, Type::Kind kind, Scalar scalar, llvm::StringRef rest) {
  bool isWideImage = kind == Type::Image && (scalar == Scalar::I64 || scalar == Scalar::U64);
  if (scalar != Scalar::Float && scalar != Scalar::Int && scalar != Scalar::Uint && !isWideImage)
    return nullptr;
  bool shadow = kind == Type::Sampler && scalar == Scalar::Float && rest.consume_back("Shadow");
  for (ImageShape shape : kShapes) {
    if (rest != spell(shape))
      continue;
    if (shadow && (shape.multisample || shape.dim == Dim::D3 || shape.dim == Dim::Buffer))
      return nullptr;
    shape.shadow = shadow;
    return types.opaque(kind, scalar, shape);
  }
  return nullptr;
}

// What follows a scalar's prefix: "vec3", "mat2x4", "image2D".
const Type *parseStem(Types &types, Scalar scalar, llvm::StringRef rest) {
  if (rest.consume_front("vec")) {
    for (unsigned count : {2, 3, 4, 8, 16})
      if (rest == std::to_string(count))
        return types.vector(scalar, count);
    return nullptr;
  }
  if (rest.consume_front("mat"))
    return parseMatrix(types, scalar, rest);
  for (Type::Kind kind : {Type::Image, Type::Sampler, Type::Texture})
    if (rest.consume_front(stemOf(kind)))
      return parseOpaque(types, kind, scalar, rest);
  return nullptr;
}

} // namespace

unsigned ImageShape::axes() const {
  if (dim == Dim::D1 || dim == Dim::Buffer)
    return 1;
  return dim == Dim::D3 ? 3 : 2;
}

unsigned ImageShape::texelCoordinates() const { return dim == Dim::Cube ? 3 : sizeComponents(); }

unsigned ImageShape::sampleCoordinates() const { return sizeComponents() + (dim == Dim::Cube); }

unsigned ImageShape::sizeComponents() const { return axes() + arrayed; }

bool ImageShape::hasLevels() const {
  return !multisample && dim != Dim::Rect && dim != Dim::Buffer;
}

llvm::ArrayRef<ImageShape> imageShapes() { return kShapes; }

const std::string &Type::name() const {
  if (name_.empty() && !is(Struct))
    name_ = spell(*this);
  return name_;
}

const Type *Type::withoutArrays() const {
  const Type *type = this;
  while (type->is(Array))
    type = type->element();
  return type;
}

const Type *Types::intern(Type::Kind kind, Scalar scalar, unsigned count, const Type *element,
                          ImageShape shape) {
  unsigned key = kind << 16 | static_cast<unsigned>(scalar) << 8 |
                 static_cast<unsigned>(shape.dim) << 3 | shape.arrayed << 2 |
                 shape.multisample << 1 | shape.shadow;
  const Type *&slot = interned_[{element, uint64_t{count} << 32 | key}];
  if (slot)
    return slot;
  Type &type = storage_.emplace_back();
  type.kind_ = kind;
  type.scalar_ = scalar;
  type.count_ = count;
  type.element_ = element;
  type.shape_ = shape;
  type.containsOpaque_ = type.isOpaque() || (kind == Type::Array && element->containsOpaque());
  if (type.isComposite())
    type.leafCount_ = llvm::SaturatingMultiply<uint64_t>(element->leafCount(), std::max(count, 1U));
  return slot = &type;
}

const Type *Types::newVector(Scalar scalar, unsigned count) {
  return count == 1 ? intern(Type::ScalarKind, scalar)
                    : intern(Type::Vector, scalar, count, vector(scalar, 1));
}

const Type *Types::matrix(Scalar scalar, unsigned columns, unsigned rows) {
  return intern(Type::Matrix, scalar, columns, vector(scalar, rows));
}

const Type *Types::withScalar(const Type *basic, Scalar scalar) {
  return basic->is(Type::Matrix) ? matrix(scalar, basic->count(), basic->rows())
                                 : vector(scalar, basic->count());
}

const Type *Types::array(const Type *element, unsigned count) {
  return intern(Type::Array, Scalar::Float, count, element);
}

const Type *Types::pointer(const Type *pointee) {
  return intern(Type::Pointer, Scalar::Float, 1, pointee);
}

const Type *Types::opaque(Type::Kind kind, Scalar scalar, ImageShape shape) {
  return intern(kind, kind == Type::AtomicCounter ? Scalar::Float : scalar, 1, nullptr, shape);
}

const Type *Types::structure(std::string name, std::vector<Field> fields) {
  Type &type = storage_.emplace_back();
  type.kind_ = Type::Struct;
  type.count_ = fields.size();
  type.leafCount_ = 0;
  for (const Field &field : fields) {
    type.containsOpaque_ |= field.type->containsOpaque();
    type.leafCount_ = llvm::SaturatingAdd(type.leafCount_, field.type->leafCount());
  }
  type.fields_ = std::move(fields);
  type.name_ = std::move(name);
  return &type;
}

const Type *Types::named(llvm::StringRef name) {
  if (name == "void")
    return voidType();
  if (name == "atomic_uint")
    return opaque(Type::AtomicCounter);
  if (name == "sampler" || name == "samplerShadow")
    return opaque(Type::SamplerState, Scalar::Float, {.shadow = name != "sampler"});
  for (const ScalarInfo &row : kScalars) {
    if (std::string_view(name) == row.name)
      return scalar(row.id);
    if (llvm::StringRef rest = name; rest.consume_front(row.prefix))
      if (const Type *type = parseStem(*this, row.id, rest))
        return type;
  }
  return nullptr;
}

} // namespace glslcl::ir
