// The stages before and after an effect. Each has an executor of its own, so the effect keeps its
// memory of earlier frames when an input changes its layout.
#pragma once

#include "render/conversions.h"

#include <algorithm>
#include <list>

namespace glslcl::render {

// The executors for the latest few keys.
template <class Key>
class ExecutorCache {
public:
  template <class Make>
  const effect::Executor &get(const Key &key, Make make) {
    constexpr size_t kMostExecutors = 3;
    const auto found = std::ranges::find(entries_, key, &Entry::first);
    if (found == entries_.end())
      entries_.emplace_front(key, make());
    else
      entries_.splice(entries_.begin(), entries_, found);
    if (entries_.size() > kMostExecutors)
      entries_.pop_back();
    return entries_.front().second;
  }

  void restart() const {
    for (const Entry &entry : entries_)
      entry.second.restart();
  }

private:
  using Entry = std::pair<Key, effect::Executor>;
  std::list<Entry> entries_;
};

// What happens to a picture on the device, in this order. By default, nothing does.
struct Recipe {
  std::optional<Planes> from;
  bool compares = false;
  std::optional<std::pair<Colour, Colour>> colours;
  std::optional<std::array<uint32_t, 2>> canvas; // which it is fitted to, with the next two
  Fit fit = Fit::Contain;
  double pixelAspect = 1;
  std::optional<double> ground; // the grey that it is flattened onto
  std::optional<Format> format;
  ImageType type = ImageType::D2;
  std::optional<Planes> to;
  bool keepsSamples = false; // of the first input, where the effect changed nothing
  bool isUnclamped = false;

  bool operator==(const Recipe &) const = default;
};

class Converter {
public:
  // `inputs` are the old planes if the recipe keeps samples, then the picture or its planes, then
  // the picture to compare with. Returns the result, or its planes.
  std::vector<effect::Memory> convert(const Context &context, const Recipe &recipe,
                                      const std::vector<effect::Memory> &inputs);

private:
  ExecutorCache<Recipe> executors_;
};

} // namespace glslcl::render
