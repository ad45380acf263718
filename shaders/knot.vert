// Makes a tube around a trefoil knot, from no input. Each instance is one ring of the tube: a
// triangle strip of 2 * (sides + 1) vertices. Draw `rings` instances.
#version 430
uniform int rings = 600, sides = 48;
uniform float yaw = 0.45, pitch = 0.5; // in radians
out vec3 point, normal;
out vec2 place; // along the tube and around it, each from 0 to 1

const float TURN = 6.2831853, EYE_DISTANCE = 12.0, FOCAL_LENGTH = 3.1, THICKNESS = 0.52;

vec3 centre(float t) {
  return vec3(sin(t) + 2.0 * sin(2.0 * t), cos(t) - 2.0 * cos(2.0 * t), -1.2 * sin(3.0 * t));
}

void main() {
  ivec2 count = ivec2(rings, sides), step = ivec2(gl_InstanceID + gl_VertexID % 2, gl_VertexID / 2);
  place = vec2(step) / vec2(count);
  vec2 angle = TURN * vec2(step % count) / vec2(count); // the last vertices are exactly the first

  vec3 along = normalize(centre(angle.x + 0.01) - centre(angle.x - 0.01));
  vec3 side = normalize(cross(along, vec3(0.0, 0.0, 1.0)));
  vec3 outward = cos(angle.y) * side + sin(angle.y) * cross(side, along);

  float cy = cos(yaw), sy = sin(yaw), cp = cos(pitch), sp = sin(pitch);
  mat3 turn = mat3(1, 0, 0, 0, cp, sp, 0, -sp, cp) * mat3(cy, 0, -sy, 0, 1, 0, sy, 0, cy);
  normal = turn * outward;
  point = turn * (centre(angle.x) + THICKNESS * outward) - vec3(0.0, 0.0, EYE_DISTANCE);
  gl_Position = vec4(FOCAL_LENGTH * point.xy, -2.0 * point.z - 2.0 * EYE_DISTANCE, -point.z);
}
