// The expressions in which ISF gives a target's width and height, such as "floor($WIDTH / 4.0)".
#pragma once

#include "effect/formats/text.h"

namespace glslcl::effect {

// A variable is $WIDTH, $HEIGHT or one of the graph's parameters.
Expression parseIsfSize(llvm::StringRef text, const Graph &graph, const FileLine &place);

} // namespace glslcl::effect
