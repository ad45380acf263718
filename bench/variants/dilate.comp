// Dilation by a disc of radius 2, skipping taps that fall outside the image.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(r8, binding = 0) readonly uniform image2D src;
layout(r8, binding = 1) writeonly uniform image2D dst;

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(src);
  float highest = 0.0;
  for (int y = -2; y <= 2; ++y) {
    for (int x = -2; x <= 2; ++x) {
      ivec2 q = p + ivec2(x, y);
      if (x * x + y * y > 5 || q.x < 0 || q.y < 0 || q.x >= size.x || q.y >= size.y)
        continue;
      highest = max(highest, imageLoad(src, q).r);
    }
  }
  imageStore(dst, p, vec4(highest));
}
