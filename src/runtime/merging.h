// What the effect library needs to run several programs as one. It is exported for that library
// alone, and is no part of the public API.
#pragma once

#include <glslcl/runtime.hpp>

#include <map>
#include <set>

namespace glslcl::runtime {

// An image as it will be bound.
struct PlannedImage {
  std::string name;
  ImageInfo info;
  Sampler sampler;
};

// The parameter block of such a launch, by byte offset and less the `varying` uniforms. The program
// must be locked.
std::map<uint32_t, uint32_t> assumedWords(const class StageRunner &stage,
                                          std::array<uint32_t, 2> extent,
                                          const std::vector<PlannedImage> &images,
                                          const std::vector<std::string> &varying);

// The same as opencl::Reach, but keyed by the names of the resources.
struct TexelReach {
  std::set<std::string> pointwise, filled;
  uint64_t weight = 0;
  std::map<uint32_t, uint32_t> assumed; // the parameter words for which this was found
};

// Finds the reach of a launch of exactly width x height invocations. It assumes the uniforms'
// current values, except for the `varying` ones. Does nothing if `reach` was already found under
// the same assumptions.
GLSLCL_API void updateReach(TexelReach &reach, const Program &program,
                            std::array<uint32_t, 2> extent, const std::vector<PlannedImage> &images,
                            const std::vector<std::string> &varying);

// As in compiler/merge.h.
struct ProgramPart {
  Program program;
  std::string prefix;
  std::map<std::string, unsigned> carried;
  std::map<std::string, std::string> renamed;
};
GLSLCL_API bool canBePart(const Program &program);
GLSLCL_API bool canBeCarried(Format format);
GLSLCL_API std::string mergeParts(const std::vector<ProgramPart> &parts,
                                  const std::vector<std::pair<Format, std::string>> &images);

} // namespace glslcl::runtime
