// Checks an operation by taking its operands in order, each with the type that it must have.
#include "glsl/ir/text/typing.h"

#include "glsl/ir/text/vocabulary.h"

#include <llvm/ADT/Twine.h>

#include <stdexcept>

namespace glslcl::ir {
namespace {

struct TypeFault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void need(bool holds, const llvm::Twine &what) {
  if (!holds)
    throw TypeFault(("needs " + what).str());
}

bool isVectorOf(const Type *type, Scalar scalar, unsigned count) {
  return type->isScalarOrVector() && type->scalar() == scalar && type->count() == count;
}

void needVectorOf(const Type *type, Scalar scalar, unsigned count, const char *role) {
  if (!isVectorOf(type, scalar, count))
    need(false, "'" + Types().vector(scalar, count)->name() + "' as its " + role + ", not '" +
                    type->name() + "'");
}

void needType(const Type *type, const Type *wanted, const char *role) {
  need(type == wanted,
       "'" + llvm::Twine(wanted->name()) + "' as its " + role + ", not '" + type->name() + "'");
}

bool isNumbers(const Type *type) { return type->isScalarOrVector() && !type->isBool(); }
bool isIndexType(const Type *type) {
  return isVectorOf(type, Scalar::Int, 1) || isVectorOf(type, Scalar::Uint, 1);
}

class Typing {
public:
  Typing(Op op, const Type *result, llvm::ArrayRef<Value *> operands, uint64_t attr)
      : op_(op), result_(result), operands_(operands), attr_(attr) {}

  void check() {
    const OpInfo &row = info(op_);
    need(operands_.size() >= row.minOperands, "more operands");
    need(operands_.size() <= row.maxOperands, "fewer operands");
    if (row.attr != AttrKind::Index && row.attr != AttrKind::Swizzle)
      need(vocabulary::wordsFor(op_).covers(attr_), "a valid attribute");
    if (row.rule == Rule::Conversion)
      conversion();
    else if (isElementwise(op_))
      elementwise(row.rule);
    else if (!composite() && !variable() && !image() && !texture() && !rawMemory() &&
             !invocation() && !subgroup())
      control();
    need(operands_.empty(), "fewer operands");
  }

private:
  Value *nextValue() {
    need(!operands_.empty(), "more operands");
    Value *value = operands_.front();
    operands_ = operands_.drop_front();
    need(!isa<Function>(value), "a value, not a function");
    return value;
  }
  const Type *next() { return nextValue()->type(); }
  void takes(const Type *type, const char *role) { needType(next(), type, role); }
  void takes(Scalar scalar, unsigned count, const char *role) {
    needVectorOf(next(), scalar, count, role);
  }
  void gives(const Type *type) { needType(result_, type, "result"); }
  void gives(Scalar scalar, unsigned count) { needVectorOf(result_, scalar, count, "result"); }
  void givesNothing() { need(result_->is(Type::Void), "no result"); }
  const Type *takesPointer() {
    const Type *type = next();
    need(type->is(Type::Pointer), "a pointer");
    return type->element();
  }
  const Type *takesHandle(std::initializer_list<Type::Kind> kinds, const char *what) {
    const Type *type = next();
    need(llvm::is_contained(kinds, type->kind()), what);
    return type;
  }

  // [compare], data -> the value before.
  void atomically(Scalar scalar) {
    auto kind = static_cast<AtomicOp>(attr_);
    bool isBitwise = kind == AtomicOp::And || kind == AtomicOp::Or || kind == AtomicOp::Xor;
    gives(scalar, 1);
    need(result_->isInteger() || (result_->isFloating() && !isBitwise), "integers");
    need(bytesOf(scalar) >= 4, "32 or 64 bits");
    if (kind == AtomicOp::CompSwap)
      takes(scalar, 1, "comparand");
    takes(scalar, 1, "data");
  }

  void elementwise(Rule rule) {
    const Type *type = next();
    need(type->isScalarOrVector(), "scalars or vectors");
    while (!operands_.empty())
      takes(type, "other operand");
    if (rule == Rule::Numeric || op_ == Op::Lt || op_ == Op::Le)
      need(!type->isBool(), "numbers");
    need(rule != Rule::Integer || type->isInteger(), "integers");
    need(!kDotOps.has(op_) || bytesOf(type->scalar()) == 4, "32-bit integers");
    need(rule != Rule::Bitwise || !type->isFloating(), "integers or bools");
    need(rule != Rule::Floating || type->isFloating(), "floating-point numbers");
    if (rule == Rule::Compare)
      gives(Scalar::Bool, type->count());
    else
      gives(type);
  }

