// Runs GLSL on an OpenCL device. Every class is a cheap handle: copies name the same object, which
// lives until its last handle and its last queued command are gone. A context and all that it made
// may be used from many threads. Commands take effect in the order of the calls.
#pragma once

#include <glslcl/glslcl.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// What cl_context, cl_command_queue and cl_mem point to.
struct _cl_context;
struct _cl_command_queue;
struct _cl_mem;

namespace glslcl {

// All that the runtime throws, std::bad_alloc aside. what() is written for the user.
class GLSLCL_API Error : public std::runtime_error {
public:
  enum class Kind {
    Usage,       // a wrong argument, binding or uniform
    Compile,     // a shader is invalid, or beyond a limit
    Link,        // each shader is valid, but they do not make a program
    NoDevice,    // no OpenCL platform, or no such device
    Unsupported, // beyond this device
    OutOfMemory,
    Driver, // any other failure of OpenCL
  };
  Error(Kind kind, const std::string &message, std::vector<Diagnostic> diagnostics = {});
  Kind kind() const { return kind_; }
  const std::vector<Diagnostic> &diagnostics() const { return *diagnostics_; }

private:
  Kind kind_;
  std::shared_ptr<const std::vector<Diagnostic>> diagnostics_;
};

enum class ScalarType {
  Bool,
  Int,
  Uint,
  Float,
  Double,
  Uint8,
  Uint16,
  Int64,
  Uint64,
  Int8,
  Int16,
  Half
};

// One of GLSL's 39 image formats, or r64i or r64ui.
class GLSLCL_API Format {
public:
  Format(std::string_view qualifier); // "rgba8"; throws if there is none such
  Format(const char *qualifier) : Format(std::string_view(qualifier)) {}
  static std::optional<Format> find(std::string_view qualifier);
  static std::vector<Format> all(); // the 39

  std::string_view name() const;
  unsigned bytes() const; // of a texel
  unsigned channels() const;
  unsigned bits(unsigned channel) const; // 0 if absent
  ScalarType scalar() const;             // what a shader sees: Float, Int, Uint, Int64 or Uint64
  bool isNormalized() const;             // unorm or snorm
  bool operator==(const Format &) const = default;

  // Between packed texels and four values a texel, as imageLoad and imageStore convert. A double
  // holds every value of the 39 formats exactly. Integer formats keep their integer values.
  void decode(std::span<const std::byte> texels, std::span<float> rgba) const;
  void decode(std::span<const std::byte> texels, std::span<double> rgba) const;
  void encode(std::span<const float> rgba, std::span<std::byte> texels) const;
  void encode(std::span<const double> rgba, std::span<std::byte> texels) const;

private:
  friend struct Access;
  explicit Format(unsigned code, int) : code_(code) {}
  unsigned code_;
};

enum class ImageType {
  D1,
  D1Array,
  D2,
  D2Array,
  D3,
  Rect,
  Cube,
  CubeArray,
  Buffer,
  D2Multisample,
  D2MultisampleArray,
};

// On the host, one level is packed tightly: x runs fastest, then y, then z, then the sample.
struct GLSLCL_API ImageInfo {
  ImageType type = ImageType::D2;
  Format format = "rgba8";
  uint32_t width = 1, height = 1;
  uint32_t depth = 1; // slices, layers (of a 1D array too) or layer-faces: 6 for a cube
  uint32_t samples = 1, levels = 1;

