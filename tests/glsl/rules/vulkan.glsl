//=== indices_that_constants_turn_off.comp vulkan
#version 450
layout(constant_id = 0) const int n = 2;
const int twice = 2 * n;
shared float sized[n], empty[n / 4];
struct Pair { float at[n]; };
float f(vec4 v, Pair pair) {
  float plain[2];
  if (twice < 4)
    return v[twice] + plain[n] + float[](1.0, 2.0)[n];
  return n > 3 ? sized[3] + pair.at[3] + empty[0] : 0.0;
}
//=== plain_indices_are_still_checked.comp vulkan
#version 450
layout(constant_id = 0) const int n = 2;
float f(vec2 v) { return float(n) * v[2]; } // error: out of range
//=== attributes.comp vulkan
#version 450
#extension GL_EXT_control_flow_attributes : enable
void f(int n) {
  [[unroll, dependency_length(2)]] [[dependency_infinite]] for (;;) break;
  [[branch]] if (n > 0) {} else [[flatten]] if (n < 0) {}
  [[unrol]] while (false) {} // warning: did you mean 'unroll'?
  [[unroll]] if (n > 0) {} // warning: is only for loops
}
//=== attributes_need_their_extension.comp vulkan
#version 450
void f() { [[unroll]] for (;;) break; } // error: needs GL_EXT_control_flow_attributes
//=== unsized_descriptors.frag vulkan
#version 450
#extension GL_EXT_nonuniform_qualifier : require
uniform sampler2D pictures[];
uniform texture2D textures[];
uniform sampler states[];
buffer Data { float at[]; } blocks[];
vec4 f(nonuniformEXT int i) {
  return texture(pictures[nonuniformEXT(i)], vec2(blocks[i].at[i])) +
         texture(nonuniformEXT(sampler2D(textures[i], states[0])), vec2(0));
}
//=== unsized_descriptors_need_their_extension.frag vulkan
#version 450
uniform sampler2D pictures[];
vec4 f(int i) { return texture(pictures[i], vec2(0)); } // error: only be indexed by a constant
//=== scalar_layout.comp vulkan
#version 450
layout(scalar) buffer Early { float x; }; // error: needs GL_EXT_scalar_block_layout
#extension GL_EXT_scalar_block_layout : require
layout(scalar) uniform Tight { float a; layout(offset = 4) vec3 b; layout(offset = 16) mat3 c; };
layout(std430) uniform Loose { float d[2]; layout(offset = 8) float e; };
//=== subpass.frag vulkan
#version 450
layout(input_attachment_index = 0) uniform subpassInput colour;
layout(input_attachment_index = 1) uniform usubpassInputMS ids;
vec4 f() { return subpassLoad(colour) + vec4(subpassLoad(ids, 1)); }
//=== subpass_misused.frag vulkan
#version 450
layout(input_attachment_index = 0) uniform sampler2D s; // error: only for a subpass input
vec4 f() { return subpassLoad(s); } // error: must be a subpass input
//=== demote.vert vulkan
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
void f() { demote; } // error: only allowed in a fragment shader
//=== what_glslc_allows.comp vulkan
#version 450
readonly uniform Constants { int n; };
writeonly buffer Results { int sum; };
struct Exact { precise float x; };
void f(int, float) {
#pragma optimize(off)
  sum += n;
  atomicAdd(sum, 1);
}
