// Gives each hook the macros and uniforms that mpv's manual promises it.
#include "effect/formats/mpv_hooks.h"

#include "effect/expression.h"
#include "effect/formats/mpv_colour.h"
#include "effect/formats/shader_text.h"
#include "effect/glue.h"
#include "effect/graph.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <set>

namespace glslcl::effect::mpv {
namespace {

constexpr std::pair<llvm::StringRef, Term::Op> kRpnOperators[] = {
    {"+", Term::Add},    {"-", Term::Subtract}, {"*", Term::Multiply},
    {"/", Term::Divide}, {"%", Term::Modulo},   {">", Term::Greater},
    {"<", Term::Less},   {"=", Term::Equal},    {"!", Term::Not}};

constexpr const char *kHookPrologue = R"(#define texture1D texture
#define texture2D texture
#define texture3D texture
#define LUT_POS(x, size) mix(0.5 / (size), 1.0 - 0.5 / (size), (x))
uniform vec2 glslcl_size;
)";

// '@' stands for the bound name, and '$' for the number of its unit. Some shaders use the players'
// own names for the uniforms, so ours are the same.
constexpr std::string_view kUnitCode = R"(uniform sampler2D texture$;
uniform vec2 texture_size$, pixel_size$, texture_off$;
)";
constexpr std::string_view kPositionCode = R"(#define texmap$(id) ((vec2(id) + 0.5) / glslcl_size@)
#define texcoord$ (glslcl_position@)
)";
constexpr std::string_view kNameCode = R"(#define @_raw texture$
#define @_pos texcoord$
#define @_size texture_size$
#define @_pt pixel_size$
#define @_off texture_off$
#define @_rot mat2(1.0)
#define @_mul 1.0
#define @_map texmap$
#define @_tex(position) texture(texture$, position)
#define @_texOff(offset) texture(texture$, texcoord$ + pixel_size$ * vec2(offset))
#define @_gather(position, channel) textureGather(texture$, position, channel)
)";

std::string filledIn(std::string_view code, const std::string &name, size_t unit) {
  std::string result;
  for (const char c : code)
    result += c == '@' ? name : c == '$' ? std::to_string(unit) : std::string(1, c);
  return result;
}

std::string declarationOf(const Data &data) {
  const Resource &resource = data.resource;
  if (resource.isBuffer)
    return (data.isStorage ? "layout(std430) coherent buffer " : "layout(std140) uniform ") +
           resource.name + " {\n" + data.members + "};\n";
  const Format format = resource.format.value();
  const std::string prefix = format.scalar() == ScalarType::Int    ? "i"
                             : format.scalar() == ScalarType::Uint ? "u"
                                                                   : "";
  const char *axes = resource.type == ImageType::D1   ? "1D "
                     : resource.type == ImageType::D2 ? "2D "
                                                      : "3D ";
  if (data.isStorage)
    return "layout(" + std::string(format.name()) + ") uniform " + prefix + "image" + axes +
           resource.name + ";\n";
  return "uniform " + prefix + "sampler" + axes + resource.name + ";\n" +
         filledIn("#define @_tex(position) texture(@, position)\n", resource.name, 0);
}

std::string mainOf(const Hook &hook) {
  return hook.block[0] ? "void main() { hook(); }\n" : "void main() { glslcl_color = hook(); }\n";
}

std::string stageOf(const Hook &hook) {
  if (!hook.block[0])
    return "out vec4 glslcl_color;\n#define glslcl_position (gl_FragCoord.xy / glslcl_size)\n";
  return "layout(local_size_x = " + std::to_string(hook.threads[0]) +
         ", local_size_y = " + std::to_string(hook.threads[1]) + R"() in;
writeonly uniform image2D out_image;
#define gl_FragCoord vec4(vec2(gl_GlobalInvocationID) + 0.5, 0.0, 1.0)
#define glslcl_position ((vec2(gl_GlobalInvocationID) + 0.5) / glslcl_size)
)";
}

Uniform offsetUniform(std::string name, const Texture &texture) {
  return {
      std::move(name),
      {texture.offset[0] * widthOf(texture.image), texture.offset[1] * heightOf(texture.image)}};
}

// The players keep half floats. Fewer channels save memory traffic.
Format formatOf(const Hook &hook, const std::string &point) {
  const bool replaces = hook.save.empty() || hook.save == point;
  const unsigned components = hook.components               ? hook.components
                              : replaces && point == "LUMA" ? 1
                                                            : 4;
  return components == 1 ? "r16f" : components == 2 ? "rg16f" : "rgba16f";
}

} // namespace

