#include "expected.h"

#include <cstdio>

namespace glslcl::shader_test {

namespace fs = std::filesystem;

bool ExpectedFiles::takeUpdate(const std::string &path) {
  if (!updates || !kept_.insert(fs::weakly_canonical(path)).second)
    return false;
  fs::create_directories(fs::absolute(path).parent_path());
  std::printf("UPDATE %s\n", path.c_str());
  return true;
}

std::string ExpectedFiles::advice() const {
  return updates ? "; --update leaves a file alone if this run has already used it"
                 : "; if it is right, --update accepts it";
}

std::string ExpectedFiles::stemForResults(const std::string &expected) {
  const fs::path folder =
      resultsFolder.empty() ? fs::path(expected).parent_path() : fs::path(resultsFolder);
  if (!folder.empty())
    fs::create_directories(folder);
  const std::string first = (folder / fs::path(expected).stem()).generic_string();
  std::string stem = first;
  for (unsigned count = 2; !stems_.insert(stem).second; ++count)
    stem = first + '-' + std::to_string(count);
  return stem;
}

} // namespace glslcl::shader_test
