// A transition for --dialect gl-transitions: a ring of ripples spreads and uncovers the second clip.
uniform vec2 centre;    // = vec2(0.5, 0.5)
uniform float width;    // = 0.35
uniform float strength; // = 0.03

vec4 transition(vec2 uv) {
  vec2 away = (uv - centre) * vec2(ratio, 1.0);
  float farthest = length(max(centre, 1.0 - centre) * vec2(ratio, 1.0));
  // 0 ahead of the ring, 1 behind it.
  float passed = clamp((progress * (farthest + width) - length(away)) / width, 0.0, 1.0);
  float wave = sin(passed * 25.0) * 4.0 * passed * (1.0 - passed);
  vec2 bent = uv + strength * wave * away / max(length(away), 0.01);
  return mix(getFromColor(bent), getToColor(bent), smoothstep(0.0, 1.0, passed));
}
