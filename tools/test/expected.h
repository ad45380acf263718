// Decides which expected files a run rewrites, and where it leaves the results that differ.
#pragma once

#include <filesystem>
#include <set>

namespace glslcl::shader_test {

class ExpectedFiles {
public:
  bool updates = false;
  std::string resultsFolder; // if empty, a result lies beside its expected file

  // Protects an input, or a file that a probe has agreed with, from later updates.
  void keep(const std::string &path) { kept_.insert(std::filesystem::weakly_canonical(path)); }
  // True at most once for each file. It makes the file's folder.
  bool takeUpdate(const std::string &path);
  // What to add to a message about a file that was not rewritten.
  std::string advice() const;
  // A start for the names of a failed probe's files, which no other probe of this run has.
  std::string stemForResults(const std::string &expected);

private:
  std::set<std::filesystem::path> kept_, stems_;
};

} // namespace glslcl::shader_test
