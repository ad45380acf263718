//=== qualifier_order.vert
#version 330
invariant flat centroid out highp vec4 a;
out flat vec4 b; // error: 'flat' must come before 'out' in GLSL 3.30
flat flat out vec4 c; // error: duplicate qualifier 'flat'
flat smooth out vec4 d; // error: 'smooth' cannot be combined with 'flat'
flat varying vec4 e; // error: 'flat' cannot be combined with 'varying'
layout(std140) layout(row_major) uniform; // error: a second layout qualifier needs GLSL 4.20
//=== any_order_since_420.vert
#version 420
highp out centroid layout(location = 1) flat layout(location = 2) invariant vec4 a;
//=== vertex_interface.vert
#version 330
struct S { float f; };
in bool a; // error: a vertex shader input cannot have type 'bool'
in S b; // error: a vertex shader input cannot have type 'S'
flat in float c; // error: 'flat' is not allowed on a vertex shader input
in float d = 1.0; // error: a vertex shader input cannot have an initializer
sampler2D e; // error: opaque types are only for uniforms
in Block { float f; }; // error: an input block is not available in a vertex shader
layout(location = 0) out float g; // error: needs GLSL 4.10 or GL_ARB_separate_shader_objects
void main() {
  uniform float h; // error: 'uniform' is not allowed on a local variable
}
//=== fragment_interface.frag
#version 330
in ivec2 a; // error: 'a' must be 'flat'
out mat2 b; // error: a fragment shader output cannot have type 'mat2'
attribute float c; // error: is not available in a fragment shader
layout(index = 1) out vec4 d; // error: 'index' is only for a variable with a location
layout(location = 0, index = 2) out vec4 e; // error: index is 2, but must be from 0 to 1
out vec4 color;
void main() {
  color = vec4(1);
  gl_FragColor = color; // error: cannot write both 'color' and 'gl_FragColor'
}
//=== es_interface.vert
#version 300 es
struct S { float f[2]; };
in float a[2]; // error: is not available in GLSL ES 3.00
out S b; // error: a vertex shader output cannot have type 'S'
out int c; // error: 'c' must be 'flat'
//=== compute_interface.comp
#version 430
uvec3 early = gl_WorkGroupSize; // error: used before the work-group size is declared
layout(local_size_x = 8, local_size_y = 2) in;
shared float tile[gl_WorkGroupSize.x * gl_WorkGroupSize.y];
float check[tile.length() == 16 ? 1 : -1];
layout(local_size_x = 8) in; // error: differs from the one declared earlier
in float a; // error: is not available in a compute shader
shared float b = 1.0; // error: a shared variable cannot have an initializer
buffer float c; // error: 'buffer' is not allowed on a global variable
//=== empty_work_group.comp
#version 430
layout(local_size_y = 0) in; // error: local_size_y is 0, but must be from 1 to 1024
//=== large_work_group.comp
#version 430
layout(local_size_x = 64, local_size_y = 64) in; // error: more than 1024 invocations
//=== layouts.frag
#version 440
const int base = 2;
layout(LOCATION = base + 1, component = 2) in vec2 fine;
layout(locaton = 1) in float a; // error: did you mean 'location'?
layout(location) in float b; // error: 'location' needs a value
layout(std140 = 1) uniform; // error: 'std140' takes no value
layout(location = -1) in float c; // error: cannot be negative
layout(location = 5, component = 2) in vec3 d; // error: cannot start at component 2
layout(location = 6, component = 0) in mat2 e; // error: 'component' is only for scalars
layout(binding = 0) uniform float f; // error: 'binding' is only for blocks and opaque uniforms
layout(binding = 191) uniform sampler2D g[2]; // error: the last binding of 'g' is 192
layout(set = 0) uniform sampler2D h; // error: needs --target-env=vulkan
layout(row_major) uniform mat2 i; // error: 'row_major' is not allowed on a uniform
//=== counters.frag
#version 420
struct S { atomic_uint c; }; // error: a struct member cannot have type 'atomic_uint'
uniform atomic_uint a; // error: needs a binding
layout(binding = 0, offset = 6) uniform atomic_uint b; // error: must be a multiple of 4
//=== blocks.frag
#version 440
uniform A { float a; };
buffer A { float other; };
uniform A { float again; }; // error: redefinition of 'A'
float a; // error: redefinition of 'a'
const B { float b; }; // error: a block must be 'uniform', 'buffer', 'in' or 'out'
uniform C { in float c; }; // error: 'in' is not allowed on a member of a uniform block
uniform D { sampler2D d; }; // error: opaque types are only for uniforms outside blocks
buffer E { float open[]; float e; }; // error: only the last member
uniform F { float f; } fs[]; // error: an array of blocks needs an explicit array size
layout(std430) uniform G { float g; }; // error: 'std430' is not allowed on a uniform block
uniform H { layout(offset = 0) float h; }; // error: only for std140 and std430 blocks
layout(std140, align = 3) uniform I { float i; }; // error: must be a power of 2
layout(std140) uniform J {
  layout(offset = 8) vec4 j; // error: must be a multiple of 16
  layout(offset = 16) float k; // error: the member before it ends at 32
};
in K { layout(location = 1) float l; float m; }; // error: either all members have one or none has
in L { layout(location = 2) float n; } ls[2]; // error: an array of blocks cannot have locations
readonly buffer M { float x; } frozen;
buffer N { writeonly float y; float rest[]; } sink;
void main() {
  frozen.x = 1.0; // error: which is readonly
  float y = sink.y; // error: which is writeonly
  sink.rest[sink.rest.length() - 1] = b;
  sink == sink; // error: which is a block // error: which is a block
}
//=== variable_indices.frag
#version 330
uniform sampler2D samplers[2];
uniform B { float f[2]; } blocks[2];
uniform int n;
void main() {
  blocks[0].f[n];
  samplers[n]; // error: a variable index into an array of samplers needs GLSL 4.00
  blocks[n].f; // error: a variable index into an array of blocks needs GLSL 4.00
}
//=== invariance.vert
#version 400
out vec4 a, b, late;
uniform float u;
invariant a, gl_Position;
precise b;
invariant u; // error: 'invariant' is not allowed on a uniform
flat a, b; // error: cannot be added to a variable after its declaration
void main() {
  late = vec4(1);
  invariant b; // error: only in the scope that declares it
}
invariant late; // error: cannot be redeclared after it has been used
//=== builtin_redeclarations.frag
#version 420 compatibility
layout(origin_upper_left) in vec4 gl_FragCoord;
in vec4 gl_FragCoord; // error: with other layout qualifiers than before
layout(depth_less) out float gl_FragDepth;
flat in vec4 gl_Color;
in vec3 gl_TexCoord[2]; // error: cannot be redeclared as 'vec3[2]'
in float gl_ClipDistance[9]; // error: is 9, but must be from 1 to 8
uniform vec4 gl_SecondaryColor; // error: cannot be redeclared as a uniform
in bool gl_FrontFacing; // error: 'gl_FrontFacing' cannot be redeclared
mat4 m = gl_ModelViewMatrix; // error: fixed-function state
//=== per_vertex.vert
#version 450
out gl_PerVertex {
  invariant vec4 gl_Position;
  float gl_ClipDistance[2];
  float mine; // error: 'gl_PerVertex' has no member 'mine'
};
void main() {
  gl_Position = vec4(gl_ClipDistance.length());
  gl_PointSize = 1.0; // error: was left out when its block was redeclared
}
//=== per_vertex_instance.vert
#version 450
out gl_PerVertex { vec4 gl_Position; } named; // error: cannot have an instance name
//=== vulkan.frag vulkan
#version 450
layout(set = 1, binding = 500) uniform texture2D picture;
layout(set = 1, binding = 0) uniform sampler filtering;
layout(push_constant) uniform P { layout(offset = 16) float late; layout(offset = 0) vec4 early; };
layout(constant_id = 0) const int kTaps = 3;
float weights[kTaps];
layout(constant_id = 0) const int kAgain = 3; // error: constant_id 0 is already in use
layout(constant_id = 1) const vec2 a = vec2(1); // error: only for a scalar constant
layout(push_constant, binding = 0) uniform Q { float q; }; // error: cannot be an array or have a set
layout(push_constant) uniform R { float r; }; // error: only one push_constant block
layout(packed) uniform S { float s; }; // error: is not available in Vulkan's GLSL
void main() {
  texture(sampler2D(picture, filtering), vec2(0));
  sampler3D(picture, filtering); // error: is constructed from one 'texture3D' and one 'sampler'
}