  void conversion() {
    const Type *from = next();
    need(from->isScalarOrVector() && result_->isScalarOrVector() &&
             from->count() == result_->count(),
         "an operand and a result with as many components");
    if (op_ == Op::RoundToInt)
      need(from->scalar() == Scalar::Float && result_->isInteger(), "floats, and gives integers");
    if (op_ == Op::HalfToFloat || op_ == Op::FloatToHalf) {
      bool widens = op_ == Op::HalfToFloat;
      needVectorOf(from, widens ? Scalar::Uint : Scalar::Float, from->count(), "operand");
      gives(widens ? Scalar::Float : Scalar::Uint, from->count());
    }
  }

  void bitcast() {
    const Type *from = next();
    if (from->isOpaque())
      return gives(Scalar::Uint, 1);
    if (result_->isOpaque())
      return needVectorOf(from, Scalar::Uint, 1, "operand");
    auto size = [](const Type *type) { return type->count() * bytesOf(type->scalar()); };
    need(isNumbers(from) && isNumbers(result_) && size(from) == size(result_),
         "numbers of the result's size");
  }

  void swizzle() {
    const Type *from = next();
    need(from->isVector() && result_->isVector() && from->scalar() == result_->scalar(),
         "a vector, and gives a vector of the same scalars");
    uint64_t components = attr_;
    for (unsigned i = 0; i < result_->count(); ++i, components >>= 4)
      need((components & 15) < from->count(), "components that its operand has");
    need(components == 0, "as many components as its result has");
  }

  // Each of the next seven checks one family of operations, and says whether this one is in it.
  bool composite() {
    if (op_ == Op::Bitcast) {
      bitcast();
    } else if (op_ == Op::Swizzle) {
      swizzle();
    } else if (op_ == Op::Select) {
      bool perComponent = operands_[0]->type()->isVector() && result_->isVector();
      need(!result_->is(Type::Pointer), "values, not pointers");
      takes(Scalar::Bool, perComponent ? result_->count() : 1, "condition");
      takes(result_, "first arm");
      takes(result_, "second arm");
    } else if (op_ == Op::Any || op_ == Op::All) {
      const Type *mask = next();
      need(mask->isVector() && mask->isBool(), "a vector of bools");
      gives(Scalar::Bool, 1);
    } else if (op_ == Op::Construct) {
      need(result_->isComposite(), "a composite result");
      for (unsigned i = 0; i < result_->count(); ++i)
        takes(result_->element(i), "element");
    } else if (op_ == Op::Extract) {
      const Type *from = next();
      need(from->isComposite() && attr_ < from->count(), "a composite with that element");
      gives(from->element(attr_));
    } else {
      return false;
    }
    return true;
  }

  void access() {
    const Type *whole = takesPointer();
    Value *index = nextValue();
    need(whole->isComposite(), "a pointer to a composite");
    need(isIndexType(index->type()), "an int or uint as its index");
    int64_t field = whole->is(Type::Struct) ? constantInt(index).value_or(-1) : 0;
    need(field >= 0 && (field == 0 || field < whole->count()), "the constant number of a field");
    need(result_->is(Type::Pointer), "a pointer as its result");
    needType(result_->element(), whole->element(field), "result's pointee");
  }

  bool variable() {
    if (op_ == Op::Var) {
      need(result_->is(Type::Pointer), "a pointer as its result");
    } else if (op_ == Op::Access) {
      access();
    } else if (op_ == Op::Load) {
      gives(takesPointer());
      need(!result_->is(Type::Void), "a pointer to a value");
    } else if (op_ == Op::Store) {
      takes(takesPointer(), "value");
      givesNothing();
    } else if (op_ == Op::ArrayLength) {
      need(takesPointer()->isUnsizedArray(), "a pointer to an unsized array");
      gives(Scalar::Int, 1);
    } else if (op_ == Op::Atomic) {
      const Type *cell = takesPointer();
      need(cell->isScalar(), "a pointer to a scalar");
      atomically(cell->scalar());
    } else if (op_ == Op::CounterAtomic) {
      takesHandle({Type::AtomicCounter}, "an atomic counter");
      atomically(Scalar::Uint);
    } else {
      return false;
    }
    return true;
  }

