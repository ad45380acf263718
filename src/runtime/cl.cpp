// Turns OpenCL's status codes into errors that name the cause.
#include "runtime/cl.h"

#include "runtime/errors.h"

namespace glslcl {

namespace runtime::cl {
namespace {

struct Cause {
  cl_int status;
  Error::Kind kind;
  const char *text;
};

using enum Error::Kind;
constexpr Cause kCauses[] = {
    {CL_MEM_OBJECT_ALLOCATION_FAILURE, OutOfMemory, "the device is out of memory"},
    {CL_OUT_OF_HOST_MEMORY, OutOfMemory, "the host is out of memory"},
    {CL_INVALID_BUFFER_SIZE, OutOfMemory, "the device cannot allocate so much at once"},
    {CL_OUT_OF_RESOURCES, Driver,
     "the device is out of resources (memory, registers or local memory), or a kernel faulted"},
    {CL_INVALID_WORK_GROUP_SIZE, Unsupported, "the work-group is too large for the device"},
    {CL_INVALID_WORK_ITEM_SIZE, Unsupported, "the work-group is too large for the device"},
    {CL_INVALID_GLOBAL_WORK_SIZE, Unsupported, "the launch is too large for the device"},
    {CL_COMPILER_NOT_AVAILABLE, Unsupported, "the OpenCL driver has no compiler"},
    {CL_DEVICE_NOT_AVAILABLE, NoDevice, "the device is busy or switched off"},
    {CL_INVALID_MEM_OBJECT, Usage, "the cl_mem is not valid"},
    {CL_INVALID_COMMAND_QUEUE, Driver, "the queue is not valid, or a kernel on it faulted"},
    {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, Driver, "an earlier command failed"},
};

} // namespace

void raise(cl_int status, std::string_view action) {
  for (const Cause &cause : kCauses)
    if (cause.status == status)
      fail(cause.kind, "cannot ", action, ": ", cause.text, " (OpenCL error ", status, ")");
  fail(Driver, "cannot ", action, ": OpenCL error ", status);
}

void wait(const Event &event) {
  if (cl_event raw = event.get())
    check(clWaitForEvents(1, &raw), "finish a transfer");
}

} // namespace runtime::cl
} // namespace glslcl