  ImageInfo level(unsigned level) const; // the size of that level alone
  uint64_t bytes() const;                // of level 0 on the host
  unsigned fullLevels() const;           // of a whole chain of mipmaps; 1 for a type that has none
};

enum class Filter { Nearest, Linear };
enum class MipFilter { None, Nearest, Linear };
enum class Wrap { Clamp, Repeat, Mirror, Border, MirrorOnce };
enum class Compare { Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always };

struct Sampler {
  Filter magFilter = Filter::Linear, minFilter = Filter::Linear;
  MipFilter mipFilter = MipFilter::None;
  std::array<Wrap, 3> wrap = {Wrap::Clamp, Wrap::Clamp, Wrap::Clamp};
  Compare compare = Compare::LessEqual; // for shadow samplers
  float minLod = -1000, maxLod = 1000, lodBias = 0;
  std::array<double, 4> border = {};
};

// The end of an asynchronous transfer. A default one has already happened.
class GLSLCL_API Event {
public:
  void wait() const;
  bool isDone() const;

private:
  friend struct Access;
  std::shared_ptr<struct EventImpl> impl_;
};

// Host memory from Context::allocatePinned or from map(); valid while a copy of the handle lives.
class HostMemory {
public:
  std::span<std::byte> bytes() const { return {data_.get(), size_}; }
  // Of a mapped image: texel (x, y, z, sample) lies at
  // (sample * depth + z) * slicePitch + y * rowPitch + x * texel size.
  size_t rowPitch() const { return rowPitch_; }
  size_t slicePitch() const { return slicePitch_; }

private:
  friend struct Access;
  std::shared_ptr<std::byte> data_;
  size_t size_ = 0, rowPitch_ = 0, slicePitch_ = 0;
};

enum class MapMode { Read, Write /* all of it; the old contents are lost */, ReadWrite };

// Texels on the device, or a view of them. Transfers and map() concern its first level; the host
// side must have exactly info().bytes().
class GLSLCL_API Image {
public:
  const ImageInfo &info() const;
  Image level(unsigned level) const;
  Image levels(unsigned first, unsigned count) const;
  Image layer(unsigned layer) const; // a layer, slice or layer-face, as a 1D or 2D image
  Image as(Format format) const;     // the same bits; the texel size must be equal

  void upload(std::span<const std::byte> texels) const;
  void download(std::span<std::byte> texels) const;
  // These return at once and run beside the kernels that do not use this image, fully so if the
  // host memory is pinned. Leave that memory alone until the event.
  Event uploadAsync(std::span<const std::byte> texels) const;
  Event downloadAsync(std::span<std::byte> texels) const;
  HostMemory map(MapMode mode) const; // drop the result before a command uses the image
  void fill(const std::array<double, 4> &rgba) const; // queued; every level
  void copyFrom(const Image &source) const;           // queued; of equal size and texel size
  void generateMipmaps() const; // queued; fills the other levels from the first

  struct Memory {
    _cl_mem *buffer; // not retained; ask again after other commands have used the image
    uint64_t offset, rowPitch, slicePitch;
  };
  Memory memory() const; // for the caller's own commands on Context::queue()

private:
  friend struct Access;
  std::shared_ptr<struct ImageImpl> impl_;
};

// Bytes on the device, or a range of them. A transfer covers as many bytes as the host side has.
class GLSLCL_API Buffer {
public:
  uint64_t size() const;
  Buffer range(uint64_t offset, uint64_t size) const; // to be a block, at a multiple of 16

  void upload(std::span<const std::byte> bytes) const;
  void download(std::span<std::byte> bytes) const;
  Event uploadAsync(std::span<const std::byte> bytes) const;
  Event downloadAsync(std::span<std::byte> bytes) const;
  HostMemory map(MapMode mode) const;
  void clear() const;                        // queued; to zeros
  void copyFrom(const Buffer &source) const; // queued; of equal size

