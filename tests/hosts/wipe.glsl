uniform float softness; // = 0.2
uniform vec2 direction; // = vec2(1.0, 0.5)
vec4 transition(vec2 uv) {
  float edge = dot(uv * vec2(ratio, 1.0), direction) / dot(vec2(ratio, 1.0), direction);
  float amount = smoothstep(edge - softness, edge + softness, progress * (1.0 + 2.0 * softness) - softness);
  return mix(getFromColor(uv + vec2(0.0, 0.1 * progress)), getToColor(uv), amount);
}
