/* A client of the C API, in C. It returns the first expectation that fails, or NULL. */
#include <glslcl/runtime.h>

#include <string.h>

#define EXPECT(condition)                                                                          \
  if (!failure && !(condition))                                                                    \
  failure = #condition

static const char shader[] = "#version 450\n"
                             "layout(local_size_x = 2) in;\n"
                             "uniform usampler2D source;\n"
                             "uniform uint gain;\n"
                             "layout(std430) buffer Result { uint values[2]; };\n"
                             "void main() {\n"
                             "  ivec2 at = ivec2(gl_GlobalInvocationID);\n"
                             "  values[at.x] = BIAS + gain * texelFetch(source, at, 0).x;\n"
                             "}\n";

const char *run_c_client(void) {
  const char *failure = NULL;
  const glslcl_source source = {"gain.comp", shader, sizeof shader - 1, 0, 0};
  const glslcl_image_info info = {GLSLCL_IMAGE_2D_ARRAY, "r32ui", 2, 1, 2, 0, 0};
  const uint32_t texels[] = {1, 2, 3, 4}, gain = 10;
  uint32_t results[2] = {0};
  glslcl_options *options = glslcl_options_create();
  glslcl_context *context = NULL;
  glslcl_program *program = NULL;
  glslcl_image *image = NULL, *layer = NULL;
  glslcl_buffer *buffer = NULL;
  glslcl_event *event = NULL;

  EXPECT(glslcl_context_create("1000", &context) == GLSLCL_ERROR_NO_DEVICE && !context);
  EXPECT(glslcl_context_create(NULL, &context) == GLSLCL_OK);
  EXPECT(glslcl_program_create(context, &source, 1, NULL, 0, &program) == GLSLCL_ERROR_COMPILE);
  EXPECT(strstr(glslcl_error_message(), "BIAS"));
  glslcl_options_add_macro(options, "BIAS", "5u");
  EXPECT(glslcl_program_create(context, &source, 1, options, 0, &program) == GLSLCL_OK);
  EXPECT(glslcl_program_local_size(program, 0) == 2);
  EXPECT(strcmp(glslcl_program_uniform(program, 0)->name, "gain") == 0);
  EXPECT(glslcl_program_resource(program, 0)->kind == GLSLCL_RESOURCE_SAMPLER);
  EXPECT(glslcl_program_member(program, 1, 0)->count == 2 && !glslcl_program_resource(program, 2));

  EXPECT(glslcl_image_create(context, &info, &image) == GLSLCL_OK);
  EXPECT(glslcl_image_upload(image, texels, sizeof texels, NULL) == GLSLCL_OK);
  EXPECT(glslcl_image_view(image, -1, 1, NULL, &layer) == GLSLCL_OK);
  EXPECT(glslcl_buffer_create(context, sizeof results, &buffer) == GLSLCL_OK);
  EXPECT(glslcl_program_bind_image(program, "source", image, NULL) == GLSLCL_ERROR_USAGE);
  EXPECT(glslcl_program_bind_image(program, "source", NULL, NULL) == GLSLCL_ERROR_USAGE);
  EXPECT(glslcl_program_bind_image(program, "source", layer, NULL) == GLSLCL_OK);
  EXPECT(glslcl_program_bind_buffer(program, "Result", buffer) == GLSLCL_OK);
  EXPECT(glslcl_program_set_uniform(program, "gain", 9, &gain, 1) == GLSLCL_ERROR_USAGE);
  EXPECT(glslcl_program_set_uniform(program, "gain", GLSLCL_UINT, &gain, 1) == GLSLCL_OK);
  glslcl_image_release(image);
  glslcl_image_release(layer);

  EXPECT(glslcl_program_dispatch(program, 1, 1, 1) == GLSLCL_OK);
  EXPECT(glslcl_buffer_download(buffer, results, sizeof results, &event) == GLSLCL_OK);
  EXPECT(glslcl_event_wait(event) == GLSLCL_OK && results[0] == 35 && results[1] == 45);
  EXPECT(glslcl_context_count(context, GLSLCL_COUNT_LAUNCHES) == 1);
  glslcl_context_release(context);
  glslcl_event_release(event);
  glslcl_buffer_release(buffer);
  glslcl_program_release(program);
  glslcl_options_release(options);
  return failure;
}
