// Changing bytes nearly always gives a syntax error. Changing whole words and lines keeps many
// inputs valid, so that they reach the checks and passes behind the parser.
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>

#include <random>

extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t maxSize);

namespace {

using llvm::StringRef;
using Pieces = llvm::SmallVector<StringRef, 0>;

// Words that can often stand in for each other, in GLSL and in IR text.
constexpr StringRef kKindred[] = {
    "0 1 2 3 4 7 16 31 32 255 256 1024 65536 2147483647 4294967295 0u 1u 0.0 0.5 1e38 1.0lf",
    "+ - * / % & | ^ << >> < > <= >= == != && ||",
    "float int uint bool double vec2 vec3 vec4 ivec2 ivec3 uvec4 bvec2 dvec3 mat2 mat4 dmat3",
    "image1D image2D image3D imageCube image2DArray image2DMS imageBuffer iimage2D uimage2D",
    "sampler1D sampler2D sampler3D samplerCube sampler2DArray sampler2DShadow usampler2D",
    "rgba8 rgba16f rgba32f r32f r32ui r32i r8 rg16_snorm rgb10_a2 r11f_g11f_b10f rgba8ui",
    "const in out inout uniform buffer shared flat precise coherent volatile readonly writeonly",
    "break continue return discard",
    "std140 std430 row_major location binding offset component",
    "x y z w xy yx xyz wzyx",
    "abs floor fract sign sqrt exp2 sin normalize length dFdx fwidth findMSB inverse transpose",
    "min max mod pow step dot atan imageLoad texture atomicAdd atomicMax atomicExchange",
    "add sub mul div rem shl shr and or xor eq ne lt le",
};

bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

// Words and numbers, runs of operator characters, and other characters one by one.
Pieces tokensOf(StringRef text) {
  auto isOperator = [](char c) { return StringRef("+-*/&|^<>=!").contains(c); };
  auto isInNumber = [](char c) { return isWordCharacter(c) || c == '.'; };
  Pieces tokens;
  for (; !text.empty(); text = text.drop_front(tokens.back().size())) {
    StringRef run = llvm::isDigit(text[0]) ? text.take_while(isInNumber)
                    : isOperator(text[0])  ? text.take_while(isOperator)
                                           : text.take_while(isWordCharacter);
    tokens.push_back(run.empty() ? text.take_front() : run);
  }
  return tokens;
}

class Mutator {
public:
  explicit Mutator(unsigned seed) : random_(seed) {}

  size_t below(size_t count) { return random_() % count; }

  // By one of its kindred or, failing that, by another word of the text.
  std::string replaceWord(StringRef text) {
    Pieces tokens = tokensOf(text), words;
    llvm::copy_if(tokens, std::back_inserter(words),
                  [](StringRef token) { return isWordCharacter(token[0]); });
    for (unsigned attempt = 0; attempt < 16; ++attempt) {
      StringRef &token = tokens[below(tokens.size())];
      Pieces choices = kindredOf(llvm::isDigit(token[0]) ? "0" : token);
      if (choices.empty() && isWordCharacter(token[0]))
        choices = words;
      if (choices.empty())
        continue;
      StringRef old = token, chosen = choices[below(choices.size())];
      token = chosen;
      if (below(3) == 0) // everywhere, so that the uses of a type still fit it
        std::replace(tokens.begin(), tokens.end(), old, chosen);
      break;
    }
    return llvm::join(tokens, "");
  }

  // Puts a few lines of `donor`, or none, in the place of a few lines or none.
  std::string graftLines(StringRef text, StringRef donor) {
    Pieces lines, given;
    text.split(lines, '\n');
    donor.split(given, '\n');
    auto someOf = [&](Pieces &all) {
      size_t first = below(all.size());
      return std::pair(all.begin() + first, all.begin() + std::min(first + below(4), all.size()));
    };
    auto [from, to] = someOf(given);
    auto [first, last] = someOf(lines);
    lines.insert(lines.erase(first, below(2) ? first : last), from, to);
    return llvm::join(lines, "\n");
  }

private:
  static Pieces kindredOf(StringRef token) {
    for (StringRef row : kKindred) {
      Pieces words;
      row.split(words, ' ');
      if (llvm::is_contained(words, token))
        return words;
    }
    return {};
  }

  std::minstd_rand random_;
};

size_t store(StringRef text, uint8_t *data, size_t maxSize) {
  return llvm::copy(text.take_front(maxSize), data) - data;
}

} // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t maxSize,
                                          unsigned seed) {
  Mutator mutator(seed);
  StringRef text = llvm::toStringRef({data, size});
  size_t choice = mutator.below(8);
  if (text.empty() || choice < 2)
    return LLVMFuzzerMutate(data, size, maxSize);
  return store(choice < 4 ? mutator.graftLines(text, text) : mutator.replaceWord(text), data,
               maxSize);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *donor,
                                            size_t donorSize, uint8_t *out, size_t maxSize,
                                            unsigned seed) {
  return store(Mutator(seed).graftLines(llvm::toStringRef({data, size}),
                                        llvm::toStringRef({donor, donorSize})),
               out, maxSize);
}
