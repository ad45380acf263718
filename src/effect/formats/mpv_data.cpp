// The TEXTURE and BUFFER blocks of an mpv user shader, whose contents are hexadecimal bytes.
#include "effect/formats/mpv.h"

#include <llvm/ADT/StringExtras.h>

#include <cstring>

namespace glslcl::effect::mpv {
namespace {

constexpr unsigned kMaxTextureSide = 1 << 16;

std::vector<std::byte> bytesIn(const Text &body) {
  std::vector<std::byte> bytes;
  bool isHalfDone = false;
  for (const Line &line : linesOf(body))
    for (const char c : line.text.split("//").first) {
      if (llvm::isSpace(c))
        continue;
      if (!llvm::isHexDigit(c))
        refuseAt(line.place, "the data must be hexadecimal, but has " + inQuotes({&c, 1}));
      if (!std::exchange(isHalfDone, !isHalfDone))
        bytes.emplace_back();
      bytes.back() = bytes.back() << 4 | static_cast<std::byte>(llvm::hexDigitValue(c));
    }
  if (isHalfDone)
    refuseAt(body.place, "the data has an odd number of digits");
  return bytes;
}

struct TexelLayout {
  Format format;   // with four channels in place of three, which devices lack
  size_t channels; // in the file
};

// The players' names are GLSL's, with "hf" for halves, "u" for "ui", "s" for "_snorm", and "rgb".
TexelLayout layoutNamed(const Block::Directive &directive) {
  const std::string lower = directive.value.lower();
  const size_t channels = std::min(lower.find_first_not_of("rgba"), lower.size());
  std::string depth = lower.substr(channels);
  if (depth == "16hf")
    depth = "16f";
  depth += depth.ends_with('u') ? "i" : "";
  if (depth.ends_with('s'))
    depth.replace(depth.size() - 1, 1, "_snorm");
  if (const std::optional<Format> format = Format::find(lower))
    return {*format, format->channels()};
  if (const std::optional<Format> format =
          Format::find((channels == 3 ? "rgba" : lower.substr(0, channels)) + depth))
    return {*format, channels};
  refuseAt(directive.place, inQuotes(directive.value) + " is not a format, as rgba16f and r8 are");
}

std::vector<std::byte> texelsFor(const std::vector<std::byte> &bytes, const TexelLayout &layout,
                                 uint64_t count, const FileLine &place) {
  Format stored = layout.format;
  const auto length = [&] { return count * layout.channels * stored.bytes() / stored.channels(); };
  const uint64_t expected = length();
  // The players take the texels of "rgba16f" as 32-bit floats, and only "rgba16hf" as halves.
  if (const std::string_view name = stored.name();
      name.ends_with("16f") && bytes.size() == 2 * expected)
    stored = Format(std::string(name.substr(0, name.size() - 3)) + "32f");
  if (bytes.size() != length())
    refuseAt(place, "the texture's SIZE and FORMAT need " + std::to_string(expected) +
                        " bytes, but it has " + std::to_string(bytes.size()));
  std::vector<std::byte> padded(count * stored.bytes());
  const size_t each = bytes.size() / count;
  for (size_t texel = 0; texel < count; ++texel)
    std::memcpy(&padded[texel * stored.bytes()], &bytes[texel * each], each);
  if (stored == layout.format && layout.channels == stored.channels())
    return padded;
  std::vector<double> values(4 * count);
  stored.decode(padded, std::span(values));
  for (size_t texel = 0; layout.channels == 3 && texel < count; ++texel)
    values[4 * texel + 3] = 1;
  std::vector<std::byte> texels(count * layout.format.bytes());
  layout.format.encode(std::span<const double>(values), texels);
  return texels;
}

template <class Value>
Value choiceIn(const Block::Directive &directive,
               std::initializer_list<std::pair<llvm::StringRef, Value>> choices) {
  std::string names;
  for (const auto &[name, value] : choices) {
    if (directive.value == name)
      return value;
    names += (names.empty() ? "" : ", ") + name.str();
  }
  refuseAt(directive.place, inQuotes(directive.value) + " is none of " + names);
}

} // namespace

Data parseTexture(const Block &block) {
  Data texture = {.sampler = {Filter::Nearest, Filter::Nearest}};
  Resource &resource = texture.resource;
  std::vector<unsigned> extents;
  std::optional<TexelLayout> layout;
  for (const Block::Directive &directive : block.directives) {
    if (directive.name == "TEXTURE")
      resource.name = nameIn(directive);
    else if (directive.name == "SIZE")
      extents = countsIn(directive, 1, 3, kMaxTextureSide);
    else if (directive.name == "FORMAT")
      layout = layoutNamed(directive);
    else if (directive.name == "FILTER")
      texture.sampler.magFilter = texture.sampler.minFilter =
          choiceIn<Filter>(directive, {{"NEAREST", Filter::Nearest}, {"LINEAR", Filter::Linear}});
    else if (directive.name == "BORDER")
      texture.sampler.wrap.fill(choiceIn<Wrap>(
          directive, {{"CLAMP", Wrap::Clamp}, {"REPEAT", Wrap::Repeat}, {"MIRROR", Wrap::Mirror}}));
    else if (directive.name == "STORAGE")
      texture.isStorage = resource.isPersistent = true;
    else
      refuseDirective(directive, "a TEXTURE");
  }
  const FileLine &place = block.directives[0].place;
  if (extents.empty() || !layout)
    refuseAt(place, "a TEXTURE needs a SIZE and a FORMAT");
  resource.type = std::array{ImageType::D1, ImageType::D2, ImageType::D3}[extents.size() - 1];
  extents.resize(3, 1);
  resource.size = {extents[0], extents[1], extents[2]};
  resource.format = layout->format;
  if (const std::vector<std::byte> bytes = bytesIn(block.body);
      !bytes.empty() || !texture.isStorage)
    resource.contents = std::make_shared<std::vector<std::byte>>(
        texelsFor(bytes, *layout, uint64_t{extents[0]} * extents[1] * extents[2], place));
  return texture;
}

Data parseBuffer(const Block &block) {
  Data buffer;
  Resource &resource = buffer.resource;
  resource.isBuffer = true;
  std::string numbered; // the members, under the lines that they have in the file
  for (const Block::Directive &directive : block.directives) {
    if (directive.name == "BUFFER") {
      resource.name = nameIn(directive);
    } else if (directive.name == "VAR") {
      const std::string member = directive.value.rtrim(';').str() + ";\n";
      buffer.members += member;
      numbered += "#line " + std::to_string(directive.place.line) + '\n' + member;
    } else if (directive.name == "STORAGE") {
      buffer.isStorage = resource.isPersistent = true;
    } else {
      refuseDirective(directive, "a BUFFER");
    }
  }
  const FileLine &place = block.directives[0].place;
  if (buffer.members.empty())
    refuseAt(place, "a BUFFER needs a VAR");
  const std::string probe =
      std::string("#version 450\n") +
      (buffer.isStorage ? "layout(std430) buffer" : "layout(std140) uniform") +
      " glslcl_block {\n" + numbered + "};\nvoid main() {}";
  const size_t size = reflect({{place.file, probe, Stage::Fragment}}).resources.at(0).minimumSize;
  std::vector<std::byte> bytes = bytesIn(block.body);
  if (bytes.size() > size + 15 || (!bytes.empty() && bytes.size() + 15 < size))
    refuseAt(place, "the buffer's variables need " + std::to_string(size) + " bytes, but it has " +
                        std::to_string(bytes.size()));
  resource.size[0] = static_cast<double>(std::max(size, bytes.size()));
  if (!bytes.empty())
    resource.contents = std::make_shared<std::vector<std::byte>>(std::move(bytes));
  return buffer;
}

} // namespace glslcl::effect::mpv
