//=== constants_fold.frag
#version 450
#define CHECK(condition) { float holds[(condition) ? 1 : -1]; }
struct S { int i; vec2 v[2]; };
void main() {
  const mat2 m = mat2(1, 2, 3, 4);
  CHECK(1 + 2 * 3 - 8 / 2 % 3 == 6 && (1 | 2 ^ 3 & 6) == 1 && 1 << 2 + 1 == 8)
  CHECK(-8 >> 1u == -4 && 0x80000000u >> 31 == 1u && 2147483647 + 1 < 0)
  CHECK(2 > 1 && 2 >= 2 && !(1 > 2) && (true ^^ false) && (true ? 1 : 2.5) == 1.0)
  CHECK(m * vec2(1, 10) == vec2(31, 42) && vec2(1, 10) * m == vec2(21, 43))
  CHECK(m * m == mat2(7, 10, 15, 22) && 10 - m == mat2(9, 8, 7, 6) && -m == m * -1)
  CHECK(mat2x3(1, 2, 3, 4, 5, 6) * mat3x2(1) == mat3(1, 2, 3, 4, 5, 6, 0, 0, 0))
  CHECK(mat4x2(5) == mat4x2(5, 0, 0, 5, 0, 0, 0, 0) && mat3(m) == mat3(1, 2, 0, 3, 4, 0, 0, 0, 1))
  CHECK(vec4(m) == vec4(1, 2, 3, 4) && mat2(vec3(1, 2, 3), vec2(4, 5)) == m && int(m) == 1)
  CHECK(ivec3(true, 2.9, -2.9) == ivec3(1, 2, -2) && bvec2(0, 0.5) == bvec2(false, true))
  CHECK(vec4(1, 2, 3, 4).wzyx.gb == vec2(3, 2) && m.length() == 2 && vec3(0).length() == 3)
  CHECK(S(1, vec2[](m[0], m[1])) != S(1, vec2[](m[0], m[0])) && -1 == 0xFFFFFFFFu)
}
//=== matrices_give_their_components_to_other_types.frag
#version 450
uniform mat2 m;
int i = int(m);
bvec2 b = bvec2(m);
uvec4 u = uvec4(1, m);
//=== operands.frag
#version 330
uniform sampler2D s;
void nothing() {}
void main() {
  float f; int i; uint u; bool b; vec2 v2; vec3 v3; mat2 m2; ivec2 i2;
  v2 + v3; // error: '+' cannot be applied to 'vec2' and 'vec3'
  m2 * v3; // error: '*' cannot be applied to 'mat2' and 'vec3'
  m2 + v2; // error: '+' cannot be applied to 'mat2' and 'vec2'
  f % 2.0; // error: mod() takes floats
  i + u; // error: GLSL 3.30 does not convert int to uint implicitly
  i << i2; // error: '<<' cannot be applied to 'int' and 'ivec2'
  v2 < v2; // error: '<' cannot be applied
  b + b; // error: '+' cannot be applied to 'bool' and 'bool'
  b && i; // error: '&&' cannot be applied to 'bool' and 'int'
  s == s; // error: '==' cannot be applied to 'sampler2D'
  nothing() == nothing(); // error: '==' cannot be applied to 'void'
  !i; // error: '!' cannot be applied to 'int'
  ~f; // error: '~' cannot be applied to 'float'
  b++; // error: '++' cannot be applied to 'bool'
  i ? f : f; // error: a condition must be a 'bool', not 'int'
  b ? v2 : v3; // error: different types, 'vec2' and 'vec3'
  i = f; // error: cannot convert 'float' to 'int' in an assignment
  f *= v2; // error: cannot convert 'vec2' to 'float'
  f = vec2; // error: 'vec2' is a type, not a value
  f = nothing; // error: 'nothing' is a function, not a value
  f(); // error: this is a value of type 'float', not a function
}
//=== no_conversions_in_es.vert
#version 300 es
float a = 1; // error: GLSL ES 3.00 has no implicit conversions
float b = 2.0 * 3; // error: GLSL ES 3.00 has no implicit conversions
//=== integer_operators_are_late.vert
#version 120
int a = 5 % 2; // error: the operator '%' needs GLSL 1.30
int b = ~5; // error: the operator '~' needs GLSL 1.30
//=== selections.frag
#version 330
void main() {
  float f, a[2]; vec3 v; mat2 m;
  a[2]; // error: index 2 is out of range for 'float[2]'
  v[-1]; // error: index -1 is out of range
  m[1.0]; // error: an index must be an 'int' or a 'uint'
  f[0]; // error: 'float' cannot be indexed
  v.xg; // error: 'xg' is no swizzle
  v.xxxxx; // error: is no swizzle
  v.xy.z; // error: 'vec2' has no component 'z'
  f.x; // error: a swizzle of a scalar needs GLSL 4.20
  m.x; // error: 'mat2' has no member 'x'
  a.size(); // error: 'float[2]' has no method 'size'
  a.length(1); // error: length() takes no arguments
  v.length(); // error: needs GLSL 4.20
}
//=== lvalues.frag
#version 330
uniform float u;
in vec2 uv;
void main() {
  vec4 v; float f;
  (v.zyx).yx[1] = 1.0;
  u = 1.0; // error: cannot assign to 'u', which is a uniform
  uv.x++; // error: cannot increment 'uv', which is a fragment shader input
  v.xx = uv; // error: swizzled with a repeated component
  f++ = 1.0; // error: not a variable or a part of one
  (f = 1.0) = 2.0; // error: not a variable
  (f, f) = 2.0; // error: not a variable
  (true ? f : f) = 2.0; // error: not a variable
  modf(f, u); // error: cannot let the call write to 'u'
}
//=== constructors.frag
#version 330
struct S { float f; };
uniform sampler2D s;
void main() {
  vec3(); // error: the constructor of 'vec3' needs arguments
  vec3(1, 2); // error: 'vec3' needs 3 components, but is given 2
  vec2(1, 2, 3); // error: too many arguments
  vec2(S(1)); // error: cannot construct 'vec2' from 'S'
  mat3(mat2(1), 1); // error: must be the only argument
  S(1, 2); // error: 'S' needs 1 element(s), but is given 2
  S(true); // error: cannot convert 'bool' to 'float'
  float[3](1, 2); // error: 'float[3]' needs 3 element(s)
  sampler2D(s); // error: 'sampler2D' has no constructor
}
//=== statements.vert
#version 330
uniform int n;
void main() {
  break; // error: 'break' is only allowed in a loop or a switch
  discard; // error: 'discard' is only allowed in a fragment shader
  while (n) {} // error: a condition must be a 'bool'
  do { int inner; } while (inner < 1); // error: undeclared identifier 'inner'
  switch (1.0) { default: break; } // error: the value of a switch must be an 'int' or a 'uint'
  switch (n) {}
  switch (n) {
    int early; // error: a switch must start with a 'case' or 'default' label
  case 1: continue; // error: 'continue' is only allowed in a loop
  case 2 - 1: // error: duplicate 'case' label
  case 3u: // error: this label has type 'uint'
  case n: // error: a case label must be a constant expression
  default: { case 4: ; } // error: must stand directly in the body of a switch
  default: ; // error: duplicate 'default' label
  case 5: // error: needs a statement after it
  }
}
