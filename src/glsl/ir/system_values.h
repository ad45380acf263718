// The built-in inputs and outputs, as the back end tells them apart.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::ir {

enum class VertexInput : uint8_t { Attribute, Vertex, Instance, BaseVertex, BaseInstance, Draw };

enum class FragmentInput : uint8_t {
  Varying,
  FragCoord,
  FrontFacing,
  PointCoord,
  HelperInvocation,
  Primitive,
  Layer,
  Viewport,
  Sample,
  SamplePosition,
  SampleMask,
  LastFragData,
};

enum class ComputeInput : uint8_t { GlobalId, LocalId, LocalIndex, GroupId, GroupCount };

// Every stage has these inputs, except the first two, which only a compute shader has.
enum class SubgroupInput : uint8_t {
  Id,
  Count,
  Size,
  Lane,
  EqMask,
  GeMask,
  GtMask,
  LeMask,
  LtMask
};

// An output, or the input of the next stage that receives it.
enum class StageOutput : uint8_t {
  Plain, // the shader's own, or a built-in varying that is passed on like one
  Position,
  PointSize,
  ClipVertex,
  ClipDistance,
  CullDistance,
  ClampedColor, // gl_FrontColor and its like
  FragColor,
  FragData,
  FragDepth,
  SampleMask,
};

std::optional<SubgroupInput> subgroupInputOf(const Global &input);
// These identify a built-in variable by its name, which is all that IR text records. The first
// three throw LimitError for a built-in name that they do not know, so that a variable without an
// implementation cannot silently read zero.
VertexInput vertexInputOf(const Global &input);
FragmentInput fragmentInputOf(const Global &input);
ComputeInput computeInputOf(const Global &input);
// Returns Plain for an input that is not a varying.
StageOutput outputOf(const Global &global);
// Whether a fragment output is `inout`, and so starts with the colour that its pixel has. The IR
// marks such an output `coherent`.
inline bool isFetched(const Global &output) { return output.decorations.memory & Coherent; }

} // namespace glslcl::ir
