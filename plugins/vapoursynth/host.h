// VapourSynth's objects, with owners.
#pragma once

#include <glslcl/render.hpp>

#include <VapourSynth4.h>

#include <atomic>

namespace glslcl::vapoursynth {

inline std::atomic<const VSAPI *> hostApi; // the same table for every core
inline const VSAPI &api() { return *hostApi; }

using Node = std::shared_ptr<VSNode>;
using HostFrame = std::shared_ptr<const VSFrame>;

inline Node owned(VSNode *node) { return {node, api().freeNode}; }
inline HostFrame owned(const VSFrame *frame) { return {frame, api().freeFrame}; }

inline std::optional<int> integerIn(const VSMap *map, const char *key) {
  int error = 0;
  const int value = api().mapGetIntSaturated(map, key, 0, &error);
  return error ? std::nullopt : std::optional(value);
}

inline std::optional<double> realIn(const VSMap *map, const char *key) {
  int error = 0;
  const double value = api().mapGetFloat(map, key, 0, &error);
  return error ? std::optional<double>(integerIn(map, key)) : value;
}

[[noreturn]] inline void refuse(const std::string &message) {
  throw Error(Error::Kind::Usage, message);
}

} // namespace glslcl::vapoursynth
