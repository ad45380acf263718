#version 450
subroutine float Curve(float x);
subroutine uniform Curve curve;
out float value;

void main() { value = curve(0.5); }

subroutine(Curve) float line(float x) { return x; }
layout(index = 0) subroutine(Curve) float square(float x) { return x * x; }
