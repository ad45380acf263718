// Gives each of the program's resources what is on its unit.
#include "runner.h"

#include <algorithm>

namespace glslcl::shader_test {
namespace {

// OpenGL accepts any other binding, and leaves its use undefined. Here the unit then stays empty.
bool suits(const Image &image, const ResourceInfo &resource) {
  const ImageInfo &info = image.info();
  return info.type == resource.imageType && info.format.scalar() == resource.scalar &&
         resource.format.value_or(info.format) == info.format;
}

// Copied, since a view cannot start at every level of a wide image.
Image levelsInUse(const Context &context, const Texture &texture) {
  const unsigned last = std::min(texture.maxLevel, texture.image.info().levels - 1);
  const unsigned first = std::min(texture.baseLevel, last), count = last - first + 1;
  if (first == 0)
    return texture.image.levels(0, count);
  ImageInfo info = texture.image.info().level(first);
  info.levels = count;
  Image copy = context.createImage(info);
  for (unsigned level = 0; level < count; ++level)
    copy.level(level).copyFrom(texture.image.level(first + level));
  return copy;
}

} // namespace

// piglit binds one layer. A shader that declares the texture's own type gets them all.
void ScriptRunner::bindImage(const ResourceInfo &resource, unsigned unit) {
  const auto found = imageUnits_.find(unit);
  if (found == imageUnits_.end())
    return;
  Image image = found->second;
  if (image.info().type != resource.imageType)
    image = image.layer(0);
  if (resource.format && resource.format->bytes() == image.info().format.bytes())
    image = image.as(*resource.format);
  if (suits(image, resource))
    program().bind(resource.name, image);
}

void ScriptRunner::bindTexture(const ResourceInfo &resource, unsigned unit) {
  for (const Texture &texture : textures_[unit]) {
    if (resource.kind == ResourceInfo::Kind::SamplerState)
      program().bind(resource.name, texture.sampler);
    else if (suits(texture.image, resource))
      program().bind(resource.name, levelsInUse(context_, texture), texture.sampler);
  }
}

void ScriptRunner::bindResources() {
  using enum ResourceInfo::Kind;
  for (const ResourceInfo &resource : program().resources())
    program().bindNothing(resource.name);
  for (const ResourceInfo &resource : program().resources()) {
    const auto chosen = units_.find(resource.name);
    const unsigned unit = chosen != units_.end() ? chosen->second : std::max(resource.binding, 0);
    if (!resource.used)
      continue;
    if (resource.kind == Image) {
      bindImage(resource, unit);
    } else if (resource.kind == Sampler || resource.kind == Texture ||
               resource.kind == SamplerState) {
      bindTexture(resource, unit);
    } else if (resource.kind == UniformBlock) {
      program().bind(resource.name, uniformBlocks_.at(resource.name));
    } else if (resource.kind == Output) {
      const auto target = unit < drawTargets_.size() ? drawTargets_[unit] : std::nullopt;
      if (target && target->info().format.scalar() == resource.scalar)
        program().bind(resource.name, *target);
    } else if (const auto buffer = buffers_.find({resource.kind, unit}); buffer != buffers_.end()) {
      program().bind(resource.name, buffer->second);
    }
  }
}

} // namespace glslcl::shader_test
