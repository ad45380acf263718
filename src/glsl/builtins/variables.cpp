// The built-in variables and constants (GLSL 4.60, chapter 7), and the fixed-function state that
// glslcl refuses.
#include "glsl/builtins/scopes.h"

namespace glslcl::glsl {
namespace variables {
namespace {

using enum Extension;
using enum Stage;
using enum Precision;
using enum BuiltinVariable::Flag;
constexpr ir::Space In = ir::Space::Input, Out = ir::Space::Output;

// A name may have several rows, for different stages or versions.
struct VariableRow {
  std::string_view name, type;
  ir::Space space;
  Availability gate;
  Precision precision = High;
  unsigned flags = 0;
  int size = 0; // of an array; if that is unsized, its largest size negated
};

constexpr Availability kAll, kLegacy = since(110).until(140).openGlOnly();
constexpr Availability kLegacyVertex = kLegacy.in(Vertex), kLegacyFragment = kLegacy.in(Fragment);
constexpr Availability kOldOutputs = kAll.until(420, 300).in(Fragment);
constexpr Availability kCompute = since(430, 310, {ARB_compute_shader}).in(Compute);
constexpr Availability kClip = since(130, 0, {EXT_clip_cull_distance});
constexpr Availability kCull = since(450, 0, {ARB_cull_distance, EXT_clip_cull_distance});
constexpr Availability kSample =
    since(400, 320, {ARB_sample_shading, OES_sample_variables}).in(Fragment);
constexpr Availability kSampleMaskIn =
    since(400, 320, {ARB_gpu_shader5, OES_sample_variables}).in(Fragment);
constexpr Availability kLayer =
    since(430, 320, {ARB_fragment_layer_viewport, EXT_geometry_shader, OES_geometry_shader})
        .in(Fragment);
constexpr Availability kViewport = since(430, 0, {ARB_fragment_layer_viewport}).in(Fragment);
constexpr Availability kHelper = since(450, 310, {ARB_ES3_1_compatibility}).in(Fragment);
constexpr Availability kVertexId = since(130, 300).openGlOnly().in(Vertex);
constexpr Availability kInstanceId = since(140, 300, {ARB_draw_instanced}).openGlOnly().in(Vertex);
constexpr Availability kInstanceIdArb = since(0, 0, {ARB_draw_instanced}).in(Vertex);
constexpr Availability kIndex = kAll.vulkanOnly().in(Vertex);
constexpr Availability kDraw = since(460).in(Vertex);
constexpr Availability kDrawArb = since(0, 0, {ARB_shader_draw_parameters}).in(Vertex);
constexpr Availability kDepthExt = since(0, 0, {EXT_frag_depth}).in(Fragment);
constexpr Availability kLastData = since(0, 0, {EXT_shader_framebuffer_fetch}).in(Fragment);
constexpr Availability kTessellating = kAll.in(TessControl, TessEvaluation);
constexpr Availability kInvocation = since(400, 310, {ARB_gpu_shader5}).in(Geometry);
constexpr Availability kViewportOut = since(410, 0, {ARB_viewport_array}).in(Geometry);
constexpr Availability kEarlyLayer =
    since(0, 0, {ARB_shader_viewport_layer_array}).in(Vertex, TessEvaluation);
constexpr Availability kGeometrySize =
    since(110, 0, {EXT_geometry_point_size, OES_geometry_point_size}).in(Geometry);
constexpr Availability kTessellatedSize =
    since(110, 0, {EXT_tessellation_point_size, OES_tessellation_point_size}).in(TessEvaluation);
constexpr Availability kShadingRate = since(0, 0, {EXT_fragment_shading_rate});

// The stages whose outputs describe one vertex.
constexpr Availability ofVertex(Availability gate) {
  return gate.in(Vertex, TessEvaluation, Geometry);
}

constexpr unsigned kVarying = PerVertex | Redeclarable;
constexpr int kDistances = -limits::kClipDistances, kCoords = -limits::kTextureCoords;

// clang-format off
constexpr VariableRow kVariables[] = {
    {"gl_VertexID",             "int",   In,  kVertexId},
    {"gl_InstanceID",           "int",   In,  kInstanceId},
    {"gl_InstanceIDARB",        "int",   In,  kInstanceIdArb},
    {"gl_VertexIndex",          "int",   In,  kIndex},
    {"gl_InstanceIndex",        "int",   In,  kIndex},
    {"gl_DrawID",               "int",   In,  kDraw},
    {"gl_BaseVertex",           "int",   In,  kDraw},
    {"gl_BaseInstance",         "int",   In,  kDraw},
    {"gl_DrawIDARB",            "int",   In,  kDrawArb},
    {"gl_BaseVertexARB",        "int",   In,  kDrawArb},
    {"gl_BaseInstanceARB",      "int",   In,  kDrawArb},
    {"gl_Vertex",               "vec4",  In,  kLegacyVertex},
    {"gl_Normal",               "vec3",  In,  kLegacyVertex},
    {"gl_Color",                "vec4",  In,  kLegacyVertex},
    {"gl_SecondaryColor",       "vec4",  In,  kLegacyVertex},
    {"gl_FogCoord",             "float", In,  kLegacyVertex},
    {"gl_MultiTexCoord0",       "vec4",  In,  kLegacyVertex},
    {"gl_MultiTexCoord1",       "vec4",  In,  kLegacyVertex},
    {"gl_MultiTexCoord2",       "vec4",  In,  kLegacyVertex},
    {"gl_MultiTexCoord3",       "vec4",  In,  kLegacyVertex},
    {"gl_MultiTexCoord4",       "vec4",  In,  kLegacyVertex},
    {"gl_MultiTexCoord5",       "vec4",  In,  kLegacyVertex},
    {"gl_MultiTexCoord6",       "vec4",  In,  kLegacyVertex},
    {"gl_MultiTexCoord7",       "vec4",  In,  kLegacyVertex},
    {"gl_Position",             "vec4",  Out, ofVertex(kAll),   High, PerVertex},
    {"gl_PointSize",            "float", Out, kAll.in(Vertex),  High, PerVertex},
    {"gl_PointSize",            "float", Out, kTessellatedSize, High, PerVertex},
    {"gl_PointSize",            "float", Out, kGeometrySize,    High, PerVertex},
    {"gl_ClipDistance",         "float", Out, ofVertex(kClip),  High, kVarying, kDistances},
    {"gl_CullDistance",         "float", Out, ofVertex(kCull),  High, kVarying, kDistances},
    {"gl_ClipVertex",           "vec4",  Out, ofVertex(kLegacy), High, PerVertex},
    {"gl_FrontColor",           "vec4",  Out, ofVertex(kLegacy), High, kVarying},
    {"gl_BackColor",            "vec4",  Out, ofVertex(kLegacy), High, kVarying},
    {"gl_FrontSecondaryColor",  "vec4",  Out, ofVertex(kLegacy), High, kVarying},
    {"gl_BackSecondaryColor",   "vec4",  Out, ofVertex(kLegacy), High, kVarying},
    {"gl_TexCoord",             "vec4",  Out, ofVertex(kLegacy), High, kVarying, kCoords},
    {"gl_FogFragCoord",         "float", Out, ofVertex(kLegacy), High, PerVertex},
    {"gl_Layer",                "int",   Out, kEarlyLayer},
    {"gl_ViewportIndex",        "int",   Out, kEarlyLayer},
    {"gl_PrimitiveShadingRateEXT", "int", Out, kShadingRate.in(Vertex, Geometry)},

    {"gl_in",                   "",      In,  kAll.in(TessControl, TessEvaluation, Geometry), High, Block},
    {"gl_out",                  "",      Out, kAll.in(TessControl),                           High, Block},
    {"gl_PatchVerticesIn",      "int",   In,  kTessellating},
    {"gl_PrimitiveID",          "int",   In,  kTessellating},
    {"gl_InvocationID",         "int",   In,  kAll.in(TessControl)},
    {"gl_TessLevelOuter",       "float", Out, kAll.in(TessControl),    High, 0, 4},
    {"gl_TessLevelInner",       "float", Out, kAll.in(TessControl),    High, 0, 2},
    {"gl_TessLevelOuter",       "float", In,  kAll.in(TessEvaluation), High, 0, 4},
    {"gl_TessLevelInner",       "float", In,  kAll.in(TessEvaluation), High, 0, 2},
    {"gl_TessCoord",            "vec3",  In,  kAll.in(TessEvaluation)},
    {"gl_PrimitiveIDIn",        "int",   In,  kAll.in(Geometry)},
    {"gl_InvocationID",         "int",   In,  kInvocation},
    {"gl_PrimitiveID",          "int",   Out, kAll.in(Geometry)},
    {"gl_Layer",                "int",   Out, kAll.in(Geometry)},
    {"gl_ViewportIndex",        "int",   Out, kViewportOut},

    {"gl_FragCoord",            "vec4",  In,  kAll.in(Fragment),            High,   Redeclarable},
    {"gl_FrontFacing",          "bool",  In,  kAll.in(Fragment),            None},
    {"gl_PointCoord",           "vec2",  In,  since(120, 100).in(Fragment), Medium},
    {"gl_HelperInvocation",     "bool",  In,  kHelper,                      None},
    {"gl_PrimitiveID",          "int",   In,  kGeometryShaders.in(Fragment), High,   Flat},
    {"gl_Layer",                "int",   In,  kLayer,                       High,   Flat},
    {"gl_ViewportIndex",        "int",   In,  kViewport,                    High,   Flat},
    {"gl_SampleID",             "int",   In,  kSample,                      Low,    Flat},
    {"gl_SamplePosition",       "vec2",  In,  kSample,                      Medium},
    {"gl_SampleMaskIn",         "int",   In,  kSampleMaskIn,                High,   Flat, 1},
    {"gl_ClipDistance",         "float", In,  kClip.in(Fragment),           High,   Redeclarable, kDistances},
    {"gl_CullDistance",         "float", In,  kCull.in(Fragment),           High,   Redeclarable, kDistances},
    {"gl_Color",                "vec4",  In,  kLegacyFragment,              High,   kVarying},
    {"gl_SecondaryColor",       "vec4",  In,  kLegacyFragment,              High,   kVarying},
    {"gl_TexCoord",             "vec4",  In,  kLegacyFragment,              High,   kVarying, kCoords},
    {"gl_FogFragCoord",         "float", In,  kLegacyFragment,              High,   PerVertex},
    {"gl_LastFragData",         "vec4",  In,  kLastData,                    Medium, Redeclarable, limits::kDrawBuffers},
    {"gl_FragColor",            "vec4",  Out, kOldOutputs,                  Medium},
    {"gl_FragData",             "vec4",  Out, kOldOutputs,                  Medium, 0, limits::kDrawBuffers},
    {"gl_FragDepth",            "float", Out, since(110, 300).in(Fragment), High,   Redeclarable},
    {"gl_FragDepthEXT",         "float", Out, kDepthExt},
    {"gl_SampleMask",           "int",   Out, kSample,                      High,   0, 1},

    {"gl_NumWorkGroups",        "uvec3", In,  kCompute},
    {"gl_WorkGroupID",          "uvec3", In,  kCompute},
    {"gl_LocalInvocationID",    "uvec3", In,  kCompute},
    {"gl_GlobalInvocationID",   "uvec3", In,  kCompute},
    {"gl_LocalInvocationIndex", "uint",  In,  kCompute},
    {"gl_WorkGroupSize",        "uvec3", ir::Space::Constant, kCompute, High, WorkGroupSize},

    {"gl_NumSubgroups",         "uint",  In,  kSubgroups.in(Compute)},
    {"gl_SubgroupID",           "uint",  In,  kSubgroups.in(Compute)},
    {"gl_SubgroupSize",         "uint",  In,  kSubgroups, Medium, Flat},
    {"gl_SubgroupInvocationID", "uint",  In,  kSubgroups, Medium, Flat},
    {"gl_SubgroupEqMask",       "uvec4", In,  kBallots,   High,   Flat},
    {"gl_SubgroupGeMask",       "uvec4", In,  kBallots,   High,   Flat},
    {"gl_SubgroupGtMask",       "uvec4", In,  kBallots,   High,   Flat},
    {"gl_SubgroupLeMask",       "uvec4", In,  kBallots,   High,   Flat},
    {"gl_SubgroupLtMask",       "uvec4", In,  kBallots,   High,   Flat},
};
// clang-format on

struct ConstantRow {
  std::string_view name;
  std::array<int, 3> value; // an int, unless all three are given
  Availability gate;
};

constexpr Availability kDesktop = since(110), kVectors = since(410, 100);
constexpr Availability kImages = since(420, 310, {ARB_shader_image_load_store});
constexpr Availability kDesktopImages = since(420, 0, {ARB_shader_image_load_store});
constexpr Availability kStageImages = since(420, 320, {ARB_shader_image_load_store});
constexpr Availability kCounters = since(420, 310, {ARB_shader_atomic_counters});
constexpr Availability kStageCounters = since(420, 320, {ARB_shader_atomic_counters});
constexpr Availability kGroups = since(430, 310, {ARB_compute_shader});
constexpr Availability kGeometry = kGeometryShaders, kTessellation = kTessellationShaders;
constexpr Availability kFeedback = since(440, 0, {ARB_enhanced_layouts});
constexpr Availability kMaxSamples =
    since(450, 320, {ARB_ES3_1_compatibility, OES_sample_variables});
constexpr int kComponents = 4 * limits::kVaryingLocations, kGroupCount = limits::kWorkGroupCount;

// The stages without kernels report the least that the specification allows.
// clang-format off
constexpr ConstantRow kConstants[] = {
    {"gl_MaxVertexAttribs",                         {limits::kVertexAttribs},               kAll},
    {"gl_MaxDrawBuffers",                           {limits::kDrawBuffers},                 kAll},
    {"gl_MaxTextureImageUnits",                     {limits::kTextureUnits},                kAll},
    {"gl_MaxVertexTextureImageUnits",               {limits::kTextureUnits},                kAll},
    {"gl_MaxCombinedTextureImageUnits",             {limits::kTextureUnits},                kAll},
    {"gl_MaxVertexUniformComponents",               {limits::kUniformComponents},           kDesktop},
    {"gl_MaxFragmentUniformComponents",             {limits::kUniformComponents},           kDesktop},
    {"gl_MaxVertexUniformVectors",                  {limits::kUniformComponents / 4},       kVectors},
    {"gl_MaxFragmentUniformVectors",                {limits::kUniformComponents / 4},       kVectors},
    {"gl_MaxVaryingVectors",                        {limits::kVaryingLocations},            kVectors.until(0, 300)},
    {"gl_MaxVertexOutputVectors",                   {limits::kVaryingLocations},            since(0, 300)},
    {"gl_MaxFragmentInputVectors",                  {limits::kVaryingLocations},            since(0, 300)},
    {"gl_MaxVaryingFloats",                         {kComponents},                          kDesktop.until(420)},
    {"gl_MaxVaryingComponents",                     {kComponents},                          since(130)},
    {"gl_MaxVertexOutputComponents",                {kComponents},                          since(150)},
    {"gl_MaxFragmentInputComponents",               {kComponents},                          since(150)},
    {"gl_MaxLights",                                {8},                                    kLegacy},
    {"gl_MaxClipPlanes",                            {limits::kClipDistances},               kLegacy},
    {"gl_MaxTextureUnits",                          {limits::kTextureCoords},               kLegacy},
    {"gl_MaxTextureCoords",                         {limits::kTextureCoords},               kLegacy},
    {"gl_MinProgramTexelOffset",                    {limits::kMinTexelOffset},              since(130, 300)},
    {"gl_MaxProgramTexelOffset",                    {limits::kMaxTexelOffset},              since(130, 300)},
    {"gl_MaxClipDistances",                         {limits::kClipDistances},               kClip},
    {"gl_MaxCullDistances",                         {limits::kClipDistances},               kCull},
    {"gl_MaxCombinedClipAndCullDistances",          {limits::kClipDistances},               kCull},
    {"gl_MaxViewports",                             {16},                                   since(410, 0, {ARB_viewport_array})},
    {"gl_MaxSamples",                               {4},                                    kMaxSamples},
    {"gl_NumSamples",                               {1},                                    kSample},
    {"gl_MaxTransformFeedbackBuffers",              {limits::kTransformFeedbackBuffers},    kFeedback},
    {"gl_MaxTransformFeedbackInterleavedComponents", {limits::kTransformFeedbackComponents}, kFeedback},

    // A draw has one view on one device, and shades each pixel.
    {"gl_ViewIndex",                                {0}, since(0, 0, {EXT_multiview}).in(Vertex, TessControl, TessEvaluation, Geometry, Fragment)},
    {"gl_DeviceIndex",                              {0}, since(0, 0, {EXT_device_group})},
    {"gl_ShadingRateEXT",                           {0}, kShadingRate.in(Fragment)},
    {"gl_ShadingRateFlag2VerticalPixelsEXT",        {1}, kShadingRate},
    {"gl_ShadingRateFlag4VerticalPixelsEXT",        {2}, kShadingRate},
    {"gl_ShadingRateFlag2HorizontalPixelsEXT",      {4}, kShadingRate},
    {"gl_ShadingRateFlag4HorizontalPixelsEXT",      {8}, kShadingRate},

    {"gl_MaxImageUnits",                            {limits::kImageUnits},                  kImages},
    {"gl_MaxImageSamples",                          {32},                                   kDesktopImages},
    {"gl_MaxVertexImageUniforms",                   {limits::kImageUnits},                  kImages},
    {"gl_MaxFragmentImageUniforms",                 {limits::kImageUnits},                  kImages},
    {"gl_MaxCombinedImageUniforms",                 {limits::kImageUnits},                  kImages},
    {"gl_MaxCombinedImageUnitsAndFragmentOutputs",  {limits::kImageUnits},                  kDesktopImages},
    {"gl_MaxCombinedShaderOutputResources",         {limits::kImageUnits},                  since(430, 310)},
    {"gl_MaxAtomicCounterBindings",                 {limits::kAtomicCounterBindings},       kCounters},
    {"gl_MaxAtomicCounterBufferSize",               {limits::kAtomicCounterBufferSize},     kCounters},
    {"gl_MaxVertexAtomicCounters",                  {limits::kAtomicCounters},              kCounters},
    {"gl_MaxFragmentAtomicCounters",                {limits::kAtomicCounters},              kCounters},
    {"gl_MaxCombinedAtomicCounters",                {limits::kAtomicCounters},              kCounters},
    {"gl_MaxVertexAtomicCounterBuffers",            {limits::kAtomicCounterBindings},       kCounters},
    {"gl_MaxFragmentAtomicCounterBuffers",          {limits::kAtomicCounterBindings},       kCounters},
    {"gl_MaxCombinedAtomicCounterBuffers",          {limits::kAtomicCounterBindings},       kCounters},

    {"gl_ScopeDevice",                               {kDeviceScope},                         kMemoryScopes},
    {"gl_ScopeWorkgroup",                            {kGroupScope},                          kMemoryScopes},
    {"gl_ScopeSubgroup",                             {kSubgroupScope},                       kMemoryScopes},
    {"gl_ScopeInvocation",                           {kInvocationScope},                     kMemoryScopes},
    {"gl_ScopeQueueFamily",                          {kQueueScope},                          kMemoryScopes},
    {"gl_SemanticsRelaxed",                          {0},                                    kMemoryScopes},
    {"gl_SemanticsAcquire",                          {kAcquire},                             kMemoryScopes},
    {"gl_SemanticsRelease",                          {kRelease},                             kMemoryScopes},
    {"gl_SemanticsAcquireRelease",                   {kAcquireRelease},                      kMemoryScopes},
    {"gl_SemanticsMakeAvailable",                    {0x2000},                               kMemoryScopes},
    {"gl_SemanticsMakeVisible",                      {0x4000},                               kMemoryScopes},
    {"gl_SemanticsVolatile",                         {0x8000},                               kMemoryScopes},
    {"gl_StorageSemanticsNone",                      {0},                                    kMemoryScopes},
    {"gl_StorageSemanticsBuffer",                    {0x40},                                 kMemoryScopes},
    {"gl_StorageSemanticsShared",                    {kSharedStorage},                       kMemoryScopes},
    {"gl_StorageSemanticsImage",                     {0x800},                                kMemoryScopes},
    {"gl_StorageSemanticsOutput",                    {0x1000},                               kMemoryScopes},

    {"gl_MaxComputeWorkGroupCount",                 {kGroupCount, kGroupCount, kGroupCount}, kGroups},
    {"gl_MaxComputeWorkGroupSize",                  {},                                     kGroups},
    {"gl_MaxComputeUniformComponents",              {limits::kUniformComponents},           kGroups},
    {"gl_MaxComputeTextureImageUnits",              {limits::kTextureUnits},                kGroups},
    {"gl_MaxComputeImageUniforms",                  {limits::kImageUnits},                  kGroups},
    {"gl_MaxComputeAtomicCounters",                 {limits::kAtomicCounters},              kGroups},
    {"gl_MaxComputeAtomicCounterBuffers",           {limits::kAtomicCounterBindings},       kGroups},

    {"gl_MaxGeometryInputComponents",               {64},   kGeometry},
    {"gl_MaxGeometryOutputComponents",              {128},  kGeometry},
    {"gl_MaxGeometryTextureImageUnits",             {16},   kGeometry},
    {"gl_MaxGeometryOutputVertices",                {limits::kGeometryOutputVertices}, kGeometry},
    {"gl_MaxGeometryTotalOutputComponents",         {1024}, kGeometry},
    {"gl_MaxGeometryUniformComponents",             {1024}, kGeometry},
    {"gl_MaxGeometryVaryingComponents",             {64},   since(150)},
    {"gl_MaxGeometryImageUniforms",                 {0},    kStageImages},
    {"gl_MaxGeometryAtomicCounters",                {0},    kStageCounters},
    {"gl_MaxGeometryAtomicCounterBuffers",          {0},    kStageCounters},
    {"gl_MaxPatchVertices",                         {limits::kPatchVertices}, kTessellation},
    {"gl_MaxTessGenLevel",                          {64},   kTessellation},
    {"gl_MaxTessPatchComponents",                   {120},  kTessellation},
    {"gl_MaxTessControlInputComponents",            {128},  kTessellation},
    {"gl_MaxTessControlOutputComponents",           {128},  kTessellation},
    {"gl_MaxTessControlTextureImageUnits",          {16},   kTessellation},
    {"gl_MaxTessControlUniformComponents",          {1024}, kTessellation},
    {"gl_MaxTessControlTotalOutputComponents",      {4096}, kTessellation},
    {"gl_MaxTessControlImageUniforms",              {0},    kStageImages},
    {"gl_MaxTessControlAtomicCounters",             {0},    kStageCounters},
    {"gl_MaxTessControlAtomicCounterBuffers",       {0},    kStageCounters},
    {"gl_MaxTessEvaluationInputComponents",         {128},  kTessellation},
    {"gl_MaxTessEvaluationOutputComponents",        {128},  kTessellation},
    {"gl_MaxTessEvaluationTextureImageUnits",       {16},   kTessellation},
    {"gl_MaxTessEvaluationUniformComponents",       {1024}, kTessellation},
    {"gl_MaxTessEvaluationImageUniforms",           {0},    kStageImages},
    {"gl_MaxTessEvaluationAtomicCounters",          {0},    kStageCounters},
    {"gl_MaxTessEvaluationAtomicCounterBuffers",    {0},    kStageCounters},
};
// clang-format on

// GLSL 1.20, section 7.5. A matrix may also end in Inverse, Transpose or both.
constexpr std::string_view kFixedFunction[] = {"ftransform",
                                               "gl_ModelViewMatrix",
                                               "gl_ProjectionMatrix",
                                               "gl_ModelViewProjectionMatrix",
                                               "gl_TextureMatrix",
                                               "gl_NormalMatrix",
                                               "gl_NormalScale",
                                               "gl_ClipPlane",
                                               "gl_Point",
                                               "gl_FrontMaterial",
                                               "gl_BackMaterial",
                                               "gl_LightSource",
                                               "gl_LightModel",
                                               "gl_FrontLightModelProduct",
                                               "gl_BackLightModelProduct",
                                               "gl_FrontLightProduct",
                                               "gl_BackLightProduct",
                                               "gl_TextureEnvColor",
                                               "gl_EyePlaneS",
                                               "gl_EyePlaneT",
                                               "gl_EyePlaneR",
                                               "gl_EyePlaneQ",
                                               "gl_ObjectPlaneS",
                                               "gl_ObjectPlaneT",
                                               "gl_ObjectPlaneR",
                                               "gl_ObjectPlaneQ",
                                               "gl_Fog"};

constexpr llvm::StringLiteral kDepthRange = "gl_DepthRange";

bool isFixedFunction(llvm::StringRef name) {
  if (name.contains("Matrix")) {
    name.consume_back("Transpose");
    name.consume_back("Inverse");
  }
  return llvm::is_contained(kFixedFunction, std::string_view(name));
}

BuiltinVariable makeVariable(ir::Types &types, const VariableRow &row) {
  llvm::StringRef name = row.name; // an extension's spelling means the core variable
  name.consume_back("ARB");
  name.consume_back("EXT");
  const ir::Type *type = types.named(row.type);
  if (row.size != 0)
    type = types.array(type, std::max(row.size, 0));
  return {name,
          type,
          row.space,
          nullptr,
          row.precision,
          static_cast<unsigned>(std::abs(row.size)),
          static_cast<uint8_t>(row.flags)};
}

// Makes an unsized array of gl_PerVertex. A control shader gets the same members as an evaluation
// shader.
BuiltinVariable makeVertexArray(ir::Types &types, Language language, const VariableRow &array) {
  if (language.stage == TessControl)
    language.stage = TessEvaluation;
  std::vector<ir::Field> members;
  for (const VariableRow &row : kVariables)
    if ((row.flags & PerVertex) && language.has(row.gate))
      members.push_back({std::string(row.name), makeVariable(types, row).type});
  const ir::Type *type = types.array(types.structure("gl_PerVertex", std::move(members)), 0);
  return {array.name, type, array.space, nullptr, None, limits::kClipDistances, Block};
}

BuiltinVariable makeConstant(llvm::StringRef name, ir::Constant *value, Precision precision) {
  return {name, value->type(), ir::Space::Constant, value, precision, 0, 0};
}

BuiltinVariable makeConstant(ir::Module &module, const Language &language, const ConstantRow &row) {
  const auto [x, y, z] =
      row.name == "gl_MaxComputeWorkGroupSize" ? language.workGroup.size : row.value;
  if (y == 0)
    return makeConstant(row.name, module.i32(x), Medium);
  const ir::Type *ivec3 = module.types.vector(ir::Scalar::Int, 3);
  return makeConstant(row.name,
                      module.composite(ivec3, {module.i32(x), module.i32(y), module.i32(z)}), High);
}

// The depth range is always 0 to 1.
BuiltinVariable makeDepthRange(ir::Module &module) {
  const ir::Type *f32 = module.types.f32();
  const ir::Type *type = module.types.structure("gl_DepthRangeParameters",
                                                {{"near", f32}, {"far", f32}, {"diff", f32}});
  return makeConstant(kDepthRange,
                      module.composite(type, {module.f32(0), module.f32(1), module.f32(1)}), High);
}

void forEachName(llvm::function_ref<void(llvm::StringRef, const Availability &)> visit) {
  for (const VariableRow &row : kVariables)
    visit(row.name, row.gate);
  for (const ConstantRow &row : kConstants)
    visit(row.name, row.gate);
  visit(kDepthRange, kAll.openGlOnly());
}

} // namespace
} // namespace variables

std::optional<BuiltinVariable> Builtins::variable(llvm::StringRef name) {
  if (!std::string_view(name).starts_with("gl_"))
    return std::nullopt;
  const auto matches = [&](const auto &row) {
    return row.name == std::string_view(name) && language_.has(row.gate);
  };
  for (const variables::VariableRow &row : variables::kVariables)
    if (matches(row))
      return row.flags & BuiltinVariable::Block
                 ? variables::makeVertexArray(module_.types, language_, row)
                 : variables::makeVariable(module_.types, row);
  for (const variables::ConstantRow &row : variables::kConstants)
    if (matches(row))
      return variables::makeConstant(module_, language_, row);
  if (name == variables::kDepthRange && !language_.vulkan)
    return variables::makeDepthRange(module_);
  return std::nullopt;
}

bool isBuiltinConstant(std::string_view name) {
  return llvm::any_of(variables::kConstants, [&](const auto &row) { return row.name == name; });
}

std::vector<llvm::StringRef> Builtins::variableNames() const {
  std::vector<llvm::StringRef> names;
  variables::forEachName([&](llvm::StringRef name, const Availability &gate) {
    if (language_.has(gate))
      names.push_back(name);
  });
  return names;
}

std::string whyVariableUnavailable(const Language &language, llvm::StringRef name) {
  if (variables::isFixedFunction(name))
    return "relies on OpenGL's fixed-function state, which glslcl does not have; use a uniform";
  std::optional<Availability> nearest;
  variables::forEachName([&](llvm::StringRef known, const Availability &gate) {
    if (known == name && (!nearest || gate.isIn(language.stage)))
      nearest = gate;
  });
  return nearest && !language.has(*nearest) ? language.whyNot(*nearest) : "";
}

} // namespace glslcl::glsl
