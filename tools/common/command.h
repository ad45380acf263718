// One table describes a tool's options; its parser, help, man page and completion come from it.
#pragma once

#include "io/files.h"

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace glslcl::tools {

using io::OutputFile, io::readInput, io::readText, io::writeOutput;

struct Option {
  // One or more spellings: "-M, -MM". A value is the next word, or follows '=', or is joined to a
  // one-letter option. A spelling that ends in '=' takes only a joined value.
  std::string_view spellings;
  std::string_view value; // its name in the help; empty for a flag
  std::string_view help;
  std::function<void(const std::string &value)> apply; // throws to refuse the value
};

struct Example {
  std::string_view purpose, command;
};

// Every command also has -h, --help, --version, --man, --completion and `--`.
struct Command {
  std::string_view name;
  std::string_view summary;     // "compile GLSL to OpenCL C"
  std::string_view usage;       // "[options] FILE..."
  std::string_view description; // paragraphs, one a line
  std::vector<Option> options;
  std::function<void(const std::string &word)> operand; // for each word that is no option
  std::vector<Example> examples;
};

// Applies the arguments in order and returns what `run` returns. If either throws, prints
// "NAME: error: ..." and returns 1. A closed pipe becomes a write error rather than a signal, and
// a signal that ends the process leaves no temporary file.
int runCommand(const Command &command, int argc, char **argv, const std::function<int()> &run);

void printError(std::string_view tool, std::string_view message);

// The tools, each as its `main`. The Python package runs them too.
int compileMain(int argc, char **argv);
int runMain(int argc, char **argv);
int testMain(int argc, char **argv);

} // namespace glslcl::tools
