// Small shaders for the tests of the API and the command line.
#pragma once

namespace glslcl::test {

constexpr const char *kCompute = R"(#version 430
layout(local_size_x = 8, local_size_y = 4) in;
layout(rgba8, binding = 2) uniform image2D picture;
uniform float gain = 1.5;
void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID);
  imageStore(picture, p, imageLoad(picture, p) * gain);
}
)";

constexpr const char *kVertex = R"(#version 330
in vec4 position;
out vec2 uv;
void main() { gl_Position = position; uv = position.xy; }
)";

constexpr const char *kFragment = R"(#version 330
uniform sampler2D source;
in vec2 uv;
out vec4 colour;
void main() { colour = texture(source, uv); }
)";

// Draws one warning, on line 2.
constexpr const char *kWarns = "#version 330\n#extension GL_no_such : enable\nvoid main() {}\n";

} // namespace glslcl::test
