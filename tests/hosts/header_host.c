/* Runs examples/tint.comp with only the generated header to go by, and prints the result. */
#define CL_TARGET_OPENCL_VERSION 120
#include "tint.h"

#include <CL/cl.h>
#include <stdio.h>

int main(void) {
  const char *source =
#include "tint.inc"
      ;
  cl_platform_id platform;
  cl_device_id device;
  if (clGetPlatformIDs(1, &platform, NULL) ||
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
    return 1;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 1, &device, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "tint", NULL);

  /* One buffer holds the source's two texels, then the target's, then the count. */
  uint8_t bytes[48] = {0, 200, 0, 0, 100, 0, 0, 0};
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof bytes, bytes, NULL);
  const glslcl_image_descriptor image = {2, 1, 1, 1, glslcl_code_of_rgba8, 1, 0, 8, 8};
  tint_parameters parameters;
  size_t global[3], local[3];
  tint_init(&parameters);
  tint_set_extent(&parameters, 2, 1, 1, global, local);
  parameters.colour[2] = 0.8f;
  parameters.source = parameters.target = image;
  parameters.target.offset = 16;
  parameters.Counts.offset = 32;
  parameters.Counts.size = 4;
  if (!tint_parameters_by_value || clSetKernelArg(kernel, 0, sizeof parameters, &parameters) ||
      clSetKernelArg(kernel, tint_argument_source, sizeof(cl_mem), &buffer) ||
      clSetKernelArg(kernel, tint_argument_target, sizeof(cl_mem), &buffer) ||
      clSetKernelArg(kernel, tint_argument_Counts, sizeof(cl_mem), &buffer) ||
      clEnqueueNDRangeKernel(queue, kernel, 3, NULL, global, local, 0, NULL, NULL) ||
      clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof bytes, bytes, 0, NULL, NULL))
    return 1;
  for (int i = 16; i < 24; ++i)
    printf("%d ", bytes[i]);
  printf("%d\n", bytes[32]);
  return 0;
}