  Scalar takesTexel(const Type *handle) {
    takes(Scalar::Int, handle->shape().texelCoordinates(), "coordinate");
    if (handle->shape().multisample)
      takes(Scalar::Int, 1, "sample");
    return handle->scalar();
  }
  void takesLevel(const Type *handle) {
    if (!handle->is(Type::Image) && handle->shape().hasLevels())
      takes(Scalar::Int, 1, "level");
  }

  bool image() {
    if (op_ == Op::ImageLoad) {
      gives(takesTexel(takesHandle({Type::Image}, "an image")), 4);
    } else if (op_ == Op::ImageStore) {
      takes(takesTexel(takesHandle({Type::Image}, "an image")), 4, "texel");
      givesNothing();
    } else if (op_ == Op::ImageAtomic) {
      atomically(takesTexel(takesHandle({Type::Image}, "an image")));
    } else if (op_ == Op::ImageSize || op_ == Op::ImageSamples || op_ == Op::TextureLevels) {
      const Type *handle =
          takesHandle({Type::Image, Type::Sampler, Type::Texture}, "an image or a texture");
      if (op_ == Op::ImageSize)
        takesLevel(handle);
      gives(Scalar::Int, op_ == Op::ImageSize ? handle->shape().sizeComponents() : 1);
    } else if (op_ == Op::TextureFetch) {
      const Type *handle = takesHandle({Type::Sampler, Type::Texture}, "a texture");
      need(handle->shape().dim != Dim::Cube, "a texture that is not a cube");
      gives(takesTexel(handle), 4);
      takesLevel(handle);
    } else {
      return false;
    }
    return true;
  }

  void sampling() {
    const Type *sampler = takesHandle({Type::Sampler}, "a sampler");
    const ImageShape &shape = sampler->shape();
    need(!shape.multisample && shape.dim != Dim::Buffer, "a sampler that can filter");
    unsigned direction = shape.sampleCoordinates() - shape.arrayed;
    takes(Scalar::Float, op_ == Op::TextureLod ? direction : shape.sampleCoordinates(),
          "coordinate");
    if (op_ == Op::TextureLod)
      return gives(Scalar::Float, 2);

    bool gathers = op_ == Op::TextureGather;
    uint64_t level = attr_ & (HasBias | HasLod | HasGrad);
    need((level & (level - 1)) == 0 && !(gathers && level), "fewer of bias, lod and grad");
    need(!gathers || shape.axes() == 2, "a two-dimensional sampler");
    if (shape.shadow)
      takes(Scalar::Float, 1, "reference");
    else if (gathers)
      takes(Scalar::Int, 1, "component");
    if (level == HasGrad)
      takes(Scalar::Float, direction, "gradient");
    if (level)
      takes(Scalar::Float, level == HasGrad ? direction : 1, "bias, lod or gradient");
    if (attr_ & HasOffset) {
      need(shape.dim != Dim::Cube, "no offset on a cube");
      takes(Scalar::Int, shape.axes(), "offset");
    }
    gives(sampler->scalar(), shape.shadow && !gathers ? 1 : 4);
  }

  bool texture() {
    if (op_ == Op::TextureSample || op_ == Op::TextureGather || op_ == Op::TextureLod) {
      sampling();
    } else if (op_ == Op::Combine) {
      const Type *texture = takesHandle({Type::Texture}, "a texture");
      takesHandle({Type::SamplerState}, "a sampler state");
      ImageShape shape = texture->shape();
      shape.shadow = result_->shape().shadow;
      need(result_->is(Type::Sampler) && result_->shape() == shape &&
               result_->scalar() == texture->scalar(),
           "a sampler of the texture's kind as its result");
    } else if (op_ == Op::HardwareSample) {
      auto *object = dyn_cast<Global>(nextValue());
      need(object && object->space == Space::ImageObject, "an image object");
      need(attr_ < 2 * WholeTexels, "a valid attribute");
      takes(attr_ & WholeTexels ? Scalar::Int : Scalar::Float, 2, "coordinate");
      gives(Scalar::Float, 4);
    } else {
      return false;
    }
    return true;
  }

