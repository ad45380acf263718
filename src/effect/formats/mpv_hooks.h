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
  bool binds(std::string_view name) const;
  bool asksFor(std::string_view point) const; // to hook it, to bind it or for its size
  // Whether a hook works only on video's planes, so that an RGB picture must be converted for it.
  bool needsPlanes() const;

  void offer(const std::string &name, const Texture &texture) { saved_[name] = texture; }
  // Runs the hooks of a point, in order, and returns what they leave there.
  Texture run(const std::string &point, Texture texture);
  void warnOfUnknownBinds();

  // The picture that NATIVE_CROPPED, input_size and tex_offset describe, and that ALIGN aligns to.
  Texture reference = {kNone};

private:
  using Textures = std::map<std::string, Texture, std::less<>>;
  struct File {
    Shader shader;
    Index firstData, firstParameter; // in the graph
    // As in libplacebo, a file sees each point as its own hooks left it, whatever later files do.
    Textures saved;
  };
  struct Site {
    File &file;
    const Hook &hook;
    const std::string &point;
    const Texture &hooked;
  };

  const Texture *textureNamed(const Site &site, llvm::StringRef name) const;
  std::optional<Expression> operandOf(const Site &site, llvm::StringRef word,
                                      const FileLine &place) const;
  std::optional<Expression> evaluate(const Site &site, const Formula &formula,
                                     const Expression &absent) const;
  bool bindData(const Site &site, const std::string &name, Pass &pass, std::string &code) const;
  bool bindAll(const Site &site, Pass &pass, std::string &code);
  std::string declareValues(const Site &site, const std::string &body, Pass &pass) const;
  void addSource(const Site &site, const std::string &code, const std::string &body,
                 Pass &pass) const;
  Texture resultOf(const Site &site, Index target) const;
  void add(const Site &site, Texture &hooked);

  Graph &graph_;
  const LoadOptions &options_;
  std::vector<File> files_;
  Textures saved_; // by any file, and by the pipeline
  std::map<std::string, FileLine> unknownBinds_;
};

} // namespace glslcl::effect::mpv
