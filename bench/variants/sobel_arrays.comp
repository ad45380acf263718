// Sobel with its window and its weights in local arrays.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(r8, binding = 0) readonly uniform image2D src;
layout(r8, binding = 1) writeonly uniform image2D dst;

void main() {
  ivec2 p = ivec2(gl_WorkGroupID.xy * 16u + gl_LocalInvocationID.xy);
  float window[9];
  int n = 0;
  for (int y = -1; y < 2; y++)
    for (int x = -1; x < 2; x++)
      window[n++] = imageLoad(src, ivec2(p.x + x, p.y + y)).x;
  float across[9] = float[](-1.0, 0.0, 1.0, -2.0, 0.0, 2.0, -1.0, 0.0, 1.0);
  float down[9] = float[](-1.0, -2.0, -1.0, 0.0, 0.0, 0.0, 1.0, 2.0, 1.0);
  float gx = 0.0, gy = 0.0;
  for (int i = 0; i < 9; i++) {
    gx += across[i] * window[i];
    gy += down[i] * window[i];
  }
  imageStore(dst, p, vec4(sqrt(gx * gx + gy * gy) / 4.0));
}
