// The 5x5 binomial blur through helper functions, with min and max for clamp.
#version 430
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba8, binding = 0) readonly uniform image2D src;
layout(rgba8, binding = 1) writeonly uniform image2D dst;

vec4 fetch(int x, int y) {
  ivec2 size = imageSize(src);
  return imageLoad(src, ivec2(max(0, min(x, size.x - 1)), min(max(y, 0), size.y - 1)));
}

vec4 row(int x, int y) {
  return fetch(x - 2, y) + fetch(x + 2, y) + 4.0 * (fetch(x - 1, y) + fetch(x + 1, y)) +
         6.0 * fetch(x, y);
}

void main() {
  int x = int(gl_GlobalInvocationID.x), y = int(gl_GlobalInvocationID.y);
  if (x >= imageSize(dst).x || y >= imageSize(dst).y)
    return;
  vec4 sum = row(x, y - 2) + row(x, y + 2) + 4.0 * (row(x, y - 1) + row(x, y + 1));
  imageStore(dst, ivec2(x, y), (sum + 6.0 * row(x, y)) / 256.0);
}
