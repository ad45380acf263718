// Composites `src` onto `dst` in place, with a Porter-Duff operator or a PDF blend mode.
//   -DMODE=NAME    fixes the operator; otherwise the uniform `mode` chooses it
//   -DMASK         scales the source by the red channel of `mask`
//   -DSTRAIGHT     colours are not premultiplied by alpha, as in PNG files
//   -DFORMAT=NAME  the format of both images
// As an effect, it takes a `backdrop` and then `src`, of any format, and writes a new `dst`. Their
// alpha is then straight, as files have it, unless -DPREMULTIPLIED says otherwise.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;

const int CLEAR = 0, SRC = 1, DST = 2, OVER = 3, OVER_REVERSE = 4, IN = 5, IN_REVERSE = 6, OUT = 7,
          OUT_REVERSE = 8, ATOP = 9, ATOP_REVERSE = 10, XOR = 11, ADD = 12, SATURATE = 13;
const int MULTIPLY = 14, SCREEN = 15, OVERLAY = 16, DARKEN = 17, LIGHTEN = 18, COLOR_DODGE = 19,
          COLOR_BURN = 20, HARD_LIGHT = 21, SOFT_LIGHT = 22, DIFFERENCE = 23, EXCLUSION = 24,
          HUE = 25, SATURATION = 26, COLOR = 27, LUMINOSITY = 28;

#ifdef MODE
const int mode = MODE;
#else
uniform int mode = OVER;
#endif
#ifndef FORMAT
#define FORMAT rgba8
#endif

#ifdef GLSLCL_EFFECT
#if !defined(PREMULTIPLIED) && !defined(STRAIGHT)
#define STRAIGHT
#endif
uniform sampler2D backdrop, src;
writeonly uniform image2D dst;
#else
layout(FORMAT, binding = 0) readonly uniform image2D src;
layout(FORMAT, binding = 1) uniform image2D dst;
#endif
#ifdef MASK
layout(r8, binding = 2) readonly uniform image2D mask;
#endif

// The rectangle of `dst` that changes, and the texels of the others that lie on its first corner.
// Beyond their edges, `src` and `mask` are transparent.
uniform ivec2 origin = ivec2(0), extent = ivec2(1 << 30);
uniform ivec2 srcOrigin = ivec2(0), maskOrigin = ivec2(0);
uniform float opacity = 1.0;

// How much of the source and of the destination an operator keeps, given their alphas.
vec2 porterDuff(float sa, float da) {
  switch (mode) {
  case SRC:          return vec2(1.0, 0.0);
  case DST:          return vec2(0.0, 1.0);
  case OVER:         return vec2(1.0, 1.0 - sa);
  case OVER_REVERSE: return vec2(1.0 - da, 1.0);
  case IN:           return vec2(da, 0.0);
  case IN_REVERSE:   return vec2(0.0, sa);
  case OUT:          return vec2(1.0 - da, 0.0);
  case OUT_REVERSE:  return vec2(0.0, 1.0 - sa);
  case ATOP:         return vec2(da, 1.0 - sa);
  case ATOP_REVERSE: return vec2(1.0 - da, sa);
  case XOR:          return vec2(1.0 - da, 1.0 - sa);
  case ADD:          return vec2(1.0, 1.0);
  case SATURATE:     return vec2(sa > 1.0 - da ? (1.0 - da) / sa : 1.0, 1.0);
  default:           return vec2(0.0);
  }
}

// The blend functions of ISO 32000-1, section 11.3.5, on straight colours: backdrop b, source s.
vec3 screen(vec3 b, vec3 s) { return b + s - b * s; }

vec3 hardLight(vec3 b, vec3 s) {
  return mix(screen(b, 2.0 * s - 1.0), 2.0 * b * s, lessThanEqual(s, vec3(0.5)));
}

vec3 softLight(vec3 b, vec3 s) {
  vec3 lifted = mix(sqrt(b), ((16.0 * b - 12.0) * b + 4.0) * b, lessThanEqual(b, vec3(0.25)));
  return b + (2.0 * s - 1.0) * mix(lifted - b, b * (1.0 - b), lessThanEqual(s, vec3(0.5)));
}

