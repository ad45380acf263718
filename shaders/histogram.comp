// Histogram equalisation, pass 1 of 3: counts the texels at each of 256 levels of luma.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D src;
layout(std430, binding = 0) buffer Histogram { uint counts[256]; };

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(p, textureSize(src, 0))))
    return;
  // In integers, so that every device picks the same level.
  uvec3 color = uvec3(clamp(texelFetch(src, p, 0).rgb, 0.0, 1.0) * 255.0 + 0.5);
  atomicAdd(counts[(77u * color.r + 150u * color.g + 29u * color.b + 128u) >> 8], 1u);
}
