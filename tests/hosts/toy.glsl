void mainImage(out vec4 color, in vec2 position) {
  vec2 uv = position / iResolution.xy;
  if (position.x < 3.0) discard;
  vec3 picture = texture(iChannel0, uv + vec2(0.02 * sin(iTime * 20.0), 0.0)).rgb;
  color = vec4(picture * uv.y + vec3(dFdy(position.y * 0.1), float(iFrame) * 0.05, 0.0), 1.0);
}
