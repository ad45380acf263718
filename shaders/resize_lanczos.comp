// Resizes `src` to the size of `dst` with a Lanczos window, widened on an axis that shrinks.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D src;
layout(binding = 0) writeonly uniform image2D dst;
uniform float lobes = 3.0;

// As an effect, a colour counts by its alpha, so that what is hidden stays so.
#ifdef GLSLCL_EFFECT
vec4 weighted(vec4 c) { return vec4(c.rgb * c.a, c.a); }
vec4 straight(vec4 c) { return c.a > 1e-3 ? vec4(c.rgb / c.a, c.a) : vec4(0.0); }
#else
#define weighted
#define straight
#endif

float lanczos(float x) {
  float angle = max(3.14159265 * abs(x), 1e-2); // nearer to 0, a GPU's sine is too coarse
  return abs(x) < lobes ? lobes * sin(angle) * sin(angle / lobes) / (angle * angle) : 0.0;
}

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = textureSize(src, 0);
  vec2 shrink = vec2(size) / vec2(imageSize(dst)), spread = max(shrink, 1.0);
  vec2 centre = (vec2(p) + 0.5) * shrink - 0.5;
  ivec2 first = ivec2(ceil(centre - lobes * spread)), taps = ivec2(ceil(2.0 * lobes * spread));
  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int y = 0; y < taps.y; ++y) {
    float rowWeight = lanczos((float(first.y + y) - centre.y) / spread.y);
    for (int x = 0; x < taps.x; ++x) {
      float weight = rowWeight * lanczos((float(first.x + x) - centre.x) / spread.x);
      sum += weight * weighted(texelFetch(src, clamp(first + ivec2(x, y), ivec2(0), size - 1), 0));
      total += weight;
    }
  }
  imageStore(dst, p, straight(sum / total));
}
