// Each format's loader. A loader only translates files into a graph: it runs nothing.
#pragma once

#include "effect/formats/collection.h"

namespace glslcl::effect {

// `files` are those that the user named. Only mpv and plain GLSL get more than one.
Graph loadPlain(const std::vector<Text> &files, const LoadOptions &options, Collection &collection);
Graph loadShadertoy(const std::vector<Text> &files, const LoadOptions &options,
                    Collection &collection);
Graph loadTransition(const std::vector<Text> &files, const LoadOptions &options,
                     Collection &collection);
Graph loadMpv(const std::vector<Text> &files, const LoadOptions &options, Collection &collection);
Graph loadLibretro(const std::vector<Text> &files, const LoadOptions &options,
                   Collection &collection);
Graph loadIsf(const std::vector<Text> &files, const LoadOptions &options, Collection &collection);

// Adds a parameter, and returns the uniform of the same name that takes its value.
Uniform addParameter(Graph &graph, Parameter parameter);
// A parameter that is the clock's `term` until someone sets it.
Uniform addClockParameter(Graph &graph, std::string name, Term::Op term);
// Makes a parameter of each uniform that the pass does not set yet.
void addOwnUniforms(Graph &graph, Pass &pass, const ProgramInfo &program);
// Adds a resource and the input that replaces it.
Index addInput(Graph &graph, Input input, Resource resource = {});

} // namespace glslcl::effect
