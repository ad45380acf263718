#pragma once

float luma(vec3 linear) { return dot(linear, vec3(0.2126, 0.7152, 0.0722)); }

vec3 toLinear(vec3 srgb) {
  return mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, lessThan(srgb, vec3(0.04045)));
}

bool isGrey(vec3 colour) { return colour == colour.gbr; }
