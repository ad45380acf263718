#include "junit.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace glslcl::shader_test {
namespace {

// XML has no way to write a control character, or bytes that are not UTF-8.
std::string asXml(llvm::StringRef text) {
  using Json = nlohmann::json;
  std::string valid = Json::parse(
                  Json(text.str()).dump(-1, ' ', false, Json::error_handler_t::replace)),
              escaped;
  std::erase_if(valid, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; });
  llvm::raw_string_ostream out(escaped);
  llvm::printHTMLEscaped(valid, out);
  return out.str();
}

} // namespace

size_t countOf(const std::vector<Verdict> &verdicts, Verdict::Kind kind) {
  return std::ranges::count(verdicts, kind, &Verdict::kind);
}

std::string junitReport(const std::vector<Verdict> &verdicts) {
  std::string xml;
  llvm::raw_string_ostream out(xml);
  out << R"(<?xml version="1.0" encoding="UTF-8"?>)"
      << "\n<testsuites>\n"
      << R"(  <testsuite name="glslcl-test" errors="0" tests=")" << verdicts.size()
      << "\" failures=\"" << countOf(verdicts, Verdict::Failed) << "\" skipped=\""
      << countOf(verdicts, Verdict::Skipped) << "\">\n";
  for (const auto &[path, kind, reason, seconds] : verdicts) {
    out << R"(    <testcase classname="glslcl-test" name=")" << asXml(path) << "\" file=\""
        << asXml(path) << "\" time=\"" << llvm::format("%.3f", seconds) << "\">";
    const char *tag = kind == Verdict::Failed ? "failure" : "skipped";
    if (kind != Verdict::Passed)
      out << '<' << tag << " message=\"" << asXml(llvm::StringRef(reason).split('\n').first)
          << "\">" << asXml(reason) << "</" << tag << '>';
    out << "</testcase>\n";
  }
  out << "  </testsuite>\n</testsuites>\n";
  return out.str();
}

} // namespace glslcl::shader_test
