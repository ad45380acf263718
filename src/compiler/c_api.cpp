// The C API, over the C++ one. No exception leaves this file.
#include "compiler/c_api.h"

#include "compiler/front.h"

struct glslcl_include {
  std::optional<glslcl::Source> header;
  std::exception_ptr failure;
};

struct glslcl_result {
  glslcl::CompileResult value;
  std::string messages;
  std::vector<glslcl_diagnostic> diagnostics;
};

namespace {

using glslcl::CompileOptions;
using glslcl::compiler::enumerator;

std::string stringOf(const char *text) { return text ? text : ""; }

// Keeps a failure in the handle, for whoever reads it next.
template <typename Handle, typename Change>
void modify(Handle *handle, Change change) {
  try {
    if (handle)
      change(*handle);
  } catch (...) {
    handle->failure = std::current_exception();
  }
}

void set(glslcl_options *options, llvm::function_ref<void(CompileOptions &)> change) {
  modify(options, [&](glslcl_options &handle) { change(handle.value); });
}

glslcl::CompileResult compileFromC(const glslcl_source *given, size_t count,
                                   const glslcl_options *options) {
  std::vector<glslcl::Source> sources;
  glslcl::CompileResult request = glslcl::compiler::guarded({}, [&](auto &) {
    if (options && options->failure)
      std::rethrow_exception(options->failure);
    sources = glslcl::compiler::sourcesFromC(given, count);
  });
  if (!request.succeeded)
    return request;
  return options ? glslcl::compile(sources, options->value) : glslcl::compile(sources);
}

const char *itemOf(const std::vector<std::string> &items, size_t index) {
  return index < items.size() ? items[index].c_str() : nullptr;
}

} // namespace

const char *glslcl_version() { return glslcl::version(); }

glslcl_options *glslcl_options_create() {
  try {
    return new glslcl_options;
  } catch (...) {
    return nullptr;
  }
}

void glslcl_options_release(glslcl_options *options) { delete options; }

void glslcl_options_set_output(glslcl_options *options, int output) {
  set(options,
      [&](auto &o) { o.output = enumerator(output, glslcl::Output::Diagnostics, "output"); });
}

void glslcl_options_set_environment(glslcl_options *options, int environment) {
  set(options, [&](auto &o) {
    o.environment = enumerator(environment, glslcl::Environment::Vulkan, "environment");
  });
}

void glslcl_options_set_version(glslcl_options *options, const char *version) {
  set(options, [&](auto &o) { o.version = stringOf(version); });
}

void glslcl_options_add_macro(glslcl_options *options, const char *name, const char *value) {
  set(options, [&](auto &o) { o.macros.emplace_back(stringOf(name), stringOf(value)); });
}

void glslcl_options_specialize(glslcl_options *options, unsigned constant_id, double value) {
  set(options, [&](auto &o) { o.specialization[constant_id] = value; });
}

void glslcl_options_set_limit(glslcl_options *options, const char *name, int value) {
  set(options, [&](auto &o) { o.limits[stringOf(name)] = value; });
}

void glslcl_options_set_dialect(glslcl_options *options, const char *prologue,
                                const char *epilogue) {
  set(options, [&](auto &o) {
    o.prologue = stringOf(prologue);
    o.epilogue = stringOf(epilogue);
  });
}

void glslcl_options_set_suppress_warnings(glslcl_options *options, int on) {
  set(options, [&](auto &o) { o.suppressWarnings = on != 0; });
}

void glslcl_options_set_warnings_as_errors(glslcl_options *options, int on) {
  set(options, [&](auto &o) { o.warningsAsErrors = on != 0; });
}

void glslcl_options_set_abi(glslcl_options *options, int abi) {
  set(options, [&](auto &o) { o.host.abi = enumerator(abi, glslcl::Abi::Xfade, "ABI"); });
}

void glslcl_options_set_header(glslcl_options *options, int on) {
  set(options, [&](auto &o) { o.header = on != 0; });
}

void glslcl_options_add_warning(glslcl_options *options, const char *flag) {
  set(options, [&](auto &o) { o.warnings.push_back(stringOf(flag)); });
}

void glslcl_options_fix_format(glslcl_options *options, const char *name, const char *format) {
  set(options, [&](auto &o) { o.fixed.formats[stringOf(name)] = stringOf(format); });
}

void glslcl_options_fix_sampler(glslcl_options *options, const char *name, const char *state) {
  set(options, [&](auto &o) { o.fixed.samplers[stringOf(name)] = stringOf(state); });
}

