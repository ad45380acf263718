#version 450
uniform int mode;
uniform sampler2D picture;
out vec4 color;

bool isBright(vec2 at) { return texture(picture, at).r > 0.5; }

void main() {
  int sum = 0;
  for (int i = 0; i < mode; ++i) {
    if (i == 2)
      continue;
    else if (i > 5 || isBright(vec2(i)))
      break;
    sum += i;
  }
  do
    sum--;
  while (sum > 3 && mode != 0);

  switch (sum) {
  case 0:
  case 1:
    float carried = 0.5;
  default:
    color = vec4(carried);
    break;
    color = vec4(-1);
  case -2:
    discard;
  }
  color.a = mode > 0 ? 1.0 : 0.0;
}
