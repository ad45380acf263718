// libretro's shaders and presets, as their files give them.
#pragma once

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
  Place place;
  std::optional<std::array<Scale, 2>> scale;
  Sampler sampler; // for its source, wherever that is read
  bool isFloat = false, isSrgb = false;
  unsigned framePeriod = 0;
};

struct LookUp {
  std::string name, path;
  Place place;
  Sampler sampler;
};

struct Preset {
  std::vector<PresetPass> passes;
  std::vector<LookUp> lookUps;
  std::optional<unsigned> feedbackPass;
  std::map<std::string, double> values; // every key that holds a number; some name parameters
};

Preset parsePreset(const Text &file, const Files &files);
PresetPass defaultPass(const std::string &path);

// One .glsl or .slang file, which holds both stages.
struct Shader {
  bool isSlang;
  std::vector<ShaderText> stages;
  std::vector<Parameter> parameters;
  std::string alias;
  std::optional<Format> format;
  bool coversTarget; // it plainly writes every pixel
};

// `prologue` has macros for a .glsl shader.
Shader parseShader(const Text &file, const Files &files, const std::string &prologue);

} // namespace glslcl::effect::retro
