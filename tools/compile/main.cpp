// glslcl's command line: one table of options, in glslc's spellings.
#include "common/command.h"
#include "driver.h"
#include "words.h"

#include <algorithm>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace glslcl::driver {
namespace {

class CommandLine {
public:
  tools::Command command() {
    tools::Command command = {
        "glslcl", "compile GLSL to OpenCL C", "[options] FILE...",
        "Compiles one shader, or links a vertex and a fragment shader, into self-contained OpenCL "
        "C 1.2. The stage comes from -fshader-stage, else #pragma shader_stage, else the extension "
        "(.vert, .frag or .comp). A FILE may also be SPIR-V, and - is stdin.\n"
        "The exit status is 0 on success and 1 after any error. A failed compile leaves existing "
        "files untouched."};
    for (const auto &group : {outputOptions(), languageOptions(), codeOptions(), fixOptions(),
                              hostOptions(), ruleOptions(), idleOptions()})
      command.options.insert(command.options.end(), group.begin(), group.end());
    for (tools::Option &option : command.options)
      option.apply = [this, spellings = option.spellings, apply = option.apply](Word value) {
        request_.flags.emplace(spellings.substr(0, spellings.find(',')));
        apply(value);
      };
    command.operand = [&](Word path) {
      if (std::exchange(awaitsBindingBase_, false))
        return skipBindingBase(path);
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
    if (awaitsBindingBase_)
      throw std::runtime_error("a binding base needs a number after its stage");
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
        {"-c", "", "Compile each input on its own, to NAME.cl, on all cores.",
         selects(Mode::EachToOpenClC)},
        {"-S", "", "Write each input's IR text, to NAME.ir; main is not required.",
         selects(Mode::EachToIr)},
        {"-E", "", "Only preprocess, to stdout.", selects(Mode::Preprocess)},
        {"-fsyntax-only", "", "Only report errors; main is not required.",
         selects(Mode::SyntaxOnly)},
        {"--link", "", "With -S or -fsyntax-only, link the inputs as the stages of one program.",
         sets(request_.links)},
        {"--reflect", "FILE", "Write JSON that describes the kernels' arguments and launch.",
         keeps(request_.reflection)},
        {"--header", "FILE", "Write a C header for filling the parameter block and launching.",
         keeps(request_.header)},
        {"-mfmt=", "bin|c|num",
         "Write OpenCL C as it is or, to #include, as a C string or a list of 32-bit words.",
         [&](Word name) {
           using enum Embedding;
           request_.embedding =
               choose<Embedding>(name, "format", {{"bin", None}, {"c", CString}, {"num", Words}});
         }},
        {"-g", "", "Mark the output with #line, and start it with each source as comments.",
         [this](auto &) { request_.embedSources = request_.options.lineDirectives = true; }},
        {"--list-builtins", "", "List the built-in functions of -std and -fshader-stage.",
         sets(listBuiltins_)},
        {"--show-limits", "", "List the limits that -flimit can change.", sets(showLimits_)}};
  }

  Options languageOptions() {
    return {
        {"-x", "glsl|ir", "The language of later inputs. By default only NAME.ir is IR text.",
         [&](Word name) {
           refuseIf(name == "hlsl",
                    "glslcl reads HLSL by way of SPIR-V; make that with glslc or dxc");
           language_ =
               choose<Language>(name, "language", {{"glsl", Language::Glsl}, {"ir", Language::Ir}});
         }},
        {"-fshader-stage=", "STAGE",
         "The stage of later inputs: vertex, fragment, compute, tesscontrol, tesseval or geometry.",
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
        {"-Werror", "", "Make warnings errors.", sets(options_.warningsAsErrors)},
        {"-W", "all|[no-][error=]NAME",
         "Warn of likely mistakes, turn one warning on or off, or make it an error.",
         [&](Word flag) { options_.warnings.push_back(flag); }},
        {"-fdiagnostics-format=", "text|json", "With json, write all messages as one array.",
         [&](Word name) {
           request_.diagnosticsAsJson =
               choose<bool>(name, "format", {{"text", false}, {"json", true}});
         }}};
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
            {"--subgroups", "4|8|16|32|warp",
             "The size of a subgroup. warp is for NVIDIA's GPUs alone, with --target=gpu.",
             [&](Word name) {
               options_.subgroupSize =
                   choose<unsigned>(name, "subgroup size",
                                    {{"4", 4}, {"8", 8}, {"16", 16}, {"32", 32}, {"warp", 32}});
               options_.subgroupsAreWarps = name == "warp";
             }},
            {"--explain", "", "Say on stderr what -O widened, what it did not, and why.",
             sets(request_.explain)},
            {"-fentry-point=", "NAME",
             "Name the kernel, and choose among the entry points of SPIR-V. The default, and main, "
             "is glslcl_main.",
             [&](Word name) {
               keeps(options_.kernelName)(name == "main" ? CompileOptions().kernelName : name);
             }},
            {"--passes", "PASS[,PASS...]",
             "With -S, run only these passes. A wrong name lists them.", keeps(options_.passes)},
            {"--verify", "", "Check the IR after every pass.", sets(options_.verify)},
            {"--print-after", "PASS", "Print the IR on stderr after PASS, or after all.",
             keeps(options_.printAfter)}};
  }

