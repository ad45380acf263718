#version 450
// Rectified inputs through shared memory, zeros beyond the edges, PReLU and a skip connection.
layout(local_size_y = 16) in;
layout(rgba8) readonly uniform image2D src;
layout(rgba16f) writeonly uniform image2D dst;
shared vec4 column[18];
void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID);
  int me = int(gl_LocalInvocationID.y);
  for (int i = me; i < 18; i += 16)
    column[i] = max(imageLoad(src, ivec2(p.x, p.y - me + i - 1)) - 0.5, 0.0);
  barrier();
  if (p.y >= imageSize(dst).y)
    return;
  vec4 sum = mat4(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16) * column[me] -
             column[me + 2] * mat4(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16) / 2;
  imageStore(dst, p, max(sum, 0.0) + vec4(0.1, 0.2, 0.3, 0.4) * min(sum, 0.0) + column[me + 1]);
}
