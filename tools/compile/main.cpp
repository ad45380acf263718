// glslcl's command line: one table of options, in glslc's spellings.
#include "common/command.h"
#include "common/output.h"
#include "driver.h"

#include <algorithm>
#include <charconv>
#include <sstream>
#include <stdexcept>

namespace glslcl::driver {
namespace {

using Word = const std::string &;

template <typename T>
T choose(Word word, const char *what, std::initializer_list<std::pair<const char *, T>> choices) {
  std::string names;
  for (const auto &[name, value] : choices) {
    if (word == name)
      return value;
    names += (names.empty() ? "" : ", ") + std::string(name);
  }
  throw std::runtime_error("'" + word + "' is not a valid " + what + "; choose from " + names);
}

template <typename Number>
Number numberIn(Word word, const char *what) {
  Number value = 0;
  auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || *end)
    throw std::runtime_error("'" + word + "' is not a valid " + what);
  return value;
}

std::pair<std::string, std::string> splitAtEquals(Word word) {
  size_t equals = word.find('=');
  return {word.substr(0, equals), equals == std::string::npos ? "" : word.substr(equals + 1)};
}

Stage stageNamed(Word name) {
  for (const char *other : {"geometry", "geom", "tesscontrol", "tesc", "tesseval", "tese"})
    if (name == other)
      throw std::runtime_error("the stage '" + name +
                               "' is not supported: there are no geometry or tessellation shaders");
  using enum Stage;
  return choose<Stage>(name, "stage",
                       {{"vertex", Vertex},
                        {"fragment", Fragment},
                        {"compute", Compute},
                        {"vert", Vertex},
                        {"frag", Fragment},
                        {"comp", Compute}});
}

Environment environmentNamed(Word name) {
  using enum Environment;
  return choose<Environment>(name, "target environment",
                             {{"opengl", OpenGl},
                              {"opengl4.5", OpenGl},
                              {"vulkan", Vulkan},
                              {"vulkan1.0", Vulkan},
                              {"vulkan1.1", Vulkan},
                              {"vulkan1.2", Vulkan},
                              {"vulkan1.3", Vulkan},
                              {"vulkan1.4", Vulkan}});
}

class CommandLine {
public:
  tools::Command command() {
    tools::Command command = {
        "glslcl", "compile GLSL to OpenCL C", "[options] FILE...",
        "Compiles one shader, or links a vertex and a fragment shader, into self-contained OpenCL "
        "C 1.2. The stage comes from -fshader-stage, else #pragma shader_stage, else the extension "
        "(.vert, .frag or .comp). The FILE - is stdin.\n"
        "The exit status is 0 on success and 1 after any error. A failed compile leaves existing "
        "files untouched."};
    for (const auto &group : {outputOptions(), languageOptions(), codeOptions(), ruleOptions()})
      command.options.insert(command.options.end(), group.begin(), group.end());
    command.operand = [&](Word path) {
      Language byName =
          path.ends_with(".ir") || path.ends_with(".IR") ? Language::Ir : Language::Glsl;
      request_.inputs.push_back({path, stage_, language_.value_or(byName)});
    };
    command.examples = {{"A tuned kernel, and what a host needs to launch it:",
                         "glslcl -O --target=gpu blur.comp -o blur.cl --reflect blur.json"},
                        {"A vertex and a fragment shader, as one program:",
                         "glslcl cube.vert cube.frag -o cube.cl"},
                        {"Check shaders without writing anything:", "glslcl -fsyntax-only *.frag"}};
    return command;
  }

  int run() {
    if (showLimits_) {
      for (const auto &[name, value] : limits())
        tools::writeOutput("-", name + ' ' + std::to_string(value) + '\n');
      return 0;
    }
    if (!listBuiltins_)
      return driver::run(request_);
    CompileResult result = listBuiltins(stage_, options_);
    if (!result.succeeded)
      throw std::runtime_error(result.diagnostics.front().message);
    tools::writeOutput(request_.output.empty() ? "-" : request_.output, result.output);
    return 0;
  }

private:
  using Options = std::vector<tools::Option>;

  static auto sets(bool &flag, bool value = true) {
    return [&flag, value](Word) { flag = value; };
  }
  static auto keeps(std::string &text) {
    return [&text](Word value) {
      if (value.empty())
        throw std::runtime_error("an option's value is empty");
      text = value;
    };
  }
  auto selects(Mode mode) {
    return [this, mode](Word) { request_.mode = std::max(request_.mode, mode); };
  }

  Options outputOptions() {
    return {
        {"-o", "FILE", "Write to FILE; - is stdout. The default is a.cl.", keeps(request_.output)},
        {"-c", "", "Compile each input on its own, to NAME.cl.", selects(Mode::EachToOpenClC)},
        {"-S", "", "Write each input's IR text, to NAME.ir.", selects(Mode::EachToIr)},
        {"-E", "", "Only preprocess, to stdout.", selects(Mode::Preprocess)},
        {"-fsyntax-only", "", "Only report errors; main is not required.",
         selects(Mode::SyntaxOnly)},
        {"--reflect", "FILE", "Write JSON that describes the kernels' arguments and launch.",
         keeps(request_.reflection)},
        {"-mfmt=", "bin|c", "Write OpenCL C as it is, or as a C string to #include.",
         [&](Word name) {
           request_.asCString = choose<bool>(name, "format", {{"bin", false}, {"c", true}});
         }},
        {"-g", "", "Start the output with each source's name and text, as comments.",
         sets(request_.embedSources)},
        {"--list-builtins", "", "List the built-in functions of -std and -fshader-stage.",
         sets(listBuiltins_)},
        {"--show-limits", "", "List the limits that -flimit can change.", sets(showLimits_)}};
  }

