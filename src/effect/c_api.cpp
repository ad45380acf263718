// The C API of effects, over the C++ one.
#include "compiler/c_api.h"
#include "runtime/c_api.h"

#include <glslcl/effect.h>
#include <glslcl/effect.hpp>

using namespace glslcl;
using namespace glslcl::runtime;

struct glslcl_effect {
  explicit glslcl_effect(effect::Graph graph) : value(std::move(graph)) {
    for (const effect::Input &input : value.inputs)
      inputs.push_back({input.name.c_str(), input.isOptional});
    for (const effect::Parameter &it : value.parameters)
      parameters.push_back({it.name.c_str(), it.label.c_str(), it.value.size(), it.value.data(),
                            it.minimum.empty() ? nullptr : it.minimum.data(),
                            it.maximum.empty() ? nullptr : it.maximum.data()});
    for (const effect::Parameter &parameter : value.parameters) {
      choices.emplace_back();
      for (const auto &[name, number] : parameter.choices)
        choices.back().push_back({name.c_str(), number});
    }
  }

  const effect::Graph value;
  std::vector<glslcl_effect_input> inputs;
  std::vector<glslcl_parameter> parameters;
  std::vector<std::vector<glslcl_choice>> choices; // of each parameter
};

struct glslcl_executor {
  effect::Executor value;
};

namespace {

effect::LoadOptions loadOptionsFromC(const glslcl_load_options &given) {
  effect::LoadOptions options = {
      .dialect = checked<effect::Dialect>(given.dialect, effect::Dialect::Isf, "dialect"),
      .mediaFolder = given.media_folder ? given.media_folder : ""};
  for (const char *const *folder = given.allowed_folders; folder && *folder; ++folder)
    options.allowedFolders.emplace_back(*folder);
  if (given.compile && given.compile->failure)
    std::rethrow_exception(given.compile->failure);
  if (given.compile)
    options.compile = given.compile->value;
  if (given.read)
    options.files.read = [given](const std::string &path) -> std::optional<std::string> {
      const void *bytes = nullptr;
      size_t size = 0;
      if (!given.read(given.user, path.c_str(), &bytes, &size))
        return std::nullopt;
      return size ? std::string(static_cast<const char *>(required(bytes)), size) : "";
    };
  return options;
}

} // namespace

glslcl_status glslcl_effect_load(const char *const *paths, size_t count,
                                 const glslcl_load_options *options, glslcl_effect **effect) {
  return produce(effect, [&] {
    std::vector<std::string> names;
    for (const char *path : std::span(required(paths), count))
      names.emplace_back(required(path));
    return effect::load(names, loadOptionsFromC(options ? *options : glslcl_load_options{}));
  });
}

glslcl_status glslcl_effect_chain(const glslcl_effect *first, const glslcl_effect *second,
                                  glslcl_effect **both) {
  return produce(both, [&] { return effect::chain(valueOf(first), valueOf(second)); });
}

void glslcl_effect_release(glslcl_effect *effect) { delete effect; }

const glslcl_effect_input *glslcl_effect_input_at(const glslcl_effect *effect, size_t index) {
  return effect ? elementOrNull(effect->inputs, index) : nullptr;
}

const glslcl_parameter *glslcl_effect_parameter_at(const glslcl_effect *effect, size_t index) {
  return effect ? elementOrNull(effect->parameters, index) : nullptr;
}

const char *glslcl_effect_warning_at(const glslcl_effect *effect, size_t index) {
  const std::string *warning = effect ? elementOrNull(effect->value.warnings, index) : nullptr;
  return warning ? warning->c_str() : nullptr;
}

const glslcl_choice *glslcl_effect_choice_at(const glslcl_effect *effect, size_t parameter,
                                             size_t index) {
  const auto *choices = effect ? elementOrNull(effect->choices, parameter) : nullptr;
  return choices ? elementOrNull(*choices, index) : nullptr;
}

glslcl_status glslcl_executor_create(glslcl_context *context, const glslcl_effect *effect,
                                     glslcl_executor **executor) {
  return produce(executor, [&] { return effect::Executor(valueOf(context), valueOf(effect)); });
}

void glslcl_executor_release(glslcl_executor *executor) { delete executor; }

glslcl_status glslcl_executor_set_input(glslcl_executor *executor, size_t input,
                                        glslcl_image *image) {
  return attempt([&] { valueOf(executor).setInput(input, valueOf(image)); });
}

glslcl_status glslcl_executor_set_parameter(glslcl_executor *executor, const char *name,
                                            const double *values, size_t count) {
  return attempt([&] {
    valueOf(executor).setParameter(required(name), {required(values), values + count});
  });
}

glslcl_status glslcl_executor_set_choice(glslcl_executor *executor, const char *name,
                                         const char *choice) {
  return attempt([&] {
    const effect::Executor &runner = valueOf(executor);
    runner.setParameter(required(name),
                        {effect::choiceOf(runner.graph(), required(name), required(choice))});
  });
}

glslcl_status glslcl_executor_set_output_size(glslcl_executor *executor, uint32_t width,
                                              uint32_t height) {
  return attempt([&] { valueOf(executor).setOutputSize(width, height); });
}

glslcl_status glslcl_executor_set_target(glslcl_executor *executor, glslcl_image *image) {
  return attempt([&] {
    const effect::Executor &runner = valueOf(executor);
    const ImageInfo info = image ? image->value.info() : ImageInfo{.width = 0, .height = 0};
    runner.setOutputSize(info.width, info.height);
    runner.setOutputFormat(image ? std::optional(info.format) : std::nullopt);
    runner.setOutput(0, image ? std::optional<effect::Memory>(image->value) : std::nullopt);
  });
}

glslcl_status glslcl_executor_prepare(glslcl_executor *executor) {
  return attempt([&] { valueOf(executor).prepare(); });
}

glslcl_status glslcl_executor_run(glslcl_executor *executor, const glslcl_clock *clock,
                                  glslcl_image **result) {
  const auto run = [&] {
    return valueOf(executor).apply(
        {}, clock ? effect::Clock{clock->frame, clock->time, clock->time_step, clock->progress}
                  : effect::Clock());
  };
  return result ? produce(result, run) : attempt([&] { run(); });
}

glslcl_status glslcl_executor_restart(glslcl_executor *executor) {
  return attempt([&] { valueOf(executor).restart(); });
}
