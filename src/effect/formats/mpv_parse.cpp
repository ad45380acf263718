// Splits an mpv user shader into blocks, and reads its hooks and parameters.
#include "effect/formats/mpv.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace glslcl::effect::mpv {
namespace {

constexpr llvm::StringRef kHookPoints[] = {
    "RGB",          "LUMA",   "CHROMA",    "ALPHA",      "XYZ",        "CHROMA_SCALED",
    "ALPHA_SCALED", "NATIVE", "MAIN",      "LINEAR",     "SIGMOID",    "PREKERNEL",
    "POSTKERNEL",   "SCALED", "PREOUTPUT", "RGB_SCALED", "XYZ_SCALED", "OUTPUT"};

std::vector<Block> blocksOf(const Text &file) {
  std::vector<Block> blocks;
  bool inHeader = false;
  for (const Line &line : linesOf(file)) {
    llvm::StringRef text = line.text.trim();
    const bool isDirective = text.consume_front("//!");
    if (isDirective && !inHeader)
      blocks.emplace_back();
    inHeader = isDirective;
    if (isDirective) {
      const llvm::StringRef name = text.substr(0, text.find_first_of(" \t"));
      blocks.back().directives.push_back({name, text.substr(name.size()).trim(), line.place});
      blocks.back().body.place = {line.place.file, line.place.line + 1};
    } else if (!blocks.empty()) {
      (blocks.back().body.text += line.text) += '\n';
    }
  }
  return blocks;
}

// libplacebo, which renders for mpv, has two names for one texture.
std::string textureNameIn(const Block::Directive &directive) {
  return directive.value == "MAINPRESUB" ? "MAIN" : nameIn(directive);
}

double realIn(llvm::StringRef word, const Block::Directive &directive) {
  const std::optional<double> number = numberIn(word.rtrim("fFuU"));
  if (!number)
    refuseAt(directive.place, directive.name.str() + " needs a number, but has " + inQuotes(word));
  return *number;
}

Formula formulaIn(const Block::Directive &directive) {
  Formula formula = {{}, directive.place};
  for (const llvm::StringRef word : wordsOf(directive.value.split("//").first))
    formula.words.push_back(word.str());
  if (formula.words.empty())
    refuseAt(directive.place, directive.name.str() + " needs an expression");
  return formula;
}

void readOffset(const Block::Directive &directive, Hook &hook) {
  const std::vector<llvm::StringRef> words = wordsOf(directive.value);
  hook.aligns = directive.value == "ALIGN";
  if (!hook.aligns && words.size() != 2)
    refuseAt(directive.place, "OFFSET needs two numbers, or ALIGN");
  if (!hook.aligns)
    hook.offset = {realIn(words[0], directive), realIn(words[1], directive)};
}

void readCompute(const Block::Directive &directive, Hook &hook) {
  const std::vector<unsigned> counts = countsIn(directive, 2, 4, 1 << 16);
  if (counts.size() == 3)
    refuseAt(directive.place, "COMPUTE needs a block's size, and optionally a work-group's");
  hook.block = {counts[0], counts[1]};
  hook.threads = {counts[counts.size() - 2], counts.back()};
}

Hook parseHook(const Block &block, std::vector<std::string> &warnings) {
  Hook hook = {.body = block.body};
  for (const Block::Directive &directive : block.directives) {
    const llvm::StringRef name = directive.name;
    if (name == "HOOK") {
      hook.points.push_back(textureNameIn(directive));
      if (!llvm::is_contained(kHookPoints, hook.points.back()))
        warnings.push_back(warningAt(directive.place, inQuotes(hook.points.back()) +
                                                          " is not a point that can be hooked"));
    } else if (name == "BIND") {
      hook.binds.emplace_back(textureNameIn(directive), directive.place);
    } else if (name == "SAVE") {
      hook.save = textureNameIn(directive);
    } else if (name == "DESC") {
      hook.description = directive.value.str();
    } else if (name == "WIDTH" || name == "HEIGHT" || name == "WHEN") {
      (name == "WIDTH"    ? hook.width
       : name == "HEIGHT" ? hook.height
                          : hook.when) = formulaIn(directive);
    } else if (name == "OFFSET") {
      readOffset(directive, hook);
    } else if (name == "COMPONENTS") {
      hook.components = countsIn(directive, 1, 1, 4)[0];
    } else if (name == "COMPUTE") {
      readCompute(directive, hook);
    } else {
      refuseDirective(directive, "a hook");
    }
  }
  if (hook.points.empty())
    warnings.push_back(
        warningAt(block.directives[0].place, "this pass has no HOOK, so it never runs"));
  return hook;
}

// Returns whether it is an ENUM.
bool readType(const Block::Directive &directive, Setting &setting) {
  bool isEnum = false;
  for (const llvm::StringRef word : wordsOf(directive.value)) {
    if (word == "ENUM" || word == "DEFINE" || word == "int")
      setting.parameter.scalar = ScalarType::Int;
    else if (word == "uint" || word == "float")
      setting.parameter.scalar = word == "uint" ? ScalarType::Uint : ScalarType::Float;
    else if (word != "CONSTANT" && word != "DYNAMIC")
      refuseAt(directive.place,
               inQuotes(word) + " is none of float, int, uint, ENUM, DEFINE, CONSTANT, DYNAMIC");
    isEnum |= word == "ENUM";
    setting.parameter.isVarying |= word == "DYNAMIC";
    if (word == "DEFINE" || word == "CONSTANT")
      setting.kind = word == "DEFINE" ? Setting::Define : Setting::Constant;
  }
  return isEnum;
}

Setting parseSetting(const Block &block) {
  Setting setting;
  Parameter &parameter = setting.parameter;
  bool isEnum = false;
  for (const Block::Directive &directive : block.directives) {
    if (directive.name == "PARAM")
      parameter.name = nameIn(directive);
    else if (directive.name == "DESC")
      parameter.label = directive.value.str();
    else if (directive.name == "TYPE")
      isEnum = readType(directive, setting);
    else if (directive.name == "MINIMUM")
      parameter.minimum = {realIn(directive.value, directive)};
    else if (directive.name == "MAXIMUM")
      parameter.maximum = {realIn(directive.value, directive)};
    else
      refuseDirective(directive, "a PARAM");
  }
  const std::string body = withoutComments(block.body.text);
  const std::vector<llvm::StringRef> words = wordsOf(body, " \t\n");
  if (words.empty())
    refuseAt(block.body.place, "the PARAM " + inQuotes(parameter.name) + " needs a value below it");
  parameter.value = {isEnum ? 0 : realIn(words[0], {"PARAM", "", block.body.place})};
  for (size_t index = 0; isEnum && index < words.size(); ++index)
    parameter.choices.emplace_back(words[index].str(), index);
  return setting;
}

} // namespace

