// The peer of the effects' tests where there is no OpenGL.
#include "pixels.h"

namespace glslcl::reference {

effect::Pixels resultOfPeer(const Context &context, const effect::Graph &graph, const Run &run) {
  return resultOf(effect::Executor(context, graph, {.merge = false, .convolve = false}), run);
}

} // namespace glslcl::reference
