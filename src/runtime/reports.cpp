#include "runtime/reports.h"

#include "runtime/program.h"

#include <iterator>

namespace glslcl {

using namespace runtime;
using compiler::Probes;

Reports::Reports(const Context &context, Probes probes)
    : probes_(std::move(probes)), buffer_(context.createBuffer(4 * probes_.words())) {}

std::vector<uint32_t> Reports::download(uint64_t count) const {
  std::vector<uint32_t> words(count);
  buffer_.download(std::as_writable_bytes(std::span(words)));
  return words;
}

std::vector<Diagnostic> Reports::takeFaults() const {
  std::vector<Diagnostic> faults = describeFaults(probes_, download(probes_.firstLine()));
  const uint64_t first = Probes::recordOf(0);
  buffer_.range(4 * first, 4 * (probes_.firstLine() - first)).clear();
  return faults;
}

std::string Reports::takePrints() const {
  if (probes_.lines == 0)
    return {};
  std::string text = describePrints(probes_, download(probes_.words()));
  buffer_.range(0, 4).clear();
  return text;
}

std::vector<Diagnostic> Program::takeReports() const {
  ProgramImpl &program = Access::impl(*this);
  const std::lock_guard lock(program.mutex);
  std::vector<Diagnostic> all;
  for (const Reports &reports : program.reports)
    std::ranges::move(reports.takeFaults(), std::back_inserter(all));
  return all;
}

std::string Program::takePrinted() const {
  ProgramImpl &program = Access::impl(*this);
  const std::lock_guard lock(program.mutex);
  std::string all;
  for (const Reports &reports : program.reports)
    all += reports.takePrints();
  return all;
}

} // namespace glslcl
