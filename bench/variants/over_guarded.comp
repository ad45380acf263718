// OVER with an early return on a uniform size, and ids built from the group id.
#version 430
layout(local_size_x = 32, local_size_y = 8) in;
layout(rgba8, binding = 0) readonly uniform image2D src;
layout(rgba8, binding = 1) uniform image2D dst;
uniform uvec2 size;

vec4 over(vec4 top, vec4 bottom) { return top + (1.0 - top.a) * bottom; }

void main() {
  uint x = gl_WorkGroupID.x * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
  uint y = gl_WorkGroupID.y * gl_WorkGroupSize.y + gl_LocalInvocationID.y;
  if (x >= size.x || y >= size.y)
    return;
  imageStore(dst, ivec2(x, y), over(imageLoad(src, ivec2(x, y)), imageLoad(dst, ivec2(x, y))));
}
