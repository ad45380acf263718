// Every resource has OpenGL objects of its own, one for each frame that passes can read.
#include "gl_effect.h"
#include "gl_program.h"
#include "opengl.h"

#include "effect/graph.h"
#include "effect/runner.h"

#include <algorithm>
#include <cmath>
#include <deque>

namespace glslcl::reference {

using namespace effect;
using Kind = ResourceInfo::Kind;

struct GlEffectState {
  struct Object {
    std::optional<GlTexture> texture;
    GlName buffer;
    bool hasMipmaps = false;
  };
  struct Drawn {
    const Pass &pass;
    GlProgram program;
    std::vector<GlName> samplers;
  };

  GlEffectState(const Graph &given, const std::vector<Pixels> &inputs, std::array<uint32_t, 2> size)
      : graph(upright(given)), objects(graph.resources.size()) {
    Request request = {std::vector<std::optional<MemoryInfo>>(graph.inputs.size()), size};
    for (size_t index = 0; index < std::min(inputs.size(), graph.inputs.size()); ++index) {
      request.inputs[index] = MemoryInfo{inputs[index].info};
      graph.resources[graph.inputs[index].resource].contents =
          std::make_shared<Bytes>(inputs[index].texels);
    }
    for (const Pass &pass : graph.passes)
      uses.push_back(usesOf(pass));
    const Sizes &known = sizes.emplace(graph, request, uses);
    for (Index pass = 0; pass < uses.size(); ++pass)
      for (Use &use : uses[pass])
        use.resource = known.runs(pass) ? known.standingFor(use.resource) : use.resource;
    passes = neededPasses(graph, known, uses);
    for (const Index pass : passes) {
      drawn.push_back(
          {graph.passes[pass], {graph.passes[pass], compileOptionsOf(graph, graph.passes[pass])}});
      for (const Use &use : uses[pass])
        while (objects[use.resource].size() <= use.age)
          objects[use.resource].push_back(create(use.resource));
    }
    GLuint name = 0;
    glCreateFramebuffers(1, &name);
    framebuffer = {name, glDeleteFramebuffers};
    glEnable(GL_FRAMEBUFFER_SRGB);
    corners = createGlBuffer(toBytes<float>({-1, -1, 3, -1, -1, 3}));
  }

  Uses usesOf(const Pass &pass) const {
    const ProgramInfo info = reflect(pass.sources, compileOptionsOf(graph, pass));
    Uses found;
    for (const Binding &binding : pass.bindings) {
      const auto it = std::ranges::find(info.resources, binding.name, &ResourceInfo::name);
      if (binding.resource != kNone &&
          (binding.name.empty() || (it != info.resources.end() && it->used)))
        found.push_back({binding.resource, binding.age,
                         binding.name.empty() || it->writes || it->kind == Kind::Output,
                         binding.sampler.mipFilter != MipFilter::None});
    }
    return found;
  }

  template <class Test>
  bool anyUse(Index resource, Test test) const {
    return std::ranges::any_of(passes, [&](Index pass) {
      return std::ranges::any_of(
          uses[pass], [&](const Use &use) { return use.resource == resource && use.*test; });
    });
  }

  Object create(Index index) const {
    const Resource &resource = graph.resources[index];
    const MemoryInfo &shape = sizes->shape(index);
    const bool isEarlier = !objects[index].empty(); // earlier frames start as zeros
    Bytes bytes = resource.contents && !isEarlier ? *resource.contents : Bytes();
    bytes.resize(shape.bytes());
    if (!shape.image)
      return {{}, createGlBuffer(bytes)};
    Texture texture = {*shape.image, {bytes}};
    texture.info.levels = anyUse(index, &Use::wantsMipmaps) ? texture.info.fullLevels() : 1;
    return {GlTexture(texture)};
  }

  void beginFrame(Index index) {
    const Resource &resource = graph.resources[index];
    std::deque<Object> &copies = objects[index];
    const bool lasts = resource.isPersistent || !anyUse(index, &Use::writes);
    if (frames > 0 && copies.size() > 1) {
      std::rotate(copies.begin(), copies.end() - 1, copies.end());
      copies[0].hasMipmaps = false;
      if (const ImageInfo &info = sizes->shape(index).image.value(); lasts)
        glCopyImageSubData(*copies[1].texture, GL_TEXTURE_2D, 0, 0, 0, 0, *copies[0].texture,
                           GL_TEXTURE_2D, 0, 0, 0, 0, info.width, info.height, 1);
    }
    if (resource.clear && !resource.contents && copies[0].texture && (frames == 0 || !lasts))
      glClearTexImage(*copies[0].texture, 0, GL_RGBA, GL_FLOAT,
                      std::vector<float>(resource.clear->begin(), resource.clear->end()).data());
  }

  static void feed(GLint location, GLuint buffer, const AttributeLayout &layout) {
    if (location < 0)
      return;
    glEnableVertexAttribArray(location);
    glVertexAttribFormat(location, layout.components, GL_FLOAT, false, 0);
    glVertexAttribBinding(location, location);
    glBindVertexBuffer(location, buffer, layout.offset, layout.stride);
  }