std::vector<unsigned> countsIn(const Block::Directive &directive, size_t least, size_t most,
                               unsigned largest) {
  std::vector<unsigned> counts;
  bool isValid = true;
  for (const llvm::StringRef word : wordsOf(directive.value.split("//").first))
    isValid &= !word.getAsInteger(10, counts.emplace_back()) && counts.back() >= 1 &&
               counts.back() <= largest;
  if (!isValid || counts.size() < least || counts.size() > most)
    refuseAt(
        directive.place,
        directive.name.str() + " needs " +
            (most == 1 ? "a whole number"
                       : std::to_string(least) + " to " + std::to_string(most) + " whole numbers") +
            " from 1 to " + std::to_string(largest) + ", but has " + inQuotes(directive.value));
  return counts;
}

std::string nameIn(const Block::Directive &directive) {
  if (!isIdentifier(directive.value))
    refuseAt(directive.place,
             directive.name.str() + " needs a name, but has " + inQuotes(directive.value));
  return directive.value.str();
}

void refuseDirective(const Block::Directive &directive, const std::string &block) {
  refuseAt(directive.place,
           inQuotes("//!" + directive.name.str()) + " is not a directive of " + block);
}

Shader parse(const Text &file) {
  Shader shader;
  for (const Block &block : blocksOf(file)) {
    const auto has = [&](llvm::StringRef name) {
      return std::ranges::count(block.directives, name, &Block::Directive::name) > 0;
    };
    if (has("TEXTURE"))
      shader.data.push_back(parseTexture(block));
    else if (has("BUFFER"))
      shader.data.push_back(parseBuffer(block));
    else if (has("PARAM"))
      shader.settings.push_back(parseSetting(block));
    else
      shader.hooks.push_back(parseHook(block, shader.warnings));
  }
  if (shader.hooks.empty() && shader.data.empty())
    refuseAt({file.place.file}, "an mpv shader needs a line such as //!HOOK MAIN");
  return shader;
}

} // namespace glslcl::effect::mpv