void glslcl_options_fix_size(glslcl_options *options, const char *name, unsigned width,
                             unsigned height, unsigned depth) {
  set(options, [&](CompileOptions &o) { o.fixed.sizes[stringOf(name)] = {width, height, depth}; });
}

void glslcl_options_fix_uniform(glslcl_options *options, const char *name, const double *values,
                                size_t count) {
  set(options, [&](auto &o) {
    o.fixed.uniforms[stringOf(name)].assign(values, values ? values + count : values);
  });
}

void glslcl_options_fix_extent(glslcl_options *options, unsigned x, unsigned y, unsigned z) {
  set(options, [&](CompileOptions &o) { o.fixed.extent = {x, y, z}; });
}

void glslcl_options_fix_own_buffers(glslcl_options *options, int on) {
  set(options, [&](auto &o) { o.fixed.ownBuffers = on != 0; });
}

void glslcl_options_set_optimize(glslcl_options *options, int on) {
  set(options, [&](auto &o) { o.optimize = on != 0; });
}

void glslcl_options_set_target(glslcl_options *options, int target) {
  set(options, [&](auto &o) { o.target = enumerator(target, glslcl::Target::Cpu, "target"); });
}

void glslcl_options_set_subgroups(glslcl_options *options, unsigned size, int warps) {
  set(options, [&](auto &o) {
    o.subgroupSize = size;
    o.subgroupsAreWarps = warps != 0;
  });
}

void glslcl_options_set_kernel_name(glslcl_options *options, const char *name) {
  set(options, [&](auto &o) { o.kernelName = stringOf(name); });
}

void glslcl_options_set_include_callback(glslcl_options *options, glslcl_include_callback callback,
                                         void *user_data) {
  auto includer = [=](const glslcl::IncludeRequest &request) {
    glslcl_include answer;
    if (callback)
      callback(user_data, request.name.c_str(), request.includer.c_str(), request.angled, &answer);
    if (answer.failure)
      std::rethrow_exception(answer.failure);
    return std::move(answer.header);
  };
  set(options, [&](auto &o) { o.includer = includer; });
}

void glslcl_options_set_include_directories(glslcl_options *options, const char *const *directories,
                                            size_t count) {
  set(options, [&](auto &o) {
    std::vector<std::string> paths;
    llvm::transform(std::span(directories, directories ? count : 0), std::back_inserter(paths),
                    stringOf);
    o.includer = glslcl::fileIncluder(std::move(paths));
  });
}

void glslcl_include_set(glslcl_include *answer, const char *name, const char *text, size_t size) {
  modify(answer, [&](glslcl_include &handle) {
    handle.header = glslcl::compiler::sourceFromC({name, text, size});
  });
}

glslcl_result *glslcl_compile(const glslcl_source *sources, size_t count,
                              const glslcl_options *options) {
  try {
    auto result = std::make_unique<glslcl_result>();
    result->value = compileFromC(sources, count, options);
    result->messages = result->value.messages();
    for (const glslcl::Diagnostic &said : result->value.diagnostics)
      result->diagnostics.push_back({static_cast<int>(said.severity), said.file.c_str(), said.line,
                                     said.column, said.message.c_str(), said.rendered.c_str()});
    return result.release();
  } catch (...) {
    return nullptr;
  }
}

void glslcl_result_release(glslcl_result *result) { delete result; }

int glslcl_result_succeeded(const glslcl_result *result) {
  return result && result->value.succeeded;
}

const char *glslcl_result_output(const glslcl_result *result) {
  return result ? result->value.output.c_str() : "";
}

const char *glslcl_result_reflection(const glslcl_result *result) {
  return result ? result->value.reflection.c_str() : "";
}

const char *glslcl_result_header(const glslcl_result *result) {
  return result ? result->value.header.c_str() : "";
}

const char *glslcl_result_messages(const glslcl_result *result) {
  return result ? result->messages.c_str() : "glslcl: error: out of memory\n";
}

const glslcl_diagnostic *glslcl_result_diagnostic(const glslcl_result *result, size_t index) {
  return result && index < result->diagnostics.size() ? &result->diagnostics[index] : nullptr;
}

const char *glslcl_result_include(const glslcl_result *result, size_t index) {
  return result ? itemOf(result->value.includes, index) : nullptr;
}

const char *glslcl_result_remark(const glslcl_result *result, size_t index) {
  return result ? itemOf(result->value.remarks, index) : nullptr;
}
