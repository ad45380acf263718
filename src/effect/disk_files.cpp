// The default way to reach an effect's files. It is the library's only use of the disk and codecs.
#include "effect/errors.h"
#include "io/files.h"
#include "media/picture.h"

#include <glslcl/effect.hpp>

#include <filesystem>

namespace glslcl::effect {
namespace {

constexpr size_t kMaxEffectFileBytes = 256 << 20; // so that a device or an endless pipe is refused

// They are part of the library, so that they are found however it was installed.
constexpr std::pair<std::string_view, std::string_view> kShippedShaders[] = {
#include "effect/shipped_shaders.inc"
};

std::optional<std::string> shippedShader(std::string_view name) {
  for (const auto &[own, text] : kShippedShaders)
    if (own == name)
      return std::string(text);
  return std::nullopt;
}

std::optional<std::string> readFromDisk(const std::string &path) {
  std::error_code error;
  if (std::filesystem::status(path, error).type() == std::filesystem::file_type::not_found)
    return shippedShader(path);
  std::string bytes = io::readInput(path == "-" ? "./-" : path, kMaxEffectFileBytes);
  if (bytes.size() > kMaxEffectFileBytes)
    refuse(inQuotes(path) + " is larger than the 256 MiB that an effect's file may have");
  return bytes;
}

Pixels decodeWithCodecs(std::string_view bytes) {
  const Frame picture = media::decodePicture(bytes);
  return {picture.info.image, {picture.bytes().begin(), picture.bytes().end()}};
}

} // namespace

Files diskFiles() { return {readFromDisk, decodeWithCodecs}; }

} // namespace glslcl::effect
