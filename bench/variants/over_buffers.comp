// OVER on packed pixels in storage buffers.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(std430, binding = 0) readonly buffer Source { uint src[]; };
layout(std430, binding = 1) buffer Target { uint dst[]; };
uniform ivec2 size;

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  if (p.x < size.x && p.y < size.y) {
    int i = p.y * size.x + p.x;
    vec4 s = unpackUnorm4x8(src[i]);
    dst[i] = packUnorm4x8(s + unpackUnorm4x8(dst[i]) * (1.0 - s.a));
  }
}