// The threshold keeps the rounding of the division by alpha from turning 0 / 0 into 1.
vec3 dodge(vec3 b, vec3 s) {
  return mix(min(b / max(1.0 - s, 1e-9), 1.0), vec3(0.0), lessThan(b, vec3(1e-6)));
}

float lowest(vec3 c) { return min(c.r, min(c.g, c.b)); }
float highest(vec3 c) { return max(c.r, max(c.g, c.b)); }
float luminosity(vec3 c) { return dot(c, vec3(0.3, 0.59, 0.11)); }
float saturation(vec3 c) { return highest(c) - lowest(c); }

vec3 withSaturation(vec3 c, float s) { return (c - lowest(c)) * s / max(saturation(c), 1e-9); }

// Shifts a colour to luminosity l, then pulls it towards that grey until it is in range.
vec3 withLuminosity(vec3 c, float l) {
  vec3 chroma = c - luminosity(c);
  float room = min(l / max(-lowest(chroma), 1e-9), (1.0 - l) / max(highest(chroma), 1e-9));
  return l + chroma * min(room, 1.0);
}

vec3 blend(vec3 b, vec3 s) {
  switch (mode) {
  case MULTIPLY:    return b * s;
  case SCREEN:      return screen(b, s);
  case OVERLAY:     return hardLight(s, b);
  case DARKEN:      return min(b, s);
  case LIGHTEN:     return max(b, s);
  case COLOR_DODGE: return dodge(b, s);
  case COLOR_BURN:  return 1.0 - dodge(1.0 - b, 1.0 - s);
  case HARD_LIGHT:  return hardLight(b, s);
  case SOFT_LIGHT:  return softLight(b, s);
  case DIFFERENCE:  return abs(b - s);
  case EXCLUSION:   return b + s - 2.0 * b * s;
  case HUE:         return withLuminosity(withSaturation(s, saturation(b)), luminosity(b));
  case SATURATION:  return withLuminosity(withSaturation(b, saturation(s)), luminosity(b));
  case COLOR:       return withLuminosity(s, luminosity(b));
  default:          return withLuminosity(b, luminosity(s));
  }
}

vec4 premultiplied(vec4 c) { return vec4(c.rgb * c.a, c.a); }
vec4 straight(vec4 c) { return vec4(c.rgb / max(c.a, 1e-9), c.a); }

vec4 composite(vec4 s, vec4 d) {
  if (mode < MULTIPLY) {
    vec2 keep = porterDuff(s.a, d.a);
    return s * keep.x + d * keep.y;
  }
  vec4 overlap = vec4(blend(straight(d).rgb, straight(s).rgb), 1.0);
  return s * (1.0 - d.a) + d * (1.0 - s.a) + overlap * s.a * d.a;
}

// The new value of `d`, which lies at `p` within the rectangle.
vec4 shade(ivec2 p, vec4 s, vec4 d) {
  float coverage = opacity;
#ifdef MASK
  coverage *= imageLoad(mask, maskOrigin + p).r;
#endif
#ifdef STRAIGHT
  vec4 result = composite(premultiplied(s) * coverage, premultiplied(d));
  return straight(vec4(result.rgb, min(result.a, 1.0)));
#else
  return composite(s * coverage, d);
#endif
}

#ifdef GLSLCL_EFFECT
bool isWithin(ivec2 p, ivec2 size) { return all(lessThan(uvec2(p), uvec2(size))); }

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy), p = at - origin;
  vec4 s = vec4(0.0), d = texelFetch(backdrop, at, 0);
  if (isWithin(srcOrigin + p, textureSize(src, 0)))
    s = texelFetch(src, srcOrigin + p, 0);
  imageStore(dst, at, isWithin(p, extent) ? shade(p, s, d) : d);
}
#else
void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(p, extent)))
    return;
  imageStore(dst, origin + p, shade(p, imageLoad(src, srcOrigin + p), imageLoad(dst, origin + p)));
}
#endif
