// glslcl-bench: checks and times lists of workloads on glslcl beside OpenGL.
#include "common/command.h"
#include "opengl.h"
#include "startup.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <future>

namespace glslcl::bench {
namespace {

using reference::OpenClExecution;

struct Settings {
  std::string device, dumpFolder;
  Shape size = kListedSize;
  std::vector<std::string> lists, filters;
  std::vector<Shape> lanes = {{}}, groups = {{}};
  ProgramOptions options;
  bool checkOnly = false, startup = false;
};

// One workload under one tuning.
struct Row {
  std::string name, tuning, failure;
  double openGl = 0, ours = 0, traffic = 0;
  bool isFilter = false;

  double ratio() const { return failure.empty() ? openGl / ours : 0; }
};

struct Candidate {
  Row row;
  OpenClExecution execution;
};

class FilterBench {
public:
  explicit FilterBench(const Settings &settings)
      : settings_(settings), context_(settings.device), openGl_(context_.device()),
        inputs_(settings.size) {
    if (!settings.checkOnly)
      bandwidth_ = copyBandwidth(context_, size_t(4) * settings.size[0] * settings.size[1]);
  }

  // The row of the best tuning, or of a failed one.
  Row measure(const Workload &workload) {
    const reference::Task task = inputs_.taskOf(workload);
    const std::unique_ptr<reference::Execution> peer = openGl_.prepare(task);
    peer->launch();
    std::optional<Expectation> expectation;
    std::vector<Row> rows;
    for (auto &[row, execution] : buildCandidates(task)) {
      if (row.failure.empty()) {
        if (!expectation)
          expectation.emplace(task, execution.program(), *peer);
        execution.upload();
        execution.launch();
        row.failure = expectation->mismatch(execution);
        row.traffic = trafficOf(task, execution.program());
        dump(row, execution.program());
      }
      if (row.failure.empty() && !settings_.checkOnly)
        time(row, *peer, execution);
      print(row);
      rows.push_back(row);
    }
    failed_ |= std::ranges::any_of(rows, [](const Row &row) { return !row.failure.empty(); });
    return std::ranges::max(rows, {}, &Row::ratio);
  }

  void printHeading() const {
    const DeviceInfo &device = context_.device();
    std::printf("OpenCL: %s, %s\nOpenGL: %s\n%s, %s", device.name.c_str(), device.driver.c_str(),
                openGl_.name().c_str(), reference::spell(settings_.size).c_str(),
                settings_.options.optimize ? "-O" : "-O0");
    if (!settings_.checkOnly)
      std::printf("; a copy of one rgba8 image takes %.4f ms, %.1f GB/s\n%-25s %10s %10s %8s %8s",
                  8.0 * settings_.size[0] * settings_.size[1] / bandwidth_, bandwidth_ / 1e6,
                  "workload", "OpenGL ms", "glslcl ms", "ratio", "of copy");
    std::printf("\n");
  }

  void printTable(const std::vector<Row> &rows) const {
    double logarithms = 0, filters = 0;
    for (const Row &row : rows) {
      print(row);
      logarithms += row.isFilter ? std::log(row.ratio()) : 0;
      filters += row.isFilter;
    }
    const Row slowest = std::ranges::min(rows, {}, &Row::ratio);
    if (filters != 0)
      std::printf("filter geomean %.2fx over %.0f; ", std::exp(logarithms / filters), filters);
    std::printf("slowest ratio %.2fx (%s)\n", slowest.ratio(), slowest.name.c_str());
  }

  bool failed() const { return failed_; }

private:
  // The tunings are built side by side, since a sweep would spend most of its time on that.
  std::vector<Candidate> buildCandidates(const reference::Task &task) const {
    const OpenClExecution objects(context_, task);
    const auto build = [&](Shape lanes, Shape group) {
      Candidate candidate{{.name = task.shader.name, .isFilter = isFilter(task)}, objects};
      if (lanes != Shape{} || group != Shape{})
        candidate.row.tuning = reference::spell(lanes) + "-" + reference::spell(group);
      ProgramOptions options = settings_.options;
      options.lanes = lanes;
      options.group = group;
      try {
        candidate.execution.compile(options);
        candidate.execution.launch();
        candidate.execution.finish();
      } catch (const Error &error) {
        candidate.row.failure = std::string(error.what()).substr(0, 600);
      }
      return candidate;
    };
    std::vector<std::future<Candidate>> builds;
    for (const Shape lanes : settings_.lanes)
      for (const Shape group : settings_.groups)
        builds.push_back(std::async(std::launch::async, build, lanes, group));
    std::vector<Candidate> candidates;
    candidates.reserve(builds.size());
    for (std::future<Candidate> &pending : builds)
      candidates.push_back(pending.get());
    return candidates;
  }

