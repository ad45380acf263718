#version 450
layout(local_size_x = 8, local_size_y = 8) in;
uniform sampler2D src;
layout(rgba16f) uniform image2D dst;
const mat4 weights[] = {mat4(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16),
                        mat4(-1, -2, -3, -4, -5, -6, -7, -8, -9, -10, -11, -12, -13, -14, -15, -16),
                        mat4(21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36)};
void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID), size = textureSize(src, 0);
  vec4 sum = vec4(0.5, 0.25, 0, -1);
  for (int i = 0; i < 3; ++i) {
    ivec2 q = p + ivec2(i - 1, 0);
    sum += weights[i] * texelFetch(src, clamp(q, ivec2(0), size - 1), 0);
  }
  imageStore(dst, p, max(sum, 0.0));
}
