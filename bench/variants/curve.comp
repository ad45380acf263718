// A tone curve from a constant table, which each pixel reads at its own index.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(rgba8, binding = 0) readonly uniform image2D src;
layout(rgba8, binding = 1) writeonly uniform image2D dst;
const float knots[17] = float[](0.0, 0.02, 0.06, 0.11, 0.17, 0.24, 0.32, 0.41, 0.5, 0.59, 0.68,
                                0.76, 0.83, 0.89, 0.94, 0.98, 1.0);

float curve(float value) {
  int knot = min(int(value * 16.0), 15);
  return mix(knots[knot], knots[knot + 1], value * 16.0 - float(knot));
}

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  vec4 c = imageLoad(src, p);
  imageStore(dst, p, vec4(curve(c.r), curve(c.g), curve(c.b), c.a));
}
