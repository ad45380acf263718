// Gaussian blur, cut off at three standard deviations. For a wide one, run it twice: with
// axes = (1, 0), then with (0, 1).
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D src;
layout(binding = 0) writeonly uniform image2D dst;
uniform float sigma = 2.0;     // in texels
uniform vec2 axes = vec2(1.0); // scales sigma in x and in y

vec4 fetch(ivec2 p) { return texelFetch(src, clamp(p, ivec2(0), textureSize(src, 0) - 1), 0); }

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  vec2 spread = sigma * axes;
  ivec2 radius = ivec2(ceil(3.0 * spread));
  vec2 falloff = -0.5 / max(spread * spread, 1e-9);
  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int y = -radius.y; y <= radius.y; ++y) {
    for (int x = -radius.x; x <= radius.x; ++x) {
      float weight = exp(dot(vec2(x * x, y * y), falloff));
      sum += weight * fetch(p + ivec2(x, y));
      total += weight;
    }
  }
  imageStore(dst, p, sum / total);
}
