// A triangle rasteriser with one invocation per pixel, drawing a lit cube on a clear background.
// Each pixel walks all twelve triangles, back faces too, and shades the nearest that covers it.
#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(rgba8, binding = 0) writeonly uniform image2D dst;
uniform float yaw = 0.6, pitch = 0.5; // in radians

const float EYE_DISTANCE = 6.0, FOCAL_LENGTH = 3.0;
const vec3 TO_LIGHT = normalize(vec3(0.3, 0.6, 0.75));

// Bits 0, 1 and 2 of a corner's number are its x, y and z. Two triangles make a face.
const ivec3 TRIANGLES[12] = ivec3[](
    ivec3(0, 4, 6), ivec3(0, 6, 2), ivec3(1, 3, 7), ivec3(1, 7, 5),  // -x, +x
    ivec3(0, 1, 5), ivec3(0, 5, 4), ivec3(2, 6, 7), ivec3(2, 7, 3),  // -y, +y
    ivec3(0, 2, 3), ivec3(0, 3, 1), ivec3(4, 5, 7), ivec3(4, 7, 6)); // -z, +z

vec3 corner(int number) { return vec3((ivec3(number) >> ivec3(0, 1, 2)) & 1) * 2.0 - 1.0; }

mat3 rotation() {
  float cy = cos(yaw), sy = sin(yaw), cp = cos(pitch), sp = sin(pitch);
  return mat3(1, 0, 0, 0, cp, sp, 0, -sp, cp) * mat3(cy, 0, -sy, 0, 1, 0, sy, 0, cy);
}

// A position on the screen, then 1 / depth, which is linear there.
vec3 project(vec3 position) {
  return vec3(FOCAL_LENGTH * position.xy, 1.0) / (EYE_DISTANCE - position.z);
}

float area(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }

vec3 shade(vec3 point, vec3 normal, mat3 turn) {
  ivec3 cell = ivec3(floor((point - 0.25 * normal) * 2.0));
  vec3 paint = (0.55 + 0.45 * point) * (((cell.x + cell.y + cell.z) & 1) == 0 ? 1.0 : 0.8);
  vec3 n = turn * normal, toEye = normalize(vec3(0.0, 0.0, EYE_DISTANCE) - turn * point);
  float highlight = pow(max(dot(n, normalize(TO_LIGHT + toEye)), 0.0), 24.0);
  return paint * (0.45 + 0.65 * max(dot(n, TO_LIGHT), 0.0)) + 0.3 * highlight;
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  vec2 size = vec2(imageSize(dst));
  vec2 p = (2.0 * vec2(pixel) + 1.0 - size) / min(size.x, size.y) * vec2(1.0, -1.0);
  mat3 turn = rotation();

  float nearest = 0.0;
  vec3 point = vec3(0.0), normal = vec3(0.0);
  for (int i = 0; i < TRIANGLES.length(); ++i) {
    mat3 model = mat3(corner(TRIANGLES[i].x), corner(TRIANGLES[i].y), corner(TRIANGLES[i].z));
    vec3 a = project(turn * model[0]), b = project(turn * model[1]), c = project(turn * model[2]);
    vec3 weights = vec3(area(b.xy - p, c.xy - p), area(c.xy - p, a.xy - p), area(a.xy - p, b.xy - p));
    weights /= weights.x + weights.y + weights.z;
    vec3 perspective = weights * vec3(a.z, b.z, c.z);
    float nearness = perspective.x + perspective.y + perspective.z;
    // The margin closes the cracks that rounding would leave along shared edges.
    if (all(greaterThanEqual(weights, vec3(-1e-5))) && nearness > nearest) {
      nearest = nearness;
      point = model * perspective / nearness;
      normal = 0.25 * cross(model[1] - model[0], model[2] - model[0]);
    }
  }
  imageStore(dst, pixel, nearest > 0.0 ? vec4(shade(point, normal, turn), 1.0) : vec4(0.0));
}