  void bind(Drawn &one, GLuint unit, const ResourceInfo &info) {
    constexpr GLuint kFirstBoundBlock = 4; // the program's own blocks come before
    const Binding &binding = one.pass.bindings[unit];
    const Index resource = sizes->standingFor(binding.resource);
    Object &object = objects[resource].at(binding.age);
    const GLuint program = one.program;
    const char *name = info.name.c_str();
    if (info.kind == Kind::Attribute) {
      feed(glGetAttribLocation(program, name), object.buffer, binding.attribute);
    } else if (info.kind == Kind::UniformBlock) {
      glUniformBlockBinding(program, glGetUniformBlockIndex(program, name),
                            kFirstBoundBlock + unit);
      glBindBufferBase(GL_UNIFORM_BUFFER, kFirstBoundBlock + unit, object.buffer);
    } else if (info.kind == Kind::StorageBlock) {
      glShaderStorageBlockBinding(
          program, glGetProgramResourceIndex(program, GL_SHADER_STORAGE_BLOCK, name), unit);
      glBindBufferBase(GL_SHADER_STORAGE_BUFFER, unit, object.buffer);
    } else if (info.kind == Kind::Output) {
      binding.layer
          ? glNamedFramebufferTextureLayer(framebuffer, GL_COLOR_ATTACHMENT0, *object.texture, 0,
                                           *binding.layer)
          : glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, *object.texture, 0);
    } else if (info.kind == Kind::Image) {
      glUniform1i(glGetUniformLocation(program, name), imageUnits);
      glBindImageTexture(imageUnits++, *object.texture, 0, true, 0, GL_READ_WRITE,
                         glFormat(sizes->shape(resource).image->format));
    } else {
      if (binding.sampler.mipFilter != MipFilter::None && !std::exchange(object.hasMipmaps, true))
        glGenerateTextureMipmap(*object.texture);
      if (!one.samplers[unit])
        one.samplers[unit] = createGlSampler(binding.sampler, {*sizes->shape(resource).image});
      glUniform1i(glGetUniformLocation(program, name), unit);
      glBindTextureUnit(unit, *object.texture);
      glBindSampler(unit, one.samplers[unit]);
    }
    object.hasMipmaps &= !info.writes && info.kind != Kind::Output;
  }

  void launch(Drawn &one) {
    const Pass &pass = one.pass;
    const ProgramInfo &info = one.program.info();
    one.program.use();
    one.samplers.resize(pass.bindings.size());
    imageUnits = 0;
    for (GLuint location = 0; location < 8; ++location)
      glDisableVertexAttribArray(location);
    for (GLuint unit = 0; unit < pass.bindings.size(); ++unit)
      if (const ResourceInfo *resource = one.program.find(pass.bindings[unit].name);
          resource && resource->used && pass.bindings[unit].resource != kNone)
        bind(one, unit, *resource);
    std::array<uint32_t, 3> size = sizes->extents(pass.size);
    if (info.isCompute) {
      for (unsigned axis = 0; axis < 3 && pass.launch == Pass::Invocations; ++axis)
        size[axis] = (size[axis] - 1) / info.localSize[axis] + 1;
      glDispatchCompute(size[0], size[1], size[2]);
    } else {
      glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
      glViewport(0, 0, size[0], size[1]);
      glScissor(0, 0, size[0], size[1]);
      feed(glGetAttribLocation(one.program, "glslcl_corner"), corners, {2, 0, 8});
      glDrawArrays(GL_TRIANGLE_STRIP, 0, info.hasVertexShader ? pass.vertices : 3);
    }
    if (imageUnits > 0 || info.isCompute)
      glMemoryBarrier(GL_ALL_BARRIER_BITS);
  }

  Graph graph;
  std::vector<Uses> uses;
  std::optional<Sizes> sizes;
  std::vector<Index> passes;
  std::vector<Drawn> drawn;
  std::vector<std::deque<Object>> objects; // for each resource, the current frame's first
  GlName framebuffer, corners;
  GLuint imageUnits = 0;
  uint64_t frames = 0;
};

GlEffect::GlEffect(const Graph &graph, const std::vector<Pixels> &inputs,
                   std::array<uint32_t, 2> outputSize)
    : state_(std::make_unique<GlEffectState>(graph, inputs, outputSize)) {}
GlEffect::~GlEffect() = default;

void GlEffect::run(const Clock &clock) {
  followClock(state_->graph, clock);
  for (Index resource = 0; resource < state_->objects.size(); ++resource)
    if (!state_->objects[resource].empty())
      state_->beginFrame(resource);
  for (GlEffectState::Drawn &one : state_->drawn)
    for (const effect::Uniform &uniform : one.pass.uniforms) {
      std::vector<double> values;
      for (const Expression &value : uniform.values)
        values.push_back(state_->sizes->value(value, clock));
      one.program.setUniform(uniform.name, values);
    }
  relaunch();
  ++state_->frames;
}

void GlEffect::relaunch() {
  for (GlEffectState::Drawn &one : state_->drawn)
    state_->launch(one);
}

void GlEffect::finish() {
  glFinish();
  throwOnGlError("running " + state_->graph.name);
}

Pixels GlEffect::result() {
  finish();
  const Index resource = state_->sizes->standingFor(state_->graph.outputs.at(0).resource);
  return {state_->sizes->shape(resource).image.value(),
          state_->objects[resource].at(0).texture->read(0)};
}

Pixels resultOfPeer(const Context &context, const Graph &graph, const Run &run) {
  [[maybe_unused]] static const auto *const openGl =
      new OpenGl(context.device(), OpenGl::Compatibility);
  GlEffect peer(graph, run.inputs, run.size);
  for (unsigned frame = 0; frame < run.frames; ++frame)
    peer.run({frame, frame / 30.0});
  return peer.result();
}

} // namespace glslcl::reference
