// glslcl-run's table of options, which fills in a Job.
#include "run/job.h"

#include "common/debug_options.h"
#include "run/text.h"
#include "run/values.h"

#include <algorithm>

namespace glslcl::run {
namespace {

using tools::Option;
using Text = const std::string &;

constexpr std::string_view kDescription =
    "Runs an effect on an OpenCL device: plain GLSL, an mpv user shader, a libretro preset or "
    "shader, ISF, a Shadertoy or a gl-transition. -i gives its inputs and -o takes its result. "
    "--then starts another effect, which gets the result of the one before. The options from "
    "--param to -fshader-stage belong to the effect that they stand in, and the rest to the whole "
    "run.\n"
    "For full control, --image, --buffer and --save bind each variable of a shader by its name, in "
    "place of -i and -o. Each part between --then options is then one pass.\n"
    "EXTENTS are those of the type's coordinate, then the sample count: 256, 640x480, 64x64x6 for "
    "a cube. FORMAT is a GLSL format qualifier, by default the declared one. Row 0 of a file is "
    "y = 0. The file - is a stream of raw frames, with planes in the order of the options.";

constexpr tools::Example kExamples[] = {
    {"Upscale a video with an mpv shader, and keep its sound:",
     "glslcl-run Anime4K_Upscale_CNN_x2_M.glsl --scale 2 -i in.mp4 -o out.mp4"},
    {"Show a screenshot on a CRT:",
     "glslcl-run crt-geom.slangp --scale 3 --param CURVATURE=0 -i shot.png -o out.png"},
    {"Sharpen a folder of photographs:",
     "glslcl-run sharpen.comp -i 'photos/*.jpg' -o 'sharp/{name}.jpg'"},
    {"Put a logo on a photograph:",
     "glslcl-run composite.comp -i photo.jpg -i logo.png --param origin=20,10 -o out.jpg"},
    {"Grade a video with a colour table, and choose its codec:",
     "glslcl-run lut.comp -i in.mov -i look.cube \\\n  --codec libx265 --codec-option crf=20 -o "
     "out.mp4"},
    {"Join two clips with a transition:",
     "glslcl-run ripple.glsl -i a.mp4 -i b.mp4 --duration 1.5 -o joined.mp4"},
    {"Render two seconds of a Shadertoy shader:",
     "glslcl-run toy.glsl --size 640x360 --frames 60 -o toy.mp4"},
    {"Bind a shader's variables by name:",
     "glslcl-run gaussian.comp --image src=photo.jpg --uniform sigma=3 --save dst=blurred.png"},
    {"See what an effect takes:", "glslcl-run bilateral.comp --describe"},
};

// An option whose value is NAME=SOMETHING.
Option namedOption(std::string_view spelling, std::string_view value, std::string_view help,
                   const std::function<void(Text name, Text rest)> &apply) {
  return {spelling, value, help, [=](Text text) {
            size_t equals = text.find('=');
            if (equals == 0 || equals >= text.size() - 1)
              refuse("expected " + std::string(value));
            apply(text.substr(0, equals), text.substr(equals + 1));
          }};
}

std::array<uint32_t, 3> launchExtents(Text text) {
  std::vector<uint64_t> extents = parseExtents(text);
  if (extents.size() > 3)
    refuse("a launch has three axes at most");
  extents.resize(3, 1);
  return {uint32_t(extents[0]), uint32_t(extents[1]), uint32_t(extents[2])};
}

double oneNumber(std::string_view text) {
  std::vector<Number> numbers = parseNumbers(text);
  if (numbers.size() != 1 || numbers[0].kind != Number::Literal)
    refuse("expected one number, with a point for a fraction");
  return numbers[0].value;
}

std::vector<Option> effectOptions(Job &job) {
  return {
      {"-i", "[NAME=]FILE",
       "The effect's next input, in the order that --describe lists them: a picture, a video, a "
       ".cube table, a folder, a pattern such as '*.jpg', a sequence such as f%04d.png, or - for "
       "y4m on stdin.",
       [&](Text path) { job.inputs.push_back(path); }},
      {"-o", "FILE",
       "Write the result, as a picture, a video, or - for y4m on stdout. {name} and {ext} stand "
       "for those of the input. A picture's name with a number such as %04d gets every frame; any "
       "other holds the last.",
       [&](Text path) {
         if (!job.output.empty())
           refuse("there is only one result");
         job.output = path;
       }},
      namedOption("--param", "NAME=V[,V...]",
                  "Set a parameter, to numbers, one of its choices, @frame, @time or @progress.",
                  [&](Text name, Text value) {
                    job.passes.back().parameters.push_back({name, value});
                  }),
      {"--scale", "N", "Make the result N times as wide and as high as the first input.",
       [&](Text text) {
         if (!(job.passes.back().scale.emplace(oneNumber(text)) > 0))
           refuse("expected a positive number");
       }},
      {"--size", "WxH[xD]",
       "The result's size; the default is the first input's. With --image, it is the invocations, "
       "rounded up to whole work-groups, or the viewport.",
       [&](Text text) { job.passes.back().size = launchExtents(text); }},
      {"--groups", "XxY[xZ]",
       "Launch this many work-groups, for a compute shader whose invocations are not one a pixel.",
       [&](Text text) { job.passes.back().groups = launchExtents(text); }},
      namedOption("--constant", "ID=V", "Set the specialisation constant with this constant_id.",
                  [&](Text id, Text value) {
                    job.passes.back().constants[parseCount(id, 0, UINT32_MAX)] = oneNumber(value);
                  }),
      namedOption("--tab", "NAME=FILE", "A Shadertoy's other code: common, a, b, c, d or cube.",
                  [&](Text name, Text path) { job.passes.back().tabs[name] = path; }),
      namedOption("--channel", "[TAB.]N=WHAT",
                  "What a Shadertoy's iChannelN shows: a tab (a to d, cube), input, keyboard, "
                  "sound, a FILE, cubemap:FILE or volume:FILE. After commas may follow nearest, "
                  "linear, mipmap, clamp, repeat, noflip and srgb.",
                  [&](Text name, Text what) { job.passes.back().channels[name] = what; }),
  };
}

std::vector<Option> inspectionOptions(Job &job) {
  return {
      {"--pixel", "X,Y",
       "Print the values of this pixel of each result, counted from the top left.",
       [&](Text text) {
         size_t comma = text.find(',');
         if (comma == std::string::npos)
           refuse("expected X,Y");
         job.pixels.push_back({uint32_t(parseCount(text.substr(0, comma), 0, INT32_MAX)),
                               uint32_t(parseCount(text.substr(comma + 1), 0, INT32_MAX))});
       }},
      {"--save-passes", "FOLDER", "Save the image that each pass writes, in the last frame.",
       [&](Text folder) { job.passFolder = folder; }},
      {"--time-passes", "", "After the run, print the time of each pass.",
       [&](Text) { job.timesPasses = true; }},
      {"--no-merge", "", "Give each pass a kernel of its own.", [&](Text) { job.merges = false; }},
  };
}

std::vector<Option> bindingOptions(std::vector<Pass> &passes) {
  auto bind = [&](Binding binding) {
    std::vector<Binding> &bindings = passes.back().bindings;
    if (std::ranges::count(bindings, binding.name, &Binding::name))
      refuse(inQuotes(binding.name) + " is already bound in this pass");
    bindings.push_back(std::move(binding));
  };
  return {
      namedOption(
          "--image", "NAME=SOURCE",
          "Bind an image, a sampler or a fragment output. SOURCE is a PNG, JPEG, EXR, TIFF or WebP "
          "FILE[:FORMAT]; raw texels, FILE.raw:EXTENTS[:FORMAT] or -:EXTENTS[:FORMAT]; a "
          "new zero-filled image, EXTENTS[:FORMAT] or :FORMAT; or an earlier pass's image, "
          "@NAME or @PASS.NAME.",
          [=](Text name, Text rest) {
            bind({name, parseImageSource(rest)});
          }),
      namedOption("--sampler", "NAME=MODE[,MODE...]",
                  "A filter (linear, nearest), mipmap-linear or mipmap-nearest, and a wrap mode "
                  "for all axes or for each (clamp, repeat, mirror, border, mirror-once). The "
                  "default is linear,clamp.",
                  [&](Text name, Text rest) {
                    passes.back().samplers.push_back(parseSampler(name, rest));
                  }),
      namedOption("--buffer", "BLOCK=SOURCE",
                  "Bind a storage or uniform block, by block name, to a FILE, to BYTES of zeros, "
                  "to -:BYTES or to an earlier pass's @BLOCK.",
                  [=](Text name, Text rest) {
                    bind({name, parseBlockSource(rest), true});
                  }),
      namedOption("--uniform", "NAME=V[,V...]",
                  "Set a uniform; matrices go by column. V is a number, true, false, @frame, @time "
                  "(in seconds) or @progress (0 to 1 over --frames).",
                  [&](Text name, Text rest) {
                    passes.back().uniforms.push_back({name, parseNumbers(rest)});
                  }),
      namedOption("--uniform-file", "NAME=FILE",
                  "Set a uniform from a text file that has a line for each frame.",
                  [&](Text name, Text path) {
                    passes.back().uniforms.push_back({name, {}, path});
                  }),
      namedOption("--save", "NAME=FILE",
                  "Write an image or a block after the pass, as .png, .jpg, .exr, .tif, .webp or "
                  ".raw. A raw "
                  "file gets every frame, and so does a name with a number such as %04d; any other "
                  "gets the last. An unbound output takes the size of the first input.",
                  [&](Text name, Text path) {
                    passes.back().saves.push_back({name, path});
                  }),
      {"--keep", "NAME", "Carry an image or a block from frame to frame, rather than reset it.",
       [&](Text name) { passes.back().kept.push_back(name); }},
  };
}

std::vector<Option> drawingOptions(std::vector<Pass> &passes) {
  return {
      namedOption("--attribute", "NAME=DATA[:N]",
                  "Feed a vertex input from numbers, V,V,..., or from a raw FILE, with N values a "
                  "vertex. Without any, a quad covers the viewport.",
                  [&](Text name, Text rest) {
                    passes.back().attributes.push_back(parseAttribute(name, rest));
                  }),
      {"--topology", "KIND", "How vertices make triangles: triangles, strip or fan.",
       [&](Text word) {
         passes.back().topology = Topology(parseChoice(word, {"triangles", "strip", "fan"}));
       }},
      {"--vertices", "N", "Draw N vertices. The default is as many as the attributes hold.",
       [&](Text text) { passes.back().vertices = parseCount(text, 0, INT32_MAX); }},
      {"--instances", "N", "Draw N times, counting in gl_InstanceID.",
       [&](Text text) { passes.back().instances = parseCount(text, 0, INT32_MAX); }},
      {"--depth", "TEST",
       "Test depth: less, lequal, greater, gequal, equal, notequal, always or never.",
       [&](Text word) {
         passes.back().depth =
             Compare(parseChoice(word, {"never", "less", "equal", "lequal", "greater", "notequal",
                                        "gequal", "always"}));
       }},
  };
}

std::vector<Option> compilerOptions(Job &job) {
  return {
      {"--dialect", "NAME",
       "The format, if the file does not tell it: glsl, shadertoy, gl-transitions, mpv, libretro "
       "or isf.",
       [&](Text word) {
         job.passes.back().dialect =
             Dialect(1 + parseChoice(word, {"glsl", "shadertoy", "gl-transitions", "mpv",
                                            "libretro", "isf"}));
       }},
      {"-D", "NAME[=VALUE]", "Define a macro.",
       [&](Text text) {
         size_t equals = text.find('=');
         job.passes.back().macros.emplace_back(
             text.substr(0, equals), equals == std::string::npos ? "" : text.substr(equals + 1));
       }},
      {"-fshader-stage=", "STAGE",
       "The stage, fragment or compute, of a shader whose name does not tell it.",
       [&](Text word) {
         parseChoice(word, {"fragment", "frag", "compute", "comp"});
         job.passes.back().stage = word;
       }},
      {"--then", "", "Start another effect, or another pass.",
       [&](Text) { job.passes.emplace_back(); }},
      {"-I", "FOLDER", "Search FOLDER for included files.",
       [&](Text folder) { job.includeFolders.push_back(folder); }},
      {"-std=", "VERSION", "Override #version, as with 430 or 310es.",
       [&](Text version) { job.standard = version; }},
      {"--target-env=", "ENV", "The dialect of opengl (the default) or of vulkan.",
       [&](Text word) {
         job.targetEnv = word.substr(0, word.find_first_of("0123456789"));
         parseChoice(job.targetEnv, {"opengl", "vulkan"});
       }},
      {"-O", "", "Optimise for the device, which is the default.",
       [&](Text) { job.optimize = true; }},
      {"-O0", "", "Do not optimise.", [&](Text) { job.optimize = false; }},
      {"-w", "", "Print no warnings.", [&](Text) { job.noWarnings = true; }},
      {"-Werror", "", "Treat warnings as errors.", [&](Text) { job.warningsAreErrors = true; }},
      {"-W", "all|[no-][error=]NAME",
       "Warn of likely mistakes in shaders, turn one warning on or off, or make it an error.",
       [&](Text flag) { job.warnings.emplace_back(flag); }},
  };
}

std::vector<Option> runOptions(Job &job) {
  return {
      {"--frames", "N", "Run N frames. The default is one, or as many as the input holds.",
       [&](Text text) { job.frames = parseCount(text, 1, INT32_MAX); }},
      {"--fps", "RATE",
       "The frames in a second, as 25 or 30000/1001. The default is 30; a clip keeps its own.",
       [&](Text text) {
         size_t slash = text.find('/');
         std::vector<Number> rate = parseNumbers(text.substr(0, slash));
         if (rate.size() != 1 || !(rate[0].value > 0))
           refuse("expected a positive number");
         job.framesPerSecond = rate[0].value;
         if (slash != std::string::npos)
           job.framesPerSecond /= parseCount(text.substr(slash + 1), 1, INT32_MAX);
       }},
      {"--scaler", "NAME",
       "How an mpv effect reaches the output size: spline36 (the default) or bilinear.",
       [&](Text word) {
         job.scaler = effect::Scaler(parseChoice(word, {"spline36", "bilinear"}));
       }},
      {"--media", "FOLDER",
       "Where Shadertoy's textures, cube maps and volumes are, by the site's names.",
       [&](Text folder) { job.mediaFolder = folder; }},
      {"--flip-y", "", "Turn files over on load and on save.", [&](Text) { job.flipY = true; }},
      {"--device", "gpu|cpu|INDEX", "The default is the first GPU, else the CPU.",
       [&](Text device) { job.device = device; }},
      {"--list-devices", "", "List the OpenCL devices.",
       [&](Text) { job.action = Job::ListDevices; }},
      {"--describe", "", "Compile without a device, and list the inputs, parameters and passes.",
       [&](Text) { job.action = Job::Describe; }},
      {"--time", "N", "After the run and its saves, time 5 batches of N more; print the median.",
       [&](Text text) { job.timedRuns = parseCount(text, 1, INT32_MAX); }},
      {"--stats", "", "Count frames, transfers, launches and builds, on stderr.",
       [&](Text) { job.stats = true; }},
      {"-q, --quiet", "", "Print neither the device nor progress.",
       [&](Text) { job.quiet = true; }},
  };
}

tools::Command jobCommand(Job &job) {
  tools::Command command = {
      "glslcl-run", "run GLSL shaders on images and video, through OpenCL",
      "EFFECT... [options] [--then EFFECT... [options]]... -i INPUT -o OUTPUT", kDescription};
  command.operand = [&](Text path) { job.passes.back().shaders.push_back(path); };
  command.examples.assign(std::begin(kExamples), std::end(kExamples));
  for (const std::vector<Option> &group :
       {effectOptions(job), mediaOptions(job.media), bindingOptions(job.passes),
        drawingOptions(job.passes), compilerOptions(job), runOptions(job),
        tools::debugOptions(job.debug), inspectionOptions(job)})
    for (const Option &option : group)
      command.options.push_back({option.spellings, option.value, option.help, [=](Text value) {
                                   std::string typed(option.spellings);
                                   typed += (typed.ends_with('=') ? "" : " ") + value;
                                   about(typed, [&] { option.apply(value); });
                                 }});
  return command;
}

void checkShaders(const Job &job) {
  for (const Pass &pass : job.passes) {
    if (pass.shaders.empty())
      refuse(job.passes.size() == 1 ? "no shader given; --help shows examples"
                                    : "each pass, before and after --then, needs a shader");
    if (pass.shaders.size() > 2 && isWired(job))
      refuse("a pass has two shaders at most, so " + inQuotes(pass.shaders[2]) +
             " needs --then before it");
  }
}

} // namespace

bool isWired(const Job &job) {
  const auto wires = [](const Pass &pass) {
    return !(pass.bindings.empty() && pass.saves.empty() && pass.kept.empty() &&
             pass.attributes.empty()) ||
           pass.depth || pass.topology || pass.vertices || pass.instances != 1;
  };
  return std::ranges::any_of(job.passes, wires);
}

bool readsStream(const Job &job) {
  for (const Pass &pass : job.passes)
    for (const Binding &binding : pass.bindings)
      if (binding.source.kind == Source::Stream)
        return true;
  return false;
}

int withJob(int argc, char **argv, const std::function<void(const Job &)> &run) {
  Job job;
  job.passes.emplace_back();
  return tools::runCommand(jobCommand(job), argc, argv, [&] {
    if (job.action != Job::ListDevices)
      checkShaders(job);
    run(job);
    return 0;
  });
}

Job parseJob(std::vector<std::string> arguments) {
  std::vector<char *> argv = {nullptr};
  for (std::string &argument : arguments)
    argv.push_back(argument.data());
  std::optional<Job> parsed;
  withJob(argv.size(), argv.data(), [&](const Job &job) { parsed = job; });
  if (!parsed)
    refuse("these arguments describe no glslcl-run job");
  return *parsed;
}

} // namespace glslcl::run
