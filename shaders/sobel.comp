// Sobel edge detector: the length of the gradient of luma. A step from black to white gives 1.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D src;
layout(binding = 0) writeonly uniform image2D dst;
uniform float gain = 1.0;

float luma(ivec2 p) {
  vec3 color = texelFetch(src, clamp(p, ivec2(0), textureSize(src, 0) - 1), 0).rgb;
  return dot(color, vec3(0.299, 0.587, 0.114));
}

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  vec2 gradient = vec2(0.0);
  for (int i = -1; i <= 1; ++i) {
    float weight = i == 0 ? 0.5 : 0.25;
    gradient.x += weight * (luma(p + ivec2(1, i)) - luma(p + ivec2(-1, i)));
    gradient.y += weight * (luma(p + ivec2(i, 1)) - luma(p + ivec2(i, -1)));
  }
  imageStore(dst, p, vec4(vec3(gain * length(gradient)), 1.0));
}
