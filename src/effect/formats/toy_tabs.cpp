// Reads a Shadertoy from a JSON export, in the site's spelling or the API's, or from loose files.
#include "effect/formats/json.h"
#include "effect/formats/shader_text.h"
#include "effect/formats/toy.h"

#include <llvm/ADT/STLExtras.h>

namespace glslcl::effect::toy {
namespace {

struct TabNames {
  llvm::StringRef flag, siteId, apiId, preview;
};
constexpr TabNames kTabNames[] = {{"a", "4dXGR8", "257", "buffer00.png"},
                                  {"b", "XsXGR8", "258", "buffer01.png"},
                                  {"c", "4sXGR8", "259", "buffer02.png"},
                                  {"d", "XdfGR8", "260", "buffer03.png"},
                                  {"cube", "4dX3Rr", "41", "cubemap00.png"}};

constexpr std::pair<llvm::StringRef, Channel::Kind> kChannelKinds[] = {
    {"texture", Channel::Texture},   {"video", Channel::Texture}, {"webcam", Channel::Texture},
    {"cubemap", Channel::CubeMap},   {"volume", Channel::Volume}, {"buffer", Channel::Tab},
    {"keyboard", Channel::Keyboard}, {"music", Channel::Sound},   {"musicstream", Channel::Sound},
    {"mic", Channel::Sound},         {"sound", Channel::Sound},   {"input", Channel::Input}};

std::optional<Channel::Kind> kindNamed(llvm::StringRef name) {
  for (const auto &[known, kind] : kChannelKinds)
    if (known == name)
      return kind;
  return std::nullopt;
}

std::optional<unsigned> tabNamed(llvm::StringRef name) {
  for (unsigned tab = 0; tab < std::size(kTabNames); ++tab)
    if (const auto &[flag, siteId, apiId, preview] = kTabNames[tab];
        name == flag || name == siteId || name == apiId || name == preview)
      return tab;
  return std::nullopt;
}

// Returns whether the word is a setting of a sampler.
bool applySetting(Channel &channel, llvm::StringRef word) {
  Sampler &sampler = channel.sampler;
  if (word == "nearest" || word == "linear" || word == "mipmap") {
    sampler.magFilter = sampler.minFilter = word == "nearest" ? Filter::Nearest : Filter::Linear;
    sampler.mipFilter = word == "mipmap" ? MipFilter::Linear : MipFilter::None;
  } else if (word == "clamp" || word == "repeat") {
    sampler.wrap.fill(word == "clamp" ? Wrap::Clamp : Wrap::Repeat);
  } else if (word == "noflip") {
    channel.flips = false;
  } else if (word == "srgb") {
    channel.isSrgb = true;
  } else {
    return false;
  }
  return true;
}

Channel exportedChannel(const Json *input, const FileLine &place, const LoadOptions &options) {
  const auto either = [&](const char *site, const char *api) {
    return textOf(memberOf(input, memberOf(input, site) ? site : api));
  };
  const std::string type = either("type", "ctype"), path = either("filepath", "src");
  const std::optional<Channel::Kind> kind = kindNamed(type);
  if (!kind)
    refuseAt(place, inQuotes(type) + " is not a kind of channel that Shadertoy has");
  Channel channel = {
      .kind = *kind, .id = either("id", "id"), .name = path.substr(path.rfind('/') + 1)};
  if (type == "video" || type == "webcam")
    channel.name = type + ' ' + channel.name;
  else if (!options.mediaFolder.empty())
    channel.path = besideFile(options.mediaFolder + '/', channel.name);
  const std::optional<unsigned> tab =
      tabNamed(channel.id) ? tabNamed(channel.id) : tabNamed(channel.name);
  if (channel.kind == Channel::Tab && !tab)
    refuseAt(place,
             "a channel reads the buffer " + inQuotes(channel.id) + ", which is none of A to D");
  if (tab &&
      (channel.kind == Channel::Tab || (channel.kind == Channel::CubeMap && tab == kCubeTab))) {
    channel.kind = Channel::Tab;
    channel.tab = *tab;
  }
  const Json *sampler = memberOf(input, "sampler");
  applySetting(channel, textOf(memberOf(sampler, "filter")));
  applySetting(channel, textOf(memberOf(sampler, "wrap")));
  channel.flips = isTrue(memberOf(sampler, "vflip"));
  channel.isSrgb = isTrue(memberOf(sampler, "srgb"));
  return channel;
}

unsigned tabOfPass(const Json *pass, const std::string &type, const FileLine &place) {
  if (type == "image" || type == "cubemap")
    return type == "image" ? kImageTab : kCubeTab;
  if (type != "buffer")
    refuseAt(place, inQuotes(type) + " is not a kind of pass that Shadertoy has");
  std::optional<unsigned> tab =
      tabNamed(llvm::StringRef(textOf(memberOf(pass, "name"))).take_back().lower());
  for (const Json *output : elementsOf(memberOf(pass, "outputs")))
    if (const std::optional<unsigned> named = tabNamed(textOf(memberOf(output, "id"))))
      tab = named;
  if (!tab || *tab >= kBuffers)
    refuseAt(place, "this buffer is none of A to D");
  return *tab;
}

// "a", "keyboard", "input", "photo.png" or "cubemap:sky.jpg", and then settings after commas.
Channel looseChannel(llvm::StringRef value, const LoadOptions &options) {
  const std::vector<llvm::StringRef> words = wordsOf(value, ",");
  const llvm::StringRef what = words.empty() ? "" : words[0];
  Channel channel;
  if (const std::optional<unsigned> tab = tabNamed(what.lower())) {
    channel = {.kind = Channel::Tab, .tab = *tab};
  } else {
    const std::optional<Channel::Kind> kind = kindNamed(what.split(':').first);
    if (what.empty() || kind == Channel::Tab)
      refuse("name a buffer by its letter, a to d");
    channel.kind = kind.value_or(Channel::Texture);
    channel.path = (kind ? what.split(':').second : what).str();
    channel.name = what.str();
    channel.mustExist = !channel.path.empty();
    channel.flips = channel.kind != Channel::CubeMap;
  }
  // As the site sets pictures, but not videos.
  const bool isStill = channel.kind != Channel::Input || !options.planes;
  if (channel.kind >= Channel::Input && channel.kind <= Channel::Volume && isStill) {
    applySetting(channel, "mipmap");
    applySetting(channel, "repeat");
  }
  for (const llvm::StringRef word : llvm::drop_begin(words))
    if (!applySetting(channel, word))
      refuse(inQuotes(word) + " is none of nearest, linear, mipmap, clamp, repeat, noflip, srgb");
  return channel;
}

} // namespace

Toy fromExport(const Text &file, const LoadOptions &options) {
  const Json root = parseJson(file);
  const Json *shader = &root;
  if (memberOf(shader, "shaders")) // the site's export of all of a user's shaders
    shader = memberOf(shader, "shaders");
  Toy toy = {.isFromTheSite = true};
  if (const std::vector<const Json *> all = elementsOf(shader); !all.empty()) {
    shader = all[0];
    if (all.size() > 1)
      toy.warnings.push_back(warningAt({file.place.file}, "only the first of its shaders runs"));
  }
  if (memberOf(shader, "Shader"))
    shader = memberOf(shader, "Shader");
  for (const Json *pass : elementsOf(memberOf(shader, "renderpass"))) {
    const std::string type = textOf(memberOf(pass, "type")), name = textOf(memberOf(pass, "name"));
    const FileLine place = {file.place.file + " (" + (name.empty() ? type : name) + ')'};
    Text code = normalizedText(place.file, textOf(memberOf(pass, "code")));
    if (type == "sound") {
      toy.warnings.push_back(warningAt({file.place.file}, "the Sound tab is skipped"));
    } else if (type == "common") {
      toy.common = std::move(code);
    } else {
      Tab &tab = toy.tabs[tabOfPass(pass, type, place)].emplace(Tab{std::move(code)});
      for (const Json *input : elementsOf(memberOf(pass, "inputs"))) {
        unsigned number = 0;
        if (llvm::StringRef(textOf(memberOf(input, "channel"))).getAsInteger(10, number) ||
            number > 3)
          refuseAt(place, "a channel's number must be from 0 to 3");
        tab.channels[number] = exportedChannel(input, place, options);
      }
    }
  }
  if (!toy.tabs[kImageTab])
    refuseAt({file.place.file},
             "this is not a Shadertoy export: no 'renderpass' has the type 'image'");
  return toy;
}

Toy fromLooseFiles(const Text &image, const LoadOptions &options, Collection &collection) {
  Toy toy;
  Tab &last = toy.tabs[kImageTab].emplace(Tab{image});
  for (const auto &[name, path] : options.tabs) {
    const std::optional<unsigned> tab = tabNamed(llvm::StringRef(name).lower());
    if (!tab && llvm::StringRef(name).lower() != "common")
      refuse("the tab " + inQuotes(name) + " is none of common, a, b, c, d, cube");
    if (tab)
      toy.tabs[*tab] = Tab{collection.named(path)};
    else
      toy.common = collection.named(path);
  }
  const std::string code = reachableCode(image, options.compile) + '\n' +
                           reachableCode(toy.common.value_or(Text()), options.compile);
  for (unsigned number = 0; number < 4; ++number) {
    const bool isNamed = mentions(code, "iChannel" + std::to_string(number)) ||
                         mentions(code, "iCh" + std::to_string(number));
    if (isNamed || mentions(code, "iChannelResolution")) {
      last.channels[number] = looseChannel("input", options);
      last.channels[number].isOnlyMeasured = !isNamed;
    }
  }
  for (const auto &entry : options.channels)
    about("the channel " + inQuotes(entry.first), [&] {
      const std::string key = llvm::StringRef(entry.first).lower();
      const llvm::StringRef owner = llvm::StringRef(key).drop_back(std::min<size_t>(key.size(), 2));
      const std::optional<unsigned> tab =
          owner.empty() || owner == "image" ? kImageTab : tabNamed(owner);
      if (!tab || key.empty() || key.back() < '0' || key.back() > '3' ||
          (key.size() > 1 && key[key.size() - 2] != '.'))
        refuse("expected a number from 0 to 3, or a tab and a number such as a.0");
      if (!toy.tabs[*tab])
        refuse("no file is given for its tab");
      Channel &channel = toy.tabs[*tab]->channels[key.back() - '0'];
      channel = looseChannel(entry.second, options);
      if (channel.mustExist)
        for (const std::string &path : filesOf(channel))
          collection.allow(path);
    });
  return toy;
}

} // namespace glslcl::effect::toy
