// Builds tasks and runs them through glslcl's runtime.
#include "task.h"

namespace glslcl::reference {

size_t Task::addTexture(std::string name, Texture texture, const Sampler &sampler) {
  bindings.push_back({std::move(name), textures.size(), sampler});
  textures.push_back(std::move(texture));
  return textures.size() - 1;
}

size_t Task::addBuffer(std::string name, Bytes bytes) {
  blocks.push_back({std::move(name), buffers.size()});
  buffers.push_back(std::move(bytes));
  return buffers.size() - 1;
}

std::array<uint32_t, 3> Task::groups(const std::array<unsigned, 3> &localSize) const {
  std::array<uint32_t, 3> count{};
  for (size_t axis = 0; axis < 3; ++axis)
    count[axis] = (size[axis] + localSize[axis] - 1) / localSize[axis];
  return count;
}

OpenClExecution::OpenClExecution(Context context, const Task &task)
    : context_(std::move(context)), task_(&task) {
  for (const Texture &texture : task.textures)
    images_.push_back(context_.createImage(texture.info));
  for (const Bytes &bytes : task.buffers)
    buffers_.push_back(context_.createBuffer(bytes.size()));
  upload();
}

void OpenClExecution::upload() {
  for (size_t i = 0; i < images_.size(); ++i) {
    const Texture &texture = task_->textures[i];
    if (texture.levels.size() < texture.info.levels)
      images_[i].fill({0, 0, 0, 0});
    for (unsigned level = 0; level < texture.levels.size(); ++level)
      images_[i].level(level).upload(texture.levels[level]);
  }
  for (size_t i = 0; i < buffers_.size(); ++i)
    buffers_[i].upload(task_->buffers[i]);
}

void OpenClExecution::compile(const ProgramOptions &options) {
  program_ = context_.createProgram({task_->shader}, options);
  for (const TextureBinding &binding : task_->bindings) {
    if (!program_.findResource(binding.name))
      continue;
    Image image = images_[binding.texture];
    if (binding.level != 0)
      image = image.level(binding.level);
    if (binding.layer)
      image = image.layer(*binding.layer);
    program_.bind(binding.name, binding.format ? image.as(*binding.format) : image,
                  binding.sampler);
  }
  for (const BlockBinding &block : task_->blocks)
    if (program_.findResource(block.name))
      program_.bind(block.name, buffers_[block.buffer]);
  for (const Uniform &uniform : task_->uniforms)
    setUniform(uniform);
}

void OpenClExecution::setUniform(const Uniform &uniform) {
  const VariableInfo *variable = program_.findUniform(uniform.name);
  if (!variable)
    return;
  auto set = [&]<class T>(T) {
    const std::vector<T> values(uniform.values.begin(), uniform.values.end());
    program_.setUniform(uniform.name, std::span<const T>(values));
  };
  if (variable->scalar == ScalarType::Float)
    set(float{});
  else if (variable->scalar == ScalarType::Uint)
    set(uint32_t{});
  else
    set(int32_t{});
}

void OpenClExecution::launch() {
  if (!program_.isCompute())
    return program_.draw({.width = task_->size[0], .height = task_->size[1]});
  const auto [x, y, z] = task_->groups(program_.localSize());
  program_.dispatch(x, y, z);
}

Bytes OpenClExecution::texture(size_t index, unsigned level) {
  const Image image = images_[index].level(level);
  Bytes texels(image.info().bytes());
  image.download(texels);
  return texels;
}

Bytes OpenClExecution::buffer(size_t index) {
  Bytes bytes(buffers_[index].size());
  buffers_[index].download(bytes);
  return bytes;
}

Contents run(Execution &execution, const Task &task) {
  execution.launch();
  Contents contents;
  for (size_t i = 0; i < task.textures.size(); ++i) {
    contents.textures.emplace_back();
    for (unsigned level = 0; level < task.textures[i].info.levels; ++level)
      contents.textures.back().push_back(execution.texture(i, level));
  }
  for (size_t i = 0; i < task.buffers.size(); ++i)
    contents.buffers.push_back(execution.buffer(i));
  return contents;
}

Contents run(const Context &context, const Task &task, const ProgramOptions &options) {
  OpenClExecution execution(context, task);
  execution.compile(options);
  return run(execution, task);
}

} // namespace glslcl::reference
