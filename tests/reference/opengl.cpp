// Opens an EGL device and launches tasks on it.
#include "opengl.h"
#include "gl_objects.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>

namespace glslcl::reference {
namespace {

// Half of a viewport of twice the size. A larger triangle would be clipped into two, and the quads
// on their seam would run twice, with helpers that cannot read memory.
constexpr const char *kCoveringTriangle = R"(#version 420
void main() { gl_Position = vec4(gl_VertexID == 1 ? 1 : -1, gl_VertexID == 2 ? 1 : -1, 0, 1); })";

template <class T>
struct UniformSetter {
  GLenum type;
  unsigned components;
  void (*set)(GLint, GLsizei, const T *);
};

template <auto set>
void setMatrix(GLint location, GLsizei count, const GLfloat *values) {
  set(location, count, false, values);
}

constexpr UniformSetter<GLfloat> kFloatSetters[] = {
    {GL_FLOAT, 1, glUniform1fv},
    {GL_FLOAT_VEC2, 2, glUniform2fv},
    {GL_FLOAT_VEC3, 3, glUniform3fv},
    {GL_FLOAT_VEC4, 4, glUniform4fv},
    {GL_FLOAT_MAT2, 4, setMatrix<glUniformMatrix2fv>},
    {GL_FLOAT_MAT3, 9, setMatrix<glUniformMatrix3fv>},
    {GL_FLOAT_MAT4, 16, setMatrix<glUniformMatrix4fv>},
    {GL_FLOAT_MAT3x2, 6, setMatrix<glUniformMatrix3x2fv>}};
constexpr UniformSetter<GLint> kIntSetters[] = {{GL_BOOL, 1, glUniform1iv},
                                                {GL_INT, 1, glUniform1iv},
                                                {GL_INT_VEC2, 2, glUniform2iv},
                                                {GL_INT_VEC3, 3, glUniform3iv},
                                                {GL_INT_VEC4, 4, glUniform4iv}};
constexpr UniformSetter<GLuint> kUintSetters[] = {{GL_UNSIGNED_INT, 1, glUniform1uiv},
                                                  {GL_UNSIGNED_INT_VEC2, 2, glUniform2uiv},
                                                  {GL_UNSIGNED_INT_VEC3, 3, glUniform3uiv},
                                                  {GL_UNSIGNED_INT_VEC4, 4, glUniform4uiv}};

template <class T, size_t N>
bool trySetters(const UniformSetter<T> (&setters)[N], GLenum type, GLint location,
                const Uniform &uniform) {
  const auto *setter = std::ranges::find(setters, type, &UniformSetter<T>::type);
  if (setter == std::end(setters))
    return false;
  const std::vector<T> values(uniform.values.begin(), uniform.values.end());
  setter->set(location, values.size() / setter->components, values.data());
  return true;
}

class GlExecution final : public Execution {
public:
  explicit GlExecution(const Task &task) : task_(task) {
    program_ = isCompute() ? linkGlProgram({{GL_COMPUTE_SHADER, task.shader.text}})
                           : linkGlProgram({{GL_VERTEX_SHADER, kCoveringTriangle},
                                            {GL_FRAGMENT_SHADER, task.shader.text}});
    for (const Texture &texture : task.textures)
      textures_.emplace_back(texture);
    for (const Bytes &bytes : task.buffers)
      buffers_.push_back(createGlBuffer(bytes));
  }

  void launch() override {
    if (!isBound_)
      bindAll();
    if (isCompute())
      glDispatchCompute(groups_[0], groups_[1], groups_[2]);
    else
      glDrawArrays(GL_TRIANGLES, 0, 3);
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
  }

  void finish() override {
    glFinish();
    throwOnGlError("running " + task_.shader.name);
  }

  Bytes texture(size_t index, unsigned level) override {
    isBound_ = false;
    return textures_[index].read(level);
  }

  Bytes buffer(size_t index) override {
    return readGlBuffer(buffers_[index], task_.buffers[index].size());
  }

private:
  bool isCompute() const { return task_.shader.stage != Stage::Fragment; }

  GLenum uniformType(const std::string &name) const {
    const std::string array = name.ends_with(']') ? name.substr(0, name.rfind('[')) : name;
    const GLenum property = GL_TYPE;
    GLint type = 0;
    glGetProgramResourceiv(program_, GL_UNIFORM,
                           glGetProgramResourceIndex(program_, GL_UNIFORM, array.c_str()), 1,
                           &property, 1, nullptr, &type);
    return type;
  }

  void bindAll() {
    glUseProgram(program_);
    bindTextures();
    for (GLuint unit = 0; unit < task_.blocks.size(); ++unit)
      bindBlock(task_.blocks[unit], unit);
    for (const Uniform &uniform : task_.uniforms)
      setUniform(uniform);
    if (isCompute()) {
      std::array<GLint, 3> size{};
      glGetProgramiv(program_, GL_COMPUTE_WORK_GROUP_SIZE, size.data());
      groups_ = task_.groups({unsigned(size[0]), unsigned(size[1]), unsigned(size[2])});
    } else {
      bindOutputs();
    }
    throwOnGlError("binding " + task_.shader.name);
    isBound_ = true;
  }

