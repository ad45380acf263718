// A bilinear affine warp of an NV21 or NV12 frame, filtered by samplers. One invocation writes one
// chroma pair and its 2x2 luma, so launch it at the size of the chroma plane.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D lumaIn;
layout(binding = 1) uniform sampler2D chromaIn;
layout(r8, binding = 0) writeonly uniform image2D luma;
layout(rg8, binding = 1) writeonly uniform image2D chroma;
// Where an output position lies in the input; both in luma texels from the frame's centre.
uniform mat3x2 motion = mat3x2(1.0);

vec2 source(vec2 position) {
  vec2 fromCentre = motion * vec3(position - 0.5 * vec2(imageSize(luma)), 1.0);
  return fromCentre / vec2(textureSize(lumaIn, 0)) + 0.5;
}

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  imageStore(chroma, p, textureLod(chromaIn, source(vec2(2 * p) + 1.0), 0.0));
  for (int i = 0; i < 4; ++i) {
    ivec2 q = 2 * p + ivec2(i & 1, i >> 1);
    imageStore(luma, q, textureLod(lumaIn, source(vec2(q) + 0.5), 0.0));
  }
}
