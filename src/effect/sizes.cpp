// Passes are decided in their order, and a size is found when something first asks for it.
#include "effect/sizes.h"

#include "effect/errors.h"
#include "effect/expression.h"
#include "effect/graph.h"

#include <llvm/Support/SaveAndRestore.h>

#include <algorithm>
#include <cmath>

namespace glslcl::effect {
namespace {

constexpr unsigned kMaxSizeDepth = 256;
// A size that should be whole may come out a little less, as in 1 / 49 * 49.
constexpr double kSizeTolerance = 1e-7;

Format fourChannelsLike(Format format) {
  if (format.channels() == 4 && format.scalar() == ScalarType::Float)
    return format;
  if (format.scalar() == ScalarType::Float && !format.isNormalized())
    return format.bits(0) <= 16 ? "rgba16f" : "rgba32f";
  return format.bits(0) <= 8 ? "rgba8" : format.bits(0) <= 16 ? "rgba16" : "rgba32f";
}

} // namespace

MemoryInfo MemoryInfo::of(const Memory &memory) {
  if (const Image *image = std::get_if<Image>(&memory))
    return {image->info()};
  return {std::nullopt, std::get<Buffer>(memory).size()};
}

bool MemoryInfo::operator==(const MemoryInfo &other) const {
  const auto fields = [](const ImageInfo &info) {
    return std::tie(info.type, info.format, info.width, info.height, info.depth, info.samples,
                    info.levels);
  };
  return image && other.image ? fields(*image) == fields(*other.image)
                              : !image && !other.image && bufferBytes == other.bufferBytes;
}

uint64_t MemoryInfo::bytes() const {
  uint64_t total = bufferBytes;
  for (unsigned level = 0; image && level < image->levels; ++level)
    total += image->level(level).bytes();
  return total;
}

Sizes::Sizes(const Graph &graph, Request request, const std::vector<Uses> &uses)
    : graph_(graph), request_(std::move(request)), given_(graph.resources.size()),
      isSkipped_(graph.resources.size()), shapes_(graph.resources.size()) {
  for (Index index = 0; index < graph.inputs.size(); ++index) {
    const Input &input = graph.inputs[index];
    if (!request_.inputs[index] && !input.isOptional)
      refuse("nothing is given for the input " + inQuotes(input.name));
    given_[input.resource] = request_.inputs[index].has_value();
    shapes_[input.resource] = request_.inputs[index];
  }
  std::vector<bool> exists = given_; // whatever the later passes do
  for (Index index = 0; index < graph.passes.size(); ++index) {
    const Pass &pass = graph.passes[index];
    runs_.push_back(about(pass.name, [&] { return decide(pass); }));
    for (const Use &use : uses[index]) {
      const Resource &resource = graph.resources[use.resource];
      if (!use.writes || exists[use.resource] || resource.contents || resource.isPersistent)
        continue;
      exists[use.resource] = runs_.back();
      isSkipped_[use.resource] = !runs_.back();
      if (runs_.back()) // finding sizes in order keeps the recursion shallow
        shape(use.resource);
    }
  }
}

bool Sizes::decide(const Pass &pass) const {
  const auto isMissing = [&](const Binding &binding) {
    return binding.resource != kNone && standingFor(binding.resource) == kNone;
  };
  const double condition = value(pass.condition);
  return condition != 0 && !std::isnan(condition) && std::ranges::none_of(pass.bindings, isMissing);
}

Index Sizes::standingFor(Index resource) const {
  for (size_t steps = 0; resource != kNone && isSkipped_[resource]; ++steps) {
    if (steps == graph_.resources.size())
      refuse("the fallbacks of " + inQuotes(graph_.resources[resource].name) + " form a cycle");
    resource = graph_.resources[resource].fallback;
  }
  return resource;
}

const MemoryInfo &Sizes::shape(Index resource) const {
  std::optional<MemoryInfo> &known = shapes_[resource];
  if (known)
    return *known;
  const std::string subject = "the size of " + inQuotes(graph_.resources[resource].name);
  const llvm::SaveAndRestore<unsigned> deeper(depth_, depth_ + 1);
  if (depth_ > kMaxSizeDepth)
    refuse(subject + " depends on itself");
  return known.emplace(depth_ > 1 ? findShape(resource)
                                  : about(subject, [&] { return findShape(resource); }));
}

MemoryInfo Sizes::findShape(Index index) const {
  const Resource &resource = graph_.resources[index];
  const auto [width, height, depth] = extents(resource.size);
  if (resource.isBuffer)
    return {std::nullopt, width};
  return {ImageInfo{resource.type, formatOf(index), width, height, depth, resource.samples}};
}

Format Sizes::formatOf(Index index) const {
  const Index result = graph_.outputs.empty() ? kNone : graph_.outputs[0].resource;
  for (size_t steps = 0; index != kNone && steps < graph_.resources.size(); ++steps) {
    const Resource &resource = graph_.resources[index];
    std::optional<Format> format = resource.format;
    if (const std::optional<MemoryInfo> &shape = shapes_[index]; shape && shape->image)
      format = shape->image->format;
    if (format)
      return steps == 0 ? *format : fourChannelsLike(*format);
    if (index == result && request_.resultFormat)
      return steps == 0 ? *request_.resultFormat : fourChannelsLike(*request_.resultFormat);
    index = resource.like;
  }
  return "rgba8";
}

std::array<uint32_t, 3> Sizes::extents(const Size &size) const {
  std::array<uint32_t, 3> result = {};
  for (unsigned axis = 0; axis < 3; ++axis) {
    const double extent = std::floor(value(size[axis]) + kSizeTolerance);
    if (!(extent >= 0 && extent <= UINT32_MAX))
      refuse(std::isnan(extent) ? "it depends on an image that no pass makes, or is not a number"
             : extent < 0       ? "it is negative"
                                : "it is larger than any image can be");
    result[axis] = std::max(extent, 1.0);
  }
  return result;
}

double Sizes::outputExtent(unsigned axis) const {
  if (request_.outputSize[0] != 0)
    return request_.outputSize[axis];
  if (graph_.size) {
    const llvm::SaveAndRestore<unsigned> deeper(depth_, depth_ + 1);
    if (depth_ > kMaxSizeDepth)
      refuse("the output size depends on itself");
    return extents(*graph_.size)[axis];
  }
  for (Index index = 0; index < graph_.inputs.size(); ++index)
    if (const std::optional<MemoryInfo> &input = request_.inputs[index];
        input && input->image && !graph_.inputs[index].sound)
      return axis == 0 ? input->image->width : input->image->height;
  return graph_.idleSize[axis];
}

double Sizes::leaf(const Term &term, const Clock &clock) const {
  if (term.op == Term::Parameter)
    return graph_.parameters[term.index].value[term.component];
  if (readsClock(term))
    return valueOf(clock, term.op);
  if (!asksAboutResource(term))
    return outputExtent(term.op == Term::OutputHeight);
  if (term.op == Term::IsWritten)
    return !isSkipped_[term.index] &&
           (given_[term.index] || !std::ranges::count(graph_.inputs, term.index, &Input::resource));
  const Index resource = standingFor(term.index);
  if (resource == kNone)
    return NAN;
  const MemoryInfo &found = shape(resource);
  if (!found.image)
    return term.op == Term::Width ? static_cast<double>(found.bufferBytes) : 1;
  return std::array{found.image->width, found.image->height,
                    found.image->depth}[term.op - Term::Width];
}

double Sizes::value(const Expression &expression, const Clock &clock) const {
  return evaluate(expression, [&](const Term &term) { return leaf(term, clock); });
}

} // namespace glslcl::effect