  Options languageOptions() {
    return {
        {"-x", "glsl|ir", "The language of later inputs. By default only NAME.ir is IR text.",
         [&](Word name) {
           language_ =
               choose<Language>(name, "language", {{"glsl", Language::Glsl}, {"ir", Language::Ir}});
         }},
        {"-fshader-stage=", "STAGE", "The stage of later inputs: vertex, fragment or compute.",
         [&](Word name) { stage_ = stageNamed(name); }},
        {"-std=", "VERSION", "Override #version, with 420, 330core, 310es or the like.",
         keeps(options_.version)},
        {"--target-env", "opengl|vulkan", "The dialect of GLSL. The default is opengl.",
         [&](Word name) { options_.environment = environmentNamed(name); }},
        {"-D", "NAME[=VALUE]", "Define a macro; without a value it is empty.",
         [&](Word definition) { options_.macros.push_back(splitAtEquals(definition)); }},
        {"-U", "NAME", "Drop an earlier -D.",
         [&](Word name) {
           std::erase_if(options_.macros, [&](const auto &macro) { return macro.first == name; });
         }},
        {"-I", "DIR", "Search DIR for headers.",
         [&](Word directory) { request_.includeDirectories.push_back(directory); }},
        {"--constant", "ID=VALUE", "Set the specialisation constant with this constant_id.",
         [&](Word setting) { specialize(setting); }},
        {"-flimit=", "'NAME N...'", "Change limits.", [&](Word pairs) { setLimits(pairs); }},
        {"-flimit-file", "FILE", "Read such pairs from FILE.",
         [&](Word path) { setLimits(tools::readText(path, 1 << 20)); }},
        {"-w", "", "Hide warnings.", sets(options_.suppressWarnings)},
        {"-Werror", "", "Make warnings errors.", sets(options_.warningsAsErrors)}};
  }

  Options codeOptions() {
    return {{"-O0", "", "Readable code, one invocation a work-item. The default.",
             sets(options_.optimize, false)},
            {"-O, -Os", "", "Optimise.", sets(options_.optimize)},
            {"--target", "portable|gpu|cpu", "What -O tunes for. The default is portable.",
             [&](Word name) {
               using enum Target;
               options_.target = choose<Target>(
                   name, "target", {{"portable", Portable}, {"gpu", Gpu}, {"cpu", Cpu}});
             }},
            {"--explain", "", "Say on stderr what -O widened, what it did not, and why.",
             sets(request_.explain)},
            {"-fentry-point=", "NAME", "Name the kernel. The default is glslcl_main.",
             keeps(options_.kernelName)},
            {"--verify", "", "Check the IR after every pass.", sets(options_.verify)},
            {"--print-after", "PASS", "Print the IR on stderr after PASS, or after all.",
             keeps(options_.printAfter)},
            {"-Wall, -fauto-bind-uniforms, -fauto-map-locations, -fnan-clamp, -fpreserve-bindings",
             "", "Accepted; glslcl always behaves so.", [](Word) {}}};
  }

  Options ruleOptions() {
    return {{"-M, -MM", "", "Print a make rule instead of compiling.", sets(request_.ruleOnly)},
            {"-MD, -MMD", "", "Compile, and write the rule to the output's name plus .d.",
             sets(request_.ruleToo)},
            {"-MF", "FILE", "Write the rule to FILE.", keeps(request_.ruleFile)},
            {"-MT", "TARGET", "Name the rule's target.", keeps(request_.ruleTarget)},
            {"-MP", "", "Add an empty rule for each header.", sets(request_.phonyHeaders)}};
  }

  void specialize(Word setting) {
    auto [id, value] = splitAtEquals(setting);
    bool isBool = value == "true" || value == "false";
    options_.specialization[numberIn<unsigned>(id, "constant_id")] =
        isBool ? value == "true" : numberIn<double>(value, "value for a constant");
  }

  void setLimits(Word pairs) {
    std::istringstream words(pairs);
    for (std::string name, value; words >> name; value.clear()) {
      words >> value;
      options_.limits[name] = numberIn<int>(value, ("value for " + name).c_str());
    }
  }

  Request request_;
  CompileOptions &options_ = request_.options;
  Stage stage_ = Stage::Infer;
  std::optional<Language> language_;
  bool listBuiltins_ = false, showLimits_ = false;
};

} // namespace
} // namespace glslcl::driver

int main(int argc, char **argv) {
  glslcl::driver::CommandLine line;
  return glslcl::tools::runCommand(line.command(), argc, argv, [&] { return line.run(); });
}
