#include "glsl/ir/system_values.h"

#include "glsl/ir/limits.h"

namespace glslcl::ir {
namespace {

template <class Meaning>
struct NamedValue {
  std::string_view name; // without "gl_"
  Meaning meaning;
};

constexpr NamedValue<VertexInput> kVertexInputs[] = {
    {"VertexID", VertexInput::Vertex},
    {"VertexIndex", VertexInput::Vertex},
    {"InstanceID", VertexInput::Instance},
    {"InstanceIndex", VertexInput::Instance},
    {"BaseVertex", VertexInput::BaseVertex},
    {"BaseInstance", VertexInput::BaseInstance},
    {"DrawID", VertexInput::Draw},
    {"Vertex", VertexInput::Attribute},
    {"Normal", VertexInput::Attribute},
    {"Color", VertexInput::Attribute},
    {"SecondaryColor", VertexInput::Attribute},
    {"FogCoord", VertexInput::Attribute},
    {"MultiTexCoord", VertexInput::Attribute},
};

constexpr NamedValue<FragmentInput> kFragmentInputs[] = {
    {"FragCoord", FragmentInput::FragCoord},
    {"FrontFacing", FragmentInput::FrontFacing},
    {"PointCoord", FragmentInput::PointCoord},
    {"HelperInvocation", FragmentInput::HelperInvocation},
    {"PrimitiveID", FragmentInput::Primitive},
    {"Layer", FragmentInput::Layer},
    {"ViewportIndex", FragmentInput::Viewport},
    {"SampleID", FragmentInput::Sample},
    {"SamplePosition", FragmentInput::SamplePosition},
    {"SampleMaskIn", FragmentInput::SampleMask},
    {"LastFragData", FragmentInput::LastFragData},
    {"ClipDistance", FragmentInput::Varying},
    {"CullDistance", FragmentInput::Varying},
    {"Color", FragmentInput::Varying},
    {"SecondaryColor", FragmentInput::Varying},
    {"TexCoord", FragmentInput::Varying},
    {"FogFragCoord", FragmentInput::Varying},
};

constexpr NamedValue<ComputeInput> kComputeInputs[] = {
    {"GlobalInvocationID", ComputeInput::GlobalId},
    {"LocalInvocationID", ComputeInput::LocalId},
    {"LocalInvocationIndex", ComputeInput::LocalIndex},
    {"WorkGroupID", ComputeInput::GroupId},
    {"NumWorkGroups", ComputeInput::GroupCount},
};

constexpr NamedValue<SubgroupInput> kSubgroupInputs[] = {
    {"SubgroupID", SubgroupInput::Id},         {"NumSubgroups", SubgroupInput::Count},
    {"SubgroupSize", SubgroupInput::Size},     {"SubgroupInvocationID", SubgroupInput::Lane},
    {"SubgroupEqMask", SubgroupInput::EqMask}, {"SubgroupGeMask", SubgroupInput::GeMask},
    {"SubgroupGtMask", SubgroupInput::GtMask}, {"SubgroupLeMask", SubgroupInput::LeMask},
    {"SubgroupLtMask", SubgroupInput::LtMask},
};

constexpr NamedValue<StageOutput> kStageOutputs[] = {
    {"Position", StageOutput::Position},
    {"PointSize", StageOutput::PointSize},
    {"ClipVertex", StageOutput::ClipVertex},
    {"ClipDistance", StageOutput::ClipDistance},
    {"CullDistance", StageOutput::CullDistance},
    {"FrontColor", StageOutput::ClampedColor},
    {"BackColor", StageOutput::ClampedColor},
    {"FrontSecondaryColor", StageOutput::ClampedColor},
    {"BackSecondaryColor", StageOutput::ClampedColor},
    {"FragColor", StageOutput::FragColor},
    {"FragData", StageOutput::FragData},
    {"FragDepth", StageOutput::FragDepth},
    {"SampleMask", StageOutput::SampleMask},
};

// `own` is the meaning of a variable that the shader declares itself.
template <class Meaning, size_t N>
std::optional<Meaning> meaningOf(const Global &global, const NamedValue<Meaning> (&table)[N],
                                 std::optional<Meaning> own) {
  llvm::StringRef name = global.name;
  if (!name.consume_front("gl_"))
    return own;
  name.consume_back("ARB");
  for (const auto &row : table)
    if (row.name == std::string_view(name.rtrim("01234567")))
      return row.meaning;
  return std::nullopt;
}

template <class Meaning>
Meaning fedInput(const Global &input, std::optional<Meaning> meaning) {
  if (!meaning)
    throw LimitError("a kernel has no value for '" + input.name.str() + "'");
  return *meaning;
}

} // namespace

std::optional<SubgroupInput> subgroupInputOf(const Global &input) {
  return meaningOf(input, kSubgroupInputs, {});
}

VertexInput vertexInputOf(const Global &input) {
  return fedInput(input, meaningOf(input, kVertexInputs, {VertexInput::Attribute}));
}

FragmentInput fragmentInputOf(const Global &input) {
  return fedInput(input, meaningOf(input, kFragmentInputs, {FragmentInput::Varying}));
}

ComputeInput computeInputOf(const Global &input) {
  return fedInput(input, meaningOf(input, kComputeInputs, {}));
}

StageOutput outputOf(const Global &global) {
  return meaningOf(global, kStageOutputs, {}).value_or(StageOutput::Plain);
}

} // namespace glslcl::ir
