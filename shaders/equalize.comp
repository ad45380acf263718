// Histogram equalisation, pass 3 of 3: moves each texel's luma along the curve and keeps its chroma.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D src;
layout(binding = 0) writeonly uniform image2D dst;
layout(std430, binding = 0) readonly buffer Curve { float curve[256]; };

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  vec4 texel = texelFetch(src, p, 0);
  uvec3 color = uvec3(clamp(texel.rgb, 0.0, 1.0) * 255.0 + 0.5);
  uint level = (77u * color.r + 150u * color.g + 29u * color.b + 128u) >> 8;
  imageStore(dst, p, vec4(texel.rgb + curve[level] - float(level) / 255.0, texel.a));
}