  void bindTextures() {
    GLuint imageUnit = 0;
    samplers_.clear();
    for (const TextureBinding &binding : task_.bindings) {
      const GLint location = glGetUniformLocation(program_, binding.name.c_str());
      if (location < 0)
        continue;
      const Texture &texture = task_.textures[binding.texture];
      const GLenum type = uniformType(binding.name);
      if (type >= GL_IMAGE_1D && type <= GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY) {
        glUniform1i(location, imageUnit);
        glBindImageTexture(imageUnit++, textures_[binding.texture], binding.level, !binding.layer,
                           binding.layer.value_or(0), GL_READ_WRITE,
                           glFormat(binding.format.value_or(texture.info.format)));
        continue;
      }
      const GLuint unit = samplers_.size();
      samplers_.push_back(createGlSampler(binding.sampler, texture));
      glUniform1i(location, unit);
      glBindTextureUnit(unit, textures_[binding.texture]);
      glBindSampler(unit, samplers_.back());
    }
  }

  void bindBlock(const BlockBinding &block, GLuint unit) {
    const char *name = block.name.c_str();
    const GLuint storage = glGetProgramResourceIndex(program_, GL_SHADER_STORAGE_BLOCK, name);
    const GLuint uniform = glGetProgramResourceIndex(program_, GL_UNIFORM_BLOCK, name);
    if (storage != GL_INVALID_INDEX) {
      glShaderStorageBlockBinding(program_, storage, unit);
      glBindBufferBase(GL_SHADER_STORAGE_BUFFER, unit, buffers_[block.buffer]);
    } else if (uniform != GL_INVALID_INDEX) {
      glUniformBlockBinding(program_, uniform, unit);
      glBindBufferBase(GL_UNIFORM_BUFFER, unit, buffers_[block.buffer]);
    }
  }

  void setUniform(const Uniform &uniform) {
    const GLint location = glGetUniformLocation(program_, uniform.name.c_str());
    if (location < 0)
      return;
    const GLenum type = uniformType(uniform.name);
    if (!trySetters(kFloatSetters, type, location, uniform) &&
        !trySetters(kIntSetters, type, location, uniform) &&
        !trySetters(kUintSetters, type, location, uniform))
      throw std::runtime_error("the OpenGL runner cannot set the type of " + uniform.name);
  }

  void bindOutputs() {
    GLuint name = 0;
    glCreateFramebuffers(1, &name);
    framebuffer_ = {name, glDeleteFramebuffers};
    glNamedFramebufferParameteri(name, GL_FRAMEBUFFER_DEFAULT_WIDTH, task_.size[0]);
    glNamedFramebufferParameteri(name, GL_FRAMEBUFFER_DEFAULT_HEIGHT, task_.size[1]);
    std::array<GLenum, 8> attachments{};
    for (const TextureBinding &binding : task_.bindings) {
      const GLint location = glGetFragDataLocation(program_, binding.name.c_str());
      if (location < 0)
        continue;
      attachments.at(location) = GL_COLOR_ATTACHMENT0 + location;
      glNamedFramebufferTexture(name, attachments[location], textures_[binding.texture], 0);
    }
    glNamedFramebufferDrawBuffers(name, attachments.size(), attachments.data());
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    glViewport(0, 0, 2 * task_.size[0], 2 * task_.size[1]);
    glScissor(0, 0, task_.size[0], task_.size[1]);
  }

  const Task &task_;
  GlName program_, framebuffer_;
  std::vector<GlTexture> textures_;
  std::vector<GlName> buffers_, samplers_;
  std::array<uint32_t, 3> groups_{};
  bool isBound_ = false;
};

bool isSoftwareDevice(EGLDeviceEXT device) {
  const auto query = PFNEGLQUERYDEVICESTRINGEXTPROC(eglGetProcAddress("eglQueryDeviceStringEXT"));
  const char *extensions = query(device, EGL_EXTENSIONS);
  return extensions && std::strstr(extensions, "EGL_MESA_device_software");
}

} // namespace

OpenGl::OpenGl(const DeviceInfo &peer, Profile profile) {
  const auto query = PFNEGLQUERYDEVICESEXTPROC(eglGetProcAddress("eglQueryDevicesEXT"));
  std::vector<EGLDeviceEXT> devices(32);
  EGLint count = 0;
  if (query)
    query(devices.size(), devices.data(), &count);
  devices.resize(count);
  std::stable_partition(devices.begin(), devices.end(), [&](EGLDeviceEXT device) {
    return isSoftwareDevice(device) != (peer.kind == DeviceInfo::Kind::Gpu);
  });
  if (std::ranges::none_of(devices, [&](EGLDeviceEXT device) { return open(device, profile); }))
    throw std::runtime_error("no EGL device offers OpenGL 4.5; install libegl-mesa0 and "
                             "libgl1-mesa-dri, or a GPU's driver");
  name_ = std::string(reinterpret_cast<const char *>(glGetString(GL_RENDERER))) + ", " +
          reinterpret_cast<const char *>(glGetString(GL_VERSION));
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glDisable(GL_DITHER);
  glEnable(GL_SCISSOR_TEST);
  glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  GLuint vertexArray = 0;
  glCreateVertexArrays(1, &vertexArray);
  glBindVertexArray(vertexArray);
}

bool OpenGl::open(void *device, Profile profile) {
  const EGLint mask = profile == Core ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
                                      : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT;
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION,
                            4,
                            EGL_CONTEXT_MINOR_VERSION,
                            5,
                            EGL_CONTEXT_OPENGL_PROFILE_MASK,
                            mask,
                            EGL_NONE};
  display_ = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  if (!eglInitialize(display_, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API))
    return false;
  isSoftware_ = isSoftwareDevice(device);
  context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
  return context_ && eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_);
}

OpenGl::~OpenGl() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
}

std::unique_ptr<Execution> OpenGl::prepare(const Task &task) const {
  return std::make_unique<GlExecution>(task);
}

} // namespace glslcl::reference
