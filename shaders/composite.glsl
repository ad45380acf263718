// A compositor's parts, as pixman and the X Render extension define them: operators, sampling and
// gradients. Include it in GLSL 4.20 or later. Colours are premultiplied by alpha unless a comment
// says otherwise. Pass constants where you can, and only the code that they choose is kept.
#ifndef COMPOSITE_GLSL
#define COMPOSITE_GLSL
#extension GL_EXT_shader_image_load_formatted : require

// Operators

const int CLEAR = 0, SRC = 1, DST = 2, OVER = 3, OVER_REVERSE = 4, IN = 5, IN_REVERSE = 6, OUT = 7,
          OUT_REVERSE = 8, ATOP = 9, ATOP_REVERSE = 10, XOR = 11, ADD = 12, SATURATE = 13;
const int MULTIPLY = 14, SCREEN = 15, OVERLAY = 16, DARKEN = 17, LIGHTEN = 18, COLOR_DODGE = 19,
          COLOR_BURN = 20, HARD_LIGHT = 21, SOFT_LIGHT = 22, DIFFERENCE = 23, EXCLUSION = 24,
          HUE = 25, SATURATION = 26, COLOR = 27, LUMINOSITY = 28;
// The first twelve again, for shapes that overlap as little as they can, or as much.
const int DISJOINT_CLEAR = 29, DISJOINT_SRC = 30, DISJOINT_DST = 31, DISJOINT_OVER = 32,
          DISJOINT_OVER_REVERSE = 33, DISJOINT_IN = 34, DISJOINT_IN_REVERSE = 35, DISJOINT_OUT = 36,
          DISJOINT_OUT_REVERSE = 37, DISJOINT_ATOP = 38, DISJOINT_ATOP_REVERSE = 39,
          DISJOINT_XOR = 40;
const int CONJOINT_CLEAR = 41, CONJOINT_SRC = 42, CONJOINT_DST = 43, CONJOINT_OVER = 44,
          CONJOINT_OVER_REVERSE = 45, CONJOINT_IN = 46, CONJOINT_IN_REVERSE = 47, CONJOINT_OUT = 48,
          CONJOINT_OUT_REVERSE = 49, CONJOINT_ATOP = 50, CONJOINT_ATOP_REVERSE = 51,
          CONJOINT_XOR = 52;

vec4 premultiplied(vec4 c) { return vec4(c.rgb * c.a, c.a); }
vec4 straight(vec4 c) { return vec4(c.rgb / max(c.a, 1e-9), c.a); }

// The share of a shape with coverage `a` that lies within one with coverage `b`.
vec4 shareWithin(int mode, vec4 a, vec4 b) {
  if (mode < SATURATE)
    return b;
  bool isConjoint = mode >= CONJOINT_CLEAR;
  vec4 share = clamp((isConjoint ? b : 1.0 - b) / max(a, 1e-30), 0.0, 1.0);
  share = mix(share, vec4(1.0), equal(a, vec4(0.0)));
  return isConjoint ? share : 1.0 - share;
}

