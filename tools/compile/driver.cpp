// Decides which files a request writes, compiles each program, and reports.
#include "driver.h"

#include "common/command.h"
#include "effects.h"
#include "os/os.h"
#include "os/thread.h"
#include "report.h"
#include "text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Threading.h>

#include <algorithm>
#include <atomic>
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

// In the working directory. A stage's extension stays, so that a.vert and a.frag do not collide.
std::string defaultOutput(const std::string &input, const char *extension) {
  if (input == "-")
    return input;
  std::string name = llvm::sys::path::filename(input).str();
  size_t dot = name.rfind('.');
  std::string old = dot == std::string::npos ? "" : name.substr(dot);
  std::ranges::transform(old, old.begin(), [](unsigned char c) { return std::tolower(c); });
  bool namesStage = old == ".vert" || old == ".frag" || old == ".comp" || old == ".tesc" ||
                    old == ".tese" || old == ".geom";
  return (namesStage ? name : name.substr(0, dot)) + extension;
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
  if (const std::optional<io::FileId> id = io::identityOf(path, io::kStdin))
    return std::to_string(id->first) + '\0' + std::to_string(id->second);
  return llvm::sys::fs::exists(path) ? "" : path;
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
  if (!request.isBatch())
    jobs.push_back(planJob(request, request.inputs));
  else
    for (const Input &input : request.inputs)
      jobs.push_back(planJob(request, {input}));
  checkNothingIsLost(request, jobs);
  return jobs;
}

std::string finishedOutput(const Request &request, const std::vector<Source> &sources,
                           std::string text) {
  if (request.embedSources && request.mode <= Mode::EachToIr)
    for (const Source &source : llvm::reverse(sources))
      if (!isSpirv(source.text))
        text.insert(0, asComments(source));
  if (request.embedding == Embedding::None)
    return text;
  return request.embedding == Embedding::CString ? cString(text) : wordList(text);
}

// Otherwise ext4 starts writing a file to disk when it replaces another, and that takes as long as
// a small compile. An output that a power cut spoils can be made again.
void allocate(const tools::OutputFile &file, size_t bytes) {
  if (!file.target().empty())
    os::reserveSpace(file.descriptor(), bytes);
}

void runJob(const Request &request, const Job &job, Outcome &outcome) {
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
  outcome.diagnostics = std::move(result.diagnostics);
  outcome.passes = std::move(result.passes);
  const std::string &name = sources.back().name;
  for (const std::string &remark : result.remarks)
    if (request.explain)
      outcome.diagnostics.push_back(
          {Severity::Note, name, 0, 0, remark, (name + ": remark: ").append(remark) + '\n'});

  // None replaces its target until all are written.
  std::list<tools::OutputFile> outputs;
  const auto write = [&](const std::string &path, std::string text) {
    if (path == "-" && request.isBatch())
      return outcome.forStdout.push_back(std::move(text));
    allocate(outputs.emplace_back(path), text.size());
    outputs.back().write(text);
  };
  if (result.succeeded && !job.output.empty())
    write(job.output, finishedOutput(request, sources, std::move(result.output)));
  if (result.succeeded && !request.reflection.empty())
    write(request.reflection, std::move(result.reflection));
  if (result.succeeded && !request.header.empty())
    write(request.header, std::move(result.header));
  // After a failure make still needs a first rule, to see that a header has been mended.
  if (!job.ruleFile.empty() &&
      (result.succeeded || (request.ruleToo && identity(job.ruleFile) == job.ruleFile)))
    write(job.ruleFile, makeRule(job.ruleTarget, files, result.includes, request.phonyHeaders));
  for (tools::OutputFile &output : outputs)
    output.commit();
  outcome.succeeded = result.succeeded;
}

void runJobs(const Request &request, const std::vector<Job> &jobs, Report &report) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t index = next++; index < jobs.size(); index = next++) {
      Outcome outcome;
      try {
        runJob(request, jobs[index], outcome);
      } catch (const std::bad_alloc &) {
        outcome.diagnostics.push_back(driverMessage(Severity::Error, "out of memory"));
      } catch (const std::exception &error) {
        outcome.diagnostics.push_back(driverMessage(Severity::Error, error.what()));
      }
      report.add(index, std::move(outcome));
    }
  };
  std::list<os::Thread> helpers;
  const size_t cores = jobs.size() > 1 ? llvm::hardware_concurrency().compute_thread_count() : 1;
  try {
    while (helpers.size() + 1 < std::min(cores, jobs.size()))
      helpers.emplace_back(work);
  } catch (const std::system_error &) {
    // The threads that did start do all the work.
  }
  work();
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

  Report report(request.diagnosticsAsJson);
  try {
    checkFlags(request);
    for (const std::string &warning : idleFlags(request))
      if (!request.options.suppressWarnings)
        report.say(driverMessage(Severity::Warning, warning));
    runJobs(request, planJobs(request), report);
  } catch (const std::runtime_error &error) {
    report.say(driverMessage(Severity::Error, error.what()));
  }
  return report.finish();
}

} // namespace glslcl::driver
