// The C API of programs, over the C++ one.
#include "compiler/c_api.h"
#include "runtime/c_api.h"

using namespace glslcl;
using namespace glslcl::runtime;

namespace {

std::vector<glslcl_variable> variablesForC(const std::vector<VariableInfo> &variables) {
  std::vector<glslcl_variable> result;
  result.reserve(variables.size());
  for (const VariableInfo &info : variables)
    result.push_back({info.name.c_str(), info.type.c_str(), static_cast<int>(info.scalar),
                      info.columns, info.rows, info.count, info.offset, info.arrayStride,
                      info.matrixStride, info.rowMajor, info.location});
  return result;
}

Sampler samplerFrom(const glslcl_sampler *given) {
  if (!given)
    return {};
  const auto wrap = [&](unsigned axis) { return static_cast<Wrap>(given->wrap[axis]); };
  return {static_cast<Filter>(given->mag_filter),
          static_cast<Filter>(given->min_filter),
          static_cast<MipFilter>(given->mip_filter),
          {wrap(0), wrap(1), wrap(2)},
          static_cast<Compare>(given->compare),
          given->min_lod,
          given->max_lod,
          given->lod_bias,
          std::to_array(given->border)};
}

DebugOptions debugFrom(const glslcl_debug *given) {
  if (!given)
    return {};
  DebugOptions debug{given->check != 0, given->print_limit};
  if (const uint32_t *at = given->print_only)
    debug.printOnly = {at[0], at[1], at[2]};
  return debug;
}

template <class T>
void setUniformFromC(const Program &program, const char *name, const void *values, size_t count) {
  program.setUniform(name, std::span(static_cast<const T *>(values), count));
}

} // namespace

struct glslcl_program {
  explicit glslcl_program(Program program)
      : value(std::move(program)), uniforms(variablesForC(value.uniforms())) {
    for (const ResourceInfo &info : value.resources()) {
      resources.push_back({info.name.c_str(), info.type.c_str(), static_cast<int>(info.kind),
                           info.binding, info.set, static_cast<int>(info.imageType),
                           static_cast<int>(info.scalar),
                           info.format ? info.format->name().data() : nullptr, // a literal
                           info.used, info.reads, info.writes, info.minimumSize});
      members.push_back(variablesForC(info.members));
    }
  }

  Program value;
  std::vector<glslcl_variable> uniforms;
  std::vector<glslcl_resource> resources;
  std::vector<std::vector<glslcl_variable>> members; // per resource
  std::string printed;
};

glslcl_status glslcl_program_create(glslcl_context *context, const glslcl_source *sources,
                                    size_t count, const glslcl_options *options, int optimize,
                                    glslcl_program **program) {
  return glslcl_program_create_debug(context, sources, count, options, optimize, nullptr, program);
}

glslcl_status glslcl_program_create_debug(glslcl_context *context, const glslcl_source *sources,
                                          size_t count, const glslcl_options *options, int optimize,
                                          const glslcl_debug *debug, glslcl_program **program) {
  return produce(program, [&] {
    if (options && options->failure)
      std::rethrow_exception(options->failure);
    return valueOf(context).createProgram(compiler::sourcesFromC(sources, count),
                                          {.compile = options ? options->value : CompileOptions(),
                                           .optimize = optimize != 0,
                                           .debug = debugFrom(debug)});
  });
}

void glslcl_program_release(glslcl_program *program) { delete program; }

unsigned glslcl_program_local_size(const glslcl_program *program, unsigned axis) {
  return program && axis < 3 ? program->value.localSize()[axis] : 0;
}

const glslcl_variable *glslcl_program_uniform(const glslcl_program *program, size_t index) {
  return program ? elementOrNull(program->uniforms, index) : nullptr;
}

const glslcl_resource *glslcl_program_resource(const glslcl_program *program, size_t index) {
  return program ? elementOrNull(program->resources, index) : nullptr;
}

const glslcl_variable *glslcl_program_member(const glslcl_program *program, size_t resource,
                                             size_t index) {
  const auto *members = program ? elementOrNull(program->members, resource) : nullptr;
  return members ? elementOrNull(*members, index) : nullptr;
}

const char *glslcl_program_binding_name(const glslcl_program *program, int set, int binding) {
  const ResourceInfo *resource = program ? program->value.findResource(set, binding) : nullptr;
  return resource ? resource->name.c_str() : nullptr;
}

glslcl_sampler glslcl_default_sampler() {
  const Sampler state;
  return {.mag_filter = GLSLCL_FILTER_LINEAR,
          .min_filter = GLSLCL_FILTER_LINEAR,
          .compare = GLSLCL_LESS_EQUAL,
          .min_lod = state.minLod,
          .max_lod = state.maxLod};
}

glslcl_status glslcl_program_bind_image(glslcl_program *program, const char *name,
                                        glslcl_image *image, const glslcl_sampler *sampler) {
  return attempt(
      [&] { valueOf(program).bind(required(name), valueOf(image), samplerFrom(sampler)); });
}

glslcl_status glslcl_program_bind_sampler(glslcl_program *program, const char *name,
                                          const glslcl_sampler *sampler) {
  return attempt([&] { valueOf(program).bind(required(name), samplerFrom(sampler)); });
}

glslcl_status glslcl_program_bind_buffer(glslcl_program *program, const char *name,
                                         glslcl_buffer *buffer) {
  return attempt([&] { valueOf(program).bind(required(name), valueOf(buffer)); });
}

glslcl_status glslcl_program_bind_attribute(glslcl_program *program, const char *name,
                                            glslcl_buffer *buffer, unsigned components,
                                            uint32_t offset, uint32_t stride) {
  return attempt([&] {
    valueOf(program).bind(required(name), valueOf(buffer), {components, offset, stride});
  });
}

