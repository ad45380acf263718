// The Mandelbrot set: neighbouring pixels leave the loop at different times.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(rgba8, binding = 0) writeonly uniform image2D dst;
uniform int limit = 64;

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  vec2 c = (vec2(p) + 0.5) / vec2(imageSize(dst)) * vec2(3.2, 1.8) - vec2(2.2, 0.9), z = c;
  int n = 0;
  for (; n < limit; ++n) {
    if (dot(z, z) > 4.0)
      break;
    z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
  }
  float t = float(n) / float(limit);
  imageStore(dst, p, n == limit ? vec4(0.0, 0.0, 0.0, 1.0) : vec4(sqrt(t), t, t * t, 1.0));
}
