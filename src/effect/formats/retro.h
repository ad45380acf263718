// libretro's shaders and presets, as their files give them.
#pragma once

#include "effect/formats/collection.h"
#include "effect/formats/shader_text.h"

namespace glslcl::effect::retro {

// An sRGB target holds linear values from 0 to 1. Sixteen bits keep them more finely than sRGB's
// eight do, and can be filtered without decoding.
inline constexpr const char *kSrgbTarget = "rgba16";

struct Scale {
  enum Type : uint8_t { Source, Viewport, Absolute } type = Source;
  double factor = 1;
};

struct PresetPass {
  std::string path, alias;
  FileLine place;
  std::optional<std::array<Scale, 2>> scale;
  Sampler sampler; // for its source, wherever that is read
  bool isFloat = false, isSrgb = false;
  unsigned framePeriod = 0;
};

struct LookUp {
  std::string name, path;
  FileLine place;
  Sampler sampler;
};

struct Entry {
  std::string value;
  FileLine place;
};

struct Preset {
  std::vector<PresetPass> passes;
  std::vector<LookUp> lookUps;
  std::optional<unsigned> feedbackPass;
  std::map<std::string, Entry> entries; // by key; some keys name parameters
  std::vector<std::string> warnings;
};

Preset parsePreset(const Text &file, Collection &collection);
PresetPass defaultPass(const std::string &path);

// One .glsl or .slang file, which holds both stages.
struct Shader {
  bool isSlang;
  std::vector<ShaderText> stages;
  std::vector<Parameter> parameters;
  std::string alias;
  std::optional<Format> format;
  std::vector<std::string> warnings;
};

// `prologue` has macros for a .glsl shader.
Shader parseShader(const Text &file, const Collection &collection, const std::string &prologue);

// Whether the vertex shader only passes the quad on, and the fragment shader keeps every pixel.
bool coversTarget(const Pass &pass);

} // namespace glslcl::effect::retro
