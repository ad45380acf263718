#include "glsl/source/typos.h"

#include <algorithm>

namespace glslcl::glsl {

void Speller::consider(llvm::StringRef candidate) {
  constexpr size_t kMostWork = 4'000'000; // edit distance is quadratic, and names may be countless
  if (bestDistance_ == 0 || candidate == typo_ ||
      std::max(candidate.size(), typo_.size()) - std::min(candidate.size(), typo_.size()) >=
          bestDistance_ ||
      (work_ += candidate.size() * typo_.size()) > kMostWork)
    return;

  unsigned distance = typo_.edit_distance(candidate, true, bestDistance_);
  if (typo_.equals_insensitive(candidate))
    distance = 0;
  else if (distance == 2 &&
           std::is_permutation(typo_.begin(), typo_.end(), candidate.begin(), candidate.end()))
    distance = 1; // swapped letters are one slip
  if (distance < bestDistance_ && distance < candidate.size() && distance < typo_.size()) {
    bestDistance_ = distance;
    best_ = candidate.str();
  }
}

std::string Speller::suggestion() const {
  return best_.empty() ? "" : "; did you mean '" + best_ + "'?";
}

std::string suggestForHlsl(llvm::StringRef name) {
  using Pair = std::pair<llvm::StringLiteral, llvm::StringLiteral>;
  static constexpr Pair kNames[] = {{"lerp", "mix"},
                                    {"frac", "fract"},
                                    {"saturate", "clamp(x, 0.0, 1.0)"},
                                    {"rsqrt", "inversesqrt"},
                                    {"rcp", "1.0 / x"},
                                    {"atan2", "atan"},
                                    {"fmod", "mod"},
                                    {"mad", "fma"},
                                    {"mul", "a * b"},
                                    {"ddx", "dFdx"},
                                    {"ddy", "dFdy"},
                                    {"tex2D", "texture"},
                                    {"tex3D", "texture"},
                                    {"texCUBE", "texture"},
                                    {"tex2Dlod", "textureLod"},
                                    {"tex2Dgrad", "textureGrad"},
                                    {"asfloat", "uintBitsToFloat"},
                                    {"asuint", "floatBitsToUint"},
                                    {"asint", "floatBitsToInt"},
                                    {"f32tof16", "packHalf2x16"},
                                    {"f16tof32", "unpackHalf2x16"},
                                    {"countbits", "bitCount"},
                                    {"firstbithigh", "findMSB"},
                                    {"firstbitlow", "findLSB"},
                                    {"reversebits", "bitfieldReverse"},
                                    {"InterlockedAdd", "atomicAdd"},
                                    {"InterlockedMin", "atomicMin"},
                                    {"InterlockedMax", "atomicMax"},
                                    {"GroupMemoryBarrierWithGroupSync", "barrier"},
                                    {"Texture2D", "sampler2D"},
                                    {"RWTexture2D", "image2D"}};
  static constexpr Pair kVectors[] = {{"float", "vec"}, {"half", "vec"},  {"double", "dvec"},
                                      {"int", "ivec"},  {"uint", "uvec"}, {"bool", "bvec"}};
  auto suggest = [](const std::string &glsl) { return "; did you mean '" + glsl + "'?"; };
  auto isSize = [](char c) { return c >= '2' && c <= '4'; };
  for (const auto &[hlsl, glsl] : kNames)
    if (name == hlsl)
      return suggest(glsl.str());
  for (const auto &[scalar, vector] : kVectors) {
    llvm::StringRef size = name;
    if (!size.consume_front(scalar) || size.empty() || !isSize(size.front()))
      continue;
    if (size.size() == 1)
      return suggest(vector.str() + size.str());
    if (vector == "vec" && size.size() == 3 && size[1] == 'x' && isSize(size[2]))
      return suggest("mat" + size.take_front(size[0] == size[2] ? 1 : 3).str());
  }
  return "";
}

} // namespace glslcl::glsl