Hooks::Hooks(Graph &graph, const std::vector<Text> &files, const LoadOptions &options)
    : graph_(graph), options_(options) {
  for (const Text &text : files) {
    const File &file =
        files_.emplace_back(File{parse(text), graph.resources.size(), graph.parameters.size()});
    for (const Data &data : file.shader.data)
      graph.add(data.resource);
    for (const Setting &setting : file.shader.settings)
      fillFromFrame(graph.parameters.emplace_back(setting.parameter), options);
    llvm::append_range(graph.warnings, file.shader.warnings);
  }
}

bool Hooks::hooks(std::string_view point) const {
  return std::ranges::any_of(files_, [&](const File &file) {
    return std::ranges::any_of(file.shader.hooks, [&](const Hook &hook) {
      return llvm::is_contained(hook.points, point);
    });
  });
}

bool Hooks::binds(std::string_view name) const {
  return std::ranges::any_of(files_, [&](const File &file) {
    return std::ranges::any_of(file.shader.hooks, [&](const Hook &hook) {
      return llvm::is_contained(llvm::make_first_range(hook.binds), name);
    });
  });
}

bool Hooks::asksFor(std::string_view point) const {
  for (const File &file : files_)
    for (const Hook &hook : file.shader.hooks)
      for (const Formula *formula : {&hook.width, &hook.height, &hook.when})
        for (const llvm::StringRef word : formula->words)
          if (word.contains('.') && word.rsplit('.').first == llvm::StringRef(point))
            return true;
  return hooks(point) || binds(point);
}

bool Hooks::needsPlanes() const {
  const auto isPlane = [](const std::string &name) {
    return name == "LUMA" || name == "CHROMA" || name == "CHROMA_SCALED";
  };
  for (const File &file : files_)
    for (const Hook &hook : file.shader.hooks)
      if (!llvm::is_contained(hook.points, "RGB") &&
          (std::ranges::any_of(hook.points, isPlane) ||
           llvm::any_of(llvm::make_first_range(hook.binds), isPlane)))
        return true;
  return false;
}

const Texture *Hooks::textureNamed(const Site &site, llvm::StringRef name) const {
  if (name == "HOOKED" || name == site.point)
    return &site.hooked;
  if (name == "NATIVE_CROPPED")
    return &reference;
  for (const Textures *textures : {&std::as_const(site.file.saved), &saved_})
    if (const auto found = textures->find(std::string_view(name)); found != textures->end())
      return &found->second;
  return nullptr;
}

// Gives nothing if the word asks about a texture that does not exist here.
std::optional<Expression> Hooks::operandOf(const Site &site, llvm::StringRef word,
                                           const FileLine &place) const {
  if (const std::optional<double> number = numberIn(word))
    return *number;
  if (const auto [name, axis] = word.rsplit('.');
      axis == "w" || axis == "width" || axis == "h" || axis == "height") {
    const bool isHeight = axis[0] == 'h';
    if (name == "OUTPUT")
      return outputSize()[isHeight];
    const Texture *texture = textureNamed(site, name == "MAINPRESUB" ? "MAIN" : name);
    return texture ? std::optional(sizeOf(texture->image)[isHeight]) : std::nullopt;
  }
  Index parameter = site.file.firstParameter;
  for (const Setting &setting : site.file.shader.settings) {
    if (setting.parameter.name == word)
      return Expression::of(Term::Parameter, parameter);
    for (const auto &[name, value] : setting.parameter.choices)
      if (name == word)
        return value;
    ++parameter;
  }
  refuseAt(place,
           inQuotes(word) + " is not a number, an operator, a PARAM or a size such as MAIN.w");
}

std::optional<Expression> Hooks::evaluate(const Site &site, const Formula &formula,
                                          const Expression &absent) const {
  if (formula.words.empty())
    return absent;
  Expression result;
  result.terms.clear();
  bool isKnown = true;
  for (const std::string &word : formula.words) {
    const auto *op =
        llvm::find_if(kRpnOperators, [&](const auto &known) { return known.first == word; });
    if (op != std::end(kRpnOperators)) {
      result.terms.push_back({op->second});
      continue;
    }
    const std::optional<Expression> operand = operandOf(site, word, formula.place);
    isKnown &= operand.has_value();
    result.terms.push_back(operand.value_or(0).terms[0]);
  }
  if (!isWellFormed(result))
    refuseAt(formula.place,
             "the expression must be in reverse Polish notation, as in 'HOOKED.w 2 *'");
  return isKnown ? std::optional(result) : std::nullopt;
}

