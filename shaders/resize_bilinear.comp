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
  imageStore(dst, p, textureLod(src, (vec2(p) + 0.5) / size, log2(max(shrink.x, shrink.y))));
}
