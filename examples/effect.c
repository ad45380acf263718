/* Runs an effect from one of the host's own device images to another, and checks the result.
 *   cc effect.c $(pkg-config --cflags --libs glslcl-effect) && ./a.out invert.hook */
#include <glslcl/effect.h>

#include <stdio.h>

enum { WIDTH = 64, HEIGHT = 48 };

int main(int argc, char **argv) {
  static unsigned char texels[4 * WIDTH * HEIGHT];
  const glslcl_image_info info = {GLSLCL_IMAGE_2D, "rgba8", WIDTH, HEIGHT};
  const double colour[] = {0.2, 0.4, 0.6, 1}, amount = 1;
  glslcl_context *context = NULL;
  glslcl_image *picture = NULL, *result = NULL;
  glslcl_effect *effect = NULL;
  glslcl_executor *executor = NULL;

  const int failed =
      glslcl_effect_load((const char *const *)argv + 1, argc - 1, NULL, &effect) ||
      glslcl_context_create(NULL, &context) || glslcl_image_create(context, &info, &picture) ||
      glslcl_image_create(context, &info, &result) || glslcl_image_fill(picture, colour) ||
      glslcl_executor_create(context, effect, &executor) ||
      glslcl_executor_set_input(executor, 0, picture) ||
      glslcl_executor_set_target(executor, result) ||
      glslcl_executor_set_parameter(executor, "amount", &amount, 1) ||
      glslcl_executor_run(executor, NULL, NULL) ||
      glslcl_image_download(result, texels, sizeof texels, NULL);
  if (failed)
    fprintf(stderr, "%s\n", glslcl_error_message());
  else
    printf("red went from 51 to %d\n", texels[0]);

  glslcl_executor_release(executor);
  glslcl_effect_release(effect);
  glslcl_image_release(picture);
  glslcl_image_release(result);
  glslcl_context_release(context);
  return failed || texels[0] != 255 - 51;
}
