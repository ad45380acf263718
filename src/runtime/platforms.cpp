#include "runtime/platforms.h"

#include "os/os.h"
#include "runtime/errors.h"
#include "runtime/thread_stacks.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#include <fstream>

namespace glslcl::runtime {
namespace {

namespace stdfs = std::filesystem;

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

// Containers get NVIDIA's driver without the file that names it to the OpenCL loader. We ask the
// driver as the loader would. Each of its objects points to its functions, so the loader passes
// calls on all the same.
std::vector<cl_platform_id> unregisteredPlatforms() {
  if (std::getenv("OCL_ICD_VENDORS")) // the user has chosen the drivers
    return {};
  std::string ignored;
  void *find = os::loadSymbol("libnvidia-opencl.so.1", "clGetExtensionFunctionAddress", ignored);
  void *list =
      find ? reinterpret_cast<void *(*)(const char *)>(find)("clIcdGetPlatformIDsKHR") : nullptr;
  if (!list)
    return {};
  return listIds<cl_platform_id>(reinterpret_cast<decltype(&clGetPlatformIDs)>(list));
}

bool canMakeFilesIn(llvm::StringRef folder) {
  namespace fs = llvm::sys::fs;
  llvm::SmallString<128> path = folder;
  fs::make_absolute(path);
  while (!path.empty() && !fs::exists(path))
    llvm::sys::path::remove_filename(path);
  return fs::is_directory(path) && fs::can_write(path);
}

// PoCL shows no device if it cannot write to its cache. It then gets a temporary one, through a
// variable that is set only while the drivers start.
class PoclCache {
public:
  PoclCache() : chosen_(llvm::sys::Process::GetEnv(kVariable)) {
    llvm::SmallString<128> path;
    if (!chosen_ && !llvm::sys::path::cache_directory(path))
      return;
    if (canMakeFilesIn(chosen_ ? *chosen_ : concat(path, "/pocl/kcache")))
      return;
    if (llvm::sys::fs::createUniqueDirectory("glslcl-pocl", path)) {
      isMissing = true;
      return;
    }
    llvm::sys::fs::setPermissions(path, llvm::sys::fs::owner_all);
    temporary_ = std::string(path);
    os::setVariable(kVariable, temporary_.c_str());
  }
  ~PoclCache() {
    if (!temporary_.empty() && owner_ == llvm::sys::Process::getProcessId())
      llvm::sys::fs::remove_directories(temporary_);
  }

  void restoreVariable() const {
    if (!temporary_.empty())
      os::setVariable(kVariable, chosen_ ? chosen_->c_str() : nullptr);
  }

  bool isMissing = false;

private:
  static constexpr const char *kVariable = "POCL_CACHE_DIR";
  const decltype(llvm::sys::Process::GetEnv("")) chosen_;
  const llvm::sys::Process::Pid owner_ = llvm::sys::Process::getProcessId(); // not a forked child
  std::string temporary_;
};

std::vector<cl_device_id> startDrivers() {
  const LargeThreadStacks stacks; // PoCL starts its threads when it is first asked for devices
  static const PoclCache cache;
  std::vector<cl_platform_id> platforms = listIds<cl_platform_id>(clGetPlatformIDs);
  for (cl_platform_id platform : unregisteredPlatforms())
    if (!llvm::is_contained(platforms, platform))
      platforms.push_back(platform);
  std::vector<cl_device_id> all;
  for (cl_platform_id platform : platforms)
    llvm::append_range(all, listIds<cl_device_id>(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL));
  cache.restoreVariable();
  if (!all.empty())
    return all;
  const std::string advice = gpuDriverAdvice();
  fail(Error::Kind::NoDevice, "no OpenCL platform with a device was found; ",
       advice.empty() ? "install your GPU's OpenCL driver" : advice, ". To run on the CPU, ",
       cache.isMissing && !platforms.empty()
           ? "set POCL_CACHE_DIR to a folder in which PoCL can write its cache"
           : "install PoCL (on Debian and Ubuntu: apt install pocl-opencl-icd)");
}

struct GpuAdvice {
  std::string_view sign; // a file in /dev, or the kernel's driver of a render node
  const char *gpu, *remedy;
};

constexpr const char *kIntelRemedy =
    "install Intel's compute runtime (on Debian and Ubuntu: apt install intel-opencl-icd)";
constexpr GpuAdvice kGpuAdvice[] = {
    {"nvidiactl", "an NVIDIA GPU",
     "install libnvidia-opencl.so.1 (on Debian: apt install nvidia-opencl-icd; on Ubuntu: "
     "libnvidia-compute-VERSION), or start the container with "
     "NVIDIA_DRIVER_CAPABILITIES=compute,utility"},
    {"dxg", "a GPU under WSL2",
     "NVIDIA has none there, and an Intel GPU needs the package intel-opencl-icd"},
    {"i915", "an Intel GPU", kIntelRemedy},
    {"xe", "an Intel GPU", kIntelRemedy},
    {"amdgpu", "an AMD GPU",
     "install ROCm's OpenCL, or install mesa-opencl-icd and set RUSTICL_ENABLE=radeonsi"},
    {"nouveau", "an NVIDIA GPU",
     "install NVIDIA's own driver, or install mesa-opencl-icd and set RUSTICL_ENABLE=nouveau"},
    {"panfrost", "a Mali GPU", "install mesa-opencl-icd and set RUSTICL_ENABLE=panfrost"},
    {"asahi", "an Apple GPU", "install mesa-opencl-icd and set RUSTICL_ENABLE=asahi"},
};

} // namespace

std::vector<cl_device_id> deviceIds() {
  static const std::vector<cl_device_id> all = startDrivers();
  return all;
}

// A container's /sys lists every GPU of the host, so only those with a file in /dev count.
std::string gpuDriverAdvice(const stdfs::path &root) {
  std::error_code ignored;
  std::vector<stdfs::path> drivers;
  for (const stdfs::path &node : stdfs::directory_iterator(root / "dev/dri", ignored))
    if (node.filename().string().starts_with("renderD"))
      drivers.push_back(
          stdfs::read_symlink(root / "sys/class/drm" / node.filename() / "device/driver", ignored)
              .filename());
  for (const auto &[sign, gpu, remedy] : kGpuAdvice)
    if (stdfs::exists(root / "dev" / sign, ignored) || llvm::is_contained(drivers, sign))
      return concat("there is ", gpu, ", but no working OpenCL driver for it; ", remedy);
  return {};
}

uint64_t processMemoryLimit() {
  uint64_t limit = os::addressSpaceLimit();
  for (const char *path :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"})
    if (uint64_t bytes = 0; std::ifstream(path) >> bytes)
      limit = std::min(limit, bytes);
  return limit;
}

} // namespace glslcl::runtime
