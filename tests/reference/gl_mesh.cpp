// Draws a mesh with OpenGL.
#include "gl_objects.h"
#include "mesh.h"

namespace glslcl::reference {
namespace {

// Each is in the order of its enumeration.
constexpr GLenum kGlTopologies[] = {GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN, GL_POINTS,
                                    GL_LINES,     GL_LINE_STRIP,     GL_LINE_LOOP};
constexpr GLenum kGlEquations[] = {GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN,
                                   GL_MAX};
constexpr GLenum kGlFactors[] = {GL_ZERO,
                                 GL_ONE,
                                 GL_SRC_COLOR,
                                 GL_ONE_MINUS_SRC_COLOR,
                                 GL_DST_COLOR,
                                 GL_ONE_MINUS_DST_COLOR,
                                 GL_SRC_ALPHA,
                                 GL_ONE_MINUS_SRC_ALPHA,
                                 GL_DST_ALPHA,
                                 GL_ONE_MINUS_DST_ALPHA,
                                 GL_CONSTANT_COLOR,
                                 GL_ONE_MINUS_CONSTANT_COLOR,
                                 GL_CONSTANT_ALPHA,
                                 GL_ONE_MINUS_CONSTANT_ALPHA,
                                 GL_SRC1_COLOR,
                                 GL_ONE_MINUS_SRC1_COLOR,
                                 GL_SRC1_ALPHA,
                                 GL_ONE_MINUS_SRC1_ALPHA,
                                 GL_SRC_ALPHA_SATURATE};
constexpr GLenum kGlCulled[] = {GL_BACK, GL_BACK, GL_FRONT, GL_FRONT_AND_BACK};

void setEnabled(GLenum feature, bool isOn) { (isOn ? glEnable : glDisable)(feature); }

class GlMeshRenderer final : public MeshRenderer {
public:
  explicit GlMeshRenderer(const MeshScene &scene)
      : whole_{0, 0, scene.width, scene.height},
        program_(linkGlProgram(
            {{GL_VERTEX_SHADER, scene.vertexShader}, {GL_FRAGMENT_SHADER, scene.fragmentShader}})) {
    GLuint name = 0;
    glCreateFramebuffers(1, &name);
    framebuffer_ = {name, glDeleteFramebuffers};
    color_ = attach(GL_COLOR_ATTACHMENT0, glFormat(scene.format));
    depth_ = attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    glUseProgram(program_);
    glEnable(GL_PROGRAM_POINT_SIZE);
    setEnabled(GL_CLIP_DISTANCE0, scene.vertexShader.find("gl_ClipDistance") != std::string::npos);
  }

  ~GlMeshRenderer() override {
    apply({});
    glDisable(GL_CLIP_DISTANCE0);
    for (const GLuint location : {0, 1})
      glDisableVertexAttribArray(location);
  }

  void load(const Mesh &mesh) override {
    mesh_ = mesh;
    const auto bytes = std::as_bytes(std::span(mesh.vertices));
    vertices_ = createGlBuffer({bytes.begin(), bytes.end()});
    glBindVertexBuffer(0, vertices_, 0, sizeof(MeshVertex));
    glVertexAttribFormat(0, 4, GL_FLOAT, false, 0);
    glVertexAttribFormat(1, 4, GL_UNSIGNED_BYTE, true, offsetof(MeshVertex, color));
    for (const GLuint location : {0, 1}) {
      glVertexAttribBinding(location, 0);
      glEnableVertexAttribArray(location);
    }
    indices_ = mesh.indices.empty() ? GlName() : createGlBuffer(mesh.packedIndices());
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_);
  }

  void clear(const std::array<float, 4> &color, float depth) override {
    apply({});
    glClearBufferfv(GL_COLOR, 0, color.data());
    glClearBufferfv(GL_DEPTH, 0, &depth);
  }

  void draw() override {
    apply(mesh_);
    const GLenum mode = kGlTopologies[size_t(mesh_.topology)];
    const GLenum type = mesh_.indexBytes == 1   ? GL_UNSIGNED_BYTE
                        : mesh_.indexBytes == 2 ? GL_UNSIGNED_SHORT
                                                : GL_UNSIGNED_INT;
    if (mesh_.indices.empty())
      glDrawArraysInstanced(mode, 0, mesh_.vertices.size(), mesh_.instances);
    else
      glDrawElementsInstanced(mode, mesh_.indices.size(), type, nullptr, mesh_.instances);
    glFlush();
  }

  void finish() override {
    glFinish();
    throwOnGlError("drawing a mesh");
  }

  std::vector<float> colors() override { return read(color_, GL_RGBA, 4); }
  std::vector<float> depths() override { return read(depth_, GL_DEPTH_COMPONENT, 1); }

private:
  GlName attach(GLenum attachment, GLenum format) const {
    GLuint name = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &name);
    glTextureStorage2D(name, 1, format, whole_.width, whole_.height);
    glNamedFramebufferTexture(framebuffer_, attachment, name, 0);
    return {name, glDeleteTextures};
  }

  std::vector<float> read(GLuint texture, GLenum format, size_t channels) {
    std::vector<float> values(channels * whole_.width * whole_.height);
    glGetTextureImage(texture, 0, format, GL_FLOAT, 4 * values.size(), values.data());
    finish();
    return values;
  }

  void apply(const Mesh &mesh) const {
    const DrawState &state = mesh.state;
    setEnabled(GL_DEPTH_TEST, mesh.depthTest.has_value());
    glDepthFunc(GL_NEVER + GLenum(mesh.depthTest.value_or(Compare::Less)));
    glDepthMask(state.depthMask);
    glColorMask(state.colorMask[0], state.colorMask[1], state.colorMask[2], state.colorMask[3]);
    setEnabled(GL_BLEND, state.blend || state.alphaBlend);
    const BlendRule color = state.blend.value_or(BlendRule()),
                    alpha = state.alphaBlend.value_or(color);
    glBlendEquationSeparate(kGlEquations[size_t(color.equation)],
                            kGlEquations[size_t(alpha.equation)]);
    glBlendFuncSeparate(kGlFactors[size_t(color.source)], kGlFactors[size_t(color.destination)],
                        kGlFactors[size_t(alpha.source)], kGlFactors[size_t(alpha.destination)]);
    const auto [red, green, blue, opacity] = state.blendConstant;
    glBlendColor(red, green, blue, opacity);
    setEnabled(GL_CULL_FACE, state.cull != Cull::None);
    glCullFace(kGlCulled[size_t(state.cull)]);
    glFrontFace(state.frontIsClockwise ? GL_CW : GL_CCW);
    setEnabled(GL_PRIMITIVE_RESTART_FIXED_INDEX, state.primitiveRestart);
    const PixelRect viewport = state.viewport.value_or(whole_),
                    scissor = state.scissor.value_or(whole_);
    glViewport(viewport.x, viewport.y, viewport.width, viewport.height);
    glScissor(scissor.x, scissor.y, scissor.width, scissor.height);
  }

  PixelRect whole_;
  GlName program_, framebuffer_, color_, depth_, vertices_, indices_;
  Mesh mesh_;
};

} // namespace

std::unique_ptr<MeshRenderer> openGlRenderer(const MeshScene &scene) {
  return std::make_unique<GlMeshRenderer>(scene);
}

} // namespace glslcl::reference
