// Matches a pass's --image and --buffer options to its shader, and loads their files.
#pragma once

#include "run/shader.h"
#include "run/store.h"

#include <deque>

namespace glslcl::run {

inline constexpr const char *kDepthName = "gl_FragDepth";

struct Bound {
  size_t pass;
  std::string name;             // on the command line
  const ResourceInfo *resource; // null for the depth image
  Store *store;
  std::optional<Format> view; // the same bits in another format
  bool isInput = false;       // not a new image
};

// Everything that the passes so far have bound, in the order of the options.
class Bindings {
public:
  explicit Bindings(const Job &job);

  // Also makes the outputs that nothing binds but something wants.
  void addPass(size_t pass, const Shader &shader);
  // Settles the formats of the outputs that declare none, once every pass has been added.
  void chooseDepths();
  Store &addDepth(size_t pass, uint32_t width, uint32_t height, double farthest);

  std::vector<Bound> ofPass(size_t pass) const;
  const Bound *latest(const std::string &name) const;
  std::deque<Store> &stores() { return stores_; }
  bool flipsFiles() const { return flips_; }

private:
  void bindSource(size_t pass, const Shader &shader, const ResourceInfo &resource,
                  const Source &source);
  const Bound &findEarlier(size_t pass, const Source &source) const;
  Store imageStore(size_t pass, const ResourceInfo &resource, const Source &source) const;
  ImageInfo defaultSize(size_t pass, const ResourceInfo &resource) const;
  std::optional<Format> depthOfInput(size_t pass) const;
  bool isWanted(size_t pass, const std::string &name) const;

  const Job &job_;
  bool flips_;
  std::deque<Store> stores_;
  std::vector<Bound> bound_;
};

} // namespace glslcl::run
