// Turns sound into the images that sound-reactive effects read.
#pragma once

#include "media/video.h"
#include "render/host.h"

namespace glslcl::render {

class Listener {
public:
  static constexpr int kRate = 48000; // samples in a second, as most browsers have

  // `sound` has that rate.
  Listener(const Graph &graph, std::unique_ptr<media::Sound> sound);

  // Sets each sound input to what was heard just before `time`, which never goes back.
  void fill(std::vector<Frame> &inputs, double time);

private:
  struct Ear {
    Index input;
    effect::Input::Sound kind;
    uint32_t width;
    std::vector<std::vector<double>> smoothed; // the magnitudes so far, for each row
  };
  Frame imageFor(Ear &ear, std::span<const float> samples) const;

  std::unique_ptr<media::Sound> sound_;
  std::vector<Ear> ears_;
};

} // namespace glslcl::render
