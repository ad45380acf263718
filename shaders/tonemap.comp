// Maps linear light of any range to sRGB, with the extended Reinhard curve on each channel.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D src;
layout(binding = 0) writeonly uniform image2D dst;
uniform float exposure = 0.0; // in stops
uniform float white = 4.0;    // the exposed value that becomes 1

vec3 encodeSrgb(vec3 c) {
  return mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, 12.92 * c, lessThan(c, vec3(0.0031308)));
}

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  vec4 texel = texelFetch(src, p, 0);
  vec3 light = clamp(texel.rgb * exp2(exposure), 0.0, white);
  vec3 mapped = light * (1.0 + light / (white * white)) / (1.0 + light);
  imageStore(dst, p, vec4(encodeSrgb(mapped), texel.a));
}
