#include "opencl/convolution/tiling.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <map>

namespace glslcl::opencl::conv {
namespace {

// The loop has no branch before its loads, so that all of them can be in flight at once.
constexpr const char *kLoadTile = R"(
INLINE void load_tile(Launch launch, IMAGE_PARAMETERS, local cell *tile) {
  const int count = PITCH * (TILE_Y + 2 * RADIUS_Y);
  UNROLLED (int first = 0; first < count; first += THREADS) {
    int index = first + get_local_id(0);
    bool isInTile = first + THREADS <= count || index < count;
    uint at = isInTile ? index : count - 1;
    load_pixel(launch, IMAGE_ARGUMENTS, (int)get_group_id(0) * TILE_X + (int)(at % PITCH) - RADIUS_X,
               (int)get_group_id(1) * TILE_Y + (int)(at / PITCH) - RADIUS_Y, tile + at, isInTile);
  }
}
)";

std::string literalOf(float number) {
  char digits[32];
  char *end = std::to_chars(digits, std::end(digits), number, std::chars_format::scientific).ptr;
  return std::string(digits, end) + 'f';
}

// Declares PREFIX0, PREFIX1 and so on for the steps. `leaf` spells all but the operations.
std::string statementsOf(const Formula &formula, const std::string &prefix,
                         llvm::function_ref<std::string(size_t step)> leaf) {
  std::string text = "  float";
  for (size_t index = 0; index < formula.size(); ++index) {
    const auto &[a, b, c] = formula[index].operands;
    text += spell(index ? ", " : " ", prefix, index, " = ",
                  formula[index].kind == Step::Operation
                      ? spell("do_", ir::info(formula[index].op).mnemonic, "(", prefix, a, ", ",
                              prefix, b, ", ", prefix, c, ")")
                      : leaf(index));
  }
  return text + ";\n";
}

// Where an output's channel lies.
struct Spot {
  unsigned image;
  Pair stride, block;
  int row;
  unsigned byte; // within the pixel's texels in that row
};

} // namespace

Tiling::Tiling(const Convolution &convolution, const std::vector<bool> &isSplit)
    : convolution(convolution), radius(convolution.radius()) {
  std::vector<Slot> rest;
  for (int input = 0; input < int(convolution.inputs.size()); ++input) {
    const Plane whole = {{{input}, {input + 1}, {input + 2}, {input + 3}}};
    if (input + 4 <= int(convolution.inputs.size()) && sourceCopiedBy(whole)) {
      planes.push_back(whole);
      input += 3;
      continue;
    }
    rest.push_back({input, isSplit[input] ? Slot::Head : Slot::Whole});
    if (isSplit[input])
      rest.push_back({input, Slot::Remainder});
  }
  for (size_t index = 0; index < rest.size(); ++index)
    (index % 4 ? planes.back() : planes.emplace_back())[index % 4] = rest[index];

  std::set<std::pair<int, unsigned>> used; // offsets along x, and inputs
  for (const Output &output : convolution.outputs)
    for (const Weight &weight : output.weights) {
      used.emplace(weight.offset[0], weight.input);
      intern(rows, weight.offset[1]);
    }
  std::ranges::sort(rows);
  for (int dx = -radius[0]; dx <= radius[0]; ++dx)
    for (unsigned plane = 0; plane < planes.size(); ++plane)
      if (llvm::any_of(planes[plane], [&](Slot slot) { return used.contains({dx, slot.input}); }))
        columns.push_back({dx, plane});
}

// The rgba16f source whose channels the plane holds unchanged, if there is one.
std::optional<unsigned> Tiling::sourceCopiedBy(const Plane &plane) const {
  if (llvm::any_of(plane, [](Slot slot) { return slot.input < 0 || slot.part != Slot::Whole; }))
    return std::nullopt;
  const unsigned source = convolution.inputs[plane[0].input][0].index / 4;
  for (unsigned channel = 0; channel < 4; ++channel)
    if (convolution.inputs[plane[channel].input] !=
        Formula{{.kind = Step::Channel, .index = 4 * source + channel}})
      return std::nullopt;
  const Source &it = convolution.sources[source];
  return !it.isEnlarged && holdsHalves(*convolution.images[it.texel.image].format)
             ? std::optional(source)
             : std::nullopt;
}

float Tiling::weight(size_t output, Column column, unsigned slot, int dy) const {
  if (output >= convolution.outputs.size())
    return 0;
  const std::vector<Weight> &weights = convolution.outputs[output].weights;
  const auto keyOf = [](const Weight &it) { return std::pair(it.offset, int(it.input)); };
  const std::pair key = {Pair{column.dx, dy}, planes[column.plane][slot].input};
  const auto found = std::ranges::lower_bound(weights, key, {}, keyOf);
  return found != weights.end() && keyOf(*found) == key ? found->value : 0;
}

