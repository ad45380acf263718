#version 430
// Mixes an image with a colour, and counts the bright pixels.
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba8) readonly uniform image2D source;
layout(rgba8) writeonly uniform image2D target;
layout(std430) buffer Counts { uint bright; };
uniform vec4 colour;
uniform float amount = 0.25;

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID);
  vec4 texel = imageLoad(source, p);
  imageStore(target, p, mix(texel, colour, amount));
  if (texel.g > 0.5)
    atomicAdd(bright, 1u);
}
