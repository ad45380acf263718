// Six octaves of value noise: integer arithmetic, and no input.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(rgba8, binding = 0) writeonly uniform image2D dst;

float hash(ivec2 cell) {
  uint h = uint(cell.x) * 374761393u + uint(cell.y) * 668265263u;
  return float((h ^ h >> 13) * 1274126177u >> 8) / 16777216.0;
}

float valueNoise(vec2 at) {
  ivec2 cell = ivec2(floor(at));
  vec2 t = smoothstep(0.0, 1.0, fract(at));
  return mix(mix(hash(cell), hash(cell + ivec2(1, 0)), t.x),
             mix(hash(cell + ivec2(0, 1)), hash(cell + 1), t.x), t.y);
}

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  vec2 at = vec2(p) / 300.0;
  float sum = 0.0, weight = 0.5;
  for (int octave = 0; octave < 6; ++octave) {
    sum += weight * valueNoise(at);
    at = mat2(1.6, 1.2, -1.2, 1.6) * at;
    weight *= 0.5;
  }
  imageStore(dst, p, vec4(sum * sum, sum, sqrt(sum), 1.0));
}
