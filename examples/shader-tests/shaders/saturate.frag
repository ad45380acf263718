#version 330
#include "colour.glsl"

uniform sampler2D source;
uniform float saturation = 1.0;
out vec4 result;

void main() {
  vec4 texel = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
  result = vec4(mix(vec3(luma(texel.rgb)), texel.rgb, saturation), texel.a);
}
