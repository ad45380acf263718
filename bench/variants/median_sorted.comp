// The 3x3 median by insertion sort, whose inner loop ends at different times.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(r8, binding = 0) readonly uniform image2D src;
layout(r8, binding = 1) writeonly uniform image2D dst;

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  float taps[9];
  for (int i = 0; i < 9; ++i)
    taps[i] = imageLoad(src, clamp(p + ivec2(i % 3, i / 3) - 1, ivec2(0), imageSize(src) - 1)).r;
  for (int i = 1; i < 9; ++i) {
    float next = taps[i];
    int j = i - 1;
    for (; j >= 0 && taps[j] > next; --j)
      taps[j + 1] = taps[j];
    taps[j + 1] = next;
  }
  imageStore(dst, p, vec4(taps[4]));
}
