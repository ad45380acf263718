// Decides which files a request writes, compiles each program, and reports.
#include "driver.h"

#include "common/command.h"
#include "common/output.h"
#include "effects.h"
#include "text.h"

#include <sys/stat.h>

#include <algorithm>
#include <cstdio>
#include <list>
#include <set>
#include <stdexcept>

namespace glslcl::driver {
namespace {

// Past the front end's own limit, which then reports the file.
constexpr size_t kMostSourceBytes = 128 << 20;

// One program, and where each result goes. An empty path means that it is not wanted.
struct Job {
  std::vector<Input> inputs;
  std::string output, ruleFile, ruleTarget;
};

void refuseIf(bool wrong, const std::string &why) {
  if (wrong)
    throw std::runtime_error(why);
}

// In the working directory. A stage's extension stays, so that a.vert and a.frag do not collide.
std::string defaultOutput(const std::string &input, const char *extension) {
  if (input == "-")
    return input;
  std::string name = input.substr(input.rfind('/') + 1);
  size_t dot = name.rfind('.');
  std::string old = dot == std::string::npos ? "" : name.substr(dot);
  std::ranges::transform(old, old.begin(), [](unsigned char c) { return std::tolower(c); });
  bool namesStage = old == ".vert" || old == ".frag" || old == ".comp" || old == ".tesc" ||
                    old == ".tese" || old == ".geom";
  return (namesStage ? name : name.substr(0, dot)) + extension;
}

void checkFlags(const Request &request) {
  bool writesRule = request.ruleOnly || request.ruleToo;
  bool severalPrograms = request.mode != Mode::Link && !request.links && request.inputs.size() > 1;
  refuseIf(request.inputs.empty(), "no input files");
  refuseIf(std::ranges::count(request.inputs, "-", &Input::path) > 1,
           "stdin can be read only once");
  refuseIf(request.mode == Mode::Link && request.inputs.size() > 2,
           "only a vertex and a fragment shader can be linked into OpenCL C; -c compiles each file "
           "on its own, and --link -fsyntax-only checks more stages together");
  refuseIf(request.links && request.mode == Mode::EachToOpenClC,
           "--link and -c cannot be used together");
  refuseIf(request.ruleOnly && request.ruleToo, "-M and -MD cannot be used together");
  refuseIf(!writesRule && !(request.ruleFile.empty() && request.ruleTarget.empty()),
           "-MF and -MT need -M or -MD");
  refuseIf(request.mode > Mode::EachToOpenClC && !request.reflection.empty(),
           "--reflect describes OpenCL C, which -S, -E, -M and -fsyntax-only do not make");
  refuseIf(request.mode > Mode::EachToOpenClC && !request.header.empty(),
           "--header describes OpenCL C, which -S, -E, -M and -fsyntax-only do not make");
  refuseIf(request.options.host.abi != Abi::Default &&
               !(request.reflection.empty() && request.header.empty()),
           "--reflect and --header describe the default ABI; with --abi, the kernel's own "
           "arguments say it all");
  refuseIf(request.mode > Mode::EachToOpenClC && request.embedding != Embedding::None,
           "-mfmt applies only to OpenCL C");
  for (auto [flag, value] : {std::pair{"-o", &request.output},
                             {"--reflect", &request.reflection},
                             {"--header", &request.header},
                             {"-MF", &request.ruleFile},
                             {"-MT", &request.ruleTarget}})
    refuseIf(severalPrograms && !value->empty(),
             std::string(flag) + " cannot be used with several inputs that are not linked");
}

std::string orElse(const std::string &given, const std::string &fallback) {
  return given.empty() ? fallback : given;
}

Job planJob(const Request &request, std::vector<Input> inputs) {
  Mode mode = request.mode;
  std::string product = mode == Mode::Link
                            ? "a.cl"
                            : defaultOutput(inputs[0].path, mode == Mode::EachToIr ? ".ir" : ".cl");
  Job job{std::move(inputs)};
  if (request.ruleOnly)
    job.ruleFile = orElse(request.ruleFile, orElse(request.output, "-"));
  else if (mode != Mode::SyntaxOnly)
    job.output = orElse(request.output, mode == Mode::Preprocess ? "-" : product);
  if (!job.output.empty() && job.output != "-")
    product = job.output;
  if (request.ruleToo) {
    refuseIf(product == "-" && request.ruleFile.empty(), "-MD on stdin needs -o or -MF");
    job.ruleFile = orElse(request.ruleFile, product + ".d");
  }
  job.ruleTarget = orElse(request.ruleTarget, product);
  return job;
}

// Regular files that exist go by their inode, others by name.
std::string identity(const std::string &path) {
  struct stat file = {};
  if (stat(path.c_str(), &file) != 0)
    return path;
  return S_ISREG(file.st_mode) ? std::to_string(file.st_dev) + '\0' + std::to_string(file.st_ino)
                               : "";
}

void checkNothingIsLost(const Request &request, const std::vector<Job> &jobs) {
  std::set<std::string> read, written;
  for (const Input &input : request.inputs)
    read.insert(identity(input.path));
  for (const Job &job : jobs)
    for (const std::string &path : {job.output, job.ruleFile, request.reflection, request.header}) {
      std::string file = path.empty() || path == "-" ? "" : identity(path);
      if (file.empty())
        continue;
      refuseIf(read.contains(file), "the output '" + path + "' would overwrite an input");
      refuseIf(!written.insert(file).second, "two outputs would be written to '" + path + "'");
    }
}

std::vector<Job> planJobs(const Request &request) {
  std::vector<Job> jobs;
  if (request.mode == Mode::Link || request.links)
    jobs.push_back(planJob(request, request.inputs));
  else
    for (const Input &input : request.inputs)
      jobs.push_back(planJob(request, {input}));
  checkNothingIsLost(request, jobs);
  return jobs;
}

void printToStderr(const std::string &text) { std::fwrite(text.data(), 1, text.size(), stderr); }

class Tally {
public:
  void add(const CompileResult &result) {
    for (const Diagnostic &said : result.diagnostics) {
      warnings_ += said.severity == Severity::Warning;
      errors_ += said.severity == Severity::Error && !said.file.empty();
    }
  }

