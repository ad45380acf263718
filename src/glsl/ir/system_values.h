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
};

enum class ComputeInput : uint8_t { GlobalId, LocalId, LocalIndex, GroupId, GroupCount };

// Inputs that every stage has, but for the first two, which only a compute shader has.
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
// Text knows these variables by their names. The first three throw LimitError for a built-in name
// that they do not know, so that a new variable cannot read zero unnoticed.
VertexInput vertexInputOf(const Global &input);
FragmentInput fragmentInputOf(const Global &input);
ComputeInput computeInputOf(const Global &input);
// Plain for an input that is no varying.
StageOutput outputOf(const Global &global);

} // namespace glslcl::ir
