// The texture functions that do not filter: queries, fetches and gathers (GLSL 4.60,
// sections 8.9.1, 8.9.2 and 8.9.4).
#include "glsl/builtins/samplers.h"

namespace glslcl::glsl {
namespace texels {
namespace {

using ir::Dim;
using ir::Op;
using ir::Scalar;
using enum Extension;

// One overload in the making. A row's function appends the parameters after the sampler and returns
// the result type, or null if the function does not take such a sampler.
struct Signature {
  ir::Types &types;
  const ir::Type *sampler;
  ir::ImageShape shape = sampler->shape();
  llvm::SmallVector<BuiltinParam, 5> params = {{"sampler", sampler}};

  const ir::Type *texel() const { return types.vector(sampler->scalar(), 4); }
  void add(llvm::StringRef name, Scalar scalar, unsigned count = 1) {
    params.push_back({name, types.vector(scalar, count)});
  }
};

const ir::Type *size(Signature &s) {
  if (s.shape.hasLevels())
    s.add("lod", Scalar::Int);
  return s.types.vector(Scalar::Int, s.shape.sizeComponents());
}

const ir::Type *levels(Signature &s) { return s.shape.hasLevels() ? s.types.i32() : nullptr; }
const ir::Type *samples(Signature &s) { return s.shape.multisample ? s.types.i32() : nullptr; }

const ir::Type *lod(Signature &s) {
  s.add("P", Scalar::Float, directionComponents(s.shape));
  return s.shape.hasLevels() ? s.types.vector(Scalar::Float, 2) : nullptr;
}

const ir::Type *fetch(Signature &s) {
  s.add("P", Scalar::Int, s.shape.texelCoordinates());
  if (s.shape.hasLevels() || s.shape.multisample)
    s.add(s.shape.multisample ? "sample" : "lod", Scalar::Int);
  return s.shape.shadow || s.shape.dim == Dim::Cube ? nullptr : s.texel();
}

const ir::Type *fetchOffset(Signature &s) {
  const ir::Type *result = fetch(s);
  s.params.push_back(texelOffsetParam(s.types, s.shape));
  return s.shape.multisample || s.shape.dim == Dim::Buffer ? nullptr : result;
}

const ir::Type *gather(Signature &s) {
  s.add("P", Scalar::Float, s.shape.sampleCoordinates());
  if (s.shape.shadow)
    s.add("refZ", Scalar::Float);
  return s.shape.axes() == 2 && !s.shape.multisample ? s.texel() : nullptr;
}

template <bool four>
const ir::Type *gatherOffset(Signature &s) {
  const ir::Type *result = gather(s), *offset = s.types.vector(Scalar::Int, 2);
  s.params.push_back({.name = four ? "offsets" : "offset",
                      .type = four ? s.types.array(offset, 4) : offset,
                      .rule = four ? BuiltinParam::Constant : BuiltinParam::GatherOffset,
                      .low = limits::kMinGatherOffset,
                      .high = limits::kMaxGatherOffset});
  return s.shape.dim == Dim::Cube ? nullptr : result;
}

template <const ir::Type *(*plain)(Signature &)>
const ir::Type *withComponent(Signature &s) {
  const ir::Type *result = plain(s);
  s.params.push_back(
      {.name = "comp", .type = s.types.i32(), .rule = BuiltinParam::Constant, .low = 0, .high = 3});
  return s.shape.shadow ? nullptr : result;
}

template <Op op>
ir::Value *stub(Body &b) {
  return b.forward({op});
}

ir::Value *buildFetchOffset(Body &b) {
  ir::Values operands = b.arguments();
  ir::Value *offset = operands.pop_back_val();
  if (b[0].type()->shape().arrayed) {
    ir::Values padded = b.elements(offset);
    padded.push_back(b.module.i32(0));
    offset = b.vector(padded);
  }
  operands[1] = b[1] + offset;
  return b.intrinsic({Op::TextureFetch}, b.resultType(), operands);
}

template <bool hasOffset>
ir::Value *buildGather(Body &b) {
  ir::Values rest = b.arguments();
  ir::Value *offset = nullptr;
  if (hasOffset) {
    auto *position = rest.begin() + (b[0].type()->shape().shadow ? 3 : 2);
    offset = *position;
    rest.erase(position);
  }
  ir::Value *choice = rest.size() == 3 ? rest[2] : b.module.i32(0); // component or reference
  if (!offset)
    return b.intrinsic({Op::TextureGather}, b.resultType(), {b[0], b[1], choice});

  const auto gatherAt = [&](ir::Value *at) {
    return b.intrinsic({Op::TextureGather, ir::HasOffset}, b.resultType(),
                       {b[0], b[1], choice, at});
  };
  if (offset->type()->isVector())
    return gatherAt(offset);
  ir::Values corners; // a gather's last component is the texel at the offset itself
  for (ir::Value *at : b.elements(offset))
    corners.push_back(gatherAt(at)[3]);
  return b.vector(corners);
}

struct Row {
  std::string_view name;
  const ir::Type *(*signature)(Signature &);
  ir::Value *(*build)(Body &);
  Availability gate;
  enum Takes : uint8_t { Samplers, TexturesToo, BasicGather } takes = Samplers;
};

constexpr Availability kLevels = since(430, 0, {ARB_texture_query_levels});
constexpr Availability kCount = since(450, 0, {ARB_shader_texture_image_samples});
constexpr Availability kLod = since(400, 0, {ARB_texture_query_lod}).in(Stage::Fragment);
constexpr Availability kLodArb = since(0, 0, {ARB_texture_query_lod}).in(Stage::Fragment);
constexpr Availability kGather = since(400, 310, {ARB_texture_gather, ARB_gpu_shader5});
constexpr Availability kFullGather = since(400, 310, {ARB_gpu_shader5});
constexpr Availability kSamplerless = since(0, 0, {EXT_samplerless_texture_functions});

// clang-format off
constexpr Row kRows[] = {
    {"textureSize",          size,        stub<Op::ImageSize>,     kSamplerFunctions, Row::TexturesToo},
    {"textureQueryLevels",   levels,      stub<Op::TextureLevels>, kLevels,           Row::TexturesToo},
    {"textureSamples",       samples,     stub<Op::ImageSamples>,  kCount,            Row::TexturesToo},
    {"texelFetch",           fetch,       stub<Op::TextureFetch>,  kSamplerFunctions, Row::TexturesToo},
    {"texelFetchOffset",     fetchOffset, buildFetchOffset,        kSamplerFunctions, Row::TexturesToo},
    {"textureQueryLod",      lod,         stub<Op::TextureLod>,    kLod},
    {"textureQueryLOD",      lod,         stub<Op::TextureLod>,    kLodArb},
    {"textureGather",        gather,                             buildGather<false>, kGather, Row::BasicGather},
    {"textureGather",        withComponent<gather>,              buildGather<false>, kFullGather},
    {"textureGatherOffset",  gatherOffset<false>,                buildGather<true>,  kGather, Row::BasicGather},
    {"textureGatherOffset",  withComponent<gatherOffset<false>>, buildGather<true>,  kFullGather},
    {"textureGatherOffsets", gatherOffset<true>,                 buildGather<true>,  kGpuShader5},
    {"textureGatherOffsets", withComponent<gatherOffset<true>>,  buildGather<true>,  kGpuShader5},
};
// clang-format on

void declareFor(OverloadSet &set, const Row &row, ir::Type::Kind kind) {
  for (const ir::Type *sampler : samplerTypes(set.types, kind)) {
    Signature signature{set.types, sampler};
    const ir::Type *result = row.signature(signature);
    if (!result)
      continue;
    Overload &overload = set.add(result, signature.params, row.gate, row.build);
    const ir::ImageShape shape = sampler->shape();
    if (kind == ir::Type::Texture && shape.dim != Dim::Buffer)
      overload.gates.push_back(kSamplerless);
    // GL_ARB_texture_gather alone has neither comparisons nor rectangles.
    if (row.takes == Row::BasicGather && (shape.shadow || shape.dim == Dim::Rect))
      overload.gates.push_back(kFullGather);
  }
}

void declareRow(OverloadSet &set, const Row &row) {
  declareFor(set, row, ir::Type::Sampler);
  if (row.takes == Row::TexturesToo)
    declareFor(set, row, ir::Type::Texture);
}

} // namespace
} // namespace texels

constinit const Family kTexelFamily = familyOf<texels::kRows, texels::declareRow>();

} // namespace glslcl::glsl
