// Every loader either gives a valid graph or throws an Error. The input's first line is the file's
// extension. A form feed starts another file, which serves for every name that the first refers to.
#include <glslcl/effect.hpp>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  using namespace glslcl::effect;
  const std::string input(data, data + size);
  const size_t start = std::min(input.find('\n'), size),
               split = std::min(input.find('\f', start), size);
  const std::string path = "a." + input.substr(0, start);
  const auto read = [&](const std::string &asked) {
    return asked == path ? input.substr(start, split - start) : input.substr(split);
  };
  const auto decode = [](std::string_view) { return Pixels{{}, std::vector<std::byte>(4)}; };
  const auto locate = [](const std::string &) { return std::nullopt; }; // nothing is on the disk
  std::optional<Graph> graph;
  try {
    graph = load({path}, {.files = {read, decode, locate}, .mediaFolder = size % 2 ? "media" : ""});
  } catch (const glslcl::Error &) {
    return 0;
  }
  upright(*graph); // which throws if the graph is not valid
  return 0;
}
