// What a glslcl command line asks for, and doing it.
#pragma once

#include <glslcl/glslcl.hpp>

namespace glslcl::driver {

// In order of rank: the highest that is given wins.
enum class Mode { Link, EachToOpenClC, EachToIr, SyntaxOnly, Preprocess };

// How OpenCL C is written for a C program to include.
enum class Embedding { None, CString, Words };

struct Input {
  std::string path;
  Stage stage;
  Language language;
};

struct Request {
  Mode mode = Mode::Link;
  std::vector<Input> inputs;
  CompileOptions options;
  std::vector<std::string> includeDirectories;
  std::string output, reflection, header;
  bool links = false; // the inputs of -S or -fsyntax-only are one program
  bool embedSources = false;
  Embedding embedding = Embedding::None;
  bool explain = false;
  double framesPerSecond = 30;

  bool ruleOnly = false, ruleToo = false; // -M and -MD
  bool phonyHeaders = false;
  std::string ruleFile, ruleTarget;
};

// Returns the exit status. Throws if the request contradicts itself.
int run(Request request);

} // namespace glslcl::driver
