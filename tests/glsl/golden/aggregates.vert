#version 450
struct Light {
  vec2 at;
  float power;
};
const float kWeights[] = {0.25, 0.5, 0.25};
layout(location = 1) in vec2 position;
uniform mat2 rotation;
uniform Light lights[2];
uniform int n;
out Varyings {
  flat int same;
  float open[];
} varyings;

void main() {
  vec2 turned = rotation * position;
  varyings.same = int(lights[0] == lights[n]);
  varyings.open[2] = kWeights[n] + (turned + 1)[n];
  gl_Position.zyx[n] = 1.0;
  gl_ClipDistance[1] = gl_ClipDistance.length();
}
