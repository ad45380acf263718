// Runs GLSL on an OpenCL device. Every class is a cheap handle: copies refer to the same object,
// which lives until its last handle and its last queued command are gone. A context and everything
// made from it may be used from many threads. Commands take effect in the order of the calls.
#pragma once

#include <glslcl/glslcl.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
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

// The only exception that the runtime throws, apart from std::bad_alloc. what() is written for the
// user.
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

// One of GLSL's 39 image formats, or r64i or r64ui. It can also be one that GLSL cannot name,
// such as bgra8, rgba8_srgb or rgb565 (see docs/images.md). Those suit samplers, fragment outputs
// and images that have no format qualifier.
class GLSLCL_API Format {
public:
  Format(std::string_view qualifier); // such as "rgba8"; throws if the name is unknown
  Format(const char *qualifier) : Format(std::string_view(qualifier)) {}
  static std::optional<Format> find(std::string_view qualifier);
  static std::vector<Format> all(); // only GLSL's 39 formats

  std::string_view name() const;
  unsigned bytes() const; // of a texel
  unsigned channels() const;
  unsigned bits(unsigned channel) const; // 0 if absent
  ScalarType scalar() const;             // what a shader sees: Float, Int, Uint, Int64 or Uint64
  bool isNormalized() const;             // unorm or snorm
  bool operator==(const Format &) const = default;

  // These convert between packed texels and four values per texel, as imageLoad and imageStore do.
  // A double holds every value of the 39 formats exactly. Integer formats keep their integer
  // values.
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
  unsigned fullLevels() const; // levels in a whole chain of mipmaps; 1 if the type has none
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

// Signals the end of an asynchronous transfer. A default-constructed event is already done.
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
  // In a mapped image, texel (x, y, z, sample) starts at this byte: (sample * depth + z) *
  // slicePitch + y * rowPitch + x * texel size.
  size_t rowPitch() const { return rowPitch_; }
  size_t slicePitch() const { return slicePitch_; }

private:
  friend struct Access;
  std::shared_ptr<std::byte> data_;
  size_t size_ = 0, rowPitch_ = 0, slicePitch_ = 0;
};

struct PixelRect {
  bool operator==(const PixelRect &) const = default;

  int32_t x = 0, y = 0; // its first column and row
  uint32_t width = 0, height = 0;
};

enum class MapMode { Read, Write /* all of it; the old contents are lost */, ReadWrite };

// Texels on the device, or a view of them. Transfers and map() work on its first level. The host
// memory of a transfer must be exactly info().bytes() long.
class GLSLCL_API Image {
public:
  const ImageInfo &info() const;
  Image level(unsigned level) const;
  Image levels(unsigned first, unsigned count) const;
  Image layer(unsigned layer) const; // a layer, slice or layer-face, as a 1D or 2D image
  Image as(Format format) const;     // the same bits; the texel size must be equal
  // A rectangle of the first level. It may be copied onto one that overlaps it.
  Image region(const PixelRect &rect) const;

  void upload(std::span<const std::byte> texels) const;
  void download(std::span<std::byte> texels) const;
  // These return at once. The transfer overlaps with kernels that do not use this image, and
  // overlaps fully if the host memory is pinned. Leave that memory alone until the event is done.
  Event uploadAsync(std::span<const std::byte> texels) const;
  Event downloadAsync(std::span<std::byte> texels) const;
  // With these four, the host's rows start `rowPitch` bytes apart, and its memory may be longer.
  void upload(std::span<const std::byte> texels, size_t rowPitch) const;
  void download(std::span<std::byte> texels, size_t rowPitch) const;
  Event uploadAsync(std::span<const std::byte> texels, size_t rowPitch) const;
  Event downloadAsync(std::span<std::byte> texels, size_t rowPitch) const;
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
  // To bind the range as a block, `offset` must be a multiple of 16.
  Buffer range(uint64_t offset, uint64_t size) const;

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

// Something that the host can bind. Each element of an array is a separate resource, and so is each
// location of an attribute.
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

// Describes a program as a Program would. reflect() finds this out without a device.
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

// Each vertex has `components` values. Missing components are taken from (0, 0, 0, 1). A stride of
// 0 gives every vertex the same value.
struct AttributeLayout {
  unsigned components = 4;
  uint32_t offset = 0, stride = 16;
  // By default, the attribute's own type. Integers of up to 32 bits can feed a float, an int or a
  // uint, and halves can feed a float.
  std::optional<ScalarType> scalar = {};
  bool normalized = false; // an integer's range becomes 0 to 1, or -1 to 1
  uint32_t divisor = 0;    // if not 0, a value serves this many instances instead of one vertex
};

enum class Topology { Triangles, TriangleStrip, TriangleFan, Points, Lines, LineStrip, LineLoop };
enum class Cull { None, Back, Front, Both };
enum class BlendEquation { Add, Subtract, ReverseSubtract, Min, Max };
// OpenGL's factors. "Second" is the fragment output with `index = 1`.
enum class BlendFactor {
  Zero,
  One,
  SourceColor,
  OneMinusSourceColor,
  DestinationColor,
  OneMinusDestinationColor,
  SourceAlpha,
  OneMinusSourceAlpha,
  DestinationAlpha,
  OneMinusDestinationAlpha,
  ConstantColor,
  OneMinusConstantColor,
  ConstantAlpha,
  OneMinusConstantAlpha,
  SecondColor,
  OneMinusSecondColor,
  SecondAlpha,
  OneMinusSecondAlpha,
  SourceAlphaSaturate,
};

struct BlendRule {
  bool operator==(const BlendRule &) const = default;

