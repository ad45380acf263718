// The table of commands, and the loop over them.
#include "runner.h"

#include <cstdio>

namespace glslcl::shader_test {

Runner::Handler Runner::handlerFor(Words &words) {
  static constexpr std::pair<std::string_view, Handler> kCommands[] = {
      {"active shader program", &Runner::ignore}, // the stages share one set of uniforms
      {"atomic counters", &Runner::atomicCounters},
      {"atomic counter", &Runner::atomicCounter},
      {"block", &Runner::ignore}, // layouts for SPIR-V, which has no names
      {"clear", &Runner::clear},
      {"color", &Runner::color},
      {"compute", &Runner::compute},
      {"depthfunc", &Runner::depthFunction},
      {"disable", &Runner::disable},
      {"draw", &Runner::draw},
      {"enable", &Runner::enable},
      {"fb", &Runner::framebuffer},
      {"hint", &Runner::ignore},
      {"image texture", &Runner::imageTexture},
      {"link", &Runner::link},
      {"memory barrier", &Runner::ignore}, // commands always take effect in order
      {"ortho", &Runner::ortho},
      {"probe", &Runner::probe},
      {"provoking vertex last", &Runner::ignore},
      {"relative probe", &Runner::relativeProbe},
      {"shade model smooth", &Runner::ignore},
      {"ssbo", &Runner::storageBuffer},
      {"subuniform", &Runner::subroutineUniform},
      {"texparameter", &Runner::textureParameter},
      {"texture", &Runner::texture},
      {"tolerance", &Runner::tolerance},
      {"ubo array index", &Runner::blockArrayIndex},
      {"uniform", &Runner::uniform},
  };
  for (const auto &[phrase, handler] : kCommands)
    if (words.accept(phrase))
      return handler;
  throw Failure("unknown command");
}

Runner::Runner(Context context, const Script &script, ProgramOptions options)
    : context_(std::move(context)), script_(script),
      window_(context_.createImage({.width = script.width, .height = script.height})),
      readTarget_(window_), drawTargets_{window_} {
  try {
    options.compile = script.options;
    program_ = context_.createProgram(script.sources, options);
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

const Program &Runner::program() const {
  if (!program_)
    throw Failure("the shaders do not link: " + linkError_);
  return *program_;
}

void Runner::addReports(std::vector<std::string> &failures) const {
  if (!program_)
    return;
  std::fputs(program_->takePrinted().c_str(), stdout);
  const CompileResult found{.diagnostics = program_->takeReports()};
  if (const std::string text = found.messages(); !text.empty())
    failures.push_back("--check found:\n" + text.substr(0, text.size() - 1));
}

void Runner::link(Words &words) {
  linkErrorIsExpected_ = words.choice<bool>({{"error", true}, {"success", false}});
  if (!linkErrorIsExpected_)
    program();
  else if (program_)
    report("expected a link error, but the shaders link");
}

void Runner::report(const std::string &message) {
  const std::string &text = command_->text;
  failures_.push_back("line " + std::to_string(command_->line) + ": " + message + "\n    " +
                      text.substr(text.find_first_not_of(" \t")));
}

std::vector<std::string> Runner::run() {
  for (const Command &command : script_.commands) {
    command_ = &command;
    try {
      Words words(command.text);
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
  if (!linkErrorIsExpected_)
    program();
  context_.finish();
  return failures_;
}

} // namespace glslcl::shader_test
