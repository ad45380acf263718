//=== uninitialized.frag all
#version 330
void set(out float x) { x = 1.0; }
void add(out vec4 colour) { colour += 1.0; } // warning: 'colour' is read before it is set
float f(int n) {
  float a, b, c, sum, guarded, previous, stride;
  set(a);
  if (n > 0)
    b = 1.0;
  for (int i = 0; i < n; i += int(stride)) {
    sum += 1.0; // warning: 'sum' is read before
    if (i > 2)
      guarded += previous; // warning: 'guarded' is read before
    previous = stride = 1.0;
  }
  return a + b + c * c; // warning: 'c' is read before
}
//=== return_type.frag all
#version 330
int both(bool b) { if (b) return 1; else return 2; }
int forever(int i) { for (;;) if (++i > 9) return i; }
int once() { do return 1; while (false); }
int chosen(int i) { switch (i) { case 0: case 1: return 1; default: discard; } }
int half_way(bool b) { if (b) return 1; } // warning: 'half_way' can reach its end
int broken(int i) { for (;;) { if (i > 0) break; return 1; } } // warning: can reach its end
int open(int i) { switch (i) { case 0: return 1; } } // warning: can reach its end
//=== small_slips.frag all
#version 330
#define FIRST 0u
#define NOTHING
const int taps = 5;
void f(uint u, int i, ivec2 p, ivec2 size) {
  for (; u >= 0u; --u) {} // warning: always true
  bool b = 0u > u; // warning: always false
  b = u >= FIRST || i >= 0 || u > 0u;
  if (b); // warning: the whole body
  if (b) NOTHING;
  if (b); else {}
  float x = 1 / 2; // warning: drops the fraction
  x *= 16 / 9; // warning: drops the fraction
  x = pow(x, 1 / taps); // warning: drops the fraction
  vec2 uv = p / size; // warning: drops the fraction
  uv = vec2(2 / 3, 0); // warning: drops the fraction
  x = x - taps / 2 + 4 / 2 + i / 2;
  uv = vec2(p / size);
  i = 1 / 2;
}
//=== divergent_barrier.comp all
#version 430
layout(local_size_x = 8) in;
uniform uint count;
void wait() { barrier(); } // warning: some invocations may have returned
bool isOutside(uint i) { if (i >= count) return true; return false; }
void main() {
  if (gl_WorkGroupID.x >= count || gl_GlobalInvocationID.y >= count)
    return;
  uvec2 at = gl_GlobalInvocationID.xy;
  bool leaves = at.x >= count;
  isOutside(at.x);
  barrier();
  if (leaves)
    return;
  wait();
}
//=== image_race.comp all
#version 430
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba8) uniform image2D blurred, inverted, source;
vec4 tap(ivec2 p) { return imageLoad(blurred, p); } // warning: 'blurred' is read at a texel
void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  imageStore(blurred, p, tap(p) + tap(p + 1) + imageLoad(source, p - 1));
  ivec2 same = ivec2(gl_GlobalInvocationID.x, p.y);
  imageStore(inverted, p, 1.0 - imageLoad(inverted, same));
}
//=== quiet_by_default.frag
#version 330
float f(uint u) { float x; if (u >= 0u); if (u > 1u) return x + 1 / 2; }