// A file's own textures and buffers hide those of the other files.
bool Hooks::bindData(const Site &site, const std::string &name, Pass &pass,
                     std::string &code) const {
  std::vector<const File *> order = {&site.file};
  for (const File &file : files_)
    order.push_back(&file);
  for (const File *file : order)
    for (size_t index = 0; index < file->shader.data.size(); ++index)
      if (const Data &data = file->shader.data[index]; data.resource.name == name) {
        code += declarationOf(data);
        pass.bindings.push_back({name, file->firstData + index, data.sampler});
        return true;
      }
  return false;
}

// Returns false if a texture does not exist here. The players then skip the hook.
bool Hooks::bindAll(const Site &site, Pass &pass, std::string &code) {
  std::set<std::string> names;
  std::vector<Index> units;
  for (const auto &[name, place] : site.hook.binds) {
    if (names.contains(name))
      continue;
    if (name != "HOOKED" && bindData(site, name, pass, code)) {
      names.insert(name);
      continue;
    }
    const Texture *texture = textureNamed(site, name);
    if (!texture) {
      unknownBinds_.emplace(name, place);
      return false;
    }
    const size_t unit = llvm::find(units, texture->image) - units.begin();
    if (unit == units.size()) {
      units.push_back(texture->image);
      const std::string number = std::to_string(unit);
      const bool shifts = site.hook.aligns && texture->image == site.hooked.image;
      code += filledIn(kUnitCode, "", unit) + (shifts ? "uniform vec2 glslcl_shift;\n" : "") +
              filledIn(kPositionCode, shifts ? " + glslcl_shift" : "", unit);
      pass.bindings.push_back({"texture" + number, texture->image});
      pass.uniforms.push_back(sizeUniform("texture_size" + number, texture->image));
      pass.uniforms.push_back(
          {"pixel_size" + number, {1 / widthOf(texture->image), 1 / heightOf(texture->image)}});
      pass.uniforms.push_back(offsetUniform("texture_off" + number, *texture));
      if (shifts)
        pass.uniforms.push_back(
            {"glslcl_shift",
             {texture->offset[0] - reference.offset[0], texture->offset[1] - reference.offset[1]}});
    }
    const std::string &own = name == "HOOKED" ? site.point : name;
    for (const std::string &alias : {name, own, own == "MAIN" ? "MAINPRESUB" : own})
      if (names.insert(alias).second)
        code += filledIn(kNameCode, alias, unit);
  }
  return true;
}

// Declares only the players' values that the hook mentions, to keep merged kernels small.
std::string Hooks::declareValues(const Site &site, const std::string &body, Pass &pass) const {
  const Expression frame = Expression::of(Term::Frame);
  // Multiples of the golden ratio, modulo 1, are spread evenly and are the same on every run.
  const Expression random =
      ((frame * 7 + (graph_.passes.size() + 1.0)) * 0.6180339887498949).apply(Term::Modulo, 1);
  const std::pair<const char *, Uniform> values[] = {
      {"int", {"frame", {frame}}},
      {"float", {"random", {random}}},
      {"vec2", sizeUniform("input_size", reference.image)},
      {"vec2", {"target_size", {outputSize()[0], outputSize()[1]}}},
      {"vec2", offsetUniform("tex_offset", reference)}};
  std::string code;
  for (const auto &[type, uniform] : values)
    if (mentions(body, uniform.name)) {
      code += "uniform " + std::string(type) + ' ' + uniform.name + ";\n";
      pass.uniforms.push_back(uniform);
    }

  Index index = site.file.firstParameter;
  for (const auto &[kind, parameter] : site.file.shader.settings) {
    const Expression value = Expression::of(Term::Parameter, index++);
    for (const auto &[name, number] : parameter.choices)
      code += "#define " + name + ' ' + std::to_string(static_cast<int>(number)) + '\n';
    const std::string type = parameter.scalar == ScalarType::Float ? "float"
                             : parameter.scalar == ScalarType::Int ? "int"
                                                                   : "uint";
    if (kind == Setting::Variable) {
      code += "uniform " + type + ' ' + parameter.name + ";\n";
      pass.uniforms.push_back({parameter.name, {value}});
    } else if (kind == Setting::Constant) {
      code += (llvm::Twine("const ") + type + " " + parameter.name + " = " + type + "(glslcl_" +
               parameter.name + ");\n")
                  .str();
      pass.macros.emplace_back("glslcl_" + parameter.name, value);
    } else {
      pass.macros.emplace_back(parameter.name, value);
    }
  }
  return code;
}

