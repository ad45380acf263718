// A 3x3 median of each channel, by a partial bubble sort.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(rgba8, binding = 0) readonly uniform image2D src;
layout(rgba8, binding = 1) writeonly uniform image2D dst;

void order(inout vec3 a, inout vec3 b) {
  vec3 low = min(a, b);
  b = max(a, b);
  a = low;
}

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  vec3 v[9];
  for (int i = 0; i < 9; ++i)
    v[i] = imageLoad(src, clamp(p + ivec2(i % 3, i / 3) - 1, ivec2(0), imageSize(src) - 1)).rgb;
  for (int pass = 0; pass < 5; ++pass)
    for (int i = 0; i < 8 - pass; ++i)
      order(v[i], v[i + 1]);
  imageStore(dst, p, vec4(v[4], 1.0));
}
