#version 450
uniform float scale = 2.0;
float offset = scale + 1.0;
int counter = 3;

void swapped(inout vec2 pair, out int steps, const float by) {
  pair = pair.yx * by;
  steps = counter;
}

float first(int a, int b) { return a; }

void main() {
  float steps[2];
  swapped(gl_Position.wy, steps[counter++], 2);
  gl_Position.x = first(counter, counter++) + offset;
}
