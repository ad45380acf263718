// The table of commands, and the loop over them.
#include "runner.h"

#include "calls.h"

#include <cstdio>

namespace glslcl::shader_test {

ScriptRunner::Handler ScriptRunner::handlerFor(Words &words) {
  static constexpr std::pair<std::string_view, Handler> kCommands[] = {
      {"active shader program", &ScriptRunner::ignore}, // the stages share one set of uniforms
      {"atomic counters", &ScriptRunner::atomicCounters},
      {"atomic counter", &ScriptRunner::atomicCounter},
      {"block", &ScriptRunner::ignore}, // layouts for SPIR-V, which has no names
      {"clear", &ScriptRunner::clear},
      {"color", &ScriptRunner::color},
      {"compute", &ScriptRunner::compute},
      {"draw", &ScriptRunner::draw},
      {"fb", &ScriptRunner::framebuffer},
      {"hint", &ScriptRunner::ignore},
      {"image texture", &ScriptRunner::imageTexture},
      {"link", &ScriptRunner::link},
      {"memory barrier", &ScriptRunner::ignore}, // commands always take effect in order
      {"ortho", &ScriptRunner::ortho},
      {"parameter", &ScriptRunner::parameter},
      {"probe picture", &ScriptRunner::probePicture},
      {"probe value", &ScriptRunner::probeValue},
      {"probe", &ScriptRunner::probe},
      {"provoking vertex last", &ScriptRunner::ignore},
      {"relative probe", &ScriptRunner::relativeProbe},
      {"run effect", &ScriptRunner::runEffect},
      {"shade model smooth", &ScriptRunner::ignore},
      {"ssbo", &ScriptRunner::storageBuffer},
      {"subuniform", &ScriptRunner::subroutineUniform},
      {"texparameter", &ScriptRunner::textureParameter},
      {"texture file", &ScriptRunner::textureFile},
      {"texture", &ScriptRunner::texture},
      {"tolerance", &ScriptRunner::tolerance},
      {"ubo array index", &ScriptRunner::blockArrayIndex},
      {"uniform", &ScriptRunner::uniform},
  };
  for (const auto &[phrase, handler] : kCommands)
    if (words.accept(phrase))
      return handler;
  throw Failure("unknown command");
}

ScriptRunner::ScriptRunner(Context context, const Script &script, ProgramOptions options,
                           ExpectedFiles &files)
    : context_(std::move(context)), script_(script), files_(files),
      window_(context_.createImage({.width = script.width, .height = script.height})),
      readTarget_(window_), drawTargets_{window_} {
  options.compile = script.options;
  if (!script.effect.empty())
    loadEffect(options);
  if (!script.sources.empty())
    createProgram(options);
}

void ScriptRunner::createProgram(ProgramOptions options) {
  addCalls(script_, options.compile);
  try {
    program_ = context_.createProgram(script_.sources, options);
  } catch (const Error &error) {
    if (error.kind() != Error::Kind::Link)
      throw;
    linkError_ = error.what();
    return;
  }
  for (const ResourceInfo &resource : program_->resources())
    if (resource.kind == ResourceInfo::Kind::UniformBlock)
      uniformBlocks_[resource.name] = context_.createBuffer(resource.minimumSize);
}

const Program &ScriptRunner::program() const {
  if (script_.sources.empty())
    throw Failure("this needs a shader section");
  if (!program_)
    throw Failure("the shaders do not link: " + linkError_);
  return *program_;
}

void ScriptRunner::addReports(std::vector<std::string> &failures) const {
  const auto take = [&](const auto &shaders) {
    if (!shaders)
      return;
    std::fputs(shaders->takePrinted().c_str(), stdout);
    if (const std::vector<Diagnostic> reports = shaders->takeReports(); !reports.empty())
      failures.push_back(CompileResult{.diagnostics = reports}.messages());
  };
  take(program_);
  take(executor_);
}

void ScriptRunner::link(Words &words) {
  linkErrorIsExpected_ = words.choice<bool>({{"error", true}, {"success", false}});
  if (!linkErrorIsExpected_)
    program();
  else if (program_)
    report("expected a link error, but the shaders link");
}

void ScriptRunner::report(const std::string &message) {
  failures_.push_back(script_.errorAt(*command_, message));
}

std::vector<std::string> ScriptRunner::run() {
  for (const Command &command : script_.commands) {
    command_ = &command;
    try {
      Words words(command.text);
      if (!settings_.obey(words))
        (this->*handlerFor(words))(words);
    } catch (const Skip &) {
      if (failures_.empty())
        throw;
      return failures_;
    } catch (const std::runtime_error &error) {
      report(error.what());
      return failures_;
    }
  }
  if (!linkErrorIsExpected_ && !script_.sources.empty())
    program();
  context_.finish();
  return failures_;
}

} // namespace glslcl::shader_test
