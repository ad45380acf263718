// Compiles only while the headers keep the numbers and the C layouts of version 0.1.0.
#include <glslcl/glslcl.h>
#include <glslcl/runtime.h>
#include <glslcl/runtime.hpp>

#include <cstddef>
#include <type_traits>

namespace glslcl {

template <class... Values>
constexpr bool countUp(Values... values) {
  int next = 0;
  return ((static_cast<int>(values) == next++) && ...);
}

static_assert(countUp(GLSLCL_STAGE_INFER, GLSLCL_STAGE_VERTEX, GLSLCL_STAGE_FRAGMENT,
                      GLSLCL_STAGE_COMPUTE));
static_assert(countUp(GLSLCL_LANGUAGE_GLSL, GLSLCL_LANGUAGE_IR));
static_assert(countUp(GLSLCL_ENVIRONMENT_OPENGL, GLSLCL_ENVIRONMENT_VULKAN));
static_assert(countUp(GLSLCL_TARGET_PORTABLE, GLSLCL_TARGET_GPU, GLSLCL_TARGET_CPU));
static_assert(countUp(GLSLCL_OUTPUT_OPENCL_C, GLSLCL_OUTPUT_IR, GLSLCL_OUTPUT_PREPROCESSED,
                      GLSLCL_OUTPUT_DIAGNOSTICS));
static_assert(countUp(GLSLCL_SEVERITY_NOTE, GLSLCL_SEVERITY_WARNING, GLSLCL_SEVERITY_ERROR));
static_assert(countUp(GLSLCL_OK, GLSLCL_ERROR_USAGE, GLSLCL_ERROR_COMPILE, GLSLCL_ERROR_LINK,
                      GLSLCL_ERROR_NO_DEVICE, GLSLCL_ERROR_UNSUPPORTED, GLSLCL_ERROR_OUT_OF_MEMORY,
                      GLSLCL_ERROR_DRIVER));
static_assert(countUp(GLSLCL_BOOL, GLSLCL_INT, GLSLCL_UINT, GLSLCL_FLOAT, GLSLCL_DOUBLE));
static_assert(countUp(GLSLCL_IMAGE_1D, GLSLCL_IMAGE_1D_ARRAY, GLSLCL_IMAGE_2D,
                      GLSLCL_IMAGE_2D_ARRAY, GLSLCL_IMAGE_3D, GLSLCL_IMAGE_RECT, GLSLCL_IMAGE_CUBE,
                      GLSLCL_IMAGE_CUBE_ARRAY, GLSLCL_IMAGE_BUFFER, GLSLCL_IMAGE_2D_MULTISAMPLE,
                      GLSLCL_IMAGE_2D_MULTISAMPLE_ARRAY));
static_assert(countUp(GLSLCL_FILTER_NEAREST, GLSLCL_FILTER_LINEAR));
static_assert(countUp(GLSLCL_MIP_NONE, GLSLCL_MIP_NEAREST, GLSLCL_MIP_LINEAR));
static_assert(countUp(GLSLCL_WRAP_CLAMP, GLSLCL_WRAP_REPEAT, GLSLCL_WRAP_MIRROR, GLSLCL_WRAP_BORDER,
                      GLSLCL_WRAP_MIRROR_ONCE));
static_assert(countUp(GLSLCL_NEVER, GLSLCL_LESS, GLSLCL_EQUAL, GLSLCL_LESS_EQUAL, GLSLCL_GREATER,
                      GLSLCL_NOT_EQUAL, GLSLCL_GREATER_EQUAL, GLSLCL_ALWAYS));
static_assert(countUp(GLSLCL_MAP_READ, GLSLCL_MAP_WRITE, GLSLCL_MAP_READ_WRITE));
static_assert(countUp(GLSLCL_TRIANGLES, GLSLCL_TRIANGLE_STRIP, GLSLCL_TRIANGLE_FAN));
static_assert(countUp(GLSLCL_RESOURCE_IMAGE, GLSLCL_RESOURCE_SAMPLER, GLSLCL_RESOURCE_TEXTURE,
                      GLSLCL_RESOURCE_SAMPLER_STATE, GLSLCL_RESOURCE_UNIFORM_BLOCK,
                      GLSLCL_RESOURCE_STORAGE_BLOCK, GLSLCL_RESOURCE_COUNTERS,
                      GLSLCL_RESOURCE_OUTPUT, GLSLCL_RESOURCE_ATTRIBUTE));
static_assert(countUp(GLSLCL_COUNT_UPLOADS, GLSLCL_COUNT_DOWNLOADS, GLSLCL_COUNT_UPLOADED_BYTES,
                      GLSLCL_COUNT_DOWNLOADED_BYTES, GLSLCL_COUNT_CONVERSIONS,
                      GLSLCL_COUNT_LAUNCHES, GLSLCL_COUNT_BUILDS, GLSLCL_COUNT_CACHE_HITS));

static_assert(countUp(Stage::Infer, Stage::Vertex, Stage::Fragment, Stage::Compute));
static_assert(countUp(Language::Glsl, Language::Ir));
static_assert(countUp(Environment::OpenGl, Environment::Vulkan));
static_assert(countUp(Target::Portable, Target::Gpu, Target::Cpu));
static_assert(countUp(Output::OpenClC, Output::Ir, Output::Preprocessed, Output::Diagnostics));
static_assert(countUp(Severity::Note, Severity::Warning, Severity::Error));
static_assert(countUp(Error::Kind::Usage, Error::Kind::Compile, Error::Kind::Link,
                      Error::Kind::NoDevice, Error::Kind::Unsupported, Error::Kind::OutOfMemory,
                      Error::Kind::Driver));
static_assert(countUp(ScalarType::Bool, ScalarType::Int, ScalarType::Uint, ScalarType::Float,
                      ScalarType::Double));
static_assert(countUp(ImageType::D1, ImageType::D1Array, ImageType::D2, ImageType::D2Array,
                      ImageType::D3, ImageType::Rect, ImageType::Cube, ImageType::CubeArray,
                      ImageType::Buffer, ImageType::D2Multisample, ImageType::D2MultisampleArray));
static_assert(countUp(Filter::Nearest, Filter::Linear));
static_assert(countUp(MipFilter::None, MipFilter::Nearest, MipFilter::Linear));
static_assert(countUp(Wrap::Clamp, Wrap::Repeat, Wrap::Mirror, Wrap::Border, Wrap::MirrorOnce));
static_assert(countUp(Compare::Never, Compare::Less, Compare::Equal, Compare::LessEqual,
                      Compare::Greater, Compare::NotEqual, Compare::GreaterEqual, Compare::Always));
static_assert(countUp(MapMode::Read, MapMode::Write, MapMode::ReadWrite));
static_assert(countUp(ResourceInfo::Kind::Image, ResourceInfo::Kind::Sampler,
                      ResourceInfo::Kind::Texture, ResourceInfo::Kind::SamplerState,
                      ResourceInfo::Kind::UniformBlock, ResourceInfo::Kind::StorageBlock,
                      ResourceInfo::Kind::Counters, ResourceInfo::Kind::Output,
                      ResourceInfo::Kind::Attribute));
static_assert(countUp(Topology::Triangles, Topology::TriangleStrip, Topology::TriangleFan));
static_assert(countUp(DeviceInfo::Kind::Gpu, DeviceInfo::Kind::Cpu, DeviceInfo::Kind::Other));

// The structs as they were.
namespace released {
struct glslcl_source {
  const char *name;
  const char *text;
  size_t size;
  int stage;
  int language;
};
struct glslcl_diagnostic {
  int severity;
  const char *file;
  unsigned line, column;
  const char *message;
  const char *rendered;
};
struct glslcl_image_info {
  int type;
  const char *format;
  uint32_t width, height, depth, samples, levels;
};
struct glslcl_image_memory {
  _cl_mem *buffer;
  uint64_t offset, row_pitch, slice_pitch;
};
struct glslcl_sampler {
  int mag_filter, min_filter, mip_filter;
  int wrap[3];
  int compare;
  float min_lod, max_lod, lod_bias;
  double border[4];
};
struct glslcl_draw {
  uint32_t width, height;
  int topology;
  uint32_t first_vertex, vertex_count, instances;
  const glslcl_image *depth;
  int depth_compare;
};
struct glslcl_variable {
  const char *name, *type;
  int scalar;
  unsigned columns, rows, count;
  uint32_t offset, array_stride, matrix_stride;
  int row_major, location;
};
struct glslcl_resource {
  const char *name, *type;
  int kind, binding, set, image_type, scalar;
  const char *format;
  int used, reads, writes;
  uint32_t minimum_size;
};
} // namespace released

#define SAME(TYPE, FIELD)                                                                          \
  (offsetof(::TYPE, FIELD) == offsetof(released::TYPE, FIELD) &&                                   \
   std::is_same_v<decltype(::TYPE::FIELD), decltype(released::TYPE::FIELD)>)

// NOLINTBEGIN(misc-redundant-expression): it takes all offsets for the same
// A struct that only the library allocates may grow.
static_assert(sizeof(::glslcl_source) == sizeof(released::glslcl_source) &&
              SAME(glslcl_source, name) && SAME(glslcl_source, text) && SAME(glslcl_source, size) &&
              SAME(glslcl_source, stage) && SAME(glslcl_source, language));
static_assert(SAME(glslcl_diagnostic, severity) && SAME(glslcl_diagnostic, file) &&
              SAME(glslcl_diagnostic, line) && SAME(glslcl_diagnostic, column) &&
              SAME(glslcl_diagnostic, message) && SAME(glslcl_diagnostic, rendered));
static_assert(sizeof(::glslcl_image_info) == sizeof(released::glslcl_image_info) &&
              SAME(glslcl_image_info, type) && SAME(glslcl_image_info, format) &&
              SAME(glslcl_image_info, width) && SAME(glslcl_image_info, height) &&
              SAME(glslcl_image_info, depth) && SAME(glslcl_image_info, samples) &&
              SAME(glslcl_image_info, levels));
static_assert(sizeof(::glslcl_image_memory) == sizeof(released::glslcl_image_memory) &&
              SAME(glslcl_image_memory, buffer) && SAME(glslcl_image_memory, offset) &&
              SAME(glslcl_image_memory, row_pitch) && SAME(glslcl_image_memory, slice_pitch));
static_assert(sizeof(::glslcl_sampler) == sizeof(released::glslcl_sampler) &&
              SAME(glslcl_sampler, mag_filter) && SAME(glslcl_sampler, min_filter) &&
              SAME(glslcl_sampler, mip_filter) && SAME(glslcl_sampler, wrap) &&
              SAME(glslcl_sampler, compare) && SAME(glslcl_sampler, min_lod) &&
              SAME(glslcl_sampler, max_lod) && SAME(glslcl_sampler, lod_bias) &&
              SAME(glslcl_sampler, border));
static_assert(sizeof(::glslcl_draw) == sizeof(released::glslcl_draw) && SAME(glslcl_draw, width) &&
              SAME(glslcl_draw, height) && SAME(glslcl_draw, topology) &&
              SAME(glslcl_draw, first_vertex) && SAME(glslcl_draw, vertex_count) &&
              SAME(glslcl_draw, instances) && SAME(glslcl_draw, depth) &&
              SAME(glslcl_draw, depth_compare));
static_assert(SAME(glslcl_variable, name) && SAME(glslcl_variable, type) &&
              SAME(glslcl_variable, scalar) && SAME(glslcl_variable, columns) &&
              SAME(glslcl_variable, rows) && SAME(glslcl_variable, count) &&
              SAME(glslcl_variable, offset) && SAME(glslcl_variable, array_stride) &&
              SAME(glslcl_variable, matrix_stride) && SAME(glslcl_variable, row_major) &&
              SAME(glslcl_variable, location));
static_assert(SAME(glslcl_resource, name) && SAME(glslcl_resource, type) &&
              SAME(glslcl_resource, kind) && SAME(glslcl_resource, binding) &&
              SAME(glslcl_resource, set) && SAME(glslcl_resource, image_type) &&
              SAME(glslcl_resource, scalar) && SAME(glslcl_resource, format) &&
              SAME(glslcl_resource, used) && SAME(glslcl_resource, reads) &&
              SAME(glslcl_resource, writes) && SAME(glslcl_resource, minimum_size));
// NOLINTEND(misc-redundant-expression)

} // namespace glslcl
