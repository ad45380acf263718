//=== suggestions.frag
#version 450
struct Light { vec3 color; };
uniform Light light;
float brightness;
float shade() { return 1.0; }
Ligth a; // error: unknown type name 'Ligth'; did you mean 'Light'?
vce3 b; // error: did you mean 'vec3'?
void main() {
  float c = brigthness; // error: undeclared identifier 'brigthness'; did you mean 'brightness'?
  c = brigthness + a.x + b.y;
  c = shad(); // error: undeclared function 'shad'; did you mean 'shade'?
  c = smoothStep(0.0, 1.0, c); // error: did you mean 'smoothstep'?
  c = gl_FragCord.x; // error: did you mean 'gl_FragCoord'?
  c = light.colour.x; // error: 'Light' has no member 'colour'; did you mean 'color'?
}
//=== scopes.frag
#version 330
const int x = 1;
float f(float p) {
  float p; // error: redefinition of 'p'
  const int x = x + 1;
  float outerWasRead[x == 2 ? 1 : -1];
  for (int i = 0; i < 2; ++i) { int i; } // error: redefinition of 'i'
  if (true) float inner;
  return inner; // error: undeclared identifier 'inner'
}
float f; // error: redefinition of 'f'
float gl_mine; // error: names that start with 'gl_' are reserved
x y; // error: 'x' is not a type
void v; // error: a global variable cannot have type 'void'
//=== functions_and_variables_are_apart_in_110.frag
float f() { return 1.0; }
float f = 2.0;
void main() { float g(); float x = f() + f; }
//=== constants.frag
#version 330
uniform float u;
const float folded = sqrt(16.0) + vec2(1, 2).y + float[](1.0, 2.0)[1] + mat2(3)[1][1];
float size[folded == 11.0 ? 1 : -1];
float variable = u;
const float a; // error: the constant 'a' needs an initializer
const float b = u; // error: the initializer of 'b' must be a constant expression
const bool c = false && u > 0.0; // error: must be a constant expression
uniform float d = u; // error: must be a constant expression
void main() {
  const float e = u; // error: must be a constant expression
  const int n = size.length();
}
//=== local_constants_since_420.frag
#version 420
uniform int u;
void main() {
  const int n = u;
  float a[n]; // error: an array's size must be a constant expression
  n = 1; // error: cannot assign to 'n', which is const
}
//=== es_global_initializers.vert
#version 300 es
uniform float u;
float a = u; // error: must be a constant expression
const int b = (1, 2); // error: must be a constant expression
uniform float c = 1.0; // error: an initializer on a uniform is not available in GLSL ES 3.00
float d[]; // error: needs an explicit array size
//=== arrays.frag
#version 330
uniform int n;
float a[0]; // error: must be greater than zero, not 0
float b[1.5]; // error: must be an 'int' or a 'uint', not 'float'
float c[(1, 2)]; // error: must be a constant expression
float[2] d[2]; // error: an array of arrays needs GLSL 4.30
float open[], grows[];
void f() {
  open[3] = grows[1];
  open[n] = 1.0; // error: can only be indexed by a constant
  int size = open.length(); // error: an array without a size
  float copy[4] = open; // error: cannot read 'open'
}
float open[2]; // error: 'open' is given 2 element(s), but index 3 has already been used
float grows[2] = float[](1.0, 2.0);
//=== arrays_of_arrays.frag
#version 430
float[3] a[2];
const int b[][] = {{1, 2, 3}, {4, 5, 6}};
const int c[][2] = int[][](int[](1, 2), int[](3, 4), int[](5, 6));
float shape[a.length() == 2 && a[0].length() == 3 && b[1][2] == 6 && c.length() == 3 ? 1 : -1];
float d[2][]; // error: an inner dimension needs an explicit array size
int e[][] = {{1, 2}, {3}}; // error: cannot convert 'int[1]' to 'int[2]'
//=== arrays_are_no_values_in_110.frag
float[2] f(); // error: returning an array needs GLSL 1.20
void g(out float a[2]); // error: an array as an 'out' or 'inout' parameter needs GLSL 1.20
void main() {
  float a[2], b[2];
  a = b; // error: assigning an array needs GLSL 1.20
  a == b; // error: comparing arrays needs GLSL 1.20
  float[2](1.0, 2.0); // error: an array constructor needs GLSL 1.20
  a.length(); // error: needs GLSL 1.20
}
//=== initializer_lists.frag
#version 420
struct S { vec2 v; float a[2]; };
const S s = {{1, 2}, {3, 4},};
const mat2 m = {{1, 2}, vec2(3, 4)};
float check[s.a[1] == 4.0 && m[1][0] == 3.0 ? 1 : -1];
float a = {1.0}; // error: cannot be initialized by a list
vec3 b = {1.0, 2.0}; // error: 'vec3' needs 3 element(s), but is given 2
S c = {{1, 2}, {3, 4}, 5}; // error: 'S' needs 2 element(s), but is given 3
//=== structs.frag
#version 330
struct A { float x, x; }; // error: duplicate member 'x'
struct B { float x = 1.0; }; // error: a struct member cannot have an initializer
struct C { float x[]; }; // error: a struct member needs an explicit array size
struct D { struct E { int i; } e; }; // error: cannot be defined inside a struct
struct F { flat int i; }; // error: 'flat' is not allowed on a struct member
struct G { G g; }; // error: unknown type name 'G'
struct { int i; } anonymous;
//=== precision.frag
#version 310 es
float a; // error: 'float' has no default precision here
uniform sampler2D fine;
uniform sampler3D b; // error: add 'precision highp sampler3D;'
highp bool c; // error: 'bool' cannot have a precision
precision highp vec4; // error: a default precision is for float, int or an opaque type
layout(binding = 0) uniform mediump atomic_uint d; // error: can only be highp
void f(highp int i);
void f(lowp int i) {} // error: but with other qualifiers
//=== precision_is_scoped.frag
#version 100
void f() { precision lowp float; vec2 a; }
vec2 b; // error: 'float' has no default precision here
