// The table of a job's options, which glslcl-run, the C API and Python share.
#include "render/wiring/values.h"

#include <algorithm>
#include <cmath>

namespace glslcl::render {
namespace {

using io::refuse;
using wiring::parseChoice, wiring::parseCount, wiring::parseNamed;
using Text = const std::string &;

double oneNumber(std::string_view text) {
  const std::vector<wiring::Number> numbers = wiring::parseNumbers(text);
  if (numbers.size() != 1 || numbers[0].kind != wiring::Number::Literal)
    refuse("expected one number, with a point for a fraction");
  return numbers[0].value;
}

double positiveNumber(std::string_view text) {
  const double value = oneNumber(text);
  if (!(value > 0 && std::isfinite(value)))
    refuse("expected a positive number");
  return value;
}

double secondsOf(std::string_view text) {
  const std::vector<std::string_view> parts = wiring::splitWords(text, ":");
  bool isValid = parts.size() <= 3 && parts.size() == size_t(std::ranges::count(text, ':')) + 1;
  double total = 0;
  for (const std::string_view part : parts) {
    total = total * 60 + oneNumber(part);
    isValid &= !part.starts_with('-');
  }
  if (!(isValid && total < 1e7))
    refuse("expected seconds, or a time such as 12:30 or 1:02:03.5");
  return total;
}

std::array<uint32_t, 3> threeExtents(std::string_view text, uint32_t absent) {
  std::vector<uint64_t> extents = wiring::parseExtents(text);
  if (extents.size() > 3)
    refuse("a size has three axes at most");
  extents.resize(3, absent);
  return {uint32_t(extents[0]), uint32_t(extents[1]), uint32_t(extents[2])};
}

std::array<uint32_t, 3> sizeFromText(std::string_view text) {
  if (text.starts_with('x'))
    return {0, uint32_t(parseCount(text.substr(1), 1, INT32_MAX)), 0};
  return threeExtents(text.substr(0, text.size() - (text.find('x') == text.size() - 1)), 0);
}

std::vector<Option> effectOptions() {
  return {
      {"-i, --input", "[NAME=]FILE",
       "The effect's next input, in the order that --describe lists them: a picture, a video, a "
       ".cube table, a folder, a pattern such as '*.jpg', a sequence such as f%04d.png, "
       "FILE.raw:WxH:FORMAT, or - for y4m on stdin.",
       [](Job &job, Text path) { job.inputs.push_back(path); }},
      {"-o, --output", "FILE",
       "Write the result, as a picture, a video, or - for y4m on stdout. {name} and {ext} stand "
       "for those of the input. A picture's name with a number such as %04d gets every frame.",
       [](Job &job, Text path) {
         if (!job.output.empty())
           refuse("there is only one result");
         job.output = path;
       }},
      {"--param", "NAME=V[,V...]",
       "Set a parameter, to numbers, one of its choices, @frame, @time or @progress.",
       [](Job &job, Text text) { job.effects.back().parameters.push_back(parseNamed(text)); }},
      {"--scale", "N", "Make the result N times as wide and as high as the first input.",
       [](Job &job, Text text) { job.effects.back().scale = positiveNumber(text); }},
      {"--size", "WxH|Wx|xH",
       "The result's size; a missing side follows the input's shape. With --image, it is the "
       "invocations, WxH[xD], rounded up to whole work-groups, or the viewport.",
       [](Job &job, Text text) { job.effects.back().size = sizeFromText(text); }},
      {"--groups", "XxY[xZ]",
       "Launch this many work-groups, for a compute shader whose invocations are not one a pixel.",
       [](Job &job, Text text) { job.effects.back().groups = threeExtents(text, 1); }},
      {"--constant", "ID=V", "Set the specialisation constant with this constant_id.",
       [](Job &job, Text text) {
         const auto [id, value] = parseNamed(text);
         job.effects.back().constants[parseCount(id, 0, UINT32_MAX)] = oneNumber(value);
       }},
      {"--tab", "NAME=FILE", "A Shadertoy's other code: common, a, b, c, d or cube.",
       [](Job &job, Text text) {
         const auto [name, path] = parseNamed(text);
         job.effects.back().tabs[name] = path;
       }},
      {"--channel", "[TAB.]N=WHAT",
       "What a Shadertoy's iChannelN shows: a tab (a to d, cube), input, keyboard, sound, a FILE, "
       "cubemap:FILE or volume:FILE. After commas may follow nearest, linear, mipmap, clamp, "
       "repeat, noflip and srgb.",
       [](Job &job, Text text) {
         const auto [name, what] = parseNamed(text);
         job.effects.back().channels[name] = what;
       }},
      {"--sampler", "NAME=MODE[,MODE...]",
       "A filter (linear, nearest), mipmap-linear or mipmap-nearest, and a wrap mode for all axes "
       "or for each (clamp, repeat, mirror, border, mirror-once). The default is linear,clamp.",
       [](Job &job, Text text) {
         const auto [name, modes] = parseNamed(text);
         job.effects.back().samplers[name] = wiring::parseSampler(modes);
       }},
      {"--dialect", "NAME",
       "The format, if the file does not tell it: glsl, shadertoy, gl-transitions, mpv, libretro "
       "or isf.",
       [](Job &job, Text word) {
         job.effects.back().dialect =
             effect::Dialect(1 + parseChoice(word, {"glsl", "shadertoy", "gl-transitions", "mpv",
                                                    "libretro", "isf"}));
       }},
      {"-D", "NAME[=VALUE]", "Define a macro.",
       [](Job &job, Text text) {
         const size_t equals = std::min(text.find('='), text.size());
         job.effects.back().macros.emplace_back(text.substr(0, equals),
                                                text.substr(std::min(equals + 1, text.size())));
       }},
      {"-fshader-stage=", "STAGE",
       "The stage, fragment or compute, of a shader whose name does not tell it.",
       [](Job &job, Text word) {
         job.effects.back().stage = parseChoice(word, {"fragment", "frag", "compute", "comp"}) < 2
                                        ? Stage::Fragment
                                        : Stage::Compute;
       }},
      {"--then", "", "Start another effect, or another pass.",
       [](Job &job, Text) { job.effects.emplace_back(); }},
  };
}

std::vector<Option> timeOptions() {
  return {
      {"--start", "TIME", "Begin at this time of the input, in seconds or as [H:]M:S.",
       [](Job &job, Text text) { job.start = secondsOf(text); }},
      {"--duration", "TIME",
       "How long the result lasts. A transition instead joins whole clips, which overlap for this "
       "long; its default is 1.",
       [](Job &job, Text text) {
         if (job.duration.emplace(secondsOf(text)) == 0)
           refuse("expected a positive number of seconds");
       }},
      {"--frames", "N", "Run N frames. The default is one, or as many as the input holds.",
       [](Job &job, Text text) { job.frames = parseCount(text, 1, INT32_MAX); }},
      {"--fps", "RATE",
       "The frames in a second, as 25 or 30000/1001. The default is 30; a clip keeps its own.",
       [](Job &job, Text text) {
         const size_t slash = text.find('/');
         job.rate = positiveNumber(text.substr(0, slash));
         if (slash != std::string::npos)
           job.rate /= double(parseCount(text.substr(slash + 1), 1, INT32_MAX));
       }},
      {"--hold", "TIME",
       "Make a slideshow, in which each picture stays this long between transitions.",
       [](Job &job, Text text) { job.hold = secondsOf(text); }},
      {"--sound", "FILE",
       "Feed sound inputs from FILE, and make it the soundtrack. It sets the length, if nothing "
       "else does.",
       [](Job &job, Text path) { job.sound = path; }},
      {"--resume", "",
       "Go on with an interrupted run of the same command, or start one. In a folder, skip what "
       "is done.",
       [](Job &job, Text) { job.resumes = true; }},
  };
}

std::vector<Option> mediaOptions() {
  return {
      {"--fit", "contain|cover|stretch",
       "For an input of another shape than --size: contain, cover or stretch. A transition's "
       "default is contain.",
       [](Job &job, Text word) {
         job.fit = Fit(1 + parseChoice(word, {"contain", "cover", "stretch"}));
       }},
      {"--compare", "", "Show the input, scaled plainly, on the left of the result.",
       [](Job &job, Text) { job.compares = true; }},
      {"--deinterlace", "auto|yes|no",
       "Make a frame of each field. auto does so if the frames say that they are interlaced and "
       "their size changes.",
       [](Job &job, Text word) {
         job.deinterlace = Deinterlace(parseChoice(word, {"auto", "yes", "no"}));
       }},
      {"--before", "FILTERS", "FFmpeg's filters for the input, such as fieldmatch,decimate.",
       [](Job &job, Text graph) { job.before += (job.before.empty() ? "" : ",") + graph; }},
      {"--after", "FILTERS", "FFmpeg's filters for the result, such as crop=1920:800.",
       [](Job &job, Text graph) { job.after += (job.after.empty() ? "" : ",") + graph; }},
      {"--quality", "N",
       "Of a video or a picture, from 1 to 100. By default little or nothing is lost.",
       [](Job &job, Text text) { job.quality = parseCount(text, 1, 100); }},
      {"--codec", "NAME",
       "FFmpeg's video encoder, such as libx265, hevc_nvenc or ffv1. The default is the input's "
       "codec, or the container's usual one.",
       [](Job &job, Text name) { job.codec = name; }},
      {"--codec-option", "NAME=VALUE", "An option of that encoder, such as crf=18 or preset=fast.",
       [](Job &job, Text text) { job.codecOptions.push_back(parseNamed(text)); }},
      {"--pixel-format", "NAME", "The video's, such as yuv444p10le. The default is the input's.",
       [](Job &job, Text name) { job.pixelFormat = name; }},
      {"--container", "NAME", "FFmpeg's, such as matroska, if the output's name does not tell it.",
       [](Job &job, Text name) { job.container = name; }},
      {"--decoder", "HARDWARE", "Decode video on a device: cuda, vaapi, or another of FFmpeg's.",
       [](Job &job, Text name) { job.decoder = name; }},
      {"--no-sound", "", "Leave out sound and subtitles.",
       [](Job &job, Text) { job.keepsSound = false; }},
      {"--keep-location", "", "Also copy where a photo or a clip was taken.",
       [](Job &job, Text) { job.keepsLocation = true; }},
      {"--ignore-damage", "", "Warn of a damaged input, and go on with what can be read of it.",
       [](Job &job, Text) { job.ignoresDamage = true; }},
      {"--flip-y", "", "With --image and --save, turn files over on load and on save.",
       [](Job &job, Text) { job.flipsY = true; }},
  };
}

std::vector<Option> loaderOptions() {
  return {
      {"--allow", "FOLDER", "Let effects read files in FOLDER, besides their own collection.",
       [](Job &job, Text folder) { job.load.allowedFolders.push_back(folder); }},
      {"-I", "FOLDER", "Search FOLDER for included files.",
       [](Job &job, Text folder) { job.load.includeFolders.push_back(folder); }},
      {"--media", "FOLDER",
       "Where Shadertoy's textures, cube maps and volumes are, by the site's names.",
       [](Job &job, Text folder) { job.load.mediaFolder = folder; }},
      {"--scaler", "NAME",
       "How an mpv effect reaches the output size: spline36 (the default) or bilinear.",
       [](Job &job, Text word) {
         job.load.scaler = effect::Scaler(parseChoice(word, {"spline36", "bilinear"}));
       }},
      {"-std=", "VERSION", "Override #version, as with 430 or 310es.",
       [](Job &job, Text version) { job.load.compile.version = version; }},
      {"--target-env=", "ENV", "The dialect of opengl (the default) or of vulkan.",
       [](Job &job, Text word) {
         const std::string name = word.substr(0, word.find_first_of("0123456789"));
         job.load.compile.environment =
             parseChoice(name, {"opengl", "vulkan"}) ? Environment::Vulkan : Environment::OpenGl;
       }},
      {"-O", "", "Optimise for the device, which is the default.",
       [](Job &job, Text) { job.executor.program.optimize = true; }},
      {"-O0", "", "Do not optimise.",
       [](Job &job, Text) { job.executor.program.optimize = false; }},
      {"--no-merge", "", "Give each pass a kernel of its own.",
       [](Job &job, Text) { job.executor.merge = false; }},
      {"--no-convolve", "", "Run a neural network's own code, and not the tuned kernels.",
       [](Job &job, Text) { job.executor.convolve = false; }},
      {"-w", "", "Print no warnings.",
       [](Job &job, Text) { job.load.compile.suppressWarnings = true; }},
      {"-Werror", "", "Treat warnings as errors.",
       [](Job &job, Text) { job.load.compile.warningsAsErrors = true; }},
      {"-W", "all|[no-][error=]NAME",
       "Warn of likely mistakes in shaders, turn one warning on or off, or make it an error.",
       [](Job &job, Text flag) { job.load.compile.warnings.push_back(flag); }},
      {"--device", "gpu|cpu|INDEX", "The default is the first GPU, else the CPU.",
       [](Job &job, Text device) { job.context.device = device; }},
  };
}

} // namespace

const std::vector<Option> &options() {
  static const std::vector<Option> all = [] {
    std::vector<Option> rows;
    for (const std::vector<Option> &group :
         {effectOptions(), timeOptions(), mediaOptions(), wiring::wireOptions(), loaderOptions()})
      for (const Option &row : group)
        rows.push_back({row.spellings, row.value, row.help, [row](Job &job, Text value) {
                          if (job.effects.empty())
                            job.effects.emplace_back();
                          std::string typed(row.spellings.substr(0, row.spellings.find(',')));
                          typed += (typed.ends_with('=') ? "" : " ") + value;
                          io::about(typed, [&] { row.apply(job, value); });
                        }});
    return rows;
  }();
  return all;
}

void Job::set(std::string_view option, const std::string &value) {
  if (option == "effect")
    return (effects.empty() ? effects.emplace_back() : effects.back()).files.push_back(value);
  for (const Option &row : options())
    for (const std::string_view spelling : wiring::splitWords(row.spellings, ", =")) {
      if (spelling.substr(spelling.find_first_not_of('-')) != option)
        continue;
      if (row.value.empty() != value.empty())
        refuse("the option " + io::inQuotes(option) +
               (value.empty() ? " needs a value" : " takes no value"));
      return row.apply(*this, value);
    }
  refuse("there is no option " + io::inQuotes(option));
}

} // namespace glslcl::render