  _cl_mem *memory() const; // not retained
  uint64_t offset() const; // within memory()

private:
  friend struct Access;
  std::shared_ptr<struct BufferImpl> impl_;
};

// A uniform or a member of a block: a scalar, vector or matrix, or an array of them.
struct VariableInfo {
  std::string name, type; // "lights[2].color"; of one element, as GLSL spells it
  ScalarType scalar = ScalarType::Float;
  unsigned columns = 1, rows = 1; // a vector is one column
  unsigned count = 1;             // 0 for an unsized array
  bool isArray = false, rowMajor = false;
  uint32_t offset = 0, arrayStride = 0, matrixStride = 0; // within its block
  int location = -1;
  // A storage block lists only element 0 of an array of structs or arrays. These are the length
  // and stride of each such array around the member, outermost first.
  std::vector<std::array<uint32_t, 2>> outerArrays;
};

// Something to bind. Each element of an array is one, and so is each location of an attribute.
struct ResourceInfo {
  enum class Kind {
    Image,
    Sampler,      // sampler2D: takes an Image and a Sampler
    Texture,      // Vulkan's texture2D: takes an Image
    SamplerState, // Vulkan's sampler: takes a Sampler
    UniformBlock,
    StorageBlock,
    Counters,  // the atomic counters of one binding, by any of their names: takes a Buffer
    Output,    // a fragment colour: takes a 2D Image
    Attribute, // a vertex input
  };
  Kind kind = Kind::Image;
  std::string name, type;     // "layers[1]"; a block goes by its block name
  int binding = -1, set = -1; // as declared; the location of an output or attribute
  ImageType imageType = ImageType::D2;
  bool isShadow = false;
  ScalarType scalar = ScalarType::Float;
  std::optional<Format> format;       // as declared
  bool used = false;                  // if not, it needs no binding
  bool reads = false, writes = false; // what the code may do
  uint32_t minimumSize = 0;           // of a block or counters, without an unsized array
  std::vector<VariableInfo> members;
};

// Finds a block's member, with or without "Block." before its name. Null if there is none.
GLSLCL_API const VariableInfo *findMember(const ResourceInfo &block, std::string_view name);

// What a program of these sources would say of itself, found without a device.
struct ProgramInfo {
  bool isCompute = false, hasVertexShader = false;
  std::array<unsigned, 3> localSize = {1, 1, 1};
  std::vector<Diagnostic> warnings;
  std::vector<VariableInfo> uniforms;
  std::vector<std::vector<double>> initialValues; // of each uniform; a matrix goes by column
  std::vector<ResourceInfo> resources;
};
GLSLCL_API ProgramInfo reflect(const std::vector<Source> &sources,
                               const CompileOptions &options = {});

// `components` values of the attribute's own scalar type a vertex; the rest read as (0, 0, 0, 1).
// A stride of 0 gives every vertex the same value.
struct AttributeLayout {
  unsigned components = 4;
  uint32_t offset = 0, stride = 16;
};

enum class Topology { Triangles, TriangleStrip, TriangleFan };

// Without a vertex shader, only the viewport and the depth test matter.
struct Draw {
  uint32_t width = 0, height = 0; // the viewport; 0 takes the size of the first bound output
  Topology topology = Topology::Triangles;
  uint32_t firstVertex = 0, vertexCount = 0, instances = 1;
  std::optional<Image> depth; // r32f; turns the depth test on
  Compare depthCompare = Compare::Less;
};

// A kernel as it was given to the driver.
struct KernelInfo {
  std::string source;
  std::vector<std::string> remarks; // what was widened, what was not, and why
};

// Linked shaders with their bindings and uniforms, which keep their values between launches.
// Kernels are built, or fetched from the cache, when a launch first needs them.
class GLSLCL_API Program {
public:
  bool isCompute() const;
  bool hasVertexShader() const;
  std::array<unsigned, 3> localSize() const;
  const std::vector<VariableInfo> &uniforms() const;
  const std::vector<ResourceInfo> &resources() const;
  const VariableInfo *findUniform(std::string_view name) const; // also "a[2]" of an array "a"
  const ResourceInfo *findResource(std::string_view name) const;
  // By its declared numbers; the result's name then binds it. A set that is not declared is 0.
  const ResourceInfo *findResource(int set, int binding) const;
  const std::vector<Diagnostic> &warnings() const;

  void bind(std::string_view name, const Image &image, const Sampler &sampler = {}) const;
  void bind(std::string_view name, const Sampler &sampler) const;
  void bind(std::string_view name, const Buffer &buffer) const;
  void bind(std::string_view name, const Buffer &buffer, const AttributeLayout &layout) const;
  // An empty unit on purpose: it reads as zeros and takes no writes. Otherwise a launch refuses a
  // used resource with no binding, except an output or attribute.
  void bindNothing(std::string_view name) const;

  // Whole elements, matrices by column; "a[2]" starts there. The scalar type must be the
  // uniform's, but a bool takes any, and an 8- or 16-bit type takes the 32-bit one of its kind.
  // The name of a member of a uniform or push-constant block
  // gives that block memory of the program's own, in place of any bound buffer.
  void setUniform(std::string_view name, std::span<const float> values) const;
  void setUniform(std::string_view name, std::span<const double> values) const;
  void setUniform(std::string_view name, std::span<const int32_t> values) const;
  void setUniform(std::string_view name, std::span<const uint32_t> values) const;
  void setUniform(std::string_view name, std::span<const int64_t> values) const;
  void setUniform(std::string_view name, std::span<const uint64_t> values) const;
  template <class T>
  void setUniform(std::string_view name, std::initializer_list<T> values) const {
    setUniform(name, std::span<const T>(values.begin(), values.size()));
  }

