// OpenGL's programs, buffers and textures, as the reference runner needs them.
#pragma once

#include "task.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

namespace glslcl::reference {

// Owns the name of an OpenGL object.
class GlName {
public:
  GlName() = default;
  GlName(GLuint name, void (*destroy)(GLsizei, const GLuint *))
      : name_(new GLuint(name), [destroy](const GLuint *owned) {
          destroy(1, owned);
          delete owned;
        }) {}
  operator GLuint() const { return name_ ? *name_ : 0; }

private:
  std::shared_ptr<const GLuint> name_;
};

void throwOnGlError(const std::string &action);
GLenum glFormat(Format format);

GlName linkGlProgram(const std::vector<std::pair<GLenum, std::string>> &shaders);
GlName createGlBuffer(const Bytes &bytes);
Bytes readGlBuffer(GLuint buffer, size_t size);
GlName createGlSampler(const Sampler &sampler, const Texture &texture);

// Transfers of multisample textures run a shader, so they disturb the program and bindings.
class GlTexture {
public:
  explicit GlTexture(const Texture &texture);
  operator GLuint() const { return name_; }
  Bytes read(unsigned level) const;

private:
  void allocate();
  void write(unsigned level, const Bytes &texels);
  void copySamples(GLuint buffer, bool toTexture) const;

  ImageInfo info_;
  bool isDepth_;
  GlName name_, storage_; // the latter of a buffer texture
};

} // namespace glslcl::reference
