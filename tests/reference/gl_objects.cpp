// Creates OpenGL objects from a task's data and reads them back.
#include "gl_objects.h"

#include <map>

namespace glslcl::reference {
namespace {

struct GlFormatRow {
  std::string_view name;
  GLenum internal, type;
};

// The formats of one to four channels of one type.
#define CHANNELS(suffix, SUFFIX, type)                                                             \
  {"r" #suffix, GL_R##SUFFIX, type}, {"rg" #suffix, GL_RG##SUFFIX, type}, {                        \
    "rgba" #suffix, GL_RGBA##SUFFIX, type                                                          \
  }
constexpr GlFormatRow kGlFormats[] = {
    CHANNELS(32f, 32F, GL_FLOAT),
    CHANNELS(16f, 16F, GL_HALF_FLOAT),
    CHANNELS(16, 16, GL_UNSIGNED_SHORT),
    CHANNELS(8, 8, GL_UNSIGNED_BYTE),
    CHANNELS(16_snorm, 16_SNORM, GL_SHORT),
    CHANNELS(8_snorm, 8_SNORM, GL_BYTE),
    CHANNELS(32i, 32I, GL_INT),
    CHANNELS(16i, 16I, GL_SHORT),
    CHANNELS(8i, 8I, GL_BYTE),
    CHANNELS(32ui, 32UI, GL_UNSIGNED_INT),
    CHANNELS(16ui, 16UI, GL_UNSIGNED_SHORT),
    CHANNELS(8ui, 8UI, GL_UNSIGNED_BYTE),
    {"rgba8_srgb", GL_SRGB8_ALPHA8, GL_UNSIGNED_BYTE},
    {"r11f_g11f_b10f", GL_R11F_G11F_B10F, GL_UNSIGNED_INT_10F_11F_11F_REV},
    {"rgb10_a2", GL_RGB10_A2, GL_UNSIGNED_INT_2_10_10_10_REV},
    {"rgb10_a2ui", GL_RGB10_A2UI, GL_UNSIGNED_INT_2_10_10_10_REV},
};
#undef CHANNELS

const GlFormatRow &glFormatRow(Format format) {
  for (const GlFormatRow &row : kGlFormats)
    if (row.name == format.name())
      return row;
  throw std::runtime_error("OpenGL has no format " + std::string(format.name()));
}

GLenum glChannels(Format format, bool isDepth) {
  constexpr GLenum kFloat[] = {GL_RED, GL_RG, GL_RGB, GL_RGBA};
  constexpr GLenum kInteger[] = {GL_RED_INTEGER, GL_RG_INTEGER, GL_RGB_INTEGER, GL_RGBA_INTEGER};
  if (isDepth)
    return GL_DEPTH_COMPONENT;
  return (format.scalar() == ScalarType::Float ? kFloat : kInteger)[format.channels() - 1];
}

// The format that shows a texel's bits as words.
Format rawFormat(Format format) {
  const std::map<unsigned, const char *> bySize = {
      {1, "r8ui"}, {2, "r16ui"}, {4, "r32ui"}, {8, "rg32ui"}, {16, "rgba32ui"}};
  return bySize.at(format.bytes());
}

struct GlTarget {
  GLenum target;
  unsigned axes; // of a transfer
};
constexpr GlTarget kGlTargets[] = { // in the order of ImageType
    {GL_TEXTURE_1D, 1},
    {GL_TEXTURE_1D_ARRAY, 2},
    {GL_TEXTURE_2D, 2},
    {GL_TEXTURE_2D_ARRAY, 3},
    {GL_TEXTURE_3D, 3},
    {GL_TEXTURE_RECTANGLE, 2},
    {GL_TEXTURE_CUBE_MAP, 3},
    {GL_TEXTURE_CUBE_MAP_ARRAY, 3},
    {GL_TEXTURE_BUFFER, 1},
    {GL_TEXTURE_2D_MULTISAMPLE, 2},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, 3}};

bool isMultisample(const ImageInfo &info) {
  return info.type == ImageType::D2Multisample || info.type == ImageType::D2MultisampleArray;
}

uint32_t glRows(const ImageInfo &info) {
  return info.type == ImageType::D1Array ? info.depth : info.height;
}

constexpr const char *kCopySamples = R"(
layout(local_size_x = 1) in;
layout(binding = 0, FORMAT) uniform TYPE image;
layout(binding = 0, std430) buffer Texels { uvec4 texels[]; };
layout(location = 0) uniform bool toTexture;
void main() {
  uvec3 p = gl_WorkGroupID, n = gl_NumWorkGroups;
  for (int s = 0; s < SAMPLES; ++s) {
    uint i = ((s * n.z + p.z) * n.y + p.y) * n.x + p.x;
    if (toTexture)
      imageStore(image, COORD(p), s, texels[i]);
    else
      texels[i] = imageLoad(image, COORD(p), s);
  }
})";