  void setSubroutine(std::string_view name, std::string_view function) const;

  // Both queue their kernels and return.
  void dispatch(uint32_t groupsX, uint32_t groupsY = 1, uint32_t groupsZ = 1) const;
  void draw(const Draw &draw = {}) const;
  // These build what the same dispatch or draw would have to wait for, and launch nothing. Several
  // threads can so build the kernels of several programs at once.
  void prepare(uint32_t groupsX, uint32_t groupsY = 1, uint32_t groupsZ = 1) const;
  void prepare(const Draw &draw = {}) const;
  // Says that a uniform or a block's member changes often, so that no kernel is built for a value.
  void markVarying(std::string_view name) const;
  // Waits for the tuning that a long run does in the background. If it returns false, launch again
  // and repeat: kernels are compared by timing the program's own launches.
  bool settle() const;
  std::vector<KernelInfo> lastKernels() const; // of the latest launch, in stage order

  // Both wait for the launches so far, and forget what they return. A report is an error for each
  // place where a check failed, perhaps with a note. The text is that of debugPrintfEXT.
  std::vector<Diagnostic> takeReports() const;
  std::string takePrinted() const;

private:
  friend struct Access;
  std::shared_ptr<struct ProgramImpl> impl_;
};

// docs/debugging.md says what is checked and how lines are printed.
struct DebugOptions {
  bool check = false;         // for Program::takeReports; it slows the shader down
  unsigned printLimit = 1000; // lines of debugPrintfEXT between two takes; 0 turns it off
  std::optional<std::array<uint32_t, 3>> printOnly; // the one invocation, pixel or vertex to hear
};

struct ProgramOptions {
  CompileOptions compile; // macros, includes, version...; not its optimisation or target
  bool optimize = true;
  std::optional<Target> target; // what to tune for; by default, the device's kind
  // The invocations that a work-item runs, and the work-group. Zeros leave them to the compiler.
  std::array<unsigned, 2> lanes = {}, group = {};
  DebugOptions debug;
};

struct DeviceInfo {
  enum class Kind { Gpu, Cpu, Other };
  unsigned index = 0; // in listDevices()
  Kind kind = Kind::Other;
  std::string name, platform, driver;
  uint64_t memoryBytes = 0, maxAllocationBytes = 0;
  unsigned computeUnits = 0;
  bool hasDoubles = false;
};
GLSLCL_API std::vector<DeviceInfo> listDevices(); // throws if there is none

// What a context has done so far.
struct Statistics {
  uint64_t uploads = 0, downloads = 0; // a map counts as what it stands for
  uint64_t uploadedBytes = 0, downloadedBytes = 0;
  uint64_t conversions = 0; // device-side copies between a buffer and an image object
  uint64_t launches = 0;
  uint64_t builds = 0, cacheHits = 0; // kernels from source; kernels from the disk cache
};

// One device with an in-order queue.
class GLSLCL_API Context {
public:
  // "gpu", "cpu" or an index; by default the first GPU on any platform, else the first CPU.
  explicit Context(std::string_view device = {});
  // Works on the caller's in-order queue, in its context and on its device. Retains them.
  static Context adopt(_cl_command_queue *queue);

  const DeviceInfo &device() const;
  _cl_context *context() const; // not retained
  _cl_command_queue *queue() const;

  Image createImage(const ImageInfo &info) const; // filled with zeros
  Buffer createBuffer(uint64_t bytes) const;      // filled with zeros
  // Retain a buffer of this context. Pitches of 0 mean tightly packed.
  Image adoptImage(const ImageInfo &info, const Image::Memory &memory) const;
  Buffer adoptBuffer(_cl_mem *buffer) const;
  HostMemory allocatePinned(size_t bytes) const;

  // A compute shader, or a fragment shader with or without a vertex shader.
  Program createProgram(const std::vector<Source> &sources,
                        const ProgramOptions &options = {}) const;

  void flush() const;  // starts what is queued
  void finish() const; // waits for it, asynchronous transfers included
  Statistics statistics() const;

private:
  friend struct Access;
  explicit Context(std::shared_ptr<struct ContextImpl> impl) : impl_(std::move(impl)) {}
  std::shared_ptr<struct ContextImpl> impl_;
};

} // namespace glslcl
