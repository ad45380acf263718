// Finds OpenCL devices.
#include "runtime/device.h"

#include "runtime/errors.h"
#include "runtime/thread_stacks.h"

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
  const LargeThreadStacks stacks; // PoCL starts its threads when it is first asked for devices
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

std::string textOf(cl_device_id id, cl_device_info name) {
  return cl::infoText(clGetDeviceInfo, id, name);
}

bool hasExtension(llvm::StringRef extensions, const std::string &name) {
  return llvm::StringRef(" " + extensions.str() + " ").contains(" " + name + " ");
}

std::string obstacleOf(cl_device_id id) {
  if (!cl::info<cl_bool>(clGetDeviceInfo, id, CL_DEVICE_COMPILER_AVAILABLE))
    return "its driver has no compiler";
  return whyUnusable(textOf(id, CL_DEVICE_VERSION), textOf(id, CL_DEVICE_PROFILE),
                     textOf(id, CL_DEVICE_EXTENSIONS));
}

// Returns the first device of the best kind that can run our kernels. If none can, it returns one
// that cannot.
cl_device_id bestOf(const std::vector<cl_device_id> &ids) {
  return *std::ranges::min_element(ids, {}, [](cl_device_id id) {
    return std::pair(!obstacleOf(id).empty(), kindOf(id)); // the kinds are declared best first
  });
}

} // namespace

std::string whyUnusable(llvm::StringRef version, llvm::StringRef profile,
                        llvm::StringRef extensions) {
  const llvm::StringRef number = version.split(' ').second.split(' ').first;
  if (number == "1.0" || number == "1.1")
    return "it has OpenCL " + number.str() + ", and glslcl needs 1.2";
  if (profile == "EMBEDDED_PROFILE" && !hasExtension(extensions, "cles_khr_int64"))
    return "it has no 64-bit integers, which glslcl needs for addresses";
  return {};
}

void Device::requireUsable() const {
  if (const std::string why = obstacleOf(id); !why.empty())
    fail(Error::Kind::Unsupported, "cannot use ", info.name, " of ", info.platform, ": ", why);
}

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
  const std::string extensions = textOf(id, CL_DEVICE_EXTENSIONS);
  info.hasDoubles = hasExtension(extensions, "cl_khr_fp64");
  // llvmpipe stops a work-item's loops after 65,535 iterations in all, so it must not get the CPU's
  // kernels, which loop over whole rows.
  constexpr Target kByKind[] = {Target::Gpu, Target::Cpu, Target::Portable};
  target = info.name.starts_with("llvmpipe") ? Target::Portable : kByKind[size_t(info.kind)];
  version = cl::infoText(clGetPlatformInfo, platform, CL_PLATFORM_VERSION);
  query(info.memoryBytes, CL_DEVICE_GLOBAL_MEM_SIZE);
  query(info.maxAllocationBytes, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  query(info.computeUnits, CL_DEVICE_MAX_COMPUTE_UNITS);
  query(maxGroupSize, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  query(maxParameterBytes, CL_DEVICE_MAX_PARAMETER_SIZE);
  query(localBytes, CL_DEVICE_LOCAL_MEM_SIZE);
  query(vectorWidth, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
  vectorWidth = std::clamp(vectorWidth, 4U, 16U);
  maxGroupShape = cl::infoList<size_t>(clGetDeviceInfo, id, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  // AMD's drivers report the size that they prefer, but allow more in a kernel that requires it.
  constexpr cl_device_info kMaxWorkGroupSizeAmd = 0x4031;
  if (size_t most = 0;
      hasExtension(extensions, "cl_amd_device_attribute_query") &&
      clGetDeviceInfo(id, kMaxWorkGroupSizeAmd, sizeof most, &most, nullptr) == CL_SUCCESS)
    maxGroupSize = std::max(maxGroupSize, most);
  if (cl::info<cl_bool>(clGetDeviceInfo, id, CL_DEVICE_IMAGE_SUPPORT)) {
    query(maxImageWidth, CL_DEVICE_IMAGE2D_MAX_WIDTH);
    query(maxImageHeight, CL_DEVICE_IMAGE2D_MAX_HEIGHT);
    query(maxImageArguments, CL_DEVICE_MAX_READ_IMAGE_ARGS);
  }
}

Device chooseDevice(std::string_view choice) {
  std::vector<cl_device_id> all = deviceIds();
  if (choice.empty())
    return Device(bestOf(all));
  if (choice == "gpu" || choice == "cpu") {
    const auto kind = choice == "gpu" ? DeviceInfo::Kind::Gpu : DeviceInfo::Kind::Cpu;
    std::erase_if(all, [&](cl_device_id id) { return kindOf(id) != kind; });
    if (!all.empty())
      return Device(bestOf(all));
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
