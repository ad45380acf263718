// Reads a .glslp or .slangp preset: lines of `key = value`, and references to other presets.
#include "effect/formats/retro.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace glslcl::effect::retro {
namespace {

constexpr unsigned kMaxPresetPasses = 256, kMaxPresetFiles = 64;

constexpr std::pair<llvm::StringRef, Wrap> kWrapModes[] = {
    {"clamp_to_edge", Wrap::Clamp}, {"repeat", Wrap::Repeat}, {"mirrored_repeat", Wrap::Mirror}};

// A value is quoted, or ends at a blank or a comment.
llvm::StringRef unquoted(llvm::StringRef value) {
  value = value.trim();
  return value.consume_front("\"") ? value.split('"').first
                                   : value.substr(0, value.find_first_of(" \t#"));
}

class Config {
public:
  // The first value of a key holds, so a file's own lines are read before its references, and a
  // later reference before an earlier one.
  void read(const Text &file, Collection &collection) {
    open_.push_back(file.place.file);
    std::vector<Entry> references;
    for (const Line &line : linesOf(file)) {
      const auto [key, value] = line.text.split('=');
      std::optional<llvm::StringRef> path = directiveOn(line.text, "reference");
      if (path || (path = directiveOn(line.text, "include")))
        references.push_back(
            {besideFile(file.place.file, path->contains('"') ? unquoted(*path) : *path),
             line.place});
      else if (line.text.contains('=') && !key.contains('#'))
        entries.try_emplace(key.trim().str(), Entry{unquoted(value).str(), line.place});
    }
    for (const auto &[path, place] : llvm::reverse(references)) {
      const Text other = collection.partOfPreset(path, place);
      if (llvm::is_contained(open_, other.place.file))
        refuseAt(place,
                 "the references form a cycle: " + inQuotes(other.place.file) + " leads back here");
      if (++filesRead_ > kMaxPresetFiles)
        refuseAt(place,
                 "a preset may refer to " + std::to_string(kMaxPresetFiles) + " files at most");
      read(other, collection);
    }
    open_.pop_back();
  }

  const Entry *find(const std::string &key) const {
    const auto found = entries.find(key);
    return found == entries.end() || found->second.value.empty() ? nullptr : &found->second;
  }

  std::string text(const std::string &key) const { return find(key) ? find(key)->value : ""; }

  std::optional<double> number(const std::string &key, double least, double most) {
    const Entry *entry = find(key);
    const std::optional<double> value =
        entry ? typedNumberIn(entry->value, inQuotes(key), entry->place, warnings) : std::nullopt;
    if (entry && !(value && *value >= least && *value <= most))
      refuseAt(entry->place, inQuotes(key) + " needs a number from " +
                                 std::to_string(std::lround(least)) + " to " +
                                 std::to_string(std::lround(most)) + ", but has " +
                                 inQuotes(entry->value));
    return value;
  }

  bool truth(const std::string &key, bool absent = false) {
    const Entry *entry = find(key);
    if (entry && !truthIn(entry->value))
      warnings.push_back(warningAt(entry->place, inQuotes(key) + " has " + inQuotes(entry->value) +
                                                     ", which is neither true nor false"));
    return truthIn(text(key)).value_or(absent);
  }

  std::map<std::string, Entry> entries;
  std::vector<std::string> warnings;

private:
  std::vector<std::string> open_;
  unsigned filesRead_ = 0;
};

Sampler samplerOf(bool isLinear, bool hasMipmaps, llvm::StringRef wrapMode) {
  const Filter filter = isLinear ? Filter::Linear : Filter::Nearest;
  Sampler sampler = {filter, filter,
                     !hasMipmaps ? MipFilter::None
                     : isLinear  ? MipFilter::Linear
                                 : MipFilter::Nearest};
  sampler.wrap.fill(Wrap::Border); // also for a mode that RetroArch does not know
  for (const auto &[name, wrap] : kWrapModes)
    if (name == wrapMode)
      sampler.wrap.fill(wrap);
  return sampler;
}

std::optional<std::array<Scale, 2>> scaleOf(Config &config, const std::string &number) {
  constexpr double kMaxFactor = 1 << 17;
  std::array<Scale, 2> scale;
  bool isGiven = false;
  for (unsigned axis = 0; axis < 2; ++axis) {
    const auto key = [&](const std::string &stem) {
      const std::string both = stem + number, own = stem + (axis ? "_y" : "_x");
      return config.find(both) ? both : own + number;
    };
    if (const Entry *type = config.find(key("scale_type"))) {
      if (type->value != "source" && type->value != "viewport" && type->value != "absolute")
        refuseAt(type->place, inQuotes(type->value) + " is none of source, viewport, absolute");
      scale[axis].type = type->value == "source"     ? Scale::Source
                         : type->value == "viewport" ? Scale::Viewport
                                                     : Scale::Absolute;
      isGiven = true;
    }
    if (const std::optional<double> factor = config.number(key("scale"), 0, kMaxFactor))
      scale[axis].factor = *factor;
    else if (scale[axis].type == Scale::Absolute)
      scale[axis].type = Scale::Source;
  }
  return isGiven ? std::optional(scale) : std::nullopt;
}

PresetPass passOf(Config &config, unsigned index, const FileLine &count) {
  const std::string number = std::to_string(index);
  const Entry *path = config.find("shader" + number);
  if (!path)
    refuseAt(count, "the preset has no 'shader" + number + "'");
  return {
      besideFile(path->place.file, path->value),
      config.text("alias" + number),
      path->place,
      scaleOf(config, number),
      samplerOf(config.truth("filter_linear" + number), config.truth("mipmap_input" + number),
                config.text("wrap_mode" + number)),
      config.truth("float_framebuffer" + number),
      config.truth("srgb_framebuffer" + number),
      static_cast<unsigned>(config.number("frame_count_mod" + number, 0, INT32_MAX).value_or(0))};
}

} // namespace

PresetPass defaultPass(const std::string &path) {
  return {.path = path, .sampler = samplerOf(false, false, "")};
}

Preset parsePreset(const Text &file, Collection &collection) {
  Config config;
  config.read(file, collection);
  const std::optional<double> count = config.number("shaders", 1, kMaxPresetPasses);
  if (!count)
    refuseAt({file.place.file}, "a preset needs a line such as 'shaders = 1', or a #reference");
  Preset preset;
  for (unsigned index = 0; index < static_cast<unsigned>(*count); ++index)
    preset.passes.push_back(passOf(config, index, config.find("shaders")->place));
  const std::string names = config.text("textures");
  for (const llvm::StringRef word : wordsOf(names, "; ")) {
    const std::string name = word.str();
    const Entry *path = config.find(name);
    if (!path)
      refuseAt(config.find("textures")->place,
               "the preset gives no file for the texture " + inQuotes(name));
    preset.lookUps.push_back(
        {name, besideFile(path->place.file, path->value), path->place,
         samplerOf(config.truth(name + "_linear", true), config.truth(name + "_mipmap"),
                   config.text(name + "_wrap_mode"))});
  }
  if (const double pass = config.number("feedback_pass", -1, kMaxPresetPasses).value_or(-1);
      pass >= 0 && pass < *count)
    preset.feedbackPass = static_cast<unsigned>(pass);
  preset.entries = std::move(config.entries);
  preset.warnings = std::move(config.warnings);
  return preset;
}

} // namespace glslcl::effect::retro
