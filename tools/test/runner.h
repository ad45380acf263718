// Runs a script's commands. It keeps the state that OpenGL would: units, buffers, a framebuffer.
#pragma once

#include "draw_state.h"
#include "expected.h"
#include "script.h"

#include <glslcl/effect.hpp>

#include <functional>
#include <map>

namespace glslcl::shader_test {

using Color = std::array<double, 4>;

struct Texture {
  Image image;
  Sampler sampler;
  unsigned baseLevel = 0, maxLevel = 1000;
};

Format parseFormat(const std::string &glName); // such as GL_RGBA8

class ScriptRunner {
public:
  ScriptRunner(Context context, const Script &script, ProgramOptions options, ExpectedFiles &files);
  // Returns a message for each probe that failed, and for the command that ended the run early.
  std::vector<std::string> run();
  // Prints what the shaders printed, and adds what the checks found.
  void addReports(std::vector<std::string> &failures) const;

private:
  using Handler = void (ScriptRunner::*)(Words &);
  static Handler handlerFor(Words &words);
  const Program &program() const;
  void ignore(Words &) {}
  void link(Words &words);
  void createProgram(ProgramOptions options);

  // effects.cpp
  void loadEffect(const ProgramOptions &options);
  const effect::Executor &executor() const;
  void parameter(Words &words);
  void runEffect(Words &words);

  // pictures.cpp
  void textureFile(Words &words);
  void probePicture(Words &words);

  // draw.cpp
  void clear(Words &words);
  void color(Words &words);
  void ortho(Words &words);
  void framebuffer(Words &words);
  void compute(Words &words);
  void draw(Words &words);
  void drawRectangle(Words &words, uint32_t instances);
  void drawArrays(Words &words);
  void drawIndexed(Words &words);
  void submit(Draw draw, const std::vector<VertexColumn> &columns);
  void feed(const VertexColumn &column, bool isConstant);
  const Image &depthBuffer();

  // buffers.cpp
  void uniform(Words &words);
  void subroutineUniform(Words &words);
  void blockArrayIndex(Words &words);
  void storageBuffer(Words &words);
  void atomicCounters(Words &words);
  void atomicCounter(Words &words);
  bool setBlockMember(const std::string &name, const ValueType &type,
                      const std::vector<Exact> &values);
  std::string uniformAt(int location) const;
  Buffer createBlockBuffer(ResourceInfo::Kind kind, unsigned binding, uint64_t bytes);
  Buffer &blockBuffer(ResourceInfo::Kind kind, unsigned binding);

  // textures.cpp
  void texture(Words &words);
  void textureParameter(Words &words);
  void imageTexture(Words &words);
  void setTexture(unsigned unit, const Texture &texture);
  Texture &textureAt(unsigned unit);

  // bindings.cpp
  void bindResources();
  void bindImage(const ResourceInfo &resource, unsigned unit);
  void bindTexture(const ResourceInfo &resource, unsigned unit);

  // probes.cpp
  void tolerance(Words &words);
  void probe(Words &words);
  void relativeProbe(Words &words);
  void probePixels(Words &words, bool isRelative);
  void probeValue(Words &words);
  void compareScalar(const std::string &where, ScalarType type, Exact observed,
                     const std::string &relation, Exact expected);
  void probeBuffer(Words &words, const Buffer &buffer, uint64_t offset, ScalarType type);
  void compareTexels(const Image &image, std::array<uint32_t, 4> rectangle,
                     const std::vector<double> &expected, bool isRectangle);
  void report(const std::string &message);

  Context context_;
  const Script &script_;
  ExpectedFiles &files_;
  std::optional<Program> program_;
  std::optional<effect::Executor> executor_;
  uint64_t nextFrame_ = 0;
  std::string linkError_;
  bool linkErrorIsExpected_ = false;
  const Command *command_ = nullptr;
  std::vector<std::string> failures_;

  Image window_, readTarget_;
  std::vector<std::optional<Image>> drawTargets_; // by location
  std::optional<Image> depth_;
  std::optional<Color> clearColor_;
  std::optional<double> clearDepth_;
  DrawSettings settings_;
  Color color_ = {1, 1, 1, 1}, tolerance_ = {0.01, 0.01, 0.01, 0.01};
  std::array<double, 4> ortho_ = {-1, 1, -1, 1}; // left, right, bottom, top

  std::map<unsigned, std::vector<Texture>> textures_; // by unit: one of each type, newest last
  unsigned activeUnit_ = 0;
  std::map<unsigned, Image> imageUnits_;
  std::map<std::string, unsigned> units_;                             // set by `uniform int`
  std::map<std::pair<ResourceInfo::Kind, unsigned>, Buffer> buffers_; // by binding
  std::map<std::string, Buffer> uniformBlocks_;
  unsigned blockArrayIndex_ = 0;
};

} // namespace glslcl::shader_test
