// A quarter turn: a row of invocations writes a column.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(rgba8, binding = 0) readonly uniform image2D src;
layout(rgba8, binding = 1) writeonly uniform image2D dst;

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  imageStore(dst, ivec2(imageSize(dst).x - 1 - p.y, p.x), imageLoad(src, p));
}