// Only libplacebo declares linearize(), so hooks that were written for mpv may have their own.
void Hooks::addSource(const Site &site, const std::string &code, const std::string &body,
                      Pass &pass) const {
  const Hook &hook = site.hook;
  const auto source = [&](const std::string &declarations) {
    ShaderText text(hook.body.place.file, hook.block[0] ? Stage::Compute : Stage::Fragment);
    return std::vector{
        text.declare(declarations).add(hook.body).declare(mainOf(hook)).source("450")};
  };
  pass.sources = source(code);
  if (!mentions(body, "linearize") && !mentions(body, "delinearize"))
    return;
  Pass trial = {.options = compileOptionsOf(graph_, pass)};
  chooseSources(trial, {source(transferFunctions(options_) + code), pass.sources});
  pass.sources = trial.sources;
}

Texture Hooks::resultOf(const Site &site, Index target) const {
  Texture result = {target, site.hooked.offset};
  const Expression ran = Expression::of(Term::IsWritten, target);
  for (unsigned axis = 0; axis < 2; ++axis) {
    Expression &offset = result.offset[axis];
    if (site.hook.aligns)
      offset = offset * (1 - ran) + reference.offset[axis] * ran;
    else if (site.hook.offset[axis] != 0)
      offset = offset + ran * site.hook.offset[axis] / sizeOf(target)[axis];
  }
  return result;
}

void Hooks::add(const Site &site, Texture &hooked) {
  const Hook &hook = site.hook;
  const FileLine &place = hook.body.place;
  Pass pass = {.name = place.file + ':' + std::to_string(place.line) +
                       (hook.description.empty() ? "" : " (" + hook.description + ')'),
               .options = dialectOptions(options_)};
  const std::optional<Expression> width = evaluate(site, hook.width, widthOf(hooked.image)),
                                  height = evaluate(site, hook.height, heightOf(hooked.image)),
                                  when = evaluate(site, hook.when, 1);
  std::string code = kHookPrologue + stageOf(hook);
  if (!width || !height || !when || !bindAll(site, pass, code))
    return;
  const std::string body = reachableCode(hook.body, pass.options);
  code += declareValues(site, body, pass);
  // The second term is 0, but skips the pass if its size asks about a texture that was not made.
  pass.condition = *when + 0 * width->apply(Term::Less, *height);

  const std::string &name = hook.save.empty() || hook.save == "HOOKED" ? site.point : hook.save;
  const bool isOwn = site.file.saved.contains(name) ||
                     llvm::is_contained(llvm::make_first_range(hook.binds), name);
  const Texture *earlier = isOwn ? textureNamed(site, name) : nullptr;
  const Index target =
      graph_.add({.name = name,
                  .size = {width->apply(Term::Round), height->apply(Term::Round), 1},
                  .format = formatOf(hook, site.point),
                  .fallback = earlier ? earlier->image : kNone});
  if (hook.block[0] || mentions(body, "discard")) // it may leave texels unwritten
    graph_.resources[target].clear.emplace();
  pass.uniforms.push_back(sizeUniform("glslcl_size", target));
  pass.bindings.push_back({hook.block[0] ? "out_image" : "", target});
  pass.size = sizeOf(target);
  for (unsigned axis = 0; axis < 2 && hook.block[0]; ++axis) {
    pass.launch = Pass::Groups;
    pass.size[axis] = (pass.size[axis] / hook.block[axis]).apply(Term::Ceil);
  }
  addSource(site, code, body, pass);
  graph_.passes.push_back(std::move(pass));

  const Texture result = saved_[name] = site.file.saved[name] = resultOf(site, target);
  if (name == site.point)
    hooked = result;
}

Texture Hooks::run(const std::string &point, Texture texture) {
  offer(point, texture);
  // A hook of both RGB and a plane has already run, if an RGB picture is being converted.
  const bool isConverted = !options_.planes && (point == "LUMA" || point == "CHROMA");
  for (File &file : files_) {
    file.saved[point] = texture;
    for (const Hook &hook : file.shader.hooks)
      if (llvm::is_contained(hook.points, point) &&
          !(isConverted && llvm::is_contained(hook.points, "RGB")))
        add({file, hook, point, Texture(texture)}, texture);
  }
  return texture;
}

void Hooks::warnOfUnknownBinds() {
  for (const auto &[name, place] : unknownBinds_)
    graph_.warnings.push_back(warningAt(place, "no earlier pass saves " + inQuotes(name) +
                                                   ", so the passes that bind it are skipped"));
}

} // namespace glslcl::effect::mpv
