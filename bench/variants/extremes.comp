// The lowest and highest brightness of an image, by atomics on two words.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(rgba8ui, binding = 0) readonly uniform uimage2D src;
layout(std430, binding = 0) buffer Extremes { int lowest, highest; };

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(p, imageSize(src))))
    return;
  ivec4 c = ivec4(imageLoad(src, p)) - 128; // about mid-grey, since both words start at zero
  int brightness = 54 * c.r + 183 * c.g + 19 * c.b;
  atomicMin(lowest, brightness);
  atomicMax(highest, brightness);
}
