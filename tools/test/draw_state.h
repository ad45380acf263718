// The commands that set OpenGL's state for later draws.
#pragma once

#include "script.h"

namespace glslcl::shader_test {

class DrawSettings {
public:
  // Returns false, and takes no words, if the line is some other command.
  bool obey(Words &words);
  bool testsDepth() const { return testsDepth_; }
  void applyTo(Draw &draw) const;

private:
  bool &switchNamed(Words &words);

  bool testsDepth_ = false, blends_ = false, culls_ = false, scissors_ = false;
  bool sizesPoints_ = true; // they always take the shader's size
  Compare depthCompare_ = Compare::Less;
  BlendRule color_, alpha_;
  DrawState state_ = {.cull = Cull::Back};
};

Topology parseTopology(Words &words); // such as GL_TRIANGLES

} // namespace glslcl::shader_test
