// A sum, a maximum and a histogram of luminance, all in one block.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(rgba8, binding = 0) readonly uniform image2D src;
layout(std430, binding = 0) buffer Statistics { uint sum, highest, bins[256]; };

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  if (all(lessThan(p, imageSize(src)))) {
    uvec3 c = uvec3(imageLoad(src, p).rgb * 255.0 + 0.5);
    uint luminance = (54u * c.r + 183u * c.g + 19u * c.b) >> 8;
    atomicAdd(sum, luminance);
    atomicMax(highest, luminance);
    atomicAdd(bins[luminance], 1u);
  }
}
