// What a glslcl command line asks for, and doing it.
#pragma once

#include <glslcl/glslcl.hpp>

#include <set>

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

  bool diagnosticsAsJson = false;
  std::set<std::string> flags; // those that were given, by their first spelling

  // Whether it makes several programs.
  bool isBatch() const { return mode != Mode::Link && !links && inputs.size() > 1; }
};

// Returns the exit status.
int run(Request request);

// These two throw std::runtime_error.
void refuseIf(bool wrong, const std::string &why);
void checkFlags(const Request &request);
// A warning for each flag that can change nothing.
std::vector<std::string> idleFlags(const Request &request);

} // namespace glslcl::driver
