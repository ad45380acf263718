#include "report.h"

#include "common/command.h"

#include <nlohmann/json.hpp>

#include <cstdio>

namespace glslcl::driver {
namespace {

const char *nameOfSeverity(Severity severity) {
  return std::array{"note", "warning", "error"}[static_cast<size_t>(severity)];
}

void printToStderr(const std::string &text) { std::fwrite(text.data(), 1, text.size(), stderr); }

std::string counted(unsigned count, const char *noun) {
  return count ? std::to_string(count) + ' ' + noun + (count > 1 ? "s" : "") : "";
}

std::string asJson(const std::vector<Diagnostic> &diagnostics) {
  using Json = nlohmann::ordered_json;
  Json list = Json::array();
  for (const Diagnostic &said : diagnostics)
    list.push_back({{"severity", nameOfSeverity(said.severity)},
                    {"file", said.file},
                    {"line", said.line},
                    {"column", said.column},
                    {"message", said.message}});
  return list.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace

Diagnostic driverMessage(Severity severity, const std::string &message) {
  const std::string text = message.substr(0, message.find_last_not_of('\n') + 1);
  return {.severity = severity,
          .message = text,
          .rendered = std::string("glslcl: ") + nameOfSeverity(severity) + ": " + text + '\n'};
}

void Report::add(size_t job, Outcome outcome) {
  const std::lock_guard lock(mutex_);
  early_.emplace(job, std::move(outcome));
  while (const auto ready = early_.extract(next_)) {
    ++next_;
    print(ready.mapped());
  }
}

void Report::say(const Diagnostic &diagnostic) {
  failed_ |= diagnostic.severity == Severity::Error;
  if (asJson_)
    return kept_.push_back(diagnostic);
  printToStderr(diagnostic.rendered);
  warnings_ += diagnostic.severity == Severity::Warning && !diagnostic.file.empty();
  errors_ += diagnostic.severity == Severity::Error && !diagnostic.file.empty();
}

void Report::print(const Outcome &outcome) {
  failed_ |= !outcome.succeeded;
  printToStderr(outcome.passes);
  for (const Diagnostic &diagnostic : outcome.diagnostics)
    say(diagnostic);
  try {
    for (const std::string &text : outcome.forStdout)
      tools::writeOutput("-", text);
  } catch (const std::runtime_error &error) {
    say(driverMessage(Severity::Error, error.what()));
  }
}

int Report::finish() const {
  if (asJson_)
    printToStderr(asJson(kept_));
  else if (warnings_ || errors_)
    printToStderr(counted(warnings_, "warning") + (warnings_ && errors_ ? " and " : "") +
                  counted(errors_, "error") + " generated.\n");
  return failed_ ? 1 : 0;
}

} // namespace glslcl::driver
