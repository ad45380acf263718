// Constant images for graphs: from files, and made up where a file is not ours to ship.
#pragma once

#include <glslcl/effect.hpp>

namespace glslcl::effect {

Resource constantImage(std::string name, Pixels pixels);
Resource plainImage(std::string name, const std::array<double, 4> &colour, uint32_t width = 1,
                    uint32_t height = 1);
Pixels upsideDown(Pixels pixels);
// Throws unless the six faces are square and alike.
Pixels cubeOf(const std::vector<Pixels> &faces);

// These are the same on every run, and repeat without a seam.
Pixels whiteNoise(ImageType type, Format format, uint32_t side); // 2D or 3D; r8 or rgba8
Pixels clouds(uint32_t side);                                    // smooth, in muted colours
Pixels skyCube(uint32_t side);                                   // a sky above a ground

} // namespace glslcl::effect