  BlendFactor source = BlendFactor::One, destination = BlendFactor::Zero;
  BlendEquation equation = BlendEquation::Add;
};

// It means what OpenGL's state does, and applies to all outputs. Rows count as gl_FragCoord.y does.
struct DrawState {
  bool operator==(const DrawState &) const = default;

  std::optional<BlendRule> blend = {};      // integer outputs are never blended
  std::optional<BlendRule> alphaBlend = {}; // if alpha's rule differs
  std::array<float, 4> blendConstant = {};
  std::array<bool, 4> colorMask = {true, true, true, true}; // the channels that are written
  bool depthMask = true;
  Cull cull = Cull::None;
  bool frontIsClockwise = false;
  bool primitiveRestart = false; // an index with all bits set starts a new strip, fan or loop
  std::optional<PixelRect> viewport = {}, scissor = {}; // by default, the draw's whole size
};

// Without a vertex shader, every pixel of the viewport is shaded once.
struct Draw {
  uint32_t width = 0, height = 0; // of the target; 0 takes the size of the first bound output
  Topology topology = Topology::Triangles;
  uint32_t firstVertex = 0, vertexCount = 0, instances = 1; // each is shaded once an instance
  std::optional<Image> depth;                               // r32f; turns the depth test on
  Compare depthCompare = Compare::Less;
  // The whole buffer or range is drawn. An index counts from `firstVertex`, and a primitive with
  // one of `vertexCount` or more is left out.
  std::optional<Buffer> indices = {};
  unsigned indexBytes = 4; // 1, 2 or 4
  DrawState state = {};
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
  // Finds a resource by its declared set and binding, so that it can be bound by its name. A
  // resource that declares no set is in set 0.
  const ResourceInfo *findResource(int set, int binding) const;
  const std::vector<Diagnostic> &warnings() const;

  void bind(std::string_view name, const Image &image, const Sampler &sampler = {}) const;
  void bind(std::string_view name, const Sampler &sampler) const;
  void bind(std::string_view name, const Buffer &buffer) const;
  void bind(std::string_view name, const Buffer &buffer, const AttributeLayout &layout) const;
  // Leaves a resource empty on purpose: it reads as zeros and ignores writes. Without this call, a
  // launch fails if a resource that it uses has no binding, unless that is an output or attribute.
  void bindNothing(std::string_view name) const;

  // Sets whole elements, with matrices column by column. A name such as "a[2]" starts at that
  // element. The scalar type must match the uniform's, except that a bool accepts any type, and an
  // 8- or 16-bit type accepts the 32-bit type of its kind.
  //
  // The name may also be a member of a uniform or push-constant block. The program then keeps that
  // block in memory of its own, which replaces any bound buffer.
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
  // These build the kernels that the same dispatch or draw would have to wait for, and launch
  // nothing. With them, several threads can build the kernels of several programs at once.
  void prepare(uint32_t groupsX, uint32_t groupsY = 1, uint32_t groupsZ = 1) const;
  void prepare(const Draw &draw = {}) const;
  // These build nothing, and tell the bound images how the launch will use them. If the programs
  // that share images all do so first, their first kernels already use a GPU's texture unit.
  void announce(uint32_t groupsX, uint32_t groupsY = 1, uint32_t groupsZ = 1) const;
  void announce(const Draw &draw = {}) const;
  // Whether the draw is sure to replace every texel of the bound outputs, so that clearing them
  // first would be wasted. That is known for a quad that covers the viewport, and for no other
  // mesh.
  bool fillsOutputs(const Draw &draw = {}) const;
  // Says that a uniform or a block's member changes often, so that the runtime never specialises a
  // kernel on its value.
  void markVarying(std::string_view name) const;
  // Says that it will hardly change, so that the first kernel is already built for its value. If it
  // changes after all, one launch waits for another kernel.
  void markSteady(std::string_view name) const;
  // Waits for the tuning that a long run does in the background. If it returns false, launch again
  // and repeat: kernels are compared by timing the program's own launches.
  bool settle() const;
  std::vector<KernelInfo> lastKernels() const; // of the latest launch, in stage order

