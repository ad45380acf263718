/* Compiles a shader from memory, with a header from memory, and prints its OpenCL C.
 *   cc compile.c $(pkg-config --cflags --libs glslcl) */
#include <glslcl/glslcl.h>

#include <stdio.h>
#include <string.h>

static const char kShader[] = "#version 430\n"
                              "#include \"luma.glsl\"\n"
                              "layout(local_size_x = 8, local_size_y = 8) in;\n"
                              "layout(rgba8) uniform image2D picture;\n"
                              "void main() {\n"
                              "  ivec2 p = ivec2(gl_GlobalInvocationID);\n"
                              "  vec4 c = imageLoad(picture, p);\n"
                              "  imageStore(picture, p, vec4(vec3(luma(c.rgb) * GAIN), c.a));\n"
                              "}\n";

static const char kLuma[] = "float luma(vec3 c) { return dot(c, vec3(0.2126, 0.7152, 0.0722)); }\n";

static void findHeader(void *userData, const char *name, const char *includer, int angled,
                       glslcl_include *answer) {
  (void)userData, (void)includer, (void)angled;
  if (strcmp(name, "luma.glsl") == 0)
    glslcl_include_set(answer, name, kLuma, strlen(kLuma));
}

int main(void) {
  glslcl_options *options = glslcl_options_create();
  glslcl_options_set_optimize(options, 1);
  glslcl_options_add_macro(options, "GAIN", "1.25");
  glslcl_options_set_include_callback(options, findHeader, NULL);

  glslcl_source source = {"grey.comp", kShader, strlen(kShader), GLSLCL_STAGE_INFER,
                          GLSLCL_LANGUAGE_GLSL};
  glslcl_result *result = glslcl_compile(&source, 1, options);
  int succeeded = glslcl_result_succeeded(result);
  fputs(glslcl_result_messages(result), stderr);
  fputs(glslcl_result_output(result), stdout);

  glslcl_result_release(result);
  glslcl_options_release(options);
  return succeeded ? 0 : 1;
}
