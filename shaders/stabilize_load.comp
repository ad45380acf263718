// A bilinear affine warp of an NV21 or NV12 frame, filtered by hand from image loads. One invocation
// writes one chroma pair and its 2x2 luma, so launch it at the size of the chroma plane.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(r8, binding = 2) readonly uniform image2D lumaIn;
layout(rg8, binding = 3) readonly uniform image2D chromaIn;
layout(r8, binding = 0) writeonly uniform image2D luma;
layout(rg8, binding = 1) writeonly uniform image2D chroma;
// Where an output position lies in the input; both in luma texels from the frame's centre.
uniform mat3x2 motion = mat3x2(1.0);

vec2 source(vec2 position) {
  vec2 fromCentre = motion * vec3(position - 0.5 * vec2(imageSize(luma)), 1.0);
  return fromCentre + 0.5 * vec2(imageSize(lumaIn));
}

vec4 bilinear(readonly image2D plane, vec2 position) {
  ivec2 last = imageSize(plane) - 1;
  vec2 at = clamp(position - 0.5, vec2(0.0), vec2(last)), weight = fract(at);
  ivec2 a = ivec2(at), b = min(a + 1, last);
  return mix(mix(imageLoad(plane, a), imageLoad(plane, ivec2(b.x, a.y)), weight.x),
             mix(imageLoad(plane, ivec2(a.x, b.y)), imageLoad(plane, b), weight.x), weight.y);
}

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  imageStore(chroma, p, bilinear(chromaIn, 0.5 * source(vec2(2 * p) + 1.0)));
  for (int i = 0; i < 4; ++i) {
    ivec2 q = 2 * p + ivec2(i & 1, i >> 1);
    imageStore(luma, q, bilinear(lumaIn, source(vec2(q) + 0.5)));
  }
}
