// An mpv user shader as its file lays it out: blocks that start with "//!" directives.
#pragma once

#include "effect/formats/text.h"

namespace glslcl::effect::mpv {

// An expression in reverse Polish notation. Its names get their meaning where the hook runs.
struct Formula {
  std::vector<std::string> words; // empty if the directive is absent
  FileLine place;
};

struct Hook {
  std::string description;
  std::vector<std::string> points;
  std::vector<std::pair<std::string, FileLine>> binds;
  std::string save; // empty to replace the hooked texture
  Formula width, height, when;
  std::array<double, 2> offset = {}; // in the new texture's pixels
  bool aligns = false;
  unsigned components = 0;
  std::array<unsigned, 2> block = {}, threads = {}; // zeros for a fragment shader
  Text body;
};

// A TEXTURE or a BUFFER.
struct Data {
  Resource resource;
  Sampler sampler;
  bool isStorage = false;
  std::string members; // of a buffer
};

struct Setting {
  enum Kind : uint8_t { Variable, Constant, Define } kind = Variable;
  Parameter parameter;
};

struct Shader {
  std::vector<Hook> hooks;
  std::vector<Data> data;
  std::vector<Setting> settings;
  std::vector<std::string> warnings;
};

Shader parse(const Text &file);

// The lines of one block.
struct Block {
  struct Directive {
    llvm::StringRef name, value;
    FileLine place;
  };
  std::vector<Directive> directives;
  Text body;
};
Data parseTexture(const Block &block);
Data parseBuffer(const Block &block);

// From `least` to `most` whole numbers, each from 1 to `largest`.
std::vector<unsigned> countsIn(const Block::Directive &directive, size_t least, size_t most,
                               unsigned largest);
std::string nameIn(const Block::Directive &directive);
[[noreturn]] void refuseDirective(const Block::Directive &directive, const std::string &block);

} // namespace glslcl::effect::mpv
