// The types of GLSL and of the IR. They are interned: compare them by address.
#pragma once

#include "glsl/ir/format.h"
#include "glsl/ir/pair_map.h"
#include "glsl/ir/scalar.h"

#include <llvm/ADT/ArrayRef.h>

#include <llvm/ADT/StringRef.h>

#include <deque>
#include <string>
#include <vector>

namespace glslcl::ir {

enum class Dim : uint8_t { D1, D2, D3, Rect, Cube, Buffer };

struct ImageShape {
  Dim dim = Dim::D2;
  bool arrayed = false;
  bool multisample = false;
  bool shadow = false;

  unsigned axes() const;              // of one layer or face: 1, 2 or 3
  unsigned texelCoordinates() const;  // imageLoad and texelFetch; a cube array folds into 3
  unsigned sampleCoordinates() const; // texture(), with the layer but no depth reference
  unsigned sizeComponents() const;    // imageSize and textureSize
  bool hasLevels() const;
  bool operator==(const ImageShape &) const = default;
};
llvm::ArrayRef<ImageShape> imageShapes(); // the 11 without `shadow`

enum MemoryQualifier : uint8_t {
  Coherent = 1,
  Volatile = 2,
  Restrict = 4,
  ReadOnly = 8,
  WriteOnly = 16,
};
enum class Interpolation : uint8_t { Default, Smooth, Flat, NoPerspective };
enum class MatrixOrder : uint8_t { Default, ColumnMajor, RowMajor };
enum class Packing : uint8_t { Std140, Std430, Scalar }; // `shared` and `packed` blocks use std140

// The qualifiers that outlive sema, on a global or a field. A number is -1 where none was given.
struct Decorations {
  int location = -1, component = -1, index = -1;
  int binding = -1, set = -1;
  int offset = -1, align = -1;
  const Format *format = nullptr;
  uint8_t memory = 0; // MemoryQualifier bits
  Interpolation interpolation = Interpolation::Default;
  MatrixOrder order = MatrixOrder::Default;
  int stream = -1;
  bool patch = false;
  bool operator==(const Decorations &) const = default;
};

class Type;
struct Field {
  std::string name;
  const Type *type;
  Decorations decorations;
};

class Type {
public:
  enum Kind : uint8_t {
    Void,
    Error, // sema's answer to a mistake that it has already reported
    ScalarKind,
    Vector,
    Matrix,
    Array,
    Struct,
    Pointer,      // its root variable says where it points; ptr<void> is raw device memory
    Image,        // image2D
    Sampler,      // sampler2D
    Texture,      // Vulkan's texture2D
    SamplerState, // Vulkan's sampler and samplerShadow
    AtomicCounter,
  };

  Kind kind() const { return kind_; }
  bool is(Kind kind) const { return kind_ == kind; }
  bool isScalar() const { return kind_ == ScalarKind; }
  bool isVector() const { return kind_ == Vector; }
  bool isScalarOrVector() const { return isScalar() || isVector(); }
  bool isBasic() const { return isScalarOrVector() || kind_ == Matrix; }
  bool isComposite() const { return kind_ >= Vector && kind_ <= Struct; }
  bool isOpaque() const { return kind_ >= Image; }
  bool isUnsizedArray() const { return kind_ == Array && count_ == 0; }
  bool containsOpaque() const { return containsOpaque_; }

  // The component of a basic type, or the texel kind of an image, sampler or texture.
  Scalar scalar() const { return scalar_; }
  bool isBool() const { return isBasic() && scalar_ == Scalar::Bool; }
  bool isFloating() const { return isBasic() && kindOf(scalar_) == NumberKind::Real; }
  bool isInteger() const { return isBasic() && !isBool() && !isFloating(); }
  bool isSigned() const { return isBasic() && kindOf(scalar_) == NumberKind::Signed; }

  // Components, columns, elements or fields; 1 for a scalar, 0 for an unsized array.
  unsigned count() const { return count_; }
  unsigned rows() const { return kind_ == Matrix ? element_->count_ : count_; }
  // A component, column, element, field or pointee.
  const Type *element(unsigned index = 0) const {
    return kind_ == Struct ? fields_[index].type : element_;
  }
  const Type *withoutArrays() const;
  llvm::ArrayRef<Field> fields() const { return fields_; }
  const ImageShape &shape() const { return shape_; }
  // Scalars and opaque handles inside, with an unsized array counted once. Saturates.
  uint64_t leafCount() const { return leafCount_; }
  // As GLSL spells it. Wide and narrow types follow its extensions: vec16, u8vec4, uint64_t.
  const std::string &name() const;

private:
  friend class Types;
  Kind kind_ = Void;
  Scalar scalar_ = Scalar::Float;
  bool containsOpaque_ = false;
  ImageShape shape_;
  unsigned count_ = 1;
  uint64_t leafCount_ = 1;
  const Type *element_ = nullptr;
  std::vector<Field> fields_;
  mutable std::string name_; // spelt on first use, which most types never get
};

class Types {
public:
  const Type *voidType() { return void_ ? void_ : void_ = intern(Type::Void); }
  const Type *error() { return intern(Type::Error); }
  const Type *scalar(Scalar scalar) { return vector(scalar, 1); }
  const Type *boolean() { return scalar(Scalar::Bool); }
  const Type *i32() { return scalar(Scalar::Int); }
  const Type *u32() { return scalar(Scalar::Uint); }
  const Type *f32() { return scalar(Scalar::Float); }
  // A count of 1 gives the scalar.
  const Type *vector(Scalar scalar, unsigned count) {
    const Type *&slot = vectors_[static_cast<unsigned>(scalar)].at(count);
    return slot ? slot : slot = newVector(scalar, count);
  }
  // Returns false only if nothing in the module can have this scalar, so that a pass can skip its
  // walk.
  bool mayUse(Scalar scalar) const { return vectors_[static_cast<unsigned>(scalar)][1] != nullptr; }
  const Type *matrix(Scalar scalar, unsigned columns, unsigned rows);
  const Type *withScalar(const Type *basic, Scalar scalar);
  const Type *array(const Type *element, unsigned count); // a count of 0 is unsized
  const Type *pointer(const Type *pointee);
  const Type *opaque(Type::Kind kind, Scalar scalar = Scalar::Float, ImageShape shape = {});
  // Every call makes a distinct type; two may share a name.
  const Type *structure(std::string name, std::vector<Field> fields);
  // The void, basic or opaque type with this name() (or matNxN), or null.
  const Type *named(llvm::StringRef name);

private:
  const Type *newVector(Scalar scalar, unsigned count);
  const Type *intern(Type::Kind kind, Scalar scalar = Scalar::Float, unsigned count = 1,
                     const Type *element = nullptr, ImageShape shape = {});

  std::deque<Type> storage_;
  std::array<std::array<const Type *, 17>, kScalarCount> vectors_{}; // by scalar and count
  const Type *void_ = nullptr;
  PairMap<const Type *> interned_{90};
};

} // namespace glslcl::ir
