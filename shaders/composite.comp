// Composites a source onto `dst` in place, as pixman does. Images may have any format.
//   -DMODE=NAME        fixes the operator; otherwise the uniform `mode` chooses it
//   -DSOLID, -DLINEAR, -DRADIAL  the source is a colour or a gradient instead of `src`
//   -DALPHA_MASK       scales the source by the alpha of `mask`
//   -DCOMPONENT_ALPHA  scales each channel by the same channel of `mask`
//   -DMASK             scales the source by a grey `mask`, of format r8
//   -DTRANSFORM        gives the source and the mask a transform, a filter and a repeat mode
//   -DRECTANGLES       composites each rectangle of a list, in order
//   -DSTRAIGHT         colours are not premultiplied by alpha, as in PNG files
//   -DFORMAT=NAME      declares the format of `src` and `dst`
// As an effect, it takes a `backdrop` and then `src`, and writes a new `dst`. Their alpha is then
// straight, as files have it, unless -DPREMULTIPLIED says otherwise.
#version 430
#extension GL_GOOGLE_include_directive : require
#include "composite.glsl"

#if defined(STRAIGHT) || (defined(GLSLCL_EFFECT) && !defined(PREMULTIPLIED))
const bool IS_STRAIGHT = true;
#else
const bool IS_STRAIGHT = false;
#endif

#ifdef MODE
const int mode = MODE;
#else
uniform int mode = OVER;
#endif
uniform float opacity = 1.0;

#ifdef FORMAT
#define SURFACE(BINDING) layout(FORMAT, binding = BINDING)
#else
#define SURFACE(BINDING) layout(binding = BINDING)
#endif

#ifdef GLSLCL_EFFECT
uniform sampler2D backdrop;
writeonly uniform image2D dst;
#endif

#if defined(TRANSFORM) || defined(LINEAR) || defined(RADIAL)
uniform mat3 srcTransform = mat3(1.0);
uniform int srcRepeat = REPEAT_NONE;
#endif

#if defined(SOLID)
uniform vec4 color = vec4(0.0, 0.0, 0.0, 1.0); // straight
vec4 sourceAt(ivec2 p) { return premultiplied(color); }
#elif defined(LINEAR)
uniform Stops stops;
uniform vec2 from, to;
vec4 sourceAt(ivec2 p) {
  return linearGradient(stops, from, to, transformed(srcTransform, p), srcRepeat);
}
#elif defined(RADIAL)
uniform Stops stops;
uniform vec3 from, to;
vec4 sourceAt(ivec2 p) {
  return radialGradient(stops, from, to, transformed(srcTransform, p), srcRepeat);
}
#else
#ifdef GLSLCL_EFFECT
uniform sampler2D src;
#else
SURFACE(0) readonly uniform image2D src;
#endif
#ifdef TRANSFORM
uniform int srcFilter = NEAREST;
vec4 sourceAt(ivec2 p) {
  return sampleAt(src, transformed(srcTransform, p), srcFilter, srcRepeat, IS_STRAIGHT);
}
#else
vec4 sourceAt(ivec2 p) { return texelAt(src, p, REPEAT_NONE, IS_STRAIGHT); }
#endif
#endif

#ifndef GLSLCL_EFFECT
SURFACE(1) uniform image2D dst;
#endif

#if defined(MASK) || defined(ALPHA_MASK) || defined(COMPONENT_ALPHA)
#if defined(COMPONENT_ALPHA)
layout(binding = 2) readonly uniform image2D mask;
#define CHANNELS rgba
#elif defined(ALPHA_MASK)
layout(binding = 2) readonly uniform image2D mask;
#define CHANNELS aaaa
#else
layout(r8, binding = 2) readonly uniform image2D mask;
#define CHANNELS rrrr
#endif
#ifdef TRANSFORM
uniform mat3 maskTransform = mat3(1.0);
uniform int maskFilter = NEAREST, maskRepeat = REPEAT_NONE;
vec4 maskAt(ivec2 p) {
  return sampleAt(mask, transformed(maskTransform, p), maskFilter, maskRepeat, false).CHANNELS;
}
#else
vec4 maskAt(ivec2 p) { return texelAt(mask, p, REPEAT_NONE, false).CHANNELS; }
#endif
#else
vec4 maskAt(ivec2 p) { return vec4(1.0); }
#endif

// The new value of `d`, given its pixel in the source and in the mask.
vec4 shade(ivec2 inSource, ivec2 inMask, vec4 d) {
  vec4 result = composite(mode, sourceAt(inSource), opacity * maskAt(inMask),
                          IS_STRAIGHT ? premultiplied(d) : d);
  return IS_STRAIGHT ? straight(vec4(result.rgb, min(result.a, 1.0))) : result;
}

#ifdef RECTANGLES
#ifdef GLSLCL_EFFECT
#error "a list of rectangles is composited in place, so bind the images with --image"
#endif
layout(local_size_x = 16) in;

struct Rectangle {
  ivec2 origin, extent, srcOrigin, maskOrigin;
};
layout(std430, binding = 3) readonly buffer Rectangles { Rectangle rectangles[]; };

// Each pixel belongs to one invocation, so rectangles that overlap keep their order. The rows of
// work-groups share `dst` out in bands, and the columns take turns along a row. Any dispatch covers
// it all.
void main() {
  ivec2 size = imageSize(dst), id = ivec2(gl_GlobalInvocationID.xy);
  ivec2 invocations = ivec2(gl_NumWorkGroups.xy * gl_WorkGroupSize.xy);
  int band = (size.y + invocations.y - 1) / invocations.y;
  int first = id.y * band, end = min(first + band, size.y);
  for (int i = 0; i < rectangles.length(); ++i) {
    Rectangle r = rectangles[i];
    int top = max(r.origin.y, first), bottom = min(r.origin.y + r.extent.y, end);
    if (top >= bottom)
      continue;
    int left = max(r.origin.x, 0), right = min(r.origin.x + r.extent.x, size.x);
    for (int start = left - left % invocations.x; start < right; start += invocations.x) {
      // A whole group stores or none of it does, so that a CPU can store one vector.
      int x = start + id.x;
      if ((x | 15) < left || (x & ~15) >= right)
        continue;
      for (int y = top; y < bottom; ++y) {
        ivec2 p = ivec2(x, y) - r.origin;
        vec4 d = imageLoad(dst, ivec2(x, y));
        vec4 result = shade(r.srcOrigin + p, r.maskOrigin + p, d);
        imageStore(dst, ivec2(x, y), x >= left && x < right ? result : d);
      }
    }
  }
}
#else
layout(local_size_x = 16, local_size_y = 16) in;

// The rectangle of `dst` that changes, and the pixels of the others that lie on its first corner.
uniform ivec2 origin = ivec2(0), extent = ivec2(1 << 30);
uniform ivec2 srcOrigin = ivec2(0), maskOrigin = ivec2(0);

void main() {
#ifdef GLSLCL_EFFECT
  ivec2 at = ivec2(gl_GlobalInvocationID.xy), p = at - origin;
  vec4 d = texelFetch(backdrop, at, 0);
  imageStore(dst, at, isWithin(p, extent) ? shade(srcOrigin + p, maskOrigin + p, d) : d);
#else
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  if (all(lessThan(p, extent)))
    imageStore(dst, origin + p, shade(srcOrigin + p, maskOrigin + p, imageLoad(dst, origin + p)));
#endif
}
#endif
