#version 450
#pragma name Lines
#pragma parameter DEPTH "How dark the lines are" 0.5 0.0 1.0 0.1
layout(set = 0, binding = 0) uniform Global { mat4 MVP; vec4 SourceSize; float DEPTH; } global;
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
void main() { gl_Position = global.MVP * Position; uv = TexCoord; }
#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 FragColor;
layout(set = 0, binding = 1) uniform sampler2D Source;
void main() {
  FragColor = texture(Source, uv) * (1 - global.DEPTH * step(0.5, fract(uv.y * global.SourceSize.y)));
}