  void print() const {
    if (warnings_ || errors_)
      printToStderr(counted(warnings_, "warning") + (warnings_ && errors_ ? " and " : "") +
                    counted(errors_, "error") + " generated.\n");
  }

private:
  static std::string counted(unsigned count, const char *noun) {
    return count ? std::to_string(count) + ' ' + noun + (count > 1 ? "s" : "") : "";
  }

  unsigned warnings_ = 0, errors_ = 0;
};

std::string finishedOutput(const Request &request, const std::vector<Source> &sources,
                           const CompileResult &result) {
  std::string text;
  if (request.embedSources && request.mode <= Mode::EachToIr)
    for (const Source &source : sources)
      text += asComments(source);
  text += result.output;
  if (request.embedding == Embedding::None)
    return text;
  return request.embedding == Embedding::CString ? cString(text) : wordList(text);
}

bool runJob(const Request &request, const Job &job, Tally &tally) {
  std::vector<Source> sources;
  std::vector<std::string> files;
  for (const Input &input : job.inputs) {
    sources.push_back({input.path == "-" ? "<stdin>" : input.path,
                       tools::readInput(input.path, kMostSourceBytes), input.stage,
                       input.language});
    if (input.path != "-")
      files.push_back(input.path);
  }
  CompileResult result = isEffect(sources, request.options)
                             ? compileEffect(sources, request.options, request.framesPerSecond)
                             : compile(sources, request.options);
  printToStderr(result.messages());
  tally.add(result);
  printToStderr(result.passes);
  if (request.explain)
    for (const std::string &remark : result.remarks)
      printToStderr(sources.back().name + ": remark: " + remark + '\n');

  // None replaces its target until all are written.
  std::list<tools::OutputFile> outputs;
  if (result.succeeded && !job.output.empty())
    outputs.emplace_back(job.output).write(finishedOutput(request, sources, result));
  if (result.succeeded && !request.reflection.empty())
    outputs.emplace_back(request.reflection).write(result.reflection);
  if (result.succeeded && !request.header.empty())
    outputs.emplace_back(request.header).write(result.header);
  // After a failure make still needs a first rule, to see that a header has been mended.
  if (!job.ruleFile.empty() &&
      (result.succeeded || (request.ruleToo && identity(job.ruleFile) == job.ruleFile)))
    outputs.emplace_back(job.ruleFile)
        .write(makeRule(job.ruleTarget, files, result.includes, request.phonyHeaders));
  for (tools::OutputFile &output : outputs)
    output.commit();
  return result.succeeded;
}

} // namespace

int run(Request request) {
  constexpr Output kOutputOfMode[] = {Output::OpenClC, Output::OpenClC, Output::Ir,
                                      Output::Diagnostics, Output::Preprocessed};
  if (request.ruleOnly) {
    request.mode = Mode::Preprocess;
    request.options.suppressWarnings = true;
  }
  request.options.output = kOutputOfMode[static_cast<unsigned>(request.mode)];
  request.options.reflect = !request.reflection.empty();
  request.options.header = !request.header.empty();
  request.options.includer = fileIncluder(request.includeDirectories);
  checkFlags(request);

  Tally tally;
  bool succeeded = true;
  for (const Job &job : planJobs(request)) {
    try {
      succeeded &= runJob(request, job, tally);
    } catch (const std::runtime_error &error) {
      tools::printError("glslcl", error.what());
      succeeded = false;
    }
  }
  tally.print();
  return succeeded ? 0 : 1;
}

} // namespace glslcl::driver