  bool rawMemory() {
    if (op_ != Op::Read && op_ != Op::Write && op_ != Op::Update)
      return false;
    takesPointer();
    const Type *row = next();
    need(isVectorOf(row, Scalar::Uint, 1) || isVectorOf(row, Scalar::U64, 1),
         "a uint or uint64_t as its row");
    const Type *index = next(); // a read may have one for each component
    need(isVectorOf(index, Scalar::Uint, 1) ||
             (op_ == Op::Read && isVectorOf(index, Scalar::Uint, result_->count())),
         "uint as its index");
    takes(Scalar::Bool, 1, "predicate");
    need((op_ == Op::Write ? next() : result_)->isScalarOrVector(), "a scalar or vector");
    if (op_ == Op::Write)
      givesNothing();
    if (op_ == Op::Update)
      atomically(result_->scalar());
    return true;
  }

  bool invocation() {
    if (op_ == Op::GlobalId || op_ == Op::LocalId || op_ == Op::GroupId) {
      need(attr_ < 3, "an axis below 3");
      gives(Scalar::Uint, 1);
    } else if (op_ == Op::QuadRead) {
      need(attr_ < 16, "a valid attribute");
      need(result_->isScalar(), "a scalar");
      takes(result_, "operand");
    } else if (op_ == Op::IsHelper) {
      gives(Scalar::Bool, 1);
    } else if (op_ == Op::EmitVertex || op_ == Op::EndPrimitive) {
      takes(Scalar::Int, 1, "stream");
      givesNothing();
    } else if (op_ == Op::Derivative) {
      need(result_->isScalarOrVector() && result_->scalar() == Scalar::Float, "floats");
      takes(result_, "operand");
    } else {
      return false;
    }
    return true;
  }

  bool subgroup() {
    if (op_ == Op::SubgroupSize || op_ == Op::SubgroupLane || op_ == Op::Ballot) {
      if (op_ == Op::Ballot)
        takes(Scalar::Bool, 1, "condition");
      gives(Scalar::Uint, 1);
    } else if (op_ == Op::SubgroupBarrier) {
      givesNothing();
    } else if (kSubgroupOps.has(op_)) {
      need(result_->isScalar(), "a scalar");
      takes(result_, "operand");
      if (op_ == Op::Shuffle || op_ == Op::Reduce)
        takes(Scalar::Uint, 1, op_ == Op::Shuffle ? "lane" : "cluster size");
      bool isBitwise = static_cast<Combiner>(attr_) >= Combiner::And;
      need(op_ == Op::Shuffle || (isBitwise ? !result_->isFloating() : !result_->isBool()),
           isBitwise ? "integers or bools" : "numbers");
      need(op_ == Op::Shuffle || result_->scalar() != Scalar::Half, "floats in place of halves");
    } else {
      return false;
    }
    if (!operands_.empty())
      takes(Scalar::Uint, 1, "active lanes");
    return true;
  }

  // The verifier matches what blocks yield and return to their owners.
  void control() {
    if (op_ == Op::Call) {
      auto *callee = dyn_cast<Function>(operands_.front());
      if (!callee)
        return need(false, "a function");
      operands_ = operands_.drop_front();
      for (const Param *param : callee->params)
        takes(param->type(), "argument");
      return gives(callee->type());
    }
    givesNothing();
    if (op_ == Op::If)
      takes(Scalar::Bool, 1, "condition");
    if (op_ == Op::Switch)
      need(isIndexType(next()), "an int or uint as its selector");
    while (!operands_.empty())
      need(!next()->is(Type::Pointer), "values, not pointers");
  }

  Op op_;
  const Type *result_;
  llvm::ArrayRef<Value *> operands_; // those not yet taken
  uint64_t attr_;
};

} // namespace

std::optional<std::string> checkTypes(Op op, const Type *result, llvm::ArrayRef<Value *> operands,
                                      uint64_t attr) {
  try {
    Typing(op, result, operands, attr).check();
    return std::nullopt;
  } catch (const TypeFault &fault) {
    return "'" + std::string(info(op).mnemonic) + "' " + fault.what();
  }
}

} // namespace glslcl::ir
