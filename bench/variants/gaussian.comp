// One direction of a Gaussian blur whose radius is a uniform.
#version 430
layout(local_size_x = 64, local_size_y = 4) in;
layout(rgba8, binding = 0) readonly uniform image2D src;
layout(rgba8, binding = 1) writeonly uniform image2D dst;
uniform int radius;
uniform float sigma = 2.5;

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  int last = imageSize(src).x - 1;
  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int i = -radius; i <= radius; ++i) {
    float weight = exp(-0.5 * float(i * i) / (sigma * sigma));
    sum += weight * imageLoad(src, ivec2(clamp(p.x + i, 0, last), p.y));
    total += weight;
  }
  imageStore(dst, p, sum / total);
}
