// getopt_long over a table of flags.
#include "flags.h"

#include <cstdio>
#include <getopt.h>
#include <map>
#include <sstream>

namespace glslcl::reference {

static void printHelp(const char *usage, const std::vector<Flag> &flags) {
  std::printf("usage: %s\n\n", usage);
  for (const Flag &flag : flags) {
    const std::string spelling = (flag.name[0] == 'O' ? "-" : "--") + std::string(flag.name) + " " +
                                 (flag.value ? flag.value : "");
    std::printf("  %-22s %s\n", spelling.c_str(), flag.help);
  }
}

int runProgram(int argc, char **argv, const char *usage, const std::vector<Flag> &flags,
               const std::function<bool(const std::vector<std::string> &)> &body) try {
  std::vector<option> options;
  options.reserve(flags.size() + 2);
  for (const Flag &flag : flags)
    options.push_back({flag.name, flag.value ? required_argument : no_argument, nullptr, 0});
  options.push_back({"help", no_argument, nullptr, 'h'});
  options.push_back({});
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  int index = 0;
  for (int code; (code = getopt_long_only(argc, argv, "", options.data(), &index)) != -1;) {
    if (code != 0) {
      printHelp(usage, flags);
      return code == 'h' ? 0 : 1;
    }
    flags[index].apply(optarg ? optarg : "");
  }
  return body({argv + optind, argv + argc}) ? 0 : 1;
} catch (const std::exception &error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}

std::vector<std::string> splitAt(const std::string &text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);)
    if (!part.empty())
      parts.push_back(part);
  return parts;
}

std::vector<Shape> parseShapes(const std::string &text) {
  std::vector<Shape> shapes;
  for (const std::string &part : splitAt(text, ',')) {
    Shape &shape = shapes.emplace_back();
    if (std::sscanf(part.c_str(), "%ux%u", shape.data(), &shape[1]) != 2)
      throw std::runtime_error("'" + part + "' is not of the form WxH");
  }
  return shapes;
}

Target parseTarget(const std::string &name) {
  const std::map<std::string, Target> targets = {
      {"portable", Target::Portable}, {"gpu", Target::Gpu}, {"cpu", Target::Cpu}};
  if (!targets.contains(name))
    throw std::runtime_error("there is no target named " + name);
  return targets.at(name);
}

std::string spell(const Shape &shape) {
  return std::to_string(shape[0]) + "x" + std::to_string(shape[1]);
}

} // namespace glslcl::reference
