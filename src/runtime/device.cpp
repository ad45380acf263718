// Finds OpenCL devices.
#include "runtime/device.h"

#include "runtime/errors.h"

#include <algorithm>

namespace glslcl {
namespace runtime {
namespace {

// A platform whose driver is broken or has no hardware counts as empty.
template <class Id, class List, class... Arguments>
std::vector<Id> listIds(List list, Arguments... arguments) {
  cl_uint count = 0;
  if (list(arguments..., 0, nullptr, &count) != CL_SUCCESS)
    return {};
  std::vector<Id> ids(count);
  if (list(arguments..., count, ids.data(), nullptr) != CL_SUCCESS)
    return {};
  return ids;
}

std::vector<cl_device_id> deviceIds() {
  std::vector<cl_device_id> all;
  for (cl_platform_id platform : listIds<cl_platform_id>(clGetPlatformIDs))
    for (cl_device_id id : listIds<cl_device_id>(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL))
      all.push_back(id);
  if (all.empty())
    fail(Error::Kind::NoDevice,
         "no OpenCL platform with a device was found; install your GPU's OpenCL driver, or PoCL "
         "to run on the CPU (on Debian and Ubuntu: apt install pocl-opencl-icd)");
  return all;
}

DeviceInfo::Kind kindOf(cl_device_id id) {
  const auto type = cl::info<cl_device_type>(clGetDeviceInfo, id, CL_DEVICE_TYPE);
  if (type & CL_DEVICE_TYPE_GPU)
    return DeviceInfo::Kind::Gpu;
  return type & CL_DEVICE_TYPE_CPU ? DeviceInfo::Kind::Cpu : DeviceInfo::Kind::Other;
}

} // namespace

Device::Device(cl_device_id id) : id(id) {
  const auto query = [id]<class T>(T &value, cl_device_info name) {
    value = cl::info<T>(clGetDeviceInfo, id, name);
  };
  const std::vector<cl_device_id> all = deviceIds();
  auto *platform = cl::info<cl_platform_id>(clGetDeviceInfo, id, CL_DEVICE_PLATFORM);
  info.index = std::ranges::find(all, id) - all.begin();
  info.kind = kindOf(id);
  info.name = cl::infoText(clGetDeviceInfo, id, CL_DEVICE_NAME);
  info.driver = cl::infoText(clGetDeviceInfo, id, CL_DRIVER_VERSION);
  info.platform = cl::infoText(clGetPlatformInfo, platform, CL_PLATFORM_NAME);
  info.hasDoubles = cl::infoText(clGetDeviceInfo, id, CL_DEVICE_EXTENSIONS).find("cl_khr_fp64") !=
                    std::string::npos;
  version = cl::infoText(clGetPlatformInfo, platform, CL_PLATFORM_VERSION);
  query(info.memoryBytes, CL_DEVICE_GLOBAL_MEM_SIZE);
  query(info.maxAllocationBytes, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  query(info.computeUnits, CL_DEVICE_MAX_COMPUTE_UNITS);
  query(maxGroupSize, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  query(localBytes, CL_DEVICE_LOCAL_MEM_SIZE);
  query(vectorWidth, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
  vectorWidth = std::clamp(vectorWidth, 4U, 16U);
  maxGroupShape = cl::infoList<size_t>(clGetDeviceInfo, id, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  if (cl::info<cl_bool>(clGetDeviceInfo, id, CL_DEVICE_IMAGE_SUPPORT)) {
    query(maxImageWidth, CL_DEVICE_IMAGE2D_MAX_WIDTH);
    query(maxImageHeight, CL_DEVICE_IMAGE2D_MAX_HEIGHT);
    query(maxImageArguments, CL_DEVICE_MAX_SAMPLERS);
  }
}

Device chooseDevice(std::string_view choice) {
  const std::vector<cl_device_id> all = deviceIds();
  if (choice.empty()) // the kinds are declared best first
    return Device(*std::ranges::min_element(all, {}, kindOf));
  if (choice == "gpu" || choice == "cpu") {
    const auto kind = choice == "gpu" ? DeviceInfo::Kind::Gpu : DeviceInfo::Kind::Cpu;
    if (const auto found = std::ranges::find(all, kind, kindOf); found != all.end())
      return Device(*found);
  } else if (size_t index = 0; llvm::StringRef(choice).getAsInteger(10, index)) {
    misuse("'", choice, "' names no device; say gpu, cpu or an index");
  } else if (index < all.size()) {
    return Device(all[index]);
  }
  std::string present;
  for (const DeviceInfo &device : listDevices())
    present += concat("\n  ", device.index, ": ", device.name);
  fail(Error::Kind::NoDevice, "there is no OpenCL device '", choice, "'; these exist:", present);
}

} // namespace runtime

std::vector<DeviceInfo> listDevices() {
  std::vector<DeviceInfo> devices;
  for (cl_device_id id : runtime::deviceIds())
    devices.push_back(runtime::Device(id).info);
  return devices;
}

} // namespace glslcl
