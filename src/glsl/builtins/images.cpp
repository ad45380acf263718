// The image functions (GLSL 4.60, section 8.12). Each operation is one row, and one loop declares
// it for every image type.
#include "glsl/builtins/scopes.h"

namespace glslcl::glsl {
namespace {

// What an operation takes after the image, and what it returns.
enum class ImageForm : uint8_t {
  Load,        // coordinate -> texel
  Store,       // coordinate, texel
  Atomic,      // coordinate, scalar -> scalar
  CompareSwap, // coordinate, scalar, scalar -> scalar
  AtomicLoad,  // coordinate -> scalar
  AtomicStore, // coordinate, scalar
  Size,        // -> one int an axis
  Samples,     // -> int; multisample images only
};

struct ImageRow {
  std::string_view name;
  ImageForm form;
  ir::Function::Intrinsic intrinsic;
  unsigned kinds;
  Availability gate;
};

constexpr Availability kLoadStore = since(420, 310, {Extension::ARB_shader_image_load_store});
constexpr Availability kImageAtomics =
    since(420, 320, {Extension::ARB_shader_image_load_store, Extension::OES_shader_image_atomic});
constexpr Availability kFloatExchange =
    since(450, 320,
          {Extension::ARB_ES3_1_compatibility, Extension::OES_shader_image_atomic,
           Extension::NV_shader_atomic_float, Extension::EXT_shader_atomic_float});
constexpr Availability kFloatAdd =
    since(0, 0, {Extension::NV_shader_atomic_float, Extension::EXT_shader_atomic_float});
constexpr Availability kImageSize = since(430, 310, {Extension::ARB_shader_image_size});
constexpr Availability kSamples = since(450, 0, {Extension::ARB_shader_texture_image_samples});

constexpr unsigned kAllTexels = kTexels | kLongs, kIntTexels = kWords | kLongs;

constexpr auto onTexel(ir::AtomicOp kind) { return atomicIntrinsic(ir::Op::ImageAtomic, kind); }

// clang-format off
constexpr ImageRow kImageRows[] = {
    {"imageLoad",           ImageForm::Load,        {ir::Op::ImageLoad},             kAllTexels, kLoadStore},
    {"imageStore",          ImageForm::Store,       {ir::Op::ImageStore},            kAllTexels, kLoadStore},
    {"imageAtomicAdd",      ImageForm::Atomic,      onTexel(ir::AtomicOp::Add),      kIntTexels, kImageAtomics},
    {"imageAtomicMin",      ImageForm::Atomic,      onTexel(ir::AtomicOp::Min),      kIntTexels, kImageAtomics},
    {"imageAtomicMax",      ImageForm::Atomic,      onTexel(ir::AtomicOp::Max),      kIntTexels, kImageAtomics},
    {"imageAtomicAnd",      ImageForm::Atomic,      onTexel(ir::AtomicOp::And),      kIntTexels, kImageAtomics},
    {"imageAtomicOr",       ImageForm::Atomic,      onTexel(ir::AtomicOp::Or),       kIntTexels, kImageAtomics},
    {"imageAtomicXor",      ImageForm::Atomic,      onTexel(ir::AtomicOp::Xor),      kIntTexels, kImageAtomics},
    {"imageAtomicExchange", ImageForm::Atomic,      onTexel(ir::AtomicOp::Exchange), kIntTexels, kImageAtomics},
    {"imageAtomicCompSwap", ImageForm::CompareSwap, onTexel(ir::AtomicOp::CompSwap), kIntTexels, kImageAtomics},
    {"imageAtomicExchange", ImageForm::Atomic,      onTexel(ir::AtomicOp::Exchange), kFloat,     kFloatExchange},
    {"imageAtomicAdd",      ImageForm::Atomic,      onTexel(ir::AtomicOp::Add),      kFloat,     kFloatAdd},
    {"imageAtomicLoad",     ImageForm::AtomicLoad,  {},                              kIntTexels, kMemoryScopes},
    {"imageAtomicStore",    ImageForm::AtomicStore, {},                              kIntTexels, kMemoryScopes},
    {"imageAtomicLoad",     ImageForm::AtomicLoad,  {},                              kFloat,     kFloatAdd},
    {"imageAtomicStore",    ImageForm::AtomicStore, {},                              kFloat,     kFloatAdd},
    {"imageSize",           ImageForm::Size,        {ir::Op::ImageSize},             kAllTexels, kImageSize},
    {"imageSamples",        ImageForm::Samples,     {ir::Op::ImageSamples},          kAllTexels, kSamples},
};
// clang-format on

// The parameter has every memory qualifier that the operation allows. An argument may gain
// qualifiers but not lose them, which is what rejects a load from a `writeonly` image.
BuiltinParam imageParam(ImageForm form, const ir::Type *image) {
  BuiltinParam param{.name = "image", .type = image};
  param.memory = ir::Coherent | ir::Volatile | ir::Restrict;
  switch (form) {
  case ImageForm::Load:
    param.memory |= ir::ReadOnly;
    param.rule = BuiltinParam::ReadableImage;
    break;
  case ImageForm::Store:
    param.memory |= ir::WriteOnly;
    break;
  case ImageForm::Atomic:
  case ImageForm::CompareSwap:
  case ImageForm::AtomicLoad:
  case ImageForm::AtomicStore:
    param.rule = BuiltinParam::AtomicImage;
    break;
  case ImageForm::Size:
  case ImageForm::Samples:
    param.memory |= ir::ReadOnly | ir::WriteOnly;
    break;
  }
  return param;
}

bool isAtomic(ImageForm form) {
  return form == ImageForm::Atomic || form == ImageForm::CompareSwap;
}

// Appends the parameters after the image, and returns the result type.
const ir::Type *imageSignature(ir::Types &types, ImageForm form, const ir::Type &image,
                               llvm::SmallVectorImpl<BuiltinParam> &params) {
  const ir::ImageShape &shape = image.shape();
  if (form == ImageForm::Size)
    return types.vector(ir::Scalar::Int, shape.sizeComponents());
  if (form == ImageForm::Samples)
    return types.i32();

  params.push_back({"P", types.vector(ir::Scalar::Int, shape.texelCoordinates())});
  if (shape.multisample)
    params.push_back({"sample", types.i32()});
  if (form == ImageForm::AtomicLoad || form == ImageForm::AtomicStore)
    return nullptr; // scopes.cpp does the rest
  const ir::Type *data = types.vector(image.scalar(), isAtomic(form) ? 1 : 4);
  if (form == ImageForm::CompareSwap)
    params.push_back({"compare", data});
  if (form != ImageForm::Load)
    params.push_back({"data", data});
  return form == ImageForm::Store ? types.voidType() : data;
}

void declareImageRow(OverloadSet &set, const ImageRow &row) {
  for (const ir::ImageShape &shape : ir::imageShapes()) {
    if (row.form == ImageForm::Samples && !shape.multisample)
      continue;
    for (ir::Scalar scalar : set.scalars(row.kinds)) {
      const ir::Type *image = set.types.opaque(ir::Type::Image, scalar, shape);
      llvm::SmallVector<BuiltinParam, 5> params = {imageParam(row.form, image)};
      const ir::Type *result = imageSignature(set.types, row.form, *image, params);
      if (result)
        set.add(result, params, row.gate,
                [&row](Body &body) { return body.forward(row.intrinsic); });
      else
        (row.form == ImageForm::AtomicLoad ? addAtomicLoad : addAtomicStore)(
            set, params, ir::Op::ImageAtomic, row.gate);
      if (isAtomic(row.form))
        addScopedAtomic(set, params, row.intrinsic, row.gate);
    }
  }
}

} // namespace

constinit const Family kImageFamily = familyOf<kImageRows, declareImageRow>();

} // namespace glslcl::glsl
