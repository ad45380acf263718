// Resizes `src` to the size of `dst` with the sampler's filter. To shrink by more than half without
// aliasing, give the sampler mipmaps or use resize_lanczos.comp.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D src;
layout(binding = 0) writeonly uniform image2D dst;

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  vec2 size = vec2(imageSize(dst));
  vec2 shrink = vec2(textureSize(src, 0)) / size;
  vec4 colour = textureLod(src, (vec2(p) + 0.5) / size, log2(max(shrink.x, shrink.y)));
#ifdef GLSLCL_EFFECT // a colour counts by its alpha, so that what is hidden stays so
  if (colour.a < 1.0) {
    vec2 centre = (vec2(p) + 0.5) * shrink - 0.5;
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < 4; ++tap) {
      vec2 at = floor(centre) + vec2(tap & 1, tap >> 1), weight = 1.0 - abs(at - centre);
      vec4 texel = texelFetch(src, clamp(ivec2(at), ivec2(0), textureSize(src, 0) - 1), 0);
      sum += weight.x * weight.y * texel.a * vec4(texel.rgb, 1.0);
    }
    colour.rgb = sum.a > 0.0 ? sum.rgb / sum.a : vec3(0.0);
  }
#endif
  imageStore(dst, p, colour);
}
