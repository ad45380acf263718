// Builds the table of options, from which the parser, the help and the man page come.
#include "run/flags.h"

#include "common/debug_options.h"

namespace glslcl::run {
namespace {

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
    {"Try ten seconds from the middle of a film, before and after:",
     "glslcl-run crt-royale.slangp --scale 3 -i game.mkv \\\n  --start 12:30 --duration 10 "
     "--compare -o try.mp4"},
    {"Render two seconds of a Shadertoy shader:",
     "glslcl-run toy.glsl --size 640x360 --frames 60 -o toy.mp4"},
    {"Bind a shader's variables by name:",
     "glslcl-run gaussian.comp --image src=photo.jpg --uniform sigma=3 --save dst=blurred.png"},
    {"See what an effect takes:", "glslcl-run bilateral.comp --describe"},
};

std::vector<tools::Option> terminalOptions(Flags &flags) {
  return {
      {"--describe", "", "Compile without a device, and list the inputs, parameters and passes.",
       [&](Text) { flags.action = Flags::Describe; }},
      {"--list-devices", "", "List the OpenCL devices.",
       [&](Text) { flags.action = Flags::ListDevices; }},
      {"--build-helper", "", "Build kernels for the glslcl-run that started this one.",
       [&](Text) { flags.action = Flags::Build; }},
      {"--pixel", "X,Y",
       "Print the values of this pixel of each result, counted from the top left.",
       [&](Text text) {
         const std::vector<uint32_t> at = tools::wholeNumbers("--pixel", text, 3);
         if (at.size() != 2)
           refuse("--pixel takes X,Y");
         flags.pixels.push_back({at[0], at[1]});
       }},
      {"--save-passes", "FOLDER", "Save the image that each pass writes, in the last frame.",
       [&](Text folder) { flags.passFolder = folder; }},
      {"--time", "N", "After the run and its saves, time 5 batches of N more; print the median.",
       [&](Text text) {
         flags.timedRuns = std::max(tools::wholeNumbers("--time", text, 1)[0], 1U);
       }},
      {"--time-passes", "", "After the run, print the time of each pass.",
       [&](Text) { flags.timesPasses = true; }},
      {"--stats", "", "Count frames, transfers, launches and builds, on stderr.",
       [&](Text) { flags.stats = true; }},
      {"-q, --quiet", "", "Print neither the device nor progress.",
       [&](Text) { flags.quiet = true; }},
  };
}

} // namespace

tools::Command commandFor(Flags &flags) {
  tools::Command command = {
      "glslcl-run", "run GLSL shaders on images and video, through OpenCL",
      "EFFECT... [options] [--then EFFECT... [options]]... -i INPUT -o OUTPUT", kDescription};
  command.operand = [&](Text path) { flags.job.set("effect", path); };
  command.examples.assign(std::begin(kExamples), std::end(kExamples));
  for (const render::Option &row : render::options())
    command.options.push_back({row.spellings, row.value, row.help,
                               [&job = flags.job, &row](Text value) { row.apply(job, value); }});
  for (const std::vector<tools::Option> &group :
       {tools::debugOptions(flags.job.executor.program.debug), terminalOptions(flags)})
    command.options.insert(command.options.end(), group.begin(), group.end());
  return command;
}

} // namespace glslcl::run