glslcl_status glslcl_program_bind_attribute_with(glslcl_program *program, const char *name,
                                                 glslcl_buffer *buffer,
                                                 const glslcl_attribute *layout) {
  return attempt([&] {
    const auto [components, offset, stride, scalar, normalized, divisor] = *required(layout);
    valueOf(program).bind(
        required(name), valueOf(buffer),
        {components, offset, stride, static_cast<ScalarType>(scalar), normalized != 0, divisor});
  });
}

glslcl_status glslcl_program_bind_nothing(glslcl_program *program, const char *name) {
  return attempt([&] { valueOf(program).bindNothing(required(name)); });
}

glslcl_status glslcl_program_set_uniform(glslcl_program *program, const char *name, int scalar,
                                         const void *values, size_t count) {
  constexpr std::array kSetters = {setUniformFromC<int32_t>, setUniformFromC<int32_t>,
                                   setUniformFromC<uint32_t>, setUniformFromC<float>,
                                   setUniformFromC<double>};
  return attempt([&] {
    const auto set = scalar == GLSLCL_INT64 ? setUniformFromC<int64_t>
                     : scalar == GLSLCL_UINT64
                         ? setUniformFromC<uint64_t>
                         : kSetters[checked<size_t>(scalar, GLSLCL_DOUBLE, "scalar type")];
    set(valueOf(program), required(name), required(values), count);
  });
}

glslcl_status glslcl_program_set_subroutine(glslcl_program *program, const char *name,
                                            const char *function) {
  return attempt([&] { valueOf(program).setSubroutine(required(name), required(function)); });
}

glslcl_status glslcl_program_dispatch(glslcl_program *program, uint32_t groups_x, uint32_t groups_y,
                                      uint32_t groups_z) {
  return attempt([&] { valueOf(program).dispatch(groups_x, groups_y, groups_z); });
}

static std::optional<BlendRule> ruleOf(const glslcl_blend *blend) {
  if (!blend)
    return std::nullopt;
  return BlendRule{static_cast<BlendFactor>(blend->source),
                   static_cast<BlendFactor>(blend->destination),
                   static_cast<BlendEquation>(blend->equation)};
}

static DrawState stateOf(const glslcl_draw_state &state) {
  const auto rectOf = [](const glslcl_rect *rect) {
    return rect ? std::optional(rectFrom(*rect)) : std::nullopt;
  };
  const int *keep = state.keep_color;
  return {ruleOf(state.blend),
          ruleOf(state.alpha_blend),
          std::to_array(state.blend_constant),
          {!keep[0], !keep[1], !keep[2], !keep[3]},
          !state.keep_depth,
          static_cast<Cull>(state.cull),
          state.front_is_clockwise != 0,
          state.primitive_restart != 0,
          rectOf(state.viewport),
          rectOf(state.scissor)};
}

static Draw drawOf(const glslcl_draw *draw, const glslcl_draw_state *state = nullptr) {
  const glslcl_draw_state rest = state ? *state : glslcl_draw_state{};
  const glslcl_draw call = draw ? *draw : glslcl_draw{};
  return {call.width,
          call.height,
          static_cast<Topology>(call.topology),
          call.first_vertex,
          call.vertex_count,
          std::max(call.instances, 1U),
          call.depth ? std::optional(call.depth->value) : std::nullopt,
          static_cast<Compare>(call.depth_compare),
          rest.indices ? std::optional(rest.indices->value) : std::nullopt,
          rest.index_bytes ? rest.index_bytes : 4,
          stateOf(rest)};
}

glslcl_status glslcl_program_draw(glslcl_program *program, const glslcl_draw *draw) {
  return attempt([&] { valueOf(program).draw(drawOf(draw)); });
}

glslcl_status glslcl_program_draw_with(glslcl_program *program, const glslcl_draw *draw,
                                       const glslcl_draw_state *state) {
  return attempt([&] { valueOf(program).draw(drawOf(draw, state)); });
}

glslcl_status glslcl_program_prepare_dispatch(glslcl_program *program, uint32_t groups_x,
                                              uint32_t groups_y, uint32_t groups_z) {
  return attempt([&] { valueOf(program).prepare(groups_x, groups_y, groups_z); });
}

glslcl_status glslcl_program_prepare_draw(glslcl_program *program, const glslcl_draw *draw) {
  return attempt([&] { valueOf(program).prepare(drawOf(draw)); });
}

glslcl_status glslcl_program_prepare_draw_with(glslcl_program *program, const glslcl_draw *draw,
                                               const glslcl_draw_state *state) {
  return attempt([&] { valueOf(program).prepare(drawOf(draw, state)); });
}

glslcl_status glslcl_program_mark_varying(glslcl_program *program, const char *name) {
  return attempt([&] { valueOf(program).markVarying(required(name)); });
}

glslcl_status glslcl_program_take_reports(glslcl_program *program,
                                          void (*visit)(void *, const glslcl_diagnostic *),
                                          void *user_data) {
  return attempt([&] {
    required(visit);
    for (const Diagnostic &said : valueOf(program).takeReports()) {
      const glslcl_diagnostic report = {static_cast<int>(said.severity),
                                        said.file.c_str(),
                                        said.line,
                                        said.column,
                                        said.message.c_str(),
                                        said.rendered.c_str()};
      visit(user_data, &report);
    }
  });
}

glslcl_status glslcl_program_take_printed(glslcl_program *program, const char **text) {
  return attempt([&] {
    required(text);
    required(program)->printed = valueOf(program).takePrinted();
    *text = program->printed.c_str();
  });
}
