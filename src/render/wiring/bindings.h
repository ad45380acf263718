// Matches a pass's --image and --buffer options to its shader, and loads their files.
#pragma once

#include "render/wiring/shader.h"

#include <deque>

namespace glslcl::render::wiring {

inline constexpr const char *kDepthName = "gl_FragDepth";

// An image or a block that is wired to one or more passes.
struct WiredResource {
  std::string subject;            // for messages
  std::optional<ImageInfo> image; // nothing for a block
  std::optional<Format> deeper;   // the format that would keep its input's depth
  uint64_t bytes = 0;             // of a block
  std::optional<Frame> contents;  // or else each channel starts as `clearValue`
  double clearValue = 0;
  bool isPicture = false, isStreamed = false, isWritten = false, isSavedRaw = false, isKept = false;
  effect::Index resource = effect::kNone; // in the graph
};

struct Bound {
  size_t pass;
  std::string name;             // on the command line
  const ResourceInfo *resource; // null for the depth image
  WiredResource *store;
  std::optional<Format> view; // the same bits in another format
  bool isInput = false;       // not a new image
};

// Everything that the passes so far have bound, in the order of the options.
class Bindings {
public:
  Bindings(const std::vector<WiredPass> &passes, bool flips) : passes_(passes), flips_(flips) {}

  // Also makes the outputs that nothing binds but something wants.
  void addPass(size_t pass, const Shader &shader);
  // Settles the formats of the outputs that declare none, once every pass has been added.
  void chooseDepths(std::vector<std::string> &warnings);
  WiredResource &addDepth(size_t pass, uint32_t width, uint32_t height, double farthest);

  std::vector<Bound> ofPass(size_t pass) const;
  const Bound *latest(const std::string &name) const;
  std::deque<WiredResource> &stores() { return stores_; }

private:
  void bindSource(size_t pass, const Shader &shader, const ResourceInfo &resource,
                  const Source &source);
  const Bound &findEarlier(size_t pass, const Source &source) const;
  WiredResource imageStore(size_t pass, const ResourceInfo &resource, const Source &source) const;
  ImageInfo defaultSize(size_t pass, const ResourceInfo &resource) const;
  std::optional<Format> depthOfInput(size_t pass) const;
  bool isWanted(size_t pass, const std::string &name) const;

  const std::vector<WiredPass> &passes_;
  bool flips_;
  std::deque<WiredResource> stores_;
  std::vector<Bound> bound_;
};

Frame blockOf(std::string bytes);

} // namespace glslcl::render::wiring
