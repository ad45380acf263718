// Twelve bilinear samples on the way to the centre.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D src;
layout(rgba8, binding = 0) writeonly uniform image2D dst;

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  vec2 uv = (vec2(p) + 0.5) / vec2(imageSize(dst));
  vec4 sum = vec4(0.0);
  for (int i = 0; i < 12; ++i)
    sum += texture(src, mix(uv, vec2(0.5), float(i) * 0.001));
  imageStore(dst, p, sum / 12.0);
}
