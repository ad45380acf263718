//=== declarations.frag
#version 330
float a(int, float[2]);
float a(int i, float f[2]) { return f[i]; }
int a(int i, float f[2]); // error: but returning 'float'
void b(int i);
void b(out int i) {} // error: but with other qualifiers
void c(void) {}
void c() {} // error: redefinition of 'c'
void d(int) {} // error: needs a name
void e(void, int i); // error: a parameter cannot have type 'void'
void f(float open[]); // error: a parameter needs an explicit array size
void g(const out int i); // error: 'out' cannot be combined with 'const'
void h(out sampler2D s); // error: opaque types are only for
const int i(); // error: 'const' is not allowed on a function
int main() { return 0; } // error: 'main' must return void and take no parameters
void j() { void k(); } // error: can only be declared outside functions
//=== returns.frag
#version 330
float a() {} // error: has no return statement
float b() { return; } // error: 'b' must return 'float'
void c() { return 1; } // error: 'return' takes no value
float d() { return 1; } // error: needs GLSL 4.20
float e() { return vec2(1); } // error: cannot convert 'vec2' to 'float' in a return statement
//=== best_overload.frag
#version 400
int f(float a, float b);
bool f(int a, float b);
int g(float a);
bool g(double a);
int h(uint a);
bool h(float a);
void widen(out int i);
void both(inout float f);
void main() {
  bool exactFirst = f(1, 2);
  int floatBeforeDouble = g(1);
  float wide; int narrow;
  widen(wide);
  h(1); // error: the call 'h(int)' is ambiguous
  both(narrow); // error: no function matches the call 'both(int)'
  clamp(vec2(1), vec3(0), 1.0); // error: no function matches the call 'clamp(vec2, vec3, float)'
}
//=== no_ranking_before_400.frag
#version 330
void f(float a, float b);
void f(int a, float b);
void main() { f(1, 2); } // error: is ambiguous
//=== user_functions_hide_builtins_in_120.frag
#version 120
float sin(float a, float b) { return a; }
float x = sin(1.0); // error: no function matches the call 'sin(float)'
//=== user_functions_overload_builtins_later.frag
#version 330
bool sin(vec2 a) { return true; }
bool mine = sin(vec2(1));
float theirs = sin(1.0);
//=== es_100_builtins.vert
#version 100
float sin(int i) { return 0.0; }
float sin(float f) { return f; } // error: 'sin' cannot be redefined in GLSL ES 1.00
//=== es_300_builtins.vert
#version 300 es
float sin(int i) { return 0.0; } // error: cannot be redefined or overloaded
//=== recursion.frag
void a();
void b() { a(); } // error: 'a' ends up calling itself
void a() { b(); }
void main() {}
//=== undefined.frag main
void absent();
void main() { absent(); } // error: 'absent' is called but never defined
//=== undefined_but_unreachable.frag main
void absent();
void unused() { absent(); }
void main() {}
//=== no_main.frag main
// file error: the shader has no function 'main'
void mian() {}
//=== no_local_size.comp main
#version 430
// file error: must declare its work-group size
void main() {}
//=== builtin_arguments.frag
#version 430
uniform sampler2D s;
uniform ivec2 offset;
in vec2 uv;
buffer B { int counter; readonly int frozen; };
void main() {
  int local;
  textureOffset(s, uv, offset); // error: 'offset' of 'textureOffset' must be a constant expression
  textureOffset(s, uv, ivec2(0, 8)); // error: is 8, but must be from -8 to 7
  textureGatherOffset(s, uv, offset);
  atomicAdd(counter, 1);
  atomicAdd(local, 1); // error: must be a buffer or shared variable
  atomicAdd(frozen, 1); // error: cannot update 'frozen', which is readonly
  interpolateAtCentroid(uv * 2.0); // error: must be a shader input
  barrier(); // error: 'barrier' is not available in a fragment shader
  __intrinsic_image_load(); // error: undeclared function
}
//=== subroutines.frag
#version 430
subroutine float Shape(float x);
subroutine(Shape) float line(float x) { return x; }
layout(index = 3) subroutine(Shape) float square(float x) { return x * x; }
layout(index = 3) subroutine(Shape) float cube(float x) { return x; } // error: cannot share a name or an index
subroutine(Shape) int whole(float x) { return 1; } // error: does not have the signature
subroutine(Shape) float later(float x); // error: needs a body here
subroutine(line) float other(float x) { return x; } // error: 'line' is not a subroutine type
subroutine void Body() {} // error: a subroutine type has no body
subroutine uniform Shape shapes[2];
void main() {
  float y = shapes[shapes.length() - 1](2);
  uint index = shapes[0]; // error: can only be called
}
//=== subroutine_without_functions.frag main
#version 430
subroutine void Action();
subroutine uniform Action action; // error: no subroutine has the type of the uniform 'action'
void main() {}