  Options fixOptions() {
    FixedState &fixed = options_.fixed;
    auto byName = [](auto &promises, auto read) {
      return [&promises, read](Word word) {
        const auto [name, value] = optionallyNamed(word);
        promises[name] = read(value);
      };
    };
    return {{"--fix-format", "[NAME=]FORMAT",
             "Promise the format of an image, or of all. Each promise makes the kernel faster.",
             byName(fixed.formats, std::identity())},
            {"--fix-sampler", "[NAME=]STATE",
             "Promise a sampler's filter and wrap mode, such as linear,clamp.",
             byName(fixed.samplers, std::identity())},
            {"--fix-size", "[NAME=]WxH[xD]",
             "Promise the size of an image without mipmaps or padding, or the bytes of a block.",
             byName(fixed.sizes, sizeIn)},
            {"--fix-uniform, --param", "NAME=V[,V...]",
             "Promise the value of a uniform, or of a member of a uniform block.",
             byName(fixed.uniforms, numbersIn)},
            {"--fix-extent", "WxH[xD]", "Promise the invocations or pixels of a launch.",
             [&](Word size) { fixed.extent = sizeIn(size); }},
            {"--fix-buffers", "", "Promise that each resource starts a buffer of its own.",
             sets(fixed.ownBuffers)}};
  }

  Options hostOptions() {
    return {
        {"--abi", "default|plain|ffmpeg|xfade",
         "The kernel's arguments: a parameter block; a named one for each image, block and "
         "uniform; or those of FFmpeg's program_opencl or xfade_opencl. With any but the "
         "default, FILE may be an effect of one pass.",
         [&](Word name) {
           using enum Abi;
           options_.host.abi = choose<Abi>(
               name, "ABI",
               {{"default", Default}, {"plain", Plain}, {"ffmpeg", FFmpeg}, {"xfade", Xfade}});
         }},
        {"--image-objects", "",
         "Pass 2D pictures as image2d_t, so that the texture unit filters them.",
         sets(options_.host.imageObjects)},
        {"--fps", "RATE",
         "For an effect's clock, the frames in a second, as 25 or 30000/1001. The default is 30.",
         [&](Word rate) { request_.framesPerSecond = rateIn(rate); }}};
  }

  // Build files that were written for glslc pass these.
  Options idleOptions() {
    return {{"-fauto-bind-uniforms, -fauto-map-locations, -fnan-clamp, -fpreserve-bindings", "",
             "Accepted; glslcl always behaves so.", [](Word) {}},
            {"-finvert-y, -fhlsl-iomap, -fhlsl-functionality1, -fhlsl_functionality1", "",
             "Accepted; in glslc too they change only HLSL.", [](Word) {}},
            {"--target-spv, -fmax-id-bound", "VALUE", "Accepted; the output is not SPIR-V.",
             [](Word) {}},
            {"-fimage-binding-base, -ftexture-binding-base, -fsampler-binding-base, "
             "-fubo-binding-base, -fssbo-binding-base, -fcbuffer-binding-base, -fuav-binding-base",
             "[STAGE] N", "Accepted; a kernel's arguments do not depend on bindings.",
             [&](Word first) {
               awaitsBindingBase_ = !first.empty() && first[0] >= 'a' && first[0] <= 'z';
               if (awaitsBindingBase_)
                 stageNamed(first);
               else
                 skipBindingBase(first);
             }}};
  }

  static void skipBindingBase(Word number) { numberIn<unsigned>(number, "binding base"); }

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
  bool awaitsBindingBase_ = false;
  bool listBuiltins_ = false, showLimits_ = false;
};

} // namespace
} // namespace glslcl::driver

int glslcl::tools::compileMain(int argc, char **argv) {
  glslcl::driver::CommandLine line;
  return glslcl::tools::runCommand(line.command(), argc, argv, [&] { return line.run(); });
}