// `sa` has the source's alpha for each channel.
vec4 porterDuff(int mode, vec4 s, vec4 sa, vec4 d) {
  vec4 sIn = shareWithin(mode, sa, d.aaaa), dIn = shareWithin(mode, d.aaaa, sa);
  vec4 sOut = 1.0 - sIn, dOut = 1.0 - dIn;
  switch (mode < DISJOINT_CLEAR ? mode : (mode - DISJOINT_CLEAR) % 12) {
  case SRC:          return s;
  case DST:          return d;
  case OVER:         return s + d * dOut;
  case SATURATE:
  case OVER_REVERSE: return s * sOut + d;
  case IN:           return s * sIn;
  case IN_REVERSE:   return d * dIn;
  case OUT:          return s * sOut;
  case OUT_REVERSE:  return d * dOut;
  case ATOP:         return s * sIn + d * dOut;
  case ATOP_REVERSE: return s * sOut + d * dIn;
  case XOR:          return s * sOut + d * dOut;
  case ADD:          return s + d;
  default:           return vec4(0.0);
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

vec3 blend(int mode, vec3 b, vec3 s) {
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

// Composites `s` onto `d`. Each channel of `coverage` masks the same channel of the source, which
// is called component alpha.
vec4 composite(int mode, vec4 s, vec4 coverage, vec4 d) {
  vec4 sa = s.a * coverage;
  if (mode < MULTIPLY || mode > LUMINOSITY)
    return porterDuff(mode, s * coverage, sa, d);
  vec4 overlap = vec4(blend(mode, straight(d).rgb, straight(s).rgb), 1.0);
  return s * coverage * (1.0 - d.a) + d * (1.0 - sa) + overlap * sa * d.a;
}

vec4 composite(int mode, vec4 s, vec4 d) { return composite(mode, s, vec4(1.0), d); }

// Sampling

const int NEAREST = 0, BILINEAR = 1;
// What lies beyond the edges: nothing, more tiles, the nearest edge, or mirrored tiles.
const int REPEAT_NONE = 0, REPEAT_NORMAL = 1, REPEAT_PAD = 2, REPEAT_REFLECT = 3;

// Where the centre of pixel `p` lies in a source. The transform may be projective.
vec2 transformed(mat3 transform, ivec2 p) {
  vec3 at = transform * vec3(vec2(p) + 0.5, 1.0);
  return at.z == 1.0 ? at.xy : at.xy / at.z;
}

bool isWithin(ivec2 p, ivec2 size) { return all(lessThan(uvec2(p), uvec2(size))); }

ivec2 repeated(ivec2 p, ivec2 size, int repeat) {
  if (repeat == REPEAT_NONE)
    return p;
  if (repeat == REPEAT_PAD)
    return clamp(p, ivec2(0), size - 1);
  // GLSL's % is undefined below zero. Texel -1 mirrors texel 0.
  ivec2 period = repeat == REPEAT_NORMAL ? size : 2 * size, sign = p >> 31;
  ivec2 place = ((p ^ sign) % period ^ sign) + (period & sign);
  return repeat == REPEAT_NORMAL ? place : min(place, period - 1 - place);
}

// For an image and for a sampler, this defines
//   vec4 texelAt(source, ivec2 p, int repeat, bool isStraight)
//   vec4 sampleAt(source, vec2 at, int filtering, int repeat, bool isStraight)
// Straight texels are premultiplied before they are filtered. A point on the border of two texels
// has the earlier one as its nearest.
#define COMPOSITE_SAMPLING(TYPE, SIZE, LOAD)                                                       \
  vec4 texelAt(TYPE source, ivec2 p, int repeat, bool isStraight) {                                \
    p = repeated(p, SIZE, repeat);                                                                 \
    vec4 texel = LOAD;                                                                             \
    return !isWithin(p, SIZE) ? vec4(0.0) : isStraight ? premultiplied(texel) : texel;             \
  }                                                                                                \
  vec4 sampleAt(TYPE source, vec2 at, int filtering, int repeat, bool isStraight) {                \
    if (filtering == NEAREST)                                                                      \
      return texelAt(source, ivec2(ceil(at)) - 1, repeat, isStraight);                             \
    vec2 corner = floor(at - 0.5), weight = at - 0.5 - corner;                                     \
    vec4 rows[2];                                                                                  \
    for (int y = 0; y < 2; ++y)                                                                    \
      rows[y] = mix(texelAt(source, ivec2(corner) + ivec2(0, y), repeat, isStraight),              \
                    texelAt(source, ivec2(corner) + ivec2(1, y), repeat, isStraight), weight.x);   \
    return mix(rows[0], rows[1], weight.y);                                                        \
  }
COMPOSITE_SAMPLING(readonly image2D, imageSize(source), imageLoad(source, p))
COMPOSITE_SAMPLING(sampler2D, textureSize(source, 0), texelFetch(source, p, 0))
#undef COMPOSITE_SAMPLING

// Gradients

#ifndef MOST_STOPS
#define MOST_STOPS 16
#endif

struct Stops {
  int count;
  float at[MOST_STOPS];   // rising, from 0 to 1
  vec4 color[MOST_STOPS]; // straight
};

float ramp(float from, float to, float t) {
  return t >= to ? 1.0 : t <= from ? 0.0 : (t - from) / (to - from);
}

vec4 gradientAt(Stops stops, float t, int repeat) {
  if (repeat == REPEAT_NORMAL) // the last stop leads to the next tile's first
    t = stops.at[0] + fract(t - stops.at[0]);
  else if (repeat == REPEAT_REFLECT)
    t = abs(t - 2.0 * round(0.5 * t));
  vec4 color = stops.color[0];
  float last = stops.at[0];
  for (int i = 1; i < MOST_STOPS && i < stops.count; ++i) {
    color = mix(color, stops.color[i], ramp(last, stops.at[i], t));
    last = stops.at[i];
  }
  if (repeat == REPEAT_NORMAL)
    color = mix(color, stops.color[0], ramp(last, stops.at[0] + 1.0, t));
  return repeat == REPEAT_NONE && (t < stops.at[0] || t >= last) ? vec4(0.0) : premultiplied(color);
}

vec4 linearGradient(Stops stops, vec2 from, vec2 to, vec2 at, int repeat) {
  vec2 along = to - from;
  return gradientAt(stops, dot(at - from, along) / max(dot(along, along), 1e-30), repeat);
}

// `from` and `to` are circles: x, y and radius. A point takes the colour of the last circle between
// or beyond them that passes through it (ISO 32000-1, section 8.7.4.5.4).
vec4 radialGradient(Stops stops, vec3 from, vec3 to, vec2 at, int repeat) {
  const vec3 SIGNS = vec3(1.0, 1.0, -1.0);
  vec3 change = to - from, offset = vec3(at, 0.0) - from;
  float a = dot(change, change * SIGNS), b = dot(offset, change * SIGNS);
  float c = dot(offset, offset * SIGNS), square = b * b - a * c;
  if (square < 0.0 || (a == 0.0 && b == 0.0))
    return vec4(0.0);
  // This form of the roots loses no precision when `a` is small.
  float q = b + (b < 0.0 ? -sqrt(square) : sqrt(square)), one = q == 0.0 ? 0.0 : c / q;
  float other = a == 0.0 ? one : q / a;
  vec2 t = vec2(max(one, other), min(one, other));
  bvec2 isValid = repeat == REPEAT_NONE ? equal(t, clamp(t, 0.0, 1.0))
                                        : greaterThanEqual(from.z + t * change.z, vec2(0.0));
  return any(isValid) ? gradientAt(stops, isValid.x ? t.x : t.y, repeat) : vec4(0.0);
}

#endif
