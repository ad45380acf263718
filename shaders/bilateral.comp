// Bilateral filter: a blur that keeps edges, since it ignores neighbours of another colour.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D src;
layout(binding = 0) writeonly uniform image2D dst;
uniform int radius = 3;
uniform float sigmaSpace = 2.0; // in texels
uniform float sigmaColor = 0.1;

vec4 fetch(ivec2 p) { return texelFetch(src, clamp(p, ivec2(0), textureSize(src, 0) - 1), 0); }

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  vec2 falloff = -0.5 / vec2(sigmaSpace * sigmaSpace, sigmaColor * sigmaColor);
  vec4 centre = fetch(p), sum = vec4(0.0);
  float total = 0.0;
  for (int y = -radius; y <= radius; ++y) {
    for (int x = -radius; x <= radius; ++x) {
      vec4 tap = fetch(p + ivec2(x, y));
      vec3 difference = tap.rgb - centre.rgb;
      float weight = exp(dot(vec2(x * x + y * y, dot(difference, difference)), falloff));
      sum += weight * tap;
      total += weight;
    }
  }
  imageStore(dst, p, sum / total);
}
