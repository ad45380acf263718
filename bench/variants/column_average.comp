// A running average down each column: few invocations, each with a long loop.
#version 430
layout(local_size_x = 64) in;
layout(r8, binding = 0) readonly uniform image2D src;
layout(r8, binding = 1) writeonly uniform image2D dst;

void main() {
  int x = int(gl_GlobalInvocationID.x);
  float average = 0.0;
  for (int y = 0; y < imageSize(src).y; ++y) {
    average = mix(average, imageLoad(src, ivec2(x, y)).r, 0.1);
    imageStore(dst, ivec2(x, y), vec4(average));
  }
}
