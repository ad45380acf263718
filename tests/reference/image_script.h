// A list of image operations that becomes one shader, and is also played on a model of OpenGL.
#pragma once

#include "fixture.h"
#include "texel_model.h"

namespace glslcl::reference {

// How a shader gets at an image.
struct View {
  TextureBinding binding;
  ImageInfo info;         // as the shader sees it
  std::string expression; // names it in the shader
};

class ImageScript {
public:
  // Scattered: each texel is met once, in no order, among many coordinates that are out of range.
  // Otherwise the coordinate is the invocation's id, which lets accesses be wide.
  enum class Addressing : uint8_t { Scattered, ById };
  explicit ImageScript(Addressing addressing = Addressing::Scattered, uint32_t width = 64,
                       uint32_t height = 4);

  size_t addTexture(const ImageInfo &info);
  // Declares an image with the format of the view, unless the caller gives an expression.
  View bind(TextureBinding binding, const std::string &expression = {});
  View add(const ImageInfo &info) { return bind({.texture = addTexture(info)}); }
  void declare(const std::string &text) { declarations_ += text + "\n"; }
  void require(const std::string &extension);
  void callThroughParameters() { throughParameters_ = true; }

  // Every invocation runs each step on a texel of its own.
  void load(const View &view);
  void store(const View &view);
  void copy(const View &from, const View &to);
  void atomic(const View &view, const std::string &operation);
  void size(const View &view);
  void everything(const View &view); // that the view's format allows in GLSL 4.20, and its size

  void expectFromOpenCl(bool optimize);
  // Shows the model to be OpenGL's, where llvmpipe is at hand.
  void expectFromLlvmpipe();

private:
  using Coordinate = std::array<int32_t, 4>; // as the shader gives it, then the sample
  struct Step {
    std::string text;
    Format format;
    std::vector<Texel> results; // by invocation
  };

  size_t invocations() const { return size_t(task_.size[0]) * task_.size[1]; }
  std::vector<Coordinate> coordinatesFor(const ImageInfo &info) const;
  std::vector<std::byte *> texelsOf(const View &view);
  std::string addOperands(const std::vector<std::array<uint32_t, 4>> &words);
  std::string addValues(const std::vector<Texel> &values, Format format);
  std::vector<Texel> randomValues(Format format);
  std::string call(const std::string &function, const View &view, const std::string &type,
                   const std::vector<std::string> &data = {});
  void record(const std::string &value, Format format, std::vector<Texel> results);
  Task finishedTask() const;
  void expectContents(const Contents &contents) const;

  Addressing addressing_;
  bool throughParameters_ = false;
  Task task_;
  std::vector<std::vector<Bytes>> model_; // the textures after the steps so far
  std::vector<std::array<uint32_t, 4>> operands_;
  std::vector<Step> steps_; // those with a result
  std::string extensions_, declarations_, body_;
  std::mt19937 random_{1};
};

} // namespace glslcl::reference