// Declares `sourceN` for each source, and `rawN` for those that are four halves.
std::string Tiling::loadingOfSources(bool isAligned) const {
  const std::vector<Source> &sources = convolution.sources;
  std::string text;
  for (size_t index = 0; index < sources.size(); ++index) {
    const Texel &texel = sources[index].texel;
    const Edge edge = sources[index].edge;
    const ir::Format &format = *convolution.images[texel.image].format;
    const std::string image = spell("launch.images[", texel.image, "]"),
                      start = spell("image", texel.image, " + ", image, ".offset");
    const auto addressAt = [&](int phase) {
      return spell("(", start, " + (ulong)(v * ", texel.stride[1], " + ", texel.phase[1], " + ",
                   texel.block[1], " * launch.height) * ", image, ".pitch + (u * ", texel.stride[0],
                   " + ", phase, " + ", texel.block[0], " * launch.width) * ", format.bytes(), ")");
    };
    const char *orZero = edge == Edge::Zero ? "!isInside ? 0 : " : "";
    std::string value;
    if (sources[index].isEnlarged) {
      value = spell("load_enlarged(", start, ", ", codeOf(format), ", ", image,
                    ", u, v, launch.width, launch.height)");
    } else if (holdsHalves(format) && format.channels() == 4) {
      // Neighbours name the same wide load, which the driver then makes once.
      const int phase = texel.phase[0];
      text += spell("  uint2 raw", index, " = ",
                    isAligned && texel.stride[0] % 2 == 0
                        ? spell("as_uint2((*(global const ulong2 *)", addressAt(phase & ~1), ").s",
                                phase % 2, ")")
                        : spell("*(global const uint2 *)", addressAt(phase)),
                    ";\n");
      if (edge == Edge::Zero)
        text += spell("  raw", index, " &= isInside ? ~0u : 0;\n");
      value = spell("from_halves4(as_ushort4(raw", index, "))");
    } else {
      value = spell(orZero, "load_texel(", addressAt(texel.phase[0]), ", ", codeOf(format), ")");
    }
    text += spell("  float4 source", index, " = ", value, ";\n");
  }
  return text;
}

std::string Tiling::loading(Pair tile, int planeSize, size_t threads, bool packs,
                            bool isAligned) const {
  int rowMask = 0;
  for (const int dy : rows)
    rowMask |= 1 << (dy + radius[1]);
  std::string text = defines({{"RADIUS_X", radius[0]},
                              {"RADIUS_Y", radius[1]},
                              {"ROW_MASK", rowMask},
                              {"TILE_X", tile[0]},
                              {"TILE_Y", tile[1]},
                              {"PITCH", window(tile)[0]},
                              {"PLANE", planeSize},
                              {"PLANES", planes.size()},
                              {"THREADS", threads}});
  text += R"(
INLINE void load_pixel(Launch launch, IMAGE_PARAMETERS, int x, int y, local cell *own, bool isInTile) {
  int u = clamp(x, 0, launch.width - 1), v = clamp(y, 0, launch.height - 1);
  bool isInside = u == x && v == y;
)" + loadingOfSources(isAligned);
  for (size_t input = 0; input < convolution.inputs.size(); ++input) {
    const Formula &formula = convolution.inputs[input];
    text += statementsOf(formula, spell("in", input, "_"), [&](size_t index) {
      const Step &step = formula[index];
      return step.kind == Step::Number ? literalOf(step.number)
                                       : spell("source", step.index / 4, ".s", step.index % 4);
    });
  }
  text += "  if (!isInTile)\n    return;\n";
  for (size_t plane = 0; plane < planes.size(); ++plane) {
    std::string values;
    constexpr const char *kParts[] = {"(", "head_of(", "remainder_of("};
    for (const auto [input, part] : planes[plane])
      values += spell(
          values.empty() ? "" : ", ", kParts[part],
          input < 0 ? "0.0f" : spell("in", input, "_", convolution.inputs[input].size() - 1), ")");
    const std::optional<unsigned> copied = packs ? sourceCopiedBy(planes[plane]) : std::nullopt;
    text +=
        spell("  own[", plane, " * PLANE] = ",
              copied ? spell("raw", *copied)
                     : spell(packs ? "pack(" : "", "(float4)(", values, packs ? "), false)" : ")"),
              ";\n");
  }
  return text + "}\n" + kLoadTile;
}

