// Lights the mesh of knot.vert.
#version 430
in vec3 point, normal;
in vec2 place;
out vec4 dst;

const vec3 TO_LIGHT = normalize(vec3(0.3, 0.6, 0.75));

void main() {
  vec3 n = normalize(normal), toEye = normalize(-point);
  vec3 paint = 0.55 + 0.4 * cos(6.2831853 * (place.x + vec3(0.0, 0.33, 0.67)));
  float stripe = smoothstep(-0.3, 0.3, sin(6.2831853 * (30.0 * place.x + place.y)));
  float light = 0.35 + 0.75 * max(dot(n, TO_LIGHT), 0.0);
  float highlight = pow(max(dot(n, normalize(TO_LIGHT + toEye)), 0.0), 48.0);
  dst = vec4(paint * mix(0.8, 1.0, stripe) * light + 0.5 * highlight, 1.0);
}
