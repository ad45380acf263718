// One step of heat diffusion on a float image.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(r32f, binding = 0) readonly uniform image2D heat;
layout(r32f, binding = 1) writeonly uniform image2D next;
uniform float rate = 0.2;

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy), last = imageSize(heat) - 1;
  float here = imageLoad(heat, p).r;
  float around = imageLoad(heat, ivec2(p.x > 0 ? p.x - 1 : 0, p.y)).r +
                 imageLoad(heat, ivec2(p.x < last.x ? p.x + 1 : last.x, p.y)).r +
                 imageLoad(heat, max(p - ivec2(0, 1), 0)).r +
                 imageLoad(heat, min(p + ivec2(0, 1), last)).r;
  imageStore(next, p, vec4(here + rate * (around - 4.0 * here)));
}
