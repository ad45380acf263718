// Describes what a host must pass to a kernel: the uniforms, the resources (images, samplers and
// buffers) and a descriptor for each resource. The uniforms and descriptors lie in one struct, the
// parameter block. All of this depends only on the shader, not on how it is tuned.
#pragma once

#include "glsl/ir/ir.h"

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace glslcl::opencl {

constexpr unsigned kMaxResources = 4096;
constexpr unsigned kMaxMembers = 65'536;       // members of blocks plus uniforms outside blocks
constexpr unsigned kMaxUniformBytes = 1 << 20; // uniforms outside blocks, or one binding's counters
constexpr unsigned kMaxBlockBytes = 1U << 31;  // of a block, without an unsized array
constexpr unsigned kMaxTableBytes = 16 << 20;  // constant arrays that are indexed at run time
constexpr unsigned kMaxLocations = 1024;       // of one input or output, and of all varyings

// A scalar, vector or matrix (or an array of them) in the parameter block or in a buffer.
struct Member {
  std::string name; // "lights[2].color"
  std::string type; // of one element, as GLSL spells it
  ir::Scalar scalar;
  unsigned columns = 1, rows = 1;
  unsigned count = 1; // 0 for an unsized array
  bool isArray = false;
  bool rowMajor = false;
  uint32_t offset = 0, arrayStride = 0, matrixStride = 0;
  int location = -1;
  // A storage block lists only element 0 of an array of structs or arrays. These are the lengths
  // and strides of such arrays around the member, outermost first.
  struct OuterArray {
    uint32_t count, stride;
  };
  std::vector<OuterArray> outerArrays;
};

enum class ResourceKind : uint8_t {
  Image,        // ImageDescriptor
  Sampler,      // ImageDescriptor, then SamplerDescriptor
  Texture,      // ImageDescriptor
  SamplerState, // SamplerDescriptor; the only kind without a buffer
  UniformBlock, // BufferDescriptor
  StorageBlock, // BufferDescriptor
  Counters,     // BufferDescriptor; the atomic counters of one binding
  Output,       // ImageDescriptor; a fragment colour, with its location as `binding`
  Depth,        // ImageDescriptor of an r32f image; a width of 0 turns the depth test off
  Attribute,    // AttributeDescriptor; one location of a vertex input, which is its `binding`
  Vertices,     // BufferDescriptor; Interface::vertexBytes a vertex, from one kernel to the next
};

// Each element of an array of images, samplers or blocks is a resource of its own.
struct Resource {
  ResourceKind kind;
  std::string name; // "layers[1]"; a block goes by its block name
  std::string type; // as GLSL spells it
  int binding = -1, set = -1;
  ir::ImageShape shape;
  ir::Scalar scalar = ir::Scalar::Float;
  const ir::Format *format = nullptr; // as declared
  uint8_t memory = 0;                 // its ir::MemoryQualifier bits
  // What the code may do to the contents. Both are false if it accesses no texel or byte.
  bool reads = false, writes = false;
  bool used = false;              // the code names it, if only for its size
  bool hardwareCanSample = false; // every use could be served by an image object
  uint32_t descriptor = 0;        // its byte offset in the parameter block
  uint32_t minimumSize = 0;       // of a block or counters, without an unsized array
  std::vector<Member> members;    // of a block or counters
};

// The byte of texel (x, y, z, sample) of `level` is
//   offset + (sample * depth + z) * slicePitch + (firstRow(level) + y) * rowPitch + x * texel size
// where z counts slices, layers (of a 1D array too) or layer-faces. An unbound unit is all zeros.
// Offset and pitches are multiples of the texel size; multiples of 16 allow wide accesses.
struct ImageDescriptor {
  uint32_t width, height, depth, samples;
  uint32_t format; // ir::Format::code()
  uint32_t levels;
  uint64_t offset, rowPitch, slicePitch;
};
constexpr uint32_t firstRow(uint32_t height, uint32_t level) {
  return 2 * (height - (height >> level)) + level;
}

enum class Filter : uint32_t { Nearest, Linear };
enum class MipFilter : uint32_t { None, Nearest, Linear };
enum class Wrap : uint32_t { Clamp, Repeat, Mirror, Border, MirrorOnce };
enum class Compare : uint32_t {
  Never,
  Less,
  Equal,
  LessEqual,
  Greater,
  NotEqual,
  GreaterEqual,
  Always
};

struct SamplerDescriptor {
  Filter magFilter, minFilter;
  MipFilter mipFilter;
  std::array<Wrap, 3> wrap;
  Compare compare;
  float minLod, maxLod, lodBias;
  std::array<uint32_t, 4> border; // the bits of floats or integers, as the sampler's type says
};

// In bytes. The offset is a multiple of 16. Accesses beyond the size read zero and write nothing.
struct BufferDescriptor {
  uint32_t offset, size;
};

// `components` values of the input's own scalar type lie at offset + vertex * stride; the rest, and
// all of an attribute beyond `size`, read as (0, 0, 0, 1).
struct AttributeDescriptor {
  uint32_t offset, size, stride, components;
};

// Only the runtime draws points and lines.
enum class Topology : uint32_t {
  Triangles,
  TriangleStrip,
  TriangleFan,
  Points,
  Lines,
  LineStrip,
  LineLoop
};

// The start of every parameter block.
struct LaunchDescriptor {
  std::array<uint32_t, 3> extent; // invocations (whole work-groups), pixels, or vertices
  uint32_t firstVertex, vertexCount, instance;
  Topology topology;
  Compare depthCompare;
};

// Tells lowering where a global is: the index of its first word, in the parameter block or in a
// counter buffer, and the index of its first resource.
struct Placement {
  uint32_t word = 0, resource = 0;
};

struct Interface {
  ir::Stage stage = ir::Stage::Compute;
  std::array<unsigned, 3> localSize = {1, 1, 1}; // as the shader declares it
  std::vector<Member> uniforms;
  std::vector<Resource> resources;
  std::vector<uint8_t> parameters; // the parameter block, holding the uniforms' initial values
  uint32_t vertexBytes = 0;
  uint32_t varyingsWord = 0; // where the varyings start in a vertex, at four words a location
  uint32_t draw = 0;         // the byte offset of the DrawDescriptor (see draw.h), or 0 for none
  std::vector<uint32_t> flatWords; // the words of a vertex that are not interpolated
  bool readsPrimitiveId = false, discards = false;
  std::map<std::pair<ir::Space, std::string>, Placement>
      placements; // by global; of no use to a host

  const Placement &placementOf(const ir::Global &global) const {
    return placements.at({global.space, global.name.str()});
  }
};

// Says which pixels a fragment shader runs for, and what a vertex holds.
struct Drawing {
  bool triangles = false; // there is a vertex stage; otherwise shade every pixel once
  // From linking; both stages must be given the same.
  unsigned varyingLocations = 0;
  bool hasDistances = true; // the vertex shader may write clip or cull distances
  // The runtime launches the kernels, so they use its rasteriser and draw state (see draw.h).
  bool forRuntime = false;
};

// Needs a linked module. May throw ir::LimitError.
Interface describe(const ir::Module &module, const Drawing &drawing = {});

} // namespace glslcl::opencl
