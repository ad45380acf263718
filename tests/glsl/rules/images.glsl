//=== declarations.comp
#version 430
layout(rgba8) uniform image2D fine;
writeonly uniform image2D noFormat;
struct Layer { layout(r32i) coherent iimage2D pixels; };
uniform Layer layers[2];
uniform image2D a; // error: the image 'a' needs a format
layout(rgba8ui) uniform iimage2D b; // error: does not suit 'b' of type 'iimage2D'; it is for 'uimage2D'
layout(rgba9) uniform image2D c; // error: did you mean 'rgba8'?
layout(rgba8) uniform sampler2D d; // error: 'rgba8' is only for an image
readonly uniform float e; // error: 'readonly' is only for images and buffer blocks
image2D f; // error: a global variable cannot have type 'image2D'
void g(layout(rgba8) image2D p); // error: 'rgba8' is not allowed on a parameter
layout(early_fragment_tests) in; // error: is not available in a compute shader
//=== access.comp
#version 430
layout(r32ui) readonly uniform uimage2D source;
layout(r32ui) writeonly uniform uimage2D target;
layout(rgba8ui) uniform uimage2D colors[2];
layout(r32ui) coherent restrict uniform uimage2D counts;
uint plain(uimage2D image) { return imageAtomicAdd(image, ivec2(0), 1u); }
uint careful(coherent readonly uimage2D image) { return imageLoad(image, ivec2(0)).x; }
void main() {
  ivec2 p = imageSize(source) + imageSize(target);
  imageStore(source, p, uvec4(0)); // error: 'imageStore' writes to 'source', which is readonly
  imageLoad(target, p); // error: 'imageLoad' reads from 'target', which is writeonly
  imageAtomicOr(source, p, 1u); // error: 'imageAtomicOr' writes to 'source'
  imageAtomicOr(colors[p.x], p, 1u); // error: needs an image in the format r32ui, but 'colors' is rgba8ui
  imageLoad(source, p.x); // error: no function matches the call 'imageLoad(uimage2D, int)'
  plain(counts); // error: 'counts' is coherent, but the parameter of 'plain' that takes it is not
  careful(counts) + careful(source);
  source = target; // error: cannot assign to 'source'
}
//=== extension_keeps_restrict.frag
#version 150
#extension GL_ARB_shader_image_load_store : require
layout(early_fragment_tests) in;
layout(r32f) restrict uniform image1D line;
void f(image1D image) {}
void main() { f(line); } // error: 'line' is restrict
//=== loads_without_a_format.comp
#version 430
#extension GL_EXT_shader_image_load_formatted : require
uniform image2D any;
void main() { imageLoad(any, ivec2(0)); }
//=== too_early.frag
#version 410
uniform image2D a; // error: 'image2D' needs GLSL 4.20 or GL_ARB_shader_image_load_store
//=== es.comp
#version 310 es
precision highp image2D;
layout(r32f) uniform image2D both[2];
layout(rgba8) uniform image2D a; // error: must be readonly or writeonly
writeonly uniform image2D b; // error: needs a format
layout(rg8) readonly uniform image2D c; // error: the format 'rg8' needs GL_NV_image_formats
void main() {
  imageLoad(both[gl_LocalInvocationIndex], ivec2(0)); // error: a variable index into an array of images
}
