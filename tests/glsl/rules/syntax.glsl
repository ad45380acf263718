//=== literals.frag
#version 450
float hex[0xFFFFFFFF == -1 && 0Xa == 10 && 017 == 15 && 4294967295u == ~0U ? 1 : -1];
float real[1e2 == 100. && .5E+1f == 5.0 && 1.F == 1.0 && isinf(1e99) && 1e-99 == 0.0 ? 1 : -1];
float extreme[1e-40 > 0.0 && 1e-99999 == 0.0 && isinf(1e99999lf) && !isinf(1e99lf) ? 1 : -1];
float exact[0.1lf != 0.1 && 0.5LF == 0.5 && 1.0.xx == vec2(1) ? 1 : -1];
int a = 0x; // error: '0x' is not a valid number
int b = 12abc; // error: '12abc' is not a valid number
float c = 1.0e; // error: '1.0e' is not a valid number
float d = 1.5h2; // error: '1.5h2' is not a valid number
int e = 4294967296; // error: does not fit in 32 bits
//=== old_literals.frag
float a = 1.0f; // warning: the suffix 'f' is not part of GLSL 1.10
int b = 4294967296; // warning: is cut to 32 bits
float c = float(1u); // error: an unsigned literal needs GLSL 1.30
float d = float(1.0lf); // error: the suffix 'lf' needs GLSL 4.00
//=== es_literals.vert
#version 100
float a = 1.0f; // warning: the suffix 'f' is not part of GLSL ES 1.00
//=== declarations_need_no_symbol_table.frag
#version 450
struct S { int i; };
void main() {
  S[2] a = S[](S(1), S(2)), b;
  a[1].i;
  S S = a[0];
  S.i * 2;
  float;
  for (int i = 0; bool more = i < 2; ++i) {}
  if (true) if (false) ; else ;
}
//=== recovers_at_each_statement.frag
#version 330
void f(int) ;
void main() {
  float a = 1.0 // error: expected ';' before 'float'
  float b = (a + 2.0; // error: expected ')' before ';'
  float c = * 3.0; // error: expected an expression before '*'
  f(1) // error: expected ';' after the expression
  a = b;
  if (a < ) { a = b; } else { a = c; } // error: expected an expression before ')'
  for (int i = 0 i < 2; i++) { a = b; } // error: expected ';' before 'i'
  int d[2; // error: expected ']' before ';'
  a = b + c + missing; // error: undeclared identifier 'missing'
  else; // error: expected a statement before 'else'
  return // error: expected ';' before '}'
}
int later = 1.0; // error: cannot convert 'float' to 'int'
//=== recovers_outside_functions.frag
#version 330
float f(float a float b) { return a + b; } // error: expected ')' before 'float'
struct S { float a float b; vec2 c; }; // error: expected ';' before 'float'
} // error: expected a declaration before '}'
x = 1; // error: expected a type before 'x'
void main() {
  S s;
  float sum = f(s.a, s.b) + s.c.z; // error: 'vec2' has no component 'z'
}
//=== end_of_file.frag
void main() {
  if (true) { // error: expected '}' before the end of the file
//=== stray_characters.frag
float a = $1.0; // error: stray '$'
float b = "text"; // error: stray '"'
float é; // error: stray byte 0xC3
//=== keywords.frag
#version 330
float buffer, sample, shared, precise, packed;
float half; // error: 'half' is a reserved word in GLSL 3.30
float flat; // error: 'flat' is a keyword in GLSL 3.30
double d; // error: 'double' needs GLSL 4.00
void main() {
  float smooth = 1.0; // error: 'smooth' is a keyword
}
//=== later_keywords.frag
precision mediump float; // error: 'precision' needs GLSL 1.30
layout(location = 0) out vec4 color; // error: 'layout' needs GLSL 1.40
uint count; // error: 'uint' needs GLSL 1.30
//=== removed_keywords.vert
#version 300 es
attribute vec4 position; // error: 'attribute' was removed in GLSL ES 3.00
//=== function_left_open.frag
void f() {
void main() { // error: expected '}' before this function
}
//=== hlsl_names.frag
#version 330
float3 a; // error: did you mean 'vec3'?
float4x4 b; // error: did you mean 'mat4'?
float c = lerp(0.0, 1.0, 0.5); // error: did you mean 'mix'?
//=== list_that_starts_with_no_name.frag
#version 330
struct Ray { vec3 origin; }, ray;
float, a = 1.0, b;
void f() {
  vec2, c = ray.origin.xy + a + b;
  c.x = 1.0;
}
//=== semicolon_from_a_macro.frag
#version 330
#define STEPS 2;
void main() {
  float a = max(STEPS, 1.0); // error: expected ')'
  float b = missing; // error: 'missing'
}