  // Both wait for the launches so far, and return what has been recorded since the last call.
  // takeReports gives an error, perhaps with a note, for each place where a check failed.
  // takePrinted gives the output of debugPrintfEXT.
  std::vector<Diagnostic> takeReports() const;
  std::string takePrinted() const;

private:
  friend struct Access;
  std::shared_ptr<struct ProgramImpl> impl_;
};

// docs/debugging.md says what is checked and how lines are printed.
struct DebugOptions {
  bool check = false; // for Program::takeReports; it slows the shader down
  // The most lines of debugPrintfEXT to keep between calls of takePrinted. 0 turns printing off.
  unsigned printLimit = 1000;
  // If set, only this invocation, pixel or vertex prints.
  std::optional<std::array<uint32_t, 3>> printOnly;
};

struct ProgramOptions {
  CompileOptions compile; // macros, includes, version...; not its optimisation or target
  bool optimize = true;
  std::optional<Target> target; // what to tune for; by default, the device's kind
  // `lanes` is the block of invocations that one work-item runs, and `group` is the size of a
  // work-group. Zeros leave the choice to the compiler.
  std::array<unsigned, 2> lanes = {}, group = {};
  DebugOptions debug;
  // Shared variables start as zeros, rather than as whatever an earlier work-group left behind.
  bool clearsShared = false;
};

struct DeviceInfo {
  enum class Kind { Gpu, Cpu, Other };
  unsigned index = 0; // in listDevices()
  Kind kind = Kind::Other;
  std::string name, platform, driver;
  uint64_t memoryBytes = 0; // on a CPU, no more than the process's own limits allow
  uint64_t maxAllocationBytes = 0;
  unsigned computeUnits = 0;
  bool hasDoubles = false;
};
GLSLCL_API std::vector<DeviceInfo> listDevices(); // throws if there is none

// What a context has done so far.
struct Statistics {
  uint64_t uploads = 0, downloads = 0; // a map counts as the transfers that it replaces
  uint64_t uploadedBytes = 0, downloadedBytes = 0;
  uint64_t conversions = 0; // device-side copies between a buffer and an image object
  uint64_t launches = 0;
  uint64_t builds = 0, cacheHits = 0; // kernels from source; kernels from the disk cache
};

// When kernels are built for the values of uniforms. It changes the speed, but not the picture.
enum class Tuning {
  Background, // on another thread, once the values stand still; other shapes are timed too
  Eager,      // at once, so that a launch waits
  Off,
};

// Whether images may be held as image objects, for the texture unit.
enum class ImageObjects { Auto /* on a GPU, where they help */, Never, Always };

enum class LogLevel {
  Warning, // the user should act, as when there is a GPU but no driver for it
  Info,    // something only cost time, such as a cache that cannot be written
  Debug,   // each kernel that is built or loaded
};

// What is left unset comes from the environment, and otherwise has the default that
// docs/runtime.md gives.
struct ContextOptions {
  std::string device; // "gpu", "cpu" or an index; by default the first GPU, else the first CPU
  std::optional<std::string> cacheDirectory; // empty for no cache
  std::optional<Tuning> tuning;
  std::optional<ImageObjects> imageObjects;
  unsigned threads = 0; // the most that the context starts; 0 for one a core
  // Any thread may call it, but only one at a time. It must not throw or use the context. Without
  // it, warnings go to stderr and the rest is dropped.
  std::function<void(LogLevel, std::string_view message)> log;
  // PoCL builds one kernel at a time in a process. To use every core, name a program, with its
  // arguments, that calls helpWithBuilds(). The context starts it only for kernels that are not
  // cached.
  std::vector<std::string> helperCommand;
  // Each program will run about once, so on a CPU a short build is worth more than a fast kernel.
  // Unless it is set, render::run() decides it for each job.
  std::optional<bool> runsOnce;
};

// Builds kernels for the process that started this one, until that closes our stdin.
GLSLCL_API void helpWithBuilds();

// One device with an in-order queue.
class GLSLCL_API Context {
public:
  explicit Context(std::string_view device = {}); // as in ContextOptions
  explicit Context(const ContextOptions &options);
  // Works on the caller's in-order queue, in its context and on its device. Retains them.
  static Context adopt(_cl_command_queue *queue);
  static Context adopt(_cl_command_queue *queue, const ContextOptions &options);

  const DeviceInfo &device() const;
  _cl_context *context() const; // not retained
  _cl_command_queue *queue() const;

  Image createImage(const ImageInfo &info) const; // filled with zeros
  Buffer createBuffer(uint64_t bytes) const;      // filled with zeros
  // These wrap and retain an OpenCL buffer of this context. Pitches of 0 mean tightly packed.
  Image adoptImage(const ImageInfo &info, const Image::Memory &memory) const;
  Buffer adoptBuffer(_cl_mem *buffer) const;
  // An image that lies in the host's memory, which a CPU works on in place. From now on, touch that
  // memory only while you hold the image's map(), which returns the same address. Keep it until
  // the last command on the image has finished.
  Image wrapImage(const ImageInfo &info, std::span<std::byte> texels, size_t rowPitch = 0) const;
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
