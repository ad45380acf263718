// Unsharp mask: adds back the difference between a texel and a 3x3 binomial blur of it.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D src;
layout(binding = 0) writeonly uniform image2D dst;
uniform float amount = 1.0;

vec4 fetch(ivec2 p) { return texelFetch(src, clamp(p, ivec2(0), textureSize(src, 0) - 1), 0); }

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  vec3 blurred = vec3(0.0);
  for (int y = -1; y <= 1; ++y)
    for (int x = -1; x <= 1; ++x)
      blurred += float((2 - abs(x)) * (2 - abs(y))) / 16.0 * fetch(p + ivec2(x, y)).rgb;
  vec4 centre = fetch(p);
  imageStore(dst, p, vec4(centre.rgb + amount * (centre.rgb - blurred), centre.a));
}
