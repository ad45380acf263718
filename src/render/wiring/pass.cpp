// The table of the options that wire a pass, and what whole effects share with wired passes.
#include "render/wiring/pass.h"

#include "render/wiring/values.h"

#include <algorithm>
#include <filesystem>

namespace glslcl::render::wiring {
namespace {

using Text = const std::string &;

struct Wire {
  std::string_view spelling, value, help;
  void (*apply)(WiredPass &, Text value);
};

void addBinding(WiredPass &pass, Binding binding) {
  if (std::ranges::count(pass.bindings, binding.name, &Binding::name))
    refuse(inQuotes(binding.name) + " is already bound in this pass");
  pass.bindings.push_back(std::move(binding));
}

constexpr Wire kWires[] = {
    {"--image", "NAME=SOURCE",
     "Bind an image, a sampler or a fragment output. SOURCE is a picture, FILE[:FORMAT]; raw "
     "texels, FILE.raw:EXTENTS[:FORMAT] or -:EXTENTS[:FORMAT]; a new zero-filled image, "
     "EXTENTS[:FORMAT] or :FORMAT; or an earlier pass's image, @NAME or @PASS.NAME.",
     [](WiredPass &pass, Text text) {
       const auto [name, source] = parseNamed(text);
       addBinding(pass, {name, parseImageSource(source)});
     }},
    {"--buffer", "BLOCK=SOURCE",
     "Bind a storage or uniform block, by block name, to a FILE, to BYTES of zeros, to -:BYTES or "
     "to an earlier pass's @BLOCK.",
     [](WiredPass &pass, Text text) {
       const auto [name, source] = parseNamed(text);
       addBinding(pass, {name, parseBlockSource(source), true});
     }},
    {"--uniform", "NAME=V[,V...]",
     "Set a uniform; matrices go by column. V is a number, true, false, @frame, @time (in "
     "seconds) or @progress (0 to 1 over --frames).",
     [](WiredPass &pass, Text text) {
       const auto [name, values] = parseNamed(text);
       pass.uniforms.push_back({name, parseNumbers(values)});
     }},
    {"--uniform-file", "NAME=FILE",
     "Set a uniform from a text file that has a line for each frame.",
     [](WiredPass &pass, Text text) {
       const auto [name, path] = parseNamed(text);
       pass.uniforms.push_back({name, {}, path});
     }},
    {"--save", "NAME=FILE",
     "Write an image or a block after the pass, as a picture or as .raw. A raw file gets every "
     "frame, and so does a name with a number such as %04d; any other gets the last. An unbound "
     "output takes the size of the first input.",
     [](WiredPass &pass, Text text) {
       const auto [name, path] = parseNamed(text);
       pass.saves.push_back({name, path});
     }},
    {"--keep", "NAME", "Carry an image or a block from frame to frame, rather than reset it.",
     [](WiredPass &pass, Text name) { pass.kept.push_back(name); }},
    {"--attribute", "NAME=DATA[:N][:TYPE][:instance]",
     "Feed a vertex input from numbers, V,V,..., or from a raw FILE, with N values a vertex or an "
     "instance. TYPE is unorm8, snorm8, unorm16 or snorm16. "
     "Without any, a quad covers the viewport.",
     [](WiredPass &pass, Text text) {
       const auto [name, data] = parseNamed(text);
       pass.attributes.push_back(parseAttribute(name, data));
     }},
    {"--topology", "KIND",
     "What vertices make: triangles, strip, fan, points, lines, line-strip or line-loop.",
     [](WiredPass &pass, Text word) {
       pass.topology = Topology(parseChoice(
           word, {"triangles", "strip", "fan", "points", "lines", "line-strip", "line-loop"}));
     }},
    {"--indices", "FILE",
     "Draw the vertices that a file of 32-bit indices names. The largest such number ends a strip.",
     [](WiredPass &pass, Text path) { pass.indices = path; }},
    {"--vertices", "N", "Draw N vertices. The default is as many as the attributes hold.",
     [](WiredPass &pass, Text text) { pass.vertices = parseCount(text, 0, INT32_MAX); }},
    {"--instances", "N", "Draw N times, counting in gl_InstanceID.",
     [](WiredPass &pass, Text text) { pass.instances = parseCount(text, 0, INT32_MAX); }},
    {"--depth", "TEST",
     "Test depth: less, lequal, greater, gequal, equal, notequal, always or never.",
     [](WiredPass &pass, Text word) {
       pass.depth = Compare(parseChoice(
           word, {"never", "less", "equal", "lequal", "greater", "notequal", "gequal", "always"}));
     }},
    {"--cull", "back|front",
     "Leave out the triangles that face this way. Counter-clockwise is the front.",
     [](WiredPass &pass, Text word) {
       pass.state.cull = Cull(parseChoice(word, {"none", "back", "front"}));
     }},
    {"--blend", "SRC,DST[,EQUATION]",
     "Blend with OpenGL's factors, as in one,one-minus-src-alpha. EQUATION is add, subtract, "
     "reverse-subtract, min or max.",
     [](WiredPass &pass, Text text) { pass.state.blend = parseBlend(text); }},
    {"--blend-alpha", "SRC,DST[,EQUATION]", "The same for alpha, if that differs.",
     [](WiredPass &pass, Text text) { pass.state.alphaBlend = parseBlend(text); }},
    {"--blend-color", "R,G,B,A", "The colour of the constant blend factors.",
     [](WiredPass &pass, Text text) {
       std::ranges::copy(parseFour(text), pass.state.blendConstant.begin());
     }},
    {"--write-mask", "CHANNELS", "Write only these of rgbaz, where z is the depth.",
     [](WiredPass &pass, Text letters) {
       if (letters.find_first_not_of("rgbaz") != std::string::npos)
         refuse(inQuotes(letters) + " has other letters than those of rgbaz");
       const auto has = [&](char letter) { return letters.find(letter) != std::string::npos; };
       pass.state.colorMask = {has('r'), has('g'), has('b'), has('a')};
       pass.state.depthMask = has('z');
     }},
    {"--viewport", "X,Y,W,H", "Draw into this rectangle of the outputs.",
     [](WiredPass &pass, Text text) { pass.state.viewport = parseRectangle(text); }},
    {"--scissor", "X,Y,W,H", "Change no pixel outside this rectangle.",
     [](WiredPass &pass, Text text) { pass.state.scissor = parseRectangle(text); }},
};

bool isPlain(const Job &job, const Effect &effect) {
  const std::string &path = effect.files.back();
  std::error_code ignored;
  if (effect.dialect != Dialect::Detect)
    return effect.dialect == Dialect::Glsl;
  if (std::filesystem::is_other(path, ignored)) // a pipe can be read only once
    return true;
  const std::optional<std::string> text = job.load.files.read(path);
  return text && effect::detectDialect(path, *text) == Dialect::Glsl;
}

} // namespace

WiredPass::WiredPass(const Effect &effect) : Effect(effect) {
  for (const auto &[option, value] : wires) {
    const Wire *wire = std::ranges::find(kWires, option, &Wire::spelling);
    if (wire == std::end(kWires))
      refuse(inQuotes(option) + " is no option that wires a pass");
    wire->apply(*this, value);
  }
}

std::optional<std::array<uint32_t, 3>> WiredPass::extents() const {
  if (!size[0] && !size[1])
    return std::nullopt;
  return std::array{std::max(size[0], 1U), std::max(size[1], 1U), std::max(size[2], 1U)};
}

std::vector<std::string> WiredPass::dataFiles() const {
  std::vector<std::string> paths;
  for (const Binding &binding : bindings)
    if (binding.source.kind != Source::Earlier)
      paths.push_back(binding.source.kind == Source::Stream ? "-" : binding.source.path);
  for (const Uniform &uniform : uniforms)
    paths.push_back(uniform.path);
  for (const Attribute &attribute : attributes)
    paths.push_back(attribute.path);
  paths.push_back(indices);
  std::erase(paths, "");
  return paths;
}

std::vector<Option> wireOptions() {
  std::vector<Option> rows;
  for (const Wire &wire : kWires)
    rows.push_back({wire.spelling, wire.value, wire.help, [&wire](Job &job, Text value) {
                      WiredPass trial(job.effects.back());
                      wire.apply(trial, value);
                      job.effects.back().wires.emplace_back(wire.spelling, value);
                    }});
  return rows;
}

bool hasWires(const Job &job) {
  return std::ranges::any_of(job.effects, [](const Effect &effect) {
    return std::ranges::any_of(effect.wires,
                               [](const auto &it) { return it.first != "--uniform"; });
  });
}

bool isWired(const Job &job) {
  if (job.effects.empty() || (job.effects.size() == 1 && job.effects[0].files.empty()))
    refuse("no shader given; --help shows examples");
  if (std::ranges::any_of(job.effects, [](const Effect &it) { return it.files.empty(); }))
    refuse("each pass, before and after --then, needs a shader");
  const bool isAsked =
      !job.inputs.empty() || !job.output.empty() ||
      std::ranges::any_of(job.effects, [](const Effect &it) {
        return it.scale != 0 || !(it.parameters.empty() && it.tabs.empty() && it.channels.empty());
      });
  if (isAsked && hasWires(job))
    refuse("-i, -o, --param and --scale run whole effects, while --image, --buffer, --save, "
           "--uniform-file and the drawing options wire passes by hand; use one way or the other");
  return !isAsked && (hasWires(job) || std::ranges::all_of(job.effects, [&](const Effect &it) {
                        return isPlain(job, it);
                      }));
}

effect::LoadOptions loadOptionsFor(const Job &job, const Effect &effect) {
  effect::LoadOptions options = job.load;
  options.dialect = effect.dialect;
  options.stage = effect.stage;
  options.tabs = effect.tabs;
  options.channels = effect.channels;
  options.compile.macros.insert(options.compile.macros.end(), effect.macros.begin(),
                                effect.macros.end());
  for (const auto &[id, value] : effect.constants)
    options.compile.specialization[id] = value;
  return options;
}

void chooseLaunch(const Effect &effect, bool sizeIsLaunch, effect::Pass &pass,
                  std::vector<std::string> &warnings) {
  const auto uses = [&](std::string_view name) {
    return pass.sources.back().text.find(name) != std::string::npos;
  };
  if (const std::optional<std::array<uint32_t, 3>> &groups = effect.groups) {
    if (!reflect(pass.sources, pass.options).isCompute)
      refuse("--groups needs a compute shader");
    pass.launch = effect::Pass::Groups;
    pass.size = {(*groups)[0], (*groups)[1], (*groups)[2]};
  } else if (uses("gl_WorkGroupID") && uses("imageStore") && !uses("gl_GlobalInvocationID") &&
             !uses("gl_WorkGroupSize") && !sizeIsLaunch &&
             reflect(pass.sources, pass.options).localSize[1] == 1) {
    warnings.push_back(pass.sources.back().name +
                       " places its pixels by gl_WorkGroupID, so one invocation a pixel may not "
                       "cover the image; --groups XxY gives the count of work-groups");
  }
}

} // namespace glslcl::render::wiring
