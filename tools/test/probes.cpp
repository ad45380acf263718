// The commands that compare pixels and buffer contents with what is expected.
#include "calls.h"
#include "runner.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

namespace glslcl::shader_test {
namespace {

std::string spell(Exact value, int digits) {
  std::array<char, 32> buffer = {};
  std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::general, digits);
  return buffer.data();
}

std::string spell(std::span<const double> values, int digits) {
  std::string text;
  for (const double value : values)
    text += (text.empty() ? "" : " ") + spell(value, digits);
  return text;
}

Exact fetch(const Buffer &buffer, uint64_t offset, ScalarType type) {
  std::vector<std::byte> bytes(bytesOf(type));
  buffer.range(offset, bytes.size()).download(bytes);
  return loadScalar(bytes, type);
}

// piglit compares a rectangle of 8-bit pixels as codes, which is a little more lenient.
bool isClose(double observed, double expected, double tolerance, bool asCodes) {
  if (asCodes)
    return std::abs(std::round(observed * 255) - std::floor(expected * 255 + 1e-4)) <=
           std::ceil(tolerance * 255);
  return observed == expected || std::abs(observed - expected) <= tolerance;
}

// A fraction of `size`, rounded as piglit's floats round it.
uint32_t toPixels(double value, uint32_t size, bool isRelative) {
  const float pixels = static_cast<float>(value) * static_cast<float>(isRelative ? size : 1);
  if (!(pixels >= 0 && pixels < 0x1p31F))
    throw Failure("the probe lies outside the framebuffer");
  return static_cast<uint32_t>(pixels);
}

} // namespace

void ScriptRunner::tolerance(Words &words) {
  std::ranges::copy(words.numbers(4), tolerance_.begin());
}

void ScriptRunner::compareTexels(const Image &image, std::array<uint32_t, 4> rectangle,
                                 const std::vector<double> &expected, bool isRectangle) {
  const auto [left, bottom, width, height] = rectangle;
  const ImageInfo &info = image.info();
  if (left + width > info.width || bottom + height > info.height)
    throw Failure("the probe lies outside the framebuffer");
  const bool asCodes = isRectangle && info.format == Format("rgba8");
  const HostMemory memory = image.map(MapMode::Read);
  const size_t size = info.format.bytes();
  const std::byte *passed = nullptr;
  for (uint32_t y = bottom; y < bottom + height; ++y)
    for (uint32_t x = left; x < left + width; ++x) {
      const std::byte *texel = memory.bytes().data() + y * memory.rowPitch() + x * size;
      if (passed && std::memcmp(passed, texel, size) == 0)
        continue;
      Color observed = {};
      info.format.decode({texel, size}, observed);
      for (size_t channel = 0; channel < expected.size(); ++channel)
        if (!isClose(observed[channel], expected[channel], tolerance_[channel], asCodes))
          return report("at (" + std::to_string(x) + ", " + std::to_string(y) + ") expected " +
                        spell(expected, 6) + ", observed " +
                        spell(std::span(observed).first(expected.size()), 6));
      passed = texel;
    }
}

void ScriptRunner::probePixels(Words &words, bool isRelative) {
  const bool isAll = !isRelative && words.accept("all"), isRectangle = words.accept("rect");
  const size_t channels = words.choice<size_t>({{"rgba", 4}, {"rgb", 3}, {"depth", 1}});
  const ScalarType type = words.accept("int") ? ScalarType::Int : ScalarType::Float;
  const Image &image = channels == 1 ? depthBuffer() : readTarget_;
  const std::array size = {image.info().width, image.info().height};
  std::array<uint32_t, 4> rectangle = {0, 0, isAll ? size[0] : 1, isAll ? size[1] : 1};
  for (unsigned index = 0; !isAll && index < (isRectangle ? 4 : 2); ++index) {
    rectangle[index] = toPixels(words.number(), size[index % 2], isRelative);
    if (isRelative && !isRectangle)
      rectangle[index] = std::min(rectangle[index], size[index] - 1);
  }
  compareTexels(image, rectangle, words.numbers(channels, type), isAll || isRectangle);
}

void ScriptRunner::compareScalar(const std::string &where, ScalarType type, Exact observed,
                                 const std::string &relation, Exact expected) {
  const bool holds = Words(relation).choice<bool>(
      {{"==", observed == expected},
       {"!=", observed != expected},
       {"<", observed < expected},
       {"<=", observed <= expected},
       {">", observed > expected},
       {">=", observed >= expected},
       {"~=", isClose(double(observed), double(expected), tolerance_[0], false)}});
  const int digits = type == ScalarType::Float ? 9 : type == ScalarType::Double ? 17 : 20;
  if (!holds)
    report(where + "expected " + relation + " " + spell(expected, digits) + ", observed " +
           spell(observed, digits));
}

void ScriptRunner::probeBuffer(Words &words, const Buffer &buffer, uint64_t offset,
                               ScalarType type) {
  const std::string relation = words.word();
  for (const Exact expected : words.exacts(SIZE_MAX, type)) {
    compareScalar("at byte " + std::to_string(offset) + " ", type, fetch(buffer, offset, type),
                  relation, expected);
    offset += bytesOf(type);
  }
}

void ScriptRunner::probeValue(Words &) {
  const Call call = parseCall(*command_);
  const ResourceInfo &block = *program().findResource(kCallBlock);
  const Buffer values = context_.createBuffer(block.minimumSize);
  bindResources();
  program().bind(kCallBlock, values);
  program().markVarying(kCallLine);
  program().setUniform(kCallLine, {int32_t(command_->line)});
  if (program().isCompute())
    program().dispatch(1);
  else
    program().draw({.width = 1, .height = 1});

  const VariableInfo &value = *findMember(block, call.member);
  for (unsigned index = 0; index < call.expected.size(); ++index) {
    const uint64_t offset = value.offset + index / value.rows * value.matrixStride +
                            index % value.rows * bytesOf(value.scalar);
    compareScalar(call.expected.size() > 1 ? "in component " + std::to_string(index) + " " : "",
                  value.scalar, fetch(values, offset, value.scalar), call.relation,
                  call.expected[index]);
  }
}

void ScriptRunner::probe(Words &words) {
  using Kind = ResourceInfo::Kind;
  if (words.accept("ssbo")) {
    const ScalarType type = parseValueType(words.word()).scalar;
    const Buffer &buffer = blockBuffer(Kind::StorageBlock, words.natural());
    probeBuffer(words, buffer, words.natural(), type);
  } else if (words.accept("atomic counter buffer")) {
    const Buffer &buffer = blockBuffer(Kind::Counters, words.natural());
    probeBuffer(words, buffer, words.natural(), ScalarType::Uint);
  } else if (words.accept("atomic counter")) {
    probeBuffer(words, blockBuffer(Kind::Counters, 0), uint64_t{4} * words.natural(),
                ScalarType::Uint);
  } else if (!words.accept("warn")) { // which cannot fail a test
    probePixels(words, false);
  }
}

void ScriptRunner::relativeProbe(Words &words) { probePixels(words, true); }

} // namespace glslcl::shader_test