// Outputs whose formulas differ only in their numbers and inputs share their code.
std::string Tiling::finishing(std::vector<std::vector<uint32_t>> &words) const {
  std::map<Formula, std::vector<size_t>> alike;
  for (size_t output = 0; output < convolution.outputs.size(); ++output) {
    Formula shape = convolution.outputs[output].formula;
    for (Step &step : shape)
      step = {step.kind, step.op, step.operands};
    alike[shape].push_back(output);
  }
  const auto wordOf = [&](const Step &step) -> uint32_t {
    for (unsigned slot = 0; step.kind == Step::Input && slot < 4 * planes.size(); ++slot)
      if (planes[slot / 4][slot % 4] == Slot{int(step.index)})
        return slot;
    return std::bit_cast<uint32_t>(step.number);
  };
  words.assign(convolution.outputs.size(), {});
  std::string text = "INLINE float finish(float sum, const uint *words, local const cell *own) {\n";
  size_t number = 0, most = 1;
  for (const auto &entry : alike) {
    const std::vector<size_t> &members = entry.second;
    for (const size_t output : members)
      words[output].push_back(number);
    const auto leaf = [&](size_t index) -> std::string {
      const auto stepOf = [&](size_t output) { return convolution.outputs[output].formula[index]; };
      const Step first = stepOf(members[0]);
      if (first.kind == Step::Sum)
        return "sum";
      if (first.kind == Step::Number &&
          llvm::all_of(members, [&](size_t output) { return stepOf(output) == first; }))
        return literalOf(first.number);
      for (const size_t output : members)
        words[output].push_back(wordOf(stepOf(output)));
      most = std::max(most, words[members[0]].size());
      return spell(first.kind == Step::Input ? "INPUT(own, words[" : "as_float(words[",
                   words[members[0]].size() - 1, "])");
    };
    text += spell(++number < alike.size() ? spell("  if (words[0] == ", number - 1, ")") : "",
                  " {\n  ", statementsOf(entry.first, "step", leaf), "    return step",
                  entry.first.size() - 1, ";\n  }\n");
  }
  for (std::vector<uint32_t> &own : words)
    own.resize(most);
  return defines({{"FINISH_WORDS", most}}) + text + "}\n";
}

std::string Tiling::placing(unsigned most, bool isAligned) const {
  std::vector<Spot> spots;
  for (const auto &[image, stride, phase, block] : convolution.targets) {
    const ir::Format &format = *convolution.images[image].format;
    for (unsigned channel = 0; channel < format.channels(); ++channel)
      spots.push_back({image, stride, block, phase[1],
                       phase[0] * format.bytes() + channel * format.bits[0] / 8});
  }
  const auto lieTogether = [&](unsigned count) {
    for (size_t index = 0; index < spots.size(); ++index) {
      const Spot &spot = spots[index], &first = spots[index - index % count];
      const ir::Format &format = *convolution.images[spot.image].format;
      const unsigned each = format.bits[0] / 8, bytes = count * each;
      if (spot.image != first.image || spot.row != first.row || spot.block != first.block ||
          spot.byte != first.byte + index % count * each || first.byte % bytes != 0 ||
          spot.stride[0] * format.bytes() % bytes != 0 || (!isAligned && bytes > format.bytes()))
        return false;
    }
    return spots.size() % count == 0;
  };
  unsigned chunk = most;
  while (!lieTogether(chunk))
    chunk /= 2;
  std::string text = defines({{"CHUNK", chunk}}) + R"(
typedef struct { global uchar *start; ulong down; int across, format; } Place; // format 0 is nowhere
INLINE Place place_of(int chunk, Launch launch, IMAGE_PARAMETERS) {
  Place place;
)";
  for (size_t index = 0; index < spots.size(); index += chunk) {
    const auto &[image, stride, block, row, byte] = spots[index];
    const ir::Format &format = *convolution.images[image].format;
    const std::string pitch = spell("(ulong)launch.images[", image, "].pitch * ");
    text += spell(index ? spell("  if (chunk == ", index / chunk, ")\n  ") : "",
                  "  place = (Place){image", image, " + launch.images[", image, "].offset + ",
                  pitch, "(", row, " + ", block[1], " * launch.height) + ", byte, " + ",
                  block[0] * format.bytes(), " * launch.width, ", pitch, stride[1], ", ",
                  stride[0] * format.bytes(), ", ", (codeOf(format) & ~7U) | std::min(chunk, 4U),
                  "};\n");
  }
  return spell(text, "  if (chunk >= ", spots.size() / chunk,
               ")\n    place.format = 0;\n  return place;\n}\n");
}

} // namespace glslcl::opencl::conv
