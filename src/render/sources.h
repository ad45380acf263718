// Opens what -i names: pictures, clips, sequences, colour tables, raw frames and blocks.
#pragma once

#include "render/patterns.h"

namespace glslcl::render {

using SourcePtr = std::unique_ptr<media::Source>;

// The input of a shader that takes a .cube file's 1D curves apart from its cube.
inline constexpr std::string_view kCurvesInput = "glslcl_curves";

// A list of many is the frames of one film.
SourcePtr openSource(const Host &host, const FileList &list, const Graph &graph, Index input);
SourcePtr sourceOf(Frame still, std::string name);

// Seeks to --start, and puts --before and the deinterlacer behind a source.
SourcePtr filtered(const Host &host, SourcePtr source, double start, bool isJoined);

} // namespace glslcl::render
