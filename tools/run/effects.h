// Loads the effects that a command line names, and chains them into one graph.
#pragma once

#include "run/job.h"

namespace glslcl::run {

effect::LoadOptions loadOptionsFor(const Job &job, const Pass &pass);

// Whether the run is of whole effects, with -i and -o. A lone shader with neither those nor --image
// is an effect only if its file is of another format than plain GLSL.
bool runsEffects(const Job &job);

bool hooksPlanes(const Job &job); // whether the first effect reads a video's planes itself

// With --param, --sampler, --scale and --size applied. `planes` is for the first effect.
effect::Graph loadEffects(const Job &job, const std::optional<effect::Planes> &planes = {});

// Applies --groups to a pass, or warns if it seems to need that option.
void chooseLaunch(const Job &job, const Pass &options, effect::Pass &pass);

// The file that -i gives each of the graph's inputs, or an empty name.
std::vector<std::string> filesOfInputs(const Job &job, const effect::Graph &graph);

} // namespace glslcl::run
