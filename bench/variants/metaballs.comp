// The field of 64 balls: a long loop with no input, bound by its reciprocals.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(rgba8, binding = 0) writeonly uniform image2D dst;

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  vec2 at = vec2(p) / 4000.0;
  float field = 0.0;
  for (int ball = 0; ball < 64; ++ball) {
    vec2 away = at - vec2(1.0 + 0.9 * sin(float(ball)), 0.5 + 0.5 * cos(float(ball) * 1.3));
    field += 0.0005 / (dot(away, away) + 0.002);
  }
  imageStore(dst, p, vec4(field, field * field, 1.0 - field, 1.0));
}
