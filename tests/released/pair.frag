#version 450
layout(set = 1, binding = 0) uniform texture2D picture;
layout(set = 1, binding = 1) uniform sampler state;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int tag;
layout(location = 0) out vec4 colour;
layout(location = 1) out ivec2 tags;
void main() {
  if (!gl_FrontFacing) discard;
  colour = texture(sampler2D(picture, state), uv, 0.5) + fwidth(uv.x);
  tags = ivec2(tag, gl_FragCoord.x);
  gl_FragDepth = 0.25;
}
