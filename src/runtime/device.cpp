// Describes OpenCL devices, and chooses one.
#include "runtime/device.h"

#include "runtime/errors.h"
#include "runtime/platforms.h"

#include <llvm/Support/Regex.h>

#include <algorithm>
#include <bit>

namespace glslcl {
namespace runtime {
namespace {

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
  return whyUnusable(textOf(id, CL_DEVICE_VERSION));
}

cl_platform_id platformOf(cl_device_id id) {
  return cl::info<cl_platform_id>(clGetDeviceInfo, id, CL_DEVICE_PLATFORM);
}

std::string platformNameOf(cl_device_id id) {
  return cl::infoText(clGetPlatformInfo, platformOf(id), CL_PLATFORM_NAME);
}

// Returns the first device of the best kind that can run our kernels. If none can, it returns one
// that cannot.
cl_device_id bestOf(const std::vector<cl_device_id> &ids) {
  return *std::ranges::min_element(ids, {}, [](cl_device_id id) {
    // The kinds are declared best first. Windows lists each GPU again, by way of Direct3D.
    return std::tuple(!obstacleOf(id).empty(), kindOf(id), platformNameOf(id) == "OpenCLOn12");
  });
}

void readLimits(Device &device, llvm::StringRef extensions) {
  const auto query = [&]<class T>(T &value, cl_device_info name) {
    value = cl::info<T>(clGetDeviceInfo, device.id, name);
  };
  DeviceInfo &info = device.info;
  query(info.memoryBytes, CL_DEVICE_GLOBAL_MEM_SIZE);
  if (info.kind == DeviceInfo::Kind::Cpu)
    info.memoryBytes = std::min(info.memoryBytes, processMemoryLimit());
  query(info.maxAllocationBytes, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  query(info.computeUnits, CL_DEVICE_MAX_COMPUTE_UNITS);
  query(device.maxGroupSize, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  query(device.maxParameterBytes, CL_DEVICE_MAX_PARAMETER_SIZE);
  query(device.localBytes, CL_DEVICE_LOCAL_MEM_SIZE);
  device.maxGroupShape =
      cl::infoList<size_t>(clGetDeviceInfo, device.id, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  // AMD's drivers report the size that they prefer, but allow more in a kernel that requires it.
  constexpr cl_device_info kMaxWorkGroupSizeAmd = 0x4031;
  if (size_t most = 0;
      hasExtension(extensions, "cl_amd_device_attribute_query") &&
      clGetDeviceInfo(device.id, kMaxWorkGroupSizeAmd, sizeof most, &most, nullptr) == CL_SUCCESS)
    device.maxGroupSize = std::max(device.maxGroupSize, most);
  constexpr cl_device_info kMajorNv = 0x4000, kMinorNv = 0x4001;
  if (hasExtension(extensions, "cl_nv_device_attribute_query"))
    device.computeCapability = 10 * cl::info<cl_uint>(clGetDeviceInfo, device.id, kMajorNv) +
                               cl::info<cl_uint>(clGetDeviceInfo, device.id, kMinorNv);
  if (cl::info<cl_bool>(clGetDeviceInfo, device.id, CL_DEVICE_IMAGE_SUPPORT)) {
    query(device.maxImageWidth, CL_DEVICE_IMAGE2D_MAX_WIDTH);
    query(device.maxImageHeight, CL_DEVICE_IMAGE2D_MAX_HEIGHT);
    query(device.maxImageArguments, CL_DEVICE_MAX_READ_IMAGE_ARGS);
  }
}

opencl::KernelOptions kernelOptionsOf(const Device &device) {
  using enum opencl::Target;
  constexpr opencl::Target kByKind[] = {Gpu, Cpu, Portable};
  const auto width =
      cl::info<cl_uint>(clGetDeviceInfo, device.id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
  opencl::KernelOptions options = {
      .target = kByKind[size_t(device.info.kind)],
      .vectorWidth = std::clamp(width, 4U, 16U),
      .maxGroupSize = unsigned(device.maxGroupSize),
      .maxGroupShape = {unsigned(device.maxGroupShape[0]), unsigned(device.maxGroupShape[1])},
      .maxArgumentBytes = unsigned(device.maxParameterBytes),
      .mayPrecompute = true,
      .hasVariants = true};
  // Only a CPU's kernels use 64-bit integers where the shader has none.
  if (options.target == Cpu && !device.hasLongs)
    options.target = Portable;
  constexpr uint64_t kItemsPerUnit = 1024;
  if (options.target == Gpu)
    options.budgets.gpuWorkItems = std::bit_floor(kItemsPerUnit * device.info.computeUnits);
  return options;
}

void noteQuirks(Device &device) {
  const DeviceInfo &info = device.info;
  device.hasTextureUnit = info.kind == DeviceInfo::Kind::Gpu;
  device.stallsOnSubnormals = info.kind == DeviceInfo::Kind::Cpu;
  if (info.platform == "NVIDIA CUDA") {
    device.kernelOptions.hasWarps = true;
    device.fitsAnyKernelInAGroup = true; // it reports 256 for every kernel
  }
  if (info.platform == "Portable Computing Language") {
    // Asking for a binary makes it compile the kernel a second time, for any group size. It has a
    // cache of its own, keyed by the source.
    device.keepsBinaries = false;
    device.compilesAtFirstLaunch = device.keepsGroupsOnAStack = device.buildsOneAtATime = true;
    device.kernelOptions.mayIdle = true;
    device.hasSlowHeader =
        info.kind == DeviceInfo::Kind::Cpu && llvm::Regex("PoCL [3-7]\\.").match(device.version);
    device.abortsIfLateAllocationFails = info.kind == DeviceInfo::Kind::Cpu;
    // Version 6.0 aborts on some valid branches and loops, mostly in a kernel's own body.
    device.kernelOptions.prefersOutlining = device.version.find("PoCL 6.0") != std::string::npos;
  }
  // llvmpipe stops a work-item's loops after 65,535 iterations in all, so it must not get the CPU's
  // kernels, which loop over whole rows.
  if (info.name.starts_with("llvmpipe"))
    device.kernelOptions.target = opencl::Target::Portable;
}

} // namespace

std::string whyUnusable(llvm::StringRef version) {
  const llvm::StringRef number = version.split(' ').second.split(' ').first;
  if (number == "1.0" || number == "1.1")
    return "it has OpenCL " + number.str() + ", and glslcl needs 1.2";
  return {};
}

void Device::requireUsable() const {
  if (const std::string why = obstacleOf(id); !why.empty())
    fail(Error::Kind::Unsupported, "cannot use ", info.name, " of ", info.platform, ": ", why);
}

Device::Device(cl_device_id id) : id(id) {
  const std::vector<cl_device_id> all = deviceIds();
  info.index = std::ranges::find(all, id) - all.begin();
  info.kind = kindOf(id);
  info.name = cl::infoText(clGetDeviceInfo, id, CL_DEVICE_NAME);
  info.driver = cl::infoText(clGetDeviceInfo, id, CL_DRIVER_VERSION);
  info.platform = platformNameOf(id);
  const std::string extensions = textOf(id, CL_DEVICE_EXTENSIONS);
  hasLongs = textOf(id, CL_DEVICE_PROFILE) != "EMBEDDED_PROFILE" ||
             hasExtension(extensions, "cles_khr_int64");
  info.hasDoubles = hasExtension(extensions, "cl_khr_fp64");
  version = cl::infoText(clGetPlatformInfo, platformOf(id), CL_PLATFORM_VERSION);
  readLimits(*this, extensions);
  kernelOptions = kernelOptionsOf(*this);
  noteQuirks(*this);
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
  if (const std::string advice = choice == "gpu" ? gpuDriverAdvice() : ""; !advice.empty())
    present += "\n" + advice;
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
