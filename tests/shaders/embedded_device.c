/* When it is preloaded, every OpenCL device seems a GPU with the least that the embedded profile
   asks for. Its kernels have a size_t of 32 bits, and neither 64-bit integers nor doubles. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>
#include <string.h>

#define GIVE(...)                                                                                  \
  do {                                                                                             \
    const __typeof__(__VA_ARGS__) *value = &(__VA_ARGS__);                                         \
    if (result)                                                                                    \
      memcpy(result, value, room < sizeof *value ? room : sizeof *value);                          \
    if (size)                                                                                      \
      *size = sizeof *value;                                                                       \
    return CL_SUCCESS;                                                                             \
  } while (0)

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void *result,
                       size_t *size) {
  switch (name) {
  case CL_DEVICE_TYPE:
    GIVE((cl_device_type){CL_DEVICE_TYPE_GPU});
  case CL_DEVICE_PROFILE:
    GIVE("EMBEDDED_PROFILE");
  case CL_DEVICE_EXTENSIONS:
    GIVE("cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics");
  case CL_DEVICE_MAX_PARAMETER_SIZE:
    GIVE((size_t){256});
  case CL_DEVICE_LOCAL_MEM_SIZE:
  case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
    GIVE((cl_ulong){1024});
  case CL_DEVICE_MAX_WORK_GROUP_SIZE: /* the profile allows 1, but no GPU has so few */
    GIVE((size_t){256});
  case CL_DEVICE_MAX_WORK_ITEM_SIZES:
    GIVE((size_t[]){256, 256, 64});
  case CL_DEVICE_IMAGE2D_MAX_WIDTH:
  case CL_DEVICE_IMAGE2D_MAX_HEIGHT:
    GIVE((size_t){2048});
  case CL_DEVICE_MAX_READ_IMAGE_ARGS:
    GIVE((cl_uint){8});
  case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
    GIVE((cl_uint){1});
  default:
    return ((__typeof__(&clGetDeviceInfo))dlsym(RTLD_NEXT, __func__))(device, name, room, result,
                                                                      size);
  }
}

/* The runtime gives one string, which ends in a NUL. */
cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *status) {
  const char *parts[] = {"#pragma GCC poison long long2 long4 ulong ulong2 ulong4 double\n"
                         "#undef POCL_DEVICE_ADDRESS_BITS\n#define size_t uint\n",
                         count == 1 && !lengths ? strings[0] : "#error unexpected strings"};
  return ((__typeof__(&clCreateProgramWithSource))dlsym(RTLD_NEXT, __func__))(context, 2, parts,
                                                                              NULL, status);
}
