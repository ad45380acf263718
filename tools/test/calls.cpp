#include "calls.h"

#include <algorithm>

#include <llvm/ADT/Twine.h>

namespace glslcl::shader_test {
namespace {

constexpr std::string_view kCallPrologue = R"(#ifndef GL_ES
#extension GL_ARB_shader_storage_buffer_object : enable
#endif
#define main glslcl_own_main
)";

constexpr std::string_view kCallEpilogue = R"(#undef main
#ifdef GL_ES
precision highp float;
precision highp int;
#endif
)";

bool isCall(const Command &command) { return Words(command.text).accept("probe value"); }

bool launchesMain(const Command &command) {
  Words words(command.text);
  return words.accept("draw") || words.accept("compute");
}

} // namespace

Call parseCall(const Command &command) {
  const std::string text = command.text.substr(0, command.text.find('#'));
  Words words(text);
  words.accept("probe value");
  Call call = {words.word(), "glslcl_line" + std::to_string(command.line)};
  const ValueType type = parseValueType(call.type);

  // The expression may compare too, but the values cannot.
  const size_t start = text.find(call.type) + call.type.size(), last = text.find_last_of("=<>");
  const size_t end = last == text.npos ? 0 : text.find_last_not_of("=<>!~", last) + 1;
  if (text.find_first_not_of(" \t", start) >= end)
    throw Failure("expected an expression and a comparison, as in 'probe value float f(1.0) == 2'");
  call.expression = std::string(start, ' ') + text.substr(start, end - start);
  call.relation = text.substr(end, last + 1 - end);

  Words values(text.substr(last + 1));
  values.accept(call.type); // as in vec2(0, 1)
  call.expected = values.exacts(SIZE_MAX, type.scalar);
  const size_t count = size_t{type.columns} * type.rows;
  if (call.expected.size() != count && (call.expected.size() != 1 || type.columns > 1))
    throw Failure("a " + call.type + " has " + std::to_string(count) + " value(s), not " +
                  std::to_string(call.expected.size()));
  call.expected.resize(count, call.expected[0]);
  return call;
}

void addCalls(const Script &script, CompileOptions &options) {
  if (!script.isLibrary && std::ranges::none_of(script.commands, isCall))
    return;
  const Source &source = script.sources[0];
  std::string file = script.name, members = "int glslcl_unused;", statements;
  std::ranges::replace(file, '"', '\'');
  for (const Command &command : script.commands)
    try {
      if (launchesMain(command))
        throw Failure("this runs main, which a library or a test with 'probe value' does not have");
      if (!isCall(command))
        continue;
      if (script.sources.size() > 1 || source.stage == Stage::Vertex || isSpirv(source.text))
        throw Failure("this needs one library, fragment shader or compute shader in GLSL");
      const Call call = parseCall(command);
      const std::string line = std::to_string(command.line);
      const std::string mark = ("\n#line " + llvm::Twine(line) + " \"" + file + "\"\n").str();
      members += mark + call.type + ' ' + call.member + ';';
      statements += ("\nif (" + llvm::Twine(kCallLine) + " == " + line + ") {" + mark + call.type +
                     " glslcl_value =" + mark + call.expression + ";\n")
                        .str();
      if (source.stage == Stage::Compute)
        statements += "if (gl_LocalInvocationIndex == 0u) ";
      statements += call.member + " = glslcl_value;\n}";
    } catch (const Failure &failure) {
      throw Failure(script.errorAt(command, failure.what()));
    }
  if (source.text.find("#version 300 es") != std::string::npos) // it has no storage blocks
    options.version = "310 es";
  options.prologue = kCallPrologue;
  options.epilogue = std::string(kCallEpilogue) + "uniform int " + kCallLine + ";\nbuffer " +
                     kCallBlock + " {" + members + "\n};\nvoid main() {" + statements + "\n}\n";
}

} // namespace glslcl::shader_test
