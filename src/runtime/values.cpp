// The members of the runtime's plain value types, which need no device.
#include <glslcl/runtime.hpp>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <bit>

namespace glslcl {

Error::Error(Kind kind, const std::string &message, std::vector<Diagnostic> diagnostics)
    : std::runtime_error(message), kind_(kind),
      diagnostics_(std::make_shared<std::vector<Diagnostic>>(std::move(diagnostics))) {}

ImageInfo ImageInfo::level(unsigned level) const {
  const auto halved = [&](uint32_t size) { return level < 32 ? std::max(size >> level, 1U) : 1; };
  return {
      type,    format, halved(width), halved(height), type == ImageType::D3 ? halved(depth) : depth,
      samples, 1};
}

uint64_t ImageInfo::bytes() const {
  uint64_t total = format.bytes();
  for (const uint64_t extent : {width, height, depth, samples})
    total = llvm::SaturatingMultiply(total, extent);
  return total;
}

unsigned ImageInfo::fullLevels() const {
  using enum ImageType;
  if (type == Rect || type == Buffer || type == D2Multisample || type == D2MultisampleArray)
    return 1;
  return std::bit_width(std::max({width, height, type == D3 ? depth : 1}));
}

} // namespace glslcl