  static void time(Row &row, reference::Execution &peer, OpenClExecution &ours) {
    do // as in a long run
      ours.launch();
    while (!ours.program().settle());
    const auto contender = [](reference::Execution &execution) {
      return Contender{[&] { execution.launch(); }, [&] { execution.finish(); }};
    };
    const std::vector<double> times = race({contender(peer), contender(ours)});
    row.openGl = times[0];
    row.ours = times[1];
  }

  void dump(const Row &row, const Program &program) const {
    if (settings_.dumpFolder.empty())
      return;
    const std::string path = settings_.dumpFolder + "/" + row.name + row.tuning + ".cl";
    std::ofstream file(path);
    for (const KernelInfo &kernel : program.lastKernels()) {
      for (const std::string &remark : kernel.remarks)
        file << "// " << remark << '\n';
      file << kernel.source;
    }
    if (!file.flush())
      throw std::runtime_error("cannot write " + path);
  }

  void print(const Row &row) const {
    std::printf("%-25s ", row.name.c_str());
    if (!row.failure.empty())
      std::printf("FAILED: %s", row.failure.c_str());
    else if (settings_.checkOnly)
      std::printf("matches OpenGL");
    else
      std::printf("%10.4f %10.4f %7.2fx %7.0f%%", row.openGl, row.ours, row.ratio(),
                  100 * row.traffic / row.ours / bandwidth_);
    std::printf(" %s\n", row.tuning.c_str());
  }

  const Settings &settings_;
  Context context_;
  reference::OpenGl openGl_;
  Inputs inputs_;
  double bandwidth_ = 0;
  bool failed_ = false;
};

bool runLists(const Settings &settings) {
  std::vector<std::string> lists = settings.lists;
  if (lists.empty())
    lists = {"bench/workloads/workloads.txt"};
  std::vector<std::vector<Workload>> selected;
  std::vector<Workload> all;
  for (const std::string &list : lists) {
    selected.push_back(readWorkloads(list, settings.size, settings.filters));
    all.insert(all.end(), selected.back().begin(), selected.back().end());
  }
  if (all.empty())
    throw std::runtime_error("no workload is selected");
  if (settings.startup)
    return reportStartup(all, settings.size, settings.device, settings.options);

  FilterBench bench(settings);
  bench.printHeading();
  std::vector<std::vector<Row>> tables;
  std::erase_if(selected, [](const std::vector<Workload> &list) { return list.empty(); });
  for (const std::vector<Workload> &list : selected) {
    tables.emplace_back();
    for (const Workload &workload : list)
      tables.back().push_back(bench.measure(workload));
  }
  if (!settings.checkOnly) {
    std::printf("\n");
    bench.printHeading();
    for (const std::vector<Row> &table : tables)
      bench.printTable(table);
  }
  return !bench.failed();
}

} // namespace
} // namespace glslcl::bench

int main(int argc, char **argv) {
  using namespace glslcl::bench;
  using namespace glslcl::reference;
  using Text = const std::string &;
  Settings s;
  const std::vector<glslcl::tools::Option> options = {
      {"--device", "gpu|cpu|INDEX", "the OpenCL device; OpenGL's is chosen to match",
       [&](Text text) { s.device = text; }},
      {"--size", "WxH", "of the images (default 7680x4320)",
       [&](Text text) { s.size = parseShapes(text).at(0); }},
      {"--only", "PART,...", "the workloads with one of these in their name",
       [&](Text text) { s.filters = splitAt(text, ','); }},
      {"-O0", "", "do not optimise", [&](Text) { s.options.optimize = false; }},
      {"--target", "portable|gpu|cpu", "tune for this instead of the device",
       [&](Text text) { s.options.target = parseTarget(text); }},
      {"--check", "", "compare the outputs and time nothing", [&](Text) { s.checkOnly = true; }},
      {"--lanes", "WxH,...", "try these blocks of lanes; 0x0 is the compiler's choice",
       [&](Text text) { s.lanes = parseShapes(text); }},
      {"--groups", "WxH,...", "with each of these work-group sizes; the table shows the best",
       [&](Text text) { s.groups = parseShapes(text); }},
      {"--dump", "FOLDER", "write each kernel's OpenCL C there",
       [&](Text text) { s.dumpFolder = text; }},
      {"--startup", "", "time from source to first pixel instead",
       [&](Text) { s.startup = true; }}};
  const glslcl::tools::Command command = {
      "glslcl-bench",
      "time filters on glslcl beside OpenGL",
      "[options] [LIST...]",
      "The default list is bench/workloads/workloads.txt; bench/variants/variants.txt is another. "
      "Outputs are checked first.",
      options,
      [&](Text word) { s.lists.push_back(word); }};
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  return runCommand(command, argc, argv, [&] { return runLists(s) ? 0 : 1; });
}
