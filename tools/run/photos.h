// Runs an effect on many pictures, each of its own size and with a result of its own.
#pragma once

#include "run/job.h"
#include "run/patterns.h"

namespace glslcl::run {

// `inputs` has the files of each of the graph's inputs. A file that fails is reported, and the rest
// go on; the run then ends in an error.
void playPhotos(const Job &job, effect::Graph graph, const std::vector<FileList> &inputs,
                const OverwriteGuard &guard);

} // namespace glslcl::run
