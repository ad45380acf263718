// Finds out what a graph does with sizes, by giving it pictures.
#pragma once

#include "render/host.h"

namespace glslcl::render {

// For a first input of this size. Nothing runs.
ImageInfo resultFor(const Context &context, const Graph &graph, const ImageInfo &first);

// Whether a plain shader spreads its input over a result of another size, as a resizer does. A
// filter instead reads the texel at each pixel's own position. Nothing if the sizes are equal.
std::optional<bool> scalesItself(const Context &context, const Graph &graph,
                                 const ImageInfo &first);

} // namespace glslcl::render
