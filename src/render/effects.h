// Loads a job's effects, and chains them into one graph that suits the frames.
#pragma once

#include "render/conversions.h"

namespace glslcl::render {

// What an effect's graph depends on, of its first input.
struct Adaptation {
  std::optional<Planes> planes; // if the effect reads them itself
  Colour colour;
  double pixelAspect = 1;
  bool isTransparent = false;
  bool wantsEvenSize = false; // as video's codecs do
  std::vector<bool> scalesItself;

  bool operator==(const Adaptation &) const = default;
};

class Effects {
public:
  explicit Effects(const Job &job);

  const Graph &graph() const { return whole_; } // for frames that need no adaptation
  bool has(effect::Dialect dialect) const;
  bool hasSize() const; // --size, rather than --scale or nothing
  // It leaves out what makes no difference to these effects. It may run them, to see what they do.
  Adaptation adaptationFor(const Context &context, const FrameInfo &first, bool isForVideo);
  Graph adapted(const Adaptation &adaptation) const { return chained(adaptation, graphs_.size()); }

  // A transition's inputs are all brought to this size first.
  std::array<uint32_t, 2> canvasFor(const Context &context, const FrameInfo &first,
                                    bool isForVideo) const;

private:
  Graph loadOne(size_t index, const Adaptation &adaptation) const;
  Graph chained(const Adaptation &adaptation, size_t count) const;

  const Job &job_;
  std::vector<Effect> effects_; // each with the sizes and parameters that apply to it
  std::vector<Graph> graphs_;
  std::vector<std::optional<bool>> scalesItself_;
  Graph whole_;
};

// Gives `graph` the size that `effect` asks for. `pixelAspect` is that of its input.
Graph sized(Graph graph, const Effect &effect, Fit fit, double pixelAspect, bool wantsEvenSize);

bool remembersFrames(const Graph &graph);

} // namespace glslcl::render
