// Paints a sunset over mountains and a lake, in linear light far brighter than white: an input for
// the demo that needs no file.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(rgba16f, binding = 0) writeonly uniform image2D dst;
uniform float time = 0.0; // in seconds

// Positions are in image heights from the middle of the shore, with y up.
const float SHORE = 0.62;
const vec2 SUN = vec2(0.36, 0.2);

float hash(ivec2 cell) {
  uint h = uint(cell.x) * 0x9e3779b1u + uint(cell.y) * 0x85ebca6bu;
  h = (h ^ (h >> 15)) * 0x2c1b3c6du;
  h = (h ^ (h >> 13)) * 0x297a2d39u;
  return float(h >> 8) / 16777216.0;
}

float valueNoise(vec2 p) {
  ivec2 cell = ivec2(floor(p));
  vec2 t = smoothstep(0.0, 1.0, fract(p));
  return mix(mix(hash(cell), hash(cell + ivec2(1, 0)), t.x),
             mix(hash(cell + ivec2(0, 1)), hash(cell + ivec2(1, 1)), t.x), t.y);
}

float fractalNoise(vec2 p, int octaves) {
  float sum = 0.0, weight = 0.5;
  for (int i = 0; i < octaves; ++i) {
    sum += weight * valueNoise(p);
    p = 2.07 * p + 17.0;
    weight *= 0.5;
  }
  return sum;
}

vec3 glow(vec2 p) {
  float fromSun = distance(p, SUN);
  return vec3(3.0, 0.9, 0.15) * exp(-9.0 * fromSun) + vec3(0.7, 0.12, 0.03) * exp(-2.5 * fromSun);
}

vec3 sky(vec2 p, float pixel) {
  vec3 color = mix(vec3(0.7, 0.16, 0.07), vec3(0.008, 0.025, 0.13), smoothstep(-0.1, 0.55, p.y));
  color += glow(p) * (1.0 - smoothstep(0.1, 0.9, p.y));
  color += vec3(30.0, 18.0, 6.0) * clamp((0.035 - distance(p, SUN)) / pixel, 0.0, 1.0);
  float cloud = fractalNoise(vec2(p.x + 0.02 * time, 1.5) / (p.y + 0.12) * vec2(1.1, 3.0), 6);
  vec3 lit = mix(vec3(0.42, 0.1, 0.12) + 1.6 * glow(p), vec3(0.04, 0.02, 0.07) + 0.2 * glow(p),
                 smoothstep(0.5, 0.8, cloud));
  return mix(color, lit, 0.85 * smoothstep(0.47, 0.68, cloud) * smoothstep(0.15, 0.33, p.y));
}

// The sky behind five ridges, each darker than the one beyond it.
vec3 land(vec2 p, float pixel) {
  vec3 color = sky(p, pixel), haze = vec3(0.2, 0.06, 0.13) + 0.5 * glow(p);
  for (int i = 0; i < 5; ++i) {
    float near = float(i) / 4.0, valley = 0.62 + 0.9 * abs(p.x - SUN.x);
    float ridge = mix(0.3, 0.05, near) * valley *
                  (0.25 + fractalNoise(vec2(p.x * (2.5 + near), 7.0 * float(i)), 7));
    float mist = exp(-4.0 * near) * (0.55 + 0.45 * min((ridge - p.y) / ridge * 2.0, 1.0));
    color = mix(color, vec3(0.002, 0.002, 0.008) + mist * haze, clamp((ridge - p.y) / pixel, 0.0, 1.0));
  }
  return color;
}

void main() {
  ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
  vec2 size = vec2(imageSize(dst));
  vec2 p = (vec2(texel) + 0.5 - size * vec2(0.5, SHORE)) / size.y * vec2(1.0, -1.0);
  vec3 tint = vec3(1.0);
  if (p.y < 0.0) { // the lake mirrors the land, through waves that grow as they come nearer
    vec2 water = vec2(p.x, 1.0) / (0.08 - p.y);
    float wave = fractalNoise(water * vec2(3.0, 16.0) + vec2(0.0, time), 3) - 0.44;
    tint = mix(vec3(0.6, 0.6, 0.7), vec3(0.15, 0.22, 0.4), min(-2.5 * p.y, 1.0));
    p = vec2(p.x, -p.y) - wave * p.y * vec2(0.15, 0.7);
  }
  imageStore(dst, texel, vec4(tint * land(p, 1.0 / size.y), 1.0));
}
