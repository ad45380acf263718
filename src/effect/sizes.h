// Works out, for the inputs and parameters at hand, which passes run and how large each resource
// is.
#pragma once

#include <glslcl/effect.hpp>

namespace glslcl::effect {

// The size and format of a resource.
struct MemoryInfo {
  static MemoryInfo of(const Memory &memory);
  bool operator==(const MemoryInfo &other) const;
  uint64_t bytes() const;

  std::optional<ImageInfo> image;
  uint64_t bufferBytes = 0;
};

// What a pass does with one resource. The compiler has told us.
struct Use {
  Index resource;
  unsigned age = 0;
  bool writes = false, wantsMipmaps = false;
};
using Uses = std::vector<Use>;

// What the host has asked for.
struct Request {
  bool operator==(const Request &) const = default;

  std::vector<std::optional<MemoryInfo>> inputs;
  std::array<uint32_t, 2> outputSize = {}; // zeros for the default
  std::optional<Format> resultFormat;
  std::vector<bool> hasTarget; // for each output: the host has memory for it
};

class Sizes {
public:
  // The graph must outlive this. `uses` has an entry for each pass.
  Sizes(const Graph &graph, Request request, const std::vector<Uses> &uses);

  bool runs(Index pass) const { return runs_[pass]; }
  // The resource itself, its fallback, or kNone if it is missing.
  Index standingFor(Index resource) const;
  const MemoryInfo &shape(Index resource) const; // of one that stands for itself
  bool isGiven(Index resource) const { return given_[resource]; }
  double value(const Expression &expression, const Clock &clock = {}) const;
  std::array<uint32_t, 3> extents(const Size &size) const;

private:
  bool decide(const Pass &pass) const;
  MemoryInfo findShape(Index resource) const;
  Format formatOf(Index resource) const;
  double outputExtent(unsigned axis) const;
  double leaf(const Term &term, const Clock &clock) const;

  const Graph &graph_;
  Request request_;
  std::vector<bool> runs_, given_, isSkipped_;
  mutable std::vector<std::optional<MemoryInfo>> shapes_;
  mutable unsigned depth_ = 0; // of sizes that wait for other sizes
};

} // namespace glslcl::effect