// Pads or cuts each texel to another size.
Bytes restride(const Bytes &texels, size_t from, size_t to) {
  Bytes result(texels.size() / from * to);
  for (size_t i = 0; i < texels.size() / from; ++i)
    std::memcpy(&result[i * to], &texels[i * from], std::min(from, to));
  return result;
}

} // namespace

void throwOnGlError(const std::string &action) {
  if (const GLenum error = glGetError())
    throw std::runtime_error("OpenGL error " + std::to_string(error) + " while " + action);
}

GLenum glFormat(Format format) { return glFormatRow(format).internal; }

GlName linkGlProgram(const std::vector<std::pair<GLenum, std::string>> &shaders) {
  GlName program(glCreateProgram(), [](GLsizei, const GLuint *name) { glDeleteProgram(*name); });
  std::string log;
  std::array<char, 4096> part{};
  for (const auto &[stage, source] : shaders) {
    const GLuint shader = glCreateShader(stage);
    const char *text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glGetShaderInfoLog(shader, part.size(), nullptr, part.data());
    log += part.data();
    glAttachShader(program, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(program);
  GLint linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  glGetProgramInfoLog(program, part.size(), nullptr, part.data());
  if (!linked)
    throw std::runtime_error("OpenGL refuses the shader:\n" + log + part.data());
  return program;
}

GlName createGlBuffer(const Bytes &bytes) {
  GLuint name = 0;
  glCreateBuffers(1, &name);
  glNamedBufferStorage(name, bytes.size(), bytes.data(), 0);
  return {name, glDeleteBuffers};
}

Bytes readGlBuffer(GLuint buffer, size_t size) {
  // Through a copy, or the driver would move a buffer that is read back into host memory.
  Bytes bytes(size);
  const GlName copy = createGlBuffer(bytes);
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
  glCopyNamedBufferSubData(buffer, copy, 0, 0, size);
  glGetNamedBufferSubData(copy, 0, size, bytes.data());
  throwOnGlError("reading a buffer");
  return bytes;
}

GlName createGlSampler(const Sampler &sampler, const Texture &texture) {
  constexpr GLint kFilters[][2] = {{GL_NEAREST, GL_LINEAR},
                                   {GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST},
                                   {GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_LINEAR}};
  constexpr GLint kWraps[] = {GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_BORDER,
                              GL_MIRROR_CLAMP_TO_EDGE};
  constexpr GLenum kAxes[] = {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R};
  GLuint name = 0;
  glCreateSamplers(1, &name);
  glSamplerParameteri(name, GL_TEXTURE_MAG_FILTER, kFilters[0][int(sampler.magFilter)]);
  glSamplerParameteri(name, GL_TEXTURE_MIN_FILTER,
                      kFilters[int(sampler.mipFilter)][int(sampler.minFilter)]);
  for (size_t axis = 0; axis < 3; ++axis)
    glSamplerParameteri(name, kAxes[axis], kWraps[int(sampler.wrap[axis])]);
  glSamplerParameterf(name, GL_TEXTURE_MIN_LOD, sampler.minLod);
  glSamplerParameterf(name, GL_TEXTURE_MAX_LOD, sampler.maxLod);
  glSamplerParameterf(name, GL_TEXTURE_LOD_BIAS, sampler.lodBias);
  glSamplerParameteri(name, GL_TEXTURE_COMPARE_MODE,
                      texture.isDepth ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
  glSamplerParameteri(name, GL_TEXTURE_COMPARE_FUNC, GL_NEVER + int(sampler.compare));
  const std::vector<GLfloat> floats(sampler.border.begin(), sampler.border.end());
  const std::vector<GLint> integers(sampler.border.begin(), sampler.border.end());
  if (texture.info.format.scalar() == ScalarType::Float)
    glSamplerParameterfv(name, GL_TEXTURE_BORDER_COLOR, floats.data());
  else
    glSamplerParameterIiv(name, GL_TEXTURE_BORDER_COLOR, integers.data());
  return {name, glDeleteSamplers};
}

GlTexture::GlTexture(const Texture &texture) : info_(texture.info), isDepth_(texture.isDepth) {
  GLuint name = 0;
  glCreateTextures(kGlTargets[int(info_.type)].target, 1, &name);
  name_ = {name, glDeleteTextures};
  allocate();
  for (unsigned level = 0; level < info_.levels; ++level) {
    if (level < texture.levels.size())
      write(level, texture.levels[level]);
    else
      write(level, Bytes(info_.level(level).bytes()));
  }
  throwOnGlError("creating a texture of " + std::string(info_.format.name()));
}

void GlTexture::allocate() {
  const GLenum format = isDepth_ ? GL_DEPTH_COMPONENT32F : glFormat(info_.format);
  const unsigned axes = kGlTargets[int(info_.type)].axes;
  if (info_.type == ImageType::Buffer)
    return;
  if (info_.type == ImageType::D2Multisample)
    glTextureStorage2DMultisample(name_, info_.samples, format, info_.width, info_.height, true);
  else if (info_.type == ImageType::D2MultisampleArray)
    glTextureStorage3DMultisample(name_, info_.samples, format, info_.width, info_.height,
                                  info_.depth, true);
  else if (axes == 1)
    glTextureStorage1D(name_, info_.levels, format, info_.width);
  else if (axes == 2 || info_.type == ImageType::Cube)
    glTextureStorage2D(name_, info_.levels, format, info_.width, glRows(info_));
  else
    glTextureStorage3D(name_, info_.levels, format, info_.width, info_.height, info_.depth);
}

void GlTexture::write(unsigned level, const Bytes &texels) {
  const ImageInfo size = info_.level(level);
  const GLenum channels = glChannels(info_.format, isDepth_), type = glFormatRow(info_.format).type;
  const unsigned axes = kGlTargets[int(info_.type)].axes;
  if (info_.type == ImageType::Buffer) {
    storage_ = createGlBuffer(texels);
    glTextureBuffer(name_, glFormat(info_.format), storage_);
  } else if (isMultisample(info_)) {
    copySamples(createGlBuffer(restride(texels, info_.format.bytes(), 16)), true);
  } else if (axes == 1) {
    glTextureSubImage1D(name_, level, 0, size.width, channels, type, texels.data());
  } else if (axes == 2) {
    glTextureSubImage2D(name_, level, 0, 0, size.width, glRows(size), channels, type,
                        texels.data());
  } else {
    glTextureSubImage3D(name_, level, 0, 0, 0, size.width, size.height, size.depth, channels, type,
                        texels.data());
  }
}

Bytes GlTexture::read(unsigned level) const {
  Bytes texels(info_.level(level).bytes());
  if (info_.type == ImageType::Buffer)
    return readGlBuffer(storage_, texels.size());
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
  if (isMultisample(info_)) {
    const Bytes padded = restride(texels, info_.format.bytes(), 16);
    const GlName buffer = createGlBuffer(padded);
    copySamples(buffer, false);
    return restride(readGlBuffer(buffer, padded.size()), 16, info_.format.bytes());
  }
  glGetTextureImage(name_, level, glChannels(info_.format, isDepth_),
                    glFormatRow(info_.format).type, texels.size(), texels.data());
  throwOnGlError("reading a texture");
  return texels;
}

void GlTexture::copySamples(GLuint buffer, bool toTexture) const {
  const Format raw = rawFormat(info_.format);
  const std::string macros = "#define FORMAT " + std::string(raw.name()) + "\n#define SAMPLES " +
                             std::to_string(info_.samples) +
                             (info_.type == ImageType::D2Multisample
                                  ? "\n#define TYPE uimage2DMS\n#define COORD ivec2"
                                  : "\n#define TYPE uimage2DMSArray\n#define COORD ivec3");
  const GlName program =
      linkGlProgram({{GL_COMPUTE_SHADER, "#version 430\n" + macros + kCopySamples}});
  glUseProgram(program);
  glUniform1i(0, toTexture);
  glBindImageTexture(0, name_, 0, true, 0, GL_READ_WRITE, glFormat(raw));
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
  glDispatchCompute(info_.width, info_.height, info_.depth);
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

} // namespace glslcl::reference
