// Adds the passes of mpv's hooks to a graph, at the points that the pipeline offers them.
#pragma once

#include "effect/formats/mpv.h"

namespace glslcl::effect::mpv {

// A texture on its way through the pipeline.
struct Texture {
  Index image;
  // Where the picture's corner lies in it, as a fraction of its size. Later scaling removes this.
  std::array<Expression, 2> offset = {0, 0};
};

class Hooks {
public:
  Hooks(Graph &graph, const std::vector<Text> &files, const LoadOptions &options);

  bool hooks(std::string_view point) const;
  // Whether a hook works only on video's planes, so that an RGB picture must be converted for it.
  bool needsPlanes() const;

  void offer(const std::string &name, Index image) { saved_[name] = image; } // for BIND
  // Runs the hooks of a point, in order, and returns what they leave there.
  Texture run(const std::string &point, Texture texture);
  void warnOfUnknownBinds();

  std::string transferFunctions; // GLSL: vec3 toLinear(vec3) and vec3 fromLinear(vec3)

private:
  struct File {
    Shader shader;
    Index firstData, firstParameter; // in the graph
  };
  struct Site {
    const File &file;
    const Hook &hook;
    const std::string &point;
    const Texture &hooked;
  };

  std::optional<Index> imageNamed(const Site &site, llvm::StringRef name) const;
  std::optional<Expression> operandOf(const Site &site, llvm::StringRef word,
                                      const Place &place) const;
  std::optional<Expression> evaluate(const Site &site, const Formula &formula,
                                     const Expression &absent) const;
  bool bindData(const Site &site, const std::string &name, Pass &pass, std::string &code) const;
  bool bindAll(const Site &site, Pass &pass, std::string &code);
  std::string declareValues(const Site &site, Pass &pass) const;
  void add(const Site &site, Texture &hooked);

  Graph &graph_;
  const LoadOptions &options_;
  std::vector<File> files_;
  std::map<std::string, Index, std::less<>> saved_;
  std::map<std::string, Place> unknownBinds_;
};

} // namespace glslcl::effect::mpv
