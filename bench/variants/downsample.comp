// Halves an image with a 2x2 box, reading through a sampler.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D src;
layout(rgba8, binding = 0) writeonly uniform image2D dst;

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(p, imageSize(dst))))
    return;
  vec4 sum = vec4(0.0);
  for (int i = 0; i < 4; ++i)
    sum += texelFetch(src, 2 * p + ivec2(i % 2, i / 2), 0);
  imageStore(dst, p, 0.25 * sum);
}
