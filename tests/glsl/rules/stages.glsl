//=== sizes_follow_the_primitive.geom main
#version 150
in vec4 early[];
in Block { vec2 uv; } blocks[];
layout(lines) in;
layout(line_strip, max_vertices = 2) out;
in vec4 late[];
int sizes[early.length() + blocks.length() + late.length() + gl_in.length() == 8 ? 1 : -1];
void main() {
  for (int i = 0; i < 2; ++i) {
    gl_Position = gl_in[i].gl_Position * gl_in[i].gl_ClipDistance[1] + early[i];
    gl_Layer = gl_PrimitiveIDIn;
    EmitVertex();
  }
  EndPrimitive();
}
//=== sizes_must_agree.geom
#version 150
in float one; // error: must be an array
in float open[];
in float three[3];
in float four[4]; // error: one for each of 3 vertices
float f(int i) { return open[i]; } // error: indexed by a constant
layout(lines) in; // error: gives 2 vertices, but an earlier array has 3
layout(points) in; // error: conflicts with the layout
layout(max_vertices = 257) out; // error: from 0 to 256
layout(invocations = 2) in; // error: needs GLSL 4.00 or GL_ARB_gpu_shader5
layout(quads) in; // error: not available in a geometry shader
varying float old[2]; // error: not available in a geometry shader
//=== used_before_its_size.geom
#version 150
vec4 f() { return gl_in[2].gl_Position; }
layout(lines) in; // error: index 2 has already been used
//=== incomplete.geom main
#version 150
layout(points) in;
layout(points) out; // file error: must declare the most vertices
void main() {}
//=== streams.geom
#version 400
layout(stream = 1) out;
out Block { layout(stream = 1) float a; layout(stream = 2) float b; }; // error: in the stream of its block
layout(stream = 4) out float c; // error: from 0 to 3
void f(int i) { EmitStreamVertex(i); } // error: must be a constant
//=== redeclared.geom
#version 410
layout(points) in;
in gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; } gl_in[];
out gl_PerVertex { vec4 gl_Position; };
float f() { return gl_in[0].gl_PointSize; } // error: has no member 'gl_PointSize'
float g() { return gl_in[0].gl_ClipDistance[2]; } // error: out of range
void h() { gl_in[0].gl_Position = vec4(0); } // error: cannot assign
//=== control.tesc
#version 400
out vec4 own[];
patch out float level;
patch in float wrong; // error: only for the outputs
in vec4 few[3]; // error: one for each of 32 vertices
void early() { own[gl_InvocationID].x = 1.0; }
layout(vertices = 4) out;
void helper() { barrier(); } // error: outside 'main'
void main() {
  level = own[3].x + float(gl_PatchVerticesIn);
  own[0] = vec4(0); // error: unless its index is gl_InvocationID
  barrier();
  if (level > 0.0)
    barrier(); // error: in control flow
  if (level > 1.0)
    return;
  barrier(); // error: after a return
}
//=== too_early.tese
#version 330 // file error: needs GLSL 4.00 or GL_ARB_tessellation_shader
//=== in_es.tese main
#version 310 es
#extension GL_EXT_tessellation_shader : require
layout(isolines, fractional_odd_spacing, point_mode) in;
in Block { int id; } blocks[];
void main() {
  gl_Position = gl_in[blocks[0].id].gl_Position * gl_TessLevelOuter[3];
  gl_PointSize = 1.0; // error: needs GL_EXT_tessellation_point_size
}
