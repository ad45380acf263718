#version 450
layout(local_size_x = 8, local_size_y = 4) in;
const int kTaps = 3;
struct Light { vec3 colour; float power[2]; };
layout(std140, binding = 1) uniform Scene { layout(row_major) mat3x2 turn; Light lights[2]; bool on; } scene;
layout(std430, binding = 2) coherent buffer Totals { dvec2 sum; uint bins[]; };
layout(rgba16f, binding = 3) restrict writeonly uniform image2DArray layers[2];
layout(r32ui) uniform uimage3D counts;
layout(binding = 5) uniform samplerCubeShadow shadow;
layout(binding = 6) uniform sampler2D picture;
uniform float gain = 1.5, weights[3] = float[](1, 2, 1);
const ivec2 kSteps[3] = ivec2[](ivec2(-1, 0), ivec2(0), ivec2(1, 0));
shared vec4 tile[32];

void split(vec4 texel, out float light, inout uint bin) {
  light = pow(dot(texel.rgb, scene.lights[bin & 1u].colour), 2.2);
  switch (int(light)) {
  case 0: bin += 1u;
  default: bin = min(bin, uint(bins.length()));
  }
}

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID);
  vec4 total = textureGatherOffset(picture, scene.turn * vec3(p, 1), ivec2(1, -1), 2);
  for (int i = 0; i < kTaps; ++i) {
    if (!scene.on) continue;
    total += texelFetch(picture, p + kSteps[i], 0) * weights[i];
  }
  tile[gl_LocalInvocationIndex] = total * texture(shadow, total);
  memoryBarrierShared();
  barrier();
  float light;
  uint bin = imageAtomicCompSwap(counts, ivec3(p, 0), 0u, 1u);
  split(tile[31u - gl_LocalInvocationIndex], light, bin);
  atomicAdd(bins[bin], 1u);
  sum += double(light);
  imageStore(layers[1], ivec3(p, 0), total * gain);
}
