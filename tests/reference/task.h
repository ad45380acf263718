// One launch of one shader as plain data, so that OpenGL and glslcl can both be given it.
#pragma once

#include "glslcl/runtime.hpp"

#include <cstring>

namespace glslcl::reference {

using Bytes = std::vector<std::byte>;

template <class T>
Bytes toBytes(const std::vector<T> &values) {
  const auto bytes = std::as_bytes(std::span(values));
  return {bytes.begin(), bytes.end()};
}

template <class T>
std::vector<T> fromBytes(const Bytes &bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
  return values;
}

struct Texture {
  ImageInfo info;
  std::vector<Bytes> levels; // tightly packed; absent ones are zeros
  bool isDepth = false;      // r32f, for a shadow sampler
};

// Of an image, a sampler or a fragment output.
struct TextureBinding {
  std::string name;
  size_t texture = 0;
  Sampler sampler;
  std::optional<Format> format; // this and what follows are for images only
  unsigned level = 0;
  std::optional<unsigned> layer;
};

struct BlockBinding {
  std::string name;
  size_t buffer = 0;
};

struct Uniform {
  std::string name;
  std::vector<double> values; // converted to the uniform's type
};

// Bindings and uniforms that the shader does not use are ignored.
struct Task {
  Source shader; // a fragment shader covers the viewport; its stage must be given
  std::array<uint32_t, 3> size = {1, 1, 1}; // invocations, rounded up to work-groups, or viewport
  std::vector<Texture> textures;
  std::vector<Bytes> buffers;
  std::vector<TextureBinding> bindings;
  std::vector<BlockBinding> blocks;
  std::vector<Uniform> uniforms;

  // Each adds an object with a first binding, and returns the object's index.
  size_t addTexture(std::string name, Texture texture, const Sampler &sampler = {});
  size_t addBuffer(std::string name, Bytes bytes);

  std::array<uint32_t, 3> groups(const std::array<unsigned, 3> &localSize) const;
};

// A task whose objects are on a device. The task must outlive it.
class Execution {
public:
  virtual ~Execution() = default;
  virtual void launch() = 0; // queued; sees what the launch before it wrote
  virtual void finish() = 0;
  virtual Bytes texture(size_t index, unsigned level) = 0;
  virtual Bytes buffer(size_t index) = 0;
};

// A task's objects on an OpenCL device. Copies share them, and may each compile their own program.
class OpenClExecution final : public Execution {
public:
  OpenClExecution(Context context, const Task &task);
  void compile(const ProgramOptions &options);
  void upload(); // puts back the task's contents
  const Program &program() const { return program_; }
  const Image &image(size_t index) const { return images_[index]; }

  void launch() override;
  void finish() override { context_.finish(); }
  Bytes texture(size_t index, unsigned level) override;
  Bytes buffer(size_t index) override;

private:
  void setUniform(const Uniform &uniform);

  Context context_;
  const Task *task_;
  std::vector<Image> images_;
  std::vector<Buffer> buffers_;
  Program program_;
};

// All of a task's objects after a launch.
struct Contents {
  std::vector<std::vector<Bytes>> textures; // by index and level
  std::vector<Bytes> buffers;
  bool operator==(const Contents &) const = default;
};
Contents run(Execution &execution, const Task &task);
Contents run(const Context &context, const Task &task, const ProgramOptions &options = {});

} // namespace glslcl::reference
