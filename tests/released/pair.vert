#version 450
layout(constant_id = 3) const float kScale = 2.0;
layout(push_constant) uniform Push { mat4 view; } push;
layout(location = 0) in vec4 position;
layout(location = 1) in ivec2 tags;
layout(location = 0) out vec2 uv;
layout(location = 1) flat out int tag;
void main() {
  gl_Position = push.view * position;
  uv = position.xy * kScale;
  tag = tags.x + gl_VertexIndex + gl_InstanceIndex;
}
