// Grades colours through a look-up table, such as a .cube file, by tetrahedral interpolation.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D src;
layout(binding = 1) uniform sampler3D lut;
layout(binding = 0) writeonly uniform image2D dst;
#ifdef GLSLCL_CURVES // the table has a curve for each channel, which comes before its cube
layout(binding = 2) uniform sampler1D glslcl_curves;
#endif
uniform float strength = 1.0;

vec3 entry(ivec3 p) { return texelFetch(lut, p, 0).rgb; }

vec3 curved(vec3 colour) {
#ifdef GLSLCL_CURVES
  int last = textureSize(glslcl_curves, 0) - 1;
  for (int channel = 0; channel < 3; ++channel) {
    float place = clamp(colour[channel], 0.0, 1.0) * float(last);
    int first = min(int(place), last - 1);
    colour[channel] = mix(texelFetch(glslcl_curves, first, 0)[channel],
                          texelFetch(glslcl_curves, first + 1, 0)[channel], place - float(first));
  }
#endif
  return colour;
}

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  vec4 texel = texelFetch(src, p, 0);
  ivec3 last = textureSize(lut, 0) - 1;
  vec3 place = clamp(curved(texel.rgb), 0.0, 1.0) * vec3(last);
  ivec3 cell = min(ivec3(place), last - 1);
  vec3 f = place - vec3(cell);

  // Walk from the cell's first corner to its last, along the axes in the order of their fractions.
  ivec3 ahead = ivec3(f.r >= f.g, f.g >= f.b, f.b > f.r), behind = 1 - ahead.brg;
  float high = max(f.r, max(f.g, f.b)), low = min(f.r, min(f.g, f.b));
  float middle = f.r + f.g + f.b - high - low;
  vec3 graded = (1.0 - high) * entry(cell) + (high - middle) * entry(cell + min(ahead, behind)) +
                (middle - low) * entry(cell + max(ahead, behind)) + low * entry(cell + 1);
  imageStore(dst, p, vec4(mix(texel.rgb, graded, strength), texel.a));
}
